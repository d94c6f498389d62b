"""Makes the static or the dynamic spelling of a shape op, whichever the sizes call for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from portable import ir
from portable.passes.rules import Builder


class Dynamic(NamedTuple):
    """A size or an offset that is known only at run time."""

    value: ir.Value
    """It is a `tensor<i32>`."""
    bound: int = ir.DYNAMIC


Size: TypeAlias = int | Dynamic


def size(b: Builder, value: ir.Value, dimension: int) -> Size:
    type = value.tensor
    if type.shape[dimension] != ir.DYNAMIC:
        return type.shape[dimension]
    measured = b.op("get_dimension_size", value, dimension=dimension)
    return Dynamic(measured, type.bounds[dimension] if type.bounds else ir.DYNAMIC)


def sizes(b: Builder, value: ir.Value) -> list[Size]:
    return [size(b, value, dimension) for dimension in range(value.tensor.rank)]


def type_of(shape: Sequence[Size], element: ir.Type) -> ir.TensorType:
    static = [ir.DYNAMIC if isinstance(s, Dynamic) else s for s in shape]
    bounds = [s.bound if isinstance(s, Dynamic) else ir.DYNAMIC for s in shape]
    return ir.TensorType(static, element, bounds if set(bounds) - {ir.DYNAMIC} else None)


def convert(b: Builder, value: ir.Value, element: ir.Type) -> ir.Value:
    return cast(b, value, value.tensor.with_element(element))


def cast(b: Builder, value: ir.Value, type: ir.Type) -> ir.Value:
    """Convert to another element type, or to a compatible shape that says more or less."""
    return value if value.type is type else b.op("convert", value, type=type)


def scalar_attribute(number: complex, element: ir.Type) -> ir.DenseAttr:
    if isinstance(element, ir.ComplexType):
        parts = [scalar_attribute(part, element.element) for part in (number.real, number.imag)]
        return ir.DenseAttr(ir.TensorType((), element), b"".join(part.data for part in parts))
    real = number.real
    bits = element.format.encode(real) if isinstance(element, ir.FloatType) else int(real)
    return ir.DenseAttr.of_integers([bits], (), element)


def scalar(b: Builder, number: Size, element: ir.Type = ir.I32) -> ir.Value:
    if isinstance(number, Dynamic):
        return convert(b, number.value, element)
    return b.constant(number, element)


def vector(b: Builder, numbers: Sequence[Size]) -> ir.Value:
    """Make the shape operand of a dynamic op."""
    static = [number for number in numbers if isinstance(number, int)]
    element = ir.I32 if max(static, default=0) <= ir.I32.max else ir.I64
    if len(static) == len(numbers):
        return b.constant(static, element)
    parts = [reshape(b, scalar(b, number, element), [1]) for number in numbers]
    return b.op("concatenate", *parts, dimension=0) if len(parts) > 1 else parts[0]


def broadcast(
    b: Builder, value: ir.Value, shape: Sequence[Size], dimensions: Iterable[int] = ()
) -> ir.Value:
    dimensions = tuple(dimensions)
    type = type_of(shape, value.element)
    if type.is_static and value.type is type and dimensions == tuple(range(type.rank)):
        return value
    kept = [dimensions[d] for d, extent in enumerate(value.shape) if extent == ir.DYNAMIC]
    # broadcast_in_dim takes one dynamic dimension, if it is bounded and passes through.
    passes = len(kept) == 1 and _is_bounded(value.tensor) and type.shape[kept[0]] == ir.DYNAMIC
    if _is_bounded(type) and (passes or not kept):
        padded = type_of(_padded(shape, kept), value.element)
        made = b.op("broadcast_in_dim", value, type=padded, broadcast_dimensions=dimensions)
        return _unpad(b, made, shape)
    operands = value, vector(b, shape)
    return b.op("dynamic_broadcast_in_dim", *operands, type=type, broadcast_dimensions=dimensions)


def full(b: Builder, dense: ir.DenseAttr, shape: Sequence[Size]) -> ir.Value:
    """Fill a tensor with one scalar."""
    type = type_of(shape, dense.type.element)
    if type.is_static:
        return b.dense(dense.with_type(type))
    return broadcast(b, b.dense(dense), shape)


def zeros(b: Builder, shape: Sequence[Size], element: ir.Type) -> ir.Value:
    return full(b, ir.DenseAttr(ir.TensorType((), element), bytes(ir.byte_width(element))), shape)


def iota(b: Builder, shape: Sequence[Size], element: ir.Type, dimension: int) -> ir.Value:
    type = type_of(shape, element)
    if _is_bounded(type):
        padded = type_of(_padded(shape), element)
        return _unpad(b, b.op("iota", type=padded, iota_dimension=dimension), shape)
    return b.op("dynamic_iota", vector(b, shape), type=type, iota_dimension=dimension)


def reshape(b: Builder, value: ir.Value, shape: Sequence[Size]) -> ir.Value:
    type = type_of(shape, value.element)
    if type.is_static:
        return value if value.type is type else b.op("reshape", value, type=type)
    return b.op("dynamic_reshape", value, vector(b, shape), type=type)


def comparator_types(operands: Sequence[ir.Value]) -> list[ir.TensorType]:
    """A sort's comparator takes two elements of each operand."""
    return [ir.TensorType((), x.element) for x in operands for _ in range(2)]


