"""The check ops, with upstream's tolerances."""

import numpy as np
import pytest

from tests.interpreter.support import array, one_op, refusal, run

pytestmark = pytest.mark.filterwarnings("error")

ULP = 2.0**-23
TINY = 2.0**-149


@pytest.mark.parametrize(
    ("op", "actual", "near", "far"),
    [
        ('"check.expect_eq"(%a, %b)', 0.0, -0.0, TINY),
        ('"check.expect_eq"(%a, %b)', np.nan, np.nan, 1),
        ('"check.expect_almost_eq"(%a, %b)', 1, 1.00009, 1.00011),
        ('"check.expect_almost_eq"(%a, %b)', np.inf, np.inf, -np.inf),
        ('"check.expect_almost_eq"(%a, %b) {tolerance = 0.5 : f64}', 1, 1.5, 1.6),
        ('"check.expect_close"(%a, %b) {max_ulp_difference = 2 : ui64}', TINY, -TINY, -2 * TINY),
        ("stablehlo.custom_call @check.expect_eq(%a, %b)", 1, 1, 1 + ULP),
        ("stablehlo.custom_call @check.expect_almost_eq(%a, %b)", 1, 1.0009, 1.0011),
        ("stablehlo.custom_call @check.expect_close(%a, %b)", 1, 1 + 3 * ULP, 1 + 4 * ULP),
        ("stablehlo.custom_call @check.expect_close(%a, %b)", np.inf, np.inf, np.finfo("f").max),
        ("stablehlo.custom_call @check.eq(%a, %b)", 1, 1.00009, 1.00011),
    ],
)
@pytest.mark.parametrize("element", ["f32", "complex<f32>"])
def test_tolerances(op, actual, near, far, element):
    source = one_op(op, [f"tensor<{element}>"] * 2, [])
    assert run(source, array(actual, element), array(near, element)) == []
    refusal("check-failed", source, array(actual, element), array(far, element))


def test_a_failure_gives_the_first_index_both_values_and_the_count():
    op = '"check.expect_eq_const"(%a) {value = dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>}'
    message = refusal("check-failed", one_op(op, ["tensor<2x2xi8>"], []), [[1, 2], [8, 9]])
    assert "2 of 4 elements differ; the first is at [1, 0]: got 8, expected 3" in message


def test_a_probe_is_checked_later():
    source = """func.func @f(%a: tensor<i8>, %b: tensor<i8>) {
      %0 = interpreter.probe %a, probe_id = "p" : tensor<i8>
      check.expect_serialized_eq %b, probe_id = "p" : tensor<i8>
      return
    }"""
    assert run(source, 1, 1) == []
    refusal("check-failed", source, 1, 2)
