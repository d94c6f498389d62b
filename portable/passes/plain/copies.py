"""Copies of operands, for a compiler that updates them in place without asking who reads them."""

from __future__ import annotations

import itertools

from portable import ir
from portable.passes.plain.barriers import Places, with_operands_changed
from portable.passes.rules import Builder
from portable.passes.tensor import Tensor, full, where


def with_copies(module: ir.Op, places: Places) -> ir.Program:
    """Each copy hangs on a hidden number of its own, so none is folded or merged away."""
    barriers = sum(op.name == "stablehlo.optimization_barrier" for op in module.walk())
    marks = itertools.count(barriers)

    def copy_of(b: Builder, operand: ir.Value) -> ir.Value:
        x, mark = Tensor(b, operand), full(b, [], next(marks), ir.I32)
        hidden = mark.elementwise("optimization_barrier", mark)
        return where(hidden.eq(mark), x, hidden.to(x.real_element)).value

    return with_operands_changed(module, places, copy_of)
