import hashlib
import json
import pickle
from pathlib import Path

import pytest

import portable
from portable.targets import families, parsing, table
from portable.targets.survey import file
from tests.samples import MLP, TAN, refusal
from tests.targets.support import call, check, converted, problems

GOLDEN = Path(__file__).with_name("goldens") / "format-1.json"


def edited(tmp_path, **changes):
    path = tmp_path / "serving.json"
    path.write_text(json.dumps(json.loads(GOLDEN.read_text()) | changes))
    return path


def test_the_golden_is_unchanged_and_means_what_it_did():
    digest = hashlib.sha256(GOLDEN.read_bytes().replace(b"\r", b"")).hexdigest()
    assert digest == "431e729a5fd6d7fd21ecd9ff89a94b0d99a70572a2c1f3a2d0a435cb556d5837"
    (release,) = parsing.parse(GOLDEN).releases
    assert (str(release), str(release.stablehlo)) == ("jaxlib 0.4.30", "1.1.3")
    assert pickle.loads(pickle.dumps(release)).document == release.document
    assert check(MLP, GOLDEN).platforms == ["cpu"]
    assert not check(TAN, GOLDEN) and converted(TAN, GOLDEN)
    assert problems(call("house"), GOLDEN) == [("custom call house", "unknown")]


@pytest.mark.parametrize("family", families.NAMES)
def test_a_line_of_the_table_is_a_survey(family):
    for release in (table.releases(family)[0], table.releases(family)[-1]):
        assert file.decoded(file.encoded(release)).document == release.document


def test_a_survey_has_the_users_own_calls_and_implies_its_platform(tmp_path):
    features = json.loads(GOLDEN.read_text())["features"] | {"call:house": "registered"}
    path = edited(tmp_path, features=features, platform="cuda", unknown_field=[1])
    assert check(call("house"), path).platforms == ["cuda"] and check(call("house"), path)
    assert "runs on cuda" in refusal(
        "bad-option", portable.check, MLP.encode(), path, platform="cpu"
    )


@pytest.mark.parametrize(
    ("changes", "code", "words"),
    [
        ({"portable_survey": 2}, "newer-artifact", "format 2"),
        ({"portable_survey": True}, "damaged", "number of a format"),
        ({"family": "onnx"}, "newer-artifact", "onnx"),
        ({"version": "0.4"}, "damaged", "version"),
        ({"stablehlo": 1.1}, "damaged", "stablehlo"),
        ({"stablehlo": "0.1.0"}, "damaged", "no StableHLO 0.1.0"),
        ({"platform": None}, "damaged", "platform is missing"),
        ({"features": []}, "damaged", "features"),
        ({"features": {"op:stablehlo.add": ["runs"]}}, "damaged", "op:stablehlo.add"),
        ({"devices": {"cuda": {"house": "runs"}}}, "damaged", "house"),
        ({"facts": {"wrapper_version": 2}}, "damaged", "conventions is missing"),
        ({"facts": {"conventions": [9, 6], "wrapper_version": 2}}, "damaged", "conventions"),
    ],
)
def test_a_wrong_field_is_refused_by_name(tmp_path, changes, code, words):
    error = refusal(code, parsing.parse, edited(tmp_path, **changes))
    assert words in error and "serving.json" in error


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b'{"name": "x"}', "bad-target"),
        (b"[" * 100_000, "bad-target"),
        (b"ML\xefR", "bad-target"),
        (b"", "bad-target"),
        (GOLDEN.read_bytes()[:900], "damaged"),
        (b'{"portable_survey": 1, "family": "a", "family": "b"}', "damaged"),
    ],
    ids=range(6),
)
def test_what_is_no_whole_survey_is_refused(tmp_path, content, code):
    (tmp_path / "other.json").write_bytes(content)
    assert "other.json" in refusal(code, parsing.parse, tmp_path / "other.json")
