import ast
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from portable.targets import families
from portable.targets.survey import worker
from portable.targets.survey.session import Files, Job, Session
from tests.samples import refusal

DRIVER = """
import os, time
class Driver:
    def __init__(self, devices): print("portable answers: noise", flush=True)
    def echo(self, value): return value
    def pid(self): return os.getpid()
    def files(self, path): return sorted(os.listdir(path))
    def fail(self): raise KeyError("no such\\nkernel")
    def crash(self):
        os.write(2, b"F0101 hlo.cc:7] Check failed: x > 0\\n")
        os.abort()
    def hang(self): time.sleep(600)
"""


@pytest.fixture
def session(tmp_path):
    (tmp_path / "driver.py").write_text(DRIVER)
    with Session(sys.executable, tmp_path / "driver.py") as session:
        yield session


def test_arrays_and_files_cross_whole(session):
    arrays = [np.array([-0.0, np.nan], ml_dtypes.bfloat16), np.array(True), np.eye(2).T[:, ::-1]]
    for sent, back in zip(arrays, session.need("echo", value=arrays), strict=True):
        assert (back.dtype, back.shape, back.tobytes()) == (sent.dtype, sent.shape, sent.tobytes())
    assert session.need("files", path=Files({"a": b"", "b/c": b"1"})) == ["a", "b"]


def test_a_failure_a_crash_and_a_hang_are_each_one_answer(session):
    first = session.need("pid")
    assert session.ask(Job("fail")).reason == "KeyError: 'no such\\nkernel'"
    assert session.need("pid") == first
    crash = session.ask(Job("crash"))
    assert crash.outcome == "crashed" and crash.reason.endswith("Check failed: x > 0")
    assert session.ask(Job("hang", seconds=0.05)).outcome == "hung"
    assert session.need("pid") != first


def test_a_fresh_job_gets_a_process_of_its_own(session):
    assert session.need("pid") != session.ask(Job("pid", is_fresh=True)).value


def test_a_python_or_a_runtime_that_does_not_start_is_refused(tmp_path):
    (tmp_path / "driver.py").write_text("import no_such_runtime")
    for python, words in ((sys.executable, "no_such_runtime"), (str(tmp_path / "gone"), "gone")):
        with Session(python, tmp_path / "driver.py") as session:
            assert words in refusal("missing-dependency", session.need, "describe")


@pytest.mark.parametrize("path", [worker.__file__, *[f.trial().driver for f in families.every()]])
def test_what_runs_in_a_runtime_suits_an_old_python_and_needs_nothing_of_ours(path):
    tree = ast.parse(Path(path).read_text(encoding="utf-8"), feature_version=(3, 9))
    imported = [
        ast.unparse(n) for n in ast.walk(tree) if isinstance(n, ast.Import | ast.ImportFrom)
    ]
    assert "from __future__ import annotations" in imported
    assert not [line for line in imported if "portable" in line]
