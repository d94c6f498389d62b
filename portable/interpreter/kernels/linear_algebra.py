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


def lower_factor(a: Array) -> Array:
    """Factor the lower triangle. A pivot that is not positive leaves a zero on the diagonal."""
    factor = np.zeros(a.shape, a.dtype)
    for j in range(a.shape[-1] if a.size else 0):
        known = factor[..., j:, :j] @ factor[..., j, :j, np.newaxis].conj()
        column = a[..., j:, j] - known[..., 0]
        square = column[..., :1].real
        pivot = np.sqrt(np.where(square <= 0, 0, square))
        factor[..., j:, j] = column / pivot
        factor[..., j, j] = pivot[..., 0]
    return factor


@kernel("cholesky")
def cholesky(call: Call, a: Array) -> Array:
    """Read one triangle. The other is zero, and the factor is NaN if there is none."""
    lower = call.form.flag("lower")
    factor = lower_factor(to_double(a if lower else _transposed(a)))
    is_definite = (factor.diagonal(0, -2, -1).real > 0).all(axis=-1)
    factor = np.tril(np.where(np.expand_dims(is_definite, (-2, -1)), factor, np.nan))
    return convert(factor if lower else _transposed(factor), call.dtype())


def substituted(a: Array, b: Array, left: bool, lower: bool, transpose: bool, unit: bool) -> Array:
    """Find the `x` of `a x = b`, or of `x a = b`, for a triangular `a` or its transpose."""
    # x a = b is aᵀ xᵀ = bᵀ.
    if transpose == left:
        a, lower = _transposed(a), not lower
    x = (b if left else _transposed(b)).copy()
    rows = range(a.shape[-1] if b.size else 0)
    for i in rows if lower else reversed(rows):
        solved = slice(i) if lower else slice(i + 1, None)
        x[..., i, :] -= (a[..., i : i + 1, solved] @ x[..., solved, :])[..., 0, :]
        if not unit:
            x[..., i, :] /= a[..., i, i : i + 1]
    return x if left else _transposed(x)


@kernel("triangular_solve")
def triangular_solve(call: Call, a: Array, b: Array) -> Array:
    left, lower, unit = map(call.form.flag, ("left_side", "lower", "unit_diagonal"))
    transpose = call.form.enum("transpose_a")
    a = to_double(a).conj() if transpose == "ADJOINT" else to_double(a)
    x = substituted(a, to_double(b), left, lower, transpose != "NO_TRANSPOSE", unit)
    return convert(x, call.dtype())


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
