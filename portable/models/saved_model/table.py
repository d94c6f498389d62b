"""A sorted table in LevelDB's layout, which is how a checkpoint stores its index.

It is blocks of rows, then a block that lists those, then a footer that says where that one is.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator, Mapping

from portable import limits
from portable.errors import PortableError
from portable.models.saved_model import varints
from portable.models.saved_model.checksums import checksum

_FOOTER_SIZE = 48
_MAGIC = bytes.fromhex("57fb808b247547db")
_UNCOMPRESSED = b"\0"
_LONGEST_KEY = 1 << 16
_WORD = struct.Struct("<I")


def damaged() -> PortableError:
    return PortableError("damaged", "the index of the variables is cut short or damaged")


def read(data: bytes) -> dict[bytes, bytes]:
    if len(data) < _FOOTER_SIZE or not data.endswith(_MAGIC):
        raise damaged()
    try:
        return dict(_rows(data))
    except (IndexError, struct.error):
        raise damaged() from None


def write(rows: Mapping[bytes, bytes]) -> bytes:
    """Put all of the rows, of which there is at least one, into one block."""
    data = bytearray()

    def append(block: bytes) -> bytes:
        handle = varints.encode(len(data), len(block))
        data.extend(block + _UNCOMPRESSED + _WORD.pack(checksum([block, _UNCOMPRESSED])))
        return handle

    rows_handle = append(_encode_block(rows))
    filters_handle = append(_encode_block({}))
    list_handle = append(_encode_block({max(rows): rows_handle}))
    footer = (filters_handle + list_handle).ljust(_FOOTER_SIZE - len(_MAGIC), b"\0")
    return bytes(data) + footer + _MAGIC


def _encode_block(rows: Mapping[bytes, bytes]) -> bytes:
    """Every key is whole, so every row is a point from which a search can start."""
    block, starts = bytearray(), []
    for key, value in sorted(rows.items()):
        starts.append(len(block))
        block += varints.encode(0, len(key), len(value)) + key + value
    starts = starts or [0]
    return bytes(block) + b"".join(map(_WORD.pack, [*starts, len(starts)]))


def _rows(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    *_, after_filters = _handle(data, len(data) - _FOOTER_SIZE)
    list_start, list_size, _ = _handle(data, after_filters)
    end = key_bytes = 0
    for _, handle in _block(data, list_start, list_size):
        start, size, _ = _handle(handle, 0)
        if start < end:
            raise damaged()
        end = start + size
        for key, value in _block(data, start, size):
            key_bytes += len(key)
            limits.METADATA_BYTES.check(key_bytes // 16)
            yield key, value


def _handle(data: bytes, position: int) -> tuple[int, int, int]:
    """Return a block's start and size, and the position after these."""
    start, position = varints.read(data, position)
    size, position = varints.read(data, position)
    return start, size, position


def _block(data: bytes, start: int, size: int) -> Iterator[tuple[bytes, bytes]]:
    """Each key shares its first bytes with the one before. The points to search from come last."""
    block, trailer = data[start : start + size], data[start + size : start + size + 5]
    # TensorFlow compresses no index.
    if trailer != _UNCOMPRESSED + _WORD.pack(checksum([block, _UNCOMPRESSED])):
        raise damaged()
    (point_count,) = _WORD.unpack(block[-_WORD.size :])
    end = size - _WORD.size * (point_count + 1)
    position, key = 0, b""
    while position < end:
        shared, position = varints.read(block, position)
        own, position = varints.read(block, position)
        value_size, position = varints.read(block, position)
        if shared + own > _LONGEST_KEY:
            raise damaged()
        value_start = position + own
        key = key[:shared] + block[position:value_start]
        position = value_start + value_size
        yield key, block[value_start:position]
