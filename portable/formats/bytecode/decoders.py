"""The encoding of each kind of type and attribute, for reading."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from portable import ir, limits
from portable.errors import PortableError
from portable.formats import text
from portable.formats.bytecode import codes, read_locations, tensors
from portable.formats.bytecode.codes import BuiltinAttr, BuiltinType, VhloAttr, VhloType
from portable.formats.bytecode.container import Container, item
from portable.formats.bytecode.read_entries import Entries, Entry
from portable.formats.bytecode.wire import Unknown, damaged
from portable.ir.dense import scattered
from portable.ir.vectors import AFFINE_OPERATORS, AffineExpr

T = TypeVar("T", bound=ir.Tree)

_BOUNDS = (codes.VHLO_BOUNDS, "stablehlo.type_extensions")


def entries_of(container: Container) -> Entries:
    return Entries(container, (_parse_attribute, _decode_attribute), (_parse_type, _decode_type))


def expect(value: ir.Tree, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise damaged("a type or an attribute is not of the kind that its place needs")
    return value


def _parse_attribute(source: str) -> ir.Attribute:
    opening, closing = codes.VHLO_INTEGER_AS_TEXT
    if source.startswith(opening):
        source = source.removeprefix(opening).removesuffix(closing)
    return text.parse_stored_attribute(source)


def _parse_type(source: str) -> ir.Type:
    return text.parse_stored_type(source)


def _decode_attribute(entry: Entry, dialect: str, code: int) -> ir.Attribute | None:
    if decode := _ATTRIBUTES.get(dialect, {}).get(code):
        return decode(entry)
    if dialect == "sdy":
        from portable.formats.bytecode import sdy

        return sdy.decode(entry, code)
    match codes.LAYOUTS.get(dialect, {}).get(code):
        case codes.Enum(kind, values):
            if (number := entry.varint()) not in values:
                raise Unknown(f"value {number} of the enum {kind.removeprefix('vhlo.')}")
            return ir.EnumAttr(kind, values[number])
        case codes.Struct(kind, fields):
            return ir.StructAttr(kind, {name: _FIELDS[how](entry) for name, how in fields.items()})
    return None


def _decode_type(entry: Entry, dialect: str, code: int) -> ir.Type | None:
    if decode := _TYPES.get(dialect, {}).get(code):
        return decode(entry)
    if dialect == "builtin" and code > max(BuiltinType):
        entry.entries.need_reader(codes.LATE_BUILTIN_CODES)
    return _SIMPLE_TYPES.get(dialect, {}).get(code)


def _dictionary(entry: Entry) -> ir.DictAttr:
    return entry.entries.dictionary(entry.varints())


def _value_type(entry: Entry) -> ir.Type:
    type = entry.type()
    if isinstance(type, ir.OpaqueType):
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


def _dense(entry: Entry) -> ir.Attribute:
    type = _value_type(entry)
    if isinstance(type, ir.VectorType):
        return ir.VectorAttr(_elements(entry, ir.TensorType(type.shape, type.element)))
    return _elements(entry, type)


def _elements(entry: Entry, shaped: ir.Type) -> ir.DenseAttr:
    type, data = tensors.static(shaped), entry.blob()
    if isinstance(type.element, ir.ForeignType):
        raise Unknown(f"a value of type {type}")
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


def _sparse(entry: Entry) -> ir.DenseAttr:
    type = tensors.static(_value_type(entry))
    indices, values = (expect(entry.attribute(), ir.DenseAttr) for _ in range(2))
    if indices.type.element is not ir.I64 or values.type.element is not type.element:
        raise damaged(f"the parts of a sparse constant do not fit {type}")
    whole = scattered(type, indices, values)
    entry.entries.spend(whole.nbytes)
    return whole


def _dense_resource(entry: Entry) -> ir.Elements:
    type, handle = tensors.static(_value_type(entry)), entry.varint()
    name, data = item(entry.entries.container.resources, handle, "resource")
    if data is None:
        return ir.ElidedAttr(type, name)
    if len(data) != type.size * ir.byte_width(type.element):
        raise damaged(f"the resource '{name}' does not have the size of {type}")
    # Many constants may name one resource; its bytes are looked at once.
    key, known = (handle, ir.storage_type(type.element)), entry.entries.resources
    if key not in known:
        known[key] = tensors.decode(type, data)
    return known[key].with_type(type)


def _location(entry: Entry) -> ir.Attribute:
    entry.take(entry.left)
    [position] = read_locations.positions(entry.entries, [entry.index])
    spelling = f"loc({text.spell_in_full(entry.entries.locations[position])})"
    entry.entries.spend(len(spelling))
    return ir.OpaqueAttr(spelling)


def _affine_map(entry: Entry) -> ir.AffineMapAttr:
    """Read the identity, a permutation, some of the dimensions, or any other map."""
    rank, shape = divmod(entry.varint(), 4)
    limits.RANK.check(rank)
    entry.entries.need_reader(codes.LATE_BUILTIN_CODES)
    if shape == 3:
        symbols = entry.varint()
        return ir.AffineMapAttr(rank, symbols, [_affine(entry, 0) for _ in entry.items()])
    count = entry.varint() if shape == 2 else rank
    return ir.AffineMapAttr.picking(rank, entry.varints(count) if shape else None)


def _affine(entry: Entry, depth: int) -> AffineExpr:
    limits.NESTING.check(depth)
    if (code := entry.varint()) < 3:
        return entry.signed() if code == 2 else f"{'ds'[code]}{entry.varint()}"
    operator = item(AFFINE_OPERATORS, code - 3, "affine operator")
    return operator, _affine(entry, depth + 1), _affine(entry, depth + 1)


def _strided(entry: Entry) -> ir.StridedAttr:
    entry.entries.need_reader(codes.LATE_BUILTIN_CODES)
    offset, *strides = [
        n if n != codes.DYNAMIC else None for n in (entry.signed(), *entry.signeds())
    ]
    limits.RANK.check(len(strides))
    return ir.StridedAttr(offset, strides)


def _integer_type(entry: Entry) -> ir.IntegerType:
    width, sign = divmod(entry.varint(), 4)
    return ir.IntegerType(width, item(codes.SIGNS, sign, "signedness"))


def _encoded_tensor_type(entry: Entry) -> ir.TensorType:
    encoding, shape, element = entry.attribute(), entry.shape(), entry.type()
    if isinstance(encoding, ir.StructAttr) and encoding.kind in _BOUNDS:
        return ir.TensorType(shape, element, encoding.integers("bounds"))
    return ir.TensorType(shape, element, encoding=entry.spelled(encoding))


def _buffer_type(entry: Entry, space: ir.Attribute | None = None) -> ir.BufferType:
    shape, element = entry.shape(), entry.type()
    layout = text.in_buffer(entry.attribute(), entry.spelled)
    if isinstance(layout, int):
        raise damaged("a buffer's layout is a number")
    is_default = layout is ir.AffineMapAttr.picking(len(shape))
    held = None if space is None else text.in_buffer(space, entry.spelled)
    return ir.BufferType(shape, element, None if is_default else layout, held)


def _quantized_type(entry: Entry, per_axis: bool = False) -> ir.QuantizedType:
    is_signed, declared = entry.varint() & 1, entry.type()
    if isinstance(declared, ir.FloatType):  # libStablehlo writes it, though its ops refuse it.
        reason = f"a quantized type is stored as {declared}, but StableHLO's storage is an integer"
        hint = f"The file is intact. Export it with integer storage, or with plain {declared}."
        raise PortableError("invalid-type", reason, hint=hint)
    declared = expect(declared, ir.IntegerType)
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
    "int": lambda entry: entry.signed(),
    "int?": lambda entry: entry.signed() if entry.byte() else None,
    "ints": lambda entry: entry.signeds(),
    "shape": lambda entry: entry.shape(),
    "flag": lambda entry: int(entry.byte() != 0),
    "float": lambda entry: ir.FloatAttr(entry.bits(64), ir.F64),
    "string": lambda entry: entry.string(),
    "type": lambda entry: entry.type(),
    "attribute": lambda entry: entry.attribute(),
    "attributes": lambda entry: ir.ArrayAttr(entry.attributes()),
    "optional": lambda entry: entry.optional(),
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
        BuiltinAttr.SPARSE: _sparse,
        BuiltinAttr.AFFINE_MAP: _affine_map,
        BuiltinAttr.STRIDED: _strided,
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
        BuiltinType.VECTOR: lambda entry: ir.VectorType(entry.shape(), entry.type()),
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
