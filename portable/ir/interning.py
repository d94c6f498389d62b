"""Immutable values of which equal ones are the same object, so `is` compares them."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Iterable
from typing import Any, ClassVar, TypeVar

from portable import limits

T = TypeVar("T", bound="Interned")


class _Entry(weakref.ref[Any]):
    __slots__ = ("key",)
    key: tuple[Any, ...]


_table: dict[tuple[Any, ...], _Entry] = {}
# Reentrant, because the collector may drop an entry while this thread adds another.
_lock = threading.RLock()


def _forget(
    entry: _Entry, table: dict[tuple[Any, ...], _Entry] = _table, lock: threading.RLock = _lock
) -> None:
    # The defaults keep both alive while the interpreter shuts down.
    with lock:
        if table.get(entry.key) is entry:
            del table[entry.key]


class Interned:
    """A subclass's `__new__` calls `intern`, and its `_fill` checks and stores the fields."""

    __slots__ = ("__weakref__",)
    __match_args__: ClassVar[tuple[str, ...]] = ()

    def _fill(self, *fields: Any) -> None:
        for name, field in zip(self.__match_args__, fields):
            setattr(self, name, field)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, name) for name in self.__match_args__)

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self.__reduce__()[1]!r}"


def intern(cls: type[T], *fields: Any) -> T:
    key = (cls, fields)
    if (entry := _table.get(key)) is not None and (value := entry()) is not None:
        return value  # type: ignore[no-any-return]
    made = object.__new__(cls)
    made._fill(*fields)
    fresh = _Entry(made, _forget)
    fresh.key = key
    if _table.setdefault(key, fresh) is fresh:
        return made
    with _lock:  # Another thread was first, or a dead entry has yet to be dropped.
        while (entry := _table.setdefault(key, fresh)) is not fresh:
            if (value := entry()) is not None:
                return value  # type: ignore[no-any-return]
            _table.pop(key, None)
    return made


class Tree(Interned):
    """A type or an attribute. Its constructor bounds its nesting, so walks may recurse."""

    __slots__ = ("depth", "parts")
    depth: int
    parts: int

    def _fill(self, *fields: Any) -> None:
        super()._fill(*fields)
        self._measure(self.children())

    def children(self) -> Iterable[Tree]:
        """The types and attributes directly inside this one."""
        return ()

    def _measure(self, children: Iterable[Tree]) -> None:
        depth, parts = 0, 1
        for child in children:
            parts += child.parts
            if child.depth >= depth:
                depth = child.depth + 1
        if depth > limits.NESTING.most or parts > limits.PARTS.most:
            limits.NESTING.check(depth)
            limits.PARTS.check(parts)
        self.depth, self.parts = depth, parts
