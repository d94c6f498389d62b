import io
import warnings

import numpy as np
import pytest

import portable
from tests.samples import ERF, FP8, MLP, TAN, refusal, with_weight, write


@pytest.mark.parametrize(
    ("target", "version"),
    [("1.8", "1.8.0"), ("1.25.3", "1.25.3"), ("lowest", "1.4.0"), ("12-weeks", "1.20.0")],
)
def test_targets(target, version):
    assert portable.inspect(write(TAN, target)).target == version


@pytest.mark.parametrize(
    "target", ["", "1", "v1.0.0", "0.8.0", "0.21.0", "2.0.0", "1.0.0.0", 1.1, None]
)
def test_a_bad_target_says_what_is_valid(target):
    assert "0.9.0" in refusal("bad-target", write, MLP, target)


def test_expand_is_offered_only_where_it_helps():
    assert "--expand" in refusal("too-new", write, TAN, "1.0.0")
    assert "--expand" in refusal("other-dialect", write, ERF)
    assert "expand" not in refusal("too-new", write, FP8, "1.0.0")


def test_expand_reports_what_it_rewrote():
    with pytest.warns(portable.PortableWarning, match=r"stablehlo\.tan.*round"):
        module = portable.load(write(TAN, "1.0.0", expand=True))
    x = np.float32([0, 0.5, 1, -1])
    np.testing.assert_allclose(portable.interpret(module, [x])[0], np.tan(x), rtol=1e-6)


def test_stripped_bytes_do_not_depend_on_lines():
    assert write(MLP) != write("\n" + MLP)
    assert write(MLP, strip_debuginfo=True) == write("\n" + MLP, strip_debuginfo=True)


def test_options_that_bytecode_lacks_are_refused():
    refusal("bad-option", write, format="bytecode", metadata={"a": 1})
    refusal("bad-option", write, format="bytecode", compress_weights=True)
    assert "bytecode" in refusal("bad-option", write, format="bytcode")


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("m.shlo", "flatbuffer"),
        ("m", "flatbuffer"),
        ("m.mlir.bc", "bytecode"),
        ("m.MLIRBC", "bytecode"),
    ],
)
def test_save_follows_the_suffix(name, format, tmp_path):
    portable.save(MLP, tmp_path / name, "1.0.0")
    assert (tmp_path / name).read_bytes() == write(MLP, "1.0.0", format=format)


def test_convert_keeps_target_metadata_and_other_dialects():
    source = portable.serialize_portable_artifact(ERF, "1.12.0", True, metadata={"run": 7})
    portable.convert(source, same := io.BytesIO())
    assert same.getvalue() == source
    portable.convert(source, newer := io.BytesIO(), "1.20")
    found = portable.inspect(newer.getvalue())
    assert (found.target, found.metadata) == ("1.20.0", {"run": 7})


def test_convert_warns_of_dropped_metadata(tmp_path):
    with pytest.warns(portable.PortableWarning, match="metadata.*run"):
        portable.convert(write(metadata={"run": 7}), tmp_path / "m.bc")


def test_convert_goes_round_every_format_with_locations(tmp_path):
    source = write(with_weight()[0], "1-month")
    with warnings.catch_warnings(action="error"):
        for name in ("m.bc", "m.mlir", "m.shlo"):
            portable.convert(source, tmp_path / name)
            source = tmp_path / name
    assert source.read_bytes() == write(with_weight()[0], "1-month")
