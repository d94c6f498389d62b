"""Source locations.

They are immutable but not interned, since a large program has one for almost every op. `distinct`
finds the equal ones. Chains of call sites are long, so nothing here recurses.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from portable.ir.attributes import Attribute


class Location:
    __slots__ = ("children",)
    children: tuple[Location, ...]

    def label(self) -> Hashable:
        """What tells this location from others of its class with equal children."""
        return None


class UnknownLoc(Location):
    __slots__ = ()

    def __init__(self) -> None:
        self.children = ()


UNKNOWN = UnknownLoc()


class FileLoc(Location):
    """`span` is (), (line), (line, column), (line, column, end column) or
    (line, column, end line, end column)."""

    __slots__ = ("file", "span")

    def __init__(self, file: str, span: tuple[int, ...]) -> None:
        self.file = file
        self.span = span
        self.children = ()

    def label(self) -> Hashable:
        return self.file, self.span


class InputName(str):
    """The file of an op whose text states no location: the input's name, without its folder.

    That is what gets written. Only messages use `shown`, which is the input as the user named it.
    """

    shown: str

    @classmethod
    def of(cls, shown: str) -> InputName:
        _, is_url, path = shown.partition("://")
        # A URL's path may be followed by a query, or by the archive that the file is in.
        path = path.partition("?")[0].partition("::")[0] if is_url else shown
        name = cls(os.path.basename(path) or "-")
        name.shown = shown
        return name


class NameLoc(Location):
    __slots__ = ("name",)

    def __init__(self, name: str, child: Location = UNKNOWN) -> None:
        self.name = name
        self.children = (child,)

    def label(self) -> Hashable:
        return self.name


class CallSiteLoc(Location):
    __slots__ = ()

    def __init__(self, callee: Location, caller: Location) -> None:
        self.children = (callee, caller)


class FusedLoc(Location):
    __slots__ = ("metadata",)

    def __init__(self, children: Iterable[Location], metadata: Attribute | None = None) -> None:
        self.metadata = metadata
        self.children = tuple(children)

    def label(self) -> Hashable:
        return self.metadata


class Deferred(Sequence[Location]):
    """A table that is made when someone first looks into it, which a load does not."""

    def __init__(self, size: int, make: Callable[[], list[Location]]) -> None:
        self._size, self._make = size, make
        self._made: list[list[Location]] = []

    def _table(self) -> list[Location]:
        if not self._made:
            self._made.append(self._make())
        return self._made[0]  # Threads that ask at once all get the same one.

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: Any) -> Any:
        return self._table()[index]

    def __iter__(self) -> Iterator[Location]:
        return iter(self._table())


def with_children(location: Location, children: Sequence[Location]) -> Location:
    if isinstance(location, NameLoc):
        return NameLoc(location.name, *children)
    if isinstance(location, FusedLoc):
        return FusedLoc(children, location.metadata)
    return CallSiteLoc(*children) if children else location


def distinct(roots: Iterable[Location]) -> tuple[list[Location], dict[Location, int]]:
    """One of each different location in and below `roots`, after its children, and the position
    in that list of every location met."""
    chosen: dict[Location, Any] = {}
    by_content: dict[tuple[object, ...], Location] = {}
    known, stack = chosen.get, list(reversed(dict.fromkeys(roots)))
    while stack:
        if (location := stack.pop()) in chosen:
            continue
        made, children = location, location.children
        if children and (below := tuple(map(known, children))) != children:
            if None in below:
                stack.append(location)
                stack += children[::-1]
                continue
            made = with_children(location, below)  # type: ignore[arg-type]
        chosen[location] = by_content.setdefault((type(made), made.label(), made.children), made)
    position = dict(zip(by_content.values(), count()))
    table = list(position)
    position.update(zip(chosen, map(position.__getitem__, chosen.values())))
    return table, position


def describe(location: Location) -> str:
    """Gives a message the innermost `file:line:column`, else the outermost name, else nothing."""
    name, seen, stack = "", set(), [location]
    while stack:
        location = stack.pop()
        if isinstance(location, FileLoc):
            file = location.file.shown if isinstance(location.file, InputName) else location.file
            return ":".join(map(str, (file, *location.span[:2])))
        if isinstance(location, NameLoc):
            name = name or location.name
        if location not in seen:
            seen.add(location)
            stack += reversed(location.children)
    return name
