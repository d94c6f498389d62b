"""Symbolic sizes, such as `2*b + 1` or `floordiv(t, 2)`, with their arithmetic and spelling.

A size is a polynomial over variables and calls of `floordiv`, `mod`, `max` and `min`. As in JAX,
every variable is at least 1, and sizes are simplified on that ground.
"""

from __future__ import annotations

import math
import operator
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

from portable import limits
from portable.errors import PortableError

FUNCTIONS = ("floordiv", "mod", "max", "min")
OLD_FUNCTIONS = ("floordiv", "mod", "non_negative")
"""What JAX 0.4.23 reads."""
LARGEST = (1 << 31) - 1
"""StableHLO holds the size of one dimension in 32 bits."""
_SPELLED = limits.Limit(1 << 13, "the length of a symbolic size")


class Factor(NamedTuple):
    """A variable, or one of FUNCTIONS with its two operands."""

    name: str
    operands: tuple[Size, ...] = ()


Term = tuple[Factor, ...]
"""A product, sorted. A power repeats its factor, and the empty product is 1."""


class Size:
    """An immutable sum of terms with coefficients. Sizes that are spelled alike are equal."""

    __slots__ = ("_text", "bounds", "terms")

    def __init__(self, terms: Mapping[Term, int]) -> None:
        ordered = sorted(terms, key=lambda term: (len(term), term), reverse=True)
        self.terms = {term: terms[term] for term in ordered if terms[term]}
        self._text = _sum_text(self.terms)
        _SPELLED.check(len(self._text))
        ranges = [_term_bounds(term, k) for term, k in self.terms.items()]
        self.bounds = sum(low for low, _ in ranges), sum(high for _, high in ranges)
        """The least and the greatest value that it can have. They may be infinite."""

    @staticmethod
    def of(value: Size | int) -> Size:
        return value if isinstance(value, Size) else Size({(): value})

    @staticmethod
    def variable(name: str) -> Size:
        return Size({(Factor(name),): 1})

    @property
    def constant(self) -> int | None:
        return None if any(self.terms) else self.terms.get((), 0)

    @property
    def plain(self) -> int | str:
        """The size as a `Leaf` holds it."""
        return self._text if self.constant is None else self.constant

    def _factors(self) -> Iterable[Factor]:
        for term in self.terms:
            for factor in term:
                yield factor
                for operand in factor.operands:
                    yield from operand._factors()

    @property
    def variables(self) -> set[str]:
        return {factor.name for factor in self._factors() if not factor.operands}

    @property
    def functions(self) -> set[str]:
        return {factor.name for factor in self._factors() if factor.operands}

    def substitute(self, values: Mapping[str, Size | int]) -> Size:
        total = Size.of(0)
        for term, coefficient in self.terms.items():
            product = Size.of(coefficient)
            for name, operands in term:
                if operands:
                    product *= CALLS[name](*(size.substitute(values) for size in operands))
                else:
                    product *= values[name] if name in values else Size.variable(name)
            total += product
        return total

    def evaluate(self, values: Mapping[str, int]) -> int:
        try:
            return sum(
                coefficient * math.prod(_value(factor, values) for factor in term)
                for term, coefficient in self.terms.items()
            )
        except KeyError as error:
            raise PortableError("bad-arguments", f"the size {self} needs {error}") from None
        except ZeroDivisionError:
            raise PortableError("bad-arguments", f"the size {self} divides by zero") from None

    def solved_for(self, name: str) -> Size | None:
        """Return what the variable is when this size is 0, if that is a whole polynomial."""
        coefficient = self.terms.get((Factor(name),), 0)
        rest = Size.variable(name) * coefficient - self
        if not coefficient or name in rest.variables:
            return None
        return _exact_quotient(rest, Size.of(coefficient))

    def spelled(self, functions: Collection[str] = FUNCTIONS) -> str:
        """Spell the size for a release of JAX that reads only these functions."""
        if self.functions.issubset(functions):
            return self._text
        return str(self._with_non_negative())

    def _with_non_negative(self) -> Size:
        total = Size.of(0)
        for term, coefficient in self.terms.items():
            product = Size.of(coefficient)
            for name, operands in term:
                inner = [operand._with_non_negative() for operand in operands]
                if name in ("max", "min") and inner:
                    excess = _call("non_negative", inner[0] - inner[1])
                    product *= inner[1] + excess if name == "max" else inner[0] - excess
                else:
                    product *= _call(name, *inner)
            total += product
        return total

    def __add__(self, other: Size | int) -> Size:
        terms = Counter(self.terms)
        terms.update(Size.of(other).terms)
        return Size(terms)

    def __mul__(self, other: Size | int) -> Size:
        terms = Counter[Term]()
        for left, j in self.terms.items():
            for right, k in Size.of(other).terms.items():
                terms[tuple(sorted(left + right))] += j * k
        return Size(terms)

    def __neg__(self) -> Size:
        return self * -1

    def __sub__(self, other: Size | int) -> Size:
        return self + -other

    def __floordiv__(self, other: Size | int) -> Size:
        quotient, rest = _divided(self, Size.of(other))
        return quotient if rest._is_remainder(other) else quotient + _call("floordiv", rest, other)

    def __mod__(self, other: Size | int) -> Size:
        _, rest = _divided(self, Size.of(other))
        return rest if rest._is_remainder(other) else _call("mod", rest, other)

    def _is_remainder(self, divisor: Size | int) -> bool:
        """Tell whether it is certain to be its own remainder by this divisor."""
        low, high = self.bounds
        excess_low, excess_high = (self - divisor).bounds
        return low == high == 0 or low >= 0 > excess_high or high <= 0 < excess_low

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Size) and self._text == other._text

    def __lt__(self, other: Size) -> bool:
        """Order by spelling, which says nothing about the values."""
        return self._text < other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __str__(self) -> str:
        return self._text

    __repr__ = __str__


