"""The exponentially scaled modified Bessel function of order one."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.passes.chlo import coefficients as c
from portable.passes.chlo.formulas import Formulas
from portable.passes.tensor import Tensor, sign, sqrt, where

rules = Formulas()


def _chebyshev(x: Tensor, coefficients: Sequence[float]) -> Tensor:
    """Evaluate a Chebyshev series by Clenshaw's recurrence."""
    b0, b1, b2 = x.like(coefficients[0]), x.like(0), x.like(0)
    for coefficient in coefficients[1:]:
        b0, b1, b2 = x * b0 - b1 + coefficient, b0, b1
    return (b0 - b2) * 0.5


@rules.real("chlo.bessel_i1e")
def bessel_i1e(x: Tensor) -> Tensor:
    double, size = x.element is ir.F64, abs(x)
    near = size * _chebyshev(0.5 * size - 2, c.I1E_NEAR_F64 if double else c.I1E_NEAR_F32)
    far = _chebyshev(32 / size - 2, c.I1E_FAR_F64 if double else c.I1E_FAR_F32) / sqrt(size)
    return sign(x) * where(size <= 8, near, far)
