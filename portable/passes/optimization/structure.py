"""Ops with regions or several results, tuples, and tensors with no elements."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from portable import ir, opset
from portable.ir.rewriter import Rewriter
from portable.passes import matching
from portable.passes.builder import Replacement, Rules
from portable.passes.matching import made_by
from portable.passes.optimization.algebra import COMMUTATIVE
from portable.passes.optimization.optimizer import Optimizer

RULES = Rules()

_TYPED_FFI = 4
_COMPUTING = [
    name
    for name, declared in opset.OPS.items()
    if name.startswith("stablehlo.") and declared.results and name != "stablehlo.constant"
]


@RULES("get_tuple_element")
def element_of_tuple(b: Optimizer, op: ir.Op) -> Replacement:
    packed = made_by(op.operands[0], "tuple")
    return packed.operands[op.form.integer("index")] if packed else None


@RULES("tuple")
def tuple_of_own_elements(b: Optimizer, op: ir.Op) -> Replacement:
    sources = set()
    for index, value in enumerate(op.operands):
        element = made_by(value, "get_tuple_element")
        if element is None or element.form.integer("index") != index:
            return None
        sources.add(element.operands[0])
    return next((s for s in sources if len(sources) == 1 and s.type is op.type), None)


@RULES("custom_call")
def typed_backend_config(b: Optimizer, op: ir.Op) -> Replacement:
    """Before `backend_config` could be a dictionary, XLA read one from `mhlo.backend_config`."""
    config = op.form.get("mhlo.backend_config", ir.DictAttr)
    if config is None or op.form.attributes.get("backend_config") not in (None, ir.StringAttr("")):
        return None
    # XLA gives the ops that it builds itself from a custom call only the old spelling.
    if op.form.string("call_target_name").startswith(("Approx", "stablehlo.", "mhlo.")):
        return None
    version = ir.IntegerAttr(_TYPED_FFI, ir.I32)
    changes = {"mhlo.backend_config": None, "backend_config": config, "api_version": version}
    return b.emit(ir.Op(op.form.updated(changes), op.operands, (), op.location))


@RULES("reduce")
def reduction_of_no_dimensions(b: Optimizer, op: ir.Op) -> Replacement:
    inputs = op.operands[: len(op.results)]
    promoted = any(value.element is not result.element for value, result in zip(inputs, op.results))
    if op.form.integers("dimensions") or promoted or not b.effects.is_pure(op):
        return None
    if b.fold_float:
        return inputs  # As in libStablehlo, the initial value is taken to be neutral.
    step = matching.reducer(op.regions[0])
    if step is None or step.name not in COMMUTATIVE or not op.tensor.is_static:
        return None
    start = b.op("broadcast_in_dim", op.operands[1], broadcast_dimensions=(), type=op.type)
    return b.op(step.name, inputs[0], start, type=op.type)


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
    runs = input.is_static and input.size and op.form.integers("dimensions")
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
    narrowed = _narrowed(body, both, lanes, ops)
    return _emit_narrowed(b, op, both, lanes, [narrowed])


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
    return _emit_narrowed(
        b, op, lanes, lanes, [_narrowed(comparator, pairs, [0], comparator.ops[:-1])]
    )


@RULES("sort")
def sort_dimension_from_the_front(b: Optimizer, op: ir.Op) -> Replacement:
    if (dimension := op.form.integer("dimension", -1)) >= 0:
        return None
    return b.restate(op, *op.operands, dimension=dimension + op.operands[0].tensor.rank)


@RULES(*_COMPUTING)
def empty_tensors(b: Optimizer, op: ir.Op) -> Replacement:
    """A tensor with no elements is a constant, whatever computed it."""
    form = op.form
    if not b.touches_empty[form] or not b.effects.is_pure(op):
        return None
    if form.result_types and all(map(matching.is_empty, form.result_types)):
        constants = [value for type in form.result_types if (value := b.filled(type))]
        return constants if len(constants) == len(form.result_types) else None
    operands = [
        (matching.is_empty(v.type) and not matching.constant(v) and b.filled(v.type)) or v
        for v in op.operands
    ]
    return b.restate(op, *operands) if tuple(operands) != op.operands else None


@RULES("while")
def loop_invariants(b: Optimizer, op: ir.Op) -> Replacement:
    """A value that a loop carries unchanged is used directly."""
    condition, body = op.regions
    invariant = {
        i: start
        for i, (start, argument, end) in enumerate(zip(op.operands, body.arguments, body.returned))
        if end in (argument, start) and start.type is argument.type is condition.arguments[i].type
    }
    if not invariant:
        return None
    lanes = [i for i in range(len(op.operands)) if i not in invariant]
    regions = [
        _narrowed(condition, lanes, [0], condition.ops[:-1], invariant),
        _narrowed(body, lanes, lanes, body.ops[:-1], invariant),
    ]
    results = _emit_narrowed(b, op, lanes, lanes, regions)
    return [invariant.get(i, result) for i, result in enumerate(results)]


def _broadcast_to_results(b: Optimizer, op: ir.Op, scalars: Sequence[ir.Value]) -> Replacement:
    pairs = list(zip(scalars, op.results))
    if all(
        result.tensor.is_static and scalar.element is result.element for scalar, result in pairs
    ):
        return [b.op("broadcast_in_dim", s, broadcast_dimensions=(), type=r.type) for s, r in pairs]
    return None


def _narrowed(
    region: ir.Region,
    arguments: Iterable[int],
    returned: Iterable[int],
    ops: Sequence[ir.Op],
    replaced: Mapping[int, ir.Value] | None = None,
) -> ir.Region:
    """A copy with only these arguments, ops and results; `replaced` stands in for the others."""
    end = region.ops[-1]
    values = [end.operands[i] for i in returned]
    end = ir.make_op(end.name, end.form.attributes, values, (), (), end.location)
    copier = Rewriter()
    copier.values = {region.arguments[i]: value for i, value in (replaced or {}).items()}
    return copier.region(ir.Region([region.arguments[i] for i in arguments], [*ops, end]))


def _emit_narrowed(
    b: Optimizer, op: ir.Op, operands: Iterable[int], results: list[int], regions: list[ir.Region]
) -> list[ir.Value]:
    """Emit `op` with only these operands and results. Each dropped result stands for itself."""
    types = [op.form.result_types[i] for i in results]
    values = [op.operands[i] for i in operands]
    narrow = b.emit(ir.make_op(op.name, op.form.attributes, values, types, regions, op.location))
    kept = dict(zip(results, narrow))
    return [kept.get(i, result) for i, result in enumerate(op.results)]
