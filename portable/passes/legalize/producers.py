"""The other dialects that producers mix into StableHLO, legalized together."""

from __future__ import annotations

from collections.abc import Callable

from portable import host, ir
from portable.ir.rewriter import without_unused
from portable.opset.dialects.arith import element_of
from portable.passes import chlo, cleanup, float_sizes, foreign, integer_sizes, pipeline
from portable.passes.legalize import (
    arith,
    casts,
    constraints,
    mhlo,
    shape_dialect,
    tensor_dialect,
    variables,
)
from portable.passes.registry import register
from portable.passes.rules import Builder, Replacement, Rules

SIZES = Rules(
    arith.rules, casts.rules, constraints.rules, shape_dialect.rules, tensor_dialect.rules
)


def remove_leftovers(module: ir.Op) -> ir.Op:
    names = shape_dialect.LEFTOVERS
    return without_unused(module, lambda op: op.name in names and bool(op.results))


class _Legalizer(Builder):
    may_keep = True


def _legalized(module: ir.Op, *more: Rules) -> ir.Op:
    """Apply the rules. What has no rule, or does not fit its rule, stays."""
    module = foreign.checked(module)
    tables = (*more, arith.rounding_rules, mhlo.rules, variables.rules(module))
    return _Legalizer(Rules(*tables)).run(module)


def for_refining(module: ir.Op) -> ir.Op:
    return remove_leftovers(_legalized(module, SIZES))


@host.step
def with_integer_sizes(program: ir.Program) -> ir.Program:
    """Compute every size with StableHLO's ops on integers, which is all that runtimes refine."""
    module = for_refining(chlo.legalize_chlo(program.root))
    module = Builder(Rules(float_sizes.RULES, integer_sizes.RULES)).run(module)
    return pipeline.finish(cleanup.remove_dead(module))


def _checked_when_run(b: Builder, op: ir.Op) -> Replacement:
    """StableHLO would clamp an index that is out of range, and has no op for a constraint."""
    if op.name in shape_dialect.CONSTRAINTS:
        shapes = [_as_extents(b, op, value) for value in op.operands]
        return b.keep(ir.make_op(op.name, op.form.attributes, shapes, [op.type], (), op.location))
    return b.keep(op)


def _as_extents(b: Builder, op: ir.Op, value: ir.Value) -> ir.Value:
    if not isinstance(value.type, ir.OpaqueType):
        return value
    shape = casts.cast_in(b, op, value)
    return casts.cast_out(b, op, shape, shape.tensor.with_element(ir.INDEX))


@host.step
def for_running(program: ir.Program) -> ir.Program:
    """Leave only the ops that the interpreter has kernels for, where that can be done."""
    checks = Rules()
    checks("tensor.dim", "tensor.extract", *shape_dialect.CONSTRAINTS)(_checked_when_run)
    legalized = _legalized(program.root, checks, SIZES, mhlo.custom_calls)
    module = remove_leftovers(legalized)
    return pipeline.finish(chlo.legalize_chlo(module))


def _holds_extents(*types: ir.Type) -> bool:
    return all(element_of(type) in (ir.INDEX, ir.I32) for type in types)


def _has_constant_indices(op: ir.Op) -> bool:
    return all(map(casts.constant, op.operands[1:]))


# The ops that libStablehlo's pass takes, and in which cases.
_IN_PASS: dict[str, Callable[[ir.Op], bool]] = {
    "arith.index_cast": lambda op: (
        element_of(op.type) is op.type or _holds_extents(op.operands[0].type, op.type)
    ),
    "arith.muli": lambda op: element_of(op.type) is ir.INDEX,
    "shape.broadcast": lambda op: len(op.operands) == 2,
    "shape.const_shape": lambda op: True,
    "shape.num_elements": lambda op: True,
    "shape.shape_of": lambda op: True,
    "tensor.cast": lambda op: True,
    "tensor.dim": _has_constant_indices,
    "tensor.extract": lambda op: _has_constant_indices(op) and _holds_extents(op.type),
    "tensor.from_elements": lambda op: not op.shape or (len(op.shape), op.element) == (1, ir.INDEX),
}


def _as_in_pass(b: Builder, op: ir.Op) -> Replacement:
    if any(isinstance(type, ir.OpaqueType) for type in (*op.form.operand_types, op.type)):
        return None
    return SIZES.by_name[op.name][-1](b, op) if _IN_PASS[op.name](op) else None


@register("shape-legalize-to-stablehlo")
def legalize_shapes(module: ir.Op) -> ir.Op:
    """Replace shape computations with StableHLO ops on tensors of i32."""
    rules = Rules()
    rules(*_IN_PASS)(_as_in_pass)
    rules(*shape_dialect.SIZED_BY_OPERANDS)(shape_dialect.index_operands)
    module = casts.Narrow(rules).run(foreign.checked(module))
    for op in module.walk():
        must_go = op.form.dialect in ("shape", "tensor") or op.name in _IN_PASS
        if must_go and op.name != "tensor.cast":
            hint = "--expand (expand=True) has one." if op.name in SIZES.by_name else ""
            raise op.error("pass-failed", "this pass has no StableHLO equivalent for it", hint)
    return remove_leftovers(module)
