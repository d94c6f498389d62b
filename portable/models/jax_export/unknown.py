"""A file of a later JAX. A field that we don't know may be an offset, so no byte of it can move."""

import struct
from collections.abc import Sequence

from portable.formats.flatbuffer import Blob, Record, appended
from portable.models.jax_export.file import damaged, records
from portable.storage import Pieces


def has_unknown_fields(value: object) -> bool:
    if isinstance(value, Record):
        return value.has_unknown_fields or any(map(has_unknown_fields, value.values()))
    return isinstance(value, list) and any(map(has_unknown_fields, value))


def without_modules(data: memoryview) -> list[bytes | memoryview]:
    """Give the file with zeros in the places of its modules."""
    pieces: list[bytes | memoryview] = []
    end = 0
    for start, size in sorted(_span(data, record) for record in records(data)):
        if start < end:
            raise damaged("its modules overlap")
        pieces += data[end:start], *_zeros(size)
        end = start + size
    return [*pieces, data[end:]]


def with_modules_appended(data: memoryview, modules: Sequence[Blob]) -> Pieces:
    links = [record.positions["module"] for record in records(data)]
    emptied = Blob(len(data), without_modules(data))
    return appended(emptied, dict(zip(links, modules, strict=True))).pieces


def _span(data: memoryview, record: Record) -> tuple[int, int]:
    link = record.positions["module"]
    return link + struct.unpack_from("<I", data, link)[0] + 4, len(record["module"])


def _zeros(size: int) -> list[bytes]:
    return [bytes(1 << 20)] * (size >> 20) + [bytes(size % (1 << 20))]
