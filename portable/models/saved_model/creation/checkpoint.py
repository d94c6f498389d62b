"""Writes a checkpoint, reading one variable at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from portable import ir
from portable.errors import PortableError
from portable.models import dtypes, messages
from portable.models.saved_model import building, checkpoint, table, tensors, varints
from portable.models.saved_model.building import Type
from portable.models.saved_model.checksums import Checksum, checksum
from portable.storage import Pieces

_OBJECTS_KEY = b"_CHECKPOINTABLE_OBJECT_GRAPH"
# TensorFlow 2 restores a variable only from a key that ends so.
_KEY_SUFFIX = "/.ATTRIBUTES/VARIABLE_VALUE"


class Variable(NamedTuple):
    name: str
    array_type: ir.TensorType
    read: Callable[[], ir.DenseAttr]

    @property
    def key(self) -> bytes:
        return (self._stem + _KEY_SUFFIX).encode(errors="backslashreplace")

    @property
    def node_name(self) -> str:
        return building.node_name(f"variables/{self._stem}")

    @property
    def _stem(self) -> str:
        return self.name.replace(_KEY_SUFFIX, "")

    @property
    def type(self) -> Type:
        code = dtypes.of_element(self.array_type.element).tensorflow
        assert code
        return Type(code, self.array_type.shape)

    def pieces(self) -> Iterator[bytes | memoryview]:
        array = self.read()
        if array.type is not self.array_type:
            reason = f"the weight {self.name} is a {array.type}, and not a {self.array_type}"
            raise PortableError("damaged", reason)
        if not array.is_splat:
            yield from array.chunks()
            return
        element = bytes(array.data)
        step = ir.dense.CHUNK // len(element)
        for done in range(0, array.type.size, step):
            yield element * min(step, array.type.size - done)


class NewCheckpoint:
    def __init__(self, variables: Sequence[Variable], objects: bytes = b"") -> None:
        """`objects` says which Python object each variable belongs to, if the model has any."""
        self._variables = variables
        self._objects = objects
        self._entries: dict[bytes, bytes] | None = None

    def files(self) -> dict[str, Callable[[], Pieces]]:
        if not self._variables and not self._objects:
            return {}
        return {checkpoint.data_file(0, 1): self._data, checkpoint.INDEX: self._index}

    def _data(self) -> Iterator[bytes | memoryview]:
        """Also note what the index needs, so that each weight is read only once."""
        entries, offset = {}, 0
        for variable in self._variables:
            running, size = Checksum(), 0
            for piece in variable.pieces():
                running.add(piece)
                size += len(piece)
                yield piece
            entries[variable.key] = _entry(variable.type, offset, size, running.masked)
            offset += size
        if self._objects:
            length = len(self._objects)
            rest = checksum([length.to_bytes(4, "little")]).to_bytes(4, "little") + self._objects
            data = varints.encode(length) + rest
            masked = checkpoint.strings_checksum([length], rest)
            entries[_OBJECTS_KEY] = _entry(Type(tensors.STRING), offset, len(data), masked)
            yield data
        self._entries = entries

    def _index(self) -> Pieces:
        if self._entries is None:
            for _ in self._data():
                pass
        assert self._entries
        header = messages.encode("BundleHeader", shards=1, versions={"producer": 1})
        return [table.write({checkpoint.HEADER_KEY: header, **self._entries})]


def _entry(type: Type, offset: int, size: int, masked: int) -> bytes:
    return messages.encode(
        "BundleEntry", dtype=type.dtype, shape=type.shape, offset=offset, size=size, checksum=masked
    )
