"""The values that a compiler can work out beforehand, and then moves out of their function."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from portable import ir
from portable.passes import matching
from portable.passes.plain.barriers import Places, unmoved

_OPAQUE = ("stablehlo.optimization_barrier", "stablehlo.custom_call", "stablehlo.rng")


def known_values(module: ir.Op) -> set[ir.Value]:
    """Return what follows from constants alone, also where a loop only hands it on."""
    known: set[ir.Value] = set()
    for op in module.walk():
        if op.name == "stablehlo.while":
            condition, body = op.regions
            for position, start in enumerate(op.operands):
                if start in known and body.returned[position] is body.arguments[position]:
                    known.update([condition.arguments[position], body.arguments[position]])
        elif not op.regions and op.name not in _OPAQUE and known.issuperset(op.operands):
            known.update(op.results)
    return known


def taken(module: ir.Op, takes: Callable[[ir.Form], Sequence[int]]) -> Places:
    """Find those operands that are known, but for uniform ones, which are filled in where used."""
    known = known_values(module)
    for op in module.walk():
        for position in takes(op.form):
            operand = op.operands[position]
            if operand in known and matching.splat(unmoved(operand)) is None:
                yield op, position


def loops(module: ir.Op) -> Places:
    """Find the first operand of each loop that takes only known values, also from around it."""
    known = known_values(module)
    for loop in module.walk():
        if loop.name == "stablehlo.while" and loop.operands and known.issuperset(loop.operands):
            ops = list(loop.walk())
            own: set[ir.Value] = {value for op in ops for value in op.results}
            own.update(x for op in (loop, *ops) for region in op.regions for x in region.arguments)
            if all(value in own or value in known for op in ops for value in op.operands):
                yield loop, 0


def counted_across_loops(module: ir.Op) -> Places:
    """Find what a loop's body makes of an iota before an inner loop, and uses again after it."""
    known = known_values(module)
    for body in (op.regions[1] for op in module.walk() if op.name == "stablehlo.while"):
        counted: set[ir.Value] = set()
        earlier: set[ir.Value] = set()
        for op in body.ops:
            if op.name == "stablehlo.while":
                earlier |= counted
            elif op.name not in _OPAQUE:
                yield from ((op, n) for n, operand in enumerate(op.operands) if operand in earlier)
            if op.name == "stablehlo.iota" or not counted.isdisjoint(op.operands):
                counted.update(known.intersection(op.results))
