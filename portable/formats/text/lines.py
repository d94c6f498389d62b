"""A cache in front of the parser.

A large program repeats few forms, so most lines differ from an earlier one only in their value
names and their location, or else in their types too. The parser reads the first such line, and the
rest are looked up. Whatever is unusual, every error included, is left to the parser.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from itertools import accumulate, count
from operator import add

from portable import ir
from portable.errors import PortableError
from portable.formats.text import locations, types
from portable.formats.text.drafts import Draft, OpReader
from portable.formats.text.lexer import SIMPLE_TENSOR

_PAGE = 1 << 15
_NAME = "\0"
"""Stands for a value's name in a skeleton, which is a line without its names."""
_split_at_names = re.compile(r"(%(?:[0-9]++|[A-Za-z_]\w*+)(?:#[0-9]++|))", re.ASCII).split
_is_simple_tensor = re.compile(SIMPLE_TENSOR).fullmatch
_ALIAS_LINE = re.compile(
    r"(#loc[0-9]*+) = loc\((?:callsite\((#loc[0-9]*+) at (#loc[0-9]*+)\)"
    r'|"([^"\\\n]*+)"(?:\((#loc[0-9]*+)\)'
    r"|:([0-9]{1,9}):([0-9]{1,9})(?: to ([0-9]{0,9}):([0-9]{1,9}))?)?)\)\n"
).match
# These begin no op, but could continue the one on the line above.
_CONTINUATIONS = frozenset(("loc", "attributes", "reducer", "to", "->", *",:=<([{"))

# The form, the forms in the body of a `reduce … applies`, the column of the op's name when the
# result's name is left out, and the location if the line states one.
Known = tuple[ir.Form, tuple[ir.Form, ir.Form] | None, int, ir.Location | None]


class _Page:
    """Some whole lines, cut at their names all at once."""

    def __init__(self, text: str, start: int) -> None:
        piece = text[start : text.rfind("\n", start, start + _PAGE) + 1].replace(_NAME, "\r")
        parts = _split_at_names(piece)
        self.skeletons = _NAME.join(parts[::2]).split("\n")
        """The last is empty, and never known."""
        self.names = parts[1::2]
        self.mark = (0, 0)
        """A line, and where its names begin."""
        ends = accumulate(map(len, piece.split("\n")[:-1]), initial=start)
        self.starts = list(map(add, ends, count()))

    def first_name(self, row: int) -> int:
        known, at = self.mark if self.mark[0] <= row else (0, 0)
        return at + "".join(self.skeletons[known:row]).count(_NAME)


