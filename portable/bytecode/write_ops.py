"""Writes columns as the IR section.

No op is marked as isolated. That mark only lets a reader put off a function's body, and the slots
of values are the same without it, since a module defines none.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from portable import ir
from portable.bytecode import casts, properties, wire
from portable.bytecode.wire import varint, varints
from portable.bytecode.write_entries import Tables

_MODULE = "builtin.module"


class _Plan(NamedTuple):
    """A form's bytes: those before the op's location, and those from there to its operands."""

    head: bytes
    tail: bytes
    operands: range
    results: int
    regions: int
    name: str


class OpWriter:
    def __init__(self, tables: Tables, format: int) -> None:
        self.op_names: dict[str, int] = {}
        self.properties: dict[bytes, int] = {}
        self._tables = tables
        self._format = format
        self._attributes: dict[tuple[str, ir.DictAttr], tuple[int, bytes]] = {}
        self._layouts: dict[str, dict[str, bool]] = {}

    def write(self, columns: ir.Columns) -> bytearray:
        columns = casts.insert(columns)
        # In the order of first use, so that the bytes do not depend on the order of the tables.
        plans = {i: self._plan(columns.forms[i]) for i in dict.fromkeys(columns.op_forms)}
        used = dict.fromkeys(chain(columns.op_locations, columns.argument_locations))
        locations = dict(zip(used, self._tables.locations([columns.locations[i] for i in used])))
        counts, most = _count_values(columns)
        slots = list(map(varint, range(most)))
        rows = zip(
            map(plans.__getitem__, columns.op_forms),
            map(locations.__getitem__, columns.op_locations),
        )
        shapes = zip(columns.region_sizes, columns.region_arguments, counts)
        arguments = zip(
            columns.argument_types, map(locations.__getitem__, columns.argument_locations)
        )
        distances = iter(columns.operands)
        stack: list[bytes] = []
        out = bytearray(varint(1 << 1))

        def ops(out: bytearray, size: int, slot: int, end: int) -> None:
            for (head, tail, operands, results, regions, name), location in islice(rows, size):
                out += head
                out += location
                out += tail
                for _ in operands:
                    out += stack[~next(distances)]
                if regions:
                    out += varint(regions << 1)
                    for _ in range(regions):
                        region(out, name, end)
                if results == 1:
                    stack.append(slots[slot])
                else:
                    stack.extend(slots[slot : slot + results])
                slot += results

        def region(out: bytearray, owner: str, first: int) -> None:
            (size, argument_count, values), visible = next(shapes), len(stack)
            if not size and not argument_count and owner != _MODULE:
                out += varint(0)
                return
            out += varints(1, values, size << 1 | bool(argument_count))
            if argument_count:
                out += self._arguments(islice(arguments, argument_count), casts.gives_vhlo(owner))
                stack.extend(slots[first : first + argument_count])
            ops(out, size, first + argument_count, first + values)
            del stack[visible:]

        ops(out, 1, 0, 0)
        return out

    def _arguments(self, arguments: Iterator[tuple[ir.Type, bytes]], vhlo: bool) -> bytes:
        flagged = self._format >= wire.OPTIONAL_ARGUMENT_LOCATIONS
        typed = self._tables.flagged_type if flagged else self._tables.type
        encoded = wire.listed([typed(type, vhlo) + location for type, location in arguments])
        return encoded + b"\0" if self._format >= wire.USE_LIST_ORDERS else encoded

    def _plan(self, form: ir.Form) -> _Plan:
        name = casts.CAST if form.name in (casts.TO_VHLO, casts.FROM_VHLO) else form.name
        key = (name, form.attributes)
        if key not in self._attributes:
            self._attributes[key] = self._encode_attributes(*key)
        mask, tail = self._attributes[key]
        if form.result_types:
            mask |= wire.HAS_RESULTS
            tail += self._tables.type_list(form.result_types, casts.gives_vhlo(form.name))
        if operands := len(form.operand_types):
            mask |= wire.HAS_OPERANDS
            tail += varint(operands)
        if form.region_count:
            mask |= wire.HAS_REGIONS
        head = varint(self.op_names.setdefault(name, len(self.op_names))) + mask.to_bytes()
        return _Plan(head, tail, range(operands), len(form.result_types), form.region_count, name)

    def _encode_attributes(self, op: str, attributes: ir.DictAttr) -> tuple[int, bytes]:
        tables, vhlo, layout = self._tables, casts.gives_vhlo(op), self._layout(op)
        if isinstance(own := attributes.get(ir.PROPERTIES), ir.DictAttr):
            attributes = attributes.updated({ir.PROPERTIES: None, **own.entries})
        attributes = properties.for_target(op, attributes, tables.target)
        mask, data = 0, b""
        if others := [entry for entry in attributes.items() if entry[0] not in layout]:
            mask |= wire.HAS_ATTRIBUTES
            data += tables.dictionary(others, vhlo)
        if layout:
            fields = [
                tables.optional(attributes.get(name), vhlo)
                if optional
                else tables.attribute(attributes[name], vhlo)
                for name, optional in layout.items()
            ]
            mask |= wire.HAS_PROPERTIES
            data += varint(self.properties.setdefault(b"".join(fields), len(self.properties)))
        return mask, data

    def _layout(self, op: str) -> dict[str, bool]:
        """Other dialects change their layouts between releases, so their attributes go by name."""
        if op not in self._layouts:
            is_stable = self._format >= wire.PROPERTIES and (casts.gives_vhlo(op) or op == _MODULE)
            self._layouts[op] = (is_stable and properties.layout(op)) or {}
        return self._layouts[op]


def _count_values(columns: ir.Columns) -> tuple[list[int], int]:
    """How many values each region defines itself, and a bound on the slots in use at once."""
    shapes = [(len(form.result_types), form.region_count) for form in columns.forms]
    rows = map(shapes.__getitem__, columns.op_forms)
    counts: list[int] = []

    def visit(size: int) -> tuple[int, int]:
        values = most_below = 0
        for results, regions in islice(rows, size):
            values += results
            while regions:
                position = len(counts)
                counts.append(columns.region_arguments[position])
                own, below = visit(columns.region_sizes[position])
                counts[position] += own
                most_below = max(most_below, counts[position] + below)
                regions -= 1
        return values, most_below

    return counts, sum(visit(1))
