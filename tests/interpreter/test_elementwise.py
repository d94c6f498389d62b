"""Edge cases whose values follow from the specification or from exact arithmetic."""

import math
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

from portable import ir
from portable.ir.arrays import dtype_of
from portable.ir.floats import FORMATS
from tests.interpreter.support import array, assert_same, evaluate, tensor

pytestmark = pytest.mark.filterwarnings("error")

NAN, INF = math.nan, math.inf


@pytest.mark.parametrize(
    ("name", "element", "operands", "expected"),
    [
        ("add", "i4", [[7, -8], [1, -1]], [-8, 7]),
        ("add", "ui2", [[3], [2]], [1]),
        ("add", "i1", [[1, 0], [1, 0]], [1, 0]),
        ("abs", "i8", [[-128, -3]], [-128, 3]),
        ("negate", "ui4", [[1, 0]], [15, 0]),
        ("divide", "i32", [[-7, 7, 5, -(2**31)], [2, -2, 0, -1]], [-3, -3, -1, -(2**31)]),
        ("divide", "ui4", [[5], [0]], [15]),
        ("divide", "f16", [[1, -1, 0], [0, 0, 0]], [INF, -INF, NAN]),
        ("remainder", "i64", [[-7, 5, -(2**63)], [2, 0, -1]], [-1, 5, 0]),
        ("remainder", "f32", [[-6, 5.5], [3, -2]], [-0.0, 1.5]),
        ("power", "i8", [[2, -1, -1, 1, 0, 2], [-1, -3, -2, -5, 0, 7]], [0, -1, 1, 1, 1, -128]),
        ("power", "ui8", [[3], [255]], [pow(3, 255, 256)]),
        ("maximum", "f32", [[-0.0, 0, NAN, 1], [0, -0.0, 1, NAN]], [0, 0, NAN, NAN]),
        ("minimum", "bf16", [[-0.0, 0, NAN], [0, -0.0, 1]], [-0.0, -0.0, NAN]),
        ("maximum", "complex<f32>", [[1 + 2j, 2], [1 + 3j, 1 + 9j]], [1 + 3j, 2]),
        ("sign", "f32", [[-0.0, NAN, -3]], [-0.0, NAN, -1]),
        ("round_nearest_afz", "f64", [[0.49999999999999994, -2.5, -0.2]], [0, -3, -0.0]),
        ("round_nearest_even", "f8E5M2", [[2.5, 3.5]], [2, 4]),
        ("shift_left", "i4", [[1, 1, 1], [3, 4, -1]], [-8, 0, 0]),
        ("shift_right_logical", "i4", [[-1, -1], [1, 4]], [7, 0]),
        ("shift_right_arithmetic", "ui4", [[8, 8, 7], [1, 9, 9]], [12, 15, 0]),
        ("count_leading_zeros", "i4", [[0, 1, -1]], [4, 3, 0]),
        ("count_leading_zeros", "ui64", [[0, 2**40]], [64, 23]),
        ("popcnt", "i4", [[-1, 5]], [4, 2]),
        ("exp2", "f32", [[-149, 3, 128]], [2.0**-149, 8, INF]),
        ("log2", "f64", [[2.0**-1074, 0, -1]], [-1074, -INF, NAN]),
        ("logistic", "f64", [[-1000, 0, 1000]], [0, 0.5, 1]),
        ("log_plus_one", "complex<f64>", [[1e-30]], [1e-30]),
        ("fma", "f32", [[1 + 2**-12], [1 + 2**-12], [2**-60]], [1 + 2**-11 + 2**-23]),
        (
            "fma",
            "f64",
            [[1e308, 1e308, -0.0], [2, 2, 1], [-1e308, -INF, -0.0]],
            [1e308, -INF, -0.0],
        ),
    ],
)
def test_known_values(name, element, operands, expected):
    arrays = [array(values, element) for values in operands]
    assert_same(evaluate(name, *arrays), array(expected, element))
    assert_same(evaluate(name, *[x[0, ...] for x in arrays]), array(expected[0], element))


