"""Writes columns as the IR section.

No op is marked as isolated. That mark only lets a reader put off a function's body, and the slots
of values are the same without it, since a module defines none.
"""

from __future__ import annotations

import functools
import io
from itertools import chain, islice

from portable import ir
from portable.bytecode import casts, properties, wire
from portable.bytecode.wire import varint, varints
from portable.bytecode.write_entries import Tables

_MODULE = "builtin.module"

_Plan = tuple[bytes, bytes, int, ir.Form]
"""A form's bytes before the op's location, those from there to its operands, and how many operands
it has."""


class OpWriter:
    def __init__(self, tables: Tables, format: int) -> None:
        self.op_names: dict[str, int] = {}
        self.properties: dict[bytes, int] = {}
        self._tables = tables
        self._format = format
        self._attributes: dict[tuple[str, ir.DictAttr], tuple[int, bytes]] = {}
        self._layouts: dict[str, dict[str, bool]] = {}

    def write(self, columns: ir.Columns) -> bytes:
        columns = casts.insert(columns)
        # In the order of first use, so that the bytes do not depend on the order of the tables.
        plans = {i: self._plan(columns.forms[i]) for i in dict.fromkeys(columns.op_forms)}
        used = dict.fromkeys(chain(columns.op_locations, columns.argument_locations))
        locations = dict(zip(used, self._tables.locations([columns.locations[i] for i in used])))
        counts, most = _count_values(columns)
        slots = wire.first_varints(most)
        rows = zip(
            map(plans.__getitem__, columns.op_forms),
            map(locations.__getitem__, columns.op_locations),
        )
        shapes = zip(columns.region_sizes, columns.region_arguments, counts)
        arguments = zip(columns.argument_types, columns.argument_locations)
        distances = iter(columns.operands)
        region_head, argument_type = functools.cache(_region_head), functools.cache(self._argument)
        has_use_lists = self._format >= wire.USE_LIST_ORDERS
        stack: list[bytes] = []
        out = [varint(1 << 1)]

        def ops(size: int, slot: int, end: int) -> None:
            for (head, tail, operands, form), location in islice(rows, size):
                if operands == 2:
                    first, second = stack[~next(distances)], stack[~next(distances)]
                    out.extend((head, location, tail, first, second))
                elif operands == 1:
                    out.extend((head, location, tail, stack[~next(distances)]))
                else:
                    out.extend((head, location, tail))
                    for _ in form.operand_types:
                        out.append(stack[~next(distances)])
                if form.is_plain:
                    stack.append(slots[slot])
                    slot += 1
                    continue
                if form.region_count:
                    out.append(varint(form.region_count << 1))
                    for _ in range(form.region_count):
                        region(form.name, end)
                stack.extend(slots[slot : (slot := slot + len(form.result_types))])

        def region(owner: str, first: int) -> None:
            (size, argument_count, values), visible = next(shapes), len(stack)
            out.append(region_head(size, argument_count, values, owner == _MODULE))
            for type, location in islice(arguments, argument_count):
                out.extend((argument_type(type, owner), locations[location]))
            if argument_count and has_use_lists:
                out.append(b"\0")
            stack.extend(slots[first : first + argument_count])
            ops(size, first + argument_count, first + values)
            del stack[visible:]

        ops(1, 0, 0)
        joined = io.BytesIO()
        joined.writelines(out)  # `join` would take 80 bytes more for each piece.
        return joined.getvalue()

    def _argument(self, type: ir.Type, owner: str) -> bytes:
        index = self._tables.type_index(type, casts.gives_vhlo(owner))
        is_flagged = self._format >= wire.OPTIONAL_ARGUMENT_LOCATIONS
        return varint(index << 1 | 1 if is_flagged else index)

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
        return head, tail, operands, form

    def _encode_attributes(self, op: str, attributes: ir.DictAttr) -> tuple[int, bytes]:
        tables, vhlo, layout = self._tables, casts.gives_vhlo(op), self._layout(op)
        attributes = properties.for_target(op, properties.merged(op, attributes), tables.target)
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


def _region_head(size: int, arguments: int, values: int, needs_block: bool) -> bytes:
    if not size and not arguments and not needs_block:
        return varint(0)
    head = varints(1, values, size << 1 | bool(arguments))
    return head + varint(arguments) if arguments else head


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
