"""The indices of a gather or a scatter, as positions in 32 bits."""

from __future__ import annotations

from portable import ir
from portable.passes import shapes
from portable.passes.tensor import Tensor, clamp, full, minimum


def starts_of(indices: Tensor, vector_axis: int, number: int) -> Tensor:
    """Give one element of each index vector."""
    indices = narrowed(indices)
    if vector_axis == indices.rank:
        return indices
    if indices.value.shape[vector_axis] == 1 and not indices.value.tensor.is_static:
        return indices.sum(vector_axis)  # This drops the axis without a dynamic reshape.
    return indices[(*[slice(None)] * vector_axis, number)]


def narrowed(indices: Tensor) -> Tensor:
    """Convert indices to i32, so that one that is out of bounds stays so."""
    element = indices.element
    if not isinstance(element, ir.IntegerType):
        return Tensor(indices.b, shapes.convert(indices.b, indices.value, ir.I32))
    if element.min < ir.I32.min:
        indices = clamp(ir.I32.min, indices, ir.I32.max)
    elif element.max > ir.I32.max:
        indices = minimum(indices, ir.I32.max)
    return indices.to(ir.I32)


def clamped(positions: Tensor, x: Tensor, axis: int) -> Tensor:
    """Clamp positions along an axis of `x`, in the spelling that bounds.py knows."""
    last = x.shape[axis] - 1
    highest = last if isinstance(last, Tensor) else full(x.b, [], last, ir.I32)
    return positions.elementwise("clamp", full(x.b, [], 0, ir.I32), positions, highest)
