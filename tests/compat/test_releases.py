"""The older reader, tried on a scratch repository whose releases are copies of today's code."""

import pickle
import shutil

import numpy as np

import portable
from compat_suite import HOME, compendium, releases
from compat_suite.goldens import Goldens
from portable import versions
from tests.compat.support import commit, edit


def check(home):
    return releases.check(home, Goldens(home, compendium.load(home)))


def release(home, *changes):
    package = home.parent / "portable"
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(HOME.parent / "portable", package, ignore=caches, dirs_exist_ok=True)
    for path, old, new in changes:
        edit(package / path, old, new)
    commit(home.parent, "v1")
    shutil.rmtree(package)
    (home / "releases.txt").write_text("1.0.0 v1  # The first.\n")


def test_a_module_that_release_1_0_0_pickled_loads():
    """It adds a constant, and has a location and Shardy's attributes."""
    module = pickle.loads((HOME.parent / "tests/compat/module-1.0.0.pickle").read_bytes())
    assert 'loc("m.py":1:2)' in module.to_text(debug_info=True)
    assert portable.interpret(module, [np.float32([1, 2])])[0].tolist() == [1.5, 0.0]


def test_no_release_is_no_pass(home):
    [result] = check(home)
    assert (result.verdict, result.note) == ("skip", "no earlier release")


def test_an_older_release_reads_what_is_written_for_its_version(home):
    release(home, ("versions.py", "VERSIONS[0], VERSIONS[-1]", "VERSIONS[0], VERSIONS[-2]"))
    [result] = check(home)
    assert (result.verdict, result.count) == ("pass", 4)
    assert result.note.endswith(str(versions.VERSIONS[-2]))


def test_a_release_that_cannot_read_fails_by_name(home):
    release(home, ("vhlo/history.py", "subtract_v1", "subtract_v7"))
    [result] = check(home)
    assert len(result.failures) == 2
    assert result.failures[0].startswith("release 1.0.0, reading flatbuffer: ")
    assert "stablehlo.subtract" in result.failures[0]


def test_a_release_that_git_lacks_fails(home):
    (home / "releases.txt").write_text("1.0.0 v1\n")
    assert [result.verdict for result in check(home)] == ["skip"]  # As in a source archive.
    commit(home.parent, "other")
    [result] = check(home)
    assert "git cannot check out v1" in result.failures[0]
