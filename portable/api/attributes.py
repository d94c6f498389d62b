"""Between attributes and the plain Python values that users see and give."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from portable import ir, limits, opset
from portable.api.mappings import Lazy
from portable.errors import PortableError
from portable.formats import text
from portable.ir import arrays
from portable.opset import attributes as kinds


def plain(attribute: Any) -> Any:
    """What Python has no value for, such as a type or a sharding, is its text."""
    match attribute:
        case ir.IntegerAttr(value, type):
            return bool(value) if type is ir.I1 else value
        case ir.FloatAttr() | ir.StringAttr() | ir.EnumAttr():
            return attribute.value
        case ir.UnitAttr():
            return True
        case ir.SymbolAttr(name, nested):
            return "::".join((name, *nested))
        case ir.ArrayAttr(items):
            return tuple(map(plain, items))
        case ir.DenseArrayAttr(bits, ir.FloatType() as type):
            return tuple(map(type.format.decode, bits))
        case ir.DenseArrayAttr(values, type):
            return tuple(map(bool, values)) if type is ir.I1 else values
        case ir.DictAttr(entries):
            return Lazy(entries, plain, attribute)
        case ir.StructAttr(kind, fields):
            declared = opset.STRUCTS.get(kind, {})
            flags = {name: bool(fields.get(name)) for name in declared if declared[name] == "flag"}
            given = {name: field for name, field in fields.items() if field is not None}
            return Lazy(given | flags, plain, attribute)
        case ir.DenseAttr():
            try:
                return arrays.to_array(attribute)
            except ValueError as error:  # NumPy lacks the element type, the rank or the size.
                if getattr(error, "code", "invalid-type") != "invalid-type":
                    raise
    if isinstance(attribute, ir.Attribute):
        return text.print_attribute(attribute)
    return str(attribute) if isinstance(attribute, ir.Type) else attribute


def dense(value: Any, element: ir.Type | None = None, *, copy: bool = True) -> ir.DenseAttr:
    """`element` counts if the array has its dtype. Memory that can still change is copied."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise PortableError("bad-option", f"this is not an array: {error}") from None
    if element is None or arrays.dtype_of(element).name != array.dtype.name:
        element = arrays.element_of(array.dtype)
    is_splat = not any(array.strides)
    if copy and not (is_splat or _is_frozen(array)):
        array = array.copy()
    return arrays.from_array(array, element)


def _is_frozen(array: arrays.Array) -> bool:
    """Its owner is bytes, a file that is mapped for reading, or the like."""
    owner: Any = array
    while isinstance(owner, np.ndarray | memoryview):
        owner = owner.obj if isinstance(owner, memoryview) else owner.base
    with suppress(TypeError, ValueError, BufferError):
        return memoryview(owner).readonly
    return False


def declared(value: Any, kind: kinds.Kind | None, old: ir.Attribute | None) -> ir.Attribute:
    """A plain value does not say its type. `old`, the attribute that it replaces, and `kind` do."""
    olds = [] if old is None else [old]
    try:
        for example in chain(olds, _examples(kind.name) if kind else (), [None]):
            attribute = _like(value, example, 0)
            if kind is None or kind.accepts(attribute):
                break
    except PortableError:
        raise
    except (TypeError, ValueError, OverflowError) as error:
        raise PortableError("invalid-attribute", str(error)) from None
    return attribute


_EMPTY = {"string": "", "symbol": "", "dict": {}, "type": ir.NONE}
_EMPTY |= dict.fromkeys(("ints", "segments", "bools", "array", "layout", "dense_i64"), ())


def _examples(kind: str) -> Iterator[ir.Attribute]:
    for name in kind.split("|"):
        if name.startswith("["):
            yield from (ir.ArrayAttr([item]) for item in _examples(name[1:-1]))
        elif name.startswith("#sdy."):
            yield ir.OpaqueAttr("")
        elif name.startswith("#") and (full := kinds.kind(name).name[1:]) in opset.ENUMS:
            yield ir.EnumAttr(full, "")
        elif name.startswith("#"):
            yield (
                kinds.DEFAULT_ACCURACY
                if full == kinds.DEFAULT_ACCURACY.kind
                else opset.struct(full)
            )
        elif name in _EMPTY or name[0] in "iuf" or name == "bool":
            yield kinds.to_attribute(kinds.kind(name), _EMPTY.get(name, 0))


