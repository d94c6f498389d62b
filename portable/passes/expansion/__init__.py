"""Reaches an old target by rewriting what it lacks. What has no older equivalent stays as it is."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from portable import host, ir, versions
from portable.errors import PortableError
from portable.passes import chlo, foreign, partitioning, pipeline
from portable.passes.expansion import (
    arithmetic,
    batching,
    calls,
    collectives,
    dots,
    locations,
    reductions,
)
from portable.passes.expansion.expander import Consumer, Expander
from portable.passes.expansion.step import Step
from portable.passes.legalize import arith, mhlo, producers, shape_dialect, variables
from portable.passes.registry import Option, register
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
    consumer: Consumer | None = None,
    lower_shardy: bool = False,
) -> tuple[ir.Program, list[Rewrite]]:
    """Legalize CHLO and shape computations, and rewrite what is too new for `target`.

    What a `consumer` lacks is rewritten whatever the target.
    """
    module, lowered = program.root, partitioning.Log()
    if lower_shardy or target < OTHER_DIALECTS:
        module, lowered = partitioning.lower(program, target)
    module = foreign.checked(module)
    constants = Step(variables.rules(module), None, "a constant")
    expander = Expander(module, target, (*_DIALECT_STEPS, constants, *STEPS), consumer)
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
    expanded = Expander(module, version, STEPS).run(module)
    return locations.narrow_ranges(expanded) if version < locations.RANGES_SINCE else expanded
