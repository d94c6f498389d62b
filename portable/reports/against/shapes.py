"""Compares the sizes that two interfaces take, by what they mean and not by their spelling.

It tries calls that the old one takes on the new one. Their sizes are small, large, and on either
side of every number and bound that the two state, which is where they can differ.
"""

from __future__ import annotations

import functools
import math
import random
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from portable.errors import PortableError
from portable.models import Leaf, sizes
from portable.models.sizes import Constraint, Size

_TRIALS = 128
_ANY_SIZES = (1, 2, 3, 4, 5, 1009, 1 << 31)

Shape: TypeAlias = tuple[int, ...]


class Sizes(NamedTuple):
    """One side of a comparison. The two sides' leaves correspond, and have the same ranks."""

    inputs: Sequence[Leaf]
    outputs: Sequence[Leaf]
    constraints: Sequence[str]


class Mismatch(NamedTuple):
    part: Literal["input", "output", "constraint"]
    position: int


def mismatches(old: Sizes, new: Sizes) -> dict[Mismatch, list[Shape]]:
    """Find the parts of the new one that fail an old caller, each with its smallest such call."""
    old, new = _with_plain_symbols(old), _with_plain_symbols(new)
    if _spelling(old) == _spelling(new):
        return {}
    calls = sorted(_calls(old, new), key=lambda values: sum(values.values()))
    if not calls:  # The old constraints are too tight to try, so any new one may ask for more.
        found = {Mismatch("constraint", at): list[Shape]() for at in range(len(new.constraints))}
        return found | mismatches(old._replace(constraints=()), new._replace(constraints=()))
    found = {}
    for values in calls:
        shapes = [_evaluated(leaf, values) for leaf in old.inputs]
        for mismatch in _try(shapes, values, old, new):
            found.setdefault(mismatch, shapes)
    return found


def _with_plain_symbols(side: Sizes) -> Sizes:
    """Number the symbols in the order of their first use. An input's unknown size is one too."""
    names: dict[str, str] = {}

    def renamed(text: str) -> str:
        symbol = r"\b[^\W\d]\w*\b(?!\()"
        return re.sub(symbol, lambda word: names.setdefault(word[0], f"s{len(names)}"), text)

    def plain(leaf: Leaf, is_input: bool) -> Leaf:
        shape: list[int | str | None] = []
        for size in leaf.shape or ():
            if size is None and is_input:
                size = f"_unknown_{len(names)}"
            shape.append(renamed(size) if isinstance(size, str) else size)
        return leaf._replace(shape=tuple(shape))

    inputs = [plain(leaf, True) for leaf in side.inputs]
    outputs = [plain(leaf, False) for leaf in side.outputs]
    return Sizes(inputs, outputs, list(map(renamed, side.constraints)))


def _spelling(side: Sizes) -> object:
    return [leaf.shape for leaf in (*side.inputs, *side.outputs)], set(side.constraints)


def _symbolic(side: Sizes) -> list[str]:
    return [size for leaf in side.inputs for size in leaf.shape or () if isinstance(size, str)]


def _calls(old: Sizes, new: Sizes) -> Iterator[dict[str, int]]:
    """Yield values of the old symbols that meet the old constraints."""
    constraints = list(map(Constraint.parse, old.constraints))
    spelled = set(map(sizes.parse, _symbolic(old)))
    constraints += [Constraint(size, ">=", Size.of(0)) for size in spelled if size.bounds[0] < 0]
    symbols = sorted({symbol for size in spelled for symbol in size.variables})
    concerned = {name: [c for c in constraints if name in c.variables] for name in symbols}
    candidates = _candidates(old, new)

    @functools.cache
    def allowed(symbol: str, known: frozenset[tuple[str, int]]) -> list[int]:
        left = [constraint.substitute(dict(known)) for constraint in concerned[symbol]]
        return _allowed(symbol, left, candidates)

    chance = random.Random(0)
    seen = set()
    for _ in range(_TRIALS):
        values: dict[str, int] = {}
        for symbol in chance.sample(symbols, len(symbols)):
            related = {name for constraint in concerned[symbol] for name in constraint.variables}
            choices = allowed(symbol, frozenset((n, values[n]) for n in related & values.keys()))
            if not choices:
                break
            values[symbol] = chance.choice([choices[0], choices[-1], *chance.choices(choices, k=2)])
        if len(values) == len(symbols) and frozenset(values.items()) not in seen:
            seen.add(frozenset(values.items()))
            yield values


