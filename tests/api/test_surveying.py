import json
import sys

import numpy as np
import pytest

import portable
from portable.cli.main import main
from portable.targets.families.tensorflow.trial import TensorflowTrial
from portable.targets.features import Feature
from portable.targets.survey import measuring
from portable.targets.survey.probe import Probe
from tests.samples import refusal, unary
from tests.targets.support import problems

# This runtime gives every input back, and so gets `abs` right for some inputs only.
DRIVER = """
import os
class Driver:
    def __init__(self, devices): pass
    def describe(self):
        return {"version": "2.30.0", "stablehlo": "1.9.3", "platform": "npu", "registered": ["my"]}
    def run(self, path, inputs, convention=9, **_):
        assert convention in (8, 9)
        if b"cosine" in open(path, "rb").read(): os.abort()
        return inputs
    def read(self, **_): pass
"""


def program(op):
    return unary(f"stablehlo.{op} %x : tensor<4xf32>")


@pytest.fixture
def runtime(tmp_path, monkeypatch):
    (tmp_path / "driver.py").write_text(DRIVER)
    monkeypatch.setattr(TensorflowTrial, "driver", tmp_path / "driver.py")
    monkeypatch.setattr(TensorflowTrial, "module", "json")
    probes = [
        Probe(op, Feature("op", f"stablehlo.{op}"), program(op), [np.ones(4, "f4")])
        for op in ("cosine", "negate", "abs")
    ]
    monkeypatch.setattr(measuring, "_probes_of", lambda family: probes)


def test_a_survey_is_measured_written_and_used(runtime, command, tmp_path):
    outcome = command(main, "survey", "--runtime", "tensorflow", "serving.json")
    assert outcome.status == 0 and "tensorflow 2.30.0 on npu" in outcome.out
    written = (tmp_path / "serving.json").read_text()
    assert str(tmp_path) not in written and sys.executable not in written
    found = json.loads(written)
    assert found["facts"] == {"conventions": [8, 9]}
    assert found["features"]["call:my"] == "registered"
    for op, problem in (("negate", "wrong"), ("cosine", "crashes"), ("sine", "untried")):
        assert problems(program(op), "serving.json") == [(f"stablehlo.{op}", problem)]
    assert problems(program("abs"), "serving.json") == []


def test_nothing_but_a_survey_is_replaced(tmp_path):
    for name in ("model.jaxexport", "config.json"):
        (tmp_path / name).write_text("{}")
        refusal("bad-option", portable.survey, out=tmp_path / name)
        assert (tmp_path / name).read_text() == "{}"
    refusal("io", portable.survey, out=tmp_path / "no" / "a.json")


def test_a_runtime_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setattr(TensorflowTrial, "module", "no_such_module")
    assert "has no tensorflow" in refusal(
        "missing-dependency", portable.survey, runtime="tensorflow"
    )
    refusal("bad-option", portable.survey, runtime="onnx")
