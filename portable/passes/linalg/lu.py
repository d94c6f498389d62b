"""LU factorisation with partial pivoting."""

from __future__ import annotations

from portable import ir
from portable.passes.linalg import triangular
from portable.passes.linalg.matrices import (
    PANEL,
    columns,
    filling,
    for_each_panel,
    is_one_panel,
    magnitude,
    padded,
    rows,
    swapped,
)
from portable.passes.tensor import Size, Span, Tensor, fori, full, iota, smaller, take, where


def factor(a: Tensor) -> tuple[Tensor, Tensor]:
    """Give L and U in one matrix, and the row with which each row was swapped in turn."""
    *batch, m, n = a.shape
    k = smaller(m, n)
    swaps = full(a.b, [*batch, k], 0, ir.I32)
    if is_one_panel(k):
        a, swaps, _ = _factor_columns(a, swaps, 0, k, m)
        return a, swaps

    def factor_panel(start: Tensor, a: Tensor, swaps: Tensor) -> list[Tensor]:
        panel, end = Span(start, PANEL), start + PANEL
        count = smaller(k - start, PANEL)
        left, swaps, order = _factor_columns(a[..., :, panel], swaps, start, count, m)
        a = take(a, order).at[..., :, panel].set(left)
        is_below, is_right = rows(a) >= end, columns(a) >= end
        top = triangular.substitute(left[..., panel, :], a[..., panel, :], unit=True)
        a = a.at[..., panel, :].set(where(is_right, top, a[..., panel, :]))
        return [where(is_below & is_right, a - left @ top, a), swaps]

    a, swaps = for_each_panel(k, factor_panel, padded(a, filling(k), filling(k)), swaps)
    return a[..., :m, :n], swaps


def _factor_columns(
    panel: Tensor, swaps: Tensor, start: Size, count: Size, m: Size
) -> list[Tensor]:
    """Eliminate below the diagonal in `count` columns, of which the first is the matrix's `start`.

    Rows from `m` on are padding. The last result is the order into which the rows were swapped.
    """

    def eliminate(j: Tensor, panel: Tensor, swaps: Tensor, order: Tensor) -> list[Tensor]:
        here, places = j + start, columns(order)
        candidates = where((places >= here) & (places < m), magnitude(panel[..., j]), -1)
        best = candidates.argmax(-1, keepdims=True)
        exchange = swapped(places, here, best)
        panel, order = take(panel, exchange), take(order, exchange)

        row = panel[..., Span(here, 1), :]
        pivot = row[..., Span(j, 1)]
        multipliers = panel[..., Span(j, 1)] / where(pivot.eq(0), 1, pivot)
        k = columns(panel)
        eliminated = where(k > j, panel - multipliers * row, where(k.eq(j), multipliers, panel))
        panel = where(rows(panel) > here, eliminated, panel)
        return [panel, swaps.at[..., Span(here, 1)].set(best), order]

    return fori(count, eliminate, panel, swaps, iota(panel.b, panel.shape[:-1], -1))


def permutation(swaps: Tensor, length: Size) -> Tensor:
    """Give the order in which the swaps leave `length` rows. One out of range is skipped."""

    def swap(j: Tensor, order: Tensor) -> list[Tensor]:
        other = swaps[..., Span(j, 1)]
        other = where((other >= 0) & (other < length), other, j)
        return [take(order, swapped(columns(order), j, other))]

    *batch, count = swaps.shape
    return fori(count, swap, iota(swaps.b, [*batch, length], -1))[0]
