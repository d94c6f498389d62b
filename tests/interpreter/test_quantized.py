"""Quantized tensors, which arguments and results hold as their stored integers."""

import pytest

from tests.interpreter.support import one_op, run

pytestmark = pytest.mark.filterwarnings("error")


def quantized(shape, parameters):
    return f"tensor<{shape}!quant.uniform<{parameters}>>"


HALVES, QUARTERS = quantized("2x", "i8:f32, 0.5:1"), quantized("2x", "i8:f32, 0.25")
COLUMNS = quantized("2x2x", "i8:f32:1, {0.5, 2.0}")
ROWS = quantized("2x2x", "i8:f32:0, {0.5, 2.0}")
FLOATS = "tensor<2xf32>"
SUM = """"stablehlo.reduce"(%a, %b) ({ ^bb0(%x: WIDE, %y: WIDE):
  %0 = stablehlo.add %x, %y : WIDE
  stablehlo.return %0 : WIDE
}) {dimensions = array<i64: 0>}""".replace("WIDE", quantized("", "i32:f32, 0.25"))


@pytest.mark.parametrize(
    ("op", "types", "result", "operands", "expected"),
    [
        ("stablehlo.uniform_quantize %a", [FLOATS], HALVES, [[0.75, 1000]], [2, 127]),
        (
            "stablehlo.uniform_quantize %a",
            [FLOATS],
            quantized("2x", "u4<2:9>:f32, 1.0:3"),
            [[-5, 10]],
            [2, 9],
        ),
        ("stablehlo.uniform_quantize %a", [HALVES], QUARTERS, [[3, -128]], [4, -128]),
        ("stablehlo.uniform_dequantize %a", [HALVES], FLOATS, [[-128, 2]], [-64.5, 0.5]),
        (
            "stablehlo.uniform_dequantize %a",
            [COLUMNS],
            "tensor<2x2xf32>",
            [[[1, 2], [3, 4]]],
            [[0.5, 4], [1.5, 8]],
        ),
        ("stablehlo.add %a, %b", [HALVES, QUARTERS], QUARTERS, [[3, 127], [1, 1]], [5, 127]),
        (
            "stablehlo.compare LT, %a, %b",
            [HALVES, QUARTERS],
            "tensor<2xi1>",
            [[3, 3], [4, 5]],
            [False, True],
        ),
        (
            "stablehlo.transpose %a, dims = [1, 0]",
            [COLUMNS],
            ROWS,
            [[[1, 2], [3, 4]]],
            [[1, 3], [2, 4]],
        ),
        (
            "stablehlo.dot_general %a, %b, contracting_dims = [0] x [0]",
            [FLOATS, COLUMNS],
            FLOATS,
            [[1, 10], [[1, 2], [3, 4]]],
            [15.5, 84],
        ),
        (
            SUM,
            [HALVES, quantized("", "i8:f32, 0.5:1")],
            quantized("", "i32:f32, 0.25"),
            [[101, 101], 1],
            400,
        ),
    ],
)
def test_known_values(op, types, result, operands, expected):
    assert run(one_op(op, types, [result]), *operands)[0].tolist() == expected
