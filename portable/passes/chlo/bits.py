"""Ops that depend on how a number is encoded."""

from __future__ import annotations

import math

from portable import ir
from portable.passes import shapes
from portable.passes.chlo.formulas import Formulas, require_ranked
from portable.passes.rules import Builder
from portable.passes.tensor import Tensor, tensors, where

rules = Formulas()


def _equals_infinity(x: Tensor, infinity: float) -> Tensor:
    assert isinstance(x.element, ir.FloatType)
    if x.element.format.specials != "ieee":
        return x.like(False, ir.I1)
    return x.eq(infinity)


rules.real("chlo.is_inf", narrowest=0)(lambda x: _equals_infinity(abs(x), math.inf))
rules.real("chlo.is_pos_inf", narrowest=0)(lambda x: _equals_infinity(x, math.inf))
rules.real("chlo.is_neg_inf", narrowest=0)(lambda x: _equals_infinity(x, -math.inf))


@rules("chlo.next_after")
def next_after(b: Builder, op: ir.Op) -> ir.Value:
    require_ranked(op)
    element = op.element
    if not isinstance(element, ir.FloatType) or element.width % 4 or not element.format.signed:
        raise op.error("pass-failed", f"no signed integer type has the layout of {element}")
    integer = ir.IntegerType(element.width)
    x, y = tensors(b, *op.operands)
    x_bits, y_bits = x.bitcast(integer), y.bitcast(integer)
    x_size, y_size = x_bits & integer.max, y_bits & integer.max
    inward = (x_size > y_size) | ((x_bits ^ y_bits) < 0)
    stepped = where(inward, x_bits - 1, x_bits + 1)
    if element.format.specials == "negative-zero":
        stepped = where(stepped.eq(integer.min), 0, stepped)
    from_zero = where(y_size.eq(0), y_bits, y_bits & integer.min | 1)
    moved = where(x_size.eq(0), from_zero, stepped)
    # Bits, not floats, are compared, so that a target that flushes subnormals still steps them.
    result = where(x_bits.eq(y_bits), y_bits, moved).bitcast(element)
    return shapes.cast(b, where(x.ne(x) | y.ne(y), math.nan, result).value, op.type)


@rules.integer("chlo.mulhi")
def mulhi(x: Tensor, y: Tensor) -> Tensor:
    element = x.element
    assert isinstance(element, ir.IntegerType)
    if element.width < 64:
        wide = ir.IntegerType(2 * element.width, element.sign)
        return (x.to(wide) * y.to(wide) >> element.width).to(element)
    # Long multiplication by halves. The high halves carry the signs, and no sum overflows.
    mask = 0xFFFFFFFF
    x_high, x_low, y_high, y_low = x >> 32, x & mask, y >> 32, y & mask
    first = x_high * y_low + (x_low * y_low >> 32 & mask)
    second = x_low * y_high + (first & mask)
    return x_high * y_high + (first >> 32) + (second >> 32)
