"""One of the two programs of `diff --run`: runs it, and keeps what its runs have shown."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from portable import ir, passes
from portable.api import running
from portable.api.calling import Way
from portable.errors import PortableError
from portable.interpreter.plan import Tap
from portable.interpreter.values import Value
from portable.ir.arrays import Array
from portable.lazy import cached
from portable.reports.diff.outline import Outline, weight_key

# Made-up inputs can keep a loop from ever ending.
_MOST_STEPS = 1 << 21
# Once a run has ended, another may take this many times as long as the longest.
_SLACK, _FEWEST_STEPS = 20, 20_000
# Running an op costs about as much as touching this many elements.
_WORK_OF_AN_OP = 2000


class Side:
    def __init__(self, way: Way, numbers: Sequence[int | None], is_examined: bool) -> None:
        """`numbers` has, for each parameter, its position among the inputs of both sides."""
        self.way = way
        self._numbers, self._is_examined = numbers, is_examined
        self.work = 0
        """What all runs have cost. It is counted and not timed, so that verdicts repeat."""
        self._longest = 0

    @cached
    def program(self) -> ir.Program:
        """If it is examined, it has no calls, since frameworks cut programs up differently."""
        program = running.legalized(self.way.program)
        if not self._is_examined or not any(form.name == "func.call" for form in program.forms):
            return program
        try:
            return passes.run(program, "inline{default-pipeline=symbol-dce}")
        except PortableError:  # It would grow too large, and so is looked at function by function.
            return program

    @cached
    def outline(self) -> Outline:
        root = self.program.root
        entry = ir.functions(root)[self.way.function.form.string("sym_name")]
        inputs: dict[ir.Value, object] = {}
        fixed: dict[ir.Value, object] = {}
        for feed, argument in zip(self.way.feeds, entry.regions[0].arguments):
            if feed.source == "input":
                inputs[argument] = "input", self._numbers[int(feed.key)]
            elif feed.source == "weight":
                fixed[argument] = weight_key(self.way.weights[feed.key])
            else:
                fixed[argument] = feed.source
        return Outline(root, entry, inputs, fixed)

    def caller(self, values: Sequence[Any], platform: str) -> Callable[[Tap | None], list[Array]]:
        """A function that runs the program on these values, under a tap or none."""
        arguments = self.way.arguments(values, platform)
        return lambda tap: self.way.results(self._run(arguments, tap))

    def _run(self, arguments: Sequence[Any], tap: Tap | None) -> list[Array]:
        steps = 0

        def counting(op: ir.Op, operands: list[Value]) -> list[Value]:
            nonlocal steps
            steps += 1
            self.work += _WORK_OF_AN_OP + sum(x.size for x in operands if isinstance(x, np.ndarray))
            return tap(op, operands) if tap else operands

        most = _MOST_STEPS
        if self._longest:
            most = min(most, _SLACK * self._longest + _FEWEST_STEPS)
        entry = self.way.function.form.string("sym_name")
        try:
            results = running.run_legalized(self.program, arguments, entry, most, tap=counting)
        except PortableError as error:
            if error.code == "limit":
                error.hint = "Compare the outputs of `portable run`, on inputs of your own."
            raise
        self._longest = max(self._longest, steps)
        return results
