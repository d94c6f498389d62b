"""What `check` says to people."""

import json
import re
import shutil
from pathlib import Path

import pytest

import portable
from portable.cli.main import main
from tests.samples import CUSTOM_CALL, FP8, TAN
from tests.targets.support import DATA, check, follow

pytestmark = pytest.mark.filterwarnings("ignore::portable.PortableWarning")


def lines(command, name, *flags):
    shutil.copy(DATA / name, "m.jaxexport")
    return command(main, "check", "m.jaxexport", *flags).out.splitlines()


def test_a_pass_is_one_line_and_names_the_platforms(command):
    row, summary = lines(
        command, "symbolic-0.12.1.jaxexport", "--target=jax==0.12.2", "--platform=cpu"
    )
    assert (row, summary) == ("ok    m.jaxexport  (for cpu)", "1 of 1 file runs on jax==0.12.2")
    assert len(lines(command, "symbolic-0.12.1.jaxexport", "--target=current", "--github")) == 2


def test_a_failure_is_its_causes_and_one_command(command):
    short = lines(command, "sharded-0.12.1.jaxexport", "--target=jaxlib>=0.4.35")
    assert len(short) <= 8 and sum("portable convert" in line for line in short) == 1
    assert not re.search("vhlo|as stored for|outside the promise", "\n".join(short))
    long = lines(command, "sharded-0.12.1.jaxexport", "--target=jaxlib>=0.4.35", "--verbose")
    assert any("wrapper version 13" in line for line in long)


def test_what_convert_cannot_mend_comes_first_and_has_advice(command):
    Path("p.mlir").write_text(TAN + FP8.replace("@main", "@other"))
    shown = command(main, "check", "p.mlir", "--target=jaxlib==0.4.30").out
    assert re.search(r"too old for f8E4M3.*\n +use jaxlib 0\.4\.35 to .*\n.*too old for tan", shown)
    assert "portable convert" not in shown


@pytest.mark.parametrize("target", ["jaxlib==0.6.2", "12-weeks"])
def test_a_pass_warns_of_the_releases_that_will_refuse_it(command, target):
    source = Path(shutil.copy(DATA / "nested-0.4.30.jaxexport", "m.jaxexport"))
    (note,) = [note for note in check(source, target).notes if "newer releases" in note]
    assert "jaxlib 0.11.1 to" in note
    mended = follow(command, note[note.index("portable convert") :])
    found = check(mended, [target, "jaxlib==0.12.2"])
    assert found.ok and not any("newer releases" in note for note in found.notes)


def test_without_a_target_it_says_where_a_model_runs(command):
    shown = lines(command, "symbolic-0.12.1.jaxexport")
    assert len(shown) <= 20 and re.search(r"as it is +jaxlib .* 0\.12\.2", shown[1])
    (found,) = json.loads(command(main, "check", "m.jaxexport", "--json").out)["files"]
    assert "jaxlib 0.12.1" in found["runs_on"] and "jaxlib 0.4.35" not in found["runs_on"]
    assert {"jaxlib 0.4.35", "tensorflow 2.16.2"} <= set(found["runs_after_convert"])
    assert follow(command, *found["commands"]).exists()


def test_a_model_that_runs_nowhere_says_why():
    found = check(CUSTOM_CALL, None)
    assert not found and (found.runs_on, found.runs_after_convert) == ([], [])
    assert [blocker.name for blocker in found.blockers] == ["custom call kernel"]
    assert check(CUSTOM_CALL, None, allow_custom_calls="kernel").runs_after_convert


def test_the_matrix_has_a_column_for_each_release(command):
    path = DATA / "nested-0.4.30.jaxexport"
    page = command(main, "check", path, "--target=jaxlib==0.6.2", "--html=-").out
    marks = dict(zip(re.findall("<span>jaxlib (.*?)<", page), re.findall(r"<td class=(\w+)", page)))
    assert [marks[v] for v in ("0.4.13", "0.6.2", "0.12.1")] == ["fail", "pass", "fail"]


def test_a_failed_report_is_false():
    module = portable.parse_module(TAN)
    assert portable.check(module, "1.4") and not portable.check(module, "1.3")
