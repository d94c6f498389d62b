"""Reductions and sorts that compute nothing, or more than is used."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.passes import matching
from portable.passes.optimization.algebra import COMMUTATIVE, is_neutral
from portable.passes.optimization.narrowing import emit_narrowed, narrowed_region
from portable.passes.optimization.optimizer import Optimizer
from portable.passes.rules import Replacement, Rules

RULES = Rules()


@RULES("reduce")
def reduction_of_no_dimensions(b: Optimizer, op: ir.Op) -> Replacement:
    inputs = op.operands[: len(op.results)]
    promoted = any(value.element is not result.element for value, result in zip(inputs, op.results))
    if op.form.integers("dimensions") or promoted or not b.effects.is_pure(op):
        return None
    if b.fold_float:
        return inputs  # As in libStablehlo, the initial value is taken to be neutral.
    step = matching.reducer(op.regions[0])
    if step and step.name in COMMUTATIVE and is_neutral(b, step.name, op.operands[1]):
        return inputs
    return None


@RULES("reduce")
def reduction_of_empty(b: Optimizer, op: ir.Op) -> Replacement:
    if not matching.is_empty(op.operands[0].type) or not b.effects.is_pure(op):
        return None
    return _broadcast_to_results(b, op, op.operands[len(op.results) :])


@RULES("reduce")
def reduction_that_ignores_its_inputs(b: Optimizer, op: ir.Op) -> Replacement:
    body, input = op.regions[0], op.operands[0].tensor
    if len(body.ops) > 1 or not set(body.returned).isdisjoint(body.arguments):
        return None
    runs = input.is_static and input.size and not matching.combines_nothing(op)
    return _broadcast_to_results(b, op, body.returned) if runs else None


@RULES("reduce")
def unused_reductions(b: Optimizer, op: ir.Op) -> Replacement:
    count, body = len(op.results), op.regions[0]
    kept = {i for i, result in enumerate(op.results) if b.uses.get(result) != 0}
    if not 0 < len(kept) < count or not b.effects.is_pure(op):
        return None
    # An accumulator that a kept result reads must go on being computed.
    lane_of = {argument: i % count for i, argument in enumerate(body.arguments)}
    needed: set[ir.Value] = set()
    pending = [body.returned[i] for i in kept]
    inside = set(body.ops)
    while pending:
        if (value := pending.pop()) in needed:
            continue
        needed.add(value)
        if isinstance(value, ir.Argument) and value in lane_of:
            kept.add(lane_of[value])
            pending.append(body.returned[lane_of[value]])
        elif (source := ir.producer(value)) in inside and source is not None:
            pending += [operand for inner in source.walk() for operand in inner.operands]
    if len(kept) == count:
        return None
    lanes = sorted(kept)
    both = lanes + [count + i for i in lanes]
    ops = [inner for inner in body.ops[:-1] if not needed.isdisjoint(inner.results)]
    narrowed = narrowed_region(body, both, lanes, ops)
    return emit_narrowed(b, op, both, lanes, [narrowed])


@RULES("sort")
def unused_sort_operands(b: Optimizer, op: ir.Op) -> Replacement:
    unused = [b.uses.get(result) == 0 for result in op.results]
    if not any(unused):
        return None
    comparator = op.regions[0]
    read = {value for outer in comparator.ops for inner in outer.walk() for value in inner.operands}
    lanes = [
        i
        for i in range(len(unused))
        if not unused[i] or not read.isdisjoint(comparator.arguments[2 * i : 2 * i + 2])
    ]
    if not 0 < len(lanes) < len(unused):
        return None
    pairs = [2 * i + side for i in lanes for side in (0, 1)]
    return emit_narrowed(
        b, op, lanes, lanes, [narrowed_region(comparator, pairs, [0], comparator.ops[:-1])]
    )


@RULES("sort")
def sort_dimension_from_the_front(b: Optimizer, op: ir.Op) -> Replacement:
    if (dimension := op.form.integer("dimension", -1)) >= 0:
        return None
    return b.restate(op, *op.operands, dimension=dimension + op.operands[0].tensor.rank)


def _broadcast_to_results(b: Optimizer, op: ir.Op, scalars: Sequence[ir.Value]) -> Replacement:
    pairs = list(zip(scalars, op.results))
    if all(
        result.tensor.is_static and scalar.element is result.element for scalar, result in pairs
    ):
        return [b.op("broadcast_in_dim", s, broadcast_dimensions=(), type=r.type) for s, r in pairs]
    return None
