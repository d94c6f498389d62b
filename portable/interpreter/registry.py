"""The table of kernels.

A kernel takes a `Call` and the operands. It returns its one result, or a list of them. It never
changes an operand, so results may be views. A kernel that runs a block or waits for another process
is a generator: it yields the block's `Task` or a `Wait`, and is sent the outcome.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeVar

from portable import ir

F = TypeVar("F", bound=Callable[..., Any])

Role = Literal["computes", "moves", "delegates", "passes"]
"""What a kernel does with elements, which decides what happens around it:

    computes   sees quantized operands as floats, and its results are quantized
    moves      sees stored integers, unless scales differ
    delegates  sees stored integers, and leaves their meaning to its region or result type
    passes     likewise; and its form keeps any dynamic shapes, where the others' is refined
"""


class Kernel(NamedTuple):
    function: Callable[..., Any]
    role: Role


KERNELS: dict[str, Kernel] = {}
"""By op name."""
CUSTOM_CALLS: dict[str, Kernel] = {}
"""By call target."""
OBSTACLES: dict[str, Callable[[ir.Op, ir.Op | None], str]] = {}
"""By op name: given an op that has a kernel, and its module, why it still cannot run, if so."""

_STRUCTURE = "it gives a program its structure, and computes nothing"
_INDIRECT = "StableHLO has no values that are functions"
NO_KERNEL = {
    "builtin.module": _STRUCTURE,
    "func.func": _STRUCTURE,
    "func.return": _STRUCTURE,
    "stablehlo.return": _STRUCTURE,
    "sdy.mesh": _STRUCTURE,
    "sdy.return": _STRUCTURE,
    "shape.assuming_yield": _STRUCTURE,
    "func.constant": _INDIRECT,
    "func.call_indirect": _INDIRECT,
    "stablehlo.custom_call": "its meaning is given by a runtime",
}
"""Why an op has no kernel of its own."""


def _full_name(name: str) -> str:
    return name if "." in name else f"stablehlo.{name}"


def op_names(listed: str) -> frozenset[str]:
    """The full names of the ops in a list of words. A name without a dialect is StableHLO's."""
    return frozenset(map(_full_name, listed.split()))


def obstacle(*names: str) -> Callable[[F], F]:
    def register(function: F) -> F:
        OBSTACLES.update(dict.fromkeys(map(_full_name, names), function))
        return function

    return register


def kernel(*names: str, role: Role = "computes") -> Callable[[F], F]:
    """A name without a dialect is StableHLO's, and `@target` is a custom call."""

    def register(function: F) -> F:
        for name in names:
            if name.startswith("@"):
                CUSTOM_CALLS[name[1:]] = Kernel(function, role)
            else:
                KERNELS[_full_name(name)] = Kernel(function, role)
        return function

    return register
