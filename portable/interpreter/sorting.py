"""The order in which a comparator puts rows. It is always stable."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from portable.interpreter import patterns
from portable.interpreter.machine import Computation
from portable.interpreter.numerics import comparable, kind
from portable.ir.arrays import Array


def order_of(comparator: Computation, rows: Sequence[Array]) -> Array:
    """The indices that sort the last dimension."""
    order = _order_by_keys(comparator, rows)
    return _order_by_merging(comparator, rows) if order is None else order


def ascending(x: Array, compare_type: str, descending: bool) -> Array:
    """A key whose ascending order is the one asked for."""
    key = comparable(x, compare_type)
    if descending:
        return -key if kind(key) in "fc" else ~key
    return key


def _order_by_keys(comparator: Computation, rows: Sequence[Array]) -> Array | None:
    keys = patterns.sort_keys(comparator.region) if comparator.is_lanewise else None
    if not keys:
        return None
    both_sides = [x for x in rows for _ in range(2)]
    values = comparator.intermediates([key.value for key in keys], *both_sides)
    columns = [ascending(x, k.compare_type, k.descending) for x, k in zip(values, keys)]
    order: Array = np.lexsort(columns[::-1])
    return order


def _order_by_merging(comparator: Computation, rows: Sequence[Array]) -> Array:
    """A merge sort that calls the comparator about log² n times, each time on all runs at once."""
    shape, length = rows[0].shape, rows[0].shape[-1]
    flat = [x.reshape(-1) for x in rows]
    order, column = np.arange(rows[0].size), np.arange(rows[0].size) % length
    run = 1
    while run < length:
        # Each element of a right-hand run searches its left-hand run for the first greater one.
        right = np.flatnonzero(column // run % 2)
        offset = column[right] % run
        left, movers = right - offset - run, order[right]
        ahead, step = np.zeros_like(right), run
        while step:
            others = order[left + np.minimum(ahead + step, run) - 1]
            (is_less,) = comparator(*[x[side] for x in flat for side in (movers, others)])
            ahead = np.where(is_less, ahead, np.minimum(ahead + step, run))
            step //= 2
        # The running maximum gives each a place of its own, even if the order is inconsistent.
        places = np.maximum.accumulate(left + ahead) + offset
        merged = np.full_like(order, -1)
        merged[places] = movers
        merged[merged < 0] = np.delete(order, right)
        order, run = merged, 2 * run
    return np.reshape(order % length, shape)
