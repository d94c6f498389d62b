"""How an expansion is declared: a rule, with what its report says."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from portable.passes.rules import Rule, Rules
from portable.versions import Version


class Step(NamedTuple):
    rules: Rules
    since: Version | None
    """The first version that needs no such rewrite; None if no version makes it needless."""
    became: str
    may_round: bool = False


class Steps(list[Step]):
    """`@steps("tan", "1.4", "sine / cosine")` adds a rule for the targets before a version."""

    def __call__(
        self, names: str, since: str, became: str, may_round: bool = False
    ) -> Callable[[Rule], Rule]:
        self.append(Step(Rules(), Version.parse(since), became, may_round))
        return self[-1].rules(*names.split())


def step(names: str, became: str, may_round: bool = False) -> Callable[[Rule], Step]:
    """Make a step of a rule for these ops, for a remedy to offer."""

    def declare(rule: Rule) -> Step:
        rules = Rules()
        rules(*names.split())(rule)
        return Step(rules, None, became, may_round)

    return declare
