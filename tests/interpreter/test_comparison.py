import ml_dtypes
import numpy as np
import pytest

from portable.interpreter.comparison import ACROSS_RUNTIMES, compare, compare_all


@pytest.mark.parametrize("large", [1e4, -1e9, np.finfo("f4").min, -np.inf, np.nan])
@pytest.mark.parametrize("count", [1, 1000])
def test_large_elements_hide_no_difference(large, count):
    a, b = (np.float32([x, 0.5, *[large] * count]) for x in (0.25, 0.26))
    assert compare(a, b).text == f"1 of {count + 2:,} elements differ, first at [0]: 0.25 and 0.26"
    assert not compare(a, b, ACROSS_RUNTIMES)


def test_small_results_are_judged_by_their_own_size():
    assert not compare(np.float32([1e-9, 2e-9]), np.float32([1e-9, 3e-9]))


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_cancellation_is_rounding(scale):
    x, y = np.random.default_rng(0).normal(size=(2, 200, 200)).astype("f4")
    x *= np.float32(scale)
    exact = (x.astype("f8") @ y).astype("f4")
    assert compare(x @ y, exact).text.startswith("equal but for rounding")


def test_the_zeros_of_an_identity_may_be_rounding_errors():
    q, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(30, 30)).astype("f4"))
    assert compare(q.T @ q, np.eye(30, dtype="f4"))
    assert not compare(q.T @ q, np.eye(30, dtype="f4"), allowance=0.0)


@pytest.mark.parametrize(
    ("a", "b", "agrees"),
    [
        (np.float32([np.nan, 0.0]), np.float32([-np.nan, -0.0]), True),
        (np.float32(np.nan), np.float32(1), False),
        (np.float32(np.inf), np.float32(-np.inf), False),
        (np.float32(np.inf), np.float32(3e38), False),
        (np.float64(1), np.float64(1 + 1e-7), False),
        (np.int64(2**60), np.int64(2**60 + 1), False),
        (np.complex64(1 + 1j), np.complex64(1 - 1j), False),
        (np.array(1, ml_dtypes.bfloat16), np.array(1.01, ml_dtypes.bfloat16), True),
        (np.array(1, ml_dtypes.int4), np.array(2, ml_dtypes.int4), False),
        (np.float32(1), np.float64(1), False),
        (np.float32([1]), np.float32(1), False),
    ],
)
def test_special_values_types_and_shapes(a, b, agrees):
    assert compare(a, b).agrees == compare(b, a).agrees == agrees


def test_lists_name_the_result_that_differs():
    one, two = np.int32([1]), np.int32([2])
    assert compare_all([one, two], [one, two])
    assert compare_all([one, two], [one, one]).text.startswith("result 1: 1 of 1")
    assert compare_all([one], [one, one]).text == "there are 1 and 2 results"
