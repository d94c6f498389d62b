"""Any scatter, as one of whole rows whose indices are all in bounds."""

from __future__ import annotations

import math
from collections.abc import Sequence

from portable import ir
from portable.passes import matching, pipeline
from portable.passes.plain import bounds
from portable.passes.plain.indices import clamped, starts_of
from portable.passes.rules import Builder, Rules
from portable.passes.tensor import Size, Tensor, concatenate, full, iota, pad, tensors, where

_RULES = Rules()


def in_bounds(program: ir.Program) -> ir.Program:
    """Rewrite each scatter that is not of rows, or that may be out of bounds."""
    builder = Builder(_RULES)
    builder.may_keep = True
    # IREE 3.7 loses a constant that it works out for the indices of a scatter in a loop.
    folded = pipeline.run(program, "stablehlo-aggressive-folder{optimize-float=false}")
    return pipeline.finish(builder.run(folded.root))


@_RULES("scatter")
def _scatter(b: Builder, op: ir.Op) -> ir.Value | None:
    if len(op.results) > 1 or matching.is_quantized(op.form):
        return None
    if bounds.is_of_rows(op.form) and not bounds.is_loose_scatter(op):
        return None
    x, indices, updates = tensors(b, *op.operands)
    x, updates = x.to(op.element), updates.to(op.element)
    if 0 in x.value.shape or 0 in updates.value.shape:
        return x.value
    if x.rank == 0:
        origins = full(b, updates.shape, 0, ir.I32)
        return at_positions(x.reshape(1), [origins], updates, op.regions[0]).reshape().value

    windows = bounds.window_axes(op.form)
    depth = max(bounds.indexed_depth(op.form), 1)
    of_rows = [windows[axis] for axis in range(depth, x.rank)]
    others = [axis for axis in range(updates.rank) if axis not in of_rows]
    shape = [updates.shape[axis] for axis in others]
    numbers = op.form.struct("scatter_dimension_numbers")
    window_dims = numbers.integers("update_window_dims")
    scattered = [place for place, axis in enumerate(others) if axis not in window_dims]

    positions = [full(b, shape, 0, ir.I32)] * depth
    vector_axis = numbers.integer("index_vector_dim")
    for number, axis in enumerate(numbers.integers("scatter_dims_to_operand_dims")):
        starts = starts_of(indices, vector_axis, number)
        positions[axis] = starts.broadcast_to(shape, scattered)
    batches = numbers.integers("input_batching_dims")
    for axis, own in zip(batches, numbers.integers("scatter_indices_batching_dims")):
        positions[axis] = iota(b, shape, scattered[own if own < vector_axis else own - 1])
    for axis in range(depth):
        if axis in windows:
            positions[axis] += iota(b, shape, others.index(windows[axis]))
    rows = updates.transpose(*others, *of_rows) if of_rows else updates
    return at_positions(x, positions, rows, op.regions[0]).value


def at_positions(
    x: Tensor, positions: Sequence[Tensor], rows: Tensor, combine: ir.Region
) -> Tensor:
    """Combine each of the rows with `x[*positions]`. Those that fall outside are dropped.

    They go to a spare position at the end of the longest axis, which is then cut off.
    """
    b, depth = x.b, len(positions)
    sizes = x.shape[:depth]
    is_inside = positions[0].like(True, ir.I1)
    for position, size in zip(positions, sizes):
        is_inside &= (position >= 0) & (position < size)
    spare = max(range(depth), key=lambda axis: x.value.shape[axis])
    positions = list(positions)
    positions[spare] = where(is_inside, positions[spare], sizes[spare])
    roomy = pad(x, spare, 0, 1)

    batch: list[Size] = positions[0].shape
    if positions[0].value.tensor.is_static:
        batch = [math.prod(positions[0].value.shape)]
        rows = rows.reshape(*batch, *x.shape[depth:])
    columns = [
        clamped(position.reshape(*batch, 1), roomy, axis) for axis, position in enumerate(positions)
    ]
    indices = concatenate(columns, -1) if depth > 1 else columns[0]
    numbers = {
        "update_window_dims": tuple(range(len(batch), rows.rank)),
        "inserted_window_dims": tuple(range(depth)),
        "scatter_dims_to_operand_dims": tuple(range(depth)),
        "index_vector_dim": len(batch),
    }
    operands = roomy.value, indices.value, rows.value
    (made,) = b.ops(
        "scatter",
        *operands,
        types=[roomy.value.type],
        regions=[combine],
        scatter_dimension_numbers=numbers,
    )
    return Tensor(b, made)[(*[slice(None)] * spare, slice(sizes[spare]))]
