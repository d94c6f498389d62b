"""Inverse trigonometric and hyperbolic functions, in forms that neither cancel nor overflow."""

from __future__ import annotations

import math

from portable import ir
from portable.passes.chlo.formulas import Formulas
from portable.passes.tensor import (
    Tensor,
    atan2,
    exp,
    expm1,
    is_finite,
    log,
    log1p,
    make_complex,
    maximum,
    minimum,
    sign,
    sqrt,
    tan,
    where,
)

exact, rules = Formulas(), Formulas()
LOG_2 = math.log(2)

exact.real("chlo.conj", narrowest=0)(lambda x: x)
exact.real("chlo.square", narrowest=0)(lambda x: x * x)
exact.real("chlo.tan", narrowest=0)(tan)
exact.complex("chlo.tan")(tan)
rules.real("chlo.atan", narrowest=16)(lambda x: atan2(x, 1))
rules.real("chlo.acos", narrowest=16)(lambda x: atan2(sqrt((1 - x) * (1 + x)), x))


@rules.real("chlo.asin", narrowest=16)
def asin(x: Tensor) -> Tensor:
    half = atan2(x, 1 + sqrt((1 - x) * (1 + x)))
    return half + half


@rules.real("chlo.acosh", narrowest=16)
def acosh(x: Tensor) -> Tensor:
    root = sqrt(x - 1)
    return where(x >= x.largest / 2, LOG_2 + log(x), log1p(root * (sqrt(x + 1) + root)))


@rules.real("chlo.asinh", narrowest=16)
def asinh(x: Tensor) -> Tensor:
    size = abs(x)
    square = size * size
    moderate = log1p(size + square / (1 + sqrt(1 + square)))
    return sign(x) * where(size >= math.sqrt(x.largest), LOG_2 + log(size), moderate)


@rules.real("chlo.atanh", narrowest=16)
def atanh(x: Tensor) -> Tensor:
    return where(abs(x) > 1, math.nan, (log1p(x) - log1p(-x)) * 0.5)


def _half_exponentials(x: Tensor) -> tuple[Tensor, Tensor]:
    """Halve in the exponent, since e^x overflows before cosh and sinh do."""
    return exp(x - LOG_2), exp(-LOG_2 - x)


@rules.real("chlo.cosh")
@rules.complex("chlo.cosh")
def cosh(x: Tensor) -> Tensor:
    rising, falling = _half_exponentials(x)
    return rising + falling


@rules.real("chlo.sinh")
@rules.complex("chlo.sinh")
def sinh(x: Tensor) -> Tensor:
    rising, falling = _half_exponentials(x)
    grown = expm1(x)
    return where(abs(x) < 1, 0.5 * (grown + grown / (grown + 1)), rising - falling)


@exact.complex("chlo.conj")
def complex_conj(z: Tensor) -> Tensor:
    x, y = z.parts()
    return make_complex(x, -y)


@rules.complex("chlo.square")
def complex_square(z: Tensor) -> Tensor:
    x, y = z.parts()
    diagonal = is_finite(x) & abs(x).eq(abs(y))
    return make_complex(where(diagonal, 0, (x - y) * (x + y)), 2 * (x * y))


def hypot(x: Tensor, y: Tensor) -> Tensor:
    """Give sqrt(x² + y²) for values that are not negative."""
    large, small = maximum(x, y), minimum(x, y)
    ratio = small / large
    square = ratio * ratio
    root = sqrt(1 + square)
    unequal = where(root.eq(1) & (square > 0), large + large * square / 2, large * root)
    return where(large.eq(small), math.sqrt(2) * large, unequal)


