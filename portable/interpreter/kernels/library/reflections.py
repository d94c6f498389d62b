"""LAPACK's routines that make or apply Householder reflections, `H = 1 - tau v vᴴ`.

The first element of `v` is 1, and the rest is stored where the reflection made zeros.
"""

from __future__ import annotations

import numpy as np

from portable.ir.arrays import Array


def adjoint(a: Array) -> Array:
    return a.swapaxes(-1, -2).conj()


def hermitian(a: Array) -> Array:
    """Make a whole matrix of its lower triangle."""
    below = np.tril(a, -1)
    return np.where(np.eye(a.shape[-1], dtype=bool), a.real, below + adjoint(below))


def _norm(x: Array, axis: int) -> Array:
    norm: Array = np.hypot.reduce(np.abs(x), axis, initial=0)
    return norm


def _annihilate(column: Array) -> Array:
    """Store in the column the reflection that clears all but its head. Gives `tau`."""
    head = column[:, 0].copy()
    is_clear = ~column[:, 1:].any(axis=1) & (head.imag == 0)
    beta = np.where(is_clear, head, -np.copysign(_norm(column, 1), head.real))
    column[:, 0] = beta
    column[:, 1:] /= np.where(is_clear, 1, head - beta)[:, np.newaxis]
    return np.where(is_clear, 0, (beta - head) / beta)


def _reflect(column: Array, tau: Array, b: Array) -> None:
    """Multiply `b`, in place and from the left, by the reflection that the column stores."""
    v = column[..., np.newaxis].copy()
    v[..., 0, :] = 1
    b -= tau[..., np.newaxis, np.newaxis] * v * (adjoint(v) @ b)


def geqrf(a: Array) -> dict[str, Array]:
    transposed, tau = np.linalg.qr(a, "raw")
    return {"a": transposed.swapaxes(-1, -2), "tau": tau}


def geqp3(a: Array, pivots: Array) -> dict[str, Array]:
    """The longest column comes next, after those for which `pivots` is not 0."""
    a, each = a.copy(), np.arange(len(a))
    order = np.tile(np.arange(a.shape[2]), (len(a), 1))
    tau = np.zeros((len(a), min(a.shape[1:])), a.dtype)
    for j in range(tau.shape[1]):
        is_fixed = np.take_along_axis(pivots, order[:, j:], 1) != 0
        best = j + np.argmax(np.where(is_fixed, np.inf, _norm(a[:, j:, j:], 1)), axis=1)
        for x in a, order:
            x[each, ..., j], x[each, ..., best] = x[each, ..., best], x[each, ..., j]
        tau[:, j] = _annihilate(a[:, j:, j])
        _reflect(a[:, j:, j], tau[:, j].conj(), a[:, j:, j + 1 :])
    return {"a": a, "pivots": order + 1, "tau": tau}


def ormqr(a: Array, tau: Array, b: Array, left: bool, transpose: bool) -> dict[str, Array]:
    # b Q is (Qᴴ bᴴ)ᴴ.
    b, is_adjoint = (b if left else adjoint(b)).copy(), transpose == left
    for j in range(tau.shape[-1])[:: 1 if is_adjoint else -1]:
        _reflect(a[..., j:, j], tau[..., j].conj() if is_adjoint else tau[..., j], b[..., j:, :])
    return {"b": b if left else adjoint(b)}


def orgqr(a: Array, tau: Array) -> dict[str, Array]:
    identity = np.broadcast_to(np.eye(*a.shape[-2:], dtype=a.dtype), a.shape)
    return {"a": ormqr(a, tau, identity, left=True, transpose=False)["b"]}


def gehrd(a: Array, low: int, high: int) -> dict[str, Array]:
    a, n = a.copy(), a.shape[1]
    tau = np.zeros((len(a), max(n - 1, 0)), a.dtype)
    for j in range(low - 1, high - 1):
        column = a[:, j + 1 : high, j]
        tau[:, j] = _annihilate(column)
        _reflect(column.conj(), tau[:, j], a[:, :high, j + 1 : high].swapaxes(1, 2))
        _reflect(column, tau[:, j].conj(), a[:, j + 1 : high, j + 1 :])
    return {"a": a, "tau": tau}


def sytrd(a: Array, uplo: str) -> dict[str, Array]:
    if uplo == "U":  # The same steps, from the last row and column.
        flipped = sytrd(a[:, ::-1, ::-1], "L")
        return {name: np.flip(x, tuple(range(1, x.ndim))) for name, x in flipped.items()}
    found = gehrd(hermitian(a), 1, a.shape[1])
    d, e = (found["a"].diagonal(offset, 1, 2).real for offset in (0, -1))
    both = np.where(np.tri(a.shape[1], dtype=bool), found["a"], a)
    return {"a": both, "d": d, "e": e, "tau": found["tau"]}
