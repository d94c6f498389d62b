"""Whether a change reaches the results: it is spoilt on purpose, and the program is run again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from portable import ir
from portable.errors import PortableError
from portable.interpreter.comparison import ACROSS_RUNTIMES, compare_all
from portable.interpreter.numerics import compact, convert, kind, widen
from portable.interpreter.plan import Tap
from portable.interpreter.values import Value
from portable.ir.arrays import Array
from portable.reports.diff.changes import Change
from portable.reports.diff.outline import Use, element_of
from portable.reports.diff.rounding import Run


def matters(change: Change, run: Run) -> bool:
    """Whether spoiling what the change computes moves a result that is finite."""
    if not any(np.isfinite(widen(result)).any() for result in run.results):
        return False
    # A NaN gets through a mask of zeros too, so it counts only if a spoilt flag may have chosen it.
    elements = [element_of(use.value.type) for use in change.exits]
    nan_counts = any(isinstance(element, ir.IntegerType) for element in elements)
    for spoil in (_shrunk, _negated):
        try:
            spoilt = run.again(_spoiling(change, spoil))
        except PortableError:  # It was a size, or the count of a loop.
            return True
        if any(_has_moved(old, new, nan_counts) for old, new in zip(run.results, spoilt)):
            return True
    return False


def is_made_up_for(use: Use, other: Array, run: Run) -> bool:
    """Whether the other program's fixed value, put in this place, would change the results.

    If so, and yet both programs agree, then something else makes up for the difference.
    """

    def tap(op: ir.Op, operands: list[Value]) -> list[Value]:
        if op is use.op:
            own = operands[use.position]
            value = other if other.shape == own.shape else compact(other).ravel()
            if value.shape == own.shape or value.size == 1:
                value = value.reshape(()) if value.size == 1 else value
                operands[use.position] = np.broadcast_to(convert(value, own.dtype), own.shape)
        return operands

    try:
        return not compare_all(run.results, run.again(tap), ACROSS_RUNTIMES)
    except PortableError:
        return True


def _spoiling(change: Change, spoil: Callable[[Array], Array]) -> Tap:
    exits: dict[ir.Op, set[int]] = defaultdict(set)
    for use in change.exits:
        exits[use.op].add(use.position)

    def spoilt(value: Value) -> Value:
        if isinstance(value, tuple):
            return tuple(map(spoilt, value))
        return convert(np.asarray(spoil(widen(value))), value.dtype)

    def tap(op: ir.Op, operands: list[Value]) -> list[Value]:
        if op not in exits:
            return operands
        return [spoilt(x) if position in exits[op] else x for position, x in enumerate(operands)]

    return tap


# Zeros stay zeros, since ops that only ever gave zeros have not been tested.


def _shrunk(x: Array) -> Array:
    """Floats keep their signs, and so stay in the domain of a logarithm or a root."""
    if kind(x) in "fc":
        return x * np.random.default_rng(0).uniform(0.2, 0.8, x.shape).astype(np.float32)
    return np.asarray(x ^ np.ones((), x.dtype))


def _negated(x: Array) -> Array:
    return -x if kind(x) in "fc" else np.zeros_like(x)


def _has_moved(result: Array, spoilt: Array, nan_counts: bool) -> bool:
    if result.shape != spoilt.shape:
        return True
    old, new = widen(result), widen(spoilt)
    return bool(((old != new) & np.isfinite(old) & (np.isfinite(new) | nan_counts)).any())
