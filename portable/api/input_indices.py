"""Which of a function's integer arguments are indices, and into how many rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from portable import ir
from portable.interpreter.plan import callees
from portable.interpreter.registry import op_names

# An index stays an index through these ops, as an operand of any place or only as the first.
_THROUGH_ALL = op_names(
    "add subtract remainder minimum maximum clamp select concatenate optimization_barrier"
)
_THROUGH_FIRST = op_names(
    "convert reshape dynamic_reshape broadcast_in_dim dynamic_broadcast_in_dim transpose reverse "
    "pad slice dynamic_slice real_dynamic_slice gather dynamic_gather custom_call "
    "sdy.sharding_constraint"
)


def table_sizes(module: ir.Op, function: ir.Op) -> dict[int, int]:
    """For the position of each argument that is an index, the rows of its largest table."""
    functions = ir.functions(module)
    origins: dict[ir.Value, list[ir.Value]] = defaultdict(list)
    lookups: list[tuple[ir.Value, int]] = []
    for op in module.walk():
        lookups += _lookups(op)
        for value, origin in _flows(op, functions):
            if _is_integer(origin):
                origins[value].append(origin)
    rows: dict[ir.Value, int] = {}
    for index, count in sorted(lookups, key=lambda lookup: -lookup[1]):
        pending = [index]
        while pending:
            value = pending.pop()
            if value not in rows:
                rows[value] = count
                pending += origins[value]
    arguments = enumerate(function.regions[0].arguments)
    return {position: rows[value] for position, value in arguments if rows.get(value, 0) > 0}


def _is_integer(value: ir.Value) -> bool:
    if not isinstance(value.type, ir.TensorType):
        return False
    return isinstance(value.element, ir.IntegerType) and value.element is not ir.I1


def _flows(op: ir.Op, functions: dict[str, ir.Op]) -> Iterator[tuple[ir.Value, ir.Value]]:
    """Pairs of a value and one from which it has its indices."""
    if op.name in _THROUGH_ALL:
        yield from ((result, operand) for result in op.results for operand in op.operands)
    elif op.name in _THROUGH_FIRST:
        yield from zip(op.results, op.operands[:1])
    elif op.name == "stablehlo.while":
        yield from zip(op.results, op.operands)
        yield from zip(op.regions[1].arguments, op.operands)
    elif op.name in ("func.call", "stablehlo.composite"):
        callee = functions.get(next(callees(op)))
        if callee and callee.regions[0].ops:
            yield from zip(callee.regions[0].arguments, op.operands)
            yield from zip(op.results, callee.regions[0].returned)


def _lookups(op: ir.Op) -> list[tuple[ir.Value, int]]:
    """The indices that an op takes, each with the size of the dimension that it indexes."""
    if not op.operands or not isinstance(op.operands[0].type, ir.TensorType):
        return []
    shape = op.operands[0].shape
    match op.name.removeprefix("stablehlo."):
        case "gather" | "dynamic_gather":
            dimensions = op.form.struct("dimension_numbers").integers("start_index_map")
            return [(op.operands[1], shape[dimension]) for dimension in dimensions]
        case "scatter":
            numbers = op.form.struct("scatter_dimension_numbers")
            dimensions = numbers.integers("scatter_dims_to_operand_dims")
            indices = op.operands[len(op.results)]
            return [(indices, shape[dimension]) for dimension in dimensions]
        case "dynamic_slice":
            return list(zip(op.operands[1:], shape))
        case "dynamic_update_slice":
            return list(zip(op.operands[2:], shape))
        case "torch_index_select":
            return [(op.operands[1], shape[op.form.integer("dim")])]
        case "compare":  # Against an iota, as in a one-hot encoding or a mask of some length.
            left, right = op.operands
            return [(left, _iota_size(right)), (right, _iota_size(left))]
    return []


def _iota_size(value: ir.Value) -> int:
    """The length of the iota that a value repeats, or else 0."""
    op = ir.ops.producer(value)
    while op and op.name in _THROUGH_FIRST and op.operands:
        op = ir.ops.producer(op.operands[0])
    if op and op.name == "stablehlo.iota":
        return op.shape[op.form.integer("iota_dimension")]
    return 0
