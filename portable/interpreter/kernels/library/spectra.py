"""LAPACK's routines for eigenvalues and singular values, on NumPy's."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from portable.interpreter.kernels.library.reflections import adjoint, hermitian
from portable.ir.arrays import Array

_BAD_MATRIX = -4
"""With this `info` LAPACK refuses a matrix that is not finite."""


def _where_finite(a: Array, compute: Callable[[Array], dict[str, Array]]) -> dict[str, Array]:
    """NumPy would refuse the whole stack for one bad matrix. Its results alone are NaN."""
    is_finite = np.asarray(np.isfinite(a).all(axis=(1, 2)))
    found = compute(np.where(is_finite[:, np.newaxis, np.newaxis], a, 0))
    for x in found.values():
        x[~is_finite] = complex(np.nan, np.nan) if x.dtype.kind == "c" else np.nan
    return found | {"info": np.where(is_finite, 0, _BAD_MATRIX)}


def syevd(a: Array, uplo: str, ordered: bool = True) -> dict[str, Array]:
    def compute(a: Array) -> dict[str, Array]:
        if ordered:
            return dict(zip("wa", np.linalg.eigh(a, "L" if uplo == "L" else "U")))
        # JAX pads a matrix for the TPU's Eigh, and counts on each block's staying in its place.
        values, vectors = np.zeros(a.shape[:2]), np.zeros_like(a)
        for index, matrix in enumerate(a):
            for block in _blocks(matrix):
                square = np.ix_(block, block)
                values[index, block], vectors[index][square] = np.linalg.eigh(matrix[square])
        return {"w": values, "a": vectors}

    return _where_finite(hermitian(a if uplo == "L" else adjoint(a)), compute)


def _blocks(a: Array) -> list[Array]:
    """Split the rows of a Hermitian matrix into the groups that no entry connects."""
    groups = np.arange(len(a))
    for i, row in enumerate(a):
        groups[np.isin(groups, groups[row != 0])] = groups[i]
    return [np.flatnonzero(groups == group) for group in np.unique(groups)]


def gesdd(a: Array, mode: str) -> dict[str, Array]:
    def compute(a: Array) -> dict[str, Array]:
        if mode == "N":
            return {"s": np.linalg.svd(a, compute_uv=False)}
        return dict(zip(("u", "s", "vt"), np.linalg.svd(a, full_matrices=mode == "A")))

    return _where_finite(a, compute)


def geev(a: Array, compute_left: str) -> dict[str, Array]:
    def compute(a: Array) -> dict[str, Array]:
        w, vr = (x.astype(complex) for x in np.linalg.eig(a))
        if compute_left == "N":
            return {"w": w, "vr": vr}
        return {"w": w, "vr": vr, "vl": np.reshape(list(map(_left_vectors, a, w, vr)), a.shape)}

    return _where_finite(a, compute)


def _left_vectors(a: Array, w: Array, vr: Array) -> Array:
    """Give the right ones of the adjoint, in the order of `w`."""
    values, vectors = np.linalg.eig(adjoint(a))
    unused, order = list(range(len(w))), []
    for value in w.conj():
        order.append(unused.pop(int(np.argmin(np.abs(values[unused] - value)))))
    vl = vectors[:, order].astype(complex)
    # LAPACK's real vectors point the same way as their right ones.
    flips = np.isrealobj(a) & (w.imag == 0) & ((vl * vr).sum(0).real < 0)
    return np.where(flips, -vl, vl)


def gees(a: Array) -> dict[str, Array]:
    def compute(a: Array) -> dict[str, Array]:
        vs = np.reshape(list(map(_schur_vectors, a)), a.shape)
        t = np.triu(adjoint(vs) @ a @ vs, -1 if np.isrealobj(a) else 0)
        w = t.diagonal(0, 1, 2).astype(complex)
        for matrix in zip(t, vs, w) if np.isrealobj(a) else ():
            _standardize(*matrix)
        return {"a": t, "vs": vs, "w": w}

    return _where_finite(a, compute)


def _negligible(a: Array) -> float:
    return float(len(a) * 2.0**-50 * np.abs(a).max(initial=0))


def _schur_vectors(a: Array) -> Array:
    """Orthogonalize eigenvectors. Where they are dependent, the rest is done again by itself."""
    n, done = len(a), 0
    vs = np.eye(n, dtype=a.dtype)
    while done < n:
        rest = adjoint(vs[:, done:]) @ a @ vs[:, done:]
        w, v = np.linalg.eig(rest)
        # A real matrix keeps real vectors, and a block of 2 × 2 for each conjugate pair.
        opens, closes = np.isrealobj(a) & (w.imag > 0), np.isrealobj(a) & (w.imag < 0)
        q = np.linalg.qr(np.where(closes, v.imag, v.real) if np.isrealobj(a) else v)[0]
        below = np.tril(adjoint(q) @ rest @ q, -1)
        below[closes, np.flatnonzero(opens)] = 0
        is_open = (np.abs(below) > _negligible(a)).any(axis=0)
        good = max(int(np.argmax(np.append(is_open, True))), 1 + int(opens[0]))
        vs[:, done:] = vs[:, done:] @ q
        done += good - int(good < len(w) and closes[good])
    return vs


def _standardize(t: Array, vs: Array, w: Array) -> None:
    """In place: turn each block of a real Schur form until its diagonal is even."""
    tolerance, j = _negligible(t), 0
    while j < len(t) - 1:
        (a, b), (c, d) = t[j : j + 2, j : j + 2]
        if abs(c) <= tolerance or (a - d) ** 2 + 4 * b * c >= 0:
            t[j + 1, j] = 0
            j += 1
            continue
        angle, pair = np.arctan2(d - a, b + c) / 2, slice(j, j + 2)
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        t[j + 2 : j + 3, j + 1] = t[j, :j] = 0
        t[pair] = turn.T @ t[pair]
        t[:, pair], vs[:, pair] = t[:, pair] @ turn, vs[:, pair] @ turn
        t[j, j] = t[j + 1, j + 1] = (a + d) / 2
        w[pair] = t[j, j] + np.array([1j, -1j]) * np.sqrt(abs(t[j, j + 1] * t[j + 1, j]))
        j += 2
