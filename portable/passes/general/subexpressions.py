"""Computes once what a function computes twice."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from portable import ir
from portable.ir.rewriter import Editor, without_unused
from portable.passes.effects import Effects
from portable.passes.registry import register

# XLA cannot compile any other region that uses a value from outside.
_MAY_CAPTURE = ("stablehlo.case", "stablehlo.if", "stablehlo.while", "shape.assuming")


@register("cse")
def merge_equal_ops(module: ir.Op) -> ir.Op:
    """Merge pure ops that have the same operands and attributes, and drop unused ones."""
    effects = Effects(module)
    return _Merger(effects).op(without_unused(module, effects.is_removable))


class _Merger(Editor):
    """Shardings and layouts are attributes, so ops that differ in them stay apart."""

    def __init__(self, effects: Effects) -> None:
        super().__init__()
        self._effects = effects
        self._visible: dict[Hashable, ir.Op] = {}

    def ops(self, old: ir.Region) -> Iterable[ir.Op]:
        visible, before = self._visible, len(self._visible)
        kept = []
        for op in old.ops:
            if op.regions and op.name not in _MAY_CAPTURE:
                self._visible = {}
            new = self.op(op)
            self._visible = visible
            first = visible.setdefault(_structure(new, {}), new) if self._may_merge(new) else new
            if first is new:
                kept.append(new)
            else:
                self.values.update(zip(op.results, first.results))
        while len(visible) > before:
            visible.popitem()
        return kept

    def _may_merge(self, op: ir.Op) -> bool:
        # Shardy wants a constant for each use, so that each can have its own sharding.
        has_results = bool(op.form.result_types)
        return has_results and op.form.name != "sdy.constant" and self._effects.is_removable(op)


def _structure(op: ir.Op, inside: dict[ir.Value, int]) -> Hashable:
    """Gives all of an op but its locations. `inside` numbers the values that its regions define."""
    parts: list[Hashable] = [op if op.form.is_elided else op.form]
    parts += map(inside.get, op.operands, op.operands)
    for region in op.regions:
        parts.append(region.argument_types)
        inside.update({value: n for n, value in enumerate(region.arguments, len(inside))})
        for inner in region.ops:
            parts.append((_structure(inner, inside),))
            inside.update({value: n for n, value in enumerate(inner.results, len(inside))})
    return tuple(parts)
