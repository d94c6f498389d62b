"""The bound of an inner loop, for a compiler that crashes when it moves that out of the loop."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.passes import matching, pipeline
from portable.passes.plain.fusions import as_compiled
from portable.passes.rules import Builder, Rules

_WHILE = "stablehlo.while"


def with_computed_bounds(program: ir.Program) -> list[ir.Form]:
    """Return the forms of all loops, if one inside another has a bound that is no constant."""
    loops = [form for form in program.forms if form.name == _WHILE]
    may_nest = loops and sum(op.name == _WHILE for op in program.root.walk()) > 1
    return loops if may_nest and _bounds(as_compiled(program).root) else []


def pinned(program: ir.Program) -> ir.Program:
    """Pass each such bound through a barrier in every turn of its loop."""
    module = as_compiled(program).root
    return pipeline.finish(_Pinner(_bounds(module)).run(module))


def _bounds(module: ir.Op) -> dict[ir.Op, list[int]]:
    """Return the terminator of each such loop's body, with the positions of the bounds."""
    loops = [op for op in module.walk() if op.name == _WHILE]
    inner = {op for loop in loops for op in loop.walk() if op.name == _WHILE and op is not loop}
    found: dict[ir.Op, list[int]] = {}
    for loop in inner:
        condition, body = loop.regions
        read = {value for op in condition.ops for value in op.operands}
        for position, start in enumerate(loop.operands):
            is_kept = body.returned[position] is body.arguments[position]
            if is_kept and condition.arguments[position] in read and not matching.constant(start):
                found.setdefault(body.ops[-1], []).append(position)
    return found


class _Pinner(Builder):
    def __init__(self, bounds: dict[ir.Op, list[int]]) -> None:
        super().__init__(Rules())
        self._bounds = bounds

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        if op not in self._bounds:
            return super().visit(op)
        self.location, operands = op.location, list(self.copy(op, ()).operands)
        for position in self._bounds[op]:
            bound = operands[position]
            operands[position] = self.op("optimization_barrier", bound, type=bound.type)
        return self.restate(op, *operands)
