"""Two ops in a row that a compiler gets wrong together, and the barrier that keeps them apart."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from portable import ir
from portable.passes import matching, pipeline
from portable.passes.rules import Builder, Rules


class Fusion(NamedTuple):
    """An op that takes what another has made, perhaps by way of reshapes, transposes or calls."""

    makes: Callable[[ir.Form], bool]
    takes: Callable[[ir.Form], Sequence[int]]
    """It gives the positions of the operands at stake, which for most ops are none."""

    def forms_in(self, program: ir.Program) -> list[ir.Form]:
        """Return the forms of the ops that make such a value. Most programs need no op made."""
        taken = {bulk(form.operand(n)) for form in program.forms for n in self.takes(form)}
        makers = [f for f in program.forms if self.makes(f) and bulk(f.result()) in taken]
        if not makers:
            return []
        made = {op.type for op in self._makers(as_compiled(program).root)}
        return [form for form in makers if form.result() in made]

    def separated(self, program: ir.Program) -> ir.Program:
        module = as_compiled(program).root
        return pipeline.finish(_Separator(self._makers(module)).run(module))

    def _makers(self, module: ir.Op) -> set[ir.Op]:
        operands = [op.operands[n] for op in module.walk() for n in self.takes(op.form)]
        return {op for op in map(_source, operands) if op and self.makes(op.form)}


def as_compiled(program: ir.Program) -> ir.Program:
    """Inline and merge as a compiler does, which shows what follows what."""
    return pipeline.run(program, "inline{default-pipeline=cse}")


def bulk(type: ir.TensorType) -> tuple[ir.Type, int]:
    """Return what a reshape leaves of a type."""
    return type.element, math.prod(type.shape) if type.is_static else ir.DYNAMIC


def _source(value: ir.Value) -> ir.Op | None:
    while mover := matching.made_by(value, "reshape") or matching.made_by(value, "transpose"):
        value = mover.operands[0]
    return ir.producer(value)


class _Separator(Builder):
    def __init__(self, makers: set[ir.Op]) -> None:
        super().__init__(Rules())
        self._makers = makers

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        results = super().visit(op)
        if op not in self._makers:
            return results
        return self.ops("optimization_barrier", *results, types=[op.type])
