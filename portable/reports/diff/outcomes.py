"""`diff --run`: two models' results on the same inputs, for each program that both have."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from portable import models
from portable.api import calling
from portable.api.calling import Way
from portable.errors import PortableError
from portable.models import Model, identity
from portable.reports.diff.pairing import Pair, Unpaired
from portable.reports.diff.trials import Findings, Trials

Inputs: TypeAlias = Sequence[Any] | Mapping[Any, Any] | None


def compare(a: Model, b: Model, same: bool, seed: int, inputs: Inputs) -> Findings:
    """`same` is whether the models are. `inputs` are for the main program."""
    if not isinstance(inputs, Mapping | list | tuple | None):
        reason = "the inputs are a list of arrays, or a dictionary of them by name"
        raise PortableError("bad-arguments", reason)
    # A model that meets its own bare main program lends it the wrapper.
    if models.signature_of(a.program) is models.signature_of(b.program):
        a, b = _lent(a, b), _lent(b, a)
    found = _of_programs(a, b, (0, 0), same, seed, inputs)
    for name, members in _other_programs(a, b, found).items():
        try:
            more = _of_programs(a, b, members, same, seed, None)
        except PortableError as error:
            if error.code not in ("cannot-run", "limit"):
                raise
            line = f"it cannot be run: {error.reason}"
            more = Findings(results=[line]) if same else Findings(doubts=[line])
        found.differ |= more.differ
        found.results += [f"{name}: {line}" for line in more.results]
        found.doubts += [f"{name}: {line}" for line in more.doubts]
    return found


def _lent(model: Model, other: Model) -> Model:
    return model._replace(wrapper=other.wrapper) if model.wrapper is models.BARE else model


def _other_programs(a: Model, b: Model, found: Findings) -> dict[str, tuple[int, int]]:
    """The positions of the further programs that both have. It notes those that only one has."""
    if a.wrapper is b.wrapper:
        return {}
    if a.wrapper.format != b.wrapper.format:
        pairs = list(zip(a.chain(0), b.chain(0)))
        for ordinal, model in (("first", a), ("second", b)):
            left = model.programs_beside(model.chain(0)[: len(pairs)])
            if left:
                found.notes.append(f"only the {ordinal} has {left}, which are not run")
        return {a.names[first]: (first, second) for first, second in pairs[1:]}
    if a.names != b.names:
        found.differ = True
        found.results.append(f"the programs are {', '.join(a.names)} and {', '.join(b.names)}")
        return {}
    return {name: (member, member) for member, name in enumerate(a.names) if member}


def _of_programs(
    a: Model, b: Model, members: tuple[int, int], same: bool, seed: int, inputs: Inputs
) -> Findings:
    ours, theirs = calling.ways_of(a, None, members[0]), calling.ways_of(b, None, members[1])
    first, second, values = ours[0], theirs[0], None
    if inputs is not None:
        first, values = calling.choose(ours, inputs)
    if first is not ours[0]:
        second = theirs[-1]
    found = _of_ways(first, second, False, same, seed, values)
    if found.differ and a.wrapper.format != b.wrapper.format:
        # Where names are lost, a conversion keeps either the program's order or the caller's.
        as_called = _of_ways(first, second, True, same, seed, values)
        found = found if as_called.differ else as_called
    if not _is_all_run(first, second):
        found.doubts.append("only the programs are run, and what lies around them differs")
    return found


def _of_ways(
    first: Way, second: Way, as_called: bool, same: bool, seed: int, values: Sequence[Any] | None
) -> Findings:
    try:
        pair = Pair(first, second, as_called)
        trials = Trials(pair, same)
        found = trials.on_made_up(seed) if values is None else trials.on_given(values)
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
