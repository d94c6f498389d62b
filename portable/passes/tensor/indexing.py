"""What an index in NumPy's notation means, as a start and a length on each axis."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

Size: TypeAlias = Any
"""An int or a scalar Tensor. Only its arithmetic matters here."""
Index: TypeAlias = Any
"""A size, a Span, a slice, `...` or None; or a tuple of those."""


class Span(NamedTuple):
    """An index for `length` positions, from a start that may be known only at run time."""

    start: Size
    length: Size


class Place:
    """The part of a tensor that an index means."""

    def __init__(self, shape: Sequence[Size], index: Index) -> None:
        self.starts: list[Size] = []
        self.lengths: list[Size] = []
        self.strides: list[int] = []
        self.reversed: list[int] = []
        self.shape: list[Size] = []
        """The shape of `x[index]`, which lacks the axes of single positions and has new ones."""
        self.changes_rank = False
        self.is_whole = True
        sizes = iter(shape)
        for item in _without_ellipsis(index, len(shape)):
            if item is None:
                self.shape.append(1)
                self.changes_rank = True
            else:
                self._add(item, next(sizes))

    def _add(self, item: Size | Span | slice, size: Size) -> None:
        stride = 1
        if isinstance(item, Span):
            start, length = item
        elif not isinstance(item, slice):
            start, length = _position(item, size), 1
        elif item.start is None and item.stop is None and item.step in (None, -1):
            start, length = 0, size
            if item.step:
                self.reversed.append(len(self.starts))
        else:
            stride = item.step or 1
            assert stride > 0, "only a whole axis can be reversed"
            start, length = _range(item, size)
        self.starts.append(start)
        self.lengths.append(length)
        self.strides.append(stride)
        self.is_whole &= length == size  # A Tensor equals only itself.
        if isinstance(item, Span | slice):
            self.shape.append(length)
        else:
            self.changes_rank = True


def _without_ellipsis(index: Index, rank: int) -> list[Size | Span | slice | None]:
    is_several = isinstance(index, tuple) and not isinstance(index, Span)
    items = list(index) if is_several else [index]
    if ... not in items:
        items.append(...)
    used = sum(item is not None and item is not ... for item in items)
    place = items.index(...)
    items[place : place + 1] = [slice(None)] * (rank - used)
    return items


def _position(index: Size, size: Size) -> Size:
    return size + index if isinstance(index, int) and index < 0 else index


def _range(item: slice, size: Size) -> tuple[Size, Size]:
    """Give a slice's start and length. Only static bounds are clamped into range."""
    if all(isinstance(x, int | None) for x in (size, item.start, item.stop)):
        positions = range(size)[item]
        return positions.start, len(positions)
    start = 0 if item.start is None else _position(item.start, size)
    stop = size if item.stop is None else _position(item.stop, size)
    length = stop if item.start is None else stop - start
    if item.step:
        length = (length + (item.step - 1)) // item.step
    return start, length
