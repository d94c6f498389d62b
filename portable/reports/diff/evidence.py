"""Whether runs whose results agree have tested what differs between two programs.

Equal results prove nothing about a row that was never read, a branch that was never taken or a
value that was masked. So each difference needs evidence of its own:

- A fixed value, such as a weight, must be equal in both, or else be made up for elsewhere.
- Changed ops must matter: spoiling what they compute must change a finite result.
- An added comparison or branch must have gone each way. That is not asked of ops which stand in for
  a library call or the like, since those guard against cases that hardly occur.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence

from portable import ir
from portable.ir.locations import describe
from portable.reports.diff.changes import Change, Changes, Live, name_of
from portable.reports.diff.fixed_values import FixedValues, scalar
from portable.reports.diff.influence import matters
from portable.reports.diff.observations import Observations, deciders, ways_to_go
from portable.reports.diff.outline import Outline, Use
from portable.reports.diff.rounding import Run

_ORDINALS = "first", "second"
_MOST_NOTABLES = 16
_NAMES_SHOWN = 4


class Evidence:
    """What differs between two programs and has not been tested yet."""

    def __init__(self, observations: Sequence[Observations]) -> None:
        """Both must have run on each platform, so that the branches of the others are known."""
        self._observations = observations
        lives = [Live.of(seen.outline, seen.entered) for seen in observations]
        changes = Changes(*lives), Changes(*reversed(lives))
        self._values = ChainMap(*(seen.values for seen in observations))
        self._fixed = FixedValues(lives, self._values, {*changes[0].added, *changes[1].added})
        self._untested = [(side, change) for side in (0, 1) for change in changes[side].groups]
        self._decisions = [
            (side, op)
            for side, other in ((0, 1), (1, 0))
            if not changes[other].is_lowered
            for op in changes[side].added
            if _is_open(op, lives[side].outline, lives[other].outline)
        ]

    def weigh(self, runs: Sequence[Run], may_go_on: Callable[[], bool]) -> None:
        """Takes account of a run of each program, whose results agree."""
        self._fixed.weigh(runs[0], may_go_on)
        self._untested = [
            (side, change)
            for side, change in self._untested
            if not (may_go_on() and matters(change, runs[side]))
        ]

    def doubts(self) -> list[str]:
        return list(dict.fromkeys(self._doubts()))

    def _doubts(self) -> Iterator[str]:
        for use in self._fixed.untested():
            differs = f"a constant or weight of {name_of(use.op)}{_place(use.op)} differs"
            yield f"{differs}, and no run showed it"
        for side, change in self._untested:
            ops = f"{_listed(change)}{_place(change.ops[0])}"
            yield f"no run showed that the {_ORDINALS[side]} model's {ops} affects a finite result"
        for side, op in self._decisions:
            if not self._observations[side].has_gone_each_way(op):
                yield f"the {_ORDINALS[side]} model's {op.name}{_place(op)} never went each way"

    def notables(self) -> list[float]:
        """Numbers that may bring a difference out, if inputs come near to them."""
        found = self._fixed.notables()
        for _, op in self._decisions:
            for position in range(len(op.operands)):
                found += scalar(self._values.get(Use(op, position)))
        return list(dict.fromkeys(found))[:_MOST_NOTABLES]


def _is_open(op: ir.Op, outline: Outline, other: Outline) -> bool:
    """Whether the op is a decision that inputs which both programs take could turn."""
    if not ways_to_go(op) or outline.fixed.issuperset(deciders(op)):
        return False
    return any(map(outline.is_of_inputs, deciders(op))) or (outline.is_dynamic and other.is_dynamic)


def _listed(change: Change) -> str:
    names = list(dict.fromkeys(map(name_of, change.ops)))
    if len(names) > _NAMES_SHOWN:
        names[_NAMES_SHOWN:] = ["…"]
    return ", ".join(names)


def _place(op: ir.Op) -> str:
    place = describe(op.location)
    return f" at {place}" if place else ""
