"""Prints attributes as libStablehlo does."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any

from portable import ir
from portable.opset.attributes import NESTED

HEX_ABOVE = 100
"""A dense tensor with more elements prints as hex."""

# These leave out the fields that are zero or empty.
SPARSE_STRUCTS = (
    "stablehlo.conv",
    "stablehlo.dot",
    "stablehlo.gather",
    "stablehlo.scatter",
    "chlo.ragged_dot",
)
# Each layout of a convolution: what precedes it, the fields of its letters, and of its numbers.
CONV_LAYOUTS = (
    (
        "",
        {"b": "input_batch_dimension", "f": "input_feature_dimension"},
        "input_spatial_dimensions",
    ),
    (
        "x",
        {"i": "kernel_input_feature_dimension", "o": "kernel_output_feature_dimension"},
        "kernel_spatial_dimensions",
    ),
    (
        "->",
        {"b": "output_batch_dimension", "f": "output_feature_dimension"},
        "output_spatial_dimensions",
    ),
)


def hex_digits(value: ir.DenseAttr) -> str:
    return "".join([chunk.hex().upper() for chunk in value.chunks()])


digits_of: ContextVar[Callable[[ir.DenseAttr], str]] = ContextVar("digits_of", default=hex_digits)
"""A printer that streams weights sets this, to leave a mark in the place of each."""

string, name = ir.quoted, ir.bare


def attribute(value: ir.Attribute) -> str:
    return _SPELLERS.get(type(value), str)(value)


print_attribute = attribute


def integers(values: Iterable[int]) -> str:
    return str(list(values))


def entries(items: Iterable[tuple[str, ir.Attribute]]) -> str:
    """The inside of a dictionary."""
    return ", ".join(
        [
            name(key) if item is ir.UNIT else f"{name(key)} = {attribute(item)}"
            for key, item in items
        ]
    )


def number(value: ir.IntegerAttr | ir.FloatAttr) -> str:
    """Spells it without its type."""
    if isinstance(value, ir.FloatAttr):
        return value.type.format.spell(value.bits)
    return _element(value.value, value.type)


def _element(value: int, type: ir.Type) -> str:
    if isinstance(type, ir.FloatType):
        return type.format.spell(value)
    return ("true" if value else "false") if type is ir.I1 else str(value)


def _typed_number(value: ir.IntegerAttr | ir.FloatAttr) -> str:
    return number(value) if value.type is ir.I1 else f"{number(value)} : {value.type}"


def _item(value: ir.Attribute) -> str:
    """In a list, the types that a bare number implies are left out."""
    if isinstance(value, ir.IntegerAttr | ir.FloatAttr) and value.type in (ir.I64, ir.F64):
        bare = number(value)
        if "x" not in bare:
            return bare
    return attribute(value)


def _array(value: ir.DenseArrayAttr) -> str:
    items = ", ".join([_element(item, value.element) for item in value.values])
    return f"array<{value.element}{': ' if items else ''}{items}>"


def vhlo_function_type(inputs: Iterable[object], results: Iterable[object]) -> str:
    """Takes types or their text. An empty list is `()`, even inside the inputs' own brackets."""
    left, right = (", ".join(map(str, side)) or "()" for side in (inputs, results))
    return f"!vhlo.func_v1<({left}) -> {right}>"


def in_buffer(value: ir.Attribute, spell: Callable[[ir.Attribute], str]) -> ir.Attribute | int:
    """A buffer's layout or memory space, as a value that prints itself."""
    if isinstance(value, ir.IntegerAttr) and value.type is ir.I64:
        return value.value
    if isinstance(value, ir.AffineMapAttr | ir.StridedAttr):
        return value
    return ir.OpaqueAttr(spell(value).removesuffix(" : i64"))


def _dense(value: ir.DenseAttr, shown: ir.Type | None = None) -> str:
    type = value.type
    is_mask = shown and type.element is ir.I1  # Releases of MLIR differ on its bytes.
    if not value.is_splat and type.size > HEX_ABOVE and not is_mask:
        return f'dense<"0x{digits_of.get()(value)}"> : {shown or type}'
    items = _elements(value.data, type.element)
    if not value.is_splat and items:
        for size in reversed(type.shape):
            items = [f"[{', '.join(items[i : i + size])}]" for i in range(0, len(items), size)]
    return f"dense<{''.join(items)}> : {shown or type}"


def _elements(data: memoryview, element: ir.Type) -> list[str]:
    if isinstance(element, ir.ComplexType):
        parts = _elements(data, element.element)
        return [f"({real},{imaginary})" for real, imaginary in zip(parts[::2], parts[1::2])]
    step, stored = ir.byte_width(element), ir.storage_type(element)
    values = [int.from_bytes(data[i : i + step], "little") for i in range(0, len(data), step)]
    if isinstance(stored, ir.IntegerType):
        if stored.width == 1:
            return ["true" if value else "false" for value in values]
        values = list(map(stored.wrap, values))
    return [_element(value, stored) for value in values]


