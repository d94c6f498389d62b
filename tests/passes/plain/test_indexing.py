"""Scatters and gathers with generated dimension numbers, and indices in and out of bounds."""

from types import SimpleNamespace

import numpy as np
import pytest

from portable.passes.plain import bounds, gather, scatter
from tests.passes.lowering.support import program, reducer
from tests.passes.plain.support import (
    assert_same,
    by_step,
    by_whole,
    dense,
    floats,
    names,
    on_arrays,
    tensor,
)

FAR = {"int8": -128, "uint8": 255, "int32": 2**31 - 1, "uint32": 2**32 - 1, "int64": 2**32}


def generated(seed):
    """Draw what a gather and a scatter have in common. `moved` is the shape of the slices."""
    random = np.random.default_rng(seed)
    shape = random.integers(1, 5, random.integers(1, 4)).tolist()
    roles = random.choice(["window", "whole", "dropped", "batch"], len(shape)).tolist()
    roles[random.integers(len(shape))] = random.choice(["window", "whole", "dropped"])
    lengths = [
        {"window": int(random.integers(1, size + 1)), "whole": size}.get(role, 1)
        for size, role in zip(shape, roles)
    ]
    batches = [axis for axis, role in enumerate(roles) if role == "batch"]
    free = [axis for axis in range(len(shape)) if axis not in batches]
    indexed = random.permutation(free)[: random.integers(1, len(free) + 1)].tolist()

    axes = [(axis, shape[axis]) for axis in batches] + [(None, 3)] * random.integers(0, 3)
    axes = [axes[number] for number in random.permutation(len(axes))]
    moved = [size for _, size in axes]
    vector_axis = int(random.integers(len(axes) + 1))
    if len(indexed) > 1 or vector_axis < len(axes) or random.random() < 0.5:
        axes.insert(vector_axis, (None, len(indexed)))
    dtype = random.choice(list(FAR))
    indices = random.integers(-1, 4, [size for _, size in axes]).astype(dtype)
    if indices.size > 2:
        indices.flat[0] = FAR[dtype]

    windows = [size for size, role in zip(lengths, roles) if role in ("window", "whole")]
    window_axes = sorted(random.permutation(len(moved) + len(windows))[: len(windows)].tolist())
    for axis, size in zip(window_axes, windows):
        moved.insert(axis, size)
    numbers = [
        window_axes,
        [axis for axis, role in enumerate(roles) if role == "dropped"],
        batches,
        [[axis for axis, _ in axes].index(batch) for batch in batches],
        indexed,
        vector_axis,
    ]
    x, updates = floats(random, shape), floats(random, moved)
    return SimpleNamespace(x=x, indices=indices, updates=updates, lengths=lengths, numbers=numbers)


def spelled(fields, numbers):
    return ", ".join(f"{name} = {value}" for name, value in zip(fields.split(), numbers))


@pytest.mark.parametrize("seed", range(40))
def test_any_scatter_becomes_one_of_rows_in_bounds(seed):
    case, symbolic = generated(seed), seed % 4 == 0
    fields = (
        "update_window_dims inserted_window_dims input_batching_dims "
        "scatter_indices_batching_dims scatter_dims_to_operand_dims index_vector_dim"
    )
    arrays, numbers = (case.x, case.indices, case.updates), spelled(fields, case.numbers)
    old = on_arrays(
        "scatter",
        arrays,
        tensor(case.x.shape, symbolic=symbolic),
        symbolic,
        attributes=f"scatter_dimension_numbers = #stablehlo.scatter<{numbers}>",
        regions=reducer("f32"),
    )
    new = by_whole(old, scatter.in_bounds)
    (made,) = [op for op in new._program.root.walk() if op.name == "stablehlo.scatter"]
    assert bounds.is_of_rows(made.form) and not bounds.is_loose_scatter(made)
    assert_same(old, new, arrays)


@pytest.mark.parametrize("seed", range(30))
def test_any_gather_becomes_one_of_elements(seed):
    case = generated(seed)
    fields = (
        "offset_dims collapsed_slice_dims operand_batching_dims "
        "start_indices_batching_dims start_index_map index_vector_dim"
    )
    attributes = f"dimension_numbers = #stablehlo.gather<{spelled(fields, case.numbers)}>"
    name, arrays = "dynamic_gather", [case.x, case.indices, np.array(case.lengths)]
    if seed % 2:
        name, attributes = "gather", f"{attributes}, slice_sizes = {dense(case.lengths)}"
        arrays.pop()
    results = tensor(case.updates.shape, symbolic=name == "dynamic_gather")
    old = on_arrays(name, arrays, results, symbolic=True, attributes=attributes)
    new = by_step(old, gather.by_elements)
    assert "dynamic_gather" not in names(new)
    assert_same(old, new, arrays)


@pytest.mark.parametrize("symbolic", [False, True])
def test_the_indices_of_rows_are_clamped(symbolic):
    arrays = np.arange(6, dtype="f4").reshape(3, 2), np.array([[-1], [2], [2**32]])
    old = program(
        f"""%r = "stablehlo.gather"(%a, %b) {{slice_sizes = array<i64: 1, 2>,
        dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
        start_index_map = [0], index_vector_dim = 1>}}
        : (tensor<{"?" if symbolic else 3}x2xf32>, tensor<3x1xi64>) -> tensor<3x2xf32>""",
        f"tensor<{'?' if symbolic else 3}x2xf32>",
        "tensor<3x1xi64>",
        results="tensor<3x2xf32>",
    )
    new = by_whole(old, gather.in_bounds)
    assert any(map(bounds.is_loose_gather, old._program.root.walk()))
    assert not any(map(bounds.is_loose_gather, new._program.root.walk()))
    assert_same(old, new, arrays)


@pytest.mark.parametrize(
    ("indices", "is_loose"), [("0, 2", False), ("0, 3", True), ("-1, 0", True)]
)
def test_constant_indices_leave_room_for_the_window(indices, is_loose):
    module = program(
        f"""%at = stablehlo.constant dense<[{indices}]> : tensor<2xi32>
        %r = "stablehlo.scatter"(%a, %at, %b) ({reducer("f32")}) {{scatter_dimension_numbers =
        #stablehlo.scatter<update_window_dims = [1], scatter_dims_to_operand_dims = [0],
        index_vector_dim = 1>}}
        : (tensor<4xf32>, tensor<2xi32>, tensor<2x2xf32>) -> tensor<4xf32>""",
        "tensor<4xf32>",
        "tensor<2x2xf32>",
        results="tensor<4xf32>",
    )
    assert any(map(bounds.is_loose_scatter, module._program.root.walk())) == is_loose
