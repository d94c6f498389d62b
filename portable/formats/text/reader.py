"""What the parsers of types, attributes and locations share while they read one text."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Self, TypeVar

from portable import ir, limits
from portable.errors import PortableError
from portable.formats.text.lexer import Lexer
from portable.lazy import cached

T = TypeVar("T")


class Reader(Lexer, ABC):
    """Types and attributes hold each other, so their parsers meet only through this class."""

    def __init__(self, text: str, filename: str, first_line: int) -> None:
        super().__init__(text, filename, first_line)
        self.types: dict[str, ir.Type] = {}
        """Each is under its alias, or under the one token that spells it."""
        self.aliases: dict[str, ir.Attribute | ir.Location] = {}
        self.locations: dict[tuple[object, ...], ir.Location] = {}
        self.resources: dict[str, memoryview] | None = None
        self.resource_values: dict[tuple[str, ir.Type], bytes | memoryview] = {}
        self.sparse: dict[ir.Attribute, int] = {}
        """Where the text of each `sparse<…>` begins."""
        self.metadata_ends: dict[int, int] = {}
        self.nesting = self.written_out = self.flattened = 0

    @abstractmethod
    def type(self) -> ir.Type: ...

    @abstractmethod
    def attribute(self) -> ir.Attribute: ...

    def whole(self, rule: Callable[[Self], T]) -> T:
        """Applies a rule that has to take all of the text."""
        try:
            parsed = rule(self)
        except PortableError as error:
            raise self.point(error, self.start) from None
        if self.token:
            raise self.expected("the end of the text")
        return parsed

    @cached
    def holds_vhlo(self) -> bool:
        """Without its ops, VHLO's types and attributes are as opaque as any other dialect's."""
        return bool(re.search(r"(?<![!#\w])vhlo\.\w+_v[0-9]", self.text))

    def hold(self, size: int) -> None:
        """Count bytes that a short text stands for."""
        self.written_out += size
        limits.PROGRAM_BYTES.check(self.written_out)

    def descend(self) -> None:
        """Enter a type or an attribute. The caller lowers `nesting` when it leaves."""
        self.nesting += 1
        if self.nesting > limits.NESTING.most + 1:
            raise limits.NESTING.error()


Short = tuple[Callable[[Reader], ir.Attribute], Callable[[Any], str]]
"""How an attribute is parsed and printed where its op implies its kind."""
