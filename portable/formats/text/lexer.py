"""MLIR's tokens, with one of lookahead, and errors that point into the text.

Tokens are most of the cost of parsing. So a few rules first try one pattern for the spelling that
printers give them, and read token by token only where that does not match.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from portable import ir, limits
from portable.errors import Code, PortableError, printable
from portable.formats.text.blobs import Blobs

STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
BARE_NAME = r"[A-Za-z_][A-Za-z0-9_$.]*+"
SUFFIX = r"(?:[0-9]++|[A-Za-z$._-][A-Za-z0-9$._-]*+)"
VALUE_NAME = rf"%{SUFFIX}(?:[#][0-9]++)?"
SIMPLE_TENSOR = r"tensor<(?:(?:[0-9]++|\?)x)*+[a-w][A-Za-z0-9]*+>"
"""The commonest types are one token."""
_TOKEN = re.compile(
    rf"""[ \n]*+(
        [(),:=<>\[\]}}]
      | {VALUE_NAME}
      | {SIMPLE_TENSOR}
      | {BARE_NAME}
      | -?(?:0x[0-9a-fA-F]++|[0-9]++(?:\.[0-9]*+(?:[eE][-+]?[0-9]++)?)?)
      | -> | \{{(?:-\#)? | \#-\}}
      | [\#!^]{SUFFIX}
      | @?{STRING} | @{BARE_NAME}
    )""",
    re.VERBOSE,
).match
# Beyond MLIR's blanks: what editors and web pages leave behind, a Latin-1 no-break space included.
_GAP = r"(?:[\s\0\x1a\ufeff\u200b\udca0]++|//[^\n\r]*+)*+(.?)"
_INTEGERS = re.compile(r"\[((?:-?[0-9]{1,18}(?:, -?[0-9]{1,18})*+)?)\]").match
_EXCERPT_WIDTH = 120
_ESCAPES = {b'"': b'"', b"\\": b"\\", b"n": b"\n", b"t": b"\t"}


class Lexer:
    """`token` is the next token's text, and is empty at the end."""

    blobs: Blobs | None = None
    """The long strings that were taken out of the text."""

    def __init__(self, text: str, filename: str, first_line: int = 1) -> None:
        self.text = text
        self.filename = filename
        self.token = ""
        self.start = self.end = 0
        self.last = 0
        """Where the previous token ended."""
        self._first_line = first_line
        self._cursor = (0, first_line, 1)
        self.advance()

    def advance(self) -> str:
        """Take the token."""
        token = self.token
        self.last = end = self.end
        found = _TOKEN(self.text, end) or self._after_gap(end)
        self.token = found[1]
        self.start, self.end = found.span(1)
        return token

    def seek(self, position: int) -> None:
        """Go on from here: a caller has read up to it with a pattern of its own."""
        self.last = position
        found = _TOKEN(self.text, position) or self._after_gap(position)
        self.token = found[1]
        self.start, self.end = found.span(1)

    def peek(self) -> str:
        """The token after the next."""
        return (_TOKEN(self.text, self.end) or self._after_gap(self.end))[1]

    def _after_gap(self, position: int) -> re.Match[str]:
        """The token after comments and rare blanks. Any other character is a token by itself."""
        gap = re.compile(_GAP).match(self.text, position)
        assert gap
        return _TOKEN(self.text, gap.start(1)) or gap

    def accept(self, token: str) -> bool:
        if self.token != token:
            return False
        self.advance()
        return True

    def expect(self, token: str) -> None:
        if self.token != token:
            raise self.expected(f"'{token}'")
        self.advance()

    def each(self, opening: str, closing: str) -> Iterator[None]:
        """Pauses at each item of a list in brackets, for the caller to take it."""
        self.expect(opening)
        if self.token != closing:
            yield
            while self.token == ",":
                self.advance()
                yield
            if self.token != closing:
                raise self.expected(f"',' or '{closing}'")
        self.advance()

    def at_word(self) -> bool:
        first = self.token[:1]
        return first.isascii() and (first.isalpha() or first == "_")

    def at_number(self) -> bool:
        return "0" <= self.token[:1] <= "9" or (self.token[:1] == "-" and self.token != "->")

    def word(self, what: str) -> str:
        if not self.at_word():
            raise self.expected(what)
        return self.advance()

    def number(self) -> str:
        """Takes a numeric literal, with its sign."""
        sign = self.advance() if self.token == "-" else ""
        if not self.at_number() or self.token == "-" or (sign and self.token[0] == "-"):
            raise self.expected("a number")
        return sign + self.advance()

    def integer(self, bits: int = 64) -> int:
        """Takes a signed integer. As in MLIR, true and false count."""
        token, start = self.token, self.start
        if len(token) < 10 and token.isdigit() and token.isascii():
            self.advance()
            return int(token)
        if token in ("true", "false"):
            return int(self.advance() == "true")
        if not self.at_number() or "." in (self.peek() if token == "-" else token):
            raise self.expected("an integer")
        value = to_integer(self.number())
        if not -(1 << bits - 1) <= value < 1 << bits - 1:
            raise self.error(f"this integer does not fit in {bits} bits", start)
        return value

    def integers(self) -> list[int]:
        if found := _INTEGERS(self.text, self.start):
            self.seek(found.end())
            return list(map(int, found[1].split(", "))) if found[1] else []
        return [self.integer() for _ in self.each("[", "]")]

    def string(self) -> str:
        if self.token[:1] != '"' or len(self.token) < 2:
            raise self.expected("a string")
        value = self._unescape(self.token[1:-1])
        self.advance()
        return value

    def symbol(self) -> str:
        if self.token[:1] != "@" or len(self.token) < 2:
            raise self.expected("a symbol such as @main")
        name = self._unescape(self.token[2:-1]) if self.token[1] == '"' else self.token[1:]
        self.advance()
        return name

    def _unescape(self, body: str) -> str:
        if "\\" not in body:
            return body

        def replace(escape: re.Match[bytes]) -> bytes:
            if len(escape[1]) == 2:
                return bytes([int(escape[1], 16)])
            if escape[1] not in _ESCAPES:
                hint = r"A string knows \\, \", \n, \t and a backslash with two hex digits."
                raise self.error("this string has an unknown escape", hint=hint)
            return _ESCAPES[escape[1]]

        return ir.from_bytes(re.sub(rb"\\([0-9a-fA-F]{2}|.)", replace, ir.to_bytes(body)))

    def line_and_column(self, position: int) -> tuple[int, int]:
        """Counts as MLIR does: from 1, and the column in bytes. It is cheap near the last call."""
        text, (known, line, column) = self.text, self._cursor
        low, high = (known, position) if known <= position else (position, known)
        direction = 1 if known <= position else -1
        if breaks := text.count("\n", low, high):
            line += direction * breaks
            column = 1 + self._bytes(text.rfind("\n", 0, position) + 1, position)
        else:
            column += direction * self._bytes(low, high)
        self._cursor = (position, line, column)
        return line, column

    def _bytes(self, start: int, end: int) -> int:
        size = end - start if self.text.isascii() else len(ir.to_bytes(self.text[start:end]))
        return size + self.blobs.missing_characters(self.text, start, end) if self.blobs else size

    def position(self, line: int, column: int) -> int:
        """The inverse of `line_and_column`."""
        start = 0
        for _ in range(line - self._first_line):
            start = self.text.index("\n", start) + 1
        before = max(column - 1, 0)
        return start + len(ir.from_bytes(ir.to_bytes(self.text[start : start + before])[:before]))

    def expected(self, what: str) -> PortableError:
        if self.token == '"':
            return self.error("this string does not end on its line")
        if not self.token:
            hint = "The file may be cut short."
            return self.error(f"expected {what}, but the text ends", self.last, hint=hint)
        return self.error(f"expected {what}, not '{clipped(self.token)}'")

    def error(
        self, reason: str, at: int | None = None, code: Code = "syntax", hint: str = ""
    ) -> PortableError:
        return self.point(PortableError(code, reason, hint=hint), self.start if at is None else at)

    def point(self, error: PortableError, position: int) -> PortableError:
        """Give an error this place in the text, unless it has one."""
        if error.excerpt:
            return error
        text = self.text
        start = text.rfind("\n", 0, position) + 1
        first = max(start, position - _EXCERPT_WIDTH // 2)
        if position - start < _EXCERPT_WIDTH:
            first = start
        rest = text[position : position + _EXCERPT_WIDTH].partition("\n")[0]
        before = printable(text[first:position].replace("\t", " "))
        after = printable(rest.replace("\t", " "))
        if first > start:
            before = f"...{before}"
        if len(rest) == _EXCERPT_WIDTH:
            after = f"{after}..."
        line, column = self.line_and_column(position)
        error.where = f"{self.filename}:{line}:{column}"
        error.excerpt = f"{before}{after}\n{' ' * len(before)}^"
        return error


def to_integer(literal: str) -> int:
    limits.INTEGER_DIGITS.check(len(literal))
    return int(literal, 16 if "x" in literal else 10)


def clipped(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:57]}..."
