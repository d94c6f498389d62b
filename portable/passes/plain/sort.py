"""A stable sort, for a compiler whose sort is not."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.passes.expansion.step import step
from portable.passes.rules import Builder
from portable.passes.tensor import Tensor, iota, tensors


@step("sort", "a sort that breaks ties by position")
def without_ties(b: Builder, op: ir.Op) -> Sequence[ir.Value] | None:
    if not op.form.flag("is_stable"):
        return None
    (comparator,) = op.regions
    places = iota(b, Tensor(b, op.operands[0]).shape, op.form.integer("dimension", -1))

    def goes_first(*values: ir.Value) -> list[ir.Value]:
        pairs, (left, right) = values[:-2], tensors(b, *values[-2:])
        exchanged = [value for pair in zip(pairs[1::2], pairs[::2]) for value in pair]
        (is_before,) = tensors(b, *b.inline(comparator, pairs))
        (is_after,) = tensors(b, *b.inline(comparator, exchanged))
        return [(is_before | (~is_after & (left < right))).value]

    body = b.body([*comparator.argument_types, *[ir.TensorType((), ir.I32)] * 2], goes_first)
    types = [*op.form.result_types, places.value.type]
    ordered = b.restate(op, *op.operands, places.value, types=types, regions=[body], is_stable=None)
    return ordered[:-1]
