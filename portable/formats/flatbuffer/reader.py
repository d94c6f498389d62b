"""A reader of FlatBuffers that is safe on any bytes."""

import struct
import sys
from collections.abc import Callable, Mapping
from typing import Any

from portable import limits
from portable.errors import PortableError
from portable.formats.flatbuffer.schema import OFFSET_SIZE, SCALARS, Schema


class Record(dict[str, Any]):
    """The fields that a table holds. Indexing gives the default of one that it lacks."""

    defaults: Mapping[str, Any]
    has_unknown_fields: bool
    positions: dict[str, int]
    """Where each field lies in the buffer. For a string, vector or table, its offset lies there."""

    def __missing__(self, field: str) -> Any:
        return self.defaults[field]


def read(
    schema: Schema,
    data: memoryview,
    damaged: Callable[[str], PortableError],
    only: str | None = None,
) -> Record:
    """Reads the root table, or `only` one field of it. Vectors of numbers are views of `data`."""
    reader = _Reader(schema, data)
    try:
        return reader.table(reader.follow(0), schema.root, 1, only)
    except (struct.error, IndexError):
        raise damaged("an offset points outside its section") from None
    except OverflowError:
        raise damaged("its tables are shared or nested beyond reason") from None


class _Reader:
    def __init__(self, schema: Schema, data: memoryview) -> None:
        self.schema = schema
        self.data = data
        self.budget = 4 * len(data) + 1024
        """Offsets may share their targets, so a small buffer could stand for a huge tree."""
        self.steps = limits.TABLE.most
        """Large vectors must not buy time for that."""

    def number(self, code: str, position: int) -> Any:
        if position < 0:
            raise IndexError
        return struct.unpack_from(f"<{code}", self.data, position)[0]

    def follow(self, position: int) -> int:
        offset: int = self.number("I", position)
        return position + offset

    def spend(self, amount: int) -> None:
        self.budget -= amount
        self.steps -= 1
        if self.budget < 0 or self.steps < 0:
            raise OverflowError

    def value(self, position: int, kind: str, depth: int) -> Any:
        if kind in SCALARS:
            return self.number(SCALARS[kind].code, position)
        position = self.follow(position)
        if kind in self.schema.kinds:
            return self.table(position, kind, depth + 1)
        if kind == "string":
            return str(self.items(position, 1), "utf-8", "surrogateescape")
        return self.vector(position, kind[1:-1], depth)

    def items(self, position: int, item_size: int) -> memoryview:
        start = position + OFFSET_SIZE
        size = self.number("I", position) * item_size
        if start + size > len(self.data):
            raise IndexError
        self.spend(size + 8)
        return self.data[start : start + size]

    def vector(self, position: int, item: str, depth: int) -> Any:
        if item not in SCALARS:
            count = len(self.items(position, OFFSET_SIZE)) // OFFSET_SIZE
            limits.SEGMENTS.check(count)
            places = (position + OFFSET_SIZE * index for index in range(1, count + 1))
            return [self.value(place, item, depth) for place in places]
        scalar = SCALARS[item]
        view = self.items(position, scalar.size)
        if sys.byteorder == "little" or scalar.size == 1:
            return view.cast(scalar.code)  # type: ignore[call-overload]
        return struct.unpack(f"<{len(view) // scalar.size}{scalar.code}", view)

    def table(self, position: int, table: str, depth: int, only: str | None = None) -> Record:
        if depth > limits.NESTING.most:
            raise OverflowError
        vtable = position - self.number("i", position)
        slots = max(self.number("H", vtable) // 2 - 2, 0)
        offsets = struct.unpack_from(f"<{slots}H", self.data, vtable + 4)
        self.spend(16 + slots)
        kinds = self.schema.kinds[table]
        record = Record()
        record.defaults = self.schema.defaults[table]
        record.has_unknown_fields = any(offsets[len(kinds) :])
        record.positions = {name: position + at for name, at in zip(kinds, offsets) if at}
        for name, place in record.positions.items():
            if only in (None, name):
                record[name] = self.value(place, kinds[name], depth)
        return record
