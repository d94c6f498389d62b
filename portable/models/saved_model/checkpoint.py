"""The variables of a SavedModel: an index, and files of raw arrays."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from portable import ir
from portable.errors import PortableError, naming
from portable.models import messages
from portable.models.saved_model import graphs, table, tensors, varints
from portable.models.saved_model.checksums import Checksum, checksum
from portable.models.saved_model.graph_file import parse
from portable.storage import Folder

INDEX = "variables/variables.index"
HEADER_KEY = b""


def data_file(shard: int, shards: int) -> str:
    return f"variables/variables.data-{shard:05}-of-{shards:05}"


class Checkpoint:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._files: dict[str, memoryview] = {}
        self._checked: set[bytes] = set()
        with naming(folder.name_of(INDEX)):
            rows = table.read(bytes(folder.read(INDEX)))
            if HEADER_KEY not in rows:
                raise table.damaged()
            self._header = messages.parse("BundleHeader", rows.pop(HEADER_KEY), "the index")
            self._entries = {
                key: messages.parse("BundleEntry", row, "the index") for key, row in rows.items()
            }

    def __contains__(self, key: bytes) -> bool:
        return key in self._entries

    def files(self) -> list[str]:
        return sorted({self._file_of(entry) for entry in self._entries.values()})

    def arrays(self) -> list[bytes]:
        """Return the keys of the variables that are stored whole, as plain numbers."""
        if self._header.big_endian:
            return []
        return [
            key
            for key, entry in self._entries.items()
            if tensors.stored_element(entry.dtype) and not entry.slices
        ]

    def array(self, key: bytes) -> ir.DenseAttr:
        if key not in self._entries:
            raise PortableError("damaged", f"the variable {messages.text(key)} is missing")
        entry, data = self._entries[key], self._checked_bytes(key)
        element = tensors.stored_element(entry.dtype)
        if element is None or entry.slices or self._header.big_endian:
            raise self._damaged(key, "is not stored as one plain array")
        shape = [dimension.size for dimension in entry.shape.dimensions]
        if min(shape, default=0) < 0 or len(data) != math.prod(shape) * ir.byte_width(element):
            raise self._damaged(key, "is not of its shape")
        return ir.DenseAttr(ir.TensorType(shape, element), data)

    def verify(self) -> None:
        """Check every checksum, as TensorFlow does when it loads the model."""
        for key, entry in self._entries.items():
            if not entry.slices:  # The slices have entries of their own.
                self._checked_bytes(key)

    def check_fit(self, key: bytes, variable: Any) -> None:
        """Refuse a stored value that the variable's node could not be given."""
        entry = self._entries[key]
        declared = parse("Shape", graphs.value(variable, "shape").shape)
        stored = tensors.sizes_of(entry.shape, with_names=False)
        # A variable may be one slice of what is stored under its key.
        fits = entry.slices or tensors.agree(tensors.sizes_of(declared, with_names=False), stored)
        if not fits or entry.dtype != graphs.value(variable, "dtype").type:
            raise self._damaged(key, "has another shape or dtype than in the graph")

    def _file_of(self, entry: Any) -> str:
        return data_file(entry.shard, self._header.shards)

    def _checked_bytes(self, key: bytes) -> memoryview:
        entry = self._entries[key]
        name = self._file_of(entry)
        if name not in self._files:
            self._files[name] = self._folder.read(name)
        data = self._files[name][entry.offset :][: entry.size]
        if entry.offset < 0 or len(data) != entry.size:
            raise self._damaged(key, "is cut short")
        if key not in self._checked and not _has_checksum(entry, data):
            raise self._damaged(key, "does not match its checksum, so TensorFlow will not load it")
        self._checked.add(key)
        return data

    def _damaged(self, key: bytes, fault: str) -> PortableError:
        place = self._folder.name_of(self._file_of(self._entries[key]))
        reason = f"the variable {messages.text(key)} {fault}"
        return PortableError("damaged", reason, place, "Copy or save the model again.")


def strings_checksum(lengths: list[int], rest: bytes | memoryview) -> int:
    """A tensor of strings is their lengths as varints, and the rest: the checksum of the lengths,
    then the strings. Both checksums take each length at a fixed width."""
    running = Checksum()
    for length in lengths:
        running.add(length.to_bytes(4 if length < 1 << 32 else 8, "little"))
    for chunk in _chunks(memoryview(rest)):
        running.add(chunk)
    return running.masked


def _has_checksum(entry: Any, data: memoryview) -> bool:
    if entry.dtype == tensors.VARIANT:  # Only TensorFlow can tell where its parts end.
        return True
    if entry.dtype != tensors.STRING:
        return bool(checksum(_chunks(data)) == entry.checksum)
    lengths, position = [], 0
    try:
        for _ in range(math.prod(dimension.size for dimension in entry.shape.dimensions)):
            length, position = varints.read(data, position)
            lengths.append(length)
        return bool(strings_checksum(lengths, data[position:]) == entry.checksum)
    except (IndexError, OverflowError):
        return False


def _chunks(data: memoryview) -> Iterator[memoryview]:
    for start in range(0, len(data), ir.dense.CHUNK):
        yield ir.dense.unchanged(data[start : start + ir.dense.CHUNK])