class LineCache:
    def __init__(self) -> None:
        self.known: dict[str, Known] = {}
        """The keys are skeletons, with a location or without."""
        self.similar: dict[tuple[str, bool], Known] = {}
        """A key is a skeleton without its types, and whether those are a function type."""
        self.locations: dict[str, ir.Location] = {}
        """A key is the text after `loc` that ends a line."""
        self.page = _Page("", 0)

    def take_ops(self, p: OpReader, ops: list[ir.Op]) -> None:
        """Add at least one op: the known lines from here on, and one that the parser reads."""
        start = p.text.rfind("\n", p.last, p.start) + 1
        if not start or p.token[:1] != "%":
            ops.append(p.op()[0])
            return
        if not self.page.starts[0] <= start < self.page.starts[-1]:
            self.page = _Page(p.text, start)
        page, first = self.page, bisect_left(self.page.starts, start)
        row = self._take_known(p, ops, first)
        skeleton, at = page.skeletons[row], page.mark[1]
        if row > first:
            p.op_count += row - first
            p.seek(page.starts[row] - 1)
            if p.token in _CONTINUATIONS:
                ops.pop()
                p.values.popitem()
                p.seek(page.starts[row - 1])
                skeleton = ""
            elif not skeleton or p.start != page.starts[row] + skeleton.find(_NAME):
                return
        op, draft = p.op()
        ops.append(op)
        if op.form.is_plain or (draft.applies and len(op.results) == 1):
            names = page.names[at : at + skeleton.count(_NAME)]
            self._learn(p, op, draft, skeleton, names, page.starts[row])

    def _learn(
        self, p: OpReader, op: ir.Op, draft: Draft, skeleton: str, names: list[str], start: int
    ) -> None:
        """Remember a line that was all of one op, with no name but its result and operands."""
        head, has_location, tail = skeleton.rpartition(" loc")
        key = head if has_location else tail
        if (
            names
            and draft.operand_names == names[1:]
            and p.values.get(names[0]) is op
            and key.count(_NAME) == len(names)
            and draft.end == start + len(key) + len("".join(names)) - len(names)
            and key.isascii()
            and "\r" not in key
        ):
            anchor = draft.anchor if p.keep_locations else draft.start
            column = anchor - start - len(names[0]) + 1
            known = self.known[key] = (op.form, draft.applies, column, None)
            before, _, stated = key.rpartition(" : ")
            if draft.types_at == draft.end - len(stated):
                self.similar[before, stated[0] == "("] = known

    def _take_known(self, p: OpReader, ops: list[ir.Op], row: int) -> int:
        """Gives the page's first line that it does not take."""
        page, known, values = self.page, self.known.get, p.values
        skeletons, names, at, line = page.skeletons, page.names, page.first_name(row), 0
        operands: tuple[ir.Value, ...]
        while found := known(skeletons[row]) or self._look_closer(p, row):
            form, applies, column, location = found
            stated, name = form.operand_types, names[at]
            try:
                if (size := len(stated)) == 1:
                    a = values[names[at + 1]]
                    operands = (a,)
                    fits = a.type is stated[0]
                elif size == 2:
                    a, b = values[names[at + 1]], values[names[at + 2]]
                    operands = a, b
                    fits = a.type is stated[0] and b.type is stated[1]
                else:
                    operands = tuple(map(values.__getitem__, names[at + 1 : at + 1 + size]))
                    fits = not size or tuple([value.type for value in operands]) == stated
            except KeyError:
                break
            if not fits or name in values or "#" in name:
                break
            if location is None:
                line = line or p.line_and_column(page.starts[row])[0] - row
                location = ir.FileLoc(p.input_name, (line + row, column + len(name)))
            regions = (p.applied(applies, location),) if applies else ()
            op = values[name] = ir.Op(form, operands, regions, location)
            ops.append(op)
            at += size + 1
            row += 1
        page.mark = row, at
        return row

    def _look_closer(self, p: OpReader, row: int) -> Known | None:
        """Recognises a line that is new only in its location or its types."""
        skeleton = self.page.skeletons[row]
        head, has_location, tail = skeleton.rpartition(" loc")
        if not has_location:
            return self._with_other_types(p, tail)
        found = self.known.get(head) or self._with_other_types(p, head)
        if found is None or found[3] or _NAME in tail or "\r" in tail:
            return None
        location = self.locations.get(tail) or self._location(
            p, tail, self.page.starts[row + 1] - 1
        )
        if location is None:
            return None
        known = self.known[skeleton] = (found[0], found[1], found[2], location)
        return known

    def _with_other_types(self, p: OpReader, key: str) -> Known | None:
        before, _, stated = key.rpartition(" : ")
        if (similar := self.similar.get((before, stated[:1] == "("))) is None:
            return None
        like, _, column, _ = similar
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
        known = self.known[key] = (form, None, column, None)
        return known

    def _location(self, p: OpReader, tail: str, end: int) -> ir.Location | None:
        if tail[:5] == "(#loc" and tail[5:-1].isdecimal() and tail[-1] == ")" and tail.isascii():
            alias = p.alias_use(tail[1:-1], end - len(tail) + 1)
            return self.locations.setdefault(tail, alias) if p.keep_locations else None
        resume = p.last
        p.seek(end - len(tail) - len("loc"))
        location = p.trailing_location()
        if location is not None and p.last == end:
            self.locations[tail] = location
        p.seek(resume)
        return self.locations.get(tail)

    def take_aliases(self, p: OpReader) -> bool:
        """Define the location aliases from here on that have one of the usual shapes."""
        location: ir.Location
        aliases, position, text = p.aliases, p.start, p.text
        while found := _ALIAS_LINE(text, position):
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
            aliases[alias] = locations.shared(p, location) if p.has_fused else location
            position = found.end()
        if position == p.start:
            return False
        p.seek(position - 1)
        return True
