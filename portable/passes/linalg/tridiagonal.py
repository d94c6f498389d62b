"""Tridiagonal systems, by elimination with partial pivoting."""

from __future__ import annotations

from portable.passes.linalg.matrices import columns, magnitude
from portable.passes.tensor import Span, Tensor, concatenate, fori, pad, stack, where

# A row is held as its three entries from the column being eliminated on, then its right-hand sides.
_BAND = 3


def eliminate(dl: Tensor, d: Tensor, du: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    """Give U's diagonal and the two above it, as three columns; and what has become of `b`.

    `dl` starts and `du` ends with an unused element.
    """
    n = d.shape[-1]
    du = where(columns(du) < n - 1, du, 0)
    given = concatenate([stack([dl, d, du], -1), b], -1)

    def advanced(row: Tensor) -> Tensor:
        return concatenate([pad(row[..., 1:_BAND], -1, 0, 1), row[..., _BAND:]], -1)

    def step(i: Tensor, done: Tensor, current: Tensor) -> list[Tensor]:
        following = given[..., i + 1, :]
        swaps = magnitude(following[..., :1]) > magnitude(current[..., :1])
        upper, lower = where(swaps, following, current), where(swaps, current, following)
        multiplier = where(lower[..., :1].eq(0), 0, lower[..., :1] / upper[..., :1])
        return [done.at[..., i, :].set(upper), advanced(lower - multiplier * upper)]

    done, last = fori(n - 1, step, given.like(0), advanced(given[..., 0, :]))
    done = done.at[..., -1, :].set(last)
    return done[..., :_BAND], done[..., _BAND:]


def substitute(u: Tensor, y: Tensor) -> Tensor:
    """Solve the system that `eliminate` leaves, from the last row up."""
    n = u.shape[-2]

    def step(count: Tensor, x: Tensor, below: Tensor, further: Tensor) -> list[Tensor]:
        at_i = Span(n - 1 - count, 1)
        band = u[..., at_i, :]
        row = (y[..., at_i, :] - band[..., 1:2] * below - band[..., 2:] * further) / band[..., :1]
        return [x.at[..., at_i, :].set(row), row, below]

    zeros = y[..., :1, :].like(0)
    return fori(n, step, y.like(0), zeros, zeros)[0]


def perturbed(u: Tensor) -> Tensor:
    """Make each pivot of zero a tiny one, as inverse iteration needs."""
    largest = abs(u).max((-2, -1), keepdims=True)
    tiny = where(largest.eq(0), 1, largest) * u.epsilon
    return where(columns(u).eq(0) & u.eq(0), tiny, u)
