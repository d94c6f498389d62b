"""Ops that work on each element by itself.

Narrow floats are computed in f32, where one more rounding cannot change a sum, product or quotient.
Transcendental functions are computed in f64, so that they do not vary with NumPy's SIMD routines.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from portable.interpreter import complex_math
from portable.interpreter.machine import Call
from portable.interpreter.numerics import (
    F64,
    DType,
    bits,
    compact,
    comparable,
    convert,
    float_format,
    kind,
    round_to_odd,
    to_double,
    traits,
    widen,
)
from portable.interpreter.registry import kernel
from portable.ir.arrays import Array

Function = Callable[..., Any]


def apply(function: Function, operands: Sequence[Array], dtype: DType) -> Array:
    """Broadcast operands are not expanded, so a splat gives a splat."""
    shapes = {x.shape for x in operands}
    shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    result = convert(function(*map(compact, operands)), dtype)
    if result.shape == shape:
        return result
    return np.broadcast_to(result, shape) if shape else result.reshape(())


def _wide(function: Function) -> Function:
    return lambda *operands: function(*map(widen, operands))


def _double(function: Function) -> Function:
    return lambda *operands: function(*map(to_double, operands))


def _by_kind(*, integer: Function, real: Function, complex: Function) -> Function:
    table = {"b": integer, "i": integer, "u": integer, "f": real, "c": complex}
    return lambda *operands: table[kind(operands[0])](*operands)


def _integer_divide(lhs: Array, rhs: Array) -> Any:
    """Toward zero. As in XLA, `x / 0` has all bits set and `MIN / -1` wraps."""
    divisor = np.where(rhs == 0, np.ones_like(rhs), rhs)
    return np.where(rhs == 0, ~np.zeros_like(lhs), (lhs - np.fmod(lhs, divisor)) // divisor)


def _integer_remainder(lhs: Array, rhs: Array) -> Any:
    return np.where(rhs == 0, lhs, np.fmod(lhs, rhs))


def _integer_power(base: Array, exponent: Array) -> Any:
    """A negative power is a fraction, and so 0, unless the base is 1 or -1."""
    power = np.power(base, np.where(exponent < 0, exponent & 1, exponent))
    return np.where((exponent < 0) & (np.abs(base) != 1), np.zeros_like(power), power)


def _extreme(ufunc: np.ufunc, on_tie: np.ufunc, wins: np.ufunc) -> Function:
    def real(lhs: Array, rhs: Array) -> Any:
        result, tie = ufunc(lhs, rhs), lhs == rhs
        if not tie.any():
            return result
        # -0.0 is less than 0.0, and they differ in the sign bit alone.
        return np.where(tie, on_tie(bits(lhs), bits(rhs)).view(result.dtype), result)

    def complex(lhs: Array, rhs: Array) -> Any:
        first = np.where(lhs.real == rhs.real, wins(lhs.imag, rhs.imag), wins(lhs.real, rhs.real))
        return np.where(first, lhs, rhs)

    return _wide(_by_kind(integer=ufunc, real=real, complex=complex))


_maximum = _extreme(np.maximum, np.bitwise_and, np.greater)
_minimum = _extreme(np.minimum, np.bitwise_or, np.less)


def _round_away_from_zero(x: Array) -> Any:
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


def _logistic(x: Array) -> Any:
    small = np.exp(-np.abs(x))
    return np.where(x < 0, small, 1.0) / (1 + small)


def _shift(ufunc: np.ufunc) -> Function:
    def shift(lhs: Array, rhs: Array) -> Any:
        raw, amount = bits(lhs), bits(rhs)
        return np.where(amount < traits(lhs.dtype).width, ufunc(raw, amount), np.zeros_like(raw))

    return shift


def _shift_right_arithmetic(lhs: Array, rhs: Array) -> Any:
    width, signed = traits(lhs.dtype).width, f"i{lhs.itemsize}"
    spare = 8 * lhs.itemsize - width
    extended = (bits(lhs) << spare).view(signed) >> spare
    return extended >> np.minimum(bits(rhs), width - 1).astype(signed)


_BITS_SET = np.array([byte.bit_count() for byte in range(256)], np.uint8)


def _popcnt(x: Array) -> Any:
    return _BITS_SET[bits(x).copy()[..., None].view(np.uint8)].sum(-1)


def _count_leading_zeros(x: Array) -> Any:
    smeared = bits(x)
    for shift in (1, 2, 4, 8, 16, 32)[: 2 + x.itemsize.bit_length()]:
        smeared = smeared | smeared >> shift
    return traits(x.dtype).width - _popcnt(smeared)


def _two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """The rounded sum and its exact error (Knuth)."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def _halves(x: Array) -> tuple[Array, Array]:
    scaled = x * (2.0**27 + 1)
    high = scaled - (scaled - x)
    return high, x - high


