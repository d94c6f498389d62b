"""Vectors, buffers and affine maps are values, and are stored as the text that they once were."""

import pytest

import portable
from portable import ir
from portable.formats import text
from tests.formats.bytecode.support import reference

VALUES = {
    "vector<8x128xbf16>": ir.TypeAttr(ir.VectorType((8, 128), ir.BF16)),
    "memref<4xf32, 3>": ir.TypeAttr(ir.BufferType((4,), ir.F32, None, 3)),
    "memref<4xf32, strided<[?], offset: 2>, #x.y<z>>": ir.TypeAttr(
        ir.BufferType((4,), ir.F32, ir.StridedAttr(2, [None]), ir.OpaqueAttr("#x.y<z>"))
    ),
    "dense<[1, -2]> : vector<2xi64>": ir.VectorAttr(ir.DenseAttr.of_integers([1, -2])),
    "dense<true> : vector<4xi1>": ir.VectorAttr(ir.DenseAttr.of_integers([1] * 4, None, ir.I1)),
    "affine_map<(d0, d1) -> (d1, d0)>": ir.AffineMapAttr.picking(2, [1, 0]),
    "affine_map<(d0, d1, d2) -> (d2)>": ir.AffineMapAttr.picking(3, [2]),
    "affine_map<(d0, d1)[s0] -> (d0 - d1 * 2, (d0 + s0) mod 4 - 1, -d1, 0)>": ir.AffineMapAttr(
        2,
        1,
        [
            ("+", "d0", ("*", "d1", -2)),
            ("+", ("mod", ("+", "d0", "s0"), 4), -1),
            ("*", "d1", -1),
            0,
        ],
    ),
}


def tagged(spelled):
    return f"module attributes {{x.a = {spelled}}} {{\n}}\n"


@pytest.mark.parametrize("spelled", VALUES)
def test_text_gives_the_value_and_the_value_the_text(spelled):
    assert text.parse_attribute(spelled) is VALUES[spelled]
    assert text.print_attribute(VALUES[spelled]) == spelled


@pytest.mark.parametrize("spelled", [s for s in VALUES if "#x" not in s])
def test_mlirs_bytecode_gives_the_same(spelled):
    assert spelled in str(portable.load(reference().plain(tagged(spelled))))


@pytest.mark.parametrize(
    "spelled",
    ["vector<8 x f32>", "vector<[4]xf32>", "dense<1.0> : vector<2xf32>", "affine_map<(i) -> (i)>"],
)
def test_another_spelling_stays_text_since_fingerprints_cover_it(spelled):
    assert text.print_attribute(text.parse_attribute(spelled)) == spelled


def test_the_fingerprint_is_that_of_the_first_release():
    source = tagged(f"[{', '.join(VALUES)}, dense<1.0> : vector<2xf32>]")
    expected = "shlo1:600e5862e36b157acfc0c60be9e64424c05e66be94b4fa306f21cb3761efff38"
    assert portable.inspect(source.encode()).fingerprint == expected
