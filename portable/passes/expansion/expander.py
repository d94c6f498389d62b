"""The builder that offers each op the steps that its target calls for, and logs what they did."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial
from typing import Protocol

from portable import ir
from portable.passes.expansion import asynchrony, collectives
from portable.passes.expansion.step import Step
from portable.passes.rules import Builder, Replacement, Rule, Rules
from portable.versions import Version


class Consumer(Protocol):
    """A runtime, which may lack what its version of StableHLO has.

    The ops that replace one are asked about in turn. `origin` is the op of the input that an op
    stands for, which tells on which platforms it runs.
    """

    steps: Sequence[Step]
    """All that it may offer, in the order of trying."""

    def offered(self, form: ir.Form, origin: ir.Form) -> Collection[Step]:
        """Return the steps that remove what it lacks of an op."""

    def has(self, name: str | ir.Type, origin: ir.Form) -> bool:
        """Whether a replacement may use this op, custom call or element type."""


class Expander(Builder):
    may_keep = True  # The gate then lists the op, with all else that is in the way.

    def __init__(
        self,
        module: ir.Op,
        target: Version,
        steps: Sequence[Step],
        consumer: Consumer | None = None,
    ) -> None:
        super().__init__(Rules())
        self._consumer, self._origin = consumer, module.form
        self.log: list[tuple[str, str, bool]] = []
        """For each replaced op: its name, what it became, and whether that may round."""
        meshes = collectives.mesh_steps(module)
        self._due = {s for s in (*meshes, *steps) if s.since is None or target < s.since}
        remedies = consumer.steps if consumer else ()
        general = [step for step in steps if step.since is None]
        for step in dict.fromkeys((*meshes, *general, *remedies, *steps)):
            if step in self._due or step in remedies:
                for name, rules in step.rules.by_name.items():
                    for rule in rules:
                        self.rules(name)(partial(self._try, step, rule))
        has_async = target >= asynchrony.SINCE and self.has("stablehlo.async_start")
        self._synchronous = set() if has_async else asynchrony.pairs(module)

    def has(self, name: str | ir.Type) -> bool:
        """Whether what replaces the present op may use this op, custom call or element type."""
        return self._consumer is None or self._consumer.has(name, self._origin)

    def needs_visit(self, form: ir.Form) -> bool:
        return form.name in self.rules.by_name or "async_" in form.name

    def _try(self, step: Step, rule: Rule, b: Builder, op: ir.Op) -> Replacement:
        is_offered = step in self._due or (
            self._consumer is not None and step in self._consumer.offered(op.form, self._origin)
        )
        replacement = rule(b, op) if is_offered else None
        if replacement is not None:
            self.log.append((_logged_name(op), step.became, step.may_round))
        return replacement

    def rewrite(self, op: ir.Op) -> Sequence[ir.Value] | None:
        start = len(self.log)
        replacement = super().rewrite(op)
        if replacement is None:
            del self.log[start:]  # What a rule did before it gave up is not in the program.
        return replacement

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        if op not in self._synchronous:
            copy = self.copy(op, op.regions and map(self.region, op.regions))
            self._origin = op.form
            return self.emit(copy)
        operands = [self.values[value] for value in op.operands]
        if not op.regions:
            self.log.append((op.name, "the result of its async_start's body", False))
            return operands
        self.log.append((op.name, "its body, run in place", False))
        return self.inline(op.regions[0], operands)


def _logged_name(op: ir.Op) -> str:
    is_call = op.name == "stablehlo.custom_call"
    return f"custom call {op.form.string('call_target_name')}" if is_call else op.name
