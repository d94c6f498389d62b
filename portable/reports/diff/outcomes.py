"""`diff --run`: two models' results on the same inputs, for each program that both have."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from portable import models
from portable.api import calling
from portable.api.calling import Way
from portable.errors import PortableError
from portable.models import Model, identity
from portable.reports.diff import orders
from portable.reports.diff.orders import Order
from portable.reports.diff.pairing import Pair, Unpaired, unlike
from portable.reports.diff.trials import Findings, Trials

Inputs: TypeAlias = Sequence[Any] | Mapping[Any, Any] | None

_AROUND = "only the programs are run, and what lies around them differs"


def compare(a: Model, b: Model, same: bool, seed: int, inputs: Inputs) -> Findings:
    """`same` is whether the models are. `inputs` are for the main program."""
    if not isinstance(inputs, Mapping | list | tuple | None):
        reason = "the inputs are a list of arrays, or a dictionary of them by name"
        raise PortableError("bad-arguments", reason)
    # A model that meets its own bare main program lends it the wrapper.
    if models.signature_of(a.program) is models.signature_of(b.program):
        a, b = _lent(a, b), _lent(b, a)
    comparison = _Comparison(a, b, same, seed)
    comparison.of_main(inputs)
    if a.wrapper.format != b.wrapper.format:
        comparison.of_gradients()
    elif a.wrapper is not b.wrapper:
        comparison.of_other_programs()
    return comparison.found


def _lent(model: Model, other: Model) -> Model:
    return model._replace(wrapper=other.wrapper) if model.wrapper is models.BARE else model


class _Comparison:
    def __init__(self, a: Model, b: Model, same: bool, seed: int) -> None:
        self._a, self._b, self._same, self._seed = a, b, same, seed
        self.found = Findings()
        self._order: Order | None = None
        """The order in which the last two programs agreed, if they did."""

    def of_main(self, inputs: Inputs) -> None:
        ours, theirs = calling.ways_of(self._a), calling.ways_of(self._b)
        first, values = (ours[0], None) if inputs is None else calling.choose(ours, inputs)
        second = theirs[0] if first is ours[0] else theirs[-1]
        self.found = self._of_ways(first, second, orders.candidates(first, second), values)

    def of_other_programs(self) -> None:
        """Models of one kind must have the same programs."""
        ours, theirs = self._a.names, self._b.names
        if ours != theirs:
            self.found.differ = True
            self.found.results.append(f"the programs are {', '.join(ours)} and {', '.join(theirs)}")
            return
        for member in range(1, len(ours)):
            first, second = self._ways(member, member)
            self._add(first, second, orders.candidates(first, second))

    def of_gradients(self) -> None:
        """Models of different kinds share at most the main program's gradients."""
        compared = [(0, 0)]
        for members in list(zip(self._a.chain(0), self._b.chain(0)))[1:]:
            first, second = self._ways(*members)
            order = self._order and self._order.of_gradients(first, second)
            if order is None:
                break
            self._add(first, second, [order])
            compared.append(members)
        for ordinal, model, run in zip(("first", "second"), (self._a, self._b), zip(*compared)):
            left = model.programs_beside(run)
            if left and not self.found.differ:
                self.found.notes.append(f"{left} of the {ordinal} model are not run")

    def _ways(self, ours: int, theirs: int) -> tuple[Way, Way]:
        return calling.ways_of(self._a, None, ours)[0], calling.ways_of(self._b, None, theirs)[0]

    def _add(self, first: Way, second: Way, candidates: Sequence[Order]) -> None:
        try:
            more = self._of_ways(first, second, candidates, None)
        except PortableError as error:
            if error.code not in ("cannot-run", "limit"):
                raise
            line = f"it cannot be run: {error.reason}"
            more = Findings(results=[line]) if self._same else Findings(doubts=[line])
        name = self._a.names[first.member]
        self.found.differ |= more.differ
        self.found.results += [f"{name}: {line}" for line in more.results]
        self.found.doubts += [f"{name}: {line}" for line in more.doubts]

    def _of_ways(
        self, first: Way, second: Way, candidates: Sequence[Order], values: Sequence[Any] | None
    ) -> Findings:
        """The findings in the first order in which the results do not differ, or else the first."""
        self._order = None
        failures = []
        for order in candidates:
            found = self._in_order(first, second, order, values)
            if not found.differ:
                self._order = order
                if not _is_all_run(first, second):
                    found.doubts.append(_AROUND)
                return found
            failures.append(found)
        return failures[0] if failures else Findings(True, [unlike(first, second)])

    def _in_order(
        self, first: Way, second: Way, order: Order, values: Sequence[Any] | None
    ) -> Findings:
        try:
            pair = Pair(first, second, order)
            trials = Trials(pair, self._same)
            found = trials.on_made_up(self._seed) if values is None else trials.on_given(values)
        except Unpaired as reason:
            return Findings(True, [str(reason)])
        found.notes += pair.notes
        return found


def _is_all_run(a: Way, b: Way) -> bool:
    """Where only the program of a model is run, the rest of both must be equal."""
    first, second = a.model.wrapper, b.model.wrapper
    if first is second or all(way.interface or way.model.wrapper is models.BARE for way in (a, b)):
        return True
    if first.facts() != second.facts():
        return False
    return identity.file_digests(first) == identity.file_digests(second)
