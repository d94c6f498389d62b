"""The logarithm of the gamma function, its derivatives, and Hurwitz's zeta function."""

from __future__ import annotations

import math

from portable import ir
from portable.passes.chlo.coefficients import EULER_MACLAURIN, LANCZOS, LANCZOS_BASE
from portable.passes.chlo.formulas import Formulas
from portable.passes.tensor import Tensor, cos, exp, floor, is_finite, log, log1p, sin, where

rules = Formulas()
G = 7
"""Lanczos's parameter: gamma(z + 1) = sqrt(2 pi) * t^(z + 1/2) * e^-t * series(z)."""


def _lanczos(z: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Give the series, t = z + G + 1/2, and the logarithm of t."""
    series = z.like(LANCZOS_BASE)
    for k, coefficient in enumerate(LANCZOS, 1):
        series += coefficient / (z + k)
    return series, z + (G + 0.5), math.log(G + 0.5) + log1p(z / (G + 0.5))


def _is_whole(x: Tensor) -> Tensor:
    return x.eq(floor(x))


@rules.real("chlo.lgamma")
def lgamma(x: Tensor) -> Tensor:
    reflect = x < 0.5
    z = where(reflect, -x, x - 1)
    series, t, log_t = _lanczos(z)
    # log(t) is factored out, since (z + 1/2) * log(t) alone may overflow.
    direct = math.log(2 * math.pi) / 2 + (z + 0.5 - t / log_t) * log_t + log(series)

    # Euler's reflection. The sine is accurate only close to zero, so its argument is reduced.
    size = abs(x)
    fraction = size - floor(size)
    log_sine = log(sin(math.pi * where(fraction > 0.5, 1 - fraction, fraction)))
    reflected = where(is_finite(log_sine), math.log(math.pi) - log_sine - direct, -log_sine)
    return where(size.eq(math.inf), math.inf, where(reflect, reflected, direct))


@rules.real("chlo.digamma")
def digamma(x: Tensor) -> Tensor:
    reflect = x < 0.5
    z = where(reflect, -x, x - 1)
    series, t, log_t = _lanczos(z)
    slope = z.like(0)
    for k, coefficient in enumerate(LANCZOS, 1):
        shifted = z + k
        slope -= coefficient / (shifted * shifted)
    direct = log_t + slope / series - G / t
    angle = math.pi * (x + abs(floor(x + 0.5)))
    reflected = direct - math.pi * cos(angle) / sin(angle)
    at_pole = where(x.eq(0), x.like(-math.inf), math.nan)
    return where((x <= 0) & _is_whole(x), at_pole, where(reflect, reflected, direct))


@rules.real("chlo.zeta")
def zeta(x: Tensor, q: Tensor) -> Tensor:
    """Add ten terms of (q + k)^-x, and Euler and Maclaurin's estimate of the rest."""
    exponent, base = -x, q
    total = q**exponent
    for _ in range(9):
        base += 1
        total += base**exponent
    base += 1
    term = base**exponent

    inverse_square, correction = 1 / (base * base), x.like(0)
    for k, divisor in zip(range(22, 0, -2), EULER_MACLAURIN):
        correction = (x + k) * (x + (k - 1)) * (inverse_square * (correction + 1 / divisor))
    tail = term * (0.5 + x / base * (1 / EULER_MACLAURIN[-1] + correction))
    assert isinstance(x.element, ir.FloatType)
    converged = abs(term) <= abs(total) * x.element.format.decode(1)
    result = where(converged, total, total + term * base / (x - 1) + tail)

    not_positive = q <= 0
    result = where((x < 1) | not_positive & ~_is_whole(x), math.nan, result)
    at_pole = where((x % 2).eq(0), x.like(math.inf), math.nan)
    return where(x.eq(1), math.inf, where(not_positive & _is_whole(q), at_pole, result))


@rules.real("chlo.polygamma")
def polygamma(n: Tensor, x: Tensor) -> Tensor:
    order = n + 1
    result = (2 * (n % 2) - 1) * exp(lgamma(order)) * zeta(order, x)
    return where(~_is_whole(n) | (n < 0), math.nan, where(n.eq(0), digamma(x), result))
