"""Sizes that pass through floats, as `ceil((stop - start) / step)` does for PyTorch's `arange`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from portable import ir
from portable.passes import matching
from portable.passes.rules import Builder, Replacement, Rules

if TYPE_CHECKING:
    from portable.ir.arrays import Array

RULES = Rules()
_MOST_OPS = 512
_MOST_ELEMENTS = 16
_SIZE = "stablehlo.get_dimension_size"
# Every runtime rounds these alike.
_EXACT = {
    f"stablehlo.{name}"
    for name in (
        *("abs", "add", "ceil", "divide", "floor", "maximum", "minimum", "multiply", "negate"),
        *("round_nearest_afz", "round_nearest_even", "sqrt", "subtract", "constant"),
        *("broadcast_in_dim", "compare", "concatenate", "convert", "reshape", "select", "slice"),
        *("and", "clamp", "not", "or", "remainder", "sign", "xor"),
    )
}


@RULES("convert")
def integer_from_known_floats(b: Builder, op: ir.Op) -> Replacement:
    if not (matching.is_integer(op.element) and isinstance(op.operands[0].element, ir.FloatType)):
        return None
    from portable.ir import arrays

    size = known(op)
    return None if size is None else b.dense(arrays.from_array(size, op.element))


def follows_from_sizes(value: ir.Value) -> bool:
    """Tell whether a small value is computed from constants and the sizes of tensors alone."""
    return steps(value) is not None


def known(value: ir.Value) -> Array | None:
    """Compute a small value, if it follows from constants and static sizes."""
    from portable import interpreter
    from portable.ir import arrays

    found: dict[ir.Value, Array] = {}
    for op in steps(value) or ():
        if op.name == _SIZE:
            size = op.form.operand().shape[op.form.integer("dimension")]
            if size == ir.DYNAMIC:
                return None
            found[op] = arrays.to_array(ir.DenseAttr.of_integers([size], (), op.element))
        elif interpreter.can_evaluate(op):
            (found[op],) = interpreter.evaluate(op, [found[operand] for operand in op.operands])
        else:
            return None
    return found.get(value)


def steps(result: ir.Value) -> list[ir.Op] | None:
    """List the ops that compute a value from constants and sizes, operands first."""
    found: dict[ir.Op, None] = {}
    waiting = [result]
    while waiting:
        op = waiting[-1]
        if not isinstance(op, ir.Op) or len(found) + len(waiting) > _MOST_OPS:
            return None
        is_size = op.name == _SIZE and isinstance(op.operands[0].type, ir.TensorType)
        if not is_size and not _is_small_and_exact(op):
            return None
        unseen = [] if is_size else [value for value in op.operands if value not in found]
        if not unseen:
            found[op] = None
            waiting.pop()
        waiting += unseen[:1]
    return list(found)


def _is_small_and_exact(op: ir.Op) -> bool:
    type = op.type
    if op.name not in _EXACT or matching.requested_accuracy(op.form):
        return False
    return isinstance(type, ir.TensorType) and type.is_static and type.size <= _MOST_ELEMENTS
