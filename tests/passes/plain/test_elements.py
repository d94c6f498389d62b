"""Ops on symbolic shapes, as gathers of single elements."""

import numpy as np
import pytest

from portable.passes.plain import elements
from tests.passes.lowering.support import one_op, type_of
from tests.passes.plain.support import assert_same, by_step, dense, floats, names, on_arrays, tensor


def check(step, name, old, arrays):
    new = by_step(old, step)
    assert name not in names(new)
    assert_same(old, new, arrays)


@pytest.mark.parametrize(
    ("operand", "result", "old_shape", "new_shape"),
    [
        ("?x?x2", "?x2", (3, 5, 2), (15, 2)),
        ("?x?x6", "?x?x2x1x3", (2, 4, 6), (2, 4, 2, 1, 3)),
        ("?x?", "?x?", (4, 3), (2, 6)),
        ("?x1x4", "4x?", (3, 1, 4), (4, 3)),
        ("2x3", "?", (2, 3), (6,)),
    ],
)
def test_reshape(operand, result, old_shape, new_shape):
    arrays = np.arange(np.prod(old_shape), dtype="f4").reshape(old_shape), np.array(new_shape)
    types = f"tensor<{operand}xf32>", type_of(arrays[1])
    old = one_op("stablehlo.dynamic_reshape", *types, results=f"tensor<{result}xf32>")
    check(elements.reshape, "dynamic_reshape", old, arrays)


@pytest.mark.parametrize("shape", [(4, 2), (1, 2), (4, 1)])
def test_a_broadcast_expands_a_symbolic_size_of_one(shape):
    arrays = floats(np.random.default_rng(0), shape), np.array([2, 3, 4])
    attributes = f"broadcast_dimensions = {dense([2, 0])}"
    old = on_arrays(
        "dynamic_broadcast_in_dim", arrays, "tensor<?x3x?xf32>", True, attributes=attributes
    )
    new = by_step(old, elements.broadcast)
    broadcasts = [form for form in new._program.forms if "broadcast" in form.name]
    assert all(form.operand().is_static for form in broadcasts)
    assert_same(old, new, arrays)


@pytest.mark.parametrize("starts", [(0, 0), (1, 2), (-3, 9)])
def test_update_slice(starts):
    random = np.random.default_rng(0)
    arrays = floats(random, (4, 5)), floats(random, (2, 2)) + 9, *map(np.array, starts)
    old = on_arrays("dynamic_update_slice", arrays, "tensor<?x?xf32>", symbolic=True)
    check(elements.update_slice, "dynamic_update_slice", old, arrays)


@pytest.mark.parametrize("seed", range(8))
def test_pad(seed):
    random = np.random.default_rng(seed)
    amounts = *random.integers(-1, 3, (2, 2)), random.integers(0, 3, 2)
    name, arrays = "pad", [floats(random, (3, 4)), np.array(9, "f4")]
    attributes = "edge_padding_low = {}, edge_padding_high = {}, interior_padding = {}"
    attributes = attributes.format(*map(dense, amounts))
    if seed % 2:
        name, arrays, attributes = "dynamic_pad", [*arrays, *amounts], ""
    old = on_arrays(name, arrays, tensor("??"), symbolic=True, attributes=attributes)
    check(elements.pad, name, old, arrays)
