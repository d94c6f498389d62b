"""The gamma functions, which JAX 0.12 calls out for."""

from __future__ import annotations

import math

import numpy as np

from portable.interpreter.kernels.elementwise import apply
from portable.interpreter.kernels.library.lapack import targets_of
from portable.interpreter.machine import Call
from portable.interpreter.numerics import F64, convert
from portable.interpreter.registry import kernel
from portable.ir.arrays import Array

# B(2k) / 2k, from k = 7 down. From x = 10 on, the next term is below the precision of f64.
_BERNOULLI = (1 / 12, -691 / 32760, 1 / 132, -1 / 240, 1 / 252, -1 / 120, 1 / 12)
_SHIFT = 10


def _lgamma(x: float) -> float:
    try:
        return math.lgamma(x)
    except (ValueError, OverflowError):  # A pole, or beyond the range.
        return math.inf


def _digamma(x: Array) -> Array:
    """Reflect to x > 0, and then step up to where the asymptotic series holds."""
    y, offset = np.where(x < 0, 1 - x, x), x - np.rint(x)
    far = y + _SHIFT
    series = np.log(far) - 0.5 / far - np.polyval(_BERNOULLI, far**-2) / far**2
    value = series - sum(1 / (y + k) for k in range(_SHIFT - 1, 0, -1)) - 1 / y
    reflected = np.where(offset == 0, np.nan, value - np.pi / np.tan(np.pi * offset))
    return np.where(x < 0, reflected, value)


@kernel(*targets_of("lgamma"))
def lgamma(call: Call, x: Array) -> Array:
    each = np.vectorize(_lgamma, [F64])
    return apply(lambda x: each(convert(x, F64)), [x], call.dtype())


@kernel(*targets_of("digamma"))
def digamma(call: Call, x: Array) -> Array:
    return apply(lambda x: _digamma(convert(x, F64)), [x], call.dtype())
