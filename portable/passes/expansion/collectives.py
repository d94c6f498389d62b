"""Newer forms of collectives."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir, limits, opset
from portable.opset import meshes
from portable.opset.constraints import Broken
from portable.passes.expansion.step import Steps
from portable.passes.rules import Builder

steps = Steps()


@steps("all_gather all_reduce all_to_all", "1.5", "one op for each operand")
@steps("collective_reduce", "1.19", "one op for each operand")
@steps("collective_broadcast", "1.20", "one op for each operand")
def several_operands(b: Builder, op: ir.Op) -> Sequence[ir.Value] | None:
    if len(op.operands) == 1 or op.form.flag("has_dynamic_root"):
        return None
    return [
        b.restate(op, operand, types=[type], regions=list(map(b.region, op.regions)))[0]
        for operand, type in zip(op.operands, op.form.result_types)
    ]


def _groups(op: ir.Op) -> list[list[int]]:
    """Of an op that has one operand and a fixed root, without the -1 that pads them; else none."""
    from portable.ir import arrays

    table = op.form.get("replica_groups", ir.DenseAttr)
    if not table or len(op.operands) != 1 or op.form.flag("has_dynamic_root"):
        return []
    limits.MESH_DEVICES.check(table.type.size)
    rows = arrays.to_array(table).tolist() if table.type.size else []
    return list(filter(None, ([id for id in row if id >= 0] for row in rows)))


def _permute(b: Builder, op: ir.Op, value: ir.Value, pairs: list[tuple[int, int]]) -> ir.Value:
    """A process that is no target gets zeros."""
    channel = op.form.attributes.get("channel_handle")
    return b.op("collective_permute", value, source_target_pairs=pairs, channel_handle=channel)


@steps("collective_broadcast", "0.16", "a tree of collective_permute")
def broadcast(b: Builder, op: ir.Op) -> ir.Value | None:
    """Each round doubles the processes that have the value."""
    if not (groups := _groups(op)):
        return None
    value = _permute(b, op, op.operands[0], [(group[0], group[0]) for group in groups])
    for level in range((max(map(len, groups)) - 1).bit_length()):
        pairs = [pair for group in groups for pair in zip(group[: 2**level], group[2**level :])]
        is_target = _permute(b, op, b.constant(True, ir.I1), pairs)
        value = b.op("select", is_target, _permute(b, op, value, pairs), value)
    return value


@steps("collective_reduce", "1.19", "all_reduce, whose result only the root keeps")
def reduce(b: Builder, op: ir.Op) -> ir.Value | None:
    """On a channel, all_reduce groups the processes otherwise."""
    channel = op.form.get("channel_handle", ir.StructAttr)
    if not (groups := _groups(op)) or (channel and channel.integer("handle") > 0):
        return None
    table = op.form.attributes["replica_groups"]
    (total,) = b.ops(
        "all_reduce", *op.operands, types=[op.type], regions=op.regions, replica_groups=table
    )
    return _permute(b, op, total, [(group[0], group[0]) for group in groups])


def mesh_steps(module: ir.Op) -> Steps:
    """They need the module, in which a mesh may be a symbol."""
    declared = Steps()
    names = [name for name, op in opset.OPS.items() if "replica_groups" in op.attributes]

    @declared(" ".join(names), "1.16", "the same op, with its replica groups listed")
    def list_groups(b: Builder, op: ir.Op) -> Sequence[ir.Value] | None:
        if not (axes := op.form.get("replica_groups", ir.StructAttr)):
            return None
        try:
            groups = meshes.replica_groups(axes, module)
        except Broken:  # Such as a mesh that the module does not define.
            return None
        return b.restate(op, *op.operands, replica_groups=groups)

    return declared
