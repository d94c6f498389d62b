"""Sizes that pass through floats, as `ceil((stop - start) / step)` does for PyTorch's `arange`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from portable import ir
from portable.passes import matching
from portable.passes.rules import Builder, Replacement, Rules

if TYPE_CHECKING:
    from portable.ir.arrays import Array

RULES = Rules()
_MOST_OPS = 64
_MOST_ELEMENTS = 16
# Every runtime rounds these alike.
_EXACT = {
    f"stablehlo.{name}"
    for name in (
        *("abs", "add", "ceil", "divide", "floor", "maximum", "minimum", "multiply", "negate"),
        *("round_nearest_afz", "round_nearest_even", "sqrt", "subtract", "constant"),
        *("broadcast_in_dim", "compare", "concatenate", "convert", "reshape", "select", "slice"),
    )
}


@RULES("convert")
def integer_from_known_floats(b: Builder, op: ir.Op) -> Replacement:
    if not (matching.is_integer(op.element) and isinstance(op.operands[0].element, ir.FloatType)):
        return None
    from portable.ir import arrays

    size = _known(op, {})
    return None if size is None else b.dense(arrays.from_array(size, op.element))


def _known(value: ir.Value, seen: dict[ir.Value, Array | None]) -> Array | None:
    from portable import interpreter

    if value in seen or len(seen) > _MOST_OPS:
        return seen.get(value)
    seen[value] = None
    if not isinstance(value, ir.Op) or not isinstance(type := value.type, ir.TensorType):
        return None
    if not type.is_static or type.size > _MOST_ELEMENTS or matching.requested_accuracy(value.form):
        return None
    if value.name in _EXACT and interpreter.can_evaluate(value):
        operands = [x for v in value.operands if (x := _known(v, seen)) is not None]
        if len(operands) == len(value.operands):
            (seen[value],) = interpreter.evaluate(value, operands)
    return seen[value]
