"""Lets long work say how far it is, to whoever listens. Only the commands listen."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("listener", default=None)


def report(stage: str, done: int = 0, total: int = 0) -> None:
    """`total` is 0 where the amount of work is unknown."""
    if (listen := listener.get()) is not None:
        listen(stage, done, total)
