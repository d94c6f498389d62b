"""Functions as values. No artifact holds these ops, but passes meet them."""

from __future__ import annotations

from collections.abc import Mapping

from portable import ir
from portable.opset.constraints import Broken
from portable.opset.declaration import declare
from portable.opset.functions import function_type

CONSTANT = declare("func.constant", "", "result:any", "value:symbol", syntax="{} $value : results")
CALL_INDIRECT = declare(
    "func.call_indirect",
    "callee:any callee_operands:any*",
    "results:any*",
    syntax="%callee(%callee_operands) {} : callee",
    traits="effects",
)


@CONSTANT.checks_op
def _check_constant(op: ir.Op, symbols: Mapping[str, ir.Op]) -> None:
    name = op.form.symbol("value")
    function = symbols.get(name)
    if function is None or function.name != "func.func":
        raise Broken("", f"@{name} is no function in this module")
    if function_type(function.form) is not op.type:
        raise Broken("", f"@{name} has the type {function_type(function.form)}, not {op.type}")


@CALL_INDIRECT.checks
def _check_call(form: ir.Form) -> None:
    called = ir.FunctionType(form.operand_types[1:], form.result_types)
    if form.operand_types[0] is not called:
        raise Broken("", f"it calls a {form.operand_types[0]} as a {called}")
