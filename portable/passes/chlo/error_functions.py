"""erf, its complement and its inverse."""

from __future__ import annotations

import math

from portable import ir
from portable.passes.chlo import coefficients as c
from portable.passes.chlo.formulas import Formulas
from portable.passes.tensor import Tensor, clamp, exp, log1p, polynomial, sqrt, where

rules = Formulas()


def _erf_below_one(x: Tensor) -> Tensor:
    square = x * x
    if x.element is ir.F32:
        return x * polynomial(square, c.ERF_SMALL_F32)
    return x * polynomial(square, c.ERF_F64_NUMERATOR) / polynomial(square, c.ERF_F64_DENOMINATOR)


def _erfc_from_one(x: Tensor) -> Tensor:
    size, square = abs(x), x * x
    gauss = exp(-square)
    if x.element is ir.F32:
        inverse = 1 / square
        near, far = polynomial(inverse, c.ERFC_NEAR_F32), polynomial(inverse, c.ERFC_FAR_F32)
        tail = gauss * (1 / size) * where(size < 2, near, far)
    else:
        near = gauss * polynomial(size, c.ERFC_NEAR_F64_NUMERATOR)
        far = gauss * polynomial(size, c.ERFC_FAR_F64_NUMERATOR)
        tail = where(
            size < 8,
            near / polynomial(size, c.ERFC_NEAR_F64_DENOMINATOR),
            far / polynomial(size, c.ERFC_FAR_F64_DENOMINATOR),
        )
    tail = where(square > math.log(x.largest), 0, tail)
    return where(x < 0, 2 - tail, tail)


@rules.real("chlo.erf")
def erf(x: Tensor) -> Tensor:
    if x.element is ir.F64:
        return where(abs(x) < 1, _erf_below_one(x), 1 - _erfc_from_one(x))
    x = clamp(-4, x, 4)
    square = x * x
    numerator = x * polynomial(square, c.ERF_F32_NUMERATOR)
    return clamp(-1, numerator / polynomial(square, c.ERF_F32_DENOMINATOR), 1)


@rules.real("chlo.erfc")
def erfc(x: Tensor) -> Tensor:
    return where(abs(x) < 1, 1 - _erf_below_one(x), _erfc_from_one(x))


@rules.real("chlo.erf_inv")
def erf_inv(x: Tensor) -> Tensor:
    w = -log1p(x * -x)
    root = sqrt(w)
    if x.element is ir.F32:
        center = polynomial(w - 2.5, c.ERF_INV_CENTER_F32)
        factor = where(w < 5, center, polynomial(root - 3, c.ERF_INV_TAIL_F32))
    else:
        center = polynomial(w - 3.125, c.ERF_INV_CENTER_F64)
        shoulder = polynomial(root - 3.25, c.ERF_INV_SHOULDER_F64)
        tail = polynomial(root - 5, c.ERF_INV_TAIL_F64)
        factor = where(w < 6.25, center, where(w < 16, shoulder, tail))
    return where(abs(x).eq(1), math.inf, factor) * x
