"""What two programs need in order to run on the same inputs: shared types and platforms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from portable import ir
from portable.api.calling import DEFAULT_PLATFORM, Way
from portable.api.input_sizes import Types
from portable.ir.arrays import Array, dtype_of
from portable.opset.functions import function_type
from portable.reports.diff.orders import Order

_MOST_PLATFORMS = 8
_DEFAULTS = DEFAULT_PLATFORM, DEFAULT_PLATFORM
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

    def __init__(self, first: Way, second: Way, order: Order) -> None:
        self.ways = first, second
        self.sources, self._outputs = order.sources, order.outputs
        self.notes: list[str] = []
        if order.is_guess:
            self.notes.append("the names of the inputs differ, so they are paired in order")
        self._are_alike = first.model.wrapper.format == second.model.wrapper.format
        if self._are_alike and first.interface and second.interface:
            structures = first.interface.structure, second.interface.structure
            if structures[0] != structures[1]:
                raise Unpaired("the interfaces differ: {} and {}".format(*structures))

    def _unlike(self) -> Unpaired:
        return Unpaired(unlike(*self.ways))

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
        if side and self._outputs is not None and len(results) == len(self._outputs):
            results = [results[source] for source in self._outputs]
        if self._are_alike:
            return results
        wider = {"int32": np.int64, "uint32": np.uint64}
        return [x.astype(wider.get(x.dtype.name, x.dtype), copy=False) for x in results]

    def platforms(self, are_made_up: bool) -> list[Platform]:
        """The runs that each set of inputs gets. It notes the platforms that are left out."""
        if any(way.interface for way in self.ways):
            return self._named_platforms()
        first = self.ways[0]
        if not are_made_up or not _takes_platform_index(first):
            return [Platform("", _DEFAULTS)]
        # Only its wrapper knows a program's platforms, but each takes a branch of some `case`.
        forms = [form for way in self.ways for form in way.program.forms]
        branches = max((f.region_count for f in forms if f.name == "stablehlo.case"), default=1)
        count = len(first.platforms) or min(branches, _MOST_PLATFORMS)
        return [Platform(f"on platform {number}, ", _DEFAULTS, number) for number in range(count)]

    def _named_platforms(self) -> list[Platform]:
        """Those that both are for, the CPU first. If there is none, each runs on its first."""
        first, second = (
            sorted(way.platforms, key=lambda name: name != DEFAULT_PLATFORM) for way in self.ways
        )
        shared = [name for name in first if name in second]
        if shared:
            found = [Platform(f"on {name}, ", (name, name)) for name in shared]
        else:
            names = [listed[0] if listed else DEFAULT_PLATFORM for listed in (first, second)]
            found = [Platform("", (names[0], names[1]))]
        if set(first) != set(second) and len(first) + len(second) > 1:
            listed = " and ".join(", ".join(names) or "any" for names in (first, second))
            run = ", ".join(dict.fromkeys(name for platform in found for name in platform.names))
            self.notes.append(f"the platforms are {listed}, so only the code for {run} is run")
        return found if len(found) > 1 else [found[0]._replace(label="")]


def unlike(first: Way, second: Way) -> str:
    signatures = [function_type(way.function.form) for way in (first, second)]
    return "the signatures differ: {} and {}".format(*signatures)


def _takes_platform_index(way: Way) -> bool:
    attributes = way.function.form.get("arg_attrs", ir.ArrayAttr)
    leading = attributes.items[0] if attributes and attributes.items else None
    return isinstance(leading, ir.DictAttr) and leading.get(_GLOBAL) is _INDEX
