"""Decodes a file's types and attributes, each on first use."""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from portable import ir, limits, text, versions
from portable.bytecode import codes, read_locations, sdy, tensors
from portable.bytecode.codes import BuiltinAttr, BuiltinType, VhloAttr, VhloType
from portable.bytecode.container import Container, item
from portable.bytecode.table import Table
from portable.bytecode.wire import Cursor, Unknown, damaged
from portable.errors import PortableError
from portable.text.locations import spell_in_full

T = TypeVar("T", bound=ir.Tree)

# The file also nests where we do not: a symbol holds others, and a tensor type its bounds.
_EXTRA_DEPTH = 4
_STRINGS = {("builtin", BuiltinAttr.STRING), ("vhlo", VhloAttr.STRING)}
_DICTIONARIES = {("builtin", BuiltinAttr.DICTIONARY), ("vhlo", VhloAttr.DICTIONARY)}
_BOUNDS = (codes.VHLO_BOUNDS, "stablehlo.type_extensions")


class Entries:
    def __init__(self, container: Container) -> None:
        self.container = container
        self.locations = read_locations.Locations()
        self.short = container.attributes.short_entries()
        self.oldest_reader = versions.MINIMUM
        self.resources: dict[tuple[int, ir.Type], ir.DenseAttr] = {}
        self._attributes: dict[int, ir.Attribute] = {}
        self._types: dict[int, ir.Type] = {}
        self._dialects = container.attributes.dialects
        self._open: set[tuple[str, int]] = set()
        self._characters = 0
        self._expanded = 0

    def attribute(self, index: int) -> ir.Attribute:
        if (found := self._attributes.get(index)) is None:
            numbers = self.short.get(index)
            kind = numbers and (self._dialects[index], numbers[0])
            if kind in _STRINGS:
                found = ir.StringAttr(self.name(index))
            elif numbers and kind in _DICTIONARIES:
                self._enter(key := ("attribute", index))
                found = self.dictionary(numbers[1:])
                self._open.remove(key)
            else:
                found = self._decode(self.container.attributes, index, _parse_attribute, _attribute)
            self._attributes[index] = found
        return found

    def type(self, index: int) -> ir.Type:
        if (found := self._types.get(index)) is None:
            found = self._decode(self.container.types, index, text.parse_type, _type)
            self._types[index] = found
        return found

    def name(self, index: int) -> str:
        """The value of a string attribute. Most locations have one, so none is made for it."""
        try:
            code, string = self.short[index]
            if (self._dialects[index], code) in _STRINGS:
                return self.container.strings[string]
        except (LookupError, ValueError):
            pass
        raise damaged("a name is not a string")

    def dictionary(self, numbers: Sequence[int]) -> ir.DictAttr:
        """From a count, and the indices of so many names and values."""
        if not numbers or len(numbers) != 1 + 2 * numbers[0]:
            raise damaged("a dictionary does not have as many entries as it declares")
        named, characters = {}, 0
        for at in range(1, len(numbers), 2):
            name = self.name(numbers[at])
            named[name] = self.attribute(numbers[at + 1])
            characters += len(name)
        self.spend(characters)
        if len(named) != numbers[0] or "" in named:
            raise damaged("a name in a dictionary is empty or comes twice")
        return ir.DictAttr(named)

    def open(self, index: int) -> tuple[str | None, Entry]:
        """An attribute's dialect and bytes, to decode as a part of another."""
        dialect, data = self.container.attributes.entry(index)
        return dialect, Entry(data, self, index)

    def expand(self, size: int) -> None:
        """Counts the parts that are decoded again for each attribute that holds them."""
        self._expanded += size
        limits.PARTS.check(self._expanded)

    def need_reader(self, version: versions.Version) -> None:
        self.oldest_reader = max(self.oldest_reader, version)

    def spend(self, characters: int) -> None:
        """Entries share parts, so a small file can describe more text than memory holds."""
        self._characters += characters
        limits.PROGRAM_BYTES.check(self._characters)

    def _decode(
        self,
        table: Table,
        index: int,
        parse: Callable[[str], T],
        decode: Callable[[Entry, str, int], T | None],
    ) -> T:
        dialect, data = table.entry(index)
        if dialect is None:
            return parse(ir.from_bytes(data[:-1]))
        self._enter(key := (table.what, index))
        entry = Entry(data, self, index)
        code = entry.varint()
        if (value := decode(entry, dialect, code)) is None:
            raise Unknown(f"the {dialect} {table.what} with code {code}")
        entry.finish()
        self._open.remove(key)
        return value

    def _enter(self, key: tuple[str, int]) -> None:
        if key in self._open:
            raise damaged(f"{key[0]} {key[1]} contains itself")
        if len(self._open) > limits.NESTING.most + _EXTRA_DEPTH:
            raise limits.NESTING.error()
        self._open.add(key)


