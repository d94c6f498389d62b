"""A cache in front of the parser.

A large program repeats few forms, so most lines differ from an earlier one only in their value
names and their location. The parser reads the first such line, and the rest are looked up. Whatever
is unusual, every error included, is left to the parser.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from portable import ir
from portable.text import locations
from portable.text.lexer import VALUE_NAME

if TYPE_CHECKING:
    from portable.text.parser import Parser

_LONGEST = 2000
_split_at_names = re.compile(f"({VALUE_NAME})").split
_ALIAS_USE = r"(#[a-z]\w*+)\)"
_ALIAS_LINE = (
    r"(#loc[0-9]*+) = loc\((?:callsite\((#loc[0-9]*+) at (#loc[0-9]*+)\)"
    r'|"([^"\\\n]*+)"(?:\((#loc[0-9]*+)\)'
    r"|:([0-9]{1,9}):([0-9]{1,9})(?: to ([0-9]{0,9}):([0-9]{1,9}))?)?)\)\n"
)
# These begin no op, but could continue the one on the line above.
_CONTINUATIONS = frozenset(("loc", "attributes", "reducer", "to", "->", *",:=<([{"))

# The form, the forms in the body of a `reduce … applies`, and the column of the op's name when the
# result's name is left out.
Known = tuple[ir.Form, tuple[ir.Form, ir.Form] | None, int]


class LineCache:
    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.known: dict[str, Known] = {}
        """By a line without its names and location."""
        self.locations: dict[str, ir.Location] = {}
        """By what follows `loc(` on a line."""

    def take_ops(self, ops: list[ir.Op]) -> None:
        """Add at least one op: the known lines from here on, or else one that the parser reads."""
        p = self.parser
        start = p.text.find("\n", p.last, p.start)
        if start < 0 or p.token[:1] != "%":
            ops.append(p.op()[0])
            return
        start = p.text.rfind("\n", start, p.start) + 1
        count = len(ops)
        previous, start, parts = self._take_known(ops, start)
        if len(ops) > count:
            p.seek(start - 1)
            if p.token in _CONTINUATIONS:
                ops.pop()
                p.values.popitem()
                p.seek(previous)
                ops.append(p.op()[0])
            return
        op, draft = p.op()
        ops.append(op)
        if (
            len(parts) > 2
            and (op.form.is_plain or (draft.applies and len(op.results) == 1))
            and draft.end == start + len(head := "".join(parts))
            and draft.operand_names == parts[3::2]
            and p.values.get(parts[1]) is op
            and head.isascii()
        ):
            anchor = draft.anchor if p.keep_locations else draft.start
            column = anchor - start - len(parts[1]) + 1
            self.known["%".join(parts[::2])] = (op.form, draft.applies, column)

    def _take_known(self, ops: list[ir.Op], start: int) -> tuple[int, int, list[str]]:
        """Gives the starts of the last line taken and of the next, and the next line's parts."""
        p, known, places = self.parser, self.known, self.locations
        text, values, located, filename = p.text, p.values, p.located, p.filename
        previous, line, stop, new = start, 0, p.next_report, object.__new__
        operands: tuple[ir.Value, ...]
        while start <= stop and (end := text.find("\n", start, start + _LONGEST)) >= 0:
            head, has_location, tail = text[start:end].rpartition(" loc(")
            parts = _split_at_names(head if has_location else tail)
            if (found := known.get("%".join(parts[::2]))) is None:
                return previous, start, parts
            form, applies, column = found
            types, name = form.operand_types, parts[1]
            try:
                if len(parts) == 7:
                    a, b = operands = (values[parts[3]], values[parts[5]])
                    fits = (a.type, b.type) == types
                elif len(parts) == 5:
                    operands = (values[parts[3]],)
                    fits = (operands[0].type,) == types
                else:
                    operands = tuple([self._value(used) for used in parts[3::2]])
                    fits = tuple([value.type for value in operands]) == types
            except KeyError:
                break
            if not fits or name in values or "#" in name:
                break
            if has_location:
                location = places.get(tail) or self._location(tail, end)
                if location is None:
                    break
                line = 0
            else:
                line = line + 1 if line else p.line_and_column(start)[0]
                location = ir.FileLoc(filename, (line, column + len(name)))
            op = new(ir.Op)  # Op.__init__, inlined: this loop is most of the time of a parse.
            op.form, op.type, op.operands, op.location = form, form.type, operands, location
            op.regions = (p.applied(applies, location),) if applies else ()
            values[name] = op
            ops.append(op)
            located.append(op)
            previous, start = start, end + 1
        return previous, start, []

    def _value(self, name: str) -> ir.Value:
        return self.parser.values[name]

    def _location(self, tail: str, end: int) -> ir.Location | None:
        p = self.parser
        if not p.keep_locations or not (use := re.fullmatch(_ALIAS_USE, tail, re.ASCII)):
            return None
        self.locations[tail] = location = p.alias_use(use[1], end - len(tail))
        return location

    def take_aliases(self) -> bool:
        """Define the location aliases from here on that have one of the usual shapes."""
        p, location = self.parser, ir.Location()
        aliases, position, match = p.aliases, p.start, re.compile(_ALIAS_LINE).match
        while found := match(p.text, position):
            alias, callee, caller, name, child, line, column, end_line, end_column = found.groups()
            if line:
                span = filter(None, (line, column, end_line, end_column))
                location = ir.FileLoc(name, tuple(map(int, span)))
            else:
                first = aliases.get(callee or child) if callee or child else ir.UNKNOWN
                second = aliases.get(caller) if caller else ir.UNKNOWN
                if not isinstance(first, ir.Location) or not isinstance(second, ir.Location):
                    break
                location = ir.CallSiteLoc(first, second) if callee else ir.NameLoc(name, first)
            if alias in aliases:
                break
            aliases[alias] = locations.shared(p, location)
            position = found.end()
        if position == p.start:
            return False
        p.seek(position - 1)
        return True
