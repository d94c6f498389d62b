"""The program section as plain columns of numbers. See program.fbs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from portable import limits
from portable.errors import PortableError
from portable.formats import flatbuffer
from portable.formats.shlo.schemas import PROGRAM, damaged

Table: TypeAlias = Mapping[str, Sequence[int]]
"""It maps the names in the schema to their columns."""

# The limit on a column's length, where it is not that on the rows of a table.
_LIMITS = {
    "bytes": limits.PROGRAM_BYTES,
    **dict.fromkeys(
        ("references", "numbers", "types", "span_ends", "children"), limits.TABLE_ITEMS
    ),
    **dict.fromkeys(("attributes", "forms", "location_steps"), limits.OPS),
    **dict.fromkeys(("argument_types", "argument_locations"), limits.VALUES),
    "operands": limits.OPERANDS,
}


# The memory that one item of a column takes once it is loaded and used, as measured on CPython.
_ROWS = {"kinds": 500, "references": 60, "numbers": 60}
_COSTS = {
    "strings": {"lengths": 100, "bytes": 1},
    "literals": {"lengths": 100},
    "types": _ROWS,
    "attributes": _ROWS,
    "forms": {"names": 900, "types": 30},
    "locations": {"kinds": 200, "children": 10},
    "ops": {"forms": 200, "operands": 50, "region_sizes": 400, "argument_types": 100},
}


def memory_of(tables: Mapping[str, Table]) -> int:
    """Estimates how many bytes it takes to load these tables."""
    return sum(
        cost * len(tables[table][column])
        for table, costs in _COSTS.items()
        for column, cost in costs.items()
    )


def pack(tables: Mapping[str, Table]) -> bytes:
    _check_limits(tables)
    filled = {
        name: {column: items for column, items in table.items() if items}
        for name, table in tables.items()
    }
    try:
        packed = b"".join(flatbuffer.write(PROGRAM, filled).pieces)
    except OverflowError:
        reason = "a number in the program is too large to be stored"
        raise PortableError("unrepresentable", reason) from None
    limits.PROGRAM_BYTES.check(len(packed))
    return packed


def unpack(data: bytes | memoryview) -> dict[str, Table]:
    """The columns are views of `data`."""
    if bytes(data[4:8]) != PROGRAM.identifier:
        raise damaged("its program section is not a program")
    root = flatbuffer.read(PROGRAM, memoryview(data), damaged)
    tables: dict[str, Table] = {
        name: PROGRAM.defaults[kind] | (root[name] or {})
        for name, kind in PROGRAM.kinds["Program"].items()
    }
    _check_limits(tables)
    return tables


def _check_limits(tables: Mapping[str, Table]) -> None:
    for table in tables.values():
        for column, items in table.items():
            _LIMITS.get(column, limits.TABLE).check(len(items))
