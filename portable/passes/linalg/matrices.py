"""What the routines share. A matrix is the last two axes of a Tensor; any others are a batch."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from portable import ir
from portable.passes.chlo.elementary import hypot
from portable.passes.tensor import (
    Size,
    Tensor,
    arange,
    clamp,
    fori,
    full,
    iota,
    maximum,
    pad,
    smaller,
    sqrt,
    where,
)

PANEL = 32
"""The blocked routines take this many rows or columns at a time, and the rest in one product."""


def rows(a: Tensor) -> Tensor:
    """Number the rows, in a column that broadcasts against `a`."""
    return iota(a.b, [a.shape[-2], 1], 0)


def columns(a: Tensor) -> Tensor:
    return arange(a.b, a.shape[-1])


def identity(like: Tensor, m: Size, n: Size) -> Tensor:
    """Make identity matrices with the batch and the element type of the matrices `like`."""
    ones = full(like.b, [*like.shape[:-2], m, n], 1, like.element)
    return where(rows(ones).eq(columns(ones)), ones, 0)


def diagonal(a: Tensor) -> Tensor:
    m, n = a.shape[-2:]
    sums = where(rows(a).eq(columns(a)), a, 0).sum(-1)
    return sums[..., : smaller(m, n)]


def hermitian(a: Tensor, lower: bool) -> Tensor:
    """Make a whole matrix of one triangle."""
    i, j = rows(a), columns(a)
    mirrored = where(i > j if lower else i < j, a, a.H)
    return where(i.eq(j), a.real, mirrored) if a.is_complex else mirrored


def magnitude(x: Tensor) -> Tensor:
    """Measure as LAPACK does when it pivots."""
    return abs(x.real) + abs(x.imag) if x.is_complex else abs(x)


def squared(x: Tensor) -> Tensor:
    real, imaginary = x.parts()
    return real * real + imaginary * imaginary if x.is_complex else x * x


def modulus(x: Tensor) -> Tensor:
    """Some runtimes' `abs` of a complex number overflows."""
    return hypot(abs(x.real), abs(x.imag)) if x.is_complex else abs(x)


def scale_for(x: Tensor, axes: int | Sequence[int], wanted: float = 1) -> Tensor:
    """Find the power of two that brings the largest element along `axes` close to `wanted`."""
    parts = maximum(abs(x.real), abs(x.imag)) if x.is_complex else abs(x)
    largest = parts.max(axes, keepdims=True)
    element = largest.element
    assert isinstance(element, ir.FloatType)
    without_mantissa = -(1 << element.format.mantissa_bits)
    power = (largest.bitcast(ir.IntegerType(element.width)) & without_mantissa).bitcast(element)
    # Devices flush subnormal numbers to zero, so both the scale and its inverse must be normal.
    limit = 2.0 ** (element.format.bias - 1)
    return clamp(1 / limit, wanted / power, limit)


def norm(x: Tensor, axis: int) -> Tensor:
    """Give the Euclidean length, with `axis` kept. No square overflows or vanishes."""
    scale = scale_for(x, axis)
    return sqrt(squared(x * scale).sum(axis, keepdims=True)) / scale


def with_nan(x: Tensor, is_lost: Tensor) -> Tensor:
    """Put NaN where `is_lost`, whose axes are the first ones of `x`."""
    nan = x.like(complex(float("nan"), float("nan")))
    return where(is_lost.broadcast_to(x.shape, range(is_lost.rank)), nan, x)


def first_failure(has_failed: Tensor) -> Tensor:
    """Give LAPACK's `info`: the first true place of each vector, counted from 1; or else 0."""
    place = where(has_failed, columns(has_failed) + 1, ir.I32.max).min(-1)
    return where(place.eq(ir.I32.max), 0, place)


def swapped(places: Tensor, i: Tensor, j: Tensor) -> Tensor:
    """Exchange the numbers `i` and `j` among `places`."""
    return where(places.eq(i), j, where(places.eq(j), i, places))


def is_one_panel(n: Size) -> bool:
    return isinstance(n, int) and n <= PANEL


def filling(n: Size) -> Size:
    """Count the rows or columns that are missing from whole panels."""
    return (PANEL - n % PANEL) % PANEL


def padded(a: Tensor, more_rows: Size, more_columns: Size) -> Tensor:
    return pad(pad(a, -2, 0, more_rows), -1, 0, more_columns)


def for_each_panel(n: Size, step: Callable[..., list[Tensor]], *state: Tensor) -> list[Tensor]:
    """Repeat `state = step(start, *state)` for the start of each panel of `n` rows or columns."""
    count = (n + (PANEL - 1)) // PANEL
    return fori(count, lambda index, *state: step(index * PANEL, *state), *state)
