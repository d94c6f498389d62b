"""Runs the optimizer's tables over a module."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from portable import ir
from portable.passes import cleanup
from portable.passes.builder import Rules
from portable.passes.optimization.folding import Folder

# A rule's ops are offered to the rules in turn, which could otherwise follow a chain to its start.
_MOST_NESTED_RULES = 12
# Removing dead ops can leave more results unused, which only another round sees.
_MOST_ROUNDS = 3
_ASKED_FOR_USES = ("stablehlo.concatenate", "stablehlo.reduce", "stablehlo.sort")


class Optimizer(Folder):
    """One round. Ops on quantized types are left alone: their parameters depend on the op."""

    def __init__(
        self, module: ir.Op, rules: Rules, effects: cleanup.Effects, fold_float: bool, limit: int
    ) -> None:
        super().__init__(rules, effects, fold_float, limit)
        self.uses: dict[ir.Value, int] = {}
        """For results of the few ops whose rules ask. A value that a rule made is not listed."""
        self.changed = False
        self._old_uses = Counter(value for op in module.walk() for value in op.operands)
        self._quantized: dict[ir.Form, bool] = {}
        self._nesting = 0

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        new = self.copy(op, map(self.region, op.regions))
        if op.form.name in _ASKED_FOR_USES:
            for old, result in zip(op.results, new.results):
                self.uses[result] = self._old_uses[old]
        return self.emit(new)

    def rewrite(self, op: ir.Op) -> Sequence[ir.Value] | None:
        form = op.form
        if (quantized := self._quantized.get(form)) is None:
            types = form.operand_types + form.result_types
            quantized = self._quantized[form] = any(map(_is_quantized, types))
        if quantized or self._nesting == _MOST_NESTED_RULES:
            return None
        self._nesting += 1
        replacement = super().rewrite(op)
        self._nesting -= 1
        self.changed |= replacement is not None
        return replacement


def optimize(module: ir.Op, rules: Rules, fold_float: bool, limit: int, assume_pure: bool) -> ir.Op:
    for _ in range(_MOST_ROUNDS):
        effects = cleanup.Effects(module, assume_pure)
        optimizer = Optimizer(module, rules, effects, fold_float, limit)
        module = cleanup.merge_constants(cleanup.remove_dead(optimizer.run(module), assume_pure))
        if not optimizer.changed:
            break
    return module


def _is_quantized(type: ir.Tree) -> bool:
    return isinstance(type, ir.QuantizedType) or any(map(_is_quantized, type.children()))
