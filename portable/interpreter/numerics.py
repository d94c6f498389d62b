"""Element types: their bits, their order, and conversions that round once."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from portable import ir
from portable.ir.arrays import Array, dtype_of, element_of

DType: TypeAlias = np.dtype[Any]

F32, F64, I64 = np.dtype(np.float32), np.dtype(np.float64), np.dtype(np.int64)


class Traits(NamedTuple):
    element: ir.Type
    kind: str
    """It is what NumPy has for its own types: b, i, u, f or c."""
    width: int
    wide: DType
    """The narrowest dtype that holds every value and in which NumPy computes well."""


@functools.cache
def traits(dtype: DType) -> Traits:
    element = element_of(dtype)
    width = ir.bit_width(element)
    if isinstance(element, ir.FloatType):
        return Traits(element, "f", width, F32 if width < 32 else dtype)
    if isinstance(element, ir.IntegerType) and 1 < width < 8:
        kind = "u" if element.unsigned else "i"
        return Traits(element, kind, width, np.dtype(f"{kind}1"))
    if isinstance(element, ir.ComplexType):
        return Traits(element, "c", width, np.dtype(np.complex64) if width < 64 else dtype)
    return Traits(element, dtype.kind, width, dtype)


def kind(array: Array) -> str:
    return traits(array.dtype).kind


def float_format(dtype: DType) -> ir.floats.Format:
    element = traits(dtype).element
    assert isinstance(element, ir.FloatType)
    return element.format


def widen(x: Array) -> Array:
    return x.astype(traits(x.dtype).wide, copy=False)


def to_double(x: Array) -> Array:
    return widen(x).astype(np.complex128 if kind(x) == "c" else F64, copy=False)


def to_index(x: Array) -> Array:
    """Convert to i64, saturated far enough from its ends that adding an offset cannot wrap."""
    x = widen(x)
    if x.itemsize == 8:
        most = x.dtype.type(1 << 62)
        x = np.minimum(x, most) if x.dtype.kind == "u" else np.clip(x, -most, most)
    return np.asarray(x, I64)


def integers(x: Array) -> list[int]:
    return list(map(int, widen(x).ravel().tolist()))


def compact(x: Array) -> Array:
    """Give the least that broadcasts back to `x`, but no scalar, which NumPy treats apart."""
    if not x.ndim:
        return x.reshape(1)
    if 0 in x.strides:
        return x[tuple([slice(None if stride else 1) for stride in x.strides])]
    return x


def bits(x: Array) -> Array:
    """View the bits of real elements, as unsigned integers."""
    raw, width = x.view(f"u{x.itemsize}"), traits(x.dtype).width
    return np.asarray(raw & np.uint8((1 << width) - 1)) if width < 8 else raw


def sign_and_magnitude(x: Array) -> tuple[Array, Array]:
    """Split floats in two. The magnitude counts representable values from zero."""
    layout, raw = float_format(x.dtype), bits(x)
    mask = raw.dtype.type((1 << layout.width - layout.signed) - 1)
    return raw > mask, raw & mask


def _total_order(x: Array) -> Array:
    """Give integers that sort as the floats do in IEEE 754's total order."""
    negative, magnitude = sign_and_magnitude(x)
    key = magnitude.astype(f"i{max(x.itemsize, 2)}")
    if float_format(x.dtype).specials == "negative-zero":
        key = np.where(negative & (key == 0), np.int16(1 << 8), key)  # The one NaN is negative.
    return np.where(negative, ~key, key)


def comparable(x: Array, compare_type: str) -> Array:
    """Give what NumPy compares as `compare` does under this `compare_type`."""
    return _total_order(x) if compare_type == "TOTALORDER" and kind(x) == "f" else widen(x)


def has_negative_zero(x: Array) -> bool:
    """NumPy's maximum, minimum and argmax are exact on anything else."""
    if kind(x) != "f":
        return False
    raw = bits(compact(x))
    return bool((raw == raw.dtype.type(1 << traits(x.dtype).width - 1)).any())


def zeros(shape: tuple[int, ...], dtype: DType) -> Array:
    return np.broadcast_to(np.zeros((), dtype), shape)


def convert(x: Array, dtype: DType) -> Array:
    """Integers wrap. Floats round to nearest even, or toward zero and saturate into an integer."""
    if x.dtype == dtype:
        return x
    if not x.ndim or 0 in x.strides:
        few = _convert(compact(x), dtype)
        return np.broadcast_to(few, x.shape) if x.ndim else few.reshape(())
    return _convert(x, dtype)


def _convert(x: Array, dtype: DType) -> Array:
    x, target = widen(x), traits(dtype)
    if x.dtype.kind == "c" and target.kind != "c":
        x = x.real
    if isinstance(target.element, ir.ComplexType) and target.width < 64:
        part = dtype_of(target.element.element)
        return np.stack([_convert(x.real, part), _convert(x.imag, part)], -1).view(dtype)[..., 0]
    if target.kind in "iu" and x.dtype.kind == "f":
        x = _saturate(x, target)
    elif target.kind == "f" and target.width < 32:
        x = _to_odd_single(x)
    return x.astype(target.wide, copy=False).astype(dtype, copy=False)


def _saturate(x: Array, target: Traits) -> Array:
    assert isinstance(target.element, ir.IntegerType)
    least, most = target.element.min, target.element.max
    x, beyond = to_double(x), float(most + 1)
    inside = np.clip(np.where(np.isnan(x), 0.0, x), float(least), np.nextafter(beyond, 0))
    return np.where(x >= beyond, target.wide.type(most), inside.astype(target.wide))


def _to_odd_single(x: Array) -> Array:
    """ml_dtypes rounds through f32. Rounding to odd there keeps that from rounding twice."""
    if x.dtype == F32 or x.itemsize < 4:
        return x
    if x.dtype.kind in "iu" and x.itemsize == 8:
        low = x & 0x7FF
        sticky = np.where(low != 0, (x - low) | 0x800, x)
        x = np.where(np.abs(x.astype(F64)) < 2.0**53, x, sticky)
    double = x.astype(F64, copy=False)
    single = double.astype(F32)
    return round_to_odd(single, double - single)


def round_to_odd(nearest: Array, error: Array) -> Array:
    """Of the two floats around `nearest + error`, take the one whose last bit is set."""
    move = (error != 0) & np.isfinite(error) & (bits(nearest) & 1 == 0)
    toward = np.copysign(np.inf, error).astype(nearest.dtype)
    return np.where(move, np.nextafter(nearest, toward), nearest)
