"""Newer forms of collectives."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.passes.builder import Builder
from portable.passes.expansion.step import Steps
from portable.passes.restating import restate

steps = Steps()


@steps("all_gather all_reduce all_to_all", "1.5", "one op for each operand")
@steps("collective_broadcast", "1.20", "one op for each operand")
def several_operands(b: Builder, op: ir.Op) -> Sequence[ir.Value] | None:
    if len(op.operands) == 1 or op.form.flag("has_dynamic_root"):
        return None
    return [
        restate(b, op, [operand], [type], [b.region(region) for region in op.regions])[0]
        for operand, type in zip(op.operands, op.form.result_types)
    ]


@steps("collective_broadcast", "0.16", "a tree of collective_permute")
def broadcast(b: Builder, op: ir.Op) -> ir.Value | None:
    """Each round doubles the processes that have the value. Those in no group get zeros."""
    table = op.form.get("replica_groups", ir.DenseAttr)
    if not table or not table.type.size or len(op.operands) != 1 or len(op.results) != 1:
        return None
    ids, width = table.integers(), table.type.shape[1]
    groups = [[i for i in ids[row : row + width] if i >= 0] for row in range(0, len(ids), width)]
    channel = op.form.attributes.get("channel_handle")

    def permute(value: ir.Value, pairs: list[tuple[int, int]]) -> ir.Value:
        return b.op("collective_permute", value, source_target_pairs=pairs, channel_handle=channel)

    value = permute(op.operands[0], [(group[0], group[0]) for group in groups if group])
    for reached in (1 << level for level in range((width - 1).bit_length())):
        pairs = [pair for group in groups for pair in zip(group[:reached], group[reached:])]
        is_target = permute(b.constant(True, ir.I1), pairs)
        value = b.op("select", is_target, permute(value, pairs), value)
    return value
