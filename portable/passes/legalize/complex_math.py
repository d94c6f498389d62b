"""Complex functions in real arithmetic, in forms that neither cancel nor overflow."""

from __future__ import annotations

import math
from collections.abc import Sequence

from portable import ir
from portable.passes.chlo.elementary import hypot
from portable.passes.chlo.formulas import Formulas
from portable.passes.matching import is_quantized, requested_accuracy
from portable.passes.registry import register
from portable.passes.rules import Builder
from portable.passes.tensor import (
    Tensor,
    atan2,
    compensated_sum,
    cos,
    exp,
    halves,
    log,
    log1p,
    make_complex,
    maximum,
    minimum,
    sin,
    sqrt,
    where,
)

rules = Formulas()


class _Expander(Builder):
    def rewrite(self, op: ir.Op) -> Sequence[ir.Value] | None:
        stays = op.name not in rules.by_name or requested_accuracy(op.form) or is_quantized(op.form)
        return None if stays else super().rewrite(op)


@register("stablehlo-complex-math-expander")
def expand_complex_math(module: ir.Op) -> ir.Op:
    """Compute complex exponential, log, log_plus_one and sqrt with real ops."""
    return _Expander(rules).run(module)


@rules.complex("exponential")
def complex_exp(z: Tensor) -> Tensor:
    x, y = z.parts()
    size, root = exp(x), exp(x * 0.5)
    # A part can be finite where the size is not.
    real, imaginary = (
        where(size.eq(math.inf), root * t * root, size * t) for t in (cos(y), sin(y))
    )
    return make_complex(real, where(y.eq(0), y, imaginary))


@rules.complex("sqrt")
def complex_sqrt(z: Tensor) -> Tensor:
    """This follows Kahan, "Branch cuts for complex elementary functions" (1987)."""
    x, y = z.parts()
    width, height = abs(x), abs(y)
    size = maximum(width, height)
    tiny = where(size < 2.0**24 / x.largest, x.like(2.0**48), 1)
    root_scale = where(size > x.largest / 4, 0.5, tiny)
    scale = root_scale * root_scale
    large = sqrt((width * scale + hypot(width * scale, height * scale)) * 0.5) / root_scale
    is_infinite = height.eq(math.inf)
    small = where(is_infinite | large.eq(0), height, height / (large + large))
    large = where(is_infinite, height, large)
    imaginary = where(x < 0, large, small)
    is_below = (y < 0) | (1 / y < 0)
    return make_complex(where(x < 0, small, large), where(is_below, -imaginary, imaginary))


def _log_of_size(x: Tensor, y: Tensor, first: Tensor, squared: Sequence[Tensor]) -> Tensor:
    """Give log |x + iy|, where x² + y² - 1 is exactly `first` plus the squares of `squared`."""
    large, small = maximum(abs(x), abs(y)), minimum(abs(x), abs(y))
    ratio = where(large.eq(small), 1, small / large)
    far = log(large) + 0.5 * log1p(ratio * ratio)
    terms = [t for a, b in map(halves, squared) for t in (a * a, (a + a) * b, b * b)]
    return where((large > 0.4) & (large < 4), 0.5 * log1p(compensated_sum(first, terms)), far)


@rules.complex("log")
def complex_log(z: Tensor) -> Tensor:
    x, y = z.parts()
    return make_complex(_log_of_size(x, y, x.like(-1), (x, y)), atan2(y, x))


@rules.complex("log_plus_one")
def complex_log1p(z: Tensor) -> Tensor:
    x, y = z.parts()
    shifted = x + 1
    return make_complex(_log_of_size(shifted, y, x + x, (x, y)), atan2(y, shifted))
