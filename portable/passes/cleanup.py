"""Removes what a module does not need."""

from __future__ import annotations

from portable import ir
from portable.ir.rewriter import remove_unused
from portable.passes.call_graph import is_private, reachable
from portable.passes.effects import Effects


def remove_dead(module: ir.Op, assume_pure: bool = False) -> ir.Op:
    """Drop the pure ops that nothing uses. In place: only for a module that a pass built."""
    remove_unused(module, Effects(module, assume_pure).is_removable)
    return module


def remove_uncalled(module: ir.Op, keep: str = "main") -> ir.Op:
    """Drop the private functions that nothing public reaches. In place, like `remove_dead`."""
    body, functions = module.regions[0], ir.functions(module)
    private = {f for name, f in functions.items() if is_private(f) and name != keep}
    reached = reachable(functions, [op for op in body.ops if op not in private])
    body.ops = [op for op in body.ops if op not in private or op in reached]
    return module


def merge_constants(module: ir.Op) -> ir.Op:
    """Keep one of each constant, at the start of its region. In place, like `remove_dead`."""
    merged: dict[ir.Value, ir.Value] = {}

    def sweep(region: ir.Region) -> None:
        constants: dict[ir.Form, ir.Op] = {}
        others = []
        for op in region.ops:
            if op.form.name == "stablehlo.constant":
                if constants.setdefault(op.form, op) is not op:
                    merged[op] = constants[op.form]
                continue
            others.append(op)
            if not merged.keys().isdisjoint(op.operands):
                op.operands = tuple([merged.get(value, value) for value in op.operands])
            for nested in op.regions:
                sweep(nested)
        region.ops = [*constants.values(), *others]

    sweep(module.regions[0])
    return module
