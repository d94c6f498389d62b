"""The two ways to call a model's program: with its caller's arguments, or with its own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from portable import ir
from portable.api.matching import Key, Names, Parameter, flattened, match_all
from portable.api.stored_arrays import retyped
from portable.errors import PortableError
from portable.interpreter.arguments import as_array
from portable.interpreter.launch import declared
from portable.interpreter.numerics import convert
from portable.interpreter.values import TOKEN, as_tensor, leaf_types, type_of
from portable.ir.arrays import Array, dtype_of, to_array
from portable.ir.entry import entry_function
from portable.lazy import cached
from portable.models import BARE, Feed, Interface, Leaf, Model
from portable.opset.functions import function_type

DEFAULT_PLATFORM = "cpu"


@dataclass
class Way:
    """One list of parameters with which a program can be called."""

    model: Model
    member: int
    function: ir.Op
    parameters: Sequence[Parameter]
    feeds: Sequence[Feed]
    """Where each of the program's own arguments comes from."""
    interface: Interface | None = None
    """It is None for the program's own arguments."""

    @property
    def program(self) -> ir.Program:
        return self.model.members[self.member].program

    @property
    def platforms(self) -> tuple[str, ...]:
        return self.model.wrapper.calls[self.member].platforms

    @property
    def types(self) -> list[ir.Type | None]:
        return [parameter.type for parameter in self.parameters]

    @cached
    def weights(self) -> dict[Key, ir.DenseAttr]:
        """The weights that the model passes to its program, each read once."""
        keys = [feed.key for feed in self.feeds if feed.source == "weight"]
        stored = self.model.wrapper.tensors() if keys else {}
        for key in keys:
            if key not in stored:
                hint = "Without its weights, it runs only on all of the program's own arguments."
                raise PortableError("bad-arguments", f"the model lacks {key}", hint=hint)
        return {key: stored[str(key)]() for key in keys}

    def takes(self, values: Sequence[Any]) -> bool:
        if len(values) != len(self.parameters):
            return False
        return all(parameter.takes(value) for parameter, value in zip(self.parameters, values))

    def arguments(self, values: Sequence[Any], platform: str) -> Sequence[Any]:
        """The program's own arguments, given a value for each parameter."""
        platforms = self.platforms
        is_chosen = platform != DEFAULT_PLATFORM or (self.interface and len(platforms) > 1)
        if is_chosen and platforms and platform not in platforms:
            reason = f"the model is for {', '.join(platforms)}, not for {platform!r}"
            hint = "Name one with --platform (platform=)."
            raise PortableError("bad-arguments", reason, hint=hint)
        if self.interface is None:
            return values
        inputs = list(values)
        for feed, type in zip(self.feeds, self._signature.inputs):
            if feed.source == "input":
                inputs[int(feed.key)] = self._converted(int(feed.key), values, type)
        index = platforms.index(platform) if platform in platforms else 0
        return self.interface.arguments(
            inputs, lambda key: to_array(self.weights[key]), index, TOKEN
        )

    @property
    def _signature(self) -> ir.FunctionType:
        return function_type(self.function.form)

    def _converted(self, position: int, values: Sequence[Any], type: ir.Type) -> Any:
        """An input in its argument's type, where the wrapper converts between the two."""
        parameter, value = self.parameters[position], values[position]
        if parameter.type in (None, type) or not parameter.takes(value):
            return value
        assert parameter.type
        return _in_type(as_array(value, parameter.type), type)

    def results(self, arrays: list[Array]) -> list[Array]:
        """What this way gives, of the program's own results."""
        if self.interface is None:
            return arrays
        return [
            _in_type(arrays[position], leaf.retyped(type_of(arrays[position])))
            for leaf, position in zip(self.interface.outputs, self.interface.results)
        ]

    def __str__(self) -> str:
        listed = self.interface.inputs if self.interface else self.types
        return f"({', '.join(map(str, listed))})"


def _in_type(array: Array, type: ir.Type) -> Array:
    dtype = dtype_of(as_tensor(type).element)
    if array.dtype == dtype:
        return array
    with np.errstate(all="ignore"):
        return np.array(convert(array, dtype))


