"""An op's attributes, between today's spelling and that of the op's newest version.

The versioned op has every default written out, and no structs of dimension numbers: each of their
fields is an attribute of its own.
"""

from __future__ import annotations

import functools

from portable import ir, limits, opset
from portable.errors import PortableError
from portable.ir.attributes import Field
from portable.vhlo import dictionaries, history
from portable.vhlo.defaults import DEFAULTS, Attributes
from portable.vhlo.values import API_VERSION, Lowered, Raised, expect, wrong_kind

# The structs that are spread out, and the attribute that holds each today.
_SPREAD = {
    "stablehlo.channel_handle": "channel_handle",
    "stablehlo.conv": "dimension_numbers",
    "stablehlo.dot": "dot_dimension_numbers",
    "stablehlo.dot_algorithm": "algorithm",
    "stablehlo.gather": "dimension_numbers",
    "stablehlo.scatter": "scatter_dimension_numbers",
}
_RENAMED = {"handle": "channel_id", "type": "channel_type"}
# MLIR writes these defaults into every op, as the parser does.
_ALWAYS_THERE = ("infeed_config", "outfeed_config")


@functools.cache
def structs(op: str) -> dict[str, tuple[str, dict[str, str]]]:
    """For each attribute of today's op that is spread out: its kind of struct, and the field that
    each versioned attribute holds. Collectives have no place for the channel's type."""
    held = history.LINEAGES[op][-1].attributes
    found = {}
    for kind, attribute in _SPREAD.items():
        fields = {_RENAMED.get(field, field): field for field in opset.STRUCTS[kind]}
        if next(iter(fields)) in held:
            found[attribute] = kind, {name: fields[name] for name in fields if name in held}
    return found


def todays_name(op: str, name: str) -> str:
    """Give what the user wrote for a versioned attribute."""
    for attribute, (_, fields) in structs(op).items():
        if name in fields:
            is_whole = attribute in ("algorithm", "channel_handle")
            return attribute if is_whole else f"{attribute}.{name}"
    return name


def lower(
    newest: history.OpVersion, given: Attributes, lowered: Lowered
) -> dict[str, ir.Attribute]:
    spread, held = structs(newest.op), newest.attributes
    attributes: dict[str, ir.Attribute] = {}
    for name, value in given.items():
        kind = held[name].kind if name in held else ""
        if name in spread and isinstance(value, ir.StructAttr):
            for versioned, field in spread[name][1].items():
                attribute = _as_attribute(value.fields[field], opset.STRUCTS[value.kind][field])
                attributes[versioned] = lowered[attribute]
        elif kind == "unit":
            attributes[name] = ir.TRUE
        elif kind == "api_version" and isinstance(value, ir.IntegerAttr):
            names = list(history.ENUMS[API_VERSION].codes)
            attributes[name] = ir.EnumAttr(API_VERSION, names[value.value])
        else:
            if kind == "ints" and isinstance(value, ir.DenseArrayAttr):
                limits.RANK.check(len(value.values))
            attributes[name] = lowered[value]
    for name, (_, default, _) in held.items():
        if default and name not in attributes:
            attributes[name] = DEFAULTS[default].make(attributes)
    return attributes


def _as_attribute(field: Field, kind: str) -> ir.Attribute:
    if isinstance(field, tuple):
        return ir.DenseArrayAttr(field)
    if isinstance(field, int):
        return ir.IntegerAttr(field, ir.I1 if kind == "flag" else ir.I64)
    assert isinstance(field, ir.Type)
    return ir.TypeAttr(field)


def without_defaults(version: history.OpVersion, attributes: Attributes) -> dict[str, ir.Attribute]:
    kept = dict(attributes)
    for name, (_, default, _) in version.attributes.items():
        if default and DEFAULTS[default].holds(attributes[name], attributes):
            del kept[name]
    return kept


def raise_(newest: history.OpVersion, given: Attributes, raised: Raised) -> ir.DictAttr:
    """`given` has every attribute that the history lists, with values that may be anything."""
    attributes = without_defaults(newest, given)
    attributes |= {name: given[name] for name in _ALWAYS_THERE if name in newest.attributes}
    gathered = {}
    name = ""
    try:
        for name, (kind, fields) in structs(newest.op).items():
            if name in given:
                raise PortableError("damaged", "is there beside its own fields")
            if any(field in attributes for field in fields):
                attributes = {key: value for key, value in attributes.items() if key not in fields}
                kinds = opset.STRUCTS[kind]
                values = {f: _as_field(given[held], kinds[f], raised) for held, f in fields.items()}
                gathered[name] = opset.struct(kind, **values)
        for name, value in attributes.items():
            declared = newest.attributes.get(name)
            attributes[name] = _raise_value(value, declared.kind if declared else "", raised)
    except PortableError as error:
        if error.code == "damaged":
            error.reason = f"{newest.op}: the attribute '{name}' {error.reason}"
        raise
    return ir.DictAttr(attributes | gathered)


def _as_field(value: ir.Attribute, kind: str, raised: Raised) -> Field:
    if kind == "ints":
        return raised.array(value, ir.I64).values
    if kind == "type":
        return expect(value, ir.TypeAttr).value
    return ir.I64.wrap(expect(value, ir.IntegerAttr).value)


def _raise_value(value: ir.Attribute, kind: str, raised: Raised) -> ir.Attribute:
    if kind in ("ints", "bools"):
        return raised.array(value, ir.I64 if kind == "ints" else ir.I1)
    if kind == "symbol":
        return ir.SymbolAttr(expect(value, ir.StringAttr).value)
    if kind == "symbols":
        items = expect(value, ir.ArrayAttr).items
        return ir.ArrayAttr([_raise_value(item, "symbol", raised) for item in items])
    if kind == "unit":
        if value is not ir.TRUE:
            raise wrong_kind()
        return ir.UNIT
    if kind in history.DICTIONARIES:
        return dictionaries.raise_(value, kind, raised.lacking)
    return raised[value]
