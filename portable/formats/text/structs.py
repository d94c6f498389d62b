"""Parses the enums and structured attributes of StableHLO and CHLO."""

from __future__ import annotations

from typing import Any

from portable import ir, opset
from portable.errors import did_you_mean
from portable.formats.text import numbers
from portable.formats.text.lexer import clipped
from portable.formats.text.reader import Reader
from portable.formats.text.spelling import CONV_LAYOUTS, SPARSE_STRUCTS
from portable.opset.attributes import NESTED

_OPTIONAL_FIELDS = {
    *("sub_axis_info", "device_ids", "atol", "rtol", "ulps"),
    *("lhs", "rhs", "zero_idx", "strides", "steps", "block_sizes"),
}


def parse_dialect_attribute(p: Reader) -> ir.Attribute:
    """Parse `#stablehlo.name<…>`, or `#stablehlo<name …>`."""
    start, kind = p.start, p.advance()[1:]
    wrapped = "." not in kind
    if wrapped:
        p.expect("<")
        kind += "." + p.word("an attribute's name")
    if kind not in opset.ENUMS and kind not in opset.STRUCTS and kind != "stablehlo.bounds":
        hint = did_you_mean(kind, [*opset.ENUMS, *opset.STRUCTS, "stablehlo.bounds"])
        raise p.error(f"there is no attribute #{clipped(kind)}", start, "invalid-attribute", hint)
    parsed = parse_body(p, kind)
    if wrapped:
        p.expect(">")
    return parsed


def parse_body(p: Reader, kind: str) -> ir.Attribute:
    """Parse what follows the attribute's name. The whole attribute may stand in its place."""
    if p.token[:1] == "#":
        return p.attribute()
    if kind in opset.ENUMS:
        bracketed = p.accept("<")
        value = _enum(p, kind)
        if bracketed:
            p.expect(">")
        return value
    if kind == "stablehlo.bounds":
        return opset.struct("stablehlo.type_extensions", bounds=_sizes(p, "<", ">"))
    if kind == "stablehlo.sub_axis_info":
        p.expect("(")
        pre_size = p.integer()
        p.expect(")")
        return opset.struct(kind, pre_size=pre_size, size=p.integer())
    p.expect("<")
    if kind == "stablehlo.conv" and not p.accept("raw"):
        dimensions = parse_conv_dimensions(p)
        p.expect(">")
        return dimensions
    return _fields(p, kind)


def _enum(p: Reader, kind: str) -> ir.Attribute:
    start, cases = p.start, opset.ENUMS[kind]
    value = p.string() if p.token[:1] == '"' else p.word(f"one of {', '.join(cases)}")
    if value not in cases:
        reason = f"a {kind.partition('.')[2]} is one of {', '.join(cases)}, not {clipped(value)}"
        raise p.error(reason, start, "invalid-attribute", did_you_mean(value.upper(), cases))
    return ir.EnumAttr(kind, value)


def _sizes(p: Reader, opening: str = "[", closing: str = "]") -> list[int]:
    return [ir.DYNAMIC if p.accept("?") else p.integer() for _ in p.each(opening, closing)]


def _fields(p: Reader, kind: str) -> ir.Attribute:
    kinds, given = opset.STRUCTS[kind], {}
    while p.token != ">":
        start, name = p.start, p.word(f"a field of #{kind}")
        if name not in kinds:
            hint = did_you_mean(name, kinds) or f"Its fields are {', '.join(kinds)}."
            reason = f"#{kind} has no field '{clipped(name)}'"
            raise p.error(reason, start, "invalid-attribute", hint)
        if name in given:
            raise p.error(f"the field '{name}' is given twice", start, "invalid-attribute")
        p.expect("=")
        given[name] = _field(p, kind, name)
        if not p.accept(","):
            break
    if kind not in SPARSE_STRUCTS and p.token == ">":
        for name in kinds:
            if name not in given and name not in _OPTIONAL_FIELDS:
                raise p.error(f"#{kind} needs the field '{name}'", None, "invalid-attribute")
    p.expect(">")
    return opset.struct(kind, **given)


def _field(p: Reader, kind: str, name: str) -> Any:
    match opset.STRUCTS[kind][name]:
        case "ints":
            return _sizes(p) if name == "bounds" else p.integers()
        case "int" | "int?":
            return p.integer()
        case "flag":
            return p.integer() != 0
        case "string":
            return p.string()
        case "float":
            return ir.FloatAttr(numbers.float_bits(p.number(), ir.F64), ir.F64)
        case "type":
            return p.type()
    if (kind, name) in NESTED:
        return parse_body(p, NESTED[kind, name])
    if (kind, name) == ("stablehlo.mesh", "axes"):
        return ir.ArrayAttr([parse_body(p, "stablehlo.mesh_axis") for _ in p.each("[", "]")])
    return p.attribute()


def parse_conv_dimensions(p: Reader) -> ir.Attribute:
    """Parse layouts such as `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`."""
    fields: dict[str, Any] = {}
    for separator, letters, spatial in CONV_LAYOUTS:
        if separator:
            p.expect(separator)
        start = p.start
        labels = [p.advance() if p.at_word() else str(p.integer()) for _ in p.each("[", "]")]
        numbered = [str(i) for i in range(len(labels) - len(letters))]
        if sorted(labels) != sorted([*letters, *numbered]):
            reason = (
                f"a layout names {' and '.join(letters)} once each, and numbers its spatial "
                f"dimensions from 0, unlike [{clipped(', '.join(labels))}]"
            )
            raise p.error(reason, start, "invalid-attribute")
        positions = {label: position for position, label in enumerate(labels)}
        fields.update({name: positions[letter] for letter, name in letters.items()})
        fields[spatial] = [positions[label] for label in numbered]
    return opset.struct("stablehlo.conv", **fields)