def maximum(a: Size, b: Size) -> Size:
    low, high = (a - b).bounds
    if low >= 0 or _includes("max", a, b):
        return a
    return b if high <= 0 or _includes("max", b, a) else _call("max", *sorted((a, b), reverse=True))


def minimum(a: Size, b: Size) -> Size:
    low, high = (a - b).bounds
    if low >= 0 or _includes("min", b, a):
        return b
    return a if high <= 0 or _includes("min", a, b) else _call("min", *sorted((a, b), reverse=True))


def _includes(function: str, whole: Size, part: Size) -> bool:
    """Tell whether the whole is already a `max`, or a `min`, over all that the part is."""

    def operands(size: Size) -> set[Size]:
        (term, coefficient), *others = size.terms.items() or [((), 0)]
        if others or coefficient != 1 or len(term) != 1 or term[0].name != function:
            return {size}
        return {inner for operand in term[0].operands for inner in operands(operand)} or {size}

    return operands(part) <= operands(whole)


CALLS: dict[str, Callable[..., Size]] = {
    "floordiv": operator.floordiv,
    "mod": operator.mod,
    "max": maximum,
    "min": minimum,
}
_ON_INTEGERS = CALLS | {"max": max, "min": min}


def _value(factor: Factor, values: Mapping[str, int]) -> int:
    if not factor.operands:
        return values[factor.name]
    function: Any = _ON_INTEGERS[factor.name]
    return int(function(*(operand.evaluate(values) for operand in factor.operands)))


def _call(name: str, *operands: Size | int) -> Size:
    return Size({(Factor(name, tuple(map(Size.of, operands))),): 1})


def _divided(size: Size, divisor: Size) -> tuple[Size, Size]:
    """Split off the multiples of the divisor that are plain to see: a quotient, and the rest."""
    number = divisor.constant
    if number == 0:
        raise PortableError("bad-arguments", f"the size {size} is divided by zero")
    if number is None:
        quotient = _exact_quotient(size, divisor)
        return (Size.of(0), size) if quotient is None else (quotient, Size.of(0))
    whole = {term: k // number for term, k in size.terms.items() if k % number == 0 or not term}
    return Size(whole), size - Size(whole) * number


def _exact_quotient(size: Size, divisor: Size) -> Size | None:
    """Do long division, which gives None if something remains."""
    leading, coefficient = next(iter(divisor.terms.items()))
    quotient = Size.of(0)
    while size.terms:
        term, k = next(iter(size.terms.items()))
        if k % coefficient or Counter(leading) - Counter(term):
            return None
        step = Size(
            {tuple(sorted((Counter(term) - Counter(leading)).elements())): k // coefficient}
        )
        quotient += step
        size -= step * divisor
    return quotient


def _term_bounds(term: Term, coefficient: int) -> tuple[float, float]:
    low: float = coefficient
    high: float = coefficient
    for factor in term:
        ends = _factor_bounds(factor)
        corners = [x * y if x and y else 0 for x in (low, high) for y in ends]
        low, high = min(corners), max(corners)
    return low, high


def _factor_bounds(factor: Factor) -> tuple[float, float]:
    if not factor.operands:
        return 1, LARGEST
    if factor.name == "non_negative":
        return 0, math.inf
    (low, high), (least, most) = (operand.bounds for operand in factor.operands)
    if factor.name == "max":
        return max(low, least), max(high, most)
    if factor.name == "min":
        return min(low, least), min(high, most)
    if least < 1:
        return -math.inf, math.inf
    if factor.name == "mod":
        return 0, most - 1
    lowest = _floor(low, most if low >= 0 else least)
    return lowest, _floor(high, least if high >= 0 else most)


def _floor(number: float, divisor: float) -> float:
    return number if math.isinf(number) else number // divisor


def _sum_text(terms: Mapping[Term, int]) -> str:
    """Spell a sum as every release of JAX reads it. The oldest has no unary minus."""
    text = ""
    for term in sorted(terms, key=lambda term: (terms[term] < 0, not term, -len(term), term)):
        coefficient = terms[term]
        if text:
            text += " - " if coefficient < 0 else " + "
            coefficient = abs(coefficient)
        parts = [_factor_text(factor, power) for factor, power in Counter(term).items()]
        if coefficient != 1 or not parts:
            parts.insert(0, str(coefficient))
        text += "*".join(parts)
    return text or "0"


def _factor_text(factor: Factor, power: int) -> str:
    text = factor.name
    if factor.operands:
        text += f"({', '.join(map(str, factor.operands))})"
    return text if power == 1 else f"{text}^{power}"