def window(b: Builder, value: ir.Value, dimension: int, start: Size, length: int) -> ir.Value:
    """Cut `length` positions out of one dimension, and keep all of the others."""
    lengths = sizes(b, value)
    lengths[dimension] = length
    starts = [start if d == dimension else 0 for d in range(len(lengths))]
    return slice(b, value, starts, lengths, [1] * len(lengths))


def slice(
    b: Builder,
    value: ir.Value,
    starts: Sequence[Size],
    lengths: Sequence[Size],
    strides: Sequence[int],
) -> ir.Value:
    """Cut a part of the shape `lengths`. Strides need starts that follow from the shapes."""
    type = type_of(lengths, value.element)
    spans = [_span(b, length, stride) for length, stride in zip(lengths, strides)]
    limits = [
        start + span
        for start, span in zip(starts, spans)
        if isinstance(start, int) and isinstance(span, int)
    ]
    if value.tensor.is_static and len(limits) == type.rank:
        return b.op("slice", value, start_indices=starts, limit_indices=limits, strides=strides)
    if type.is_static and set(strides) == {1}:
        offsets = [scalar(b, start) for start in starts]
        return b.op("dynamic_slice", value, *offsets, slice_sizes=lengths)
    extents = vector(b, spans)
    begins, steps = (convert(b, vector(b, part), extents.element) for part in (starts, strides))
    # Shape refinement finds the lengths only if the limits are spelled as this one sum.
    ends = b.op("add", begins, extents)
    return b.op("real_dynamic_slice", value, begins, ends, steps, type=type)


def _span(b: Builder, length: Size, stride: int) -> Size:
    """Give the distance from the first of `length` positions to just after the last."""
    if stride == 1:
        return length
    if isinstance(length, int):
        return max((length - 1) * stride + 1, 0)
    beyond = b.op("multiply", length.value, scalar(b, stride))
    return Dynamic(b.op("maximum", b.op("subtract", beyond, scalar(b, stride - 1)), scalar(b, 0)))


def _is_bounded(type: ir.TensorType) -> bool:
    """Tell whether every dimension is static or has a bound."""
    bounds = type.bounds or type.shape
    return all(pair != (ir.DYNAMIC, ir.DYNAMIC) for pair in zip(type.shape, bounds))


def _padded(shape: Sequence[Size], kept: Sequence[int] = ()) -> list[Size]:
    return [s.bound if isinstance(s, Dynamic) and d not in kept else s for d, s in enumerate(shape)]


def _unpad(b: Builder, value: ir.Value, shape: Sequence[Size]) -> ir.Value:
    for dimension, extent in enumerate(shape):
        if isinstance(extent, Dynamic) and value.shape[dimension] != ir.DYNAMIC:
            later = [d for d in range(dimension, len(shape)) if value.shape[d] == ir.DYNAMIC]
            type = type_of(_padded(shape, [*range(dimension + 1), *later]), value.element)
            value = b.op("set_dimension_size", value, extent.value, type=type, dimension=dimension)
    return value
