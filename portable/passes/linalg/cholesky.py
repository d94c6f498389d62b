"""Cholesky's factorisation, `a = uᴴ u`.

XLA's `cholesky` is four times slower on the CPU, and lets a NaN spoil the rows before its own.
"""

from __future__ import annotations

from portable.passes.linalg.matrices import (
    PANEL,
    columns,
    filling,
    for_each_panel,
    is_one_panel,
    padded,
    rows,
)
from portable.passes.tensor import Size, Span, Tensor, fori, sqrt, where


def upper_factor(a: Tensor) -> Tensor:
    """Read the upper triangle. A pivot that is not positive leaves a zero on the diagonal."""
    n = a.shape[-1]
    if is_one_panel(n):
        return _factor_rows(a, 0)
    a = padded(a, filling(n), filling(n))

    def factor_panel(start: Tensor, u: Tensor) -> list[Tensor]:
        panel = Span(start, PANEL)
        remainder = a[..., panel, :] - u[..., :, panel].H @ u
        return [u.at[..., panel, :].set(_factor_rows(remainder, start))]

    (u,) = for_each_panel(n, factor_panel, a.like(0))
    return u[..., :n, :n]


def _factor_rows(panel: Tensor, start: Size) -> Tensor:
    """Factor the rows from `start` on, from which all earlier rows have been eliminated."""
    height = panel.shape[-2]

    def eliminate(j: Tensor, panel: Tensor) -> list[Tensor]:
        i, k = rows(panel), columns(panel) - start
        row = panel[..., Span(j, 1), :]
        square = row[..., Span(j + start, 1)].real
        pivot = sqrt(where(square <= 0, 0, square))
        row = where(k > j, row / pivot, where(k.eq(j), pivot, 0))
        multipliers = row[..., Span(start, height)].H
        return [where(i > j, panel - multipliers * row, where(i.eq(j), row, panel))]

    return fori(height, eliminate, panel)[0]