def _exact_fma(a: float, b: float, c: float) -> float:
    exact = Fraction(a) * Fraction(b) + Fraction(c)
    try:
        return float(exact)
    except OverflowError:
        return math.inf if exact > 0 else -math.inf


def _fma(*operands: Array) -> Any:
    """Rounds once, by Boldo and Melquiond's emulation with rounding to odd."""
    a, b, c = np.broadcast_arrays(*map(to_double, operands))
    product = a * b
    if operands[0].dtype != F64:  # The product is exact.
        return round_to_odd(*_two_sum(product, c))
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    error = (a_high * b_high - product) + a_high * b_low + a_low * b_high + a_low * b_low
    high, low = _two_sum(c, product)
    finite = np.isfinite(a) & np.isfinite(b)
    usual = finite & np.isfinite(c) & (a != 0) & (b != 0)
    result = np.where(usual, high + round_to_odd(*_two_sum(low, error)), product + c)
    result = np.where(finite & np.isinf(c), c, result)
    # Near the ends of the range, the error terms themselves overflow or underflow.
    extreme = usual & (~np.isfinite(result) | (np.abs(product) < 2.0**-900))
    result[extreme] = list(map(_exact_fma, *(x[extreme].tolist() for x in (a, b, c))))
    return result


def _arithmetic(integer: Function, real: Function, complex: Function) -> Function:
    return _by_kind(integer=_wide(integer), real=_wide(real), complex=_double(complex))


def _inexact(real: Function, complex: Function) -> Function:
    return _double(_by_kind(integer=real, real=real, complex=complex))


FUNCTIONS: dict[str, Function] = {
    "abs": _arithmetic(np.abs, np.abs, np.abs),
    "add": _wide(np.add),
    "and": _wide(np.bitwise_and),
    "atan2": _inexact(np.arctan2, complex_math.atan2),
    "cbrt": _inexact(np.cbrt, lambda z: z ** (1 / 3)),
    "ceil": _wide(np.ceil),
    "clamp": lambda low, x, high: _minimum(_maximum(x, low), high),
    "complex": _wide(complex_math.of_parts),
    "convert": lambda x: x,
    "cosine": _double(np.cos),
    "count_leading_zeros": _count_leading_zeros,
    "divide": _arithmetic(_integer_divide, np.divide, complex_math.divide),
    "exp2": _double(np.exp2),
    "exponential": _double(np.exp),
    "exponential_minus_one": _inexact(np.expm1, complex_math.exponential_minus_one),
    "floor": _wide(np.floor),
    "fma": _fma,
    "imag": _wide(np.imag),
    "is_finite": _wide(np.isfinite),
    "log": _double(np.log),
    "log2": _double(np.log2),
    "log_plus_one": _inexact(np.log1p, complex_math.log_plus_one),
    "logistic": _inexact(_logistic, lambda z: complex_math.reciprocal(1 + np.exp(-z))),
    "maximum": _maximum,
    "minimum": _minimum,
    "multiply": _arithmetic(np.multiply, np.multiply, np.multiply),
    "negate": _wide(np.negative),
    "not": _wide(np.invert),
    "or": _wide(np.bitwise_or),
    "popcnt": _popcnt,
    "power": _arithmetic(_integer_power, _double(np.power), complex_math.power),
    "real": _wide(np.real),
    "remainder": _arithmetic(_integer_remainder, np.fmod, complex_math.remainder),
    "round_nearest_afz": _wide(_round_away_from_zero),
    "round_nearest_even": _wide(np.rint),
    "rsqrt": _inexact(lambda x: 1 / np.sqrt(x), lambda z: complex_math.reciprocal(np.sqrt(z))),
    "select": np.where,
    "shift_left": _shift(np.left_shift),
    "shift_right_arithmetic": _shift_right_arithmetic,
    "shift_right_logical": _shift(np.right_shift),
    "sign": _arithmetic(np.sign, lambda x: np.where(x == 0, x, np.sign(x)), complex_math.sign),
    "sine": _double(np.sin),
    "sqrt": _arithmetic(np.sqrt, np.sqrt, np.sqrt),
    "subtract": _wide(np.subtract),
    "tan": _double(np.tan),
    "tanh": _double(np.tanh),
    "xor": _wide(np.bitwise_xor),
}


