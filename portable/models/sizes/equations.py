"""What is asked of symbolic sizes, and the values that given shapes imply for their variables."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from portable.errors import PortableError
from portable.models.sizes.expressions import Size
from portable.models.sizes.parsing import parse


class Constraint(NamedTuple):
    left: Size
    relation: str
    """One of `>=`, `<=` and `==`."""
    right: Size

    @staticmethod
    def parse(text: str) -> Constraint:
        parts = re.split("(>=|<=|==)", text)
        if len(parts) != 3:
            raise PortableError("syntax", f"cannot read {text[:200]!r} as a constraint on sizes")
        return Constraint(parse(parts[0]), parts[1], parse(parts[2]))

    @property
    def variables(self) -> set[str]:
        return self.left.variables | self.right.variables

    def substitute(self, values: Mapping[str, Size | int]) -> Constraint:
        return self._replace(left=self.left.substitute(values), right=self.right.substitute(values))

    def holds(self, values: Mapping[str, int]) -> bool | None:
        """Decide it for these values. None means that it depends on a variable that has none."""
        excess = self.right - self.left if self.relation == "<=" else self.left - self.right
        low, high = excess.substitute(values).bounds
        if high < 0 or (self.relation == "==" and low > 0):
            return False
        is_certain = low == high if self.relation == "==" else low >= 0
        return True if is_certain else None

    def __str__(self) -> str:
        return f"{self.left} {self.relation} {self.right}"


def solve(
    shapes: Iterable[Sequence[int | str | None] | None], sizes: Iterable[Sequence[int]]
) -> dict[str, int]:
    """Find the variables that these sizes fix in these shapes, or refuse sizes that do not fit.

    A negative size is not known, and fixes nothing.
    """
    waiting = [
        (parse(symbolic), size)
        for shape, given in zip(shapes, sizes)
        for symbolic, size in zip(shape or (), given)
        if isinstance(symbolic, str) and size >= 0
    ]
    values: dict[str, int] = {}
    while True:
        unsolved = [equation for equation in waiting if not _solve_one(*equation, values)]
        if len(unsolved) == len(waiting):
            return values
        waiting = unsolved


def _solve_one(symbolic: Size, size: int, values: dict[str, int]) -> bool:
    """Add the value that one size gives. False means that it has to wait for other values."""
    excess = symbolic.substitute(values) - size
    if len(excess.variables) > 1 or excess.functions or any(len(t) > 1 for t in excess.terms):
        return False
    if excess.constant == 0:
        return True
    for name in excess.variables:
        value = excess.solved_for(name)
        if value is not None and value.bounds[0] >= 1:
            values[name] = value.evaluate({})
            return True
    known = [f"{name} is {values[name]}" for name in sorted(symbolic.variables & values.keys())]
    since = " and ".join(known) or "a symbolic size is a whole number of at least 1"
    raise PortableError("shape-assertion", f"the size {symbolic} cannot be {size}, since {since}")
