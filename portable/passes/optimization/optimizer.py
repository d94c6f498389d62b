"""Runs the optimizer's tables over a module."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from itertools import accumulate, chain
from operator import attrgetter

from portable import ir
from portable.ir.rewriter import without_unused
from portable.passes import cleanup, matching
from portable.passes.effects import Effects
from portable.passes.optimization.folding import Folder
from portable.passes.rules import Rules

# A rule's ops are offered to the rules in turn, which could otherwise follow a chain to its start.
_MOST_NESTED_RULES = 12
# Removing dead ops can leave more results unused, which only another round sees.
_MOST_ROUNDS = 3
_ASKED_FOR_USES = ("stablehlo.concatenate", "stablehlo.reduce", "stablehlo.sort")


class Optimizer(Folder):
    """Ops on quantized types are left alone: their parameters depend on the op."""

    may_keep = True

    def __init__(self, rules: Rules, effects: Effects, fold_float: bool, limit: int) -> None:
        super().__init__(rules, effects, fold_float, limit)
        self.uses: dict[ir.Value, int] = {}
        """It counts the uses of the few ops whose rules ask, but not of those that a rule made."""
        self.touches_empty: dict[ir.Form, bool] = {}
        self.edges = functools.cache(_edges)
        self._quantized: dict[ir.Form, bool] = {}
        self._nesting = 0

    def optimize(self, module: ir.Op) -> ir.Op:
        self.uses = _count_uses(module)
        for _ in range(_MOST_ROUNDS):
            unused = _count_unused(self.uses)
            module = self.run(module)
            self.values = {}  # It would keep the last round's ops alive.
            module = without_unused(module, self.effects.is_removable)
            self.uses = _count_uses(module)
            if _count_unused(self.uses) in (0, unused):
                break
        return cleanup.merge_constants(module)

    def needs_visit(self, form: ir.Form) -> bool:
        return form.name in self.rules.by_name or form.name in _ASKED_FOR_USES

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        outer = self.values
        if op.form.name == "func.func":  # Its values are not needed after it.
            self.values = {}
        new = self.copy(op, op.regions and map(self.region, op.regions))
        self.values = outer
        if op.form.name in _ASKED_FOR_USES:
            self.uses.update(zip(new.results, map(self.uses.pop, op.results)))
        return self.emit(new)

    def rewrite(self, op: ir.Op) -> Sequence[ir.Value] | None:
        form = op.form
        if (quantized := self._quantized.get(form)) is None:
            types = form.operand_types + form.result_types
            quantized = self._quantized[form] = matching.is_quantized(form)
            self.touches_empty[form] = any(map(matching.is_empty, types))
        if quantized or self._nesting == _MOST_NESTED_RULES:
            return None
        self._nesting += 1
        replacement = super().rewrite(op)
        self._nesting -= 1
        return replacement


def optimize(module: ir.Op, rules: Rules, fold_float: bool, limit: int, assume_pure: bool) -> ir.Op:
    effects = Effects(module, assume_pure)
    return Optimizer(rules, effects, fold_float, limit).optimize(module)


def _edges(concatenate: ir.Form) -> list[int]:
    """Where its operands start, and where the last ends; empty if their shapes are dynamic."""
    types, axis = list(map(ir.ranked, concatenate.operand_types)), concatenate.integer("dimension")
    is_static = all(type.is_static for type in types)
    return [0, *accumulate(type.shape[axis] for type in types)] if is_static else []


def _count_uses(module: ir.Op) -> dict[ir.Value, int]:
    asked = [op for op in module.walk() if op.form.name in _ASKED_FOR_USES]
    uses = dict.fromkeys([result for op in asked for result in op.results], 0)
    operands = chain.from_iterable(map(attrgetter("operands"), module.walk()))
    for value in filter(uses.__contains__, operands):
        uses[value] += 1
    return uses


def _count_unused(uses: dict[ir.Value, int]) -> int:
    return list(uses.values()).count(0)