def _like(value: Any, example: Any, depth: int) -> ir.Attribute:
    """Of the example's kind and type, if the value suits them."""
    limits.NESTING.check(depth)
    if isinstance(value, Lazy) and isinstance(value._source, ir.Attribute):
        return value._source
    if isinstance(value, str):
        return _of_text(value, example)
    if isinstance(value, bytes):
        return ir.StringAttr(ir.from_bytes(value))
    if isinstance(value, Mapping):
        return _of_mapping(value, example, depth + 1)
    if isinstance(value, np.ndarray) and not isinstance(example, ir.DenseArrayAttr):
        if not isinstance(example, ir.DenseAttr):
            return dense(value)
        made = dense(value, example.type.element)
        return example if made.type is example.type and not value.size else made
    if isinstance(value, list | tuple | range | np.ndarray):
        return _of_items(value, example, depth + 1)
    return _of_number(value, example)


def _of_text(value: str, example: object) -> ir.Attribute:
    if isinstance(example, ir.EnumAttr):
        return ir.EnumAttr(example.kind, value)
    if isinstance(example, ir.SymbolAttr):
        return example if plain(example) == value else ir.SymbolAttr(value)
    if isinstance(example, ir.TypeAttr):
        return ir.TypeAttr(text.parse_type(value))
    is_spelled = not isinstance(example, ir.StringAttr) and isinstance(plain(example), str)
    if is_spelled and isinstance(example, ir.Attribute):
        return example if plain(example) == value else text.parse_attribute(value)
    return ir.StringAttr(ir.from_bytes(ir.to_bytes(value)))


def _of_mapping(value: Mapping[Any, Any], example: Any, depth: int) -> ir.Attribute:
    if not all(isinstance(name, str) and name for name in value):
        raise TypeError("the keys of a dictionary must be names")
    if not isinstance(example, ir.StructAttr) or example.kind not in opset.STRUCTS:
        olds = example.entries if isinstance(example, ir.DictAttr) else {}
        return ir.DictAttr({k: _like(item, olds.get(k), depth) for k, item in value.items()})
    fields = dict(value)
    for name, field in value.items():
        match opset.STRUCTS[example.kind].get(name):
            case "int" | "flag":
                fields[name] = _integer(field, ir.I64)
            case "ints":
                fields[name] = [_integer(item, ir.I64) for item in field]
            case "type":
                fields[name] = text.parse_type(str(field))
            case "float" | "attribute":
                fields[name] = _like(field, example.fields[name], depth)
    defaults = {"mode": example.fields["mode"]} if "mode" in example.fields else {}
    return opset.struct(example.kind, **defaults | fields)


def _of_items(items: Any, example: Any, depth: int) -> ir.Attribute:
    if isinstance(example, ir.DenseArrayAttr):
        if isinstance(type := example.element, ir.FloatType):
            return ir.DenseArrayAttr([type.format.encode(float(item)) for item in items], type)
        return ir.DenseArrayAttr([_integer(item, type) for item in items], type)
    if isinstance(example, ir.DenseAttr) and example.type.element in (ir.I64, ir.INDEX):
        array = np.asarray(items)
        return dense(array if array.size else array.astype(np.int64), example.type.element)
    olds = example.items if isinstance(example, ir.ArrayAttr) and example.items else (None,)
    made = [_like(item, olds[min(i, len(olds) - 1)], depth) for i, item in enumerate(items)]
    return ir.ArrayAttr(made)


def _of_number(value: Any, example: object) -> ir.Attribute:
    """Without an example, a NumPy scalar keeps its type, and Python's are i1, i64 and f64."""
    if not isinstance(value, int | float | np.generic):
        raise TypeError(f"a {value.__class__.__name__} cannot be an attribute")
    if isinstance(example, ir.FloatAttr) and value != value and example.value != example.value:
        return example  # With its payload.
    if example is ir.UNIT and value is True:
        return ir.UNIT
    type = arrays.element_of(value.dtype) if isinstance(value, np.generic) else None
    type = type or (
        ir.F64 if isinstance(value, float) else ir.I1 if isinstance(value, bool) else ir.I64
    )
    if isinstance(example, ir.FloatAttr) or (
        isinstance(example, ir.IntegerAttr) and isinstance(type, ir.IntegerType)
    ):
        type = example.type
    if isinstance(type, ir.FloatType):
        return ir.FloatAttr.of(float(value), type)
    return ir.IntegerAttr(_integer(value, type), type)


def _integer(value: Any, type: ir.Type) -> int:
    number = int(value) if isinstance(value, np.bool_) else operator.index(value)
    if ir.IntegerAttr(number, type).value != number and not (type is ir.I1 and number == 1):
        raise OverflowError(f"{number} does not fit in {type}")
    return number
