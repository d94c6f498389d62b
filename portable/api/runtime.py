"""Interpreter settings that hold while one of our calls runs, in any thread."""

from __future__ import annotations

import gc
import sys
from _thread import allocate_lock  # threading.Lock, without the time to import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from portable.errors import PortableError

# Enough for regions, attributes and types that are each nested to their limit.
_HEADROOM = 4000


class _Setting:
    """Applied by the first call to enter, and undone by the last to leave."""

    def __init__(self, apply: Callable[[], Callable[[], None]]) -> None:
        self._apply = apply
        self._lock = allocate_lock()
        self._users = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._undo = self._apply()
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._undo()


def _pause_collector() -> Callable[[], None]:
    undo = gc.enable if gc.isenabled() else gc.disable
    gc.disable()
    return undo


def _raise_recursion_limit() -> Callable[[], None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(before + _HEADROOM)
    return lambda: sys.setrecursionlimit(before)


_paused_collector = _Setting(_pause_collector)
_headroom = _Setting(_raise_recursion_limit)


@contextmanager
def working(name: str = "") -> Iterator[None]:
    """Room to recurse. A refusal that has no place of its own gets the file's `name`."""
    try:
        with _headroom:
            yield
    except PortableError as error:
        error.where = error.where or name
        raise
    except MemoryError:
        raise PortableError("limit", "there is not enough memory for this program", name) from None


@contextmanager
def building(name: str = "") -> Iterator[None]:
    """`working`, without the cyclic collector, which would scan each new op many times over."""
    with _paused_collector, working(name):
        yield
