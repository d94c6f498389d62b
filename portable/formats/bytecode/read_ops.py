"""Reads the IR section into columns that still hold the file's indices.

A region reserves a slot for each of its values, after the slots of the regions around it, and an
operand names a slot. The regions of an isolated op start again from slot 0.
"""

from collections import defaultdict
from itertools import repeat
from typing import Any, NamedTuple

from portable import limits
from portable.errors import PortableError
from portable.formats.bytecode import wire
from portable.formats.bytecode.read_locations import ABSENT
from portable.formats.bytecode.wire import Cursor, damaged

NONE = -1
"""It stands for an op's attributes or properties, where it has none."""
_USUAL_SIZE = 12
_SMALL = 64
_IR = wire.Section.IR.value
_LATE_PARTS = wire.HAS_USE_LIST_ORDERS | wire.HAS_REGIONS


class Head(NamedTuple):
    """What an op says of itself, apart from its location, operands and regions."""

    name: int
    attributes: int
    properties: int
    result_types: list[int]


# An op's head, its result types, its number of operands, its forms by their operand types, and the
# bits of its mask for what follows the operands.
_Known = tuple[Head, list[int], int, dict[object, int], int]
# By the varint of its slot, each visible value's height in the stack, and its type.
_Values = dict[bytes, tuple[int, int]]


class _Heads:
    """The heads of one name and mask, by their bytes."""

    __slots__ = ("known", "size", "sizes")

    def __init__(self) -> None:
        self.known: dict[bytes, _Known] = {}
        self.sizes: set[int] = set()
        self.size = 0
        """The latest head's size. No head starts with another, so a wrong size finds none."""