def _candidates(old: Sizes, new: Sizes) -> set[int]:
    texts = [*old.constraints, *new.constraints, *_symbolic(old), *_symbolic(new)]
    numbers = {int(number) for text in texts for number in re.findall(r"\b\d+", text)} - {0}
    numbers.add(math.lcm(*numbers))
    near = {each for n in numbers for each in (n - 1, n, n + 1, 2 * n, n << 20)}
    return near.union(_ANY_SIZES)


def _allowed(symbol: str, constraints: Sequence[Constraint], candidates: set[int]) -> list[int]:
    """List the values worth trying that the constraints do not rule out, in order."""
    bounds = {bound for constraint in constraints for bound in _near_bound(symbol, constraint)}
    return [
        value
        for value in sorted(candidates | bounds)
        if value >= 1 and all(each.holds({symbol: value}) is not False for each in constraints)
    ]


def _near_bound(symbol: str, constraint: Constraint) -> Sequence[int]:
    """Find where a linear constraint turns, when the symbols that are still open are least."""
    excess = constraint.left - constraint.right
    if excess.functions:
        return ()
    least = dict.fromkeys(excess.variables, 1)
    at_one = excess.evaluate(least | {symbol: 1})
    slope = excess.evaluate(least | {symbol: 2}) - at_one
    if slope == 0:
        return ()
    turn = 1 - at_one // slope
    return range(turn - 1, turn + 2)


def _evaluated(leaf: Leaf, values: dict[str, int]) -> Shape:
    return tuple(_known(size, values) or 0 for size in leaf.shape or ())


def _try(shapes: list[Shape], values: dict[str, int], old: Sizes, new: Sizes) -> Iterator[Mismatch]:
    """Call the new one with these shapes. `values` are what they make the old symbols."""
    solved = _solved(new.inputs, shapes)
    if solved is None:
        yield from (Mismatch("input", position) for position in _refusing(new.inputs, shapes))
        return
    for position, constraint in enumerate(new.constraints):
        if Constraint.parse(constraint).holds(solved) is False:
            yield Mismatch("constraint", position)
    for position, (before, after) in enumerate(zip(old.outputs, new.outputs)):
        for was, now in zip(before.shape or (), after.shape or ()):
            pair = {_known(was, values), _known(now, solved)}
            if len(pair - {None}) == 2:
                yield Mismatch("output", position)


def _known(size: int | str | None, values: dict[str, int]) -> int | None:
    if not isinstance(size, str):
        return size
    return values[size] if size in values else sizes.parse(size).substitute(values).constant


def _solved(leaves: Sequence[Leaf], shapes: Sequence[Shape]) -> dict[str, int] | None:
    """Return the values that these shapes give the leaves' symbols, or None if they do not fit."""
    for leaf, shape in zip(leaves, shapes):
        if any(isinstance(own, int) and own != size for own, size in zip(leaf.shape or (), shape)):
            return None
    try:
        return sizes.solve([leaf.shape for leaf in leaves], shapes)
    except PortableError:
        return None


def _refusing(leaves: Sequence[Leaf], shapes: Sequence[Shape]) -> list[int]:
    """Blame the inputs that refuse their own shapes, or else the first that a tie is broken by."""
    alone = [at for at in range(len(leaves)) if _solved([leaves[at]], [shapes[at]]) is None]
    if alone:
        return alone
    return [next(at for at in range(len(leaves)) if _solved(leaves[: at + 1], shapes) is None)]
