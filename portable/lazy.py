"""What is imported or computed on first use. A small job is mostly start-up."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def exports(package: str, homes: dict[str, str]) -> Callable[[str], object]:
    """The package's `__getattr__`. `homes` lists the names that each of its modules gives it."""
    home_of = {name: home for home, names in homes.items() for name in names.split()}

    def find(name: str) -> object:
        if name not in home_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        found = getattr(importlib.import_module(f"{package}.{home_of[name]}"), name)
        setattr(sys.modules[package], name, found)
        return found

    return find


def shared(compute: Callable[P, T]) -> Callable[P, T]:
    """`functools.cache` for values whose identity counts: threads that ask at once get one."""
    made: dict[object, T] = {}

    @wraps(compute)
    def get(*arguments: P.args, **keywords: P.kwargs) -> T:
        key = arguments, *keywords.items()
        if key not in made:
            made.setdefault(key, compute(*arguments, **keywords))
        return made[key]

    return get


class cached(Generic[T]):
    """`functools.cached_property` without Python 3.11's lock for the whole class, on which a forked
    child can wait for ever. Threads that ask at once all get the same value."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, owner: object = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        made: dict[str, T] = vars(instance)
        return made.setdefault(self._compute.__name__, self._compute(instance))
