"""Triangular systems, by substitution.

XLA's `triangular_solve` multiplies by inverted blocks instead. That loses the digits of an
ill-conditioned system, and lets one NaN spoil the rows that do not depend on it.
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
from portable.passes.tensor import Span, Tensor, fori, where


def solve(a: Tensor, b: Tensor, left: bool, lower: bool, unit: bool) -> Tensor:
    """Find the `x` of `a x = b`, or of `x a = b`. With `unit`, the diagonal counts as ones."""
    if not left:
        return solve(a.T, b.T, True, not lower, unit).T
    n = a.shape[-1]
    if lower:
        return _forward(a, b, unit)[..., :n, :]
    x = _forward(a[..., ::-1, ::-1], b[..., ::-1, :], unit)
    return x[..., ::-1, :][..., x.shape[-2] - n :, :]


def _forward(a: Tensor, b: Tensor, unit: bool) -> Tensor:
    """Solve a lower triangular system. The result may end with rows of padding."""
    n = a.shape[-1]
    if is_one_panel(n):
        return substitute(a, b, unit)
    a, b = padded(a, filling(n), filling(n)), padded(b, filling(n), 0)

    def solve_panel(start: Tensor, x: Tensor) -> list[Tensor]:
        panel = Span(start, PANEL)
        known = where(columns(a) < start, a[..., panel, :], 0) @ x
        solved = substitute(a[..., panel, panel], b[..., panel, :] - known, unit)
        return [x.at[..., panel, :].set(solved)]

    return for_each_panel(n, solve_panel, b.like(0))[0]


def substitute(lower: Tensor, b: Tensor, unit: bool) -> Tensor:
    """Solve `lower x = b`, row by row."""

    def solve_row(j: Tensor, x: Tensor) -> list[Tensor]:
        i, at_j = rows(x), Span(j, 1)
        row = x[..., at_j, :] if unit else x[..., at_j, :] / lower[..., at_j, at_j]
        return [where(i > j, x - lower[..., :, at_j] * row, where(i.eq(j), row, x))]

    return fori(lower.shape[-1], solve_row, b)[0]
