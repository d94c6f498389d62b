"""Functions that make tensors, or move their elements."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.passes import shapes
from portable.passes.rules import Builder
from portable.passes.tensor.core import Size, Tensor, plain_sizes, tensors
from portable.passes.tensor.elementwise import make_complex


def full(b: Builder, shape: Sequence[Size], number: complex, element: ir.Type) -> Tensor:
    return Tensor(b, shapes.full(b, shapes.scalar_attribute(number, element), plain_sizes(shape)))


def iota(b: Builder, shape: Sequence[Size], axis: int, element: ir.Type = ir.I32) -> Tensor:
    """Make a tensor in which each element is its own position along one axis."""
    return Tensor(b, shapes.iota(b, plain_sizes(shape), element, axis % len(shape)))


def arange(b: Builder, count: Size, element: ir.Type = ir.I32) -> Tensor:
    return iota(b, [count], 0, element)


def concatenate(parts: Sequence[Tensor], axis: int) -> Tensor:
    b, dimension = parts[0].b, axis % parts[0].rank
    return Tensor(b, b.op("concatenate", *[x.value for x in parts], dimension=dimension))


def stack(parts: Sequence[Tensor], axis: int) -> Tensor:
    shape = parts[0].shape
    shape.insert(axis % (len(shape) + 1), 1)
    return concatenate([x.reshape(*shape) for x in parts], axis)


def pad(
    x: Tensor, axis: int, before: Size, after: Size, between: int = 0, fill: float = 0
) -> Tensor:
    """Pad one axis. A negative amount at either end cuts instead."""
    if before == after == between == 0:
        return x
    if x.is_complex:  # IREE's compiler crashes on a pad of complex numbers.
        real = pad(x.real, axis, before, after, between, fill)
        return make_complex(real, pad(x.imag, axis, before, after, between))
    b, axis = x.b, axis % x.rank
    low, high, interior = (
        [amount if d == axis else 0 for d in range(x.rank)]
        for amount in plain_sizes([before, after, between])
    )
    filler = full(b, [], fill, x.element).value
    if isinstance(before, int) and isinstance(after, int):
        amounts = {"edge_padding_low": low, "edge_padding_high": high, "interior_padding": interior}
        return Tensor(b, b.ops("pad", x.value, filler, types=None, regions=(), **amounts)[0])
    shape = [ir.DYNAMIC if d == axis else size for d, size in enumerate(x.value.shape)]
    vectors = [shapes.vector(b, amounts) for amounts in (low, high, interior)]
    type = ir.TensorType(shape, x.element)
    return Tensor(b, b.op("dynamic_pad", x.value, filler, *vectors, type=type))


def take(x: Tensor, indices: Tensor) -> Tensor:
    """Gather `x[*batch, indices[*batch, i], ...]`, with indices clamped into range.

    The last axis of `indices` lists positions along the same axis of `x`, and the earlier axes are
    a batch that both have. So vectors of indices pick elements of vectors, and rows of matrices.
    """
    b, indexed = x.b, indices.rank
    if ir.DYNAMIC in x.value.shape[indexed:]:
        # The sizes of a gather's slices are static, so single elements are picked.
        indices = indices.broadcast_to([*indices.shape, *x.shape[indexed:]], range(indexed))
    coordinates = [
        indices if axis == indexed - 1 else iota(b, indices.shape, axis, indices.element)
        for axis in range(indices.rank)
    ]
    rest = x.value.shape[indices.rank :]
    numbers = {
        "offset_dims": tuple(range(indices.rank, x.rank)),
        "collapsed_slice_dims": tuple(range(indices.rank)),
        "start_index_map": tuple(range(indices.rank)),
        "index_vector_dim": indices.rank,
    }
    gathered = b.op(
        "gather",
        x.value,
        stack(coordinates, -1).value,
        type=ir.TensorType([*indices.value.shape, *rest], x.element),
        dimension_numbers=numbers,
        slice_sizes=[1] * indices.rank + list(rest),
    )
    return Tensor(b, gathered)


def sort(keys: Tensor, *others: Tensor) -> list[Tensor]:
    """Sort along the last axis, stably and upwards. The others move as the keys do."""
    b, values = keys.b, [x.value for x in (keys, *others)]
    scalars = shapes.comparator_types(values)
    is_less = b.body(scalars, lambda x, y, *_: [(Tensor(b, x) < Tensor(b, y)).value])
    ordered = b.ops("sort", *values, regions=[is_less], dimension=keys.rank - 1, is_stable=True)
    return tensors(b, *ordered)
