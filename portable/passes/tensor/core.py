"""The `Tensor` class: its operators, broadcasting, reductions and indexing."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from portable import ir
from portable.passes import shapes
from portable.passes.rules import Builder
from portable.passes.tensor.indexing import Index, Place

Operand: TypeAlias = "Tensor | float"
"""A number becomes a constant of the other operand's type."""
Size: TypeAlias = "int | Tensor"
"""A Tensor here is an integer scalar."""
Axes: TypeAlias = int | Sequence[int]


class _Extent:
    """One shape. Elementwise results share it, and so share its sizes and its constants."""

    def __init__(self, b: Builder, like: ir.Value) -> None:
        self.b = b
        self.like = like
        self._made: dict[tuple[int, object], tuple[list[ir.Op], Any]] = {}

    def sizes(self) -> list[shapes.Size]:
        return list(self._once("sizes", lambda: shapes.sizes(self.b, self.like)))

    def constant(self, dense: ir.DenseAttr) -> ir.Value:
        value: ir.Value = self._once(dense, lambda: shapes.full(self.b, dense, self.sizes()))
        return value

    def _once(self, what: object, make: Callable[[], Any]) -> Any:
        """What a loop's body made is not visible after it, so each block has its own."""
        key = id(self.b.block), what
        if key not in self._made:
            self._made[key] = self.b.block, make()  # Holding the block keeps its id unique.
        return self._made[key][1]


def function(name: str) -> Callable[..., Tensor]:
    """Make a function of an elementwise op whose operands and result have one type."""

    def apply(*operands: Operand) -> Tensor:
        first, *others = alike(*operands)
        return first.elementwise(name, first, *others)

    return apply


def _operator(name: str, reflected: bool = False) -> Callable[[Tensor, Operand], Tensor]:
    apply = function(name)
    return (lambda x, y: apply(y, x)) if reflected else apply


def _scaling(name: str) -> Callable[[Tensor, Operand], Tensor]:
    """A real factor or divisor acts on each part of a complex number, with no further rounding."""
    apply = function(name)

    def scale(x: Tensor, y: Operand) -> Tensor:
        if not x.is_complex or not isinstance(y, Tensor) or y.is_complex:
            return apply(x, y)
        real, imaginary = apply(x.real, y), apply(x.imag, y)
        return real.elementwise("complex", real, imaginary, element=x.element)

    return scale


def _comparison(direction: str) -> Callable[[Tensor, Operand], Tensor]:
    def compare(x: Tensor, y: Operand) -> Tensor:
        left, right = alike(x, y)
        return left.elementwise(
            "compare", left, right, element=ir.I1, comparison_direction=direction
        )

    return compare


