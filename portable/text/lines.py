"""A cache in front of the parser.

A large program repeats few forms, so most lines differ from an earlier one only in their value
names and their location, or else in their types too. The parser reads the first such line, and the
rest are looked up. Whatever is unusual, every error included, is left to the parser.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from portable import ir
from portable.errors import PortableError
from portable.text import locations, types
from portable.text.lexer import SIMPLE_TENSOR

if TYPE_CHECKING:
    from portable.text.parser import Parser

_LONGEST = 2000
_split_at_names = re.compile(r"(%[\w#]++)", re.ASCII).split
_is_new_name = re.compile(r"%[A-Za-z_]\w*+").fullmatch
_is_simple_tensor = re.compile(SIMPLE_TENSOR).fullmatch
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
    def __init__(self) -> None:
        self.known: dict[str, Known] = {}
        """By a line without its names and location."""
        self.similar: dict[tuple[str, bool], Known] = {}
        """By the same without its types, and whether those are a function type."""
        self.locations: dict[str, ir.Location] = {}
        """By the text after `loc` that ends a line."""

    def take_ops(self, p: Parser, ops: list[ir.Op]) -> None:
        """Add at least one op: the known lines from here on, and one that the parser reads."""
        start = p.text.rfind("\n", p.last, p.start) + 1
        if not start or p.token[:1] != "%":
            ops.append(p.op()[0])
            return
        count = len(ops)
        previous, start, parts = self._take_known(p, ops, start)
        if len(ops) > count:
            p.located += ops[count:]
            p.seek(start - 1)
            if p.token in _CONTINUATIONS:
                ops.pop()
                p.values.popitem()
                p.seek(previous)
                parts = []
            elif len(parts) < 3 or p.start != start + len(parts[0]):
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
            key = "\n".join(parts[::2])
            known = self.known[key] = (op.form, draft.applies, anchor - start - len(parts[1]) + 1)
            before, _, stated = key.rpartition(" : ")
            if draft.types_at == draft.end - len(stated):
                self.similar[before, stated[0] == "("] = known

    def _take_known(self, p: Parser, ops: list[ir.Op], start: int) -> tuple[int, int, list[str]]:
        """Gives the starts of the last line taken and of the next, and the next line's parts."""
        known, places = self.known, self.locations
        text, values, filename = p.text, p.values, p.filename
        previous, line, stop, new, join = start, 0, p.next_report, object.__new__, "\n".join
        operands: tuple[ir.Value, ...]
        while start <= stop and (end := text.find("\n", start, start + _LONGEST)) >= 0:
            head, has_location, tail = text[start:end].rpartition(" loc")
            parts = _split_at_names(head if has_location else tail)
            key = join(parts[::2])
            if (found := known.get(key) or self._with_other_types(p, key)) is None:
                return previous, start, parts
            form, applies, column = found
            try:
                if len(parts) == 5:
                    operands = (values[parts[3]],)
                    given: tuple[ir.Type, ...] = (operands[0].type,)
                elif len(parts) == 7:
                    a, b = operands = (values[parts[3]], values[parts[5]])
                    given = (a.type, b.type)
                else:
                    operands = tuple(map(values.__getitem__, parts[3::2]))
                    given = tuple([value.type for value in operands])
            except KeyError:
                break
            name = parts[1]
            if given != form.operand_types or name in values:
                break
            if not name[1:].isdigit() and not _is_new_name(name):
                break
            if has_location:
                if (location := places.get(tail) or self._location(p, tail, end)) is None:
                    break
                line = 0
            else:
                line = line + 1 if line else p.line_and_column(start)[0]
                location = ir.FileLoc(filename, (line, column + len(name)))
            op = values[name] = new(ir.Op)  # Op.__init__, inlined: most of a parse is this loop.
            op.form = form
            op.type = form.type
            op.operands = operands
            op.location = location
            op.regions = (p.applied(applies, location),) if applies else ()
            ops.append(op)
            previous, start = start, end + 1
        return previous, start, []

    def _with_other_types(self, p: Parser, key: str) -> Known | None:
        before, _, stated = key.rpartition(" : ")
        if (similar := self.similar.get((before, stated[:1] == "("))) is None:
            return None
        like, _, column = similar
        try:
            if stated[:1] != "(":
                if not _is_simple_tensor(stated):
                    return None
                result = types.parse_simple(p, stated)
                inputs = [result] * len(like.operand_types)
            else:
                found = types.SIMPLE_SIGNATURE(stated)
                if found is None or found.end() != len(stated):
                    return None
                inputs, result = types.simple_signature(p, found)
        except PortableError:
            return None
        form = ir.Form(like.name, like.attributes, inputs, (result,))
        known = self.known[key] = (form, None, column)
        return known

    def _location(self, p: Parser, tail: str, end: int) -> ir.Location | None:
        resume = p.last
        p.seek(end - len(tail) - len("loc"))
        location = p.trailing_location()
        if location is not None and p.last == end:
            self.locations[tail] = location
        p.seek(resume)
        return self.locations.get(tail)

    def take_aliases(self, p: Parser) -> bool:
        """Define the location aliases from here on that have one of the usual shapes."""
        location: ir.Location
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
