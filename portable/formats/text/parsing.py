"""From text to a verified program, or to one type, attribute or location."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import TypeVar

from portable import host, ir, opset
from portable.errors import PortableError
from portable.formats.text import blobs, locations
from portable.formats.text.encoding import clean, coloured, decode
from portable.formats.text.parser import Parser

T = TypeVar("T")


@host.step
def read(data: memoryview, filename: str) -> ir.Program:
    """Parses a file's bytes, and keeps its weights out of memory if they are many."""
    if taken := blobs.taken_out(data):
        # Whatever is unusual, every error included, is left to the whole text.
        with contextlib.suppress(PortableError):
            parser = Parser(decode(taken.rest, filename), filename)
            parser.blobs = taken
            tables = _whole(parser, Parser.module)
            if parser.op_count and not taken.untaken:
                return _verified(tables)
    source = decode(data, filename)
    try:
        return parse(source, filename)
    except PortableError as error:
        raise coloured(source) or error from None


@host.step
def parse(
    source: str, filename: str = "-", first_line: int = 1, *, may_be_empty: bool = False
) -> ir.Program:
    source = clean(source, filename)
    parser = Parser(source, filename, first_line)
    tables = _whole(parser, Parser.module)
    if not parser.op_count and not may_be_empty:
        raise _no_program(source)
    try:
        return _verified(tables)
    except ir.OpError as error:
        if _is_vhlo(tables):  # The error's op is not one of the text's.
            raise
        # The op's own location may name another file, so parse again to find it in this one.
        parser = Parser(source, filename, first_line, keep_locations=False)
        place = parser.module().location(tables.ops.index(error.op))
        assert isinstance(place, ir.FileLoc)
        raise parser.point(error, parser.position(*place.span)) from None


def _verified(tables: ir.Tables) -> ir.Program:
    if not _is_vhlo(tables):
        return opset.verify(tables)
    from portable.formats.text import vhlo

    return vhlo.read(tables)


def _is_vhlo(tables: ir.Tables) -> bool:
    return any(form.name.startswith("vhlo.") for form in tables.forms)


def _no_program(source: str) -> PortableError:
    """MLIR reads an empty module from nothing, which would hide the failure of an export."""
    if not source.strip():
        return PortableError("wrong-format", "the input is empty")
    hint = "Its lines may have been joined or cut. An empty program is written `module {}`."
    return PortableError("wrong-format", "the text has no op, only comments or aliases", hint=hint)


def parse_attribute(source: str) -> ir.Attribute:
    return _whole(Parser(clean(source, "-"), "-"), Parser.attribute)


def parse_type(source: str) -> ir.Type:
    return _whole(Parser(clean(source, "-"), "-"), Parser.type)


def parse_stored_attribute(source: str) -> ir.Attribute:
    return _stored(parse_attribute, ir.OpaqueAttr, source)


def parse_stored_type(source: str) -> ir.Type:
    return _stored(parse_type, ir.OpaqueType, source)


def _stored(parse: Callable[[str], T], opaque: Callable[[str], T], source: str) -> T:
    """In an artifact, another dialect's text loads even where today's declaration rejects it."""
    try:
        return parse(source)
    except PortableError:
        if source[:1] not in ("#", "!"):
            raise
    parse(f"{source[0]}unknown_{source[1:]}")  # It must still be one well-formed whole.
    return opaque(source)


def parse_location(source: str) -> ir.Location:
    """With or without the `loc(…)` around it."""
    parser = Parser(clean(source, "-"), "-")
    wrapped = parser.token == "loc"
    return _whole(parser, locations.parse_wrapped if wrapped else locations.parse_location)


def _whole(parser: Parser, rule: Callable[[Parser], T]) -> T:
    try:
        parsed = rule(parser)
    except PortableError as error:
        raise parser.point(error, parser.start) from None
    if parser.token:
        raise parser.expected("the end of the text")
    return parsed
