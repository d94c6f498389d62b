"""`@shape_assertion`, the custom call with which JAX guards symbolic shapes."""

from __future__ import annotations

from portable import ir
from portable.errors import PortableError
from portable.ir.locations import describe
from portable.opset.assertions import MESSAGE_FIELD, assertion_message
from portable.passes import matching
from portable.passes.rules import Builder, Replacement, Rules

_ATTRIBUTES = (
    "api_version",
    "backend_config",
    "call_target_name",
    "error_message",
    "has_side_effect",
)
_MOST_VALUES = 32

CHECK_CONSTANT = Rules()
"""Checks the assertions whose operands are constants."""
REFUSE_OTHERS = Rules()
DROP = Rules()


def is_assertion(op: ir.Op) -> bool:
    is_call = op.name == "stablehlo.custom_call"
    return is_call and op.form.string("call_target_name") == "shape_assertion"


@CHECK_CONSTANT("custom_call")
def constant_assertion(b: Builder, op: ir.Op) -> Replacement:
    if not is_assertion(op):
        return None
    if fault := _fault(op):
        raise op.error("pass-failed", f"@shape_assertion {fault}")
    holds, *values = map(matching.splat, op.operands)
    if holds is None:
        return None
    if holds:
        return ()
    message = assertion_message(op.form, ["?" if v is None else str(v) for v in values])
    raise PortableError("shape-assertion", message, describe(op.location))


@REFUSE_OTHERS("custom_call")
def undecided_assertion(b: Builder, op: ir.Op) -> Replacement:
    if is_assertion(op):
        reason = "the condition of this @shape_assertion is not a constant"
        raise op.error("pass-failed", reason, "Run stablehlo-refine-shapes first.")
    return None


@DROP("custom_call")
def unchecked_assertion(b: Builder, op: ir.Op) -> Replacement:
    return () if is_assertion(op) and not op.results else None


def _fault(op: ir.Op) -> str:
    form, count = op.form, len(op.operands) - 1
    if form.operand_types[:1] != (ir.TensorType((), ir.I1),) or op.results:
        return "takes a tensor<i1> first, and has no results"
    scalars = ir.TensorType((), ir.I32), ir.TensorType((), ir.I64)
    if count > _MOST_VALUES or any(type not in scalars for type in form.operand_types[1:]):
        return f"formats at most {_MOST_VALUES} values, each a tensor<i32> or a tensor<i64>"
    if unknown := [name for name in form.attributes if name not in _ATTRIBUTES]:
        return f"does not take the attribute '{unknown[0]}'"
    if form.attributes.get("backend_config") not in (None, ir.StringAttr(""), ir.NO_ATTRIBUTES):
        return "takes no backend_config"
    if (message := form.get("error_message", ir.StringAttr)) is None:
        return "needs an error_message"
    for field in MESSAGE_FIELD.finditer(message.value):
        if field[1] is not None and not 0 <= int(field[1]) < count:
            return f"has {field[0]} in its message, but only {count} values"
    return ""
