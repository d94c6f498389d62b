import json

import pytest
from portable.runtimes import table, targets

import portable
from portable.cli.main import main
from tests.samples import MLP, refusal
from tools.builds import JAXLIB


def test_the_table_is_stored_as_the_survey_writes_it():
    assert "".join(table.lines(table.releases())) == table.PATH.read_text("utf-8")


def test_the_table_agrees_with_the_builds_that_wrote_goldens():
    measured = {release.version: release.stablehlo for release in table.of_package("jaxlib")}
    assert {build: str(held) for build, held in JAXLIB.items()}.items() <= measured.items()


@pytest.mark.parametrize(
    ("target", "first", "last", "assumed"),
    [
        ("jaxlib==0.5.3", "0.5.3", "0.5.3", False),
        ("jax == 0.4.37", "0.4.36", "0.4.36", True),
        ("jaxlib>0.6.2,<0.8", "0.7.0", "0.7.2", False),
        ("jaxlib==0.6.*", "0.6.0", "0.6.2", False),
        ("jaxlib>=0.5.2,<0.6", "0.5.1", "0.5.3", True),
        ("tensorflow==2.16", "2.16.2", "2.16.2", False),
        ("tensorflow-cpu==2.16.1", "2.16.2", "2.16.2", True),
        ("tensorflow>=2.14,<2.16", "2.14.1", "2.15.1", False),
        ("tensorflow>=2.15,<2.16.2", "2.15.1", "2.16.2", False),
    ],
)
def test_releases_of_a_target(target, first, last, assumed):
    releases = targets.parse(target).releases
    assert (releases[0].version, releases[-1].version) == (first, last)
    notes = portable.check(MLP.encode(), target).files[0].notes
    assert any("assumed" in note for note in notes) == assumed


def test_a_later_release_is_judged_as_the_newest():
    for target in ("jaxlib==9.0", "jaxlib>9"):
        assert targets.parse(target).releases == (table.of_package("jaxlib")[-1],)


@pytest.mark.parametrize("target", ["tensorflow==2.13", "jaxlib<0.4", "jaxlib==x", "jax>1,<0.5"])
def test_bad_targets(target):
    refusal("bad-target", portable.serialize_portable_artifact, MLP, target)


def test_versions_shows_the_table(command):
    assert "tensorflow==2.16.2  0.17.7" in command(main, "versions").out
    rows = json.loads(command(main, "versions", "--json").out)["runtimes"]
    row = next(row for row in rows if row["version"] == "0.6.2")
    assert (row["stablehlo"], row["sdy"], row["conventions"]) == ("1.11.0", False, [9, 9])
    assert "lapack_?potrf_ffi" in row["custom_calls"]["cpu"]
    assert "tpu_custom_call" in row["not_tried"]["tpu"]