@pytest.mark.parametrize(
    ("source", "values", "target", "expected"),
    [
        ("f32", [NAN, 1e20, -1e20, -1.9], "i64", [0, 2**63 - 1, -(2**63), -1]),
        ("f64", [-1, 2.0**64, 2.0**63], "ui64", [0, 2**64 - 1, 2**63]),
        ("bf16", [9, -9], "i4", [7, -8]),
        ("i32", [9, -1], "ui2", [1, 3]),
        ("f32", [-0.0, NAN], "i1", [0, 1]),
        ("complex<f32>", [2.5 + 1j], "i8", [2]),
        (
            "i64",
            [2**60 + 2**52 + 1, -(2**60) - 2**52 - 1],
            "bf16",
            [2.0**60 + 2**53, -(2.0**60) - 2**53],
        ),
        ("i32", [2**30 + 2**22 + 1], "bf16", [2.0**30 + 2**23]),
        ("f32", [1e9], "f8E4M3FN", [NAN]),
        ("f32", [1e9], "f4E2M1FN", [6]),
    ],
)
def test_convert(source, values, target, expected):
    assert_same(evaluate("convert", array(values, source), to=target), array(expected, target))


@pytest.mark.parametrize("name", ["bf16", "f16", "f8E4M3FN", "f8E5M2FNUZ", "f8E3M4", "f6E2M3FN"])
def test_narrowing_rounds_once(name):
    layout = FORMATS[name]
    steps = np.array([layout.decode(bits) for bits in range(layout.largest + 1)])
    ties = ((steps[:-1] + steps[1:]) / 2)[:: len(steps) // 200 + 1]
    values = np.concatenate([ties, np.nextafter(ties, 0), -np.nextafter(ties, INF)])
    result = evaluate("convert", values, to=name)
    assert result.view(f"u{result.itemsize}").tolist() == [layout.encode(x) for x in values]


def test_fma_rounds_once():
    rng = np.random.default_rng(0)
    a, b = rng.standard_normal((2, 400)) * 2.0 ** rng.choice([0, 0, -520], 400)
    c = -a * b * rng.choice([1, 1 + 2**-30, 2**-54, 2**54], 400)
    exact = [float(Fraction(x) * Fraction(y) + Fraction(z)) for x, y, z in zip(a, b, c)]
    assert evaluate("fma", a, b, c).tolist() == exact


@pytest.mark.parametrize("element", ["f8E5M2", "bf16", "f64"])
def test_total_order(element):
    x = array([-NAN, -INF, -1, -0.0, 0, 1, INF, NAN], element)
    options = {"comparison_direction": "LT", "compare_type": "TOTALORDER"}
    assert evaluate("compare", x[:-1], x[1:], **options).all()
    assert not evaluate("compare", x[1:], x[:-1], **options).any()


@pytest.mark.parametrize("name", sorted(FORMATS.keys() - {"tf32"}))
def test_every_float_type_computes(name):
    if name == "f8E5M3FNU" and not hasattr(ml_dtypes, "float8_e5m3fnu"):
        pytest.skip("this ml_dtypes is older than the type")
    x = np.array([1.0, 2.0]).astype(dtype_of(ir.FloatType(name)))
    assert evaluate("multiply", x, x).astype(float).tolist() == [1, 4]


def test_bitcast_packs_narrow_elements_from_the_lowest_bit():
    flags = array([[1, 0, 0, 0, 0, 0, 1, 0]], "i1")
    assert_same(evaluate("bitcast_convert", flags, to=tensor([1], "ui8")), array([65], "ui8"))
    assert_same(evaluate("bitcast_convert", array([65], "ui8"), to=tensor([1, 8], "i1")), flags)
    assert_same(evaluate("bitcast_convert", array([-1], "i4"), to="ui4"), array([15], "ui4"))


def test_a_splat_stays_a_splat():
    x = np.broadcast_to(array(3, "bf16"), (1000, 1000))
    result = evaluate("multiply", x, x)
    assert (result.shape, result.strides, result[5, 5]) == (x.shape, (0, 0), 9)
