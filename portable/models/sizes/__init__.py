"""Symbolic sizes, as JAX writes them: `b`, `2*b + 1`, `floordiv(t, 2)`."""

from portable.models.sizes.equations import Constraint, solve
from portable.models.sizes.expressions import (
    FUNCTIONS,
    LARGEST,
    OLD_FUNCTIONS,
    Size,
    maximum,
    minimum,
)
from portable.models.sizes.parsing import parse, parse_shape

__all__ = [
    "FUNCTIONS",
    "LARGEST",
    "OLD_FUNCTIONS",
    "Constraint",
    "Size",
    "maximum",
    "minimum",
    "parse",
    "parse_shape",
    "solve",
]
