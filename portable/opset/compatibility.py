"""When two types may describe the same value, and what the two say together.

libStablehlo asks for compatible types wherever the specification asks for equal ones: a dynamic
size fits any size within its bound, and quantized types may differ in scales and zero points.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from portable import ir
from portable.ir import DYNAMIC

Shaped = ir.TensorType | ir.UnrankedTensorType | ir.BufferType
_RANKED = (ir.TensorType, ir.BufferType)


def element_of(type: ir.Type) -> ir.Type:
    return type.element if isinstance(type, Shaped) else type


def bounds_of(type: ir.TensorType) -> tuple[int, ...]:
    return type.bounds or (DYNAMIC,) * type.rank


def limits_of(type: ir.TensorType) -> tuple[int, ...]:
    """Each dimension's size, or else its bound, or else DYNAMIC."""
    return tuple(map(max, type.shape, type.bounds)) if type.bounds else type.shape


def tensor(shape: Iterable[int], element: ir.Type, bounds: Sequence[int] | None) -> ir.TensorType:
    """A tensor type that has bounds only if some dimension has one."""
    return ir.TensorType(shape, element, bounds if bounds and max(bounds) != DYNAMIC else None)


def select_dimensions(
    type: ir.TensorType, dimensions: Sequence[int], element: ir.Type
) -> ir.TensorType:
    shape, bounds = type.shape, type.bounds
    return tensor(
        [shape[d] for d in dimensions], element, bounds and [bounds[d] for d in dimensions]
    )


def compatible_sizes(a: int, b: int) -> bool:
    return a == b or DYNAMIC in (a, b)


def compatible_shapes(a: Sequence[int], b: Sequence[int]) -> bool:
    return a == b or (len(a) == len(b) and all(map(compatible_sizes, a, b)))


def compatible_elements(a: ir.Type, b: ir.Type) -> bool:
    if isinstance(a, ir.QuantizedType) and isinstance(b, ir.QuantizedType):
        return _baseline(a) == _baseline(b)
    return a is b


def _baseline(type: ir.QuantizedType) -> tuple[object, ...]:
    return type.declared_storage, type.expressed, type.min, type.max, type.dimension is None


def shapes_match(a: ir.Type, b: ir.Type) -> bool:
    """Compatible shapes, whatever the bounds and element types."""
    if isinstance(a, _RANKED) and isinstance(b, _RANKED):
        return compatible_shapes(a.shape, b.shape)
    return isinstance(a, Shaped) == isinstance(b, Shaped)


def bounded_shapes_match(a: ir.Type, b: ir.Type) -> bool:
    if isinstance(a, ir.TensorType) and isinstance(b, ir.TensorType):
        return compatible_shapes(a.shape, b.shape) and _within(a, b) and _within(b, a)
    return shapes_match(a, b)


def _within(sized: ir.TensorType, bounded: ir.TensorType) -> bool:
    pairs = zip(sized.shape, bounded.bounds or ())
    return all(bound == DYNAMIC or size <= bound for size, bound in pairs)


def compatible(a: ir.Type, b: ir.Type) -> bool:
    if a is b:
        return True
    return bounded_shapes_match(a, b) and compatible_elements(element_of(a), element_of(b))


def compatible_with_same_element(a: ir.Type, b: ir.Type) -> bool:
    return bounded_shapes_match(a, b) and element_of(a) is element_of(b)


def all_compatible(a: Sequence[ir.Type], b: Sequence[ir.Type]) -> bool:
    return len(a) == len(b) and all(map(compatible, a, b))


def most_specific_dimension(a: tuple[int, int], b: tuple[int, int]) -> tuple[int, int] | None:
    """The (size, bound) of a dimension of which both are true; None if they contradict."""
    size = max(a[0], b[0])
    bound = max(a[1], b[1]) if DYNAMIC in (a[1], b[1]) else min(a[1], b[1])
    if size == DYNAMIC:
        return size, bound
    if not compatible_sizes(a[0], b[0]) or DYNAMIC != bound < size:
        return None
    return size, DYNAMIC


def least_specific_dimension(a: tuple[int, int], b: tuple[int, int]) -> tuple[int, int] | None:
    """The (size, bound) of a dimension of which either is true; None for two different sizes."""
    if DYNAMIC not in (a[0], b[0]):
        return a if a == b else None
    unbounded = DYNAMIC in (max(a), max(b))
    return DYNAMIC, DYNAMIC if unbounded else max(*a, *b)


def dimensions_of(type: ir.TensorType) -> list[tuple[int, int]]:
    """Each dimension's (size, bound)."""
    return list(zip(type.shape, bounds_of(type)))


def from_dimensions(dimensions: Sequence[tuple[int, int]], element: ir.Type) -> ir.TensorType:
    return tensor([size for size, _ in dimensions], element, [bound for _, bound in dimensions])


def merge(types: Sequence[ir.Type], *, most_specific: bool) -> ir.Type | None:
    """One type for all, with the first's element type; None if their shapes contradict."""
    first = types[0]
    if types.count(first) == len(types):
        return first
    ranked = [type for type in types if isinstance(type, ir.TensorType)]
    if not ranked or (len(ranked) < len(types) and not most_specific):
        return next(type for type in types if not isinstance(type, ir.TensorType))
    combine = most_specific_dimension if most_specific else least_specific_dimension
    merged = dimensions_of(ranked[0])
    for type in ranked[1:]:
        rank = len(merged)
        merged = [pair for pair in map(combine, merged, dimensions_of(type)) if pair]
        if not len(merged) == rank == type.rank:
            return None
    if ranked[0].bounds is None:  # libStablehlo then forgets the bounds of the others.
        return ranked[0].with_shape([size for size, _ in merged])
    return from_dimensions(merged, ranked[0].element)