def _enum(value: ir.EnumAttr) -> str:
    if value.kind == "stablehlo.result_accuracy_mode":
        return f"#{value.kind}<{value.value}>"
    return f"#{value.kind.replace('.', '<', 1)} {value.value}>"


def _struct(value: ir.StructAttr) -> str:
    if value.kind == "stablehlo.type_extensions":
        sizes = ["?" if bound == ir.DYNAMIC else str(bound) for bound in value.integers("bounds")]
        return f"#stablehlo.bounds<{', '.join(sizes)}>"
    if value.kind == "stablehlo.sub_axis_info":
        return f"#stablehlo<sub_axis_info{struct_body(value)}>"
    return f"#{value.kind}{struct_body(value)}"


def struct_body(value: ir.StructAttr) -> str:
    """What follows the attribute's name."""
    kind, fields, prefix = value.kind, value.fields, ""
    if kind == "stablehlo.sub_axis_info":
        return f"({fields['pre_size']}){fields['size']}"
    if kind == "stablehlo.mesh" and isinstance(axes := fields["axes"], ir.ArrayAttr):
        ids = "" if fields["device_ids"] is None else f", device_ids={_field(value, 'device_ids')}"
        return f"<axes=[{', '.join([_mesh_axis(axis) for axis in axes.items])}]{ids}>"
    if kind == "stablehlo.conv":
        if (layouts := conv_dimensions(value)) is not None:
            return f"<{layouts}>"
        prefix = "raw "
    if kind in SPARSE_STRUCTS:
        shown = [key for key, field in fields.items() if field]
    elif kind == "stablehlo.result_accuracy":
        shown = [key for key, field in fields.items() if getattr(field, "value", field)]
    else:
        shown = [key for key, field in fields.items() if field is not None]
    if kind == "stablehlo.tensor_block_scaling_config":
        shown = [key for key in shown if fields[key] != ()]
    return f"<{prefix}{', '.join([f'{key} = {_field(value, key)}' for key in shown])}>"


def _nested(value: ir.Attribute, kind: str | None) -> str:
    """A struct of the kind that its place expects goes without its name."""
    if isinstance(value, ir.StructAttr) and value.kind == kind:
        return struct_body(value)
    return attribute(value)


def _mesh_axis(axis: ir.Attribute) -> str:
    return _nested(axis, "stablehlo.mesh_axis")


def _field(value: ir.StructAttr, key: str) -> str:
    field = value.fields[key]
    if isinstance(field, tuple):
        return integers(field)
    if isinstance(field, str):
        return string(field)
    if isinstance(field, ir.FloatAttr):
        return number(field)
    if isinstance(field, ir.Attribute):
        return _nested(field, NESTED.get((value.kind, key)))
    if key == "allow_imprecise_accumulation":
        return "true" if field else "false"
    return str(field)


def conv_dimensions(value: ir.StructAttr) -> str | None:
    """Gives None where a layout is no permutation, and so has no short form."""
    spelled = ""
    for separator, letters, spatial in CONV_LAYOUTS:
        numbered = value.integers(spatial)
        labels = {position: str(i) for i, position in enumerate(numbered)}
        labels.update({value.integer(field): letter for letter, field in letters.items()})
        if sorted(labels) != list(range(len(numbered) + len(letters))):
            return None
        spelled += f"{separator}[{', '.join([labels[i] for i in range(len(labels))])}]"
    return spelled


# The other attributes print themselves.
_SPELLERS: dict[type, Callable[[Any], str]] = {
    ir.ArrayAttr: lambda value: f"[{', '.join([_item(item) for item in value.items])}]",
    ir.DenseArrayAttr: _array,
    ir.DenseAttr: _dense,
    ir.DictAttr: lambda value: f"{{{entries(value.items())}}}",
    ir.ElidedAttr: lambda value: f"dense_resource<{name(value.name)}> : {value.type}",
    ir.EnumAttr: _enum,
    ir.FloatAttr: _typed_number,
    ir.IntegerAttr: _typed_number,
    ir.StringAttr: lambda value: string(value.value),
    ir.StructAttr: _struct,
    ir.SymbolAttr: lambda value: "::".join([f"@{name(n)}" for n in (value.name, *value.nested)]),
    ir.TypeAttr: lambda value: str(value.value),
    ir.UnitAttr: lambda value: "unit",
    ir.VectorAttr: lambda value: _dense(value.elements, value.type),
}
