"""Computes in integers a size that passes through floats, since no runtime refines floats.

PyTorch's `arange` has `ceil((stop - start) / step)` elements, and its `interpolate` makes
`floor(size * scale)`. Floats hold such numbers exactly, so integers give the same size.
"""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple

from portable import ir
from portable.passes import dynamism, float_sizes, matching
from portable.passes.rules import Builder, Replacement, Rules

RULES = Rules()
_KEEPS_VALUE = ("reshape", "broadcast_in_dim", "convert")
_SCALAR = ir.TensorType((), ir.I64)
_LARGEST_PART = 1 << 20
_MOST_STEPS = 48
_CORRECTIONS = {"ceil": ("LT", 1), "floor": ("GT", -1)}
"""When a quotient is off, as a comparison of its product with the dividend, and by how much."""


class _Ratio(NamedTuple):
    numerator: ir.Value
    denominator: int = 1

    @property
    def is_exact(self) -> bool:
        """Whether a float holds it without rounding."""
        return self.denominator.bit_count() == 1


class _NotExact(Exception):
    """Integers might give another size than floats."""


@RULES("convert")
def size_from_floats(b: Builder, op: ir.Op) -> Replacement:
    (source,) = op.operands
    if not matching.is_integer(op.element) or op.element is ir.I1 or not _is_one_float(source):
        return None
    if not float_sizes.follows_from_sizes(source):
        return None
    try:
        whole = _Integers(b).rounded(source, "towards zero")
    except _NotExact:
        return None
    return b.op("convert", b.op("reshape", whole, type=_SCALAR.with_shape(op.shape)), type=op.type)


def refuse_floats(module: ir.Op) -> None:
    """Refuse a size that still passes through floats."""
    for op in module.walk():
        for operand in op.operands if op.name in dynamism.DYNAMIC_OPS else ():
            steps = float_sizes.steps(operand) if matching.is_integer(operand.element) else None
            if any(isinstance(step.element, ir.FloatType) for step in steps or ()):
                reason = "its size is computed in floats, which no runtime can refine"
                hint = "Make the model static first, with `portable refine`."
                raise op.error("unrepresentable", reason, hint)


def _is_one_float(value: ir.Value) -> bool:
    type = value.type
    is_float = isinstance(type, ir.TensorType) and type.element in (ir.F32, ir.F64)
    return is_float and value.tensor.is_static and value.tensor.size == 1


def _scalar(b: Builder, number: int) -> ir.Value:
    return b.dense(ir.DenseAttr.of_integers([number], ()))


def _constant(value: ir.Value) -> Fraction | None:
    array = float_sizes.known(value)
    if array is None:
        return None
    if not math.isfinite(array.item()):
        raise _NotExact
    number = Fraction(array.item())
    if max(abs(number.numerator), number.denominator) > _LARGEST_PART:
        raise _NotExact
    return number


class _Integers:
    def __init__(self, b: Builder) -> None:
        self.b = b
        self._made: dict[ir.Value, _Ratio] = {}
        self._steps = 0

    def ratio(self, value: ir.Value) -> _Ratio:
        if value not in self._made:
            self._steps += 1
            if self._steps > _MOST_STEPS:
                raise _NotExact
            self._made[value] = self._ratio(value)
        if self._made[value].denominator > _LARGEST_PART:
            raise _NotExact
        return self._made[value]

    def _exact(self, value: ir.Value) -> _Ratio:
        """A float that was rounded may only be made whole next."""
        if not self.ratio(value).is_exact:
            raise _NotExact
        return self.ratio(value)

    def _ratio(self, op: ir.Value) -> _Ratio:
        b = self.b
        if matching.is_integer(op.element) and op.tensor.size == 1:
            scalar = b.op("reshape", op, type=op.tensor.with_shape(()))
            return _Ratio(b.op("convert", scalar, type=_SCALAR))
        if not isinstance(op, ir.Op) or not _is_one_float(op):
            raise _NotExact
        number, name = _constant(op), op.name.removeprefix("stablehlo.")
        if number is not None:
            return _Ratio(_scalar(b, number.numerator), number.denominator)
        if name in _KEEPS_VALUE:
            return self.ratio(op.operands[0])
        if name in ("ceil", "floor"):
            return _Ratio(self.rounded(op.operands[0], name))
        if name == "negate":
            return self._times(self.ratio(op.operands[0]), Fraction(-1))
        if name == "divide" and (divisor := _constant(op.operands[1])):
            return self._times(self._exact(op.operands[0]), 1 / divisor)
        if name not in ("add", "subtract", "multiply", "maximum", "minimum"):
            raise _NotExact
        x, y = map(self._exact, op.operands)
        denominator = x.denominator * y.denominator
        if name != "multiply":
            x, y = self._times(x, Fraction(y.denominator)), self._times(y, Fraction(x.denominator))
        return _Ratio(b.op(name, x.numerator, y.numerator), denominator)

    def _times(self, x: _Ratio, factor: Fraction) -> _Ratio:
        numerator = x.numerator
        if factor.numerator != 1:
            numerator = self.b.op("multiply", numerator, _scalar(self.b, factor.numerator))
        return _Ratio(numerator, x.denominator * factor.denominator)

    def rounded(self, value: ir.Value, how: str) -> ir.Value:
        """StableHLO's division rounds towards zero, so `ceil` and `floor` may need a step more."""
        b = self.b
        fraction = self._of_two_sizes(value)
        if fraction is None:
            x = self.ratio(value)
            if x.denominator == 1:
                return x.numerator
            fraction = x.numerator, _scalar(b, x.denominator)
        numerator, denominator = fraction
        quotient = b.op("divide", numerator, denominator)
        if how not in _CORRECTIONS:
            return quotient
        direction, step = _CORRECTIONS[how]
        whole = b.op("multiply", quotient, denominator)
        is_off = b.op("compare", whole, numerator, comparison_direction=direction)
        return b.op("select", is_off, b.op("add", quotient, _scalar(b, step)), quotient)

    def _of_two_sizes(self, value: ir.Value) -> tuple[ir.Value, ir.Value] | None:
        """Give a division by what is no constant as two integers, the second one positive."""
        division = matching.made_by(value, "divide")
        if division is None or _constant(division.operands[1]) is not None:
            return None
        x, y = map(self._exact, division.operands)
        pair = self._times(x, Fraction(y.denominator)), self._times(y, Fraction(x.denominator))
        sign = self.b.op("sign", y.numerator)
        numerator, denominator = (self.b.op("multiply", part.numerator, sign) for part in pair)
        return numerator, denominator
