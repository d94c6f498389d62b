"""Types. Each is interned, checks itself when made, and prints as MLIR spells it."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable
from typing import Self

from portable import limits
from portable.errors import PortableError
from portable.ir.floats import FORMATS, Format
from portable.ir.interning import Fields, Tree, intern

DYNAMIC = -1
"""The size of a dynamic dimension, and the bound of a dimension that has none."""
_LARGEST = 2**63 - 1


def _require(holds: bool, reason: str) -> None:
    if not holds:
        raise PortableError("invalid-type", reason)


class Type(Tree):
    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


class IntegerType(Type):
    """`i32` is signless, which StableHLO reads as signed; `sign` is "", "u" or "s"."""

    __slots__ = __match_args__ = ("width", "sign")
    width: int
    sign: str

    def __new__(cls, width: int, sign: str = "") -> Self:
        limits.INTEGER_WIDTH.check(width)
        _require(width > 0, "an integer type has at least one bit")
        return intern(cls, int(width), sign)

    @property
    def unsigned(self) -> bool:
        return self.sign == "u"

    @property
    def min(self) -> int:
        return 0 if self.unsigned or self is I1 else -(1 << self.width - 1)

    @property
    def max(self) -> int:
        return self.min + (1 << self.width) - 1

    def wrap(self, value: int) -> int:
        return (value - self.min) % (1 << self.width) + self.min

    def __str__(self) -> str:
        return f"{self.sign}i{self.width}"


class FloatType(Type):
    __slots__ = ("format", "name", "width")
    __match_args__ = ("name",)
    name: str
    format: Format
    width: int

    def __new__(cls, name: str) -> Self:
        _require(name in FORMATS, f"{name} is not a floating-point type that StableHLO has")
        return intern(cls, name)

    def _fill(self, fields: Fields) -> None:
        super()._fill(fields)
        self.format = FORMATS[self.name]
        self.width = self.format.width

    def __str__(self) -> str:
        return self.name


class ComplexType(Type):
    __slots__ = __match_args__ = ("element",)
    element: Type

    def __new__(cls, element: Type) -> Self:
        _require(isinstance(element, FloatType | IntegerType), "complex parts must be numbers")
        return intern(cls, element)

    def children(self) -> Iterable[Type]:
        return (self.element,)

    def __str__(self) -> str:
        return f"complex<{self.element}>"


class QuantizedType(Type):
    """Per tensor where `dimension` is None, with one scale and zero point; else per axis.

    `storage` is how the integers are read. MLIR has two different types with unsigned storage:
    `u8`, a signless integer with a flag, and `ui8`, for which `spelled_ui` is true.
    """

    __slots__ = __match_args__ = (
        "storage",
        "expressed",
        "scales",
        "zero_points",
        "dimension",
        "min",
        "max",
        "spelled_ui",
    )
    storage: IntegerType
    expressed: FloatType
    scales: tuple[float, ...]
    zero_points: tuple[int, ...]
    dimension: int | None
    min: int
    max: int
    spelled_ui: bool

    def __new__(
        cls,
        storage: IntegerType,
        expressed: FloatType,
        scales: Iterable[float],
        zero_points: Iterable[int],
        dimension: int | None = None,
        min: int | None = None,
        max: int | None = None,
        spelled_ui: bool = False,
    ) -> Self:
        _require(isinstance(storage, IntegerType), "a quantized type is stored as an integer")
        _require(isinstance(expressed, FloatType), "a quantized type expresses a float")
        low, high = storage.min if min is None else min, storage.max if max is None else max
        parameters = tuple(map(float, scales)), tuple(map(int, zero_points))
        spelled_ui = spelled_ui and storage.unsigned
        return intern(cls, storage, expressed, *parameters, dimension, low, high, spelled_ui)

    def _fill(self, fields: Fields) -> None:
        super()._fill(fields)
        storage, count = self.storage, len(self.scales)
        _require(storage.width <= 32, f"quantized storage {storage} is wider than 32 bits")
        _require(
            storage.min <= self.min < self.max <= storage.max,
            f"the storage range {self.min}:{self.max} is empty or does not fit {storage}",
        )
        _require(
            count == len(self.zero_points) and (count == 1 or self.dimension is not None),
            f"{count} scales do not match {len(self.zero_points)} zero points",
        )
        _require(all(0 < s < math.inf for s in self.scales), "a scale must be positive and finite")
        _require(all(-(2**63) <= z < 2**63 for z in self.zero_points), "a zero point has 64 bits")
        _require(0 <= (self.dimension or 0) < 2**31, "the quantized dimension is out of range")

    @property
    def declared_storage(self) -> IntegerType:
        """The storage type as MLIR holds it, apart from the flag."""
        flagged = self.storage.unsigned and not self.spelled_ui
        return IntegerType(self.storage.width) if flagged else self.storage

    def children(self) -> Iterable[Type]:
        return self.storage, self.expressed

    def __str__(self) -> str:
        storage, double = self.storage, FORMATS["f64"]
        head = f"u{storage.width}" if storage.unsigned and not self.spelled_ui else str(storage)
        if (self.min, self.max) != (storage.min, storage.max):
            head += f"<{self.min}:{self.max}>"
        pairs = ",".join(
            double.spell(double.encode(scale)) + (f":{zero}" if zero else "")
            for scale, zero in zip(self.scales, self.zero_points)
        )
        tail = f", {pairs}" if self.dimension is None else f":{self.dimension}, {{{pairs}}}"
        return f"!quant.uniform<{head}:{self.expressed}{tail}>"


class KeywordType(Type):
    """A type without parameters: INDEX, NONE, TOKEN and WITNESS."""

    __slots__ = __match_args__ = ("name",)
    name: str

    def __new__(cls, name: str) -> Self:
        return intern(cls, name)

    def __str__(self) -> str:
        return self.name


class OpaqueType(Type):
    """A type that StableHLO does not have, held as its text, such as `!sdy.thing<2>`."""

    __slots__ = __match_args__ = ("text",)
    text: str

    def __new__(cls, text: str) -> Self:
        return intern(cls, text)

    def __str__(self) -> str:
        return self.text


def _checked_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
    if shape and (len(shape) > limits.RANK.most or min(shape) < DYNAMIC or max(shape) > _LARGEST):
        limits.RANK.check(len(shape))
        _require(False, f"the shape {list(shape)} has a negative or oversized dimension")
    return tuple(map(int, shape))  # Not NumPy's integers, which are equal but print otherwise.


def _check_element(element: Type) -> None:
    if not isinstance(element, _ELEMENTS) or element is NONE:
        _require(False, f"{element} cannot be the element type of a tensor or buffer")


def _dimensions(shape: tuple[int, ...]) -> str:
    return ("%dx" * len(shape) % shape).replace("-1", "?")


class TensorType(Type):
    """A ranked tensor. `encoding` is the text of any encoding other than bounds."""

    __slots__ = ("bounds", "element", "encoding", "rank", "shape")
    __match_args__ = ("shape", "element", "bounds", "encoding")
    shape: tuple[int, ...]
    element: Type
    bounds: tuple[int, ...] | None
    encoding: str
    rank: int

    def __new__(
        cls,
        shape: Iterable[int],
        element: Type,
        bounds: Iterable[int] | None = None,
        encoding: str = "",
    ) -> Self:
        return intern(cls, tuple(shape), element, None if bounds is None else (*bounds,), encoding)

    def _fill(self, fields: Fields) -> None:
        shape, self.element, bounds, self.encoding = fields
        _check_element(self.element)
        self.shape, self.rank, self.bounds = _checked_shape(shape), len(shape), None
        self.depth, self.parts = self.element.depth + 1, self.element.parts + 1
        if bounds is not None:
            self.bounds = _checked_shape(bounds)
            _require(len(bounds) == self.rank, f"{self} needs one bound for each dimension")
            _require(
                all(DYNAMIC in pair for pair in zip(shape, bounds)),
                f"{self} has a bound on a static dimension",
            )

    def children(self) -> Iterable[Type]:
        return (self.element,)

    @property
    def is_static(self) -> bool:
        return DYNAMIC not in self.shape

    @property
    def size(self) -> int:
        """The number of elements of a static shape."""
        return math.prod(self.shape)

    def with_element(self, element: Type) -> TensorType:
        return TensorType(self.shape, element, self.bounds, self.encoding)

    def with_shape(self, shape: Iterable[int]) -> TensorType:
        """Drops bounds and encoding, which describe the old shape."""
        return TensorType(shape, self.element)

    def __str__(self) -> str:
        tail = self.encoding and f", {self.encoding}"
        if self.bounds is not None:
            tail = f", #stablehlo.bounds<{', '.join(map(str, self.bounds)).replace('-1', '?')}>"
        return f"tensor<{_dimensions(self.shape)}{self.element}{tail}>"


class UnrankedTensorType(Type):
    __slots__ = __match_args__ = ("element",)
    element: Type

    def __new__(cls, element: Type) -> Self:
        _check_element(element)
        return intern(cls, element)

    def children(self) -> Iterable[Type]:
        return (self.element,)

    def __str__(self) -> str:
        return f"tensor<*x{self.element}>"


class BufferType(Type):
    """A ranked `memref`. Its layout and its memory space are attributes that print themselves;
    a space may also be a number."""

    __slots__ = __match_args__ = ("shape", "element", "layout", "space")
    shape: tuple[int, ...]
    element: Type
    layout: Tree | None
    space: Tree | int | None

    def __new__(
        cls,
        shape: Iterable[int],
        element: Type,
        layout: Tree | None = None,
        space: Tree | int | None = None,
    ) -> Self:
        _check_element(element)
        return intern(cls, _checked_shape(tuple(shape)), element, layout, space or None)

    def children(self) -> Iterable[Type]:
        return (self.element,)

    @property
    def details(self) -> str:
        """The text of the layout and the memory space."""
        return ", ".join([str(part) for part in (self.layout, self.space) if part is not None])

    def __str__(self) -> str:
        tail = self.details and f", {self.details}"
        return f"memref<{_dimensions(self.shape)}{self.element}{tail}>"


class VectorType(Type):
    __slots__ = __match_args__ = ("shape", "element")
    shape: tuple[int, ...]
    element: Type

    def __new__(cls, shape: Iterable[int], element: Type) -> Self:
        _check_element(element)
        return intern(cls, _checked_shape(tuple(shape)), element)

    def children(self) -> Iterable[Type]:
        return (self.element,)

    def __str__(self) -> str:
        return f"vector<{_dimensions(self.shape)}{self.element}>"


class TupleType(Type):
    __slots__ = __match_args__ = ("types",)
    types: tuple[Type, ...]

    def __new__(cls, types: Iterable[Type]) -> Self:
        return intern(cls, tuple(types))

    def children(self) -> Iterable[Type]:
        return self.types

    def __str__(self) -> str:
        return f"tuple<{spell_types(self.types)}>"


class FutureType(Type):
    __slots__ = __match_args__ = ("types",)
    types: tuple[Type, ...]

    def __new__(cls, types: Iterable[Type]) -> Self:
        return intern(cls, tuple(types))

    def children(self) -> Iterable[Type]:
        return self.types

    def __str__(self) -> str:
        return f"!stablehlo.future<{spell_types(self.types)}>"


class FunctionType(Type):
    __slots__ = __match_args__ = ("inputs", "results")
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def __new__(cls, inputs: Iterable[Type], results: Iterable[Type]) -> Self:
        return intern(cls, tuple(inputs), tuple(results))

    def children(self) -> Iterable[Type]:
        return self.inputs + self.results

    def __str__(self) -> str:
        return spell_signature(self.inputs, self.results)


def spell_types(types: Iterable[Type]) -> str:
    return ", ".join([str(t) for t in types])


def spell_signature(inputs: Iterable[Type], results: tuple[Type, ...]) -> str:
    bare = len(results) == 1 and not isinstance(results[0], FunctionType)
    return f"({spell_types(inputs)}) -> {results[0] if bare else f'({spell_types(results)})'}"


ForeignType = OpaqueType | VectorType
"""What StableHLO does not have."""
_ELEMENTS = FloatType | IntegerType | ComplexType | QuantizedType | KeywordType | ForeignType

INDEX = KeywordType("index")
NONE = KeywordType("none")
TOKEN = KeywordType("!stablehlo.token")
WITNESS = KeywordType("!shape.witness")
I1, I8, I16, I32, I64 = map(IntegerType, (1, 8, 16, 32, 64))
UI32, UI64 = IntegerType(32, "u"), IntegerType(64, "u")
BF16, F16, F32, F64 = map(FloatType, ("bf16", "f16", "f32", "f64"))
COMPLEX_PARTS = (F16, BF16, F32, F64)
"""The types of which StableHLO has complex numbers."""


def storage_type(element: Type) -> Type:
    """The integer, float or complex type whose bits an element is held in."""
    if isinstance(element, QuantizedType):
        return element.storage
    return I64 if element is INDEX else element


def bit_width(element: Type) -> int:
    stored = storage_type(element)
    if isinstance(stored, ComplexType):
        return 2 * bit_width(stored.element)
    if isinstance(stored, IntegerType | FloatType):
        return stored.width
    raise PortableError("invalid-type", f"{element} is not a numeric type")


@functools.lru_cache(maxsize=64)
def byte_width(element: Type) -> int:
    """Bytes an element takes in a dense tensor: a whole one, if it is narrower."""
    if isinstance(element, ComplexType):
        return 2 * byte_width(element.element)
    return (bit_width(element) + 7) // 8


def with_element(shaped: Type, element: Type) -> Type:
    """A ranked or unranked tensor type with another element type."""
    if isinstance(shaped, TensorType):
        return shaped.with_element(element)
    return UnrankedTensorType(element)