class Ops:
    """Its columns are those of `ir.Columns`."""

    def __init__(self, section: memoryview, format: int) -> None:
        limits.PROGRAM_BYTES.check(len(section))
        self.forms: list[tuple[Head, tuple[int, ...], int]] = []
        """Each is a head, its operand types, and how many regions it has."""
        self.op_forms: list[int] = []
        self.op_locations: list[bytes] = []
        """They are still varints."""
        self.operands: list[int] = []
        self.region_sizes: list[int] = []
        self.region_arguments: list[int] = []
        self.argument_types: list[int] = []
        self.argument_locations: list[int] = []
        self._columns: list[list[Any]] = [
            *(self.op_forms, self.op_locations, self.operands, self.region_sizes),
            *(self.region_arguments, self.argument_types, self.argument_locations),
        ]
        self._sections: dict[tuple[int, bytes], list[list[Any]]] = {}
        """What the small ones added to each column."""
        self._format = format
        # With one byte more, so that a slice that the end cuts short is never a whole head.
        self._data = b"".join([section, b"\0"])
        self._lengths = self._data.translate(wire.LENGTHS)[:-1]
        self._cursor = cursor = Cursor(section)
        self._heads: dict[bytes, _Heads] = defaultdict(_Heads)
        self._slots = wire.Varints()
        self._ops = self._values = 0
        if cursor.varint() != 1 << 1:
            raise PortableError("structure", "the bytecode does not hold exactly one module")
        try:
            self._read_ops(1, {}, 0, 0, 0, 0)
        except IndexError:
            raise damaged("an op is cut short") from None
        if cursor.left:
            raise damaged("its ops do not fill their section exactly")

    def _read_ops(
        self, count: int, values: _Values, free: int, end: int, top: int, depth: int
    ) -> None:
        """Their results take the slots from `free` to `end`. This is most of the time of a load,
        so it looks bytes up instead of decoding them."""
        data, lengths, by_opening, at = self._data, self._lengths, self._heads, self._cursor.at
        op_forms, places, distances = self.op_forms, self.op_locations, self.operands
        slots = iter(self._slots.between(free, end))
        types: object
        for _ in repeat(None, count):
            start = at + lengths[at] + 1
            opening = data[at:start]
            heads = by_opening[opening]
            at = start + lengths[start]
            places.append(data[start:at])
            known = heads.known.get(data[at : at + heads.size]) or self._head(opening, at)
            at += heads.size
            _, results, operands, forms, late_parts = known
            try:
                if operands == 1:
                    start = at
                    at += lengths[at]
                    height, types = values[data[start:at]]
                    distances.append(top - height)
                elif operands == 2:
                    start = at + lengths[at]
                    height, first = values[data[at:start]]
                    at = start + lengths[start]
                    other, second = values[data[start:at]]
                    distances.append(top - height)
                    distances.append(top - other)
                    types = first, second
                elif operands:
                    at, types = self._read_operands(operands, at, values, top)
                else:
                    types = ()
            except KeyError as error:
                raise _undefined(error.args[0], end) from None
            if late_parts:
                self._cursor.at = at
                self._read_late_parts(late_parts, known, types, values, end, top, depth)
                at = self._cursor.at
            else:
                op_forms.append(forms.get(types) or self._form(known, types, 0))
            for type in results:
                top += 1
                values[next(slots, b"")] = top, type
        self._cursor.at = at
        if b"" in values or next(slots, None):
            raise damaged("a region does not have as many values as it declares")

    def _read_operands(self, count: int, at: int, values: _Values, top: int) -> tuple[int, object]:
        """Gives where they end, and their types."""
        limits.OPERANDS.check(len(self.operands) + count)
        types = []
        for _ in repeat(None, count):
            start = at
            at += self._lengths[at]
            height, type = values[self._data[start:at]]
            self.operands.append(top - height)
            types.append(type)
        return at, tuple(types)

    def _head(self, opening: bytes, at: int) -> _Known:
        cursor, mask, heads = self._cursor, opening[-1], self._heads[opening]
        for size in heads.sizes:
            if known := heads.known.get(self._data[at : at + size]):
                heads.size = size
                return known
        if mask & wire.HAS_UNDEFINED_PART:
            raise damaged("an op has a part that no format defines")
        if mask & wire.HAS_SUCCESSORS:
            raise _branches()
        cursor.at = at
        head = Head(
            wire.number(opening[:-1]),
            cursor.varint() if mask & wire.HAS_ATTRIBUTES else NONE,
            cursor.varint() if mask & wire.HAS_PROPERTIES else NONE,
            cursor.varints(cursor.varint()) if mask & wire.HAS_RESULTS else [],
        )
        operands = cursor.varint() if mask & wire.HAS_OPERANDS else 0
        heads.size = cursor.at - at
        if heads.size <= _USUAL_SIZE:
            heads.sizes.add(heads.size)
        made: _Known = head, head.result_types, operands, {}, mask & _LATE_PARTS
        return heads.known.setdefault(self._data[at : cursor.at], made)

    def _form(self, known: _Known, types: Any, regions: int) -> int:
        head, _, operands, forms, _ = known
        if (key := (None, types, regions) if regions else types) not in forms:
            forms[key] = len(self.forms)
            self.forms.append((head, (types,) if operands == 1 else types, regions))
        return forms[key]

    def _read_late_parts(
        self,
        mask: int,
        known: _Known,
        types: object,
        values: _Values,
        end: int,
        top: int,
        depth: int,
    ) -> None:
        cursor = self._cursor
        if mask & wire.HAS_USE_LIST_ORDERS:
            self._skip_use_list_orders(len(known[1]))
        flagged = cursor.varint() if mask & wire.HAS_REGIONS else 0
        self.op_forms.append(self._form(known, types, flagged >> 1))
        if flagged & 1 and self._format >= wire.LAZY_REGIONS:
            self._read_section(flagged >> 1, depth + 1)
            return
        for _ in range(flagged >> 1):
            if flagged & 1:
                self._read_region({}, 0, top, depth + 1)
                continue
            visible = len(values)
            self._read_region(values, end, top, depth + 1)
            for _ in range(len(values) - visible):
                values.popitem()

    def _read_section(self, regions: int, depth: int) -> None:
        """An isolated op's regions depend on nothing outside, and those of reductions repeat."""
        cursor, columns = self._cursor, self._columns
        if cursor.byte() != _IR:
            raise damaged("an op's regions are not in a section of ops")
        size = cursor.varint()
        end = cursor.at + size
        key = regions, self._data[cursor.at : cursor.at + min(size, _SMALL)]
        if known := self._sections.get(key):
            limits.OPS.check(len(self.op_forms))
            for column, items in zip(columns, known):
                column += items
            cursor.at += len(key[1])
            return
        starts = list(map(len, columns))
        for _ in range(regions):
            self._read_region({}, 0, 0, depth)
        if size <= _SMALL and cursor.at == end:
            self._sections[key] = [column[start:] for column, start in zip(columns, starts)]

    def _read_region(self, values: _Values, first: int, top: int, depth: int) -> None:
        cursor = self._cursor
        if (blocks := cursor.varint()) > 1:
            cursor.take(blocks)  # More than the file could hold is damage.
            raise _branches()
        count, flagged = cursor.varints(2) if blocks else (0, 0)
        if count + (flagged >> 1) > len(self._data):
            raise damaged("a region has more ops or values than the file could hold")
        self._ops, self._values = self._ops + (flagged >> 1), self._values + count
        limits.OPS.check(self._ops)
        limits.VALUES.check(self._values)
        limits.TABLE.check(len(self.region_sizes))
        limits.REGION_DEPTH.check(depth)
        types = self._read_arguments() if flagged & 1 else []
        self.region_sizes.append(flagged >> 1)
        self.region_arguments.append(taken := len(types))
        self.argument_types += types
        if taken > count:
            raise damaged("a region does not have as many values as it declares")
        values.update(zip(self._slots.between(first, first + taken), enumerate(types, top + 1)))
        self._read_ops(flagged >> 1, values, first + taken, first + count, top + taken, depth)

    def _read_arguments(self) -> list[int]:
        cursor, types = self._cursor, list[int]()
        is_optional = self._format >= wire.OPTIONAL_ARGUMENT_LOCATIONS
        for _ in range(cursor.varint()):
            type, has_location = cursor.flagged() if is_optional else (cursor.varint(), True)
            types.append(type)
            self.argument_locations.append(cursor.varint() if has_location else ABSENT)
        if self._format >= wire.USE_LIST_ORDERS and cursor.byte():
            self._skip_use_list_orders(len(types))
        return types

    def _skip_use_list_orders(self, values: int) -> None:
        """They order MLIR's lists of uses, which we do not keep."""
        cursor = self._cursor
        for _ in cursor.items() if values > 1 else range(1):
            if values > 1:
                cursor.varint()  # The value's index.
            cursor.varints(cursor.varint() >> 1)


def _undefined(slot: bytes, reserved: int) -> PortableError:
    if not slot or wire.number(slot) >= reserved:
        return damaged("an op uses a value that does not exist")
    return PortableError("structure", "an op uses a value before it is defined")


def _branches() -> PortableError:
    reason = "the bytecode has a branch or a region of several blocks, which StableHLO does not"
    return PortableError("structure", reason)
