"""Copies of operands, for a compiler that updates them in place without asking who reads them."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence

from portable import ir
from portable.passes import pipeline
from portable.passes.rules import Builder, Rules
from portable.passes.tensor import Tensor, full, where


def with_copies(module: ir.Op, positions: Mapping[ir.Op, Sequence[int]]) -> ir.Program:
    """Give each of these ops a copy of its operands at these positions."""
    return pipeline.finish(_Copier(module, positions).run(module))


class _Copier(Builder):
    def __init__(self, module: ir.Op, positions: Mapping[ir.Op, Sequence[int]]) -> None:
        super().__init__(Rules())
        self._positions = positions
        barriers = sum(op.name == "stablehlo.optimization_barrier" for op in module.walk())
        self._marks = itertools.count(barriers)

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        if op not in self._positions:
            return super().visit(op)
        made = self.copy(op, map(self.region, op.regions))
        self.location, operands = op.location, list(made.operands)
        for position in self._positions[op]:
            operands[position] = self._copy_of(Tensor(self, operands[position])).value
        return self.keep(ir.Op(made.form, tuple(operands), made.regions, op.location))

    def _copy_of(self, x: Tensor) -> Tensor:
        """Each copy hangs on a hidden number of its own, so none is folded or merged away."""
        mark = full(self, [], next(self._marks), ir.I32)
        hidden = mark.elementwise("optimization_barrier", mark)
        return where(hidden.eq(mark), x, hidden.to(x.real_element))