class Tensor:
    """A value of the program that a Builder is making. The package's docstring shows its use."""

    __slots__ = ("_bound", "_extent", "b", "value")

    def __init__(self, b: Builder, value: ir.Value, extent: _Extent | None = None) -> None:
        self.b = b
        self.value = value
        self._extent = extent or _Extent(b, value)
        self._bound = ir.DYNAMIC
        """If this is the size of a bounded dimension, its bound."""

    def __bool__(self) -> bool:
        raise TypeError("a Tensor's value is not known until the program runs: use `where`")

    # Types.

    @property
    def element(self) -> ir.Type:
        return self.value.element

    @property
    def is_complex(self) -> bool:
        return isinstance(self.element, ir.ComplexType)

    @property
    def real_element(self) -> ir.Type:
        """The type of a complex element's parts, or else the element's own."""
        return self.element.element if isinstance(self.element, ir.ComplexType) else self.element

    @property
    def largest(self) -> float:
        """The largest finite value of a float's type."""
        assert isinstance(self.real_element, ir.FloatType)
        return self.real_element.format.decode(self.real_element.format.largest)

    @property
    def epsilon(self) -> float:
        """The distance from 1 to the next value of a float's type."""
        assert isinstance(self.real_element, ir.FloatType)
        return 2.0**-self.real_element.format.mantissa_bits

    @property
    def rank(self) -> int:
        return self.value.tensor.rank

    @property
    def shape(self) -> list[Size]:
        return [self._as_size(size) for size in self._extent.sizes()]

    def _as_size(self, size: shapes.Size) -> Size:
        if isinstance(size, int):
            return size
        symbolic = Tensor(self.b, size.value)
        symbolic._bound = size.bound
        return symbolic

    # Elementwise operations.

    __add__, __radd__ = _operator("add"), _operator("add", reflected=True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", reflected=True)
    __mul__, __rmul__ = _scaling("multiply"), _operator("multiply", reflected=True)
    __truediv__, __rtruediv__ = _scaling("divide"), _operator("divide", reflected=True)
    __floordiv__, __rfloordiv__ = _operator("divide"), _operator("divide", reflected=True)
    """These are for sizes, which may be ints too. They round towards zero."""
    __mod__, __pow__ = _operator("remainder"), _operator("power")
    __and__, __or__, __xor__ = _operator("and"), _operator("or"), _operator("xor")
    __lshift__ = _operator("shift_left")
    __lt__, __le__ = _comparison("LT"), _comparison("LE")
    __gt__, __ge__ = _comparison("GT"), _comparison("GE")
    eq, ne = _comparison("EQ"), _comparison("NE")

    def __neg__(self) -> Tensor:
        return self.elementwise("negate", self)

    def __invert__(self) -> Tensor:
        return self.elementwise("not", self)

    def __abs__(self) -> Tensor:
        return self.elementwise("abs", self, element=self.real_element)

    def __rshift__(self, bits: Operand) -> Tensor:
        unsigned = isinstance(self.element, ir.IntegerType) and self.element.unsigned
        return function("shift_right_logical" if unsigned else "shift_right_arithmetic")(self, bits)

    def elementwise(
        self, name: str, *operands: Tensor, element: ir.Type | None = None, **attributes: Any
    ) -> Tensor:
        """Emit an op whose result has this tensor's shape, and by default its element type."""
        type = self.value.tensor.with_element(element or self.element)
        value = self.b.op(name, *[x.value for x in operands], type=type, **attributes)
        return Tensor(self.b, value, self._extent)

    def like(self, number: complex, element: ir.Type | None = None) -> Tensor:
        """Fill this tensor's shape with a number, by default of its element type."""
        dense = shapes.scalar_attribute(number, element or self.element)
        return Tensor(self.b, self._extent.constant(dense), self._extent)

    def to(self, element: ir.Type) -> Tensor:
        if element is self.element:
            return self
        if isinstance(element, ir.ComplexType) and element.element is self.element:
            return self.elementwise("complex", self, self.like(0), element=element)
        return self.elementwise("convert", self, element=element)

    def bitcast(self, element: ir.Type) -> Tensor:
        return self.elementwise("bitcast_convert", self, element=element)

    @property
    def real(self) -> Tensor:
        if not self.is_complex:
            return self
        return self.elementwise("real", self, element=self.real_element)

    @property
    def imag(self) -> Tensor:
        if not self.is_complex:
            return self.like(0)
        return self.elementwise("imag", self, element=self.real_element)

    def parts(self) -> tuple[Tensor, Tensor]:
        return self.real, self.imag

    def conj(self) -> Tensor:
        return self.elementwise("complex", self.real, -self.imag) if self.is_complex else self

    # Shapes.

    def reshape(self, *shape: Size) -> Tensor:
        return Tensor(self.b, shapes.reshape(self.b, self.value, plain_sizes(shape)))

    def broadcast_to(self, shape: Sequence[Size], axes: Sequence[int] | None = None) -> Tensor:
        """This tensor's axes become `axes` of the result, by default the last ones."""
        if axes is None:
            axes = range(len(shape) - self.rank, len(shape))
        return Tensor(self.b, shapes.broadcast(self.b, self.value, plain_sizes(shape), axes))

    def transpose(self, *axes: int) -> Tensor:
        order = [axis % self.rank for axis in axes]
        return Tensor(self.b, self.b.op("transpose", self.value, permutation=order))

    @property
    def T(self) -> Tensor:
        """Each matrix transposed, where the last two axes are a matrix's."""
        return self.transpose(*range(self.rank - 2), -1, -2)

    @property
    def H(self) -> Tensor:
        """Each matrix transposed and conjugated."""
        return self.T.conj()

    def __getitem__(self, index: Index) -> Tensor:
        place, value = Place(self.shape, index), self.value
        if place.reversed:
            value = self.b.op("reverse", value, dimensions=place.reversed)
        if not place.is_whole:
            starts, lengths = plain_sizes(place.starts), plain_sizes(place.lengths)
            value = shapes.slice(self.b, value, starts, lengths, place.strides)
        part = Tensor(self.b, value)
        return part.reshape(*place.shape) if place.changes_rank else part

    @property
    def at(self) -> _At:
        """`x.at[index].set(y)` is a copy of `x` in which `x[index]` is `y`."""
        return _At(self)

    # Products and reductions.

    def __matmul__(self, other: Tensor) -> Tensor:
        """Multiply matrices at full precision. `other` has the same leading axes, or none."""
        batch = tuple(range(other.rank - 2))
        numbers = {
            "lhs_batching_dimensions": batch,
            "rhs_batching_dimensions": batch,
            "lhs_contracting_dimensions": (self.rank - 1,),
            "rhs_contracting_dimensions": (other.rank - 2,),
        }
        product = self.b.op(
            "dot_general",
            self.value,
            other.value,
            type=ir.TensorType([*self.value.shape[:-1], other.value.shape[-1]], self.element),
            dot_dimension_numbers=numbers,
            precision_config=["HIGHEST", "HIGHEST"],
        )
        return Tensor(self.b, product)

    def sum(self, axes: Axes, keepdims: bool = False) -> Tensor:
        return self._reduce("add", 0, axes, keepdims)

    def max(self, axes: Axes, keepdims: bool = False) -> Tensor:
        lowest = self.element.min if isinstance(self.element, ir.IntegerType) else -math.inf
        return self._reduce("maximum", lowest, axes, keepdims)

    def min(self, axes: Axes, keepdims: bool = False) -> Tensor:
        highest = self.element.max if isinstance(self.element, ir.IntegerType) else math.inf
        return self._reduce("minimum", highest, axes, keepdims)

    def any(self, axes: Axes, keepdims: bool = False) -> Tensor:
        return self._reduce("or", False, axes, keepdims)

    def all(self, axes: Axes, keepdims: bool = False) -> Tensor:
        return self._reduce("and", True, axes, keepdims)

    def argmax(self, axis: int, keepdims: bool = False) -> Tensor:
        """Find the first of the largest elements, or the first NaN."""
        is_largest = self.eq(self.max(axis, keepdims=True)) | self.ne(self)
        places = shapes.iota(self.b, self._extent.sizes(), ir.I32, axis % self.rank)
        return where(is_largest, Tensor(self.b, places), ir.I32.max).min(axis, keepdims)

    def _reduce(self, name: str, identity: float, axes: Axes, keepdims: bool) -> Tensor:
        b = self.b
        listed = [axes] if isinstance(axes, int) else axes
        dimensions = sorted(axis % self.rank for axis in listed)
        if not dimensions:
            return self
        start = b.dense(shapes.scalar_attribute(identity, self.element))
        body = b.body([start.type, start.type], lambda x, y: [b.op(name, x, y)])
        (value,) = b.ops("reduce", self.value, start, regions=[body], dimensions=dimensions)
        if not keepdims:
            return Tensor(b, value)
        kept = [1 if axis in dimensions else size for axis, size in enumerate(self.shape)]
        return Tensor(b, value).reshape(*kept)


def tensors(b: Builder, *values: ir.Value) -> list[Tensor]:
    return [Tensor(b, value) for value in values]


def plain_sizes(sizes: Sequence[Size]) -> list[shapes.Size]:
    """Spell sizes as `passes.shapes` takes them."""
    return [
        s if isinstance(s, int) else shapes.Dynamic(s.to(ir.I32).value, s._bound) for s in sizes
    ]


def where(condition: Tensor, on_true: Operand, on_false: Operand) -> Tensor:
    """Choose element by element. At least one of the choices is a Tensor."""
    condition, *choices = _broadcast([condition, *alike(on_true, on_false)])
    return choices[0].elementwise("select", condition, *choices)


def alike(*operands: Operand) -> list[Tensor]:
    """Give the operands one shape and one element type."""
    given = [x for x in operands if isinstance(x, Tensor)]
    for complex_operand in [x for x in given if x.is_complex][:1]:
        given = [x.to(complex_operand.element) for x in given]
    given = _broadcast(given)
    remaining = iter(given)
    return [next(remaining) if isinstance(x, Tensor) else given[0].like(x) for x in operands]


def _broadcast(operands: list[Tensor]) -> list[Tensor]:
    rank = max(x.rank for x in operands)
    aligned = [(1,) * (rank - x.rank) + x.value.shape for x in operands]
    # For each axis, an operand that has its size.
    sources = [
        next((x for x, own in zip(operands, aligned) if own[axis] != 1), None)
        for axis in range(rank)
    ]

    def expanded(x: Tensor, own: tuple[int, ...]) -> Tensor:
        grows = any(size == 1 and source is not None for size, source in zip(own, sources))
        if x.rank == rank and not grows:
            return x
        sizes = [
            1 if source is None else source._extent.sizes()[axis - rank]
            for axis, source in enumerate(sources)
        ]
        return Tensor(x.b, shapes.broadcast(x.b, x.value, sizes, range(rank - x.rank, rank)))

    return [expanded(x, own) for x, own in zip(operands, aligned)]


class _At:
    def __init__(self, x: Tensor, index: Index = ...) -> None:
        self._x = x
        self._index = index

    def __getitem__(self, index: Index) -> _At:
        return _At(self._x, index)

    def set(self, part: Operand) -> Tensor:
        x, place = self._x, Place(self._x.shape, self._index)
        assert not place.reversed and set(place.strides) <= {1}, "the part must be contiguous"
        if not isinstance(part, Tensor):
            part = Tensor(x.b, x.b.dense(shapes.scalar_attribute(part, x.element)))
        wanted = shapes.type_of(plain_sizes(place.shape), x.element)
        if part.value.shape != wanted.shape:
            part = part.broadcast_to(place.shape)
        if place.changes_rank:
            part = part.reshape(*place.lengths)
        starts = [shapes.scalar(x.b, start) for start in plain_sizes(place.starts)]
        update = part.to(x.element).value
        return x.elementwise("dynamic_update_slice", x, *tensors(x.b, update, *starts))
