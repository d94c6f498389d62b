from xml.etree import ElementTree

import ml_dtypes
import numpy as np
import pytest

from compat_suite import HOME, compendium, suite, windows
from compat_suite.manifest import Manifest
from compat_suite.results import SuiteError
from portable import versions
from portable.formats import shlo
from portable.versions import Version
from tests.compat.support import CASES, edit
from tools.builds import JAXLIB


def test_the_project_passes(capsys):
    target = "current" if hasattr(ml_dtypes, "float8_e5m3fnu") else "1.24"
    assert suite.main(["--target", target]) == 0, capsys.readouterr().out


def test_a_failure_reaches_every_report(home, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(suite, "HOME", home)
    (home / "goldens/1.4.0/bytecode-1.mlirbc").unlink()
    xml, page = tmp_path / "out" / "junit.xml", tmp_path / "report.html"
    monkeypatch.setattr(suite.coverage, "check", lambda cases: [])
    assert suite.main(["--target=1.4", f"--junit={xml}", f"--html={page}"]) == 1
    message = "1.4.0/bytecode-1.mlirbc: the golden is gone"
    printed = capsys.readouterr().out
    assert f"FAIL [intact, 1.4.0] {message}" in printed and "no earlier release" in printed
    [case] = ElementTree.parse(xml).findall(".//testcase[failure]")
    assert (case.get("classname"), case.get("name"), case[0].text) == ("1.4.0", "intact", message)
    assert message in page.read_text(encoding="utf-8")


def test_an_unknown_baseline_is_a_usage_error(capsys):
    assert suite.main(["--baseline", "no-such-revision"]) == 2
    assert "no-such-revision is not a revision" in capsys.readouterr().err


def test_the_goldens_are_small_and_include_real_builds_and_both_kinds_of_segment():
    assert sum(path.stat().st_size for path in (HOME / "goldens").rglob("*")) < 10_000_000
    writers = {golden.writer for golden in Manifest.read(HOME).goldens.values()}
    assert {f"jaxlib {build}" for build in JAXLIB} <= writers
    for name, is_compressed in (("flatbuffer-1.shlo", False), ("compressed-1.shlo", True)):
        data = memoryview((HOME / "goldens/0.9.0" / name).read_bytes())
        segments = shlo.read_envelope(data).segments
        assert [bool(segment.compression) for segment in segments] == [is_compressed] * 3


@pytest.mark.parametrize(
    ("release", "backward", "forward"),
    [("2026-12-25", "1.16", "1.22"), ("2024-08-31", "0.18", "1.5"), ("2023-03-31", "0.9", "0.9")],
)
def test_windows_follow_the_dates(monkeypatch, release, backward, forward):
    monkeypatch.setattr(versions, "RELEASE_DATE", release)
    assert windows.months_ago(6) == Version.parse(backward)
    assert windows.months_ago(1) == Version.parse(forward)


def test_a_window_that_is_too_new_fails(monkeypatch):
    monkeypatch.setitem(versions.WINDOWS, "520-weeks", Version(1, 0))
    assert windows.check().failures == ["window 520-weeks: it is 1.0.0, but 0.9.0 was current then"]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("@tan", "@subtract", "two cases named subtract"),
        ("// -----", "", "one function and its own symbols"),
        ("// in:  [2.0, 4.0]\n", "", "subtract needs 2 `// in:` and 1 `// out:`"),
        ("[2.0, 4.0]", "[2.0, 4.0, 1.0]", "the values of subtract"),
    ],
)
def test_a_malformed_case_is_named(tmp_path, old, new, reason):
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases/few.mlir").write_text(CASES)
    edit(tmp_path / "cases/few.mlir", old, new)
    with pytest.raises(SuiteError, match=reason):
        compendium.load(tmp_path)


@pytest.mark.parametrize(
    ("found", "is_close"),
    [
        ([np.nan, 0.0, -1.0000001], True),
        ([np.nan, 0.0, -1.0001], False),
        ([np.nan, -0.0, -1.0], False),
        ([1.0, 0.0, -1.0], False),
    ],
)
def test_outputs_may_differ_only_by_rounding(cases, found, is_close):
    problem = compendium.mismatch(cases["maximum_nan_and_zeros"], [np.float32(found)])
    assert (not problem) == is_close
