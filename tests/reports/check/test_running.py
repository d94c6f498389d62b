import sys

import numpy as np
import pytest

import portable
from portable.cli.main import main
from portable.errors import PortableError
from portable.targets.families.jaxlib.trial import JaxTrial
from portable.targets.survey import installing
from tests.samples import ROOT, refusal, unary
from tests.targets.support import call

# This runtime gives every input back, unless the program has an op that it dies of.
DRIVER = """
import os, time
class Driver:
    def __init__(self, devices): pass
    def describe(self): return {"version": "0.6.2", "stablehlo": "1.11.0", "platform": "cpu"}
    def run(self, path, inputs, **_):
        program = open(path, "rb").read()
        if b"cosine" in program: os.abort()
        if b"sqrt" in program: time.sleep(600)
        return inputs
"""


def program(op):
    return unary(f"stablehlo.{op} %x : tensor<4xf32>").encode()


@pytest.fixture
def runtime(tmp_path, monkeypatch):
    (tmp_path / "driver.py").write_text(DRIVER)
    monkeypatch.setattr(JaxTrial, "driver", tmp_path / "driver.py")


def test_each_model_has_its_own_verdict(runtime):
    sources = [program("cosine"), program("negate"), program("abs"), call("house").encode()]
    report = portable.check(sources, python=sys.executable, inputs=[np.ones(4, "f4")])
    assert report.target == "jaxlib 0.6.2"
    found = [[blocker.problem for blocker in row.blockers] for row in report.files]
    assert found == [["crashes"], ["wrong"], [], ["unknown"]]


def test_a_call_that_the_environment_supplies_passes(runtime):
    data = portable.serialize_portable_artifact(call("house"), "1.0", format="bytecode")
    (row,) = portable.check(data, python=sys.executable).files
    assert row.ok and row.ran_on == ["jaxlib 0.6.2"] and "not compared" in row.notes[-1]
    assert not portable.check(data, "jaxlib==0.6.2", python=sys.executable)


def test_a_hang_is_a_verdict(runtime, monkeypatch):
    monkeypatch.setattr("portable.reports.check.running._SECONDS", 0.05)
    (row,) = portable.check(program("sqrt"), python=sys.executable).files
    assert [blocker.problem for blocker in row.blockers] == ["hangs"]


def test_the_ends_of_a_range_are_installed_once_and_a_missing_one_is_a_verdict(monkeypatch):
    asked = []

    def install(name, packages):
        asked.append(name)
        raise PortableError("missing-dependency", f"uv cannot install {name}")

    monkeypatch.setattr(installing, "python_with", install)
    sources = [program("abs"), program("sine")]
    report = portable.check(sources, ["jaxlib>=0.6,<0.7", "tensorflow==2.16.1"], run=True)
    assert asked == ["jaxlib-0.6.0", "jaxlib-0.6.2", "tensorflow-2.16.1"]
    assert [[b.problem for b in row.blockers] for row in report.files] == [["missing"] * 3] * 2


def test_only_a_flag_starts_anything(command, tmp_path):
    refusal("bad-option", portable.check, program("abs"), "1.8", run=True)
    refusal("bad-option", portable.check, program("abs"), inputs=[1])
    (tmp_path / "m.mlir").write_bytes(program("abs"))
    for setting in ("run = true", 'python = "python"'):
        (tmp_path / "pyproject.toml").write_text(f"[tool.portable]\n{setting}")
        assert "has no" in command(main, "check", "m.mlir").err


def test_the_real_jax_calls_a_sharded_export(command):
    model = ROOT / "compat_suite" / "goldens" / "models" / "jax-0_4_35-sharded.jaxexport"
    outcome = command(main, "check", model, "--python", sys.executable, "--expand")
    assert outcome.status == 0 and "(ran on jaxlib " in outcome.out
    assert "interpreter" not in outcome.out
