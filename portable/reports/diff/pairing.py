"""Which inputs, outputs and platforms of two programs stand for each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from portable import ir
from portable.api.calling import DEFAULT_PLATFORM, Way
from portable.api.input_sizes import Types
from portable.api.matching import Names, Parameter
from portable.errors import PortableError
from portable.ir.arrays import Array, dtype_of
from portable.opset.functions import function_type

_MOST_PLATFORMS = 8
_GLOBAL, _INDEX = "jax.global_constant", ir.StringAttr("_platform_index")
# JAX takes and gives the first by default, where other frameworks have the second.
_WIDTHS = ({"int32", "int64"}, {"uint32", "uint64"})


class Unpaired(Exception):
    """The two cannot stand in for each other, for a reason that is plain without running them."""


class Platform(NamedTuple):
    """One of the runs that a set of inputs gets."""

    label: str
    names: tuple[str, str]
    """The platform of each program."""
    number: int | None = None
    """The first argument of bare programs that take their platform's index."""


class Pair:
    """Two ways to call programs. Inputs and results are in the order that the first has them."""

    def __init__(self, first: Way, second: Way, as_called: bool = False) -> None:
        """Between kinds of model, names pair the inputs and the outputs.

        Failing that, it is the order in which the programs have them, or the callers `as_called`.
        """
        self.ways = first, second
        self._as_called = as_called
        self.notes: list[str] = []
        self._are_alike = first.model.wrapper.format == second.model.wrapper.format
        if self._are_alike and first.interface and second.interface:
            structures = first.interface.structure, second.interface.structure
            if structures[0] != structures[1]:
                raise Unpaired("the interfaces differ: {} and {}".format(*structures))
        self.sources = self._input_sources()
        """For each parameter of the second, that of the first, or None if it needs no value."""
        self._outputs = self._output_sources()

    def _unlike(self) -> Unpaired:
        first, second = (function_type(way.function.form) for way in self.ways)
        return Unpaired(f"the signatures differ: {first} and {second}")

    def _input_sources(self) -> list[int | None]:
        first, second = self.ways
        if self._are_alike:
            if len(first.parameters) != len(second.parameters):
                raise self._unlike()
            return list(range(len(first.parameters)))
        sources = _by_name(*map(_keyed, self.ways)) or _by_name(first.parameters, second.parameters)
        if sources is None:
            ours, theirs = map(self._input_order, self.ways)
            if len(ours) != len(theirs):
                raise self._unlike()
            if len(ours) > 1:
                self.notes.append("the names of the inputs differ, so they are paired in order")
            sources = dict(zip(theirs, ours))
        return [sources.get(position) for position in range(len(second.parameters))]

    def _input_order(self, way: Way) -> list[int]:
        if self._as_called:
            return list(range(len(way.parameters)))
        return list(dict.fromkeys(int(feed.key) for feed in way.feeds if feed.source == "input"))

    def _output_sources(self) -> list[int] | None:
        """For each result of the first, that of the second. It is None if they are in order."""
        first, second = (way.interface for way in self.ways)
        if self._are_alike:
            return None
        if first and second:
            named = [[Parameter([key], None) for key in side.keys()[1]] for side in (second, first)]
            sources = _by_name(*named)
            if sources is not None:
                return [sources[position] for position in range(len(sources))]
        ours, theirs = map(_in_order_of_return, self.ways)
        if self._as_called or len(ours) != len(theirs):
            return None
        return [source for _, source in sorted(zip(ours, theirs))]

    def second_in_order(self) -> Way:
        """The second, as if it had the first's parameters."""
        first, second = self.ways
        feeds = [
            feed._replace(key=self.sources[int(feed.key)] or 0) if feed.source == "input" else feed
            for feed in second.feeds
        ]
        return replace(second, parameters=first.parameters, feeds=feeds)

    def types(self) -> Types:
        """For each input, a type that both take."""
        first, second = self.ways
        types = first.types
        for parameter, source in zip(second.parameters, self.sources):
            if source is None or not parameter.is_used:
                continue
            if first.parameters[source].is_used:
                types[source] = self._shared(types[source], parameter.type)
            else:
                types[source] = parameter.type
        return types

    def _shared(self, a: ir.Type | None, b: ir.Type | None) -> ir.Type | None:
        if a is b:
            return a
        if isinstance(a, ir.UnrankedTensorType) and isinstance(b, ir.TensorType):
            a, b = b, a
        if isinstance(a, ir.TensorType) and isinstance(b, ir.UnrankedTensorType):
            b = ir.TensorType(a.shape, b.element)
        if not isinstance(a, ir.TensorType) or not isinstance(b, ir.TensorType):
            raise self._unlike()
        sizes = [{x, y} - {ir.DYNAMIC} for x, y in zip(a.shape, b.shape)]
        if a.rank != b.rank or any(len(stated) > 1 for stated in sizes):
            raise self._unlike()
        dtypes = dtype_of(a.element), dtype_of(b.element)
        if dtypes[0] != dtypes[1] and not self._are_widths(*dtypes):
            raise self._unlike()
        return ir.TensorType([min(stated, default=ir.DYNAMIC) for stated in sizes], a.element)

    def _are_widths(self, a: np.dtype[Any], b: np.dtype[Any]) -> bool:
        return not self._are_alike and {a.name, b.name} in _WIDTHS

    def for_second(self, values: Sequence[Any]) -> list[Any]:
        """The first's inputs, as the second takes them."""
        given = [None if source is None else values[source] for source in self.sources]
        for position, parameter in enumerate(self.ways[1].parameters):
            value, type = given[position], parameter.type
            if isinstance(value, np.ndarray | np.generic) and isinstance(type, ir.TensorType):
                dtype = dtype_of(type.element)
                if self._are_widths(value.dtype, dtype) and (value.astype(dtype) == value).all():
                    given[position] = value.astype(dtype)
            if parameter.is_used and not parameter.takes(given[position]):
                raise self._unlike()
        return given

    def aligned(self, results: list[Array], side: int) -> list[Array]:
        """One side's results, in the order and the width in which they are compared."""
        if side and self._outputs is not None:
            results = [results[source] for source in self._outputs]
        if self._are_alike:
            return results
        wider = {"int32": np.int64, "uint32": np.uint64}
        return [x.astype(wider.get(x.dtype.name, x.dtype), copy=False) for x in results]

    def platforms(self, are_made_up: bool) -> list[Platform]:
        """The platforms that both are for, the CPU first. If there is none, each has its first."""
        first, second = (way.platforms for way in self.ways)
        shared = [name for name in first or second if name in (second or first)]
        shared.sort(key=lambda name: name != DEFAULT_PLATFORM)
        if first and second and set(first) != set(second):
            listed = f"the platforms are {', '.join(first)} and {', '.join(second)}"
            self.notes.append(f"{listed}, so {_compared(shared, first, second)}")
        if any(way.interface for way in self.ways):
            if first and second and not shared:
                return [Platform("", (first[0], second[0]))]
            labels = [f"on {name}, " if len(shared) > 1 else "" for name in shared]
            if shared:
                return [Platform(label, (name, name)) for label, name in zip(labels, shared)]
        default = DEFAULT_PLATFORM, DEFAULT_PLATFORM
        if not are_made_up or not _takes_platform_index(self.ways[0]):
            return [Platform("", default)]
        # Only its wrapper knows a program's platforms, but each takes a branch of some `case`.
        forms = [form for way in self.ways for form in way.program.forms]
        branches = max((f.region_count for f in forms if f.name == "stablehlo.case"), default=1)
        count = len(first) or min(branches, _MOST_PLATFORMS)
        return [Platform(f"on platform {index}, ", default, index) for index in range(count)]


