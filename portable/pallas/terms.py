"""The integer arithmetic behind an index, simplified as MLIR does before Mosaic looks at it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable

from portable.pallas import congruence
from portable.pallas.congruence import Congruence


class Term:
    """`kind` is the name of an `arith` op, or one of:

    constant   `label` is the number
    unknown    `label` is how to show it; a load has its indices as operands
    assume     the operand, and the multiple that the author promises
    counter    a loop's start and step
    either     one of two values, from branches that the compiler does not look into
    """

    __slots__ = ("kind", "known", "label", "operands")

    def __init__(self, kind: str, operands: tuple[Term, ...], label: int | str) -> None:
        self.kind, self.operands, self.label = kind, operands, label
        facts = [operand.known for operand in operands]
        self.known: Congruence = congruence.of(kind, facts, label)

    @property
    def number(self) -> int | None:
        return self.label if self.kind == "constant" and isinstance(self.label, int) else None


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


# One whose name ends in "ui" reads its operands as unsigned.
BINARY: dict[str, Callable[[int, int], int]] = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "shli": lambda a, b: a << b % 64,
    "floordivsi": operator.floordiv,
    "ceildivsi": lambda a, b: -(-a // b),
    **dict.fromkeys(("shrsi", "shrui"), lambda a, b: a >> b % 64),
    **dict.fromkeys(("divsi", "divui"), _quotient),
    **dict.fromkeys(("remsi", "remui"), lambda a, b: a - b * _quotient(a, b)),
    **dict.fromkeys(("minsi", "minui"), min),
    **dict.fromkeys(("maxsi", "maxui"), max),
}
CASTS = ("index_cast", "index_castui", "extsi", "extui", "trunci")
_ORDERS = (operator.lt, operator.le, operator.gt, operator.ge)
_PREDICATES = (operator.eq, operator.ne, *_ORDERS, *_ORDERS)
_DIVISIONS = ("divsi", "divui", "floordivsi", "ceildivsi")
_SHIFTS = ("shli", "shrsi", "shrui")
_IDEMPOTENT = ("andi", "ori", "minsi", "minui", "maxsi", "maxui")
_COMMUTATIVE = ("addi", "muli", "xori", *_IDEMPOTENT)
# The right operand that leaves the left one as it is, and the one that decides the result alone.
_NEUTRAL = {
    **dict.fromkeys(("addi", "subi", "ori", "xori", *_SHIFTS), 0),
    **dict.fromkeys(("muli", *_DIVISIONS), 1),
    "andi": -1,
}
_ABSORBING = {"muli": 0, "andi": 0, "ori": -1}


class Terms:
    """Makes terms, of which equal ones are the same object. Numbers are signed: true is -1."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Term] = {}

    def make(self, kind: str, *operands: Term, label: int | str = "", key: object = None) -> Term:
        """As it is given. `key` tells apart those that are otherwise alike."""
        if (fields := (kind, operands, label, key)) not in self._made:
            self._made[fields] = Term(kind, operands, label)
        return self._made[fields]

    def constant(self, number: int, bits: int = 64) -> Term:
        half = 1 << bits - 1
        return self.make("constant", label=(number + half) % (2 * half) - half)

    def cast(self, kind: str, term: Term, from_bits: int, bits: int) -> Term:
        if term.number is not None:
            return self.constant(_read(term.number, from_bits, kind.endswith("ui")), bits)
        if kind == "trunci" and term.kind in ("extsi", "extui") and term.label == bits:
            return term.operands[0]
        return self.make(kind, term, label=min(from_bits, bits))

    def compare(self, predicate: int, a: Term, b: Term, bits: int) -> Term:
        numbers = (0, 0) if a is b else (a.number, b.number)
        if predicate not in range(len(_PREDICATES)) or numbers[0] is None or numbers[1] is None:
            return self.make("cmpi", a, b, label=predicate)
        left, right = (_read(n or 0, bits, predicate > 5) for n in numbers)
        return self.constant(_PREDICATES[predicate](left, right), 1)

    def select(self, condition: Term, a: Term, b: Term) -> Term:
        if a is b or condition.number is not None:
            return a if condition.number else b
        if (
            condition.kind == "cmpi"
            and condition.label in (0, 1)
            and {a, b} == {*condition.operands}
        ):
            return a if condition.label else b
        if a.kind == "select" and a.operands[0] is condition:
            a = a.operands[1]
        if b.kind == "select" and b.operands[0] is condition:
            b = b.operands[2]
        return a if a is b else self.make("select", condition, a, b)

    def binary(self, kind: str, a: Term, b: Term, bits: int) -> Term:
        if kind in _COMMUTATIVE and a.number is not None:
            a, b = b, a
        is_division = kind in _DIVISIONS or kind.startswith("rem")
        if a.number is not None and b.number is not None and (b.number or not is_division):
            left, right = (_read(n, bits, kind.endswith("ui")) for n in (a.number, b.number))
            return self.constant(BINARY[kind](left, right), bits)
        if b.number is not None:
            if b.number == _NEUTRAL.get(kind):
                return a
            if b.number == _ABSORBING.get(kind):
                return b
            if kind == a.kind == "muli" and (inner := a.operands[1].number) is not None:
                return self.binary(kind, a.operands[0], self.constant(inner * b.number, bits), bits)
        if a is b and kind in _IDEMPOTENT:
            return a
        is_zero = (a is b and kind in ("subi", "xori")) or (a.number == 0 and is_division)
        if is_zero or (kind.startswith("rem") and (a is b or b.number == 1)):
            return self.constant(0)
        if a is b and kind in _DIVISIONS:
            return self.constant(1)
        if kind in ("addi", "subi") and (simpler := self._sum(kind, a, b, bits)):
            return simpler
        return self.make(kind, a, b)

    def _sum(self, kind: str, a: Term, b: Term, bits: int) -> Term | None:
        """Where terms cancel, or two constants meet."""
        sign = 1 if kind == "addi" else -1
        for x, y in ((a, b), (b, a)) if sign > 0 else ():
            if x.kind == "subi" and x.operands[1] is y:  # (p - y) + y
                return x.operands[0]
        if sign < 0 and a.kind == "addi" and b in a.operands:  # (p + b) - b
            return a.operands[a.operands[0] is b]
        if sign < 0 and b.kind == "subi" and b.operands[0] is a:  # a - (a - p)
            return b.operands[1]
        if sign < 0 and a.kind == "subi" and a.operands[0] is b:  # (b - p) - b
            return self.make("subi", self.constant(0), a.operands[1])
        if b.number is not None and (parts := _offset(a)):
            term, factor, total = parts[0], parts[1], parts[2] + sign * b.number
        elif a.number is not None and (parts := _offset(b)):
            term, factor, total = parts[0], -parts[1], a.number - parts[2]
        else:
            return None
        constant = self.constant(total, bits)
        if factor < 0:
            return self.make("subi", constant, term)
        return self.make("addi", term, constant) if constant.number else term


def _offset(term: Term) -> tuple[Term, int, int] | None:
    """The term as `x * ±1 + constant`."""
    if term.kind not in ("addi", "subi"):
        return None
    left, right = term.operands
    if right.number is not None:
        return left, 1, right.number if term.kind == "addi" else -right.number
    return None if left.number is None else (right, -1, left.number)


def _read(number: int, bits: int, unsigned: bool) -> int:
    return number % (1 << bits) if unsigned else number
