"""QR factorisation and its kin, by Householder's reflections `H = 1 - tau v vᴴ`.

As in LAPACK, the first element of `v` is 1, and the rest is stored where `H` made zeros.
"""

from __future__ import annotations

import math

from portable.passes.linalg.matrices import columns, identity, norm, rows, swapped
from portable.passes.tensor import Size, Span, Tensor, fori, full, iota, smaller, take, where


def _annihilate(column: Tensor, j: Tensor) -> tuple[Tensor, Tensor]:
    """Store in a column the reflection that clears it below row `j`, and also give `tau`."""
    i, head = rows(column), column[..., Span(j, 1), :]
    is_clear = ((i <= j) | column.eq(0)).all(-2, keepdims=True) & head.imag.eq(0)
    length = norm(where(i >= j, column, 0), -2)
    is_negative = (head.real < 0) | (1 / head.real < 0)  # LAPACK heeds the sign of zero.
    beta = where(is_negative, length, -length)
    stored = where(i > j, column / (head - beta), where(i.eq(j), beta, column))
    return where(is_clear, column, stored), where(is_clear, 0, (beta - head) / beta)


def _reflect(column: Tensor, j: Tensor, tau: Tensor, b: Tensor) -> Tensor:
    """Multiply `b` from the left by the reflection that a column stores below row `j`."""
    i = rows(b)
    v = where(i > j, column, where(i.eq(j), column.like(1), 0))
    projection = v.H @ where(i >= j, b, 0)
    return where((i >= j) & tau.ne(0), b - v * (tau * projection), b)


def _clear_column(a: Tensor, taus: Tensor, j: Tensor, row: Tensor) -> list[Tensor]:
    """Clear column `j` below `row`, and reflect the later columns likewise."""
    column, tau = _annihilate(a[..., Span(j, 1)], row)
    a = where(columns(a) > j, _reflect(column, row, tau.conj(), a), a)
    return [a.at[..., Span(j, 1)].set(column), taus.at[..., j].set(tau[..., 0, 0])]


def _no_reflections(a: Tensor, count: Size) -> Tensor:
    return full(a.b, [*a.shape[:-2], count], 0, a.element)


def qr(a: Tensor) -> tuple[Tensor, Tensor]:
    """Give R above the reflections, and their `tau`."""
    k = smaller(*a.shape[-2:])
    a, taus = fori(k, lambda j, a, taus: _clear_column(a, taus, j, j), a, _no_reflections(a, k))
    return a, taus


def pivoted_qr(a: Tensor, is_fixed: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Take the fixed columns first, and then always the longest. Also give the columns' order."""

    def step(j: Tensor, a: Tensor, taus: Tensor, order: Tensor) -> list[Tensor]:
        lengths = norm(where(rows(a) >= j, a, 0), -2)[..., 0, :]
        claims = where(take(is_fixed, order), math.inf, lengths)
        best = where(columns(a) >= j, claims, -1).argmax(-1, keepdims=True)
        exchange = swapped(columns(a), j, best)
        return [*_clear_column(take(a.T, exchange).T, taus, j, j), take(order, exchange)]

    k = smaller(*a.shape[-2:])
    a, taus, order = fori(k, step, a, _no_reflections(a, k), iota(a.b, is_fixed.shape, -1))
    return a, taus, order


def form_q(a: Tensor, taus: Tensor) -> Tensor:
    """Multiply the stored reflections into as many columns of Q as `a` has."""
    k, taus = taus.shape[-1], taus[..., None, :]

    def step(count: Tensor, q: Tensor) -> list[Tensor]:
        j = k - 1 - count
        reflected = _reflect(a[..., Span(j, 1)], j, taus[..., Span(j, 1)], q)
        return [where(columns(q) >= j, reflected, q)]

    return fori(k, step, identity(a, *a.shape[-2:]))[0]


def apply_q(a: Tensor, taus: Tensor, b: Tensor, left: bool, adjoint: bool) -> Tensor:
    """Multiply `b` by the Q of the stored reflections, or by its adjoint."""
    if not left:
        return apply_q(a, taus, b.H, True, not adjoint).H
    k, taus = taus.shape[-1], taus[..., None, :]

    def step(count: Tensor, b: Tensor) -> list[Tensor]:
        j = count if adjoint else k - 1 - count
        tau = taus[..., Span(j, 1)]
        return [_reflect(a[..., Span(j, 1)], j, tau.conj() if adjoint else tau, b)]

    return fori(k, step, b)[0]


def hessenberg(a: Tensor, first: int, end: Size) -> tuple[Tensor, Tensor]:
    """Give `Qᴴ a Q` above the reflections, which span the rows after `first` and before `end`."""

    def step(count: Tensor, a: Tensor, taus: Tensor) -> list[Tensor]:
        j, is_inside = count + first, rows(a) < end
        reduced, taus = _clear_column(where(is_inside, a, 0), taus, j, j + 1)
        column, tau = reduced[..., Span(j, 1)], taus[..., j, None, None]
        reduced = _reflect(column, j + 1, tau.conj(), reduced.H).H
        return [where(is_inside, reduced, a), taus]

    a, taus = fori(end - (first + 1), step, a, _no_reflections(a, a.shape[-1] - 1))
    return a, taus
