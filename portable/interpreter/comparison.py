"""Whether two results are equal but for rounding. This is the project's one comparator.

Integers must be equal. Each float is judged by its own magnitude, so that a large element, such as
a masked logit, excuses nothing in the others. An element in which larger numbers have cancelled
keeps their rounding errors, and so gets a further allowance: a measured one if the caller has it,
and otherwise one that follows from the result's ordinary elements.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from portable.interpreter.numerics import float_format, kind, to_double, widen
from portable.ir.arrays import Array

ACROSS_RUNTIMES = 1e-3
"""A tolerance for results of different runtimes, whose functions are approximated differently."""

# Elements that are this many powers of two above all smaller ones are not ordinary.
_GAP = 10


@dataclass(frozen=True)
class Verdict:
    """It is true if the results agree."""

    agrees: bool
    text: str
    """How far apart they are, or where they first differ."""

    def __bool__(self) -> bool:
        return self.agrees


def compare_all(
    first: Sequence[Array], second: Sequence[Array], tolerance: float | None = None
) -> Verdict:
    """Compares two lists of results, and names the first that differs."""
    if len(first) != len(second):
        return Verdict(False, f"there are {len(first)} and {len(second)} results")
    for number, (a, b) in enumerate(zip(first, second)):
        verdict = compare(a, b, tolerance)
        if not verdict:
            return Verdict(False, f"result {number}: {verdict.text}")
    return Verdict(True, "the results agree")


def compare(
    a: Array, b: Array, tolerance: float | None = None, allowance: Array | float | None = None
) -> Verdict:
    """Compares two arrays, element by element. NaN equals NaN, and zero has no sign.

    `tolerance` is relative. By default, rounding may cost the last third of the type's digits.
    `allowance` is a further, absolute error, for all elements or for each.
    """
    a, b = np.asarray(a), np.asarray(b)
    if a.shape != b.shape:
        return Verdict(False, f"the shapes are {a.shape} and {b.shape}")
    if a.dtype != b.dtype:
        return Verdict(False, f"the types are {a.dtype} and {b.dtype}")
    if a.tobytes() == b.tobytes():
        return Verdict(True, "identical")
    wrong = unequal(a, b, tolerance, allowance)
    if not wrong.any():
        return Verdict(True, f"equal but for rounding, {distance(a, b).max():.2g}")
    index = np.unravel_index(wrong.argmax(), wrong.shape)
    count = f"{np.count_nonzero(wrong):,} of {a.size:,} elements differ"
    values = f"{widen(a)[index]!s} and {widen(b)[index]!s}"
    return Verdict(False, f"{count}, first at {list(map(int, index))}: {values}")


def unequal(
    a: Array, b: Array, tolerance: float | None = None, allowance: Array | float | None = None
) -> Array:
    """Marks the elements that `compare` finds to differ, in arrays of one shape and type."""
    wrong = np.array(widen(a) != widen(b))
    if kind(a) not in "fc" or not wrong.any():
        return wrong
    if tolerance is None:
        tolerance = 2 ** (-float_format(a.real.dtype).mantissa_bits * 2 / 3)
    if allowance is None:
        allowance = tolerance * _ordinary_magnitude(np.minimum(_magnitudes(a), _magnitudes(b)))
    # Only the elements that are not equal are looked at, which in a weight may be few.
    x, y = a[wrong], b[wrong]
    allowed = tolerance * np.minimum(_magnitudes(x), _magnitudes(y))
    allowed += np.broadcast_to(allowance, a.shape)[wrong]
    apart = distance(x, y)
    wrong[wrong.copy()] = np.isinf(apart) | (apart > allowed)
    return wrong


def distance(a: Array, b: Array) -> Array:
    """How far apart the elements are. An infinity or NaN is infinitely far from all but itself."""
    x, y = to_double(a), to_double(b)
    with np.errstate(all="ignore"):
        apart = np.abs(x - y)
    is_equal = (x == y) | (np.isnan(x) & np.isnan(y))
    return np.where(is_equal, 0.0, np.where(np.isnan(apart), np.inf, apart))


def _magnitudes(x: Array) -> Array:
    """An element that is not finite has the magnitude 0, and so widens no tolerance."""
    magnitudes = np.abs(to_double(x))
    return np.where(np.isfinite(magnitudes), magnitudes, 0.0)


def _ordinary_magnitude(magnitudes: Array) -> float:
    """The size of the numbers that are likely to have cancelled in a small element.

    Beside elements of about 1, tiny ones are taken for rounding errors. Beside much larger ones,
    elements of about 1 are taken for values, however few they are.
    """
    nonzero = magnitudes[magnitudes > 0]
    if not nonzero.size:
        return 0.0
    exponents = np.maximum(np.frexp(nonzero)[1], 0)
    present = np.flatnonzero(np.bincount(exponents))
    gaps = np.flatnonzero(np.diff(present) > _GAP)
    ordinary = nonzero[exponents <= present[gaps[0]]] if gaps.size else nonzero
    return max(float(np.median(ordinary)), min(float(nonzero.max()), 1.0))
