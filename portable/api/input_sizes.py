"""Sizes for the dynamic dimensions of made-up inputs, such that the shape assertions hold.

A framework may store its constraints nowhere but in those assertions, so they are found by trial.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from portable import interpreter, ir
from portable.api.calling import Way
from portable.errors import PortableError
from portable.interpreter.values import as_tensor
from portable.ir.arrays import Array, dtype_of
from portable.models.sizes import Size, parse
from portable.opset.functions import function_type

_USUAL = (*range(1, 18), 20, 24, 32, 48, 64, 96, 128, 256, 512, 1024)
_LARGEST = 1 << 16
_MOST_HINTS = 64
_MOST_TRIALS = 4000
_UNNAMED = "unnamed_"

Types: TypeAlias = Sequence[ir.Type | None]
Choice: TypeAlias = tuple[int, ...]
"""A size for each unknown."""


class Sizes:
    """Makes the types of the parameters of these ways static."""

    def __init__(self, ways: Sequence[Way], types: Types) -> None:
        self._types = types
        self._expressions = [
            _expressions(position, type, parameter.sizes)
            for position, (type, parameter) in enumerate(zip(types, ways[0].parameters))
        ]
        all_sizes = [size for row in self._expressions for size in row.values()]
        self._unknowns = sorted({name for size in all_sizes for name in size.variables})
        self._is_static = not all_sizes
        self._assertions = [_Assertions(way) for way in ways if all_sizes]
        self._failures: dict[Choice, int] = {}
        self._first: Choice | None = None

    @property
    def unknown_count(self) -> int:
        return len(self._unknowns)

    def near(self, size: int) -> Types:
        """Static types whose dynamic sizes are near this one, or else the first that were found."""
        if self._is_static:
            return self._types
        choice = self._search(size)
        choice = self._first if choice is None else choice
        if choice is None:
            reason = "no small sizes were found that the shape assertions allow"
            raise PortableError("bad-arguments", reason, hint="Give --inputs (inputs=).")
        self._first = self._first or choice
        return self._sized(choice)

    def _search(self, size: int) -> Choice | None:
        # Where the wrapper tells sizes apart, unequal ones also show a mix-up of dimensions.
        first = tuple(
            size if name.startswith(_UNNAMED) else size + number % 3
            for number, name in enumerate(self._unknowns)
        )
        guesses = [first]
        if self._first:  # Constraints are mostly lower bounds and multiples.
            guesses += [tuple(n + size for n in self._first), tuple(n * 2 for n in self._first)]
        for guess in guesses:
            if not self._cost(guess):
                return guess
        numbers = {n for check in self._assertions for n in check.numbers if 0 < n <= _LARGEST}
        hints = sorted({hint for n in numbers for hint in (n, n + 1, 2 * n)} - {*_USUAL})
        # The size 1 comes last, since it hides most mistakes.
        candidates = sorted({*_USUAL, *hints[:_MOST_HINTS]}, key=lambda n: (n == 1, abs(n - size)))
        starts = [first, *((candidate,) * len(first) for candidate in candidates)]
        for start in sorted(starts, key=self._cost):
            choice = self._descend(start, candidates)
            if not self._cost(choice):
                return choice
        return None

    def _descend(self, choice: Choice, candidates: Sequence[int]) -> Choice:
        """Changes one size at a time, for as long as that makes fewer assertions fail."""
        while self._cost(choice) and len(self._failures) < _MOST_TRIALS:
            for neighbour in _neighbours(choice, candidates):
                if self._cost(neighbour) < self._cost(choice):
                    choice = neighbour
                    break
            else:
                break
        return choice

    def _cost(self, choice: Choice) -> int:
        if choice not in self._failures:
            if len(self._failures) >= _MOST_TRIALS:
                return _LARGEST
            types = self._sized(choice)
            self._failures[choice] = sum(check.failures(types) for check in self._assertions)
        return self._failures[choice]

    def _sized(self, choice: Choice) -> Types:
        chosen = dict(zip(self._unknowns, choice))
        return [
            _with_sizes(type, {axis: max(size.evaluate(chosen), 0) for axis, size in row.items()})
            for type, row in zip(self._types, self._expressions)
        ]


def _neighbours(choice: Choice, candidates: Sequence[int]) -> Iterator[Choice]:
    for candidate in candidates:
        for index in range(len(choice)):
            yield (*choice[:index], candidate, *choice[index + 1 :])


def _expressions(position: int, type: ir.Type | None, stated: Sequence[object]) -> dict[int, Size]:
    """The size of each dynamic axis. Where none is stated, it is a variable of its own."""
    shape = type.shape if isinstance(type, ir.TensorType) else ()
    named = {axis: size for axis, size in enumerate(stated) if isinstance(size, str)}
    dynamic = [axis for axis, size in enumerate(shape) if size == ir.DYNAMIC]
    return {axis: parse(named.get(axis, f"{_UNNAMED}{position}_{axis}")) for axis in dynamic}


def _with_sizes(type: ir.Type | None, sizes: dict[int, int]) -> ir.Type | None:
    if not sizes or not isinstance(type, ir.TensorType):
        return type
    shape = [sizes.get(axis, size) for axis, size in enumerate(type.shape)]
    for axis, bound in enumerate(type.bounds or ()):
        if bound != ir.DYNAMIC:
            shape[axis] = min(shape[axis], bound)
    return ir.TensorType(shape, type.element)


class _Assertions:
    """A function's assertions alone, as a function that returns their conditions."""

    def __init__(self, way: Way) -> None:
        self._way = way
        body = way.function.regions[0]
        conditions = [
            op.operands[0]
            for op in body.ops
            if op.form.string("call_target_name", "") == "shape_assertion" and op.operands
        ]
        ops = _computing(conditions, body)
        constants = filter(None, (op.form.get("value", ir.DenseAttr) for op in ops))
        self.numbers = {abs(value.integers()[0]) for value in constants if value.type.size == 1}
        """The constants that the conditions use, which hint at the sizes that pass."""
        self._count = len(conditions)
        self._inputs = function_type(way.function.form).inputs
        signature = ir.FunctionType(self._inputs, [value.type for value in conditions])
        form = way.function.form.updated({"function_type": ir.TypeAttr(signature)})
        ending = ir.make_op("func.return", ir.NO_ATTRIBUTES, conditions, ())
        alone = ir.Op(form, (), (ir.Region(body.arguments, [*ops, ending]),))
        root = way.program.root
        functions = [alone if op is way.function else op for op in root.regions[0].ops]
        self._root = ir.Op(root.form, (), (ir.Region((), functions),))

    def failures(self, types: Types) -> int:
        """How many assertions fail on parameters of these types."""
        if not self._count:
            return 0
        arguments = [
            _zeros(own, types[int(feed.key)] if feed.source == "input" else None)
            for feed, own in zip(self._way.feeds, self._inputs)
        ]
        try:
            return sum(not held.all() for held in interpreter.run(self._root, arguments))
        except PortableError:
            return self._count


def _computing(values: Sequence[ir.Value], body: ir.Region) -> list[ir.Op]:
    """The ops of the body on which these values depend, in order."""
    needed, ops = set(values), []
    for op in reversed(body.ops):
        if not needed.isdisjoint(op.results):
            needed.update(op.operands, *map(ir.ops.captured, op.regions))
            ops.append(op)
    return ops[::-1]


def _zeros(own: ir.Type, sized: ir.Type | None) -> Array:
    """An argument of the program's own element type, which takes no memory."""
    tensor = as_tensor(sized or own)
    shape = tensor.shape if isinstance(tensor, ir.TensorType) else ()
    zero = np.zeros((), dtype_of(as_tensor(own).element))
    return np.broadcast_to(zero, [2 if size == ir.DYNAMIC else size for size in shape])
