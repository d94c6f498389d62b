"""The unused arguments of a program, for a runtime that crashes when it is given one."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.ir.entry import entry_function
from portable.passes import pipeline
from portable.passes.rules import Builder, Rules
from portable.passes.tensor import Tensor, full, where


def unused(program: ir.Program) -> list[ir.Value]:
    """Return the arguments of the entry function that have elements, and that no op takes."""
    entry = entry_function(program.root)
    used = {value for op in entry.walk() for value in op.operands}
    return [x for x in entry.regions[0].arguments if x not in used and _has_elements(x)]


def all_used(program: ir.Program) -> ir.Program:
    """Let a result seem to depend on each. A barrier hides that it does not."""
    body = entry_function(program.root).regions[0]
    if not any(map(_has_elements, body.returned)):
        return program
    return pipeline.finish(_User(body.ops[-1], unused(program)).run(program.root))


def _has_elements(value: ir.Value) -> bool:
    return isinstance(value.type, ir.TensorType) and 0 not in value.shape


class _User(Builder):
    def __init__(self, end: ir.Op, arguments: Sequence[ir.Value]) -> None:
        super().__init__(Rules())
        self._end, self._arguments = end, arguments

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        if op is not self._end:
            return super().visit(op)
        self.location, results = op.location, list(self.copy(op, ()).operands)
        position = next(n for n, value in enumerate(results) if _has_elements(value))
        result, true = Tensor(self, results[position]), full(self, [], True, ir.I1)
        hidden = true.elementwise("optimization_barrier", true)
        for argument in self._arguments:
            x = Tensor(self, self.values.get(argument, argument))
            first = x[(0,) * x.rank].real
            result = where(hidden | first.eq(first.like(0)), result, result.like(0))
        results[position] = result.value
        return self.restate(op, *results)
