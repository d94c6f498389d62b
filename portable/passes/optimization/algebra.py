"""Identities of elementwise ops. Those that NaN, infinity or -0.0 break need `fold-float`."""

from __future__ import annotations

import math

from portable import ir, opset
from portable.opset.dialects import chlo  # noqa: F401 - it declares commutative ops too
from portable.passes import matching
from portable.passes.matching import made_by
from portable.passes.optimization.folding import Folder
from portable.passes.rules import Replacement, Rules

RULES = Rules()

COMMUTATIVE = [name for name, op in opset.OPS.items() if "commutative" in op.traits]
_MIRRORED = {"EQ": "EQ", "NE": "NE", "GE": "LE", "GT": "LT", "LE": "GE", "LT": "GT"}
# The right operand that gives back the left one. As an integer, -1 has every bit set.
_NEUTRAL = {
    "stablehlo.add": -0.0,
    "stablehlo.and": -1,
    "stablehlo.divide": 1,
    "stablehlo.multiply": 1,
    "stablehlo.or": 0,
    "stablehlo.subtract": 0.0,
    "stablehlo.xor": 0,
}
# The right operand that is also the result.
_ABSORBING = {"stablehlo.and": 0, "stablehlo.multiply": 0, "stablehlo.or": -1}


def _is_all(value: ir.Value, number: float) -> bool:
    if (found := matching.splat(value)) is None:
        return False
    element = value.element
    return found == (element.wrap(int(number)) if isinstance(element, ir.IntegerType) else number)


def _has_constant_left_only(op: ir.Op) -> bool:
    return bool(matching.constant(op.operands[0])) and not matching.constant(op.operands[1])


@RULES(*COMMUTATIVE)
def constant_goes_right(b: Folder, op: ir.Op) -> Replacement:
    return b.restate(op, *reversed(op.operands)) if _has_constant_left_only(op) else None


def is_neutral(b: Folder, name: str, value: ir.Value) -> bool:
    """Whether the op of this name, with `value` on its right, gives back its left operand."""
    if name not in _NEUTRAL or not _is_all(value, _NEUTRAL[name]):
        return False
    found = matching.splat(value)
    if not isinstance(found, float) or b.fold_float:
        return True
    return math.copysign(1, found) == math.copysign(1, _NEUTRAL[name])


@RULES(*_NEUTRAL)
def neutral_operand(b: Folder, op: ir.Op) -> Replacement:
    sides = [op.operands, op.operands[::-1]] if op.name in COMMUTATIVE else [op.operands]
    return next((kept for kept, other in sides if is_neutral(b, op.name, other)), None)


@RULES(*_ABSORBING)
def absorbing_operand(b: Folder, op: ir.Op) -> Replacement:
    if b.fold_float or matching.is_integer(op.element):
        return next((v for v in op.operands if _is_all(v, _ABSORBING[op.name])), None)
    return None


@RULES("subtract", "xor")
def cancelled_by_itself(b: Folder, op: ir.Op) -> Replacement:
    lhs, rhs = op.operands
    if lhs is rhs and (b.fold_float or matching.is_integer(op.element)):
        return b.filled(op.type)
    return None


@RULES("compare")
def compared_with_itself(b: Folder, op: ir.Op) -> Replacement:
    lhs, rhs = op.operands
    if lhs is not rhs:
        return None
    # `x != x` is how programs test for NaN, so not even `fold-float` folds it.
    if matching.is_integer(lhs.element) or op.form.enum("compare_type", "") == "TOTALORDER":
        return b.filled(op.type, op.form.enum("comparison_direction") in ("EQ", "GE", "LE"))
    return None


@RULES("compare")
def compared_constant_goes_right(b: Folder, op: ir.Op) -> Replacement:
    if not _has_constant_left_only(op):
        return None
    mirrored = _MIRRORED[op.form.enum("comparison_direction")]
    return b.restate(op, *reversed(op.operands), comparison_direction=mirrored)


@RULES("compare")
def boolean_compared_with_constant(b: Folder, op: ir.Op) -> Replacement:
    lhs, rhs = op.operands
    test = op.form.enum("comparison_direction"), matching.splat(rhs)
    return lhs if lhs.element is ir.I1 and test in (("NE", 0), ("EQ", 1)) else None


@RULES("convert")
def convert_to_same_type(b: Folder, op: ir.Op) -> Replacement:
    return op.operands[0] if op.operands[0].type is op.type else None


@RULES("complex")
def complex_of_own_parts(b: Folder, op: ir.Op) -> Replacement:
    real, imag = made_by(op.operands[0], "real"), made_by(op.operands[1], "imag")
    if real and imag and real.operands == imag.operands:
        return real.operands[0] if real.operands[0].element is op.element else None
    return None


@RULES("real", "imag")
def part_of_complex(b: Folder, op: ir.Op) -> Replacement:
    pair = made_by(op.operands[0], "complex")
    return pair.operands[op.name == "stablehlo.imag"] if pair else None


@RULES("select")
def select_between_equals(b: Folder, op: ir.Op) -> Replacement:
    _, on_true, on_false = op.operands
    return on_true if on_true is on_false else None


@RULES("select")
def select_by_negation(b: Folder, op: ir.Op) -> Replacement:
    predicate, on_true, on_false = op.operands
    broadcast = made_by(predicate, "broadcast_in_dim")
    negation = made_by(broadcast.operands[0] if broadcast else predicate, "not")
    if negation is None or negation.operands[0].type is not negation.type:
        return None
    plain = b.restate(broadcast, *negation.operands) if broadcast else negation.operands
    return b.restate(op, plain[0], on_false, on_true)
