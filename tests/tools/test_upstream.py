"""The comparison with a jaxlib, on facts of the form that its worker prints."""

from packaging.version import Version

from portable import versions
from portable.vhlo import history
from tools.upstream import opset, runtimes, wrapper

FACTS = {
    "stablehlo": "1.27.4",
    "windows": {"4-weeks": str(versions.CURRENT), "12-weeks": str(versions.WINDOWS["12-weeks"])},
    "versioned": [*history.OPS, *history.TYPES, *history.ENUMS, *history.STRUCTS, "vhlo.dict_v1"],
    "ops": {"stablehlo.dot_general": ["algorithm", "sparsity_config"]},
    "elements": ["i1", "ui2", "f8E5M3FNU", "complex<bf16>"],
    "stable_calls": ["lapack_dgetrf_ffi", "cusolver_getrf_ffi", "tf.call_tf_function"],
    "tables": {"Effect": ["TypeName"], "PartitionSpecOneAxis": ["Axes"]},
    "enums": {"DType": {"key_unsafe_rbg": 29}},
}


def lacking(**changes):
    checks = *opset.CHECKS, wrapper.lacking, runtimes.stable_calls
    return [line for check in checks for line in check(FACTS | changes)]


def test_what_we_have_is_not_listed():
    assert lacking() == []


def test_a_version_is_found_once_its_lines_are_taken_out(monkeypatch, tmp_path):
    before, _, rest = opset.HISTORY.read_text(encoding="utf-8").partition("1.26  dot_general_v3")
    (tmp_path / "history.py").write_text(before + rest[rest.index('"""') :], encoding="utf-8")
    found = list(opset.versioned_names(FACTS, tmp_path / "history.py"))
    assert found == ["vhlo.dot_general_v3 has no line in the history"]
    monkeypatch.setattr(versions, "CURRENT", versions.Version(1, 25))
    assert list(opset.later_versions(FACTS)) == ["StableHLO 1.26.0", "StableHLO 1.27.0"]


def test_each_kind_of_addition_is_listed():
    assert lacking(
        windows={"12-weeks": "1.0.0"},
        ops={"stablehlo.erf": [], "stablehlo.add": ["rounding"]},
        elements=["ui1", "complex<f8E5M2>"],
        tables={"Effect": ["TypeName", "IsOrdered"]},
        enums={"DType": {"i1024": 120}},
        stable_calls=["cusolver_new_ffi"],
    ) == [
        f"its window 12-weeks is 1.0.0, and ours is the newer {versions.WINDOWS['12-weeks']}",
        "the op stablehlo.erf",
        "the attribute rounding of stablehlo.add",
        "the type ui1",
        "the type complex<f8E5M2>",
        "the field Effect.IsOrdered of a jax.export file",
        "the value DType.i1024 of a jax.export file",
        "the stable custom call cusolver_new_ffi",
    ]


def test_a_library_whose_names_cannot_be_read_is_not_called_known():
    assert "new names may go unseen" in lacking(versioned=[])[0]


def test_only_releases_that_the_table_should_have_are_listed():
    published = {"jaxlib": ["0.3.0", "0.6.2", "0.6.99"], "tensorflow": ["2.16.99", "9.0.0"]}
    found = runtimes.releases(lambda family: map(Version, published.get(family, ())))
    assert list(found) == ["the release jaxlib 0.6.99", "the release tensorflow 9.0.0"]
