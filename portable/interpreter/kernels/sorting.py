"""Sorting, which is always stable."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from portable import ir
from portable.interpreter import patterns
from portable.interpreter.machine import Call, Computation
from portable.interpreter.numerics import comparable, convert, integers, kind
from portable.interpreter.registry import kernel
from portable.interpreter.values import failure
from portable.ir.arrays import Array


@kernel("sort", role="delegates")
def sort(call: Call, *inputs: Array) -> list[Array]:
    if not inputs[0].size:
        return list(inputs)
    call.reserve(inputs[0].shape, 8)
    comparator, axis = call.computation(), call.form.integer("dimension", -1)
    rows = [np.moveaxis(x, axis, -1) for x in inputs]
    order = _order_by_keys(comparator, rows)
    if order is None:
        order = _order_by_merging(comparator, rows)
    return [np.moveaxis(np.take_along_axis(x, order, -1), -1, axis) for x in rows]


def _ascending(x: Array, compare_type: str, descending: bool) -> Array:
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
    columns = [_ascending(x, k.compare_type, k.descending) for x, k in zip(values, keys)]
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


def _top_k(call: Call, x: Array, k: int, *, largest: bool = True) -> list[Array]:
    if not x.ndim or not 0 <= k <= x.shape[-1] or len(call.form.result_types) != 2:
        raise failure(f"cannot take the top {k} of the shape {list(x.shape)} as values and indices")
    order = np.argsort(_ascending(x, "TOTALORDER", descending=largest), kind="stable")[..., :k]
    return [np.take_along_axis(x, order, -1), convert(order, call.dtype(1))]


@kernel("@mhlo.topk", role="passes")
def top_k(call: Call, x: Array) -> list[Array]:
    options = call.form.replace(attributes=call.form.need("mhlo.attributes", ir.DictAttr))
    return _top_k(call, x, options.integer("k"), largest=bool(options.integer("largest", 1)))


@kernel("@stablehlo.dynamic_top_k", role="passes")
def dynamic_top_k(call: Call, x: Array, k: Array) -> list[Array]:
    return _top_k(call, x, integers(k)[0])
