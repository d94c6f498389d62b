"""Turns the constraints of MLIR's `shape` dialect into the assertions that runtimes check."""

from __future__ import annotations

from portable import ir
from portable.passes import float_sizes, shapes
from portable.passes.legalize import casts, shape_dialect, tensor_dialect
from portable.passes.rules import Builder, Replacement, Rules

rules = Rules()
_NO_BRACES = str.maketrans("{}", "()")
"""In an assertion's message, runtimes take `{4}` for a value's place, and know no escape."""
_TESTS = {
    "shape.cstr_broadcastable": ("shape.is_broadcastable", "the shapes do not broadcast"),
    "shape.cstr_eq": ("shape.shape_eq", "the shapes are not equal"),
}


@rules(*shape_dialect.CONSTRAINTS)
def constraint(b: Builder, op: ir.Op) -> Replacement:
    if op.name not in _TESTS:
        _require(b, op, op.operands[0], op.form.string("msg"))
    elif len(set(op.operands)) > 1:
        test, message = _TESTS[op.name]
        _require(b, op, b.op(test, *op.operands, type=ir.I1), message)
    return b.op("shape.const_witness", passing=ir.TRUE, type=ir.WITNESS)


def _require(b: Builder, op: ir.Op, condition: ir.Value, message: str) -> None:
    holds = casts.cast_in(b, op, condition)
    reason = "it depends on more than sizes, and no runtime can check that"
    casts.require(op, float_sizes.follows_from_sizes(holds), reason)
    _assert(b, holds, message)


@rules("tensor.extract")
def extract_within_bounds(b: Builder, op: ir.Op) -> Replacement:
    """StableHLO would clamp an index that a dynamic size leaves out of range."""
    source, *indices = casts.operands(b, op)
    for axis, index in enumerate(indices):
        if source.shape[axis] == ir.DYNAMIC and float_sizes.follows_from_sizes(index):
            size = b.op("get_dimension_size", source, dimension=axis)
            size = shapes.convert(b, size, index.element)
            is_below = b.op("compare", index, size, comparison_direction="LT")
            _assert(b, is_below, f"an index is out of range in dimension {axis}")
    return tensor_dialect.extract(b, op)


def _assert(b: Builder, holds: ir.Value, message: str) -> None:
    known = float_sizes.known(holds)
    if known is None or not known.all():
        b.ops(
            "custom_call",
            holds,
            types=(),
            call_target_name="shape_assertion",
            has_side_effect=True,
            api_version=2,
            error_message=ir.StringAttr(message.translate(_NO_BRACES)),
        )
