"""Elementwise ops, for a compiler that gets some of their operands wrong."""

from __future__ import annotations

import math

from portable import ir
from portable.passes import cleanup, matching, pipeline
from portable.passes.expansion.step import step
from portable.passes.rules import Builder, Rules
from portable.passes.tensor import Tensor, floor, is_finite, tensors, where

_RULES, _NARROWING = Rules(), Rules()
_MULTIPLIED_OUT = (-1, 1, 2, 3)
"""A compiler computes these powers without a logarithm."""


def may_raise_negative(op: ir.Op) -> bool:
    """Whether an op is a power of real floats, whose base may be negative."""
    if op.name != "stablehlo.power" or not isinstance(op.element, ir.FloatType):
        return False
    base, exponent = map(matching.splat, op.operands)
    if any(matching.made_by(op.operands[0], name) for name in ("abs", "exponential")):
        return False
    may_be_whole = exponent is None or (exponent % 1 == 0 and exponent not in _MULTIPLIED_OUT)
    return may_be_whole and (base is None or base < 0)


def powers_of_magnitudes(program: ir.Program) -> ir.Program:
    return pipeline.finish(Builder(_RULES).run(program.root))


@_RULES("power")
def _power(b: Builder, op: ir.Op) -> ir.Value | None:
    if not may_raise_negative(op):
        return None
    x, y = tensors(b, *op.operands)
    magnitude = where(y.eq(0) | abs(x).eq(1), x.like(1), abs(x) ** y)
    is_negative = (x < 0) | (1 / x < 0)  # The second finds -0.
    signed = where(is_negative & abs(y % 2).eq(1), -magnitude, magnitude)
    has_no_root = (x < 0) & is_finite(x) & floor(y).ne(y)
    return where(has_no_root, math.nan, signed).value


def with_narrow_constants(program: ir.Program) -> ir.Program:
    """torch-mlir writes each of Python's floats in f64, and converts it where it is used."""
    module = Builder(_NARROWING).run(program.root)
    return pipeline.finish(cleanup.remove_dead(module))


@_NARROWING("convert")
def _narrowed(b: Builder, op: ir.Op) -> ir.Value | None:
    source = op.operands[0]
    while mover := matching.made_by(source, "reshape"):
        source = mover.operands[0]
    dense = matching.constant(source)
    if dense is None or source.element is not ir.F64 or op.element is not ir.F32:
        return None
    from portable.ir import arrays

    values = arrays.to_array(dense).reshape(op.shape)
    return b.constant(values, ir.F32)


@step("reverse", "the same op on signed integers")
def reverse_signed(b: Builder, op: ir.Op) -> ir.Value | None:
    if not (isinstance(op.element, ir.IntegerType) and op.element.unsigned):
        return None
    signed = Tensor(b, op.operands[0]).bitcast(ir.IntegerType(op.element.width)).value
    (made,) = b.restate(op, signed, types=[signed.type])
    return Tensor(b, made).bitcast(op.element).value