def _compared(shared: Sequence[str], first: Sequence[str], second: Sequence[str]) -> str:
    if shared:
        return f"they are compared on {', '.join(shared)} alone"
    return f"the first runs as on {first[0]} and the second as on {second[0]}"


def _takes_platform_index(way: Way) -> bool:
    attributes = way.function.form.get("arg_attrs", ir.ArrayAttr)
    leading = attributes.items[0] if attributes and attributes.items else None
    return isinstance(leading, ir.DictAttr) and leading.get(_GLOBAL) is _INDEX


def _keyed(way: Way) -> Sequence[Parameter]:
    """The parameters, under the flat names that a conversion gives them."""
    if way.interface is None:
        return way.parameters
    keys, _ = way.interface.keys()
    return [parameter._replace(names=[key]) for parameter, key in zip(way.parameters, keys)]


def _by_name(first: Sequence[Parameter], second: Sequence[Parameter]) -> dict[int, int] | None:
    """For positions of the second, those of the first, if names pair all that are used."""
    found = _named_in(first, second)
    if found is not None:
        return found
    reverse = _named_in(second, first)
    return reverse and {theirs: ours for ours, theirs in reverse.items()}


def _named_in(first: Sequence[Parameter], second: Sequence[Parameter]) -> dict[int, int] | None:
    positions: dict[Any, int] = {p.names[0]: n for n, p in enumerate(second) if p.names}
    try:
        found = {positions[key]: n for n, key in Names(first).placed(positions).items()}
    except PortableError:
        return None
    sides = (first, set(found.values())), (second, set(found))
    for parameters, paired in sides:
        if any(p.is_used and n not in paired for n, p in enumerate(parameters)):
            return None
    return found


def _in_order_of_return(way: Way) -> list[int]:
    if way.interface is None:
        return list(range(len(function_type(way.function.form).results)))
    results = way.interface.results
    return sorted(range(len(results)), key=results.__getitem__)
