"""Folds arithmetic on sizes with Python's integers.

NumPy takes longer to import than a small program takes to refine. This takes only numbers that are
not negative and results that fit their type, where no rule of the specification differs from
Python's. The interpreter has the rest, and a test holds the two together.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence

from portable import ir

_COMPARISONS = {
    "EQ": operator.eq,
    "NE": operator.ne,
    "LT": operator.lt,
    "LE": operator.le,
    "GT": operator.gt,
    "GE": operator.ge,
}
OPERATIONS: dict[str, Callable[..., int]] = {
    "stablehlo.add": operator.add,
    "stablehlo.and": operator.and_,
    "stablehlo.convert": int,
    "stablehlo.divide": operator.floordiv,
    "stablehlo.maximum": max,
    "stablehlo.minimum": min,
    "stablehlo.multiply": operator.mul,
    "stablehlo.remainder": operator.mod,
    "stablehlo.select": lambda chosen, on_true, on_false: on_true if chosen else on_false,
    "stablehlo.sign": bool,
    "stablehlo.subtract": operator.sub,
}
_ELEMENTS = (ir.I1, ir.I32, ir.I64)
_MOST_SIZES = 64


def evaluate(op: ir.Op, values: Sequence[ir.DenseAttr]) -> ir.DenseAttr | None:
    """Gives the op's one result, or None to leave the op to the interpreter."""
    if not op.form.is_plain or not all(_holds_sizes(v.tensor) for v in (op, *op.operands)):
        return None
    operands = [dense.integers() for dense in values]
    if any(number < 0 for numbers in operands for number in numbers):
        return None
    result = _computed(op, operands)
    assert isinstance(op.element, ir.IntegerType)
    largest = 1 if op.element is ir.I1 else op.element.max
    if result is None or not all(0 <= number <= largest for number in result):
        return None
    return ir.DenseAttr.of_integers(result, op.shape, op.element)


def _holds_sizes(type: ir.TensorType) -> bool:
    return type.element in _ELEMENTS and type.size <= _MOST_SIZES


def _computed(op: ir.Op, operands: Sequence[Sequence[int]]) -> list[int] | None:
    if op.name in _LISTS:
        are_lists = op.tensor.rank == op.operands[0].tensor.rank == 1
        return _LISTS[op.name](op, *operands) if are_lists else None
    function = OPERATIONS.get(op.name)
    if op.name == "stablehlo.compare":
        function = _COMPARISONS[op.form.enum("comparison_direction")]
    if function is None or any(value.shape != op.shape for value in op.operands):
        return None
    try:
        return list(map(function, *operands))
    except ZeroDivisionError:
        return None


def _concatenate(op: ir.Op, *lists: Sequence[int]) -> list[int]:
    return [number for numbers in lists for number in numbers]


def _slice(op: ir.Op, sizes: Sequence[int]) -> list[int]:
    bounds = (op.form.integers(name)[0] for name in ("start_indices", "limit_indices", "strides"))
    return list(sizes[slice(*bounds)])


def _gather(op: ir.Op, sizes: Sequence[int], indices: Sequence[int]) -> list[int] | None:
    """Takes only the gather that picks one item for each index."""
    numbers = op.form.struct("dimension_numbers")
    picks = numbers.integers("collapsed_slice_dims") == numbers.integers("start_index_map") == (0,)
    if (
        not picks
        or op.form.integers("slice_sizes") != (1,)
        or max(indices, default=0) >= len(sizes)
    ):
        return None
    return [sizes[index] for index in indices]


# These take and give lists of sizes.
_LISTS: dict[str, Callable[..., list[int] | None]] = {
    "stablehlo.concatenate": _concatenate,
    "stablehlo.gather": _gather,
    "stablehlo.slice": _slice,
}
