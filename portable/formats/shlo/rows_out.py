"""Types and attributes as rows: a kind, references and numbers. See program.fbs."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TypeAlias

from portable import ir, vhlo

Reference: TypeAlias = str | bytes | ir.Tree
"""To a string, a literal, or another row."""
Row: TypeAlias = tuple[str, Sequence[Reference], Sequence[int]]


def type_row(type: ir.Type) -> Row:
    if isinstance(type, ir.TensorType) and not type.encoding:
        if type.bounds is None:
            return "vhlo.tensor_v1", (type.element,), type.shape
        return "bounded_tensor", (type.element,), type.shape + type.bounds
    kind = vhlo.type_name(type)
    has_layout = isinstance(type, ir.BufferType) and type.details
    if kind is None or has_layout or isinstance(type, ir.TensorType):
        return "text", (str(type),), ()
    numbers: Sequence[int] = ()
    if isinstance(type, ir.BufferType):
        numbers = type.shape
    elif isinstance(type, ir.FunctionType):
        numbers = (len(type.inputs),)
    elif isinstance(type, ir.QuantizedType):
        count = len(type.scales)
        scales = struct.unpack(f"<{count}q", struct.pack(f"<{count}d", *type.scales))
        axis = () if type.dimension is None else (type.dimension,)
        is_signed = int(not type.storage.unsigned)
        numbers = (*axis, is_signed, type.min, type.max, *scales, *type.zero_points)
        return kind, (type.declared_storage, type.expressed), numbers
    return kind, tuple(type.children()), numbers


def attribute_row(attribute: ir.Attribute) -> Row:
    """A weight's row lacks its number, which is the segment that it gets."""
    match attribute:
        case ir.StringAttr():
            return "vhlo.string_v1", (attribute.value,), ()
        case ir.DictAttr():
            pairs: Iterable[Iterable[Reference]] = attribute.entries.items()
            return "vhlo.dict_v1", [*chain.from_iterable(pairs)], ()
        case ir.DenseAttr() if attribute.is_weight:
            return "weight", (attribute.type,), ()
        case ir.DenseAttr():
            return "vhlo.tensor_v1", (attribute.type, bytes(attribute.data)), ()
        case ir.IntegerAttr(value, type) if vhlo.type_name(type):
            return "vhlo.integer_v1", (type,), (ir.I64.wrap(value),)
        case ir.FloatAttr(bits, type):
            return "vhlo.float_v1", (type,), (ir.I64.wrap(bits),)
        case ir.TypeAttr(value):
            return "vhlo.type_v1", (value,), ()
        case ir.ArrayAttr(items):
            return "vhlo.array_v1", items, ()
        case ir.EnumAttr(kind, value) if kind.startswith("vhlo."):
            return kind, (value,), ()
        case ir.StructAttr(kind) if kind.startswith("vhlo."):
            return _struct_row(attribute)
        case ir.OpaqueAttr(spelled):
            return "text", (spelled,), ()
    from portable.formats import text

    return "text", (text.print_attribute(attribute),), ()


def _struct_row(attribute: ir.StructAttr) -> Row:
    references: list[Reference] = []
    numbers: list[int] = []
    for name, field in attribute.fields.items():
        if isinstance(field, int):
            numbers.append(field)
        elif isinstance(field, tuple):
            numbers += len(field), *field
        elif field is not None:
            references += name, field
    return attribute.kind, references, numbers