def ways_of(model: Model, entry: str | None = None, member: int = 0) -> list[Way]:
    """First the caller's way, if there is one, and last the program's own."""
    program = model.members[member].program
    function = entry_function(program.root, entry)
    own = _own_parameters(function)
    in_order = [Feed("input", position) for position in range(len(own))]
    has_caller = model.wrapper is not BARE and entry in (None, "main")
    interface = model.interface_of(member) if has_caller else None
    if interface is None or interface.feeds is None or len(interface.feeds) != len(own):
        return [Way(model, member, function, own, in_order)]
    callers = [
        Parameter([leaf.name], leaf.type, leaf.shape or (), is_used=False)
        for leaf in interface.inputs
    ]
    taken = {leaf.name for leaf in interface.inputs}
    for index, feed in enumerate(interface.feeds):
        type = own[index].type
        located = [name for name in own[index].names if name not in taken]
        if feed.source == "input":
            leaf = interface.inputs[int(feed.key)]
            own[index] = Parameter([leaf.name, *located], type, leaf.shape or ())
            callers[int(feed.key)] = own[index]._replace(type=type and _as_seen(leaf, type))
        elif feed.source == "weight":
            own[index] = Parameter([str(feed.key), *located], type)
    return [
        Way(model, member, function, callers, interface.feeds, interface),
        Way(model, member, function, own, in_order),
    ]


def _as_seen(leaf: Leaf, type: ir.Type) -> ir.Type:
    """An argument's type as the caller sees it. A quantized one is passed as it is stored."""
    seen = leaf.retyped(type)
    return type if isinstance(as_tensor(type).element, ir.QuantizedType) else seen


def _own_parameters(function: ir.Op) -> list[Parameter]:
    """An argument is named by its location. A tuple stands for its leaves, which have no names."""
    types = list(leaf_types(function_type(function.form).inputs))
    places = [argument.location for argument in function.regions[0].arguments]
    if len(places) != len(types):
        places = [ir.UNKNOWN] * len(types)
    return [
        Parameter([place.name] if isinstance(place, ir.NameLoc) else [], type)
        for place, type in zip(places, types)
    ]


def choose(ways: Sequence[Way], given: Any) -> tuple[Way, Sequence[Any]]:
    """The first way that takes these arrays, by name or in order, and a value for each parameter.

    If none takes them, it is the nearest, so that the interpreter says which value is wrong.
    """
    found = _by_name(ways, given) if isinstance(given, Mapping) else _by_position(ways, given)
    for way, values in found:
        if len(found) == 1 or way.takes(values):
            return way, values
    return found[0]


def _by_position(ways: Sequence[Way], values: Any) -> list[tuple[Way, Sequence[Any]]]:
    callers, own = ways[0], ways[-1]
    if callers.interface is None or not isinstance(values, list | tuple):
        return [(own, values)]
    leaves = None if callers.takes(values) else callers.interface.leaves(values)
    flat: Sequence[Any] = values if leaves is None else leaves
    found = [(callers, flat), (own, values)]
    counted = [(way, given) for way, given in found if len(given) == len(way.parameters)]
    if not counted:
        raise _miscounted(ways, len(values))
    return counted


def _by_name(ways: Sequence[Way], given: Mapping[Any, Any]) -> list[tuple[Way, Sequence[Any]]]:
    """The arrays are also given the element types that a file of NumPy's cannot store."""
    arrays = flattened(given, Names(ways[0].parameters))
    own = ways[-1]
    replicas = declared(own.program.root, "replicas")
    for_replicas = replace(own, parameters=[Parameter((), type) for type in own.types * replicas])
    candidates = [*ways, for_replicas] if replicas > 1 else ways
    counted = [way for way in candidates if len(way.parameters) == len(arrays)]
    if not counted:
        raise _miscounted(ways, len(arrays))
    found: list[tuple[Way, Sequence[Any]]] = []
    for way in counted:
        try:
            keys = _matched(way, arrays, ways)
        except PortableError:
            if not found:
                raise
        else:
            found.append((way, [retyped(arrays[key], type) for key, type in zip(keys, way.types)]))
    return found


def _matched(way: Way, arrays: Mapping[Key, Any], ways: Sequence[Way]) -> list[Key]:
    names = Names(way.parameters)
    others = Names([parameter for other in ways for parameter in other.parameters])
    for key in arrays:
        if others.meanings(key) and not names.meanings(key):
            reason = f"the array {key!r} has the name of an argument that it cannot fill"
            raise PortableError("bad-arguments", reason, hint=f"It takes {ways[0]}.")
    return match_all(arrays, names)


def _miscounted(ways: Sequence[Way], count: int) -> PortableError:
    reason = f"expected {len(ways[0].parameters)} arguments, got {count}"
    takes = ", or its program's own arguments ".join(map(str, ways))
    return PortableError("bad-arguments", reason, hint=f"It takes {takes}.")
