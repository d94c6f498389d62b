"""Which inputs and which results of two programs stand for each other."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from portable.api.calling import Way
from portable.api.matching import Key, Names, Parameter
from portable.errors import PortableError
from portable.opset.functions import function_type


class Order(NamedTuple):
    sources: Sequence[int | None]
    """For each parameter of the second, that of the first, or None if it needs no value."""
    outputs: Sequence[int] | None
    """For each result of the first, that of the second. It is None if they are in order."""
    is_guess: bool = False

    def of_gradients(self, first: Way, second: Way) -> Order | None:
        """The order of the two VJPs, if the functions have the same inputs.

        A VJP takes its function's inputs and a cotangent for each result, and gives one for each
        input.
        """
        count = len(self.sources)
        sources = [source for source in self.sources if source is not None]
        if sorted(sources) != list(range(count)) or len(first.parameters) != len(second.parameters):
            return None
        outputs = self.outputs or range(len(first.parameters) - count)
        return Order([*sources, *(count + n for n in _inverse(outputs))], _inverse(sources))


def _inverse(permutation: Sequence[int]) -> list[int]:
    return sorted(range(len(permutation)), key=permutation.__getitem__)


def candidates(first: Way, second: Way) -> list[Order]:
    """The orders that are worth trying, the likeliest first.

    Models of one kind are called alike. Between kinds, names decide. Where those are lost, a
    conversion keeps either the order that the programs have or the one that the callers have.
    """
    counts = len(first.parameters), len(second.parameters)
    as_called = [range(counts[0])] if counts[0] == counts[1] else []
    if first.model.wrapper.format == second.model.wrapper.format:
        return [Order(sources, None) for sources in as_called]
    named_inputs = _by_name(_keyed(first), _keyed(second))
    named_inputs = named_inputs or _by_name(first.parameters, second.parameters)
    named_outputs = _outputs_by_name(first, second)
    outputs = named_outputs or _outputs_as_returned(first, second)
    inputs = named_inputs or _inputs_as_taken(first, second)
    is_guess = not named_inputs and counts[0] > 1
    found = []
    if inputs is not None:
        found.append(Order([inputs.get(n) for n in range(counts[1])], outputs, is_guess))
    for sources in [found[0].sources] if named_inputs else as_called:
        order = Order(list(sources), named_outputs, is_guess)
        if order not in found:
            found.append(order)
    return found


def _keyed(way: Way) -> Sequence[Parameter]:
    """The parameters, under the flat names that a conversion gives them."""
    if way.interface is None:
        return way.parameters
    keys, _ = way.interface.keys()
    return [parameter._replace(names=[key]) for parameter, key in zip(way.parameters, keys)]


def _by_name(first: Sequence[Parameter], second: Sequence[Parameter]) -> Mapping[int, int] | None:
    """For positions of the second, those of the first, if names pair all that are used."""
    found = _named_in(first, second)
    if found is not None:
        return found
    reverse = _named_in(second, first)
    return reverse and {theirs: ours for ours, theirs in reverse.items()}


def _named_in(first: Sequence[Parameter], second: Sequence[Parameter]) -> dict[int, int] | None:
    positions: dict[Key, int] = {p.names[0]: n for n, p in enumerate(second) if p.names}
    try:
        found = {positions[key]: n for n, key in Names(first).placed(positions).items()}
    except PortableError:
        return None
    for parameters, paired in ((first, set(found.values())), (second, set(found))):
        if any(p.is_used and n not in paired for n, p in enumerate(parameters)):
            return None
    return found


def _inputs_as_taken(first: Way, second: Way) -> dict[int, int] | None:
    ours, theirs = (
        list(dict.fromkeys(int(feed.key) for feed in way.feeds if feed.source == "input"))
        for way in (first, second)
    )
    return dict(zip(theirs, ours)) if len(ours) == len(theirs) else None


def _outputs_by_name(first: Way, second: Way) -> list[int] | None:
    if first.interface is None or second.interface is None:
        return None
    _, ours = first.interface.keys()
    _, theirs = second.interface.keys()
    found = _by_name(*([Parameter([key], None) for key in keys] for keys in (theirs, ours)))
    return [found[position] for position in range(len(ours))] if found else None


def _outputs_as_returned(first: Way, second: Way) -> list[int] | None:
    ours, theirs = _as_returned(first), _as_returned(second)
    if ours == theirs or len(ours) != len(theirs):
        return None
    return [theirs[place] for place in _inverse(ours)]


def _as_returned(way: Way) -> list[int]:
    """The positions of the outputs, in the order in which the program returns them."""
    if way.interface is None:
        return list(range(len(function_type(way.function.form).results)))
    return _inverse(way.interface.results)
