"""Removes what a module does not need."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from portable import ir
from portable.ir.rewriter import Editor, without_unused
from portable.passes.call_graph import is_private, reachable, references
from portable.passes.effects import Effects

_CONSTANT = "stablehlo.constant"
_DEFINITIONS = ("func.func", "ml_program.global")


def remove_dead(module: ir.Op, assume_pure: bool = False) -> ir.Op:
    """Removes the pure ops that nothing uses."""
    return without_unused(module, Effects(module, assume_pure).is_removable)


def remove_uncalled(module: ir.Op, keep: str = "main") -> ir.Op:
    """Removes the private functions and globals that nothing public reaches."""
    members = module.regions[0].ops
    named = {op.form.string("sym_name"): op for op in members if op.name in _DEFINITIONS}
    kept = {keep, *references([module.form])}
    private = {op for name, op in named.items() if is_private(op) and name not in kept}
    roots = [op for op in members if op not in private and op.name != module.name]
    reached = reachable(named, roots)
    if private <= reached.keys():
        return module
    # Definitions have no results, so no other op changes.
    body = ir.Region((), [op for op in members if op not in private or op in reached])
    return ir.Op(module.form, (), (body,), module.location)


def each_module(module: ir.Op, rewrite: Callable[[ir.Op], ir.Op]) -> ir.Op:
    """Rewrite a module and those inside it, each of which has its own symbols."""
    members = module.regions[0].ops
    new = [each_module(op, rewrite) if op.name == module.name else op for op in members]
    return rewrite(ir.Op(module.form, (), (ir.Region((), new),), module.location))


def merge_constants(module: ir.Op) -> ir.Op:
    """Leaves one of each constant, at the start of its region."""
    return _ConstantMerger().op(module)


class _ConstantMerger(Editor):
    def ops(self, old: ir.Region) -> Iterable[ir.Op]:
        constants: dict[ir.Form, ir.Op] = {}
        others = []
        for op in old.ops:
            if op.form.name == _CONSTANT and not op.form.is_elided:
                self.values[op] = constants.setdefault(op.form, op)
            else:
                others.append(self.op(op))
        return [*constants.values(), *others]
