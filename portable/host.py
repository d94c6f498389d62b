"""All that a call changes in the process of its host. docs/limits.md tells users of it."""

from __future__ import annotations

import functools
import gc
import os
import sys
from _thread import RLock, get_ident  # As in threading, which takes time to import.
from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

HEADROOM = 4000
"""Enough frames for regions, attributes and types that are each nested to their limit."""


def step(function: Callable[P, T]) -> Callable[P, T]:
    """For a function that only computes: it waits on no stream, and runs no code of the host."""
    deep = nesting(function)

    @functools.wraps(function)
    def run(*arguments: P.args, **keywords: P.kwargs) -> T:
        with Pause():
            return deep(*arguments, **keywords)

    return run


class Pause:
    """Pauses the cyclic collector, unless another thread could notice.

    It would scan a step's new objects many times over, and find nothing. Around several steps, it
    is also spared the objects that one hands to the next.
    """

    def __init__(self, only_computes: bool = True) -> None:
        threading = sys.modules.get("threading")
        is_alone = not threading or threading.active_count() == 1
        self._pauses = only_computes and is_alone and gc.isenabled()

    def __enter__(self) -> None:
        if self._pauses:
            gc.disable()

    def __exit__(self, *_: object) -> None:
        if self._pauses:
            gc.enable()


def nesting(function: Callable[P, T]) -> Callable[P, T]:
    """For a function that recurses over a program, and can start over if it runs out of frames."""

    @functools.wraps(function)
    def run(*arguments: P.args, **keywords: P.kwargs) -> T:
        with _frames:
            try:
                return function(*arguments, **keywords)
            except RecursionError:
                pass
            _frames.widen()
            return function(*arguments, **keywords)

    return run


class _Frames:
    """The recursion limit goes back only when no step runs: any of them may have gone past it,
    and Python 3.11 aborts if the limit drops far below a thread's depth."""

    def __init__(self) -> None:
        self.lock = RLock()
        self.threads: list[int] = []
        """That of each running step."""
        self.widened: int | None = None

    def __enter__(self) -> None:
        with self.lock:
            self.threads.append(get_ident())

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.threads.remove(get_ident())
            self.narrow()

    def widen(self) -> None:
        with self.lock:
            if sys.getrecursionlimit() != self.widened:
                self.widened = sys.getrecursionlimit() + HEADROOM
                sys.setrecursionlimit(self.widened)

    def narrow(self) -> None:
        if self.widened and not self.threads:
            if sys.getrecursionlimit() == self.widened:  # Else the host has set its own.
                sys.setrecursionlimit(self.widened - HEADROOM)
            self.widened = None

    def after_fork(self) -> None:
        self.lock = RLock()
        self.threads = [thread for thread in self.threads if thread == get_ident()]
        self.narrow()


_frames = _Frames()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_frames.after_fork)
