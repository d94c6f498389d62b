"""Ops whose operands broadcast as in NumPy, and constants."""

from __future__ import annotations

import functools
import re

from portable import ir
from portable.passes import shapes
from portable.passes.chlo.formulas import require_ranked
from portable.passes.rules import Builder, Rules
from portable.passes.shapes import Dynamic, Size, scalar_attribute

rules = Rules()

_IN_STABLEHLO = (
    "add and atan2 compare complex divide maximum minimum multiply or power remainder select "
    "shift_left shift_right_arithmetic shift_right_logical subtract xor"
)
_PLAIN = {
    **{f"chlo.broadcast_{name}": name for name in _IN_STABLEHLO.split()},
    **{f"chlo.broadcast_{name}": f"chlo.{name}" for name in ("next_after", "polygamma", "zeta")},
}


@rules(*_PLAIN)
def broadcast(b: Builder, op: ir.Op) -> ir.Value:
    require_ranked(op)
    ranks = [value.tensor.rank for value in op.operands]
    rank = max(ranks)
    trailing = tuple(range(rank - min(ranks), rank))
    if min(ranks) < rank and op.form.integers("broadcast_dimensions", trailing) != trailing:
        reason = f"broadcast_dimensions must be {list(trailing)}, as in NumPy"
        raise op.error("pass-failed", reason, "Use broadcast_in_dim for any other alignment.")
    aligned = [[1] * (rank - value.tensor.rank) + shapes.sizes(b, value) for value in op.operands]
    joined = functools.partial(_join, b, op)
    shape = [functools.reduce(joined, sizes) for sizes in zip(*aligned)]
    operands = [
        value
        if own == shape and value.tensor.rank == rank
        else shapes.broadcast(b, value, shape, range(rank - value.tensor.rank, rank))
        for value, own in zip(op.operands, aligned)
    ]
    named = [
        name for name in ("comparison_direction", "compare_type") if name in op.form.attributes
    ]
    attributes = {name: op.form.enum(name) for name in named if op.name.endswith("_compare")}
    return b.op(_PLAIN[op.name], *operands, type=op.type, **attributes)


def _join(b: Builder, op: ir.Op, left: Size, right: Size) -> Size:
    if left == 1 or right == 1:
        return right if left == 1 else left
    if isinstance(left, int) or isinstance(right, int):
        if isinstance(left, int) and isinstance(right, int) and left != right:
            raise op.error("pass-failed", f"the sizes {left} and {right} do not broadcast")
        return left if isinstance(left, int) else right
    if ir.DYNAMIC not in (left.bound, right.bound):  # Bounded dimensions never expand.
        return left if left.bound <= right.bound else right
    # Not the maximum: 1 and 0 broadcast to 0.
    expands = b.op("compare", left.value, shapes.scalar(b, 1), comparison_direction="EQ")
    return Dynamic(b.op("select", expands, right.value, left.value))


@rules("chlo.constant")
def constant(b: Builder, op: ir.Op) -> ir.Value:
    return b.op("constant", value=op.form.attributes["value"], type=op.type)


@rules("chlo.constant_like")
def constant_like(b: Builder, op: ir.Op) -> ir.Value:
    require_ranked(op)
    shape = op.shape if op.tensor.is_static else shapes.sizes(b, op.operands[0])
    return shapes.cast(b, shapes.full(b, _fill_value(op), shape), op.type)


def _fill_value(op: ir.Op) -> ir.DenseAttr:
    match op.form.attributes["value"]:
        case ir.IntegerAttr(bits, element) | ir.FloatAttr(bits, element):
            return ir.DenseAttr.of_integers([bits], (), element)
        case ir.OpaqueAttr(text) if found := re.match(_COMPLEX_NUMBER, text):
            return scalar_attribute(complex(*map(float, found.groups())), op.element)
    raise op.error("pass-failed", "its value is not a number")


_DECIMAL = r"\s*(-?\d+\.?\d*(?:[eE][-+]?\d+)?)\s*"
_COMPLEX_NUMBER = rf"#complex\.number<:\w+ {_DECIMAL},{_DECIMAL}>"
