"""The two ways to call a model's program: with its own arguments, or with its caller's."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from portable import interpreter, ir
from portable.errors import PortableError, did_you_mean
from portable.interpreter.arguments import fits
from portable.interpreter.launch import declared
from portable.interpreter.plan import check_type
from portable.interpreter.values import TOKEN, leaf_types
from portable.ir.arrays import Array, dtype_of, to_array
from portable.models import Feed, Interface, Model
from portable.opset.functions import function_type

DEFAULT_PLATFORM = "cpu"
_POSITION = re.compile(r"(?:arr_|arg)([0-9]{1,9})")


class Parameter(NamedTuple):
    names: Sequence[str]
    type: ir.Type | None
    """None if the program has dropped it, and so takes anything."""
    sizes: Sequence[int | str | None] = ()
    """Equal strings are equal sizes."""


class Way(NamedTuple):
    model: Model
    member: int
    function: ir.Op
    parameters: Sequence[Parameter]
    interface: Interface | None = None
    """None for the program's own arguments."""

    @property
    def types(self) -> list[ir.Type | None]:
        return [parameter.type for parameter in self.parameters]

    def takes(self, values: Sequence[Any]) -> bool:
        pairs = zip(values, self.types)
        return len(values) == len(self.types) and all(t is None or fits(v, t) for v, t in pairs)

    def arguments(self, values: Sequence[Any], platform: str) -> Sequence[Any]:
        """The program's own."""
        platforms = self.model.wrapper.calls[self.member].platforms
        is_needed = platform != DEFAULT_PLATFORM or (self.interface and len(platforms) > 1)
        if is_needed and platforms and platform not in platforms:
            reason = f"the model is for {', '.join(platforms)}, not for {platform!r}"
            raise PortableError(
                "bad-arguments", reason, hint="Name one with --platform (platform=)."
            )
        if self.interface is None:
            return values
        feeds = self.interface.feeds or ()
        tensors = self.model.wrapper.tensors() if any(f.source == "weight" for f in feeds) else {}

        def argument(feed: Feed) -> Any:
            if feed.source == "input":
                return values[int(feed.key)]
            if feed.source != "weight":
                return TOKEN if feed.source == "token" else platforms.index(platform)
            if (read := tensors.get(str(feed.key))) is None:
                hint = "Without its weights, it runs only on all of the program's own arguments."
                raise PortableError("bad-arguments", f"the model lacks {feed.key}", hint=hint)
            return to_array(read())

        return list(map(argument, feeds))

    def results(self, arrays: list[Array]) -> list[Array]:
        return [arrays[n] for n in self.interface.results] if self.interface else arrays

    def __str__(self) -> str:
        if self.interface:
            return f"({', '.join(map(str, self.interface.inputs))})"
        return f"({', '.join(map(str, self.types))})"


def ways_of(model: Model, entry: str | None = None, member: int = 0) -> list[Way]:
    """First the program's own, and then the caller's, if there is one."""
    program = model.members[member].program
    function = interpreter.entry_function(program.root, entry)
    types = list(leaf_types(function_type(function.form).inputs))
    places = [argument.location for argument in function.regions[0].arguments]
    names = [[place.name] if isinstance(place, ir.NameLoc) else [] for place in places]
    names = names if len(names) == len(types) else [[] for _ in types]
    interface = model.wrapper.interface(program, member) if entry in (None, "main") else None
    if interface is None or interface.feeds is None or len(interface.feeds) != len(types):
        return [Way(model, member, function, list(map(Parameter, names, types)))]
    theirs = [Parameter(_aliases(leaf.name), None, leaf.shape or ()) for leaf in interface.inputs]
    own = list(map(Parameter, names, types))
    for index, (feed, type) in enumerate(zip(interface.feeds, types)):
        if feed.source == "input":
            theirs[int(feed.key)] = given = theirs[int(feed.key)]._replace(type=type)
            own[index] = given._replace(names=[*names[index], *given.names])
        elif feed.source == "weight":
            own[index] = Parameter([*names[index], str(feed.key).removeprefix("data/")], type)
    return [Way(model, member, function, own), Way(model, member, function, theirs, interface)]


def _aliases(name: str) -> list[str]:
    """`params['dense']['w']` and `params.w` are also just `w`."""
    return [name, *re.findall(r"\['([^']*)'\]\Z", name), *re.findall(r"\.(\w+)\Z", name)]


def for_seed(ways: Sequence[Way], platform: str) -> Way:
    """The program's own, unless the caller's brings the weights or chooses the platform."""
    wrapper = ways[0].model.wrapper
    platforms = wrapper.calls[0].platforms
    chooses = len(platforms) > 1 and platform in platforms
    return ways[-1] if chooses or wrapper.folder else ways[0]


