"""Attribute values, between today's spelling and the versioned one."""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import TypeVar

from portable import ir, limits, opset
from portable.errors import PortableError
from portable.ir.attributes import Field
from portable.vhlo import dictionaries, history

A = TypeVar("A", bound=ir.Attribute)

API_VERSION = "vhlo.api_version_v1"
# Today an api_version is a plain number, so it has no enum to come from.
VERSIONED_KINDS = {
    history.unversioned(kind): kind
    for kind in (*history.ENUMS, *history.STRUCTS)
    if kind != API_VERSION
}
DICTIONARY_KINDS = {f"stablehlo.{name}": name for name in history.DICTIONARIES}


def expect(value: object, cls: type[A]) -> A:
    if not isinstance(value, cls):
        raise wrong_kind()
    return value


def wrong_kind() -> PortableError:
    return PortableError("damaged", "holds a value of the wrong kind")


def _as_tensor(values: tuple[int, ...], element: ir.Type) -> ir.DenseAttr:
    data = bytes(values) if element is ir.I1 else struct.pack(f"<{len(values)}q", *values)
    return ir.DenseAttr(ir.TensorType((len(values),), element), data)


def _as_list(value: ir.Attribute, element: ir.Type) -> tuple[int, ...]:
    """Every list that an op keeps in a tensor has one entry for each dimension, at most."""
    tensor = expect(value, ir.DenseAttr)
    if tensor.type.element is not element:
        raise wrong_kind()
    size = tensor.type.size
    limits.RANK.check(size)
    data = tensor.data
    values = tuple(data) if element is ir.I1 else struct.unpack(f"<{len(data) // 8}q", data)
    return values * size if tensor.is_splat else values


class _Converter(dict[ir.Attribute, ir.Attribute]):
    """Index it with a value. Each distinct one is converted once, however often it is shared."""

    def __missing__(self, value: ir.Attribute) -> ir.Attribute:
        made = value
        if value.is_textual:
            return value
        if type(value) is ir.DictAttr:
            entries = [*map(self.__getitem__, value.entries.values())]
            if entries != [*value.entries.values()]:
                made = ir.DictAttr(dict(zip(value.entries, entries)))
        elif type(value) is ir.ArrayAttr:
            made = ir.ArrayAttr([*map(self.__getitem__, value.items)])
        else:
            made = self.leaf(value)
        self[value] = made
        return made

    def leaf(self, value: ir.Attribute) -> ir.Attribute:
        raise NotImplementedError


class Lowered(_Converter):
    """What the versioned op set lacks stays as it is; the gate decides whether it may."""

    def leaf(self, value: ir.Attribute) -> ir.Attribute:
        if isinstance(value, ir.DenseArrayAttr) and value.element in (ir.I64, ir.I1):
            return _as_tensor(value.values, value.element)
        if isinstance(value, ir.SymbolAttr) and not value.nested:
            return ir.StringAttr(value.name)
        if isinstance(value, ir.EnumAttr) and value.kind in VERSIONED_KINDS:
            return ir.EnumAttr(VERSIONED_KINDS[value.kind], value.value)
        if isinstance(value, ir.StructAttr) and value.kind in VERSIONED_KINDS:
            kind = VERSIONED_KINDS[value.kind]
            names = history.STRUCTS[kind].fields
            return ir.StructAttr(kind, {name: self._field(value.fields[name]) for name in names})
        if isinstance(value, ir.StructAttr) and value.kind in DICTIONARY_KINDS:
            return dictionaries.lower(value)
        return value

    def _field(self, field: Field) -> Field:
        if isinstance(field, str):
            return ir.StringAttr(field)
        return self[field] if isinstance(field, ir.Attribute) else field


class Raised(_Converter):
    """Values come from a file. `lacking` collects the enums and structs of later releases."""

    def __init__(self, lacking: dict[str, None]) -> None:
        self.lacking = lacking
        self._arrays: dict[ir.Attribute, ir.DenseArrayAttr] = {}

    def array(self, value: ir.Attribute, element: ir.Type) -> ir.DenseArrayAttr:
        made = self._arrays.get(value)
        if made is None or made.element is not element:
            made = self._arrays[value] = ir.DenseArrayAttr(_as_list(value, element), element)
        return made

    def leaf(self, value: ir.Attribute) -> ir.Attribute:
        if not isinstance(value, ir.EnumAttr | ir.StructAttr) or not value.kind.startswith("vhlo."):
            return value
        kind = history.unversioned(value.kind)
        if isinstance(value, ir.StructAttr):
            if value.kind in history.STRUCTS:
                return opset.struct(kind, **self._fields(value))
            self.lacking[f"the attribute #{kind}"] = None
        elif value.kind in history.ENUMS and value.value in history.ENUMS[value.kind].codes:
            if value.kind == API_VERSION:
                return ir.IntegerAttr(history.ENUMS[API_VERSION].codes[value.value], ir.I32)
            return ir.EnumAttr(kind, value.value)
        else:
            self.lacking[f"the value {value.value} of #{kind}"] = None
        return value

    def _fields(self, value: ir.StructAttr) -> dict[str, Field]:
        kinds = history.STRUCTS[value.kind].fields
        if value.fields.keys() != kinds.keys():
            raise wrong_kind()
        fields = dict(value.fields)
        for name, field in value.fields.items():
            if not _fits(field, kinds[name]):
                raise wrong_kind()
            if isinstance(field, ir.StringAttr):
                symbol = kinds[name] == "symbol"
                fields[name] = ir.SymbolAttr(field.value) if symbol else field.value
            elif isinstance(field, ir.Attribute):
                fields[name] = self[field]
        return fields


_FIELD_KINDS: dict[str, Callable[[Field], bool]] = {
    "int": lambda field: isinstance(field, int),
    "ints": lambda field: isinstance(field, tuple),
    "f64": lambda field: isinstance(field, ir.FloatAttr) and field.type is ir.F64,
    "string": lambda field: isinstance(field, ir.StringAttr),
    "symbol": lambda field: isinstance(field, ir.Attribute),
    "tensor": lambda field: isinstance(field, ir.DenseAttr),
    "array": lambda field: isinstance(field, ir.ArrayAttr),
}


def _fits(field: Field, kind: str) -> bool:
    if kind.endswith("?"):
        return field is None or _fits(field, kind[:-1])
    if kind.startswith("["):
        return isinstance(field, ir.ArrayAttr) and all(_fits(i, kind[1:-1]) for i in field.items)
    if kind in _FIELD_KINDS:
        return _FIELD_KINDS[kind](field)
    name = f"vhlo.{kind}"
    cls = ir.EnumAttr if name in history.ENUMS else ir.StructAttr
    return isinstance(field, cls) and field.kind == name
