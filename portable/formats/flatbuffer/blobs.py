"""Vectors of bytes that follow a FlatBuffer instead of being copied into it, so weights stream."""

import struct
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from portable.errors import PortableError
from portable.formats.flatbuffer.schema import OFFSET_SIZE

_ALIGNMENT = 16


class Blob(NamedTuple):
    """Bytes whose size is known before they are made."""

    size: int
    pieces: Iterable[bytes | memoryview]


def appended(buffer: Blob, blobs: Mapping[int, Blob]) -> Blob:
    """Puts each blob after the buffer, and points the offset at the position of its key to it."""
    end = buffer.size
    offsets: dict[int, bytes] = {}
    tails: list[Iterable[bytes | memoryview]] = []
    for position, blob in sorted(blobs.items()):
        padding = -(end + OFFSET_SIZE) % _ALIGNMENT
        start = end + padding
        end = start + OFFSET_SIZE + blob.size
        if end >= 1 << 31:
            raise too_large()
        offsets[position] = struct.pack("<I", start - position)
        tails += [bytes(padding) + struct.pack("<I", blob.size)], blob.pieces
    parts = _patched(buffer.pieces, offsets), *tails
    return Blob(end, (piece for part in parts for piece in part))


def too_large() -> PortableError:
    reason = "a FlatBuffer, such as a jax.export file, cannot exceed 2 GiB"
    return PortableError("limit", reason, hint="Write bytecode or a .shlo artifact instead.")


def _patched(
    pieces: Iterable[bytes | memoryview], offsets: Mapping[int, bytes]
) -> Iterable[bytes | memoryview]:
    start = 0
    for piece in pieces:
        for position, offset in offsets.items():
            at = position - start
            if 0 <= at <= len(piece) - OFFSET_SIZE:
                piece = b"".join((piece[:at], offset, piece[at + OFFSET_SIZE :]))
        start += len(piece)
        yield piece
