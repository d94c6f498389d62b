"""Factorizations, solvers and Fourier transforms, computed in double precision."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from portable.interpreter.machine import Call
from portable.interpreter.numerics import convert, to_double, zeros
from portable.interpreter.registry import kernel
from portable.ir.arrays import Array


def _transposed(a: Array) -> Array:
    return a.swapaxes(-1, -2)


@kernel("cholesky")
def cholesky(call: Call, a: Array) -> Array:
    """Reads one triangle. The other is zero, and the factor is NaN if there is none."""
    lower = call.form.flag("lower")
    matrix = to_double(a if lower else _transposed(a))
    factor = np.zeros(matrix.shape, matrix.dtype)
    for j in range(a.shape[-1] if a.size else 0):
        known = factor[..., j:, :j] @ factor[..., j, :j, np.newaxis].conj()
        column = matrix[..., j:, j] - known[..., 0]
        square = column[..., :1].real
        pivot = np.sqrt(np.where(square > 0, square, np.nan))
        factor[..., j:, j] = column / pivot
        factor[..., j, j] = pivot[..., 0]
    failed = np.isnan(factor).any(axis=(-1, -2), keepdims=True)
    factor = np.tril(np.where(failed, np.nan, factor))
    return convert(factor if lower else _transposed(factor), call.dtype())


@kernel("triangular_solve")
def triangular_solve(call: Call, a: Array, b: Array) -> Array:
    form = call.form
    left, lower, transpose = form.flag("left_side"), form.flag("lower"), form.enum("transpose_a")
    a = to_double(a).conj() if transpose == "ADJOINT" else to_double(a)
    # x a = b is aᵀ xᵀ = bᵀ.
    if (transpose != "NO_TRANSPOSE") == left:
        a, lower = _transposed(a), not lower
    x = to_double(b if left else _transposed(b)).copy()
    rows = range(a.shape[-1] if b.size else 0)
    for i in rows if lower else reversed(rows):
        solved = slice(i) if lower else slice(i + 1, None)
        x[..., i, :] -= (a[..., i : i + 1, solved] @ x[..., solved, :])[..., 0, :]
        if not form.flag("unit_diagonal"):
            x[..., i, :] /= a[..., i, i : i + 1]
    return convert(x if left else _transposed(x), call.dtype())


_TRANSFORMS: dict[str, Callable[..., Array]] = {
    "FFT": np.fft.fftn,
    "IFFT": np.fft.ifftn,
    "RFFT": np.fft.rfftn,
    "IRFFT": np.fft.irfftn,
}


@kernel("fft")
def fft(call: Call, x: Array) -> Array:
    name, lengths = call.form.enum("fft_type"), call.form.integers("fft_length")
    if not x.size or 0 in lengths:
        return zeros(call.form.result().shape, call.dtype())
    axes = range(-len(lengths), 0)
    sizes = lengths if name == "IRFFT" else [x.shape[axis] for axis in axes]
    return convert(_TRANSFORMS[name](to_double(x), sizes, axes), call.dtype())
