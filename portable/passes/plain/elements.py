"""Ops that move a tensor of symbolic shape, as gathers of single elements.

Each element of the result works out its own position in the operand. That needs only sizes, and no
op whose shape is an operand but `dynamic_iota` and the broadcast of a scalar.
"""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.passes import matching
from portable.passes.expansion.step import step
from portable.passes.plain.barriers import unmoved
from portable.passes.plain.indices import narrowed
from portable.passes.rules import Builder
from portable.passes.tensor import Size, Tensor, clamp, concatenate, full, iota, tensors, where

_PADDINGS = ("edge_padding_low", "edge_padding_high", "interior_padding")


class Grid:
    """The elements of a result. Its tensors have one more axis in front, for index vectors."""

    def __init__(self, b: Builder, shape: Sequence[Size]) -> None:
        self._b, self._shape = b, [1, *shape]

    @staticmethod
    def has_made(gather: ir.Form) -> bool:
        """Whether a gather is already as plain as those of `take`."""
        numbers = gather.struct("dimension_numbers")
        return numbers.integer("index_vector_dim") == 0 and not numbers.integers("offset_dims")

    @property
    def zeros(self) -> Tensor:
        return full(self._b, self._shape, 0, ir.I32)

    def along(self, axis: int) -> Tensor:
        """Give each element its position along an axis."""
        return iota(self._b, self._shape, axis + 1)

    def spread(self, x: Tensor, axes: Sequence[int]) -> Tensor:
        """Broadcast a tensor whose axes are these of the result."""
        return x.broadcast_to(self._shape, [axis + 1 for axis in axes])

    def take(self, x: Tensor, positions: Sequence[Tensor]) -> Tensor:
        """Gather `x[*positions]`, with each position clamped into range."""
        if x.rank == 0:
            return x.broadcast_to(self._shape[1:])
        indices = concatenate(positions, 0) if x.rank > 1 else positions[0]
        axes = tuple(range(x.rank))
        numbers = {"collapsed_slice_dims": axes, "start_index_map": axes, "index_vector_dim": 0}
        gathered = self._b.op(
            "gather",
            x.value,
            indices.value,
            type=ir.TensorType(indices.value.shape[1:], x.element),
            dimension_numbers=numbers,
            slice_sizes=[1] * x.rank,
        )
        return Tensor(self._b, gathered)


@step("dynamic_reshape", "a gather of single elements")
def reshape(b: Builder, op: ir.Op) -> ir.Value:
    x, shape = Tensor(b, op.operands[0]), _result_sizes(b, op)
    if op.tensor.is_static and x.value.tensor.is_static:
        return x.reshape(*shape).value
    grid = Grid(b, shape)
    old = [axis for axis, size in enumerate(x.value.shape) if size != 1]
    new = [axis for axis, size in enumerate(op.shape) if size != 1]
    positions = [grid.zeros] * x.rank
    while old and new and x.value.shape[old[-1]] == op.shape[new[-1]] != ir.DYNAMIC:
        positions[old.pop()] = grid.along(new.pop())
    flat = grid.zeros
    for axis in new:
        flat = flat * shape[axis] + grid.along(axis)
    for axis in reversed(old):
        positions[axis], flat = flat % x.shape[axis], flat // x.shape[axis]
    return grid.take(x, positions).value


@step("dynamic_broadcast_in_dim", "a gather of single elements")
def broadcast(b: Builder, op: ir.Op) -> ir.Value | None:
    """Where the operand has one element, every position is clamped to it."""
    x = Tensor(b, op.operands[0])
    if x.value.tensor.is_static:
        return None
    grid = Grid(b, _result_sizes(b, op))
    return grid.take(x, list(map(grid.along, op.form.integers("broadcast_dimensions")))).value


@step("dynamic_update_slice", "a choice for each element")
def update_slice(b: Builder, op: ir.Op) -> ir.Value | None:
    x, update, *starts = tensors(b, *op.operands)
    if 0 in update.value.shape:
        return x.value
    grid, positions, is_updated = Grid(b, x.shape), [], x.like(True, ir.I1)
    for axis, (size, length) in enumerate(zip(x.shape, update.shape)):
        start = clamp(0, narrowed(starts[axis]), size - length)
        positions.append(grid.along(axis) - start)
        offsets = iota(b, x.shape, axis) - start
        is_updated &= (offsets >= 0) & (offsets < length)
    return where(is_updated, grid.take(update, positions), x).value


@step("pad dynamic_pad", "a choice for each element")
def pad(b: Builder, op: ir.Op) -> ir.Value | None:
    x, filler, *given = tensors(b, *op.operands)
    if 0 in x.value.shape:
        return None
    amounts: list[Sequence[Size]]
    if given:
        amounts = [[each.to(ir.I32)[axis] for axis in range(x.rank)] for each in given]
    else:
        amounts = [op.form.integers(name) for name in _PADDINGS]
    lows, highs, gaps = amounts
    spans = [(size - 1) * (gap + 1) + 1 for size, gap in zip(x.shape, gaps)]
    shape = [
        lows[axis] + spans[axis] + highs[axis] if size == ir.DYNAMIC else size
        for axis, size in enumerate(op.shape)
    ]
    grid, positions, is_own = Grid(b, shape), [], full(b, shape, True, ir.I1)
    for axis, (low, span, gap) in enumerate(zip(lows, spans, gaps)):
        positions.append((grid.along(axis) - low) // (gap + 1))
        offsets = iota(b, shape, axis) - low
        is_own &= (offsets >= 0) & (offsets < span) & (offsets % (gap + 1)).eq(0)
    return where(is_own, grid.take(x, positions), filler).value


def is_indirect(op: ir.Op) -> bool:
    """Whether an op has a symbolic shape that is no plain copy of other sizes."""
    is_gather = op.name == "stablehlo.gather" and not op.tensor.is_static
    return Grid.has_made(op.form) if is_gather else _has_indirect_size(op)


def _has_indirect_size(op: ir.Op) -> bool:
    """Whether an op is a `dynamic_iota` with a size that was sliced or converted."""
    joined = op.name == "stablehlo.dynamic_iota" and matching.made_by(op.operands[0], "concatenate")
    sizes = map(unmoved, joined.operands) if joined else ()
    return any(matching.made_by(size, name) for size in sizes for name in ("slice", "convert"))


def size_at(shape: Tensor, axis: int) -> Tensor:
    """Give one of the sizes in a vector, without a slice if they were joined one by one."""
    joined = matching.made_by(shape.value, "concatenate")
    if joined and all(part.shape == (1,) for part in joined.operands):
        return Tensor(shape.b, joined.operands[axis]).reshape().to(ir.I32)
    return shape[axis].to(ir.I32)


def _result_sizes(b: Builder, op: ir.Op) -> list[Size]:
    given = Tensor(b, op.operands[-1])
    return [size_at(given, axis) if n == ir.DYNAMIC else n for axis, n in enumerate(op.shape)]
