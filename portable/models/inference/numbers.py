"""The small tensors of integers in which a program computes its sizes."""

from __future__ import annotations

import functools
import random
from collections import deque
from collections.abc import Callable, Sequence

from portable import ir
from portable.models.inference.known import Known
from portable.models.sizes import Size, maximum, minimum
from portable.passes import matching

_MOST_ELEMENTS = 64
_ZERO, _ONE = Size.of(0), Size.of(1)
_MOVES = ("stablehlo.reshape", "stablehlo.slice", "builtin.unrealized_conversion_cast")
_TRIALS = 48


def _at_least(a: Size, b: Size) -> Size:
    """A truth value is 0 or 1."""
    return minimum(maximum(a - b + 1, _ZERO), _ONE)


def _equal(a: Size, b: Size) -> Size:
    return _at_least(a, b) * _at_least(b, a)


def _quotient(a: Size, b: Size) -> Size:
    """StableHLO rounds towards zero. The divisor of a size is taken to keep its sign."""
    if b.bounds[1] < 0:
        return -_quotient(a, -b)
    return maximum(a, _ZERO) // b - maximum(-a, _ZERO) // b


def _remainder(a: Size, b: Size) -> Size:
    if b.bounds[1] < 0:
        return _remainder(a, -b)
    return maximum(a, _ZERO) % b - maximum(-a, _ZERO) % b


_COMPARISONS: dict[str, Callable[[Size, Size], Size]] = {
    "EQ": _equal,
    "NE": lambda a, b: _ONE - _equal(a, b),
    "GE": _at_least,
    "GT": lambda a, b: _at_least(a, b + 1),
    "LE": lambda a, b: _at_least(b, a),
    "LT": lambda a, b: _at_least(b, a + 1),
}
_OF_INTEGERS: dict[str, Callable[..., Size]] = {
    "add": Size.__add__,
    "subtract": Size.__sub__,
    "multiply": Size.__mul__,
    "negate": Size.__neg__,
    "divide": _quotient,
    "remainder": _remainder,
    "maximum": maximum,
    "minimum": minimum,
    "abs": lambda a: maximum(a, -a),
    "sign": lambda a: minimum(maximum(a, -_ONE), _ONE),
    "clamp": lambda low, a, high: minimum(maximum(a, low), high),
    "convert": lambda a: a,
}
_OF_BOOLEANS: dict[str, Callable[..., Size]] = {
    "and": minimum,
    "or": maximum,
    "not": _ONE.__sub__,
    "xor": lambda a, b: maximum(a - b, b - a),
    "convert": lambda a: _ONE - _equal(a, _ZERO),
}


class Arithmetic:
    def __init__(self) -> None:
        self._divisions: deque[tuple[Size, Size]] = deque(maxlen=4)
        """The operands of the latest divisions."""

    def of(self, op: ir.Op, given: Sequence[Known]) -> tuple[Size, ...] | None:
        """Compute the elements of an op's result, if they follow from sizes and constants."""
        type = op.type
        if not isinstance(type, ir.TensorType) or not matching.is_integer(type.element):
            return None
        if not type.is_static or type.size > _MOST_ELEMENTS:
            return None
        if constant := matching.constant(op):
            return tuple(map(Size.of, constant.integers()))
        if op.name == "stablehlo.get_dimension_size":
            size = (given[0].shape or ())[op.form.integer("dimension")]
            return None if size is None else (size,)
        operands = [operand.numbers for operand in given if operand.numbers is not None]
        if not given or len(operands) < len(given):
            return None
        formula = self._formula(op)
        if formula is None:
            return _moved(op, operands)
        columns = [column * type.size if len(column) == 1 else column for column in operands]
        return tuple(map(formula, *columns))

    def _formula(self, op: ir.Op) -> Callable[..., Size] | None:
        name = op.name.removeprefix("stablehlo.")
        if name == "compare":
            return _COMPARISONS[op.form.enum("comparison_direction")]
        if name == "select":
            return self._select
        if name in ("divide", "remainder"):
            return functools.partial(self._divide, _OF_INTEGERS[name])
        return (_OF_BOOLEANS if op.element is ir.I1 else _OF_INTEGERS).get(name)

    def _divide(self, formula: Callable[[Size, Size], Size], a: Size, b: Size) -> Size:
        self._divisions.append((a, b))
        return formula(a, b)

    def _select(self, truth: Size, a: Size, b: Size) -> Size:
        """Producers spell rounding, `max` and `min` with a select. These get their short names."""
        if truth.constant is not None or a == b:
            return b if truth == _ZERO else a
        if truth == _equal(b, _ONE):  # This is how two sizes broadcast.
            return maximum(a, b)
        trials = _trials(truth.variables | a.variables | b.variables)
        wanted = [(a if truth.evaluate(values) else b).evaluate(values) for values in trials]
        candidates = [maximum(a, b), minimum(a, b)]
        for n, d in self._divisions:
            if d.bounds[0] >= 1 and (n.variables | d.variables) <= trials[0].keys():
                candidates += [n // d, (n + d - 1) // d, n % d]
        for candidate in candidates:
            if all(candidate.evaluate(values) == n for values, n in zip(trials, wanted)):
                return candidate
        return b + truth * (a - b)


def _trials(names: set[str]) -> list[dict[str, int]]:
    """Make up values for the variables: small ones, equal ones and ones of every magnitude."""
    draws = random.Random(0)
    equal = [dict.fromkeys(names, size) for size in range(1, 9)]
    return equal + [
        {name: draws.randint(1, 1 << draws.randint(1, 24)) for name in sorted(names)}
        for _ in range(_TRIALS)
    ]


def _moved(op: ir.Op, operands: Sequence[tuple[Size, ...]]) -> tuple[Size, ...] | None:
    """Follow the ops that only rearrange elements, along the first axis."""
    form, first = op.form, operands[0]
    if op.name in _MOVES and len(first) == op.tensor.size:
        return first
    if op.name == "stablehlo.concatenate" and form.integer("dimension") == 0:
        return tuple(size for operand in operands for size in operand)
    if op.name == "stablehlo.broadcast_in_dim":
        mapped = form.integers("broadcast_dimensions")
        if len(first) == 1:
            return first * op.tensor.size
        return first if len(first) == op.tensor.size and list(mapped) == sorted(mapped) else None
    if op.name == "stablehlo.slice" and op.tensor.rank == 1:
        names = "start_indices", "limit_indices", "strides"
        (start,), (limit,), (stride,) = map(form.integers, names)
        return first[start:limit:stride]
    return None
