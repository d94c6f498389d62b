"""Types and attributes that are not ours to understand are kept as text that stands alone."""

from __future__ import annotations

import re

from portable import ir, limits
from portable.formats.text import locations
from portable.formats.text.lexer import STRING, SUFFIX
from portable.formats.text.reader import Reader

_CLOSING = {"<": ">", "(": ")", "[": "]", "{": "}"}
_CONTROL = r"[\0-\x08]"
_COMMENT = r"//[^\n]*+\n"
_SIGNIFICANT = rf"{STRING}|->|>=|<=|[<>()\[\]{{}}\"]|[#!]{SUFFIX}(?!<)"


def take(p: Reader) -> str:
    """Takes the token and the brackets that follow it, with aliases written out."""
    text, start, end, name = p.text, p.start, p.end, p.token
    pieces: list[str] = []
    # MLIR reads its own syntax token by token, and another dialect's as it stands.
    is_builtin = p.at_word()
    if is_builtin and p.peek() == ("[" if name == "distinct" else "<"):
        pieces.append(p.advance())
        start = end = p.start
    elif not text.startswith("<", end):
        return p.advance()
    awaited: list[str] = []
    pattern = f"{_SIGNIFICANT}|{_COMMENT}" if is_builtin else _SIGNIFICANT
    for found in re.compile(pattern).finditer(text, end):
        mark = found[0]
        if name == "affine_set" and awaited[-1:] == [")"] and mark in "<>":
            continue
        if mark == ">=" and awaited[-1:] == [">"]:
            mark = ">"
        if mark in _CLOSING:
            awaited.append(_CLOSING[mark])
            limits.NESTING.check(len(awaited))
        elif mark in ('"', ">", ")", "]", "}"):
            if not awaited or awaited.pop() != mark:
                raise p.error(f"this '{mark}' has no partner", found.start())
            end = found.start() + 1
            if not awaited and mark != "]":
                if control := re.compile(_CONTROL).search(text, p.start, end):
                    raise p.error("expected text, not a control character", control.start())
                p.seek(end)
                return "".join(pieces) + text[start:end]
        elif mark[:2] == "//":
            pieces.append(text[start : found.start()])
            start = found.end()
        elif (aliased := p.aliases.get(mark) or p.types.get(mark)) is not None:
            pieces += [text[start : found.start()], of(p, aliased)]
            start = found.end()
    raise p.error("this bracket is never closed", p.end, hint="The file may be cut short.")


def of(p: Reader, value: ir.Attribute | ir.Type | ir.Location) -> str:
    if isinstance(value, ir.Location):
        text = f"loc({locations.spell_in_full(value)})"
    else:
        from portable.formats.text.size import print_value

        text = print_value(value)
    return count(p, text)


def count(p: Reader, text: str) -> str:
    """Aliases can double a text with every line, so all that is written out is counted."""
    limits.PARTS.check(len(text))
    p.hold(len(text))
    return text
