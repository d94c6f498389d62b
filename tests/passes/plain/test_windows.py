import numpy as np
import pytest

import portable
from portable.passes.plain import sort, windows
from tests.passes.lowering.support import reducer
from tests.passes.plain.support import assert_same, by_step, dense, floats, names, on_arrays, tensor


def comparison(direction, more=""):
    return f"""{{^bb0(%p: tensor<f32>, %q: tensor<f32>{more}):
        %z = stablehlo.compare {direction}, %p, %q : (tensor<f32>, tensor<f32>) -> tensor<i1>
        stablehlo.return %z : tensor<i1>}}"""


def generated(seed, most_stride):
    """Return an input, the shape that its windows leave, and their attributes."""
    random = np.random.default_rng(seed)
    rank = random.integers(1, 4)
    x, padding = floats(random, random.integers(3, 6, rank)), random.integers(0, 3, (rank, 2))
    sizes, strides = random.integers(1, 4, rank), random.integers(1, most_stride + 1, rank)
    attributes = (
        f"window_dimensions = {dense(sizes)}, window_strides = {dense(strides)}, "
        f"padding = dense<{padding.tolist()}> : tensor<{rank}x2xi64>"
    )
    return x, (x.shape + padding.sum(1) - sizes) // strides + 1, attributes


@pytest.mark.parametrize("seed", range(16))
def test_select_and_scatter_with_overlaps_gaps_padding_and_ties(seed):
    x, shape, attributes = generated(seed, most_stride=3)
    arrays = x, floats(np.random.default_rng(seed), shape), np.array(0, "f4")
    regions = f"{comparison(['GE', 'GT', 'LE', 'LT'][seed % 4])}, {reducer('f32')}"
    old = on_arrays(
        "select_and_scatter", arrays, tensor(x.shape), attributes=attributes, regions=regions
    )
    new = by_step(old, windows.select_then_scatter)
    assert "select_and_scatter" not in names(new)
    assert_same(old, new, arrays)


@pytest.mark.parametrize("seed", range(8))
def test_windows_are_turned_to_end_at_each_element(seed):
    x, shape, attributes = generated(seed, most_stride=1)
    arrays = x, np.array(0, "f4")
    old = on_arrays(
        "reduce_window", arrays, tensor(shape), attributes=attributes, regions=reducer("f32")
    )
    new = by_step(old, windows.backwards)
    (form,) = [form for form in new._program.forms if form.name == "stablehlo.reduce_window"]
    assert all(low >= high for low, high in windows.padding(form))
    assert_same(old, new, arrays)


@pytest.mark.parametrize(("direction", "axis"), [("LT", 0), ("GT", -1)])
def test_a_sort_breaks_ties_by_position(direction, axis):
    arrays = floats(np.random.default_rng(0), (9, 9)), np.arange(81, dtype="f4").reshape(9, 9)
    old = on_arrays(
        "sort",
        arrays,
        "tensor<?x?xf32>, tensor<?x?xf32>",
        symbolic=True,
        attributes=f"dimension = {axis}, is_stable = true",
        regions=comparison(direction, ", %s: tensor<f32>, %t: tensor<f32>"),
    )
    new = by_step(old, sort.without_ties)
    assert not any(form.flag("is_stable") for form in new._program.forms)
    assert_same(old, new, arrays)


@pytest.mark.parametrize("seed", range(4))
def test_the_padding_of_windows_moves_to_their_input(seed):
    x, shape, attributes = generated(seed, most_stride=3)
    arrays = x, np.array(-9, "f4")
    regions = reducer("f32", "maximum")
    old = on_arrays("reduce_window", arrays, tensor(shape), attributes=attributes, regions=regions)
    new = by_step(old, windows.padded_first)
    (form,) = [form for form in new._program.forms if form.name == "stablehlo.reduce_window"]
    assert not np.any(windows.padding(form))
    assert_same(old, new, arrays)


def test_pooling_gets_its_channels_last():
    old = portable.parse_module("""
    func.func @main(%x: tensor<?x2x5x6xf32>) -> tensor<?x2x2x2xf32> {
      %low = stablehlo.constant dense<-9.0> : tensor<f32>
      %0 = "stablehlo.reduce_window"(%x, %low) ({
      ^bb0(%a: tensor<f32>, %b: tensor<f32>):
        %most = stablehlo.maximum %a, %b : tensor<f32>
        stablehlo.return %most : tensor<f32>
      }) {window_dimensions = array<i64: 1, 1, 2, 3>, window_strides = array<i64: 1, 1, 2, 3>}
        : (tensor<?x2x5x6xf32>, tensor<f32>) -> tensor<?x2x2x2xf32>
      return %0 : tensor<?x2x2x2xf32>
    }""")
    new = by_step(old, windows.channels_last)
    assert "window_dimensions = array<i64: 1, 2, 3, 1>" in str(new)
    assert_same(old, new, [floats(np.random.default_rng(0), (3, 2, 5, 6))])
