"""The limits on one run."""

from __future__ import annotations

import math
import os
import sys
import weakref
from collections.abc import Iterable

import numpy as np

from portable.errors import PortableError
from portable.interpreter.values import Value, leaves
from portable.ir.arrays import Array


def _physical_memory() -> int:
    try:
        size = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    except (AttributeError, OSError, ValueError):  # Windows, whose allocator refuses by itself.
        return sys.maxsize
    return size if size > 0 else sys.maxsize


def _owner(array: Array) -> Array:
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


class Budget:
    """A step is one op run once. Memory is that of the live results; arguments and constants were
    there before the run."""

    def __init__(self, max_steps: int | None = None, max_memory: int | None = None) -> None:
        for name, limit in (("max_steps", max_steps), ("max_memory", max_memory)):
            if limit is not None and (not isinstance(limit, int | np.integer) or limit < 0):
                reason = f"{name} must be a whole number that is not negative, not {limit!r}"
                raise PortableError("bad-option", reason)
        self._max_steps, self._steps = max_steps, 0
        self._physical = _physical_memory()
        self._memory = self._physical if max_memory is None else min(max_memory, self._physical)
        self.tracks_memory = max_memory is not None
        self._used = 0
        self._counted: dict[int, weakref.ref[Array]] = {}

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._max_steps is not None and self._steps > self._max_steps:
            reason = f"the run exceeds the limit of {self._max_steps:,} steps"
            raise PortableError("limit", reason, hint="Raise the limit, if the program does end.")

    def reserve(self, size: int) -> None:
        """Refuse now if `size` more bytes would not fit."""
        if self._used + size > self._memory:
            what = "this machine's memory" if self._memory == self._physical else "the memory limit"
            in_use = f" beside {self._used:,} in use" if self._used else ""
            reason = f"needs {size:,} bytes{in_use}, which exceeds {what} of {self._memory:,} bytes"
            raise PortableError("limit", reason)

    def reserve_array(self, shape: Iterable[int], itemsize: int) -> None:
        self.reserve(math.prod(shape) * itemsize)

    def hold(self, values: Iterable[Value], *, free: bool = False) -> None:
        """Count the arrays behind these values, for as long as they live."""
        for owner in map(_owner, leaves(values)):
            if owner.flags.owndata and id(owner) not in self._counted:
                self._count(owner, 0 if free else owner.nbytes)

    def _count(self, owner: Array, size: int) -> None:
        key = id(owner)

        def release(_: object) -> None:
            self._used -= size
            del self._counted[key]

        self._used += size
        self._counted[key] = weakref.ref(owner, release)
