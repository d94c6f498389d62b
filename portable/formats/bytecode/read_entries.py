"""Decodes a file's types and attributes, each on first use."""

from __future__ import annotations

import struct
import weakref
from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

from portable import ir, limits, versions
from portable.formats import text
from portable.formats.bytecode import codes
from portable.formats.bytecode.codes import BuiltinAttr, VhloAttr
from portable.formats.bytecode.container import Container, Table
from portable.formats.bytecode.wire import LENGTHS, Cursor, Unknown, damaged, varint

T = TypeVar("T", bound=ir.Tree)

# The file also nests where we do not: a symbol holds others, and a tensor type its bounds.
_EXTRA_DEPTH = 4
_STRING_STARTS: dict[str | None, int] = {
    "builtin": varint(BuiltinAttr.STRING)[0],
    "vhlo": varint(VhloAttr.STRING)[0],
}


Decoders: TypeAlias = tuple[Callable[[str], T], Callable[["Entry", str, int], T | None]]
"""For an entry that is text, and for one with a dialect and a code, which may be unknown."""


class _Decoded(dict[int, T]):
    """Index it for an entry, which is decoded at its first use."""

    def __init__(self, entries: Entries, table: Table, decoders: Decoders[T]) -> None:
        self._entries = weakref.ref(entries)  # So that the file is freed without the collector.
        self._table, (self._parse, self._decode) = table, decoders
        self._open: set[int] = set()

    def __missing__(self, index: int) -> T:
        (dialect, data), entries = self._table.entry(index), self._entries()
        assert entries
        if dialect is None:
            return self.setdefault(index, self._parse(ir.from_bytes(data[:-1])))
        if index in self._open:
            raise damaged(f"{self._table.what} {index} contains itself")
        if len(self._open) > limits.NESTING.most + _EXTRA_DEPTH:
            raise limits.NESTING.error()
        self._open.add(index)
        entry = Entry(data, entries, index)
        code = entry.varint()
        if (value := self._decode(entry, dialect, code)) is None:
            raise Unknown(f"the {dialect} {self._table.what} with code {code}")
        entry.finish()
        self._open.remove(index)
        self[index] = value
        return value


class Entries:
    def __init__(
        self, container: Container, attributes: Decoders[ir.Attribute], types: Decoders[ir.Type]
    ) -> None:
        self.container = container
        self.locations: list[ir.Location] = []
        self.location_positions: dict[int, int] = {}
        self.oldest_reader = versions.MINIMUM
        self.resources: dict[tuple[int, ir.Type], ir.DenseAttr] = {}
        self.attributes = _Decoded(self, container.attributes, attributes)
        self.types = _Decoded(self, container.types, types)
        self.attribute, self.type = self.attributes.__getitem__, self.types.__getitem__
        self._characters = 0
        self._expanded = 0

    def name(self, index: int) -> str:
        """Gives the value of a string attribute. Most locations have one, so none is made."""
        _, data, bounds, dialects = self.container.attributes
        try:
            start, size = bounds[index], bounds[index + 1] - bounds[index] - 1
            if _STRING_STARTS[dialects[index]] == data[start] and LENGTHS[data[start + 1]] == size:
                whole = int.from_bytes(data[start : start + 1 + size], "little")
                return self.container.strings[whole >> 8 + min(size, 8)]
        except LookupError:
            pass
        raise damaged("a name is not a string")

    def dictionary(self, numbers: Sequence[int]) -> ir.DictAttr:
        """Takes a count, and the indices of so many names and values."""
        if not numbers or len(numbers) != 1 + 2 * numbers[0]:
            raise damaged("a dictionary does not have as many entries as it declares")
        named, characters = {}, 0
        for at in range(1, len(numbers), 2):
            name = self.name(numbers[at])
            named[name] = self.attribute(numbers[at + 1])
            characters += len(name)
        self.spend(characters)
        if len(named) != numbers[0] or "" in named:
            raise damaged("a name in a dictionary is empty or comes twice")
        return ir.DictAttr(named)

    def open(self, index: int) -> tuple[str | None, Entry]:
        """An attribute's dialect and bytes, to decode as a part of another."""
        dialect, data = self.container.attributes.entry(index)
        return dialect, Entry(data, self, index)

    def expand(self, size: int) -> None:
        """Counts the parts that are decoded again for each attribute that holds them."""
        self._expanded += size
        limits.PARTS.check(self._expanded)

    def need_reader(self, version: versions.Version) -> None:
        self.oldest_reader = max(self.oldest_reader, version)

    def spend(self, characters: int) -> None:
        """Entries share parts, so a small file can describe more text than memory holds."""
        self._characters += characters
        limits.PROGRAM_BYTES.check(self._characters)


class Entry(Cursor):
    """The bytes of one type, attribute or set of properties, which refer to others by index."""

    __slots__ = ("entries", "index")

    def __init__(self, data: memoryview, entries: Entries, index: int) -> None:
        self.data, self.at, self.entries, self.index = data, 0, entries, index

    def attribute(self) -> ir.Attribute:
        return self.entries.attribute(self.varint())

    def optional(self) -> ir.Attribute | None:
        index, present = self.flagged()
        return self.entries.attribute(index) if present else None

    def attributes(self) -> list[ir.Attribute]:
        return list(map(self.entries.attribute, self.varints(self.varint())))

    def type(self) -> ir.Type:
        return self.entries.type(self.varint())

    def types(self) -> list[ir.Type]:
        return list(map(self.entries.type, self.varints(self.varint())))

    def string(self) -> str:
        return self.entries.container.string(self.varint())

    def name(self) -> str:
        return self.entries.name(self.varint())

    def double(self) -> float:
        return float(struct.unpack("<d", self.bits(64).to_bytes(8, "little"))[0])

    def shape(self) -> tuple[int, ...]:
        sizes = self.signeds()
        if ir.DYNAMIC in sizes:
            raise damaged("a dimension is negative")
        return tuple([ir.DYNAMIC if size == codes.DYNAMIC else size for size in sizes])

    def spelled(self, value: ir.Attribute | ir.Type) -> str:
        """Spells a part of a value that we hold as text."""
        spelling = text.print_value(value)
        self.entries.spend(len(spelling))
        return spelling
