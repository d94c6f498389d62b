"""Reads a symbolic size in the spelling of any release of JAX."""

from __future__ import annotations

import functools
import re

from portable.errors import PortableError
from portable.models.sizes.expressions import CALLS, Size, maximum

_TOKEN = re.compile(r"[0-9]{1,19}|\w+|\S")
_DEEPEST = 32
_HIGHEST_POWER = 16


@functools.lru_cache(maxsize=1024)
def parse(text: str | int) -> Size:
    if isinstance(text, int):
        return Size.of(text)
    parser = _Parser(text)
    size = parser.sum(0)
    parser.expect("")
    return size


def parse_shape(text: str) -> list[Size]:
    """Read sizes that are separated by commas."""
    parser = _Parser(text.strip().removesuffix(","))
    shape = parser.sums(0)
    parser.expect("")
    return shape


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._waiting = ["", *reversed(_TOKEN.findall(text))]

    def _refusal(self) -> PortableError:
        reason = f"cannot read {self._text[:200]!r} as a size"
        return PortableError("syntax", reason, hint="A size looks like 8, b or 2*b + 1.")

    def _next(self) -> str:
        if len(self._waiting) == 1:
            raise self._refusal()
        return self._waiting.pop()

    def _takes(self, token: str) -> bool:
        if self._waiting[-1] != token:
            return False
        self._waiting.pop()
        return True

    def expect(self, token: str) -> None:
        if not self._takes(token):
            raise self._refusal()

    def sum(self, depth: int) -> Size:
        if depth > _DEEPEST:
            raise self._refusal()
        self._takes("+")
        total = self._product(depth)
        while self._waiting[-1] in ("+", "-"):
            sign = -1 if self._next() == "-" else 1
            total += self._product(depth) * sign
        return total

    def sums(self, depth: int) -> list[Size]:
        found = [self.sum(depth)]
        while self._takes(","):
            found.append(self.sum(depth))
        return found

    def _product(self, depth: int) -> Size:
        product = Size.of(1)
        while True:
            if self._takes("-"):
                product = -product
            factor = self._factor(depth)
            power = self._number(self._next()) if self._takes("^") else 1
            if power > _HIGHEST_POWER:
                raise self._refusal()
            for _ in range(power):
                product *= factor
            if not self._takes("*"):
                return product

    def _number(self, token: str) -> int:
        if not (token.isascii() and token.isdecimal()):
            raise self._refusal()
        return int(token)

    def _factor(self, depth: int) -> Size:
        name = self._next()
        if not name.isidentifier():
            return Size.of(self._number(name))
        if not self._takes("("):
            return Size.variable(name)
        operands = self.sums(depth + 1)
        self.expect(")")
        if name == "non_negative" and len(operands) == 1:
            return maximum(operands[0], Size.of(0))
        if name not in CALLS or len(operands) != 2:
            raise self._refusal()
        return CALLS[name](*operands)
