"""Which array goes to which argument. `run`, `diff`, `bind` and `interpret` all match here.

A name is a path of keys, however it is punctuated, and may leave out the first of them:
`params['dense']['w']` is also `params.dense.w`, `dense/w` and `w`. Nothing is guessed. A name that
could mean two arguments is refused, and so are two unknown names whose arrays could change places.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from typing import Any, NamedTuple, TypeAlias

from portable import ir
from portable.api.stored_arrays import retyped
from portable.errors import PortableError, did_you_mean
from portable.interpreter.arguments import fits

Key: TypeAlias = str | int
Path: TypeAlias = tuple[str, ...]

_POSITION = re.compile(r"(?:arr_|%?arg|args_)?([0-9]{1,9})")
_NUMBERED = re.compile(r"(\D*)([0-9]{1,9})")
_NAMES_SHOWN = 40


class Parameter(NamedTuple):
    """One array that a function takes."""

    names: Sequence[str]
    type: ir.Type | None
    """It is None where neither the program nor its wrapper states one."""
    sizes: Sequence[int | str | None] = ()
    """Equal strings stand for equal sizes."""
    is_used: bool = True
    """A framework drops an unused argument from the program, but callers still pass it."""

    def takes(self, value: Any) -> bool:
        return self.type is None or fits(value, self.type)


def path_of(name: Key) -> Path:
    return tuple(re.findall(r"""[^\[\]'"./]+""", str(name)))


class Names:
    """Finds parameters by any spelling of their names."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self.parameters = parameters
        self._by_ending: dict[Path, set[int]] = defaultdict(set)
        self._by_spelling: dict[Key, set[int]] = defaultdict(set)
        self._without_root: dict[Path, set[int]] = defaultdict(set)
        for position, parameter in enumerate(parameters):
            for name in parameter.names:
                self._add(name, position)

    def _add(self, name: str, position: int) -> None:
        path = path_of(name)
        self._by_ending[path].add(position)
        for start in range(1, len(path)):
            if not "".join(path[start:]).isdigit():  # A number alone is a position.
                self._by_ending[path[start:]].add(position)
        if "[" in name:
            self._by_spelling[name].add(position)
        # The user's name for `args[0]` is not stored, so that it may be anything.
        if name.startswith("args[") and len(path) > 2:
            self._without_root[path[2:]].add(position)

    def meanings(self, key: Key) -> set[int]:
        """The positions of the parameters that a key may name."""
        if not isinstance(key, str):
            return set()
        path = path_of(key)
        found = self._by_spelling.get(key) or self._by_ending.get(path)
        return set(found or self._without_root.get(path[1:], set()))

    def placed(self, keys: Collection[Key]) -> dict[int, Key]:
        """The keys that are names, by position. An ambiguous one takes what others leave."""
        pending = {key: meanings for key in keys if (meanings := self.meanings(key))}
        placed: dict[int, Key] = {}
        while pending:
            count = len(pending)
            for key, meanings in list(pending.items()):
                free = meanings.difference(placed)
                if not free:
                    raise _twice(placed[min(meanings)], key)
                if len(free) == 1:
                    placed[free.pop()] = key
                    del pending[key]
            if len(pending) == count:
                key, meanings = next(iter(pending.items()))
                raise self._ambiguous(key, sorted(meanings.difference(placed)))
        return placed

    def _ambiguous(self, key: Key, positions: Sequence[int]) -> PortableError:
        choices = " or ".join(map(self.described, positions[:4]))
        hint = "Name each array by its whole path, such as params.w, or by its position, as arr_0."
        return PortableError("bad-arguments", f"{key!r} could be the argument {choices}", hint=hint)

    def described(self, position: int) -> str:
        names = self.parameters[position].names
        return f"{position} ({names[0]})" if names else str(position)

    def refusal(self, reason: str, hint: str = "") -> PortableError:
        """The reason, followed by a list of the arguments."""
        count = len(self.parameters)
        listed = [self.described(position) for position in range(min(count, _NAMES_SHOWN))]
        if count > _NAMES_SHOWN:
            listed.append("…")
        reason += f"; the arguments are {', '.join(listed) or 'none'}"
        return PortableError("bad-arguments", reason, hint=hint)

    def unknown(self, key: Key) -> PortableError:
        known = [".".join(path) for path in self._by_ending]
        hint = did_you_mean(".".join(path_of(key)), known)
        advice = "Name each array as its argument, or by its position, as arr_0."
        return self.refusal(f"{key!r} names no argument", hint or advice)


def _twice(first: Key, second: Key) -> PortableError:
    return PortableError("bad-arguments", f"{first!r} and {second!r} name the same argument")


def flattened(arrays: Mapping[Any, Any], names: Names) -> dict[Key, Any]:
    """The leaves of nested dictionaries, lists and tuples, each under its path."""
    found: dict[Key, Any] = {}
    for key, value in arrays.items():
        try:
            leaves = list(_leaves(key, value, names))
        except RecursionError:
            raise PortableError("bad-arguments", f"{key!r} is nested without end") from None
        for path, leaf in leaves:
            if path in found:
                raise _twice(path, path)
            found[path] = leaf
    return found


def _leaves(key: Key, value: Any, names: Names) -> Iterator[tuple[Key, Any]]:
    children: Collection[tuple[Any, Any]]
    if isinstance(value, Mapping):
        children = value.items()
    elif isinstance(value, list | tuple) and not _spells_an_array(key, value, names):
        children = list(zip(getattr(value, "_fields", range(len(value))), value))
    else:
        yield key, value
        return
    for step, child in children:
        if child is not None:  # As in a pytree, None holds no array.
            yield from _leaves(f"{key}[{step!r}]", child, names)


def _spells_an_array(key: Key, items: Sequence[Any], names: Names) -> bool:
    if names.meanings(key):
        return True
    return _position(key) is not None and not any(isinstance(item, Mapping) for item in items)


def _position(key: Key) -> int | None:
    found = _POSITION.fullmatch(str(key))
    return int(found[1]) if found else None


def match_some(keys: Collection[Key], names: Names) -> dict[int, Key]:
    """The key for each position that is given. Every key must be a name or a position."""
    placed = names.placed(keys)
    named = set(placed.values())
    for key in keys:
        if key in named:
            continue
        position = _position(key)
        if position is None or position >= len(names.parameters):
            raise names.unknown(key)
        if position in placed:
            raise _twice(placed[position], key)
        placed[position] = key
    return placed


def match_all(arrays: Mapping[Key, Any], names: Names) -> list[Key]:
    """The key for each parameter, given as many arrays as there are parameters."""
    placed = names.placed(arrays)
    named = set(placed.values())
    others = [key for key in arrays if key not in named]
    free = [position for position in range(len(arrays)) if position not in placed]
    in_order = _by_number(others)
    if in_order is not None:
        placed.update(zip(free, in_order))
    else:
        strays = [key for key in others if _position(key) is None]
        # An unknown name may be a misspelt one, unless the file's order bears it out.
        stored = list(arrays)
        if any(stored[position] != key for position, key in placed.items()):
            raise names.unknown(strays[0])
        placed = match_some([key for key in arrays if key not in strays], names)
        free = [position for position in free if position not in placed]
        _refuse_swaps(list(zip(free, strays)), arrays, names)
        placed.update(zip(free, strays))
    return [placed[position] for position in range(len(arrays))]


def _by_number(keys: Sequence[Key]) -> list[Key] | None:
    """The keys in order, if all are positions, or all count up as `in0`, `in1` do."""
    numbers = {key: number for key in keys if (number := _position(key)) is not None}
    if len(numbers) < len(keys):
        matches = {key: found for key in keys if (found := _NUMBERED.fullmatch(str(key)))}
        stems = {found[1] for found in matches.values()}
        if len(keys) < 2 or len(matches) < len(keys) or len(stems) > 1:
            return None
        numbers = {key: int(found[2]) for key, found in matches.items()}
    ordered = sorted(keys, key=numbers.__getitem__)
    for first, second in pairwise(ordered):
        if numbers[first] == numbers[second]:
            raise _twice(first, second)
    return ordered


def _refuse_swaps(
    strays: Sequence[tuple[int, Key]], arrays: Mapping[Key, Any], names: Names
) -> None:
    """`strays` has arrays of unknown names, each with the position that its order gives it."""

    def could_fill(key: Key, position: int) -> bool:
        parameter = names.parameters[position]
        return parameter.takes(retyped(arrays[key], parameter.type))

    for (here, first), (there, second) in combinations(strays, 2):
        if could_fill(first, there) and could_fill(second, here):
            reason = f"{first!r} and {second!r} name no argument, and could change places"
            hint = "Name the arrays as the arguments, or save them in order: numpy.savez(f, a, b)."
            raise names.refusal(reason, hint)
