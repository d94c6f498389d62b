"""Sorts, for a compiler that runs only the plainest ones rightly."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.opset import library_calls
from portable.passes import matching, shapes
from portable.passes.call_graph import callees
from portable.passes.expansion.step import step
from portable.passes.plain.barriers import Places, compiled
from portable.passes.plain.copies import with_copies
from portable.passes.rules import Builder
from portable.passes.tensor import Tensor, iota, tensors


@step("sort", "a sort that breaks ties by position")
def without_ties(b: Builder, op: ir.Op) -> Sequence[ir.Value] | None:
    if not op.form.flag("is_stable"):
        return None
    (comparator,), count = op.regions, len(op.operands)
    operands = list(op.operands)
    axis = op.form.integer("dimension", -1) % operands[0].tensor.rank
    # An argsort has the positions among its operands already.
    place = next((n for n, x in enumerate(operands) if _are_positions(x, axis)), count)
    if place == count:
        operands.append(iota(b, Tensor(b, operands[0]).shape, axis).value)

    def goes_first(*values: ir.Value) -> list[ir.Value]:
        pairs, (left, right) = values[: 2 * count], tensors(b, *values[2 * place :][:2])
        exchanged = [value for pair in zip(pairs[1::2], pairs[::2]) for value in pair]
        (is_before,) = tensors(b, *b.inline(comparator, pairs))
        (is_after,) = tensors(b, *b.inline(comparator, exchanged))
        return [(is_before | (~is_after & (left < right))).value]

    body = b.body(shapes.comparator_types(operands), goes_first)
    types = [*op.form.result_types, *[x.type for x in operands[count:]]]
    return b.restate(op, *operands, types=types, regions=[body], is_stable=None)[:count]


def shared_positions(module: ir.Op) -> Places:
    """Find the symbolic iotas that are sorted, where a compiler may use them for others too."""
    uses = [(op, n) for op in module.walk() for n, x in enumerate(op.operands) if _is_counted(x)]
    return [place for place in uses if place[0].name == "stablehlo.sort"] if uses[1:] else []


def with_own_positions(program: ir.Program) -> ir.Program:
    module = compiled(program)
    return with_copies(module, shared_positions(module))


def _is_counted(x: ir.Value) -> bool:
    return matching.made_by(x, "dynamic_iota") is not None and not x.tensor.is_static


def _are_positions(x: ir.Value, axis: int) -> bool:
    counting = matching.made_by(x, "iota") or matching.made_by(x, "dynamic_iota")
    is_wide = x.element in (ir.I32, ir.I64)
    return is_wide and counting is not None and counting.form.integer("iota_dimension") == axis


@step("custom_call", "a sort, which is exact")
def exact_top_k(b: Builder, op: ir.Op) -> Sequence[ir.Value] | None:
    """The operands are inputs and as many initial values, which an exact search does not need."""
    inputs, names = op.operands[: len(op.results)], list(callees(op.form))
    axis = library_calls.options(op.form).integer("reduction_dim")
    if len(names) != 1 or not op.results or len(op.operands) != 2 * len(op.results):
        return None
    count = dict(enumerate(op.form.result().shape)).get(axis, ir.DYNAMIC)
    if count == ir.DYNAMIC:
        return None

    def goes_first(*values: ir.Value) -> Sequence[ir.Value]:
        truth = ir.TensorType((), ir.I1)
        return b.ops("func.call", *values, types=[truth], callee=ir.SymbolAttr(names[0]))

    comparator = b.body(shapes.comparator_types(inputs), goes_first)
    ordered = b.ops("sort", *inputs, regions=[comparator], dimension=axis, is_stable=True)
    return [shapes.window(b, x, axis, 0, count) for x in ordered]
