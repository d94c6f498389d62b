"""What runs have shown of one program: its fixed values, and which ways its decisions went."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from portable import ir
from portable.interpreter.numerics import compact, kind, widen
from portable.interpreter.registry import op_names
from portable.interpreter.values import Value
from portable.ir.arrays import Array
from portable.reports.diff.outline import Outline, Use, is_return

# A larger value is kept only if the other program lacks it.
_KEPT = 4096
_WAYS = {"select": 2, "if": 2, "minimum": 2, "maximum": 2, "clamp": 2, "compare": 2}
_BY_FIRST = op_names("select if case")
_COMPARISONS = {
    "EQ": np.equal,
    "NE": np.equal,
    "LT": np.less,
    "GE": np.less,
    "GT": np.greater,
    "LE": np.greater,
}


def ways_to_go(op: ir.Op) -> int:
    """Among how many ways an op decides, or 0 if it decides nothing."""
    if op.name == "stablehlo.case":
        return len(op.regions)
    return _WAYS.get(op.name.removeprefix("stablehlo."), 0)


def deciders(op: ir.Op) -> tuple[ir.Value, ...]:
    """The operands on which a decision depends."""
    return op.operands[:1] if op.name in _BY_FIRST else op.operands


class Observations:
    def __init__(self, outline: Outline, other: Outline) -> None:
        self.outline = outline
        self._known = set(other.origins.values())
        self.values: dict[Use, Array] = {}
        """The fixed operands of ops that are not fixed."""
        self.entered: set[ir.Op] = set()
        """The terminators of the regions that have been run."""
        self._ran: set[ir.Op] = set()
        self._ways: dict[int, set[int]] = defaultdict(set)
        """For each kind of decision, the ways that it went in runs that count."""
        self._latest: dict[int, set[int]] = defaultdict(set)

    def tap(self, op: ir.Op, operands: list[Value]) -> list[Value]:
        outline = self.outline
        if op not in outline.kinds or op in outline.fixed:
            return operands
        if op not in self._ran:
            self._ran.add(op)
            self._keep_fixed(op, operands)
        if is_return(op):
            self.entered.add(op)
        elif ways_to_go(op) and outline.origins[op] not in self._known:
            key = self._key(op)
            if len(self._ways[key] | self._latest[key]) < ways_to_go(op):
                self._latest[key] |= _ways_taken(op, operands)
        return operands

    def end_run(self, counts: bool) -> None:
        """Decisions count only in a run whose results say something."""
        if counts:
            for key, ways in self._latest.items():
                self._ways[key] |= ways
        self._latest.clear()

    def has_gone_each_way(self, op: ir.Op) -> bool:
        return len(self._ways[self._key(op)]) >= ways_to_go(op)

    def _key(self, op: ir.Op) -> int:
        """The same op with the same limits is one decision, in however many layers it stands."""
        outline = self.outline
        limits = [self.values.get(Use(op, n)) for n in range(len(op.operands))]
        scalars = [compact(x).tobytes() for x in limits if x is not None and compact(x).size == 1]
        return hash((outline.kinds[op], *scalars))

    def _keep_fixed(self, op: ir.Op, operands: list[Value]) -> None:
        for position, (value, array) in enumerate(zip(op.operands, operands)):
            if value in self.outline.fixed and isinstance(array, np.ndarray):
                is_shared = self.outline.origins[value] in self._known
                if not is_shared or compact(array).size <= _KEPT:
                    self.values[Use(op, position)] = array


def _ways_taken(op: ir.Op, operands: list[Value]) -> set[int]:
    name = op.name.removeprefix("stablehlo.")
    if name == "case":
        index = int(operands[0])
        return {index if 0 <= index < len(op.regions) else len(op.regions) - 1}
    if name in ("if", "select"):
        return _which(operands[0], ~operands[0])
    x, y, *rest = map(widen, operands)
    if name == "compare":
        holds = _COMPARISONS[op.form.enum("comparison_direction")](x, y)
        return _which(holds, ~holds)
    if name == "clamp":
        return _which((y < x) | _is_no_limit(x), (y > rest[0]) | _is_no_limit(rest[0]))
    if _is_no_limit(x) or _is_no_limit(y):
        return {0, 1}
    return _which(x < y, x > y)


def _is_no_limit(x: Array) -> bool:
    return kind(x) == "f" and bool(np.isinf(compact(x)).all())


def _which(*conditions: Array) -> set[int]:
    return {way for way, condition in enumerate(conditions) if condition.any()}
