"""Ops while they are being parsed, and the pieces that every op's syntax is made of."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Sequence

from portable import ir
from portable.errors import PortableError
from portable.formats.text import attributes, locations, types
from portable.formats.text.fragments import ValueReader
from portable.formats.text.lexer import SIMPLE_TENSOR, clipped
from portable.opset import OpDef

_ALIAS_IN_BRACKETS = re.compile(r"\((#[a-z]\w*+)\)", re.ASCII).match
_TYPE_AND_NAME = re.compile(rf' ({SIMPLE_TENSOR}) loc\("([^"\\\n]*+)"\)').match


def _as_defined(name: str) -> str:
    """`%a#0` is `%a`, and `%a#01` is `%a#1`."""
    group, _, index = name.partition("#")
    return f"{group}#{index.lstrip('0')}".removesuffix("#")


class AliasUse(ir.Location):
    """Stands for `loc(#alias)` until the end of the text, where such aliases are defined."""

    __slots__ = ("alias", "position")

    def __init__(self, alias: str, position: int) -> None:
        self.alias = alias
        self.position = position


class Parameter:
    """A region's argument, before the region gives it a scope."""

    def __init__(
        self, name: str, position: int, type: ir.Type, location: ir.Location | None = None
    ) -> None:
        self.name = name
        self.position = position
        self.type = type
        self.location = location


class Draft:
    """An op while it is being parsed."""

    end: int
    """Where its text ends, before any location."""
    operand_types: list[ir.Type] | None = None
    """These are the types that the text states, or None where its syntax states none."""
    types_at: int | None = None
    """Where its types begin, if they are a function type or the one type of all its values."""
    result_types: Sequence[ir.Type] = ()
    regions: Sequence[ir.Region] = ()
    applies: tuple[ir.Form, ir.Form] | None = None
    """The forms of the two ops in the body of a `reduce … applies`."""
    implicit_terminator = ""
    """The op that ends each of its regions if the text gives none."""

    def __init__(self, name: str, start: int, declared: OpDef | None) -> None:
        self.name = name
        self.start = start
        self.anchor = start
        """The position that becomes its location if it states none."""
        self.declared = declared
        self.operands: list[ir.Value] = []
        self.operand_names: list[str] = []
        self.attributes: dict[str, ir.Attribute] = {}


