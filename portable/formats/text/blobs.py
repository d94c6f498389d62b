"""Takes the long hexadecimal strings out of a large text before it becomes a `str`.

They are nearly all of a text with weights. Their bytes wait in a temporary file, so they take no
memory of our own and do not change with the input. A mark stands in the text for each.
"""

from __future__ import annotations

import binascii
import contextlib
import mmap
import re
from collections.abc import Iterator
from typing import IO

from portable import progress

MARK = "\x01"
"""A string is left as "0x", this, and its number. No text that the parser copies may hold it."""
LARGE_TEXT = 1 << 24
_LONG_STRING = rb'"0x[0-9A-Fa-f]{4096}'
_PIECE = 1 << 18


class Blobs:
    def __init__(self, rest: bytes, contents: list[memoryview]) -> None:
        self.rest = rest
        """The text, with marks in place of the strings."""
        self._contents = contents
        self.untaken = set(range(len(contents)))
        """The marks that the parser has not read as the bytes of a tensor or a resource."""

    def take(self, number: int) -> memoryview:
        self.untaken.discard(number)
        return self._contents[number]

    def missing_characters(self, text: str, start: int, end: int) -> int:
        """Says how much longer this part of the text is in its file."""
        marks = re.compile(f"{MARK}([0-9]+)").finditer(text, start, end)
        return sum(2 * len(self._contents[int(mark[1])]) - len(mark[0]) for mark in marks)


def taken_out(data: memoryview) -> Blobs | None:
    """Gives None if the text has no such strings, or has to be read as it stands."""
    if len(data) < LARGE_TEXT or not re.search(_LONG_STRING, data):
        return None
    import tempfile

    try:
        with tempfile.TemporaryFile() as spool:
            return _spooled(data, spool)
    except OSError:  # There is no room for it, or the file system cannot map.
        return None


def _spooled(data: memoryview, spool: IO[bytes]) -> Blobs | None:
    rest, spans, end = bytearray(), list[slice](), 0
    while found := re.compile(_LONG_STRING).search(data, end):
        start, first = found.start() + len('"0x'), spool.tell()
        spool.writelines(_decoded(data, start))
        rest += data[end:start]
        rest += f"{MARK}{len(spans)}".encode()
        spans.append(slice(first, spool.tell()))
        end = start + 2 * (spool.tell() - first)
        if bytes(data[end : end + 1]) != b'"':
            return None
    rest += data[end:]
    if rest.count(MARK.encode()) != len(spans):
        return None
    spool.flush()
    contents = memoryview(mmap.mmap(spool.fileno(), 0, access=mmap.ACCESS_READ))
    return Blobs(bytes(rest), [contents[span] for span in spans])


def _decoded(data: memoryview, start: int) -> Iterator[bytes]:
    """Gives the bytes of the digits up to the next quote. It stops short if they are not pairs."""
    for at in range(start, len(data), _PIECE):
        progress.report("parsing", at, len(data))
        piece = data[at : at + _PIECE]
        try:
            yield binascii.a2b_hex(piece)
        except binascii.Error:
            digits = bytes(piece).partition(b'"')[0]
            with contextlib.suppress(binascii.Error):
                yield binascii.a2b_hex(digits)
            return
