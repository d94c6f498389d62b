"""The spelling of many floats at once: a fast path in front of `ir.floats`."""

from __future__ import annotations

from collections.abc import Callable
from itertools import repeat
from typing import Any

import numpy as np

from portable.ir import floats
from portable.ir.arrays import Array

_AT_ONCE = 1 << 16


def spell(x: Array, layout: floats.Format) -> Array:
    """What `Format.spell` gives for each. The common case is done for all at once."""
    with np.errstate(invalid="ignore"):  # A signalling NaN.
        values = x.astype(float)
    spelled = np.full(len(x), "", object)
    if x.itemsize >= 4:
        (usual,) = np.nonzero(np.isfinite(values) & (values != 0))
        for at in np.array_split(usual, 1 + len(usual) // _AT_ONCE):
            spelled[at] = _usual(x[at], layout.precision)
    for index in np.flatnonzero(spelled == "").tolist():
        spelled[index] = layout.spell(layout.encode(float(values[index])))
    return spelled


def _usual(x: Array, precision: int) -> Array:
    """Empty where the digits would read as an integer."""
    sizes = np.abs(x).astype(float)
    digits, exponents = _decimals(sizes, 6)
    with np.errstate(over="ignore"):
        near = np.abs(digits * 10.0 ** (exponents / 2) * 10.0 ** (exponents / 2) / sizes - 1) < 2e-7
        (short,) = np.nonzero(near | (sizes < np.finfo(x.dtype).tiny))
        texts = np.array(_laid_out(floats.in_short, digits[short], exponents[short]), object)
        reads_back = texts.astype(float).astype(x.dtype) == sizes[short]
    spelled = np.full(len(x), "", object)
    spelled[short[reads_back]] = texts[reads_back]
    rest = spelled == ""
    in_full = _laid_out(floats.in_full, *_decimals(sizes[rest], precision), repeat(precision))
    spelled[rest] = [text if "." in text else "" for text in in_full]
    negative = (x < 0) & (spelled != "")
    spelled[negative] = "-" + spelled[negative]
    return spelled


def _laid_out(layout: Callable[..., str], digits: Array, exponents: Array, *more: Any) -> list[str]:
    return list(map(layout, map(str, digits.tolist()), exponents.tolist(), *more))


def _decimals(sizes: Array, precision: int) -> tuple[Array, Array]:
    """Digits and powers of ten, cut and then rounded as in `ir.floats`."""
    fractions, powers = np.frexp(sizes)
    whole = (fractions * 2**53).astype(np.int64)
    odd, powers = whole // (whole & -whole), powers + np.frexp(whole & -whole)[1] - 54
    exponents = np.minimum(powers, 0)
    numbers = odd.astype(object) * _powers(5, -exponents) << (powers - exponents).astype(object)
    lengths = np.array(list(map(int.bit_length, numbers)), int)
    surplus = np.maximum(lengths - (precision * 196 + 58) // 59, 0) * 59 // 196
    digits = (numbers // _powers(10, surplus)).astype(np.int64)
    extra = np.maximum(np.searchsorted(10 ** np.arange(19), digits, "right") - precision, 0)
    digits, exponents = (digits + 10**extra // 2) // 10**extra, exponents + surplus + extra
    while (ends_in_zero := digits % 10 == 0).any():
        digits, exponents = np.where(ends_in_zero, digits // 10, digits), exponents + ends_in_zero
    return digits, exponents


def _powers(base: int, exponents: Array) -> Array:
    table = np.array([base**n for n in range(exponents.max(initial=0) + 1)], object)
    powers: Array = table[exponents]
    return powers
