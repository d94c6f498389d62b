"""Runs two programs on set after set of inputs, until they differ or the evidence is enough."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from portable.api.made_up import STYLES, MadeUp, finite_share
from portable.errors import PortableError
from portable.interpreter.plan import Tap
from portable.ir.arrays import Array
from portable.reports.diff import rounding
from portable.reports.diff.evidence import Evidence
from portable.reports.diff.observations import Observations
from portable.reports.diff.pairing import Pair, Platform
from portable.reports.diff.rounding import Outcome, Run
from portable.reports.diff.sides import Side

# After two sets of inputs, more are tried while all runs together have cost less than this, which
# is about a second. If doubts remain, they may cost that and the first runs, so many times over.
_WORK, _FEWEST_SETS, _PATIENCE = 2e8, 2, 30


@dataclass
class Findings:
    """What the runs showed. The results agree if they do not differ and there is no doubt."""

    differ: bool = False
    results: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Trials:
    def __init__(self, pair: Pair, are_same: bool) -> None:
        """Programs that `are_same` run once, and need no evidence."""
        self._pair = pair
        first, second = pair.ways
        self._sides = (
            Side(first, range(len(first.parameters)), not are_same),
            Side(second, pair.sources, not are_same),
        )
        self._observations: list[Observations] = []
        if not are_same:
            outlines = [side.outline for side in self._sides]
            self._observations = [Observations(*outlines), Observations(*reversed(outlines))]
        self._evidence: Evidence | None = None
        """It is made once the first set of inputs has been run."""
        self._most_work = 0.0
        self._best: tuple[float, list[str]] = -1, []
        """The lines of the agreeing set whose results say most, and how much they say."""
        self._unstable: list[str] = []

    @property
    def _work(self) -> int:
        return sum(side.work for side in self._sides)

    def on_given(self, values: Sequence[Any]) -> Findings:
        return self._try(values, self._pair.platforms(are_made_up=False), "") or self._findings()

    def on_made_up(self, seed: int) -> Findings:
        pair = self._pair
        made_up = MadeUp([pair.ways[0], pair.second_in_order()], seed, pair.types())
        platforms = pair.platforms(are_made_up=True)
        for number, style in enumerate(STYLES):
            label = f", on {style.name} inputs" if number else ""
            try:
                notables = self._evidence.notables() if self._evidence else ()
                inputs = made_up.inputs(number, notables)
                difference = self._try(inputs, platforms, label)
            except PortableError:
                if not number:
                    raise
                continue  # The first set ran, so only these inputs are at fault.
            if difference:
                return difference
            if not (inputs and self._wants_more(number + 1)):
                break
        return self._findings()

    def _wants_more(self, count: int) -> bool:
        if self._evidence is None:
            return False
        if count < _FEWEST_SETS or self._work < _WORK:
            return True
        return self._has_patience() and bool(self._findings().doubts)

    def _has_patience(self) -> bool:
        return self._work < self._most_work

    def _try(
        self, values: Sequence[Any], platforms: Sequence[Platform], label: str
    ) -> Findings | None:
        """Runs one set of inputs on each platform. It gives findings only if the results differ."""
        lines: list[str] = []
        worst = Outcome.AGREE
        agreeing: list[list[Run]] = []
        for platform in platforms:
            runs = self._run(values, platform)
            judgements = _judged(*runs)
            for outcome, text in judgements:
                lines.append(platform.label + (text if outcome is Outcome.AGREE else text + label))
            outcome = max((outcome for outcome, _ in judgements), default=Outcome.AGREE)
            worst = max(worst, outcome)
            if outcome is Outcome.AGREE:
                agreeing.append(runs)
            for seen in self._observations:
                seen.end_run(outcome is Outcome.AGREE and finite_share(runs[0].results) > 0.5)
        if worst is Outcome.DIFFER:
            return Findings(True, lines)
        share = min((finite_share(runs[0].results) for runs in agreeing), default=0)
        if worst is Outcome.UNSTABLE:
            self._unstable = self._unstable or lines
        elif share > self._best[0]:
            self._best = share, lines
        self._weigh(agreeing)
        return None

    def _weigh(self, agreeing: Sequence[Sequence[Run]]) -> None:
        if not self._observations:
            return
        if self._evidence is None:
            self._evidence = Evidence(self._observations)
            self._most_work = _PATIENCE * (self._work + _WORK / 10)
        for runs in agreeing:
            self._evidence.weigh(runs, self._has_patience)

    def _run(self, values: Sequence[Any], platform: Platform) -> list[Run]:
        if platform.number is not None:
            values = [np.full_like(values[0], platform.number), *values[1:]]
        first = self._run_side(0, values, platform)  # This refuses inputs that are wrong for both.
        return [first, self._run_side(1, self._pair.for_second(values), platform)]

    def _run_side(self, side: int, values: Sequence[Any], platform: Platform) -> Run:
        call = self._sides[side].caller(values, platform.names[side])

        def run(tap: Tap | None) -> list[Array]:
            return self._pair.aligned(call(tap), side)

        return Run(run(self._observations[side].tap if self._observations else None), run)

    def _findings(self) -> Findings:
        share, lines = self._best
        if share < 0:
            doubt = "rounding alone moves the results too far for them to be compared"
            return Findings(False, self._unstable, [doubt])
        return Findings(False, lines, self._evidence.doubts() if self._evidence else [])


def _judged(first: Run, second: Run) -> list[rounding.Judgement]:
    counts = len(first.results), len(second.results)
    if counts[0] != counts[1]:
        return [(Outcome.DIFFER, "there are {} and {} results".format(*counts))]
    judgements = enumerate(rounding.judge(first, second))
    return [(outcome, f"result {number}: {text}") for number, (outcome, text) in judgements]
