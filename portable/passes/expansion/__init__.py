"""Reaches an old target by rewriting what it lacks. What has no older equivalent stays as it is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from portable import host, ir, versions
from portable.errors import PortableError
from portable.passes import chlo, foreign, partitioning, pipeline
from portable.passes.expansion import (
    arithmetic,
    asynchrony,
    batching,
    calls,
    collectives,
    dots,
    locations,
    reductions,
)
from portable.passes.expansion.step import Step
from portable.passes.legalize import arith, mhlo, producers, shape_dialect, variables
from portable.passes.registry import Option, register
from portable.passes.rules import Builder, Replacement, Rule, Rules
from portable.versions import OTHER_DIALECTS, Version

STEPS = (
    *arithmetic.steps,
    *batching.steps,
    *calls.steps,
    *collectives.steps,
    *dots.steps,
    *reductions.steps,
)
_DIALECT_STEPS = (
    Step(chlo.EXACT, None, "StableHLO ops"),
    Step(chlo.APPROXIMATE, None, "StableHLO ops", may_round=True),
    Step(producers.SIZES, None, "StableHLO ops"),
    Step(arith.rounding_rules, None, "StableHLO ops", may_round=True),
    Step(mhlo.rules, None, "the same op of CHLO or StableHLO"),
    Step(mhlo.custom_calls, None, "the op that its target @mhlo.* names"),
)


class Rewrite(NamedTuple):
    op: str
    occurrences: int
    became: str
    may_round: bool
    """Whether its results may differ from the op's in the last digits."""

    def __str__(self) -> str:
        rounding = " (may round differently)" if self.may_round else ""
        return f"{self.occurrences:,} x {self.op} became {self.became}{rounding}"


@host.step
def expand(
    program: ir.Program,
    target: Version,
    unfit: Collection[ir.Form] = (),
    remedies: Iterable[Step] = (),
    lower_shardy: bool = False,
) -> tuple[ir.Program, list[Rewrite]]:
    """Legalize CHLO and shape computations, and rewrite what is too new for `target`.

    An op of an `unfit` form is rewritten whatever the target, and first offered to `remedies`.
    """
    module, lowered = program.root, partitioning.Log()
    if lower_shardy or target < OTHER_DIALECTS:
        module, lowered = partitioning.lower(program, target)
    module = foreign.checked(module)
    constants = Step(variables.rules(module), None, "a constant")
    steps = (*_DIALECT_STEPS, constants, *remedies, *STEPS)
    expander = _Expander(module, target, steps, unfit)
    expanded = producers.remove_leftovers(expander.run(module))
    counts = Counter(expander.log)
    counts.update({(*key, False): n for key, n in lowered.items()})
    gone = _leftovers(module) - _leftovers(expanded) - Counter(name for name, *_ in expander.log)
    counts.update(
        {(name, "nothing, as no op needs it any more", False): n for name, n in gone.items()}
    )
    report = [Rewrite(op, n, became, rounds) for (op, became, rounds), n in counts.items()]
    return (pipeline.finish(expanded) if report else program), sorted(report)


def _leftovers(module: ir.Op) -> Counter[str]:
    return Counter([op.name for op in module.walk() if op.name in shape_dialect.LEFTOVERS])


@register(
    "stablehlo-compatibility-expander",
    Option("target", "", "the version that the program must reach"),
)
def expand_for_target(module: ir.Op, target: str) -> ir.Op:
    """Rewrite the StableHLO ops that a target lacks as older ones."""
    if not target:
        reason = "stablehlo-compatibility-expander needs a target"
        raise PortableError("bad-option", reason, hint="Pass target=X.Y.Z.")
    version = versions.parse_target(target) or versions.MINIMUM
    expanded = _Expander(module, version, STEPS).run(module)
    return locations.narrow_ranges(expanded) if version < locations.RANGES_SINCE else expanded


class _Expander(Builder):
    may_keep = True  # The writer then lists the op, with all else that is in the way.

    def __init__(
        self, module: ir.Op, target: Version, steps: Iterable[Step], unfit: Collection[ir.Form] = ()
    ) -> None:
        super().__init__(Rules())
        self._target, self._unfit = target, unfit
        self.log: list[tuple[str, str, bool]] = []
        """For each replaced op: its name, what it became, and whether that may round."""
        for step in (*collectives.mesh_steps(module), *steps):
            if step.since is None or target < step.since or unfit:
                for name, rules in step.rules.by_name.items():
                    for rule in rules:
                        self.rules(name)(partial(self._logged, step, rule))
        lacks_async = target < asynchrony.SINCE or any("async_" in form.name for form in unfit)
        self._synchronous = asynchrony.pairs(module) if lacks_async else set()

    def _logged(self, step: Step, rule: Rule, b: Builder, op: ir.Op) -> Replacement:
        if step.since and step.since <= self._target and op.form not in self._unfit:
            return None
        if (replacement := rule(b, op)) is not None:
            self.log.append((op.name, step.became, step.may_round))
        return replacement

    def rewrite(self, op: ir.Op) -> Sequence[ir.Value] | None:
        start = len(self.log)
        if (replacement := super().rewrite(op)) is None:
            del self.log[start:]  # What a rule did before it gave up is not in the program.
        return replacement

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        if op not in self._synchronous:
            return super().visit(op)
        operands = [self.values[value] for value in op.operands]
        if not op.regions:
            self.log.append((op.name, "the result of its async_start's body", False))
            return operands
        self.log.append((op.name, "its body, run in place", False))
        return self.inline(op.regions[0], operands)
