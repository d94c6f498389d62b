import json
import pickle
from pathlib import Path

import pytest

import portable
from portable.cli.main import main
from portable.targets import families, parsing, table
from tests.samples import MLP, TAN, refusal
from tests.targets.support import check
from tools import builds


@pytest.mark.parametrize("family", families.NAMES)
def test_the_table_is_stored_as_the_survey_writes_it(family):
    releases = table.releases(family)
    assert "".join(table.lines(releases)) == Path(table.path(family)).read_text("utf-8")
    assert [r.number for r in releases] == sorted(r.number for r in releases)
    assert pickle.loads(pickle.dumps(releases[-1])) is releases[-1]


def test_the_table_agrees_with_the_builds_that_wrote_goldens():
    measured = {release.version: release.stablehlo for release in table.releases("jaxlib")}
    assert builds.JAXLIB.items() <= measured.items()


@pytest.mark.parametrize(
    ("target", "first", "last", "assumed"),
    [
        ("jaxlib==0.5.3", "0.5.3", "0.5.3", False),
        ("jax == 0.4.37", "0.4.36", "0.4.36", True),
        ("jaxlib>0.6.2,<0.8", "0.7.0", "0.7.2", False),
        ("jaxlib==0.6.*", "0.6.0", "0.6.2", False),
        ("jaxlib==0.4.*", "0.4.13", "0.4.38", False),
        ("jaxlib>=0.5.2,<0.6", "0.5.1", "0.5.3", True),
        ("jaxlib>=0.6.9,<0.7.1", "0.7.0", "0.7.0", False),
        ("tensorflow==2.16", "2.16.2", "2.16.2", False),
        ("tensorflow_CPU==2.16.1", "2.16.2", "2.16.2", False),
        ("tensorflow>=2.14,<2.16", "2.14.1", "2.15.1", False),
        ("tensorflow>=2.15,<2.16.2", "2.15.1", "2.16.2", False),
    ],
)
def test_releases_of_a_target(target, first, last, assumed):
    releases = parsing.parse(target).releases
    assert (releases[0].version, releases[-1].version) == (first, last)
    assert any("assumed" in note for note in check(MLP, target).notes) == assumed


def test_a_familys_name_means_all_of_its_releases():
    assert parsing.parse("jax").releases == table.releases("jaxlib")


def test_the_next_release_is_judged_as_the_newest():
    newest = table.releases("jaxlib")[-1]
    for target in (f"jaxlib==0.{newest.number[1] + 1}.0", f"jaxlib>{newest.version}"):
        assert parsing.parse(target).releases == (newest,)


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ("jax==4.35", "jaxlib==0.4.35?"),
        ("jaxlib==0.62", "jaxlib==0.6.2?"),
        ("jaxlib>=4.35", "no release"),
        ("jaxlib==0.6.9", "no release"),
        ("tensorflow==2.160", "no release"),
        ("tensorflow==2.13", "reaches back"),
        ("jaxlib<0.4", "no release"),
        ("jaxlib==x", "not a range"),
        ("jax>1,<0.5", "no release"),
        ("jaxlob==0.6.2", "'jaxlib'"),
        ("jax[minimum-jaxlib]==0.6.2", "extra"),
    ],
)
def test_a_release_that_does_not_exist_is_refused(target, words):
    assert words in refusal("bad-target", portable.serialize_portable_artifact, MLP, target)


@pytest.mark.parametrize(
    ("target", "platforms"),
    [
        ("jaxlib==0.6.2", ()),
        ("jax[cuda12]==0.6.2", ("cuda",)),
        ("tensorflow[and-cuda]==2.20", ("cuda",)),
        ("tensorflow-cpu==2.20", ("cpu",)),
    ],
)
def test_a_name_may_imply_a_platform(target, platforms):
    assert parsing.parse(target).platforms == platforms


def test_a_platform_must_be_known_and_fit_the_target():
    assert "cuda or rocm" in refusal("bad-option", parsing.parse, "1.8", platform="GPU")
    assert "runs on cpu" in refusal("bad-option", parsing.parse, "tensorflow-cpu", platform="tpu")
    assert parsing.parse(None, platform=["CPU", "cuda,cpu"]).platforms == ("cpu", "cuda")


@pytest.mark.parametrize("order", [1, -1])
def test_every_target_counts(order):
    targets = ["jaxlib==0.4.30", "jaxlib==0.12.1"][::order]
    (blocker,) = check(TAN, targets).blockers
    assert blocker.releases == ["jaxlib 0.4.30"]
    artifact = portable.serialize_portable_artifact(MLP, [*targets, "1.0"])
    assert portable.inspect(artifact).target == "1.0.0"


def test_versions_shows_the_table(command):
    assert "tensorflow==2.16.2  0.17.7" in command(main, "versions").out
    rows = json.loads(command(main, "versions", "--json").out)["runtimes"]
    row = next(row for row in rows if row["version"] == "0.6.2")
    assert (row["stablehlo"], row["facts"]["conventions"]) == ("1.11.0", [9, 9])
    assert row["devices"]["tpu"]["call:tpu_custom_call"] == "promised"