class Entry(Cursor):
    """The bytes of one type, attribute or set of properties, which refer to others by index."""

    __slots__ = ("entries", "index")

    def __init__(self, data: memoryview, entries: Entries, index: int) -> None:
        self.data, self.at, self.entries, self.index = data, 0, entries, index

    def attribute(self) -> ir.Attribute:
        return self.entries.attribute(self.varint())

    def optional(self) -> ir.Attribute | None:
        index, present = self.flagged()
        return self.entries.attribute(index) if present else None

    def attributes(self) -> list[ir.Attribute]:
        return list(map(self.entries.attribute, self.varints(self.varint())))

    def type(self) -> ir.Type:
        return self.entries.type(self.varint())

    def types(self) -> list[ir.Type]:
        return list(map(self.entries.type, self.varints(self.varint())))

    def string(self) -> str:
        return self.entries.container.string(self.varint())

    def name(self) -> str:
        return self.entries.name(self.varint())

    def double(self) -> float:
        return float(struct.unpack("<d", self.bits(64).to_bytes(8, "little"))[0])

    def shape(self) -> tuple[int, ...]:
        sizes = self.signeds()
        if ir.DYNAMIC in sizes:
            raise damaged("a dimension is negative")
        return tuple([ir.DYNAMIC if size == codes.DYNAMIC else size for size in sizes])

    def spelled(self, value: ir.Attribute | ir.Type) -> str:
        """For the parts of a value that we hold as text."""
        spelling = str(value) if isinstance(value, ir.Type) else text.print_attribute(value)
        self.entries.spend(len(spelling))
        return spelling


