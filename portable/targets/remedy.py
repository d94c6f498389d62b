"""How a remedy is declared: a rewrite, keyed by the features that it removes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from portable import ir
from portable.passes.expansion.step import Step
from portable.targets.features import ANY, Feature


class Whole(NamedTuple):
    """A rewrite of a whole program. It keeps the signature of `main`."""

    change: Callable[[ir.Program], ir.Program]
    subject: str
    became: str
    when: Literal["before", "after"] = "before"
    """Whether it comes before or after the rewrites of single ops."""
    may_round: bool = False


class Remedy(NamedTuple):
    removes: Sequence[Feature]
    """A name may be ANY. What removes a general feature also removes its special cases."""
    steps: Sequence[Step] = ()
    """They are offered, in order, each op that has such a feature."""
    whole: Whole | None = None

    def fits(self, feature: Feature) -> bool:
        return any(
            own.kind == feature.kind
            and own.name in (ANY, feature.name)
            and own.trait in ("", feature.trait)
            for own in self.removes
        )
