"""What is true of an index whatever the inputs are, whether or not a compiler can see it."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd, lcm
from typing import NamedTuple

_WIDEST = 62


class Congruence(NamedTuple):
    """The value is `remainder` more than a multiple of `step`. A constant has a step of 0."""

    step: int
    remainder: int

    @property
    def factor(self) -> int:
        """The greatest number that always divides the value."""
        return gcd(*self)

    def is_never_multiple(self, multiple: int) -> bool:
        return self.remainder % gcd(self.step, multiple) != 0

    def either(self, other: Congruence) -> Congruence:
        return _make(gcd(self.step, other.step, self.remainder - other.remainder), self.remainder)

    @property
    def known_bits(self) -> int:
        """A mask of the low bits that are always those of the remainder."""
        return gcd(self.step, 1 << _WIDEST) - 1


ANY = Congruence(1, 0)
_ZERO = Congruence(0, 0)


def _make(step: int, remainder: int) -> Congruence:
    if max(step, abs(remainder)) >> _WIDEST:
        step = gcd(step, 1 << _WIDEST)
    return Congruence(step, remainder % step if step else remainder)


def _low_bits(known: int, bits: int) -> Congruence:
    """From a mask of the bits that are known. Only those below the first gap count."""
    return _make(~known & known + 1, bits)


def _product(a: Congruence, b: Congruence) -> Congruence:
    step = gcd(a.step * b.step, a.step * b.remainder, b.step * a.remainder)
    return _make(step, a.remainder * b.remainder)


def _quotient(a: Congruence, divisor: int, rounds_down: bool) -> Congruence:
    if divisor <= 0 or a.step % divisor or (a.remainder % divisor and not rounds_down):
        return ANY
    return _make(a.step // divisor, a.remainder // divisor)


def of(kind: str, operands: Sequence[Congruence], label: int | str) -> Congruence:
    """Of a term, from its operands. Like the compiler, this takes it that no index overflows."""
    match kind, operands:
        case "constant", [] if isinstance(label, int):
            return Congruence(0, label)
        case "addi", [a, b]:
            return _make(gcd(a.step, b.step), a.remainder + b.remainder)
        case "subi", [a, b]:
            return _make(gcd(a.step, b.step), a.remainder - b.remainder)
        case "muli", [a, b]:
            return _product(a, b)
        case "shli", [a, Congruence(0, shift)] if 0 <= shift < _WIDEST:
            return _product(a, Congruence(0, 1 << shift))
        case "shli", [a, _]:
            return _product(a, ANY)
        case "shrsi" | "shrui", [a, Congruence(0, shift)] if 0 <= shift < _WIDEST:
            return _quotient(a, 1 << shift, True)
        case "divsi" | "divui" | "floordivsi" | "ceildivsi", [a, Congruence(0, divisor)]:
            return _quotient(a, divisor, kind == "floordivsi")
        case "remsi" | "remui", [a, Congruence(0, divisor)] if divisor and a.factor % divisor == 0:
            return _ZERO
        case "remsi" | "remui", [a, b]:
            return _make(gcd(a.step, b.factor), a.remainder)
        case "andi", [a, b] if _ZERO in (a, b):
            return _ZERO
        case "andi", [a, b]:
            zeros = a.known_bits & ~a.remainder | b.known_bits & ~b.remainder
            return _low_bits(a.known_bits & b.known_bits | zeros, a.remainder & b.remainder)
        case "ori", [a, b]:
            ones = a.known_bits & a.remainder | b.known_bits & b.remainder
            return _low_bits(a.known_bits & b.known_bits | ones, a.remainder | b.remainder)
        case "xori", [a, b]:
            return _low_bits(a.known_bits & b.known_bits, a.remainder ^ b.remainder)
        case "minsi" | "minui" | "maxsi" | "maxui" | "either", [a, b]:
            return a.either(b)
        case "cmpi", [Congruence(0, 0), Congruence(0, 0)] if (
            label == 1
        ):  # How `//` asks whether the division is exact.
            return _ZERO
        case "select", [Congruence(0, condition), a, b]:
            return a if condition else b
        case "select", [_, a, b]:
            return a.either(b)
        case "index_cast" | "extsi", [a]:
            return a
        case "index_castui" | "extui" | "trunci", [a] if isinstance(label, int):
            return _make(gcd(a.step, 1 << label), a.remainder)
        case "counter", [start, step]:
            return _make(gcd(start.step, step.factor), start.remainder)
        case "assume", [a, Congruence(0, multiple)] if multiple > 0 and not a.is_never_multiple(
            multiple
        ):
            return _make(lcm(a.factor, multiple), 0)
        case "assume", [a, _]:  # The promise is false.
            return a
    return ANY
