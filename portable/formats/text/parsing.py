"""From text to a verified program."""

from __future__ import annotations

import contextlib

from portable import host, ir, opset
from portable.errors import PortableError
from portable.formats.text import blobs
from portable.formats.text.encoding import clean, coloured, decode
from portable.formats.text.parser import Parser


@host.step
def read(data: memoryview, filename: str) -> ir.Program:
    """Parses a file's bytes, and keeps its weights out of memory if they are many."""
    if taken := blobs.taken_out(data):
        # Whatever is unusual, every error included, is left to the whole text.
        with contextlib.suppress(PortableError):
            parser = Parser(decode(taken.rest, filename), filename)
            parser.blobs = taken
            tables = parser.whole(Parser.module)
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
    tables = parser.whole(Parser.module)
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
