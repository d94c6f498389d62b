"""Locations that some readers fail on, as plainer ones."""

from __future__ import annotations

from collections.abc import Callable

from portable import ir
from portable.ir.locations import distinct, with_children
from portable.versions import Version

RANGES_SINCE = Version(1, 9)


def narrow_ranges(module: ir.Op) -> ir.Op:
    """Give each range as the point where it starts."""
    return _changed(ir.flatten(module), _start)


def has_empty_names(program: ir.Program) -> bool:
    return any(map(_is_nameless, program.columns.locations))


def without_empty_names(program: ir.Program) -> ir.Op:
    """Give each location with an empty name as the one that it names."""
    return _changed(program, lambda each: each.children[0] if _is_nameless(each) else each)


def _changed(tables: ir.Tables, change: Callable[[ir.Location], ir.Location]) -> ir.Op:
    table, position = distinct(tables.columns.locations)
    changed: list[ir.Location] = []
    for location in table:
        children = [changed[position[child]] for child in location.children]
        changed.append(change(with_children(location, children)))
    locations = [changed[position[location]] for location in tables.columns.locations]
    columns = tables.columns._replace(locations=locations)
    return ir.Tables(tables.forms, columns, tables.regions).root


def _start(location: ir.Location) -> ir.Location:
    if isinstance(location, ir.FileLoc) and len(location.span) != 2:
        return ir.FileLoc(location.file, (*location.span, 0, 0)[:2])
    return location


def _is_nameless(location: ir.Location) -> bool:
    return isinstance(location, ir.NameLoc) and not location.name