class OpReader(ValueReader):
    """Ops and regions hold each other, so an op's syntax reaches the parser only through this."""

    def __init__(self, text: str, filename: str, first_line: int, keep_locations: bool) -> None:
        super().__init__(text, filename, first_line)
        self.input_name = ir.locations.InputName.of(filename)
        self.keep_locations = keep_locations
        """Without it, every op is located where it stands in the text."""
        self.has_fused = "fused" in text
        """Only a fused location needs equal ones to be the same object before they are listed."""
        self.alias_uses: dict[str, AliasUse] = {}
        self.op_count = self.argument_count = 0
        self.unknown_attributes: set[tuple[str, str]] = set()
        self.values: dict[str, ir.Value] = {}
        self.outer_values: list[dict[str, ir.Value]] = []

    @abstractmethod
    def op(self) -> tuple[ir.Op, Draft]: ...

    @abstractmethod
    def generic_body(self, draft: Draft) -> None: ...

    @abstractmethod
    def region(
        self, parameters: Sequence[Parameter] = (), *, isolated: bool = False
    ) -> ir.Region: ...

    def dictionary(self, draft: Draft) -> None:
        """Parses a `{…}` of attributes, if one follows."""
        if self.token == "{":
            start, entries = self.start, attributes.parse_entries(self)
            for name in entries.keys() & draft.attributes.keys():
                if entries[name] is not draft.attributes[name]:
                    raise self.error(f"the attribute '{name}' is given twice", start)
            draft.attributes.update(entries)

    def applied(self, forms: tuple[ir.Form, ir.Form], location: ir.Location) -> ir.Region:
        """The body that `reduce … applies` stands for, from the forms of its two ops."""
        type = forms[0].type
        arguments = (ir.Argument(type, location), ir.Argument(type, location))
        op = ir.Op(forms[0], arguments, (), location)
        ops = (op, ir.Op(forms[1], (op,), (), location))
        self.op_count += 2
        self.argument_count += 2
        return ir.Region(arguments, ops)

    def operand(self, draft: Draft) -> None:
        start, name = self.start, self.token
        if name[:1] != "%" or len(name) < 2:
            raise self.expected("an operand such as %0")
        self.advance()
        if self.token[:1] == "#" and self.token[1:].isdigit():  # To MLIR, a token of its own.
            name += self.advance()
        if (value := self.values.get(name) or self.values.get(_as_defined(name))) is None:
            raise self._undefined(name, start)
        draft.operands.append(value)
        draft.operand_names.append(name)

    def operands(self, draft: Draft) -> None:
        """Parses any number of them, without brackets. A comma that no operand follows is left."""
        if self.token[:1] == "%":
            self.operand(draft)
            while self.token == "," and (
                self.text.startswith(" %", self.end) or self.peek()[:1] == "%"
            ):
                self.advance()
                self.operand(draft)

    def _undefined(self, name: str, at: int) -> PortableError:
        if any(name in values for values in self.outer_values):
            reason = f"{clipped(name)} is defined outside this region, which is isolated"
            return self.error(reason, at, "structure", "Pass it as an argument.")
        group, _, index = name.partition("#")
        if group in self.values:
            reason = f"{clipped(group)} has no result {clipped(index)}"
            return self.error(reason, at, "undefined-name")
        hint = "A value is visible after its definition, until the end of its region."
        return self.error(f"{clipped(name)} is not defined here", at, "undefined-name", hint)

    def new_name(self) -> str:
        if self.token[:1] != "%" or len(self.token) < 2 or "#" in self.token:
            raise self.expected("a name such as %0")
        return self.advance()

    def define(self, name: str, position: int, value: ir.Value) -> None:
        if self.values.setdefault(name, value) is not value:
            raise self.error(f"{clipped(name)} is defined twice", position, "structure")

    def parameter(self, dictionaries: list[ir.DictAttr] | None = None) -> Parameter:
        """Parses `%name: type loc(…)`. `dictionaries` collects the attributes of a function's."""
        start, name = self.start, self.new_name()
        if self.token == ":" and (usual := _TYPE_AND_NAME(self.text, self.end)):
            type, location = types.parse_simple(self, usual[1]), ir.NameLoc(usual[2])
            self.seek(usual.end())
            if dictionaries is not None:
                dictionaries.append(ir.NO_ATTRIBUTES)
            return Parameter(name, start, type, location)
        self.expect(":")
        type = self.type()
        if dictionaries is not None:
            dictionaries.append(attributes.parse_optional_dictionary(self))
        return Parameter(name, start, type, self.trailing_location())

    def trailing_location(self) -> ir.Location | None:
        if self.token != "loc":
            return None
        location: ir.Location
        if usual := _ALIAS_IN_BRACKETS(self.text, self.end):
            location = self.alias_use(usual[1], usual.start(1))
            self.seek(usual.end())
            return location if self.keep_locations else None
        self.advance()
        self.expect("(")
        if self.token[:1] == "#":
            location = self.alias_use(self.token, self.start)
            self.advance()
        else:
            location = locations.parse_location(self)
        self.expect(")")
        return location if self.keep_locations else None

    def alias_use(self, alias: str, position: int) -> AliasUse:
        if (use := self.alias_uses.get(alias)) is None:
            use = self.alias_uses[alias] = AliasUse(alias, position)
        return use

    def here(self, position: int) -> ir.Location:
        return ir.FileLoc(self.input_name, self.line_and_column(position))
