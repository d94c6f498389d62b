"""Gathers for a compiler that trusts their indices, or that needs their slices to be static."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.passes import matching, pipeline
from portable.passes.expansion.step import step
from portable.passes.plain import bounds
from portable.passes.plain.elements import Grid, size_at
from portable.passes.plain.indices import clamped, narrowed, starts_of
from portable.passes.rules import Builder, Rules
from portable.passes.tensor import Size, Tensor, clamp, tensors

_RULES = Rules()


def in_bounds(program: ir.Program) -> ir.Program:
    """Clamp the indices of each gather of rows, as the op itself is meant to."""
    return pipeline.finish(Builder(_RULES).run(program.root))


@_RULES("gather")
def _clamp_rows(b: Builder, op: ir.Op) -> Sequence[ir.Value] | None:
    if not bounds.is_loose_gather(op) or op.operands[0].shape[0] == 0:
        return None
    x, indices = tensors(b, *op.operands)
    return b.restate(op, x.value, clamped(narrowed(indices), x, 0).value)


@step("gather dynamic_gather", "a gather of single elements")
def by_elements(b: Builder, op: ir.Op) -> ir.Value | None:
    x, indices = tensors(b, *op.operands[:2])
    numbers = op.form.struct("dimension_numbers")
    batches = numbers.integers("operand_batching_dims")
    dropped = numbers.integers("collapsed_slice_dims") + batches
    vector_axis = numbers.integer("index_vector_dim")
    if x.rank == 0 or (op.name == "stablehlo.gather" and Grid.has_made(op.form)):
        return None

    kept = [axis for axis in range(x.rank) if axis not in dropped]
    offsets = dict(zip(kept, numbers.integers("offset_dims")))
    others = [axis for axis in range(op.tensor.rank) if axis not in offsets.values()]
    lengths = {axis: _slice_size(b, op, axis, place) for axis, place in offsets.items()}
    sizes = dict(zip(others, [n for axis, n in enumerate(indices.shape) if axis != vector_axis]))
    sizes |= {place: lengths[axis] for axis, place in offsets.items()}
    grid = Grid(b, [sizes[axis] for axis in range(op.tensor.rank)])

    positions = [
        grid.along(offsets[axis]) if axis in kept else grid.zeros for axis in range(x.rank)
    ]
    for number, axis in enumerate(numbers.integers("start_index_map")):
        starts = starts_of(indices, vector_axis, number)
        if axis in kept:  # The new gather clamps single positions, but not a slice as a whole.
            starts = clamp(0, starts, x.shape[axis] - lengths[axis])
        positions[axis] += grid.spread(starts, others)
    for axis, own in zip(batches, numbers.integers("start_indices_batching_dims")):
        positions[axis] = grid.along(others[own if own < vector_axis else own - 1])
    return grid.take(x, positions).value


def _slice_size(b: Builder, op: ir.Op, axis: int, place: int) -> Size:
    """Return a slice's size along an axis of the operand, which is this axis of the result."""
    if op.shape[place] != ir.DYNAMIC:
        return op.shape[place]
    if op.name == "stablehlo.gather":
        return op.form.integers("slice_sizes")[axis]
    known = matching.integers(op.operands[2])
    return known[axis] if known else size_at(Tensor(b, op.operands[2]), axis)