def expect(value: ir.Tree, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise damaged("a type or an attribute is not of the kind that its place needs")
    return value


def _parse_attribute(source: str) -> ir.Attribute:
    opening, closing = codes.VHLO_INTEGER_AS_TEXT
    if source.startswith(opening):
        source = source.removeprefix(opening).removesuffix(closing)
    return text.parse_attribute(source)


def _attribute(entry: Entry, dialect: str, code: int) -> ir.Attribute | None:
    if decode := _ATTRIBUTES.get(dialect, {}).get(code):
        return decode(entry)
    if dialect == "sdy":
        return sdy.decode(entry, code)
    match codes.LAYOUTS.get(dialect, {}).get(code):
        case codes.Enum(kind, values):
            if (number := entry.varint()) not in values:
                raise Unknown(f"value {number} of the enum {kind.removeprefix('vhlo.')}")
            return ir.EnumAttr(kind, values[number])
        case codes.Struct(kind, fields):
            return ir.StructAttr(kind, {name: _FIELDS[how](entry) for name, how in fields.items()})
    return None


def _type(entry: Entry, dialect: str, code: int) -> ir.Type | None:
    if decode := _TYPES.get(dialect, {}).get(code):
        return decode(entry)
    if dialect == "builtin" and code > max(BuiltinType):
        entry.entries.need_reader(codes.LATE_BUILTIN_CODES)
    return _SIMPLE_TYPES.get(dialect, {}).get(code)


def _dictionary(entry: Entry) -> ir.DictAttr:
    return entry.entries.dictionary(entry.varints())


def _value_type(entry: Entry) -> ir.Type:
    if isinstance(type := entry.type(), ir.OpaqueType):
        raise Unknown(f"a value of type {type}")
    return type


def _integer(entry: Entry) -> ir.IntegerAttr:
    type = entry.type()
    width = 64 if type is ir.INDEX else expect(type, ir.IntegerType).width
    return ir.IntegerAttr(entry.bits(width), type)


def _boolean(entry: Entry) -> ir.IntegerAttr:
    if (value := entry.varint()) > 1:
        raise damaged(f"a boolean is {value}")
    return ir.TRUE if value else ir.FALSE


def _float(entry: Entry) -> ir.FloatAttr:
    type = expect(_value_type(entry), ir.FloatType)
    return ir.FloatAttr(entry.bits(type.width), type)


def _nested_symbol(entry: Entry) -> ir.SymbolAttr:
    return ir.SymbolAttr(entry.name(), [expect(s, ir.SymbolAttr).name for s in entry.attributes()])


def _typed_string(entry: Entry) -> ir.Attribute:
    string, type = ir.StringAttr(entry.string()), entry.type()
    return text.parse_attribute(f"{entry.spelled(string)} : {entry.spelled(type)}")


def _dense(entry: Entry) -> ir.DenseAttr:
    type, data = tensors.static(_value_type(entry)), entry.blob()
    if type.element is ir.I1:
        if tensors.is_packed(type, data):
            data = tensors.unpack(type, data)
        else:
            entry.entries.need_reader(codes.UNPACKED_BOOLEANS)
    return tensors.decode(type, data)


def _dense_array(entry: Entry) -> ir.DenseArrayAttr:
    element, size, data = entry.type(), entry.varint(), entry.blob()
    if not isinstance(element, ir.IntegerType | ir.FloatType):
        raise damaged("an array's elements are not numbers")
    if len(data) != size * ir.byte_width(element):
        raise damaged("an array's bytes do not match its size")
    values = tensors.decode(ir.TensorType((size,), element), data).integers()
    return ir.DenseArrayAttr(values, element)


def _dense_resource(entry: Entry) -> ir.DenseAttr:
    type, handle = tensors.static(_value_type(entry)), entry.varint()
    name, data = item(entry.entries.container.resources, handle, "resource")
    if data is None:
        reason = f"the constant dense_resource<{name}> has no data in this file"
        raise PortableError("elided-constant", reason, hint="Write it again with its resources.")
    if len(data) != type.size * ir.byte_width(type.element):
        raise damaged(f"the resource '{name}' does not have the size of {type}")
    # Many constants may name one resource; its bytes are looked at once.
    key, known = (handle, ir.storage_type(type.element)), entry.entries.resources
    if key not in known:
        known[key] = tensors.decode(type, data)
    return known[key].with_type(type)


def _location(entry: Entry) -> ir.Attribute:
    entry.take(entry.left)
    locations = entry.entries.locations
    [position] = locations.positions(entry.entries, [entry.index])
    spelling = f"loc({spell_in_full(locations.table[position])})"
    entry.entries.spend(len(spelling))
    return ir.OpaqueAttr(spelling)


def _affine_map(entry: Entry) -> ir.Attribute | None:
    """The maps that a buffer's layout can be: the identity, and permutations."""
    rank, shape = divmod(entry.varint(), 4)
    limits.RANK.check(rank)
    entry.entries.need_reader(codes.LATE_BUILTIN_CODES)
    if shape > 1:
        return None
    return _permutation(entry.varints(rank) if shape else range(rank))


def _permutation(order: Sequence[int]) -> ir.Attribute:
    inputs, results = (", ".join(f"d{d}" for d in dims) for dims in (range(len(order)), order))
    return text.parse_attribute(f"affine_map<({inputs}) -> ({results})>")


def _integer_type(entry: Entry) -> ir.IntegerType:
    width, sign = divmod(entry.varint(), 4)
    return ir.IntegerType(width, item(codes.SIGNS, sign, "signedness"))


def _encoded_tensor_type(entry: Entry) -> ir.TensorType:
    encoding, shape, element = entry.attribute(), entry.shape(), entry.type()
    if isinstance(encoding, ir.StructAttr) and encoding.kind in _BOUNDS:
        return ir.TensorType(shape, element, encoding.integers("bounds"))
    return ir.TensorType(shape, element, encoding=entry.spelled(encoding))


def _buffer_type(entry: Entry, *memory_space: ir.Attribute) -> ir.Type:
    shape, element, layout = entry.shape(), entry.type(), entry.attribute()
    plain = entry.spelled(ir.BufferType(shape, element)).removesuffix(">")
    extras = [] if layout is _permutation(range(len(shape))) else [layout]
    return text.parse_type(", ".join([plain, *map(entry.spelled, (*extras, *memory_space))]) + ">")


def _vector_type(entry: Entry) -> ir.Type:
    tensor = entry.spelled(ir.TensorType(entry.shape(), entry.type()))
    return text.parse_type("vector" + tensor.removeprefix("tensor"))


def _quantized_type(entry: Entry, per_axis: bool = False) -> ir.QuantizedType:
    is_signed, declared = entry.varint() & 1, expect(entry.type(), ir.IntegerType)
    storage = ir.IntegerType(declared.width, declared.sign.replace("u", "") if is_signed else "u")
    expressed, dimension = expect(entry.type(), ir.FloatType), None
    if per_axis:
        dimension, low, high = entry.varint(), entry.signed(), entry.signed()
        scales, zero_points = [entry.double() for _ in entry.items()], entry.signeds()
    else:
        scales, zero_points = [entry.double()], (entry.signed(),)
        low, high = entry.signed(), entry.signed()
    spelled_ui = declared.unsigned and not is_signed
    return ir.QuantizedType(
        storage, expressed, scales, zero_points, dimension, low, high, spelled_ui
    )


def _quantized_per_axis_type(entry: Entry) -> ir.QuantizedType:
    return _quantized_type(entry, per_axis=True)


_FIELDS: dict[str, Callable[[Entry], Any]] = {
    "int": Entry.signed,
    "ints": Entry.signeds,
    "shape": Entry.shape,
    "flag": lambda entry: int(entry.byte() != 0),
    "float": lambda entry: ir.FloatAttr(entry.bits(64), ir.F64),
    "string": Entry.string,
    "type": Entry.type,
    "attribute": Entry.attribute,
    "attributes": lambda entry: ir.ArrayAttr(entry.attributes()),
    "optional": Entry.optional,
    "if-varint": lambda entry: entry.attribute() if entry.varint() else None,
    "if-byte": lambda entry: entry.attribute() if entry.byte() else None,
}

_ATTRIBUTES: dict[str, dict[int, Callable[[Entry], ir.Attribute | None]]] = {
    "builtin": {
        BuiltinAttr.ARRAY: lambda entry: ir.ArrayAttr(entry.attributes()),
        BuiltinAttr.DICTIONARY: _dictionary,
        BuiltinAttr.STRING: lambda entry: ir.StringAttr(entry.string()),
        BuiltinAttr.TYPED_STRING: _typed_string,
        BuiltinAttr.SYMBOL: lambda entry: ir.SymbolAttr(entry.name()),
        BuiltinAttr.NESTED_SYMBOL: _nested_symbol,
        BuiltinAttr.TYPE: lambda entry: ir.TypeAttr(entry.type()),
        BuiltinAttr.UNIT: lambda _: ir.UNIT,
        BuiltinAttr.INTEGER: _integer,
        BuiltinAttr.FLOAT: _float,
        BuiltinAttr.DENSE_RESOURCE: _dense_resource,
        BuiltinAttr.DENSE_ARRAY: _dense_array,
        BuiltinAttr.DENSE: _dense,
        BuiltinAttr.AFFINE_MAP: _affine_map,
        **dict.fromkeys(read_locations.CODES, _location),
    },
    "vhlo": {
        VhloAttr.ARRAY: lambda entry: ir.ArrayAttr(entry.attributes()),
        VhloAttr.BOOLEAN: _boolean,
        VhloAttr.DICTIONARY: _dictionary,
        VhloAttr.FLOAT: _float,
        VhloAttr.INTEGER: _integer,
        VhloAttr.STRING: lambda entry: ir.StringAttr(entry.string()),
        VhloAttr.TENSOR: _dense,
        VhloAttr.TYPE: lambda entry: ir.TypeAttr(entry.type()),
    },
}

_SIMPLE_TYPES: dict[str, dict[int, ir.Type]] = {
    "builtin": codes.BUILTIN_SIMPLE_TYPES | codes.LATE_BUILTIN_SIMPLE_TYPES,
    "vhlo": codes.VHLO_SIMPLE_TYPES,
    "stablehlo": {0: ir.TOKEN},
}

_TYPES: dict[str, dict[int, Callable[[Entry], ir.Type]]] = {
    "builtin": {
        BuiltinType.INTEGER: _integer_type,
        BuiltinType.FUNCTION: lambda entry: ir.FunctionType(entry.types(), entry.types()),
        BuiltinType.COMPLEX: lambda entry: ir.ComplexType(entry.type()),
        BuiltinType.BUFFER: _buffer_type,
        BuiltinType.BUFFER_WITH_MEMORY_SPACE: lambda entry: _buffer_type(entry, entry.attribute()),
        BuiltinType.TENSOR: lambda entry: ir.TensorType(entry.shape(), entry.type()),
        BuiltinType.TENSOR_WITH_ENCODING: _encoded_tensor_type,
        BuiltinType.TUPLE: lambda entry: ir.TupleType(entry.types()),
        BuiltinType.UNRANKED_TENSOR: lambda entry: ir.UnrankedTensorType(entry.type()),
        BuiltinType.VECTOR: _vector_type,
    },
    "vhlo": {
        VhloType.COMPLEX: lambda entry: ir.ComplexType(entry.type()),
        VhloType.FUNCTION: lambda entry: ir.FunctionType(entry.types(), entry.types()),
        VhloType.TENSOR: lambda entry: ir.TensorType(entry.shape(), entry.type()),
        VhloType.TENSOR_WITH_ENCODING: _encoded_tensor_type,
        VhloType.TUPLE: lambda entry: ir.TupleType(entry.types()),
        VhloType.QUANTIZED: _quantized_type,
        VhloType.UNRANKED_TENSOR: lambda entry: ir.UnrankedTensorType(entry.type()),
        VhloType.QUANTIZED_PER_AXIS: _quantized_per_axis_type,
        VhloType.BUFFER: lambda entry: ir.BufferType(entry.shape(), entry.type()),
        VhloType.FUTURE: lambda entry: ir.FutureType(entry.types()),
    },
    "stablehlo": {1: lambda entry: ir.FutureType(entry.types())},
    "quant": {4: _quantized_type, 5: _quantized_per_axis_type},
}
