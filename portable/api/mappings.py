"""The mappings that views hand to users."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from portable import host

T = TypeVar("T")


class Lazy(Mapping[str, T]):
    """A read-only mapping that converts a value only when it is asked for."""

    __slots__ = ("_convert", "_items", "_source")

    def __init__(
        self, items: Mapping[str, Any], convert: Callable[[Any], T], source: object = None
    ) -> None:
        self._items, self._convert, self._source = items, convert, source

    def __getitem__(self, name: str) -> T:
        return self._convert(self._items[name])

    def __contains__(self, name: object) -> bool:
        return name in self._items

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    @host.nesting
    def __repr__(self) -> str:
        return repr(dict(self))