def _arcsine_kernel(real: Tensor, imaginary: Tensor) -> tuple[Tensor, Tensor]:
    """Give `(w, v)` such that asin(z) = atan2(real, w) ± iv.

    After Hull, Fairgrieve and Tang, "Implementing the complex arcsine and arccosine functions
    using exception handling" (1997), whose names these are.
    """
    x, y = abs(real), abs(imaginary)
    assert isinstance(x.element, ir.FloatType)
    safe_max = math.sqrt(x.largest) / 8
    safe_min = math.sqrt(2.0 ** (1 - x.element.format.bias)) * 4
    above, below = x + 1, x - 1
    r, s = hypot(above, y), hypot(abs(below), y)
    a = 0.5 * (r + s)
    r_sum, s_sum, s_difference = r + above, s + below, s - below
    mean, y2 = 0.5 * (a + x), y * y

    w = where(
        x <= 1, sqrt(mean * (y2 / r_sum + s_difference)), y * sqrt(mean / r_sum + mean / s_sum)
    )
    w = where(maximum(x, y) >= safe_max, y, w)

    half_y2 = 0.5 * y2
    common = half_y2 / r_sum
    inside = where(a <= 1.5, common + half_y2 / s_difference, a - 1)
    near_axis = (y < safe_min) & (x < 1)
    a_minus_1 = where(
        near_axis, -(above * below / (a + 1)), where(x >= 1, common + 0.5 * s_sum, inside)
    )
    root = sqrt(a_minus_1 * (a + 1))
    v = where(near_axis, y / root, log1p(a_minus_1 + root))

    y_is_large = y >= where(x < safe_max * 1e12, x.like(safe_max * 1e-6), safe_max * 100)
    ratio = where(y_is_large & y.ne(math.inf), x / y, 0)
    far = LOG_2 + log(where(y_is_large, y, x)) + 0.5 * log1p(ratio * ratio)
    return w, where(y_is_large | (x >= safe_max), far, v)


def _negated_if(condition: Tensor, x: Tensor) -> Tensor:
    return where(condition, -x, x)


rules.complex("chlo._asin_acos_kernel")(lambda z: make_complex(*_arcsine_kernel(*z.parts())))


@rules.complex("chlo.asin")
def complex_asin(z: Tensor) -> Tensor:
    x, y = z.parts()
    w, v = _arcsine_kernel(x, y)
    return make_complex(atan2(x, w), _negated_if(y < 0, v))


@rules.complex("chlo.acos")
def complex_acos(z: Tensor) -> Tensor:
    x, y = z.parts()
    w, v = _arcsine_kernel(x, y)
    return make_complex(atan2(w, x), where(y < 0, v, -v))


@rules.complex("chlo.acosh")
def complex_acosh(z: Tensor) -> Tensor:
    x, y = z.parts()
    w, v = _arcsine_kernel(x, y)
    return make_complex(v, _negated_if(y < 0, atan2(w, x)))


@rules.complex("chlo.asinh")
def complex_asinh(z: Tensor) -> Tensor:
    x, y = z.parts()
    w, v = _arcsine_kernel(y, x)
    return make_complex(_negated_if(x < 0, v), atan2(y, w))


def _atanh_parts(x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    """Give the parts of log((1 + z) / (1 - z)) / 2, asymptotically where squares overflow."""
    assert isinstance(x.element, ir.FloatType)
    negligible = 2.0 ** (x.element.format.mantissa_bits + 1) + 2
    width, height = abs(x), abs(y)
    safe = (width < negligible**2) & (height < negligible**2)
    gap, y2 = 1 - width, y * y
    infinite = width.eq(math.inf) | height.eq(math.inf)
    far = where(infinite, 0, 1 / (width / y + y / width) / y)
    far = where(height * negligible < width, 1 / width, far)
    real = log1p(4 * where(safe, width / (gap * gap + y2), far)) * 0.25
    half_turn = where(y >= 0, y.like(math.pi), -math.pi)
    angle = where(safe, atan2(y + y, gap * (1 + width) - y2), half_turn)
    return where(x >= 0, real, -real), angle * 0.5


rules.complex("chlo.atanh")(lambda z: make_complex(*_atanh_parts(*z.parts())))


@rules.complex("chlo.atan")
def complex_atan(z: Tensor) -> Tensor:
    x, y = z.parts()
    real, imaginary = _atanh_parts(-y, x)
    return make_complex(imaginary, -real)
