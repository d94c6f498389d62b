import pytest

import portable
from tests.samples import CUSTOM_CALL, ERF, FP8, MLP, TAN, refusal, with_weight, write


def check(data, target, **options):
    return portable.check(
        data if isinstance(data, bytes) else data.encode(), target, **options
    ).files[0]


@pytest.mark.parametrize(
    ("target", "first", "last"),
    [
        ("1.8.7", "1.8.0", "1.8.0"),
        ("12-weeks", "1.20.0", "1.20.0"),
        (">=1.8,<1.14", "1.8.0", "1.13.0"),
        (">=1.8.7,<=1.9", "1.8.0", "1.9.0"),
        ("==1.2.*", "1.2.0", "1.2.0"),
        ("jaxlib==0.4.30", "1.1.0", "1.1.0"),
        ("jaxlib==0.5.1", "1.9.0", "1.9.0"),
        ("jaxlib>=0.6,<0.11", "1.10.0", "1.17.0"),
    ],
)
def test_targets(target, first, last):
    versions = portable.check(MLP.encode(), target).versions
    assert (versions[0], versions[-1]) == (first, last)


@pytest.mark.parametrize(
    "target", ["lowest", ">=3", ">=x", "jaxlib==0.3.0", "iree==1", "===a", [], 1.8]
)
def test_bad_targets(target):
    refusal("bad-target", portable.check, MLP.encode(), target)


def test_every_blocker_has_a_place_and_a_way_out():
    found = check(TAN + FP8.replace("@main", "@other"), "1.0.0")
    assert (found.ok, found.required_version) == (False, "1.7.0")
    assert [(b.name, b.version, "--expand" in b.way_out) for b in found.blockers] == [
        ("f8E4M3", "1.7.0", False),
        ("stablehlo.tan", "1.4.0", True),
    ]
    assert found.blockers[1].location.endswith(":2:8")


def test_an_artifact_is_judged_as_it_is():
    found = check(write(MLP, "1.20.0"), "1.0.0")
    assert (found.ok, found.required_version, found.loads_from) == (False, "0.9.0", "1.10.0")
    assert all("convert" in blocker.way_out for blocker in found.blockers)
    assert check(write(MLP, "1.20.0"), "1.10.0").ok


def test_a_newer_stamp_alone_blocks_nothing_but_a_newer_container_does():
    assert check(write(CUSTOM_CALL, "1.0.0"), "0.9.0").ok
    assert not check(write(CUSTOM_CALL, "1.0.0", format="bytecode"), "0.9.0").ok


def test_what_is_outside_the_promise_is_listed_but_passes():
    assert check(CUSTOM_CALL, "1.0.0").outside_promise == ["custom call kernel"]
    assert (check(ERF, "1.11.0").ok, check(ERF, "1.11.0").outside_promise) == (True, ["chlo.erf"])
    assert not check(ERF, "1.10.0").ok and check(ERF, "1.10.0", expand=True).ok


def test_bad_files_are_rows(tmp_path):
    (tmp_path / "a[1].shlo").write_bytes(write(with_weight()[0])[:-1] + b"\xaa")
    (tmp_path / "b.bc").write_bytes(write(format="bytecode"))
    (tmp_path / "notes.txt").write_text("not a model")
    given = [tmp_path / "missing.shlo", tmp_path / "a[1].shlo", tmp_path, tmp_path / "*.bc"]
    for report in (portable.check(given, "current"), portable.verify(given)):
        assert [file.error and file.error.code for file in report.files] == ["io", "damaged", None]
        assert not report.ok


def test_nothing_to_check_is_an_error(tmp_path):
    for nothing in ([], tmp_path, tmp_path / "**" / "*.shlo"):
        refusal("bad-option", portable.verify, nothing)
