"""The kinds of type that an operand or a result may have.

A kind joins words with `+`. Most are element types and mean a ranked tensor of those: bool, int,
signed, float, complex, index, half (f16 and bf16), f32, f64, i32, ui32, any_integer, quantized (per
tensor), axis (quantized per axis), and tensor (all of StableHLO's but axis). The others are token,
tuple, buffer, future and any; `unranked` also admits tensors without a rank. Restrictions follow
after `/`: static, 0d, 1d and 2d, as in `int+index/static/1d`.

A type is a set of bits, one for its class and one for each restriction that it breaks. A kind is
the set of bits that it forbids.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable

from portable import ir
from portable.errors import PortableError

(
    _BOOL,
    _I32,
    _OTHER_SIGNED,
    _UI32,
    _OTHER_UNSIGNED,
    _ODD_INTEGER,
    _F32,
    _F64,
    _HALF,
    _OTHER_FLOAT,
    _COMPLEX,
    _INDEX,
    _QUANTIZED,
    _AXIS,
    _TOKEN,
    _TUPLE,
    _BUFFER,
    _FUTURE,
    _FOREIGN,
    _UNRANKED,
    _NOT_STATIC,
    _NOT_0D,
    _NOT_1D,
    _NOT_2D,
) = (1 << bit for bit in range(24))

_SIGNED = _I32 | _OTHER_SIGNED
_INT = _SIGNED | _UI32 | _OTHER_UNSIGNED
_FLOAT = _F32 | _F64 | _HALF | _OTHER_FLOAT
_TENSOR = _BOOL | _INT | _FLOAT | _COMPLEX | _QUANTIZED
_EVERYTHING = _NOT_STATIC - 1
_ANY_RANK = _NOT_0D | _NOT_1D | _NOT_2D
_RANKS = {0: _ANY_RANK ^ _NOT_0D, 1: _ANY_RANK ^ _NOT_1D, 2: _ANY_RANK ^ _NOT_2D}
_WIDTHS = (2, 4, 8, 16, 32, 64)
_FLOATS = {"f16": _HALF, "bf16": _HALF, "f32": _F32, "f64": _F64, "tf32": _FOREIGN}

# Each word's bits, and its noun in a message.
_ELEMENTS = {
    "bool": (_BOOL, "booleans"),
    "int": (_INT, "integers"),
    "signed": (_SIGNED, "signed integers"),
    "any_integer": (_BOOL | _INT | _ODD_INTEGER, "integers"),
    "float": (_FLOAT, "floats"),
    "complex": (_COMPLEX, "complex numbers"),
    "index": (_INDEX, "index"),
    "half": (_HALF, "f16, bf16"),
    "f32": (_F32, "f32"),
    "f64": (_F64, "f64"),
    "i32": (_I32, "i32"),
    "ui32": (_UI32, "ui32"),
    "quantized": (_QUANTIZED, "per-tensor quantized values"),
    "axis": (_AXIS, "per-axis quantized values"),
    "tensor": (_TENSOR, "booleans, integers, floats, complex numbers, per-tensor quantized values"),
}
_OTHERS = {
    "token": (_TOKEN, "a token"),
    "tuple": (_TUPLE, "a tuple of ranked tensors, buffers and tokens"),
    "buffer": (_BUFFER, "a buffer"),
    "future": (_FUTURE, "a future"),
    "any": (_EVERYTHING, "any type"),
}
_WORDS = {**_ELEMENTS, **_OTHERS, "unranked": (_UNRANKED, "")}
_RESTRICTIONS = {
    "static": (_NOT_STATIC, "statically shaped"),
    "0d": (_NOT_0D, "0-dimensional"),
    "1d": (_NOT_1D, "1-dimensional"),
    "2d": (_NOT_2D, "2-dimensional"),
}


@functools.cache
def forbidden(kind: str) -> int:
    words, *restrictions = kind.split("/")
    bits = _EVERYTHING
    for word in words.split("+"):
        bits &= ~_WORDS[word][0]
    return bits + sum(_RESTRICTIONS[word][0] for word in restrictions)


def describe(kind: str) -> str:
    joined, *restrictions = kind.split("/")
    words = joined.split("+")
    nouns = [_OTHERS[word][1] for word in words if word in _OTHERS]
    if elements := [_ELEMENTS[word][1] for word in words if word in _ELEMENTS]:
        adjectives = [_RESTRICTIONS[word][1] for word in restrictions]
        if not adjectives and "unranked" not in words:
            adjectives = ["ranked"]
        listed = " or ".join(", ".join(elements).rsplit(", ", 1))
        nouns.insert(0, " ".join(["a", *adjectives, "tensor of", listed]))
    return ", or ".join(nouns)


def fault(type: ir.Type) -> str:
    """Say why no op takes a tensor of this type, or give an empty string."""
    if not isinstance(type, ir.TensorType | ir.UnrankedTensorType):
        return ""
    element = type.element
    if isinstance(element, ir.QuantizedType):
        return _quantized_fault(element) or _axis_fault(type)
    if isinstance(element, ir.IntegerType) and element.sign == "s":
        return f"StableHLO's signed integers have no prefix: write i{element.width}, not {element}."
    if _element_bits(element) & (_FOREIGN | _ODD_INTEGER):
        return f"{element} is not one of StableHLO's element types."
    return ""


def _quantized_fault(element: ir.QuantizedType) -> str:
    if element.storage.width not in _WIDTHS:
        return "Quantized storage has 2, 4, 8, 16 or 32 bits."
    if element.storage.sign == "s":
        return f"Signed quantized storage is spelled i{element.storage.width}."
    if not all(element.min <= zero <= element.max for zero in element.zero_points):
        return f"Zero points must lie in the storage range {element.min}:{element.max}."
    return ""


def _check_scales(element: ir.QuantizedType) -> None:
    format = element.expressed.format
    least, most = format.decode(0) or format.decode(1), format.decode(format.largest)
    for scale in element.scales:
        if not least <= scale <= most:
            reason = f"the scale {scale} is outside the range of {element.expressed}"
            raise PortableError("invalid-type", f"{reason}, {least} to {most}")


def _axis_fault(type: ir.Type) -> str:
    if not isinstance(type, ir.TensorType):
        return ""
    element = type.element
    if not isinstance(element, ir.QuantizedType) or element.dimension is None:
        return ""
    if element.dimension >= type.rank:
        return f"The quantized dimension {element.dimension} must be below the rank {type.rank}."
    if type.shape[element.dimension] not in (ir.DYNAMIC, len(element.scales)):
        return f"Each slice along dimension {element.dimension} needs one scale."
    return ""


def _element_bits(element: ir.Type) -> int:
    match element:
        case ir.IntegerType(width, sign):
            if element is ir.I1:
                return _BOOL
            if width not in _WIDTHS or sign == "s":
                return _ODD_INTEGER
            if sign:
                return _UI32 if width == 32 else _OTHER_UNSIGNED
            return _I32 if width == 32 else _OTHER_SIGNED
        case ir.FloatType(name):
            return _FLOATS.get(name, _OTHER_FLOAT)
        case ir.ComplexType(part) if part in ir.COMPLEX_PARTS:
            return _COMPLEX
        case ir.QuantizedType() if not _quantized_fault(element):
            return _QUANTIZED if element.dimension is None else _AXIS
    return _INDEX if element is ir.INDEX else _FOREIGN


class TypeBits(dict[ir.Type, int]):
    """Each type's bits, worked out on first use, when the type itself is also checked."""

    def __init__(self) -> None:
        self._elements: dict[ir.Type, int] = {}

    def __missing__(self, type: ir.Type) -> int:
        if isinstance(type, ir.TensorType):
            bits = self._elements.get(type.element) or self._element(type.element)
            if bits == _AXIS and _axis_fault(type):
                bits = _FOREIGN
            bits |= _RANKS.get(type.rank, _ANY_RANK)
            if ir.DYNAMIC in type.shape:
                bits |= _NOT_STATIC
        else:
            bits = self._other(type)
        self[type] = bits
        return bits

    def check(self, types: Iterable[ir.Type]) -> None:
        self._union(types)

    def _element(self, element: ir.Type) -> int:
        if isinstance(element, ir.QuantizedType):
            _check_scales(element)
        bits = self._elements[element] = _element_bits(element)
        return bits

    def _other(self, type: ir.Type) -> int:
        match type:
            case ir.UnrankedTensorType(element):
                return self._element(element) | _UNRANKED | _NOT_STATIC | _ANY_RANK
            case ir.BufferType(_, element):
                return _BUFFER if self._element(element) & _TENSOR else _FOREIGN
            case ir.TupleType(types):
                inside = self._union(types)
                odd = inside & (_ODD_INTEGER | _INDEX | _FUTURE | _FOREIGN)
                return _FOREIGN if odd else _TUPLE | inside & _UNRANKED
            case ir.FutureType(types):
                if not all(isinstance(part, ir.TensorType) for part in types):
                    reason = f"a future holds only ranked tensors, unlike {type}"
                    raise PortableError("invalid-type", reason)
                return _FUTURE
            case ir.FunctionType(inputs, results):
                self._union(inputs + results)
            case ir.QuantizedType():
                self._element(type)
        return _TOKEN if type is ir.TOKEN else _FOREIGN

    def _union(self, types: Iterable[ir.Type]) -> int:
        bits = 0
        for type in types:
            bits |= self[type]
        return bits