def by_position(ways: Sequence[Way], values: Any) -> tuple[Way, Sequence[Any]]:
    """The first way that takes the values, which for the caller's may be nested."""
    own, theirs = ways[0], ways[-1]
    if own is theirs or not isinstance(values, list | tuple) or own.takes(values):
        return own, values
    leaves = None if theirs.takes(values) else theirs.interface and theirs.interface.leaves(values)
    if len(flat := values if leaves is None else leaves) == len(theirs.parameters):
        return theirs, flat  # If one is wrong, the interpreter says how.
    if len(values) != len(own.parameters):
        raise _refusal(ways, f"expected {len(theirs.parameters)} arguments, got {len(values)}")
    return own, values


def by_name(ways: Sequence[Way], arrays: Mapping[str, Any]) -> tuple[Way, Sequence[Any]]:
    """For the arrays of a file. They are also given the types that NumPy cannot store."""
    own = ways[0]
    replicas = declared(own.model.members[own.member].program.root, "replicas")
    if replicas > 1 and len(arrays) == replicas * len(own.parameters):
        ways = [
            own._replace(parameters=[Parameter((), type) for type in own.types * replicas]),
            *ways,
        ]
    counted = [way for way in ways if len(way.parameters) == len(arrays)]
    if not counted:
        raise _refusal(ways, f"expected {len(ways[-1].parameters)} arguments, got {len(arrays)}")
    names = {name for way in ways for parameter in way.parameters for name in parameter.names}
    found: list[tuple[Way, Sequence[Any]]] = []
    for way in counted:
        try:
            found.append((way, list(map(retyped, _ordered(way, arrays, names), way.types))))
        except PortableError:
            if way is counted[-1] and not found:
                raise
    return next((pair for pair in found if pair[0].takes(pair[1])), found[-1])


def _refusal(ways: Sequence[Way], reason: str) -> PortableError:
    own = f", or its program's own arguments {ways[0]}" * (len(ways) > 1)
    return PortableError("bad-arguments", reason, hint=f"It takes {ways[-1]}{own}.")


def _ordered(way: Way, arrays: Mapping[str, Any], names: set[str]) -> list[Any]:
    """A name that matches always wins. The others go by number, or else as they are stored."""
    places: dict[str, int | None] = {}
    for rank in range(max((len(parameter.names) for parameter in way.parameters), default=0)):
        owners: dict[str, int | None] = {}
        for position, parameter in enumerate(way.parameters):
            for name in parameter.names[rank : rank + 1]:
                owners[name] = None if name in owners else position
        places = owners | places
    named = {places.get(name): name for name in arrays if places.get(name) is not None}
    rest = [name for name in arrays if named.get(places.get(name)) != name]
    for name in rest:
        if name in names and (name not in places or places[name] is not None):
            reason = f"the array {name!r} has the name of an argument that it cannot fill"
            raise PortableError("bad-arguments", reason, hint=f"It takes {way}.")
    if all(numbers := [_POSITION.fullmatch(name) for name in rest]):
        rest = [name for _, name in sorted(zip([int(n[1]) for n in numbers if n], rest))]
    elif any(places.get(name) not in (None, position) for position, name in enumerate(arrays)):
        known = [parameter.names[0] for parameter in way.parameters if parameter.names]
        stray = next(name for name in rest if not _POSITION.fullmatch(name))
        reason = f"no argument is named {stray!r}, and the other arrays are not stored in order"
        hint = did_you_mean(stray, known) or f"The names are {', '.join(known)}."
        raise PortableError("bad-arguments", reason, hint=hint)
    others = iter(rest)
    return [arrays[named[n] if n in named else next(others)] for n in range(len(arrays))]


def retyped(array: Any, type: ir.Type | None) -> Any:
    """A type that NumPy lacks comes as the raw bytes that it saves, or as `storable` widens it."""
    if not isinstance(type, ir.TensorType | ir.UnrankedTensorType) or not hasattr(array, "view"):
        return array
    check_type(type)
    dtype = dtype_of(type.element)
    if dtype.isbuiltin == 1 or array.dtype.names or array.dtype.isbuiltin == 2:
        return array
    if array.dtype.kind == "V":
        return array.view(dtype) if dtype.itemsize == array.dtype.itemsize else array
    if array.dtype not in (np.float32, np.int8):
        return array
    with np.errstate(all="ignore"):
        narrow = array.astype(dtype)
    return narrow if np.array_equal(storable(narrow), array, equal_nan=True) else array


def storable(result: Array) -> Array:
    """A type that NumPy lacks is widened, exactly, so that its file opens anywhere."""
    if result.dtype.isbuiltin == 1:
        return result
    return result.astype(np.int8 if "int" in result.dtype.name else np.float32)


def made_up(
    way: Way, types: Sequence[ir.Type | None], seed: int, most: int | None = None
) -> list[Any]:
    """Inputs of these types, from a seed, in at most so many bytes."""
    for leaf, type in zip(way.interface.inputs if way.interface else (), types):
        if isinstance(type, ir.TensorType) and not type.is_static:
            raise PortableError("bad-arguments", f"{leaf} has a dynamic shape; give the inputs")
    wanted = [type for type in types if type is not None]
    drawn = iter(interpreter.random_arguments(way.function, seed, wanted, most))
    return [None if type is None else next(drawn) for type in types]
