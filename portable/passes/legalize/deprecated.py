"""Deprecated ops, as the ops that succeeded them."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir, opset
from portable.passes import shapes
from portable.passes.registry import Option, register
from portable.passes.rules import Builder, Rules
from portable.passes.shapes import scalar_attribute

rules = Rules()
_WITHOUT_SUCCESSOR = ("stablehlo.map", "stablehlo.rng")


@register(
    "stablehlo-legalize-deprecated-ops",
    Option("fail-on-unused", True, "refuse map and rng, which are deprecated with no successor"),
)
def legalize_deprecated(module: ir.Op, fail_on_unused: bool) -> ir.Op:
    """Replace deprecated ops with their successors."""
    for op in module.walk() if fail_on_unused else ():
        if op.name in _WITHOUT_SUCCESSOR:
            hint = "Pass fail-on-unused=false to keep it."
            raise op.error("pass-failed", "it is deprecated, and no op replaces it", hint)
    return Builder(rules).run(module)


@rules("broadcast")
def broadcast(b: Builder, op: ir.Op) -> ir.Value:
    (operand,), added = op.operands, op.form.integers("broadcast_sizes")
    dimensions = range(len(added), op.tensor.rank)
    if op.tensor.is_static:
        return b.op("broadcast_in_dim", operand, type=op.type, broadcast_dimensions=dimensions)
    return shapes.broadcast(b, operand, [*added, *shapes.sizes(b, operand)], dimensions)


@rules("create_token")
def create_token(b: Builder, op: ir.Op) -> ir.Value:
    return b.op("after_all", type=op.type)


@rules("cross-replica-sum")
def cross_replica_sum(b: Builder, op: ir.Op) -> Sequence[ir.Value]:
    total = b.body([ir.TensorType((), op.element)] * 2, lambda x, y: [b.op("add", x, y)])
    groups = op.form.attributes["replica_groups"]
    return b.ops(
        "all_reduce", *op.operands, types=[op.type], regions=[total], replica_groups=groups
    )


def dot_numbers(dot: ir.Op) -> ir.StructAttr:
    """What a `dot` contracts, as `dot_general` spells it."""
    last = dot.form.operand().rank - 1
    return opset.struct(
        "stablehlo.dot", lhs_contracting_dimensions=[last], rhs_contracting_dimensions=[0]
    )


@rules("dot")
def dot(b: Builder, op: ir.Op) -> ir.Value:
    return b.op(
        "dot_general",
        *op.operands,
        type=op.type,
        dot_dimension_numbers=dot_numbers(op),
        precision_config=op.form.attributes.get("precision_config"),
    )


@rules("unary_einsum")
def unary_einsum(b: Builder, op: ir.Op) -> ir.Value:
    (operand,) = op.operands
    if isinstance(operand.element, ir.QuantizedType):
        raise op.error("pass-failed", f"{operand.element} may have no value for one")
    one = shapes.full(b, scalar_attribute(1, operand.element), ())
    config = "," + op.form.string("einsum_config")
    return b.op("einsum", one, operand, type=op.type, einsum_config=config)
