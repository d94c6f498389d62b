"""The structured attributes that the versioned op set holds as plain dictionaries."""

from __future__ import annotations

from portable import ir, opset
from portable.errors import PortableError
from portable.ir.attributes import Field
from portable.vhlo import history


def lower(struct: ir.StructAttr) -> ir.DictAttr:
    """A field that is absent or empty has no entry."""
    entries: dict[str, ir.Attribute] = {}
    for name, field in struct.fields.items():
        if isinstance(field, int):
            entries[name] = ir.IntegerAttr(field)
        elif isinstance(field, ir.StructAttr):
            entries[name] = lower(field)
        elif isinstance(field, tuple) and field:
            entries[name] = ir.ArrayAttr([ir.IntegerAttr(number) for number in field])
    return ir.DictAttr(entries)


def raise_(value: ir.Attribute, name: str, lacking: dict[str, None]) -> ir.StructAttr:
    """`lacking` collects the fields of later releases, since dropping one would change the op."""
    if not isinstance(value, ir.DictAttr):
        raise PortableError("damaged", f"holds a {name} that is no dictionary")
    kinds = history.DICTIONARIES[name].fields
    for unknown in sorted(value.entries.keys() - kinds.keys()):
        lacking[f"the field {unknown[:80]!r} of #stablehlo.{name}"] = None
    fields = {}
    for field, kind in kinds.items():
        if field in value:
            fields[field] = _field(value.entries[field], kind.rstrip("?"), lacking)
        elif not kind.endswith("?"):
            raise PortableError("damaged", f"lacks the field '{field}'")
    return opset.struct(f"stablehlo.{name}", **fields)


def _field(value: ir.Attribute, kind: str, lacking: dict[str, None]) -> Field:
    if kind in history.DICTIONARIES:
        return raise_(value, kind, lacking)
    if kind == "ints" and isinstance(value, ir.ArrayAttr):
        return tuple(map(_integer, value.items))
    if kind == "int":
        return _integer(value)
    raise PortableError("damaged", "has a field that is no list")


def _integer(value: ir.Attribute) -> int:
    if not isinstance(value, ir.IntegerAttr):
        raise PortableError("damaged", "has a field that is no integer")
    return ir.I64.wrap(value.value)
