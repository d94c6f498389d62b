"""What MLIR's canonicalizer does to these dialects. StableHLO itself gives it little to do."""

from __future__ import annotations

from portable import ir
from portable.opset.verifier import PRODUCER_DIALECTS
from portable.passes import foreign, matching
from portable.passes.general.subexpressions import merge_equal_ops
from portable.passes.optimization import control_flow, folding
from portable.passes.optimization.optimizer import optimize
from portable.passes.registry import Option, register
from portable.passes.rules import Builder, Replacement, Rules

_CAST = "builtin.unrealized_conversion_cast"
_RULES = Rules()
_RULES("case")(control_flow.constant_branch)

NO_EFFECT = "no effect here: it steers MLIR's search"


@register(
    "canonicalize",
    Option("cse-between-iterations", False, "also run cse"),
    Option("top-down", True, NO_EFFECT),
    Option("region-simplify", "normal", NO_EFFECT),
    Option("max-iterations", "10", NO_EFFECT),
    Option("max-num-rewrites", "-1", NO_EFFECT),
    Option("test-convergence", False, NO_EFFECT),
    Option("disable-patterns", "", NO_EFFECT),
    Option("enable-patterns", "", NO_EFFECT),
)
def canonicalize(module: ir.Op, cse_between_iterations: bool, **_: object) -> ir.Op:
    """Drop unused ops, merge constants, take a case on a constant, and fold known sizes."""
    rules = _RULES
    if any(form.dialect in PRODUCER_DIALECTS or form.name == _CAST for form in module.forms()):
        from portable.passes.general import scalars

        rules = Rules(rules, scalars.RULES)
    module = optimize(foreign.checked(module), rules, False, folding.ELEMENT_LIMIT, False)
    return merge_equal_ops(module) if cse_between_iterations else module


@_RULES("chlo.constant", "chlo.constant_like")
def static_constant(b: Builder, op: ir.Op) -> Replacement:
    from portable.passes.chlo import broadcasting

    if op.name == "chlo.constant":
        return broadcasting.constant(b, op)
    return broadcasting.constant_like(b, op) if matching.is_static(op.type) else None


@_RULES("func.call_indirect")
def call_of_constant(b: Builder, op: ir.Op) -> Replacement:
    if not (named := ir.producer(op.operands[0])) or named.name != "func.constant":
        return None
    callee = named.form.attributes["value"]
    return b.ops("func.call", *op.operands[1:], types=op.form.result_types, callee=callee)
