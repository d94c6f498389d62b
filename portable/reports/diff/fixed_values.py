"""The constants and weights that differ between two programs, judged by their values in a run.

A conversion may fold, transpose or narrow a weight, or pass it as an argument. What counts is the
value that meets the inputs.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from portable import ir
from portable.interpreter import comparison
from portable.interpreter.numerics import compact, convert, kind, widen
from portable.ir.arrays import Array
from portable.reports.diff.changes import Live, edits
from portable.reports.diff.influence import is_made_up_for
from portable.reports.diff.outline import Use
from portable.reports.diff.rounding import Run

# A fixed value with more elements than this is a weight, which the other may have anywhere.
_SMALL = 16
_ROWS_SHOWN = 4


class FixedValues:
    def __init__(
        self, lives: Sequence[Live], values: Mapping[Use, Array], added: Collection[ir.Op]
    ) -> None:
        """`values` fills as the programs run. `added` has the ops that only one of them has."""
        self._values = values
        self._edits = [
            (old, new)
            for old, new in edits(*lives)
            # Amid new ops, two numbers may have like places by chance.
            if self._is_weight(old) or not (_is_amid(old.op, added) or _is_amid(new.op, added))
        ]
        self._own = [_own_uses(*lives), _own_uses(*reversed(lives))]
        self._explained: set[ir.Value] = set()
        self._verdicts: dict[tuple[Use, Use], bool] = {}
        self._is_lone = len(self._edits) == 1 and not added
        """Whether there is nothing that could make up for the one value that differs."""

    def weigh(self, first: Run, may_go_on: Callable[[], bool]) -> None:
        """Takes account of a run of the first program, with which the second agrees."""
        remaining = []
        for old, new in self._edits:
            if self._are_equal(old, new) or (may_go_on() and self._is_made_up_for(old, new, first)):
                self._explained.update([old.value, new.value])
            else:
                remaining.append((old, new))
        self._edits = remaining
        self._pair_weights()

    def _are_equal(self, old: Use, new: Use) -> bool:
        if old not in self._values or new not in self._values:  # No run has come here yet.
            return False
        if (old, new) not in self._verdicts:
            self._verdicts[old, new] = _equal(self._values[old], self._values[new])
        return self._verdicts[old, new]

    def _is_made_up_for(self, old: Use, new: Use, first: Run) -> bool:
        if self._is_lone or new not in self._values:
            return False
        return is_made_up_for(old, self._values[new], first)

    def _pair_weights(self) -> None:
        """Looks for equal weights among those that go to ops which are not alike."""
        by_size: dict[int, list[Use]] = defaultdict(list)
        for old in self._own_weights(0):
            if old in self._values:
                by_size[self._values[old].size].append(old)
        for new in self._own_weights(1):
            value = self._values.get(new)
            for old in by_size[value.size] if value is not None else ():
                if self._are_equal(old, new):
                    self._explained.update([old.value, new.value])
                    break

    def _own_weights(self, side: int) -> list[Use]:
        uses = [use for use in self._own[side] if use.value not in self._explained]
        return [use for use in uses if self._is_weight(use)]

    def _is_weight(self, use: Use) -> bool:
        if use in self._values:
            return compact(self._values[use]).size > _SMALL
        source = ir.ops.producer(use.value)
        while source and source.operands:
            source = ir.ops.producer(source.operands[0])
        constant = source and source.form.get("value", ir.DenseAttr)
        # Without a source, it is an argument that the model's own weights fill.
        return source is None or bool(constant and not constant.is_splat)

    def untested(self) -> list[Use]:
        """Where the second program has a value that differs, though no run has shown it."""
        if self._edits:
            return [new for _, new in self._edits]
        # A weight that only one has is a table that its new ops need.
        return self._own_weights(1) if self._own_weights(0) else []

    def notables(self) -> list[float]:
        """The numbers that differ, and the first rows in which tables do."""
        found: list[float] = []
        for uses in self._edits:
            old, new = map(self._values.get, uses)
            found += scalar(old) + scalar(new)
            if old is not None and new is not None and old.ndim and old.shape == new.shape:
                is_changed = (widen(old) != widen(new)).any(axis=tuple(range(1, old.ndim)))
                if not is_changed.all():
                    found += np.flatnonzero(is_changed)[:_ROWS_SHOWN].tolist()
        return found


def _is_amid(op: ir.Op, added: Collection[ir.Op]) -> bool:
    return op in added or any(ir.ops.producer(value) in added for value in op.operands)


def _own_uses(ours: Live, theirs: Live) -> list[Use]:
    known = set(theirs.outline.origins.values())
    return [use for use in ours.fixed_uses() if ours.outline.origins[use.value] not in known]


def _equal(a: Array, b: Array) -> bool:
    """Whether two values are equal, but for rounding, their shapes and their types' widths."""
    if a.shape != b.shape or compact(a).shape == compact(b).shape:
        a, b = compact(a).ravel(), compact(b).ravel()
    if kind(a) not in "fc" or kind(a) != kind(b):
        return np.array_equal(widen(a), widen(b))
    narrower = min(a.dtype, b.dtype, key=lambda dtype: dtype.itemsize)
    with np.errstate(all="ignore"):
        a, b = convert(a, narrower), convert(b, narrower)
    # In a type narrower than f32, a step of the last bit is a real change.
    return a.shape == b.shape and not comparison.unequal(widen(a), widen(b), allowance=0.0).any()


def scalar(value: Array | None) -> list[float]:
    """The one finite number that a value repeats, if there is one."""
    if value is None or kind(value) == "c" or compact(value).size != 1:
        return []
    number = float(widen(compact(value)).item())
    return [number] if np.isfinite(number) else []
