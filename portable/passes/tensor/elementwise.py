"""Functions of each element."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.passes.tensor.core import Operand, Size, Tensor, alike, function

atan2, clamp, cos, floor = map(function, ("atan2", "clamp", "cosine", "floor"))
exp, expm1 = function("exponential"), function("exponential_minus_one")
log, log1p = function("log"), function("log_plus_one")
maximum, minimum = function("maximum"), function("minimum")
round_even = function("round_nearest_even")
sign, sin, sqrt, tan, tanh = map(function, ("sign", "sine", "sqrt", "tan", "tanh"))


def smaller(m: Size, n: Size) -> Size:
    """Give the smaller of two sizes, which is static if both are."""
    return min(m, n) if isinstance(m, int) and isinstance(n, int) else minimum(m, n)


def make_complex(real: Operand, imaginary: Operand) -> Tensor:
    x, y = alike(real, imaginary)
    return x.elementwise("complex", x, y, element=ir.ComplexType(x.element))


def is_finite(x: Tensor) -> Tensor:
    if x.is_complex:
        return is_finite(x.real) & is_finite(x.imag)
    return x.elementwise("is_finite", x, element=ir.I1)


def polynomial(x: Tensor, coefficients: Sequence[Operand]) -> Tensor:
    """Evaluate by Horner's rule. The highest power comes first."""
    total = alike(coefficients[0], x)[0]
    for coefficient in coefficients[1:]:
        total = total * x + coefficient
    return total


def halves(x: Tensor) -> tuple[Tensor, Tensor]:
    """Split `x` into two floats with so few digits that their products are exact."""
    assert isinstance(x.element, ir.FloatType)
    digits = x.element.format.mantissa_bits
    high = x.elementwise(
        "reduce_precision",
        x,
        exponent_bits=x.element.width - digits - 1,
        mantissa_bits=(digits - 1) // 2,
    )
    return high, x - high


def compensated_sum(first: Tensor, terms: Sequence[Tensor]) -> Tensor:
    """Add up, with each addition's rounding error added back at the end."""
    total, error = first, first.like(0)
    for term in terms:
        previous, total = total, total + term
        taken = total - previous
        error += (previous - (total - taken)) + (term - taken)
    return total + error
