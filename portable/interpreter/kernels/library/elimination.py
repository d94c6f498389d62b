"""LAPACK's routines that eliminate. NumPy has none that gives pivots, or goes on past a failure."""

from __future__ import annotations

import numpy as np

from portable.interpreter.kernels.linear_algebra import lower_factor, substituted
from portable.ir.arrays import Array


def _first(failed: Array) -> Array:
    """Give `info`: the place of the first failure in each row, from 1; or 0."""
    places: Array = np.argmax(np.pad(failed, [(0, 0), (1, 0)]), axis=1)
    return places


def _diagonal(a: Array) -> Array:
    return a.diagonal(0, 1, 2)


def _size(x: Array) -> Array:
    """Measure as LAPACK does when it pivots."""
    size: Array = np.abs(x.real) + np.abs(x.imag)
    return size


def potrf(a: Array, uplo: str) -> dict[str, Array]:
    """The other triangle is kept."""
    a = a if uplo == "L" else a.swapaxes(1, 2)
    factor = lower_factor(a)
    both = np.where(np.tri(a.shape[1], dtype=bool), factor, a)
    info = _first(_diagonal(factor) == 0)
    return {"a": both if uplo == "L" else both.swapaxes(1, 2), "info": info}


def trsm(
    a: Array, b: Array, side: str, uplo: str, trans_x: str, diag: str, alpha: complex = 1
) -> dict[str, Array]:
    a = a.conj() if trans_x == "C" else a
    b = b if alpha == 1 else alpha * b
    return {"b": substituted(a, b, side == "L", uplo == "L", trans_x != "N", diag == "U")}


def getrf(a: Array) -> dict[str, Array]:
    """Go column by column (Crout), so that the work is in matrix products."""
    a, each = a.copy(), np.arange(len(a))
    pivots = np.zeros((len(a), min(a.shape[1:])), int)
    for j in range(pivots.shape[1] if a.size else 0):
        a[:, j:, j] -= (a[:, j:, :j] @ a[:, :j, j, np.newaxis])[..., 0]
        row = pivots[:, j] = j + np.argmax(_size(a[:, j:, j]), axis=1)
        a[each, j], a[each, row] = a[each, row], a[each, j]
        a[:, j, j + 1 :] -= (a[:, np.newaxis, j, :j] @ a[:, :j, j + 1 :])[:, 0]
        pivot = a[:, j, j, np.newaxis]
        a[:, j + 1 :, j] /= np.where(pivot == 0, 1, pivot)
    return {"a": a, "pivots": pivots + 1, "info": _first(_diagonal(a) == 0)}


def laswp(swaps: Array, length: int) -> dict[str, Array]:
    order, each = np.tile(np.arange(length), (len(swaps), 1)), np.arange(len(swaps))
    for j, stated in enumerate(swaps.T):
        row = np.where((stated >= 0) & (stated < length), stated, j)
        order[each, j], order[each, row] = order[each, row], order[each, j]
    return {"permutation": order}


def gtsv(dl: Array, d: Array, du: Array, b: Array, epsilon: float = 0) -> dict[str, Array]:
    """`dl` starts and `du` ends with an unused element. With `epsilon`, no pivot is zero."""
    count, n, _ = b.shape
    # Row i: the entries at columns i, i + 1 and i + 2, then the right-hand sides.
    rows = np.concatenate([np.stack([dl, d, du], -1), b], -1)
    rows[:, -1:, 2] = 0
    u = np.zeros_like(rows)
    u[:, :1, :2], u[:, :1, 3:] = rows[:, :1, 1:3], rows[:, :1, 3:]
    for i in range(n - 1):
        swap = _size(rows[:, i + 1, :1]) > _size(u[:, i, :1])
        upper, lower = np.where(swap, [rows[:, i + 1], u[:, i]], [u[:, i], rows[:, i + 1]])
        lower = lower - np.where(lower[:, :1] == 0, 0, lower[:, :1] / upper[:, :1]) * upper
        u[:, i], u[:, i + 1, :2], u[:, i + 1, 3:] = upper, lower[:, 1:3], lower[:, 3:]
    info = _first(u[..., 0] == 0)
    if epsilon:
        largest = np.abs(u[..., :3]).max(axis=(1, 2), initial=0)[:, np.newaxis]
        u[..., 0] = np.where(u[..., 0] == 0, epsilon * np.where(largest, largest, 1), u[..., 0])
    x = np.zeros((count, n + 2, b.shape[2]), b.dtype)
    for i in reversed(range(n)):
        known = (u[:, np.newaxis, i, 1:3] @ x[:, i + 1 : i + 3])[:, 0]
        x[:, i] = (u[:, i, 3:] - known) / u[:, i, :1]
    second = np.concatenate([dl[:, :1], u[:, :-1, 2]], 1)
    return {"dl": second, "d": u[..., 0], "du": u[..., 1], "b": x[:, :n], "info": info}