def _register(name: str, function: Function) -> None:
    kernel(name)(lambda call, *operands: apply(function, operands, call.dtype()))


for _name, _function in FUNCTIONS.items():
    _register(_name, _function)


_DIRECTIONS = {
    "EQ": np.equal,
    "NE": np.not_equal,
    "GE": np.greater_equal,
    "GT": np.greater,
    "LE": np.less_equal,
    "LT": np.less,
}


@kernel("compare")
def compare(call: Call, lhs: Array, rhs: Array) -> Array:
    holds = _DIRECTIONS[call.form.enum("comparison_direction")]
    order = call.form.enum("compare_type", "NOTYPE")
    return apply(
        lambda *both: holds(*[comparable(x, order) for x in both]), [lhs, rhs], call.dtype()
    )


def keep_bits(x: Array, exponent_bits: int, mantissa_bits: int) -> Array:
    """Round to a narrower format that has no subnormals."""
    if float_format(x.dtype).specials != "ieee":
        return convert(keep_bits(widen(x), exponent_bits, mantissa_bits), x.dtype)
    layout, raw = float_format(x.dtype), bits(x)
    if (dropped := layout.mantissa_bits - mantissa_bits) > 0:
        raw = (raw + (raw >> dropped & 1) + ((1 << dropped - 1) - 1)) >> dropped << dropped
    if exponent_bits < layout.exponent_bits:
        ones, reach = (1 << layout.exponent_bits) - 1, (1 << exponent_bits - 1) - 1
        exponent, zero = raw >> layout.mantissa_bits & ones, raw & 1 << layout.width - 1
        raw = np.where(exponent > layout.bias + reach, zero | ones << layout.mantissa_bits, raw)
        raw = np.where(exponent <= layout.bias - reach, zero, raw)
    # A format without a mantissa has no NaN.
    nan = x if mantissa_bits else convert(np.array([np.inf]), x.dtype)
    return np.where(np.isnan(widen(x)), nan, raw.view(x.dtype))


@kernel("reduce_precision")
def reduce_precision(call: Call, x: Array) -> Array:
    widths = call.form.integer("exponent_bits"), call.form.integer("mantissa_bits")
    return apply(lambda x: keep_bits(x, *widths), [x], x.dtype)


@kernel("bitcast_convert", role="delegates")
def bitcast_convert(call: Call, x: Array) -> Array:
    """Where the widths differ, the last dimension holds the parts, least significant first."""
    dtype = call.dtype()
    before, after = traits(x.dtype).width, traits(dtype).width
    if before == after:
        return (bits(x) if before < 8 else x).view(dtype)
    shape = x.shape[:-1] if before < after else (*x.shape, before // after)
    stream = _swapped(np.ascontiguousarray(bits(x) if before < 8 else x).reshape(-1)).view(np.uint8)
    if min(before, after) < 8:
        rows = stream.reshape(-1, x.itemsize)
        single = np.unpackbits(rows, axis=1, count=before, bitorder="little").reshape(-1, after)
        stream = np.packbits(single, axis=1, bitorder="little").reshape(-1)
    return _swapped(stream.view(dtype)).reshape(shape)


def _swapped(x: Array) -> Array:
    """Between this machine's byte order and little-endian."""
    return x if np.little_endian else x.byteswap()
