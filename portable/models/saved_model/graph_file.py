"""saved_model.pb, parsed without copying the programs and constants that are most of it.

The protobuf library copies all that it parses or writes. So each large value is first swapped for
a stand-in, which has that value's number, and is spliced back in when the file is written.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from portable.errors import PortableError
from portable.formats.flatbuffer import Blob
from portable.models import messages
from portable.models.saved_model import varints

# A stand-in is itself this large, so a large value in the parsed message is always a stand-in.
_LARGE = 1024
_BYTES = ""
# The fields that lead to large values: for each message, their numbers and what they hold.
_LEADS = {
    "SavedModel": {2: "MetaGraph"},
    "MetaGraph": {2: "Graph"},
    "Graph": {1: "Node", 2: "Library"},
    "Library": {1: "Function"},
    "Function": {3: "Node"},
    "Node": {5: "Attribute"},
    "Attribute": {2: "Value"},
    "Value": {2: _BYTES, 8: "Tensor"},
    "Tensor": {4: _BYTES},
}
_VARINT, _SIZED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}
_WHAT = "the SavedModel's graph"


def parse(name: str, data: bytes) -> Any:
    """Decode a message that is part of the file."""
    return messages.parse(name, data, _WHAT)


class GraphFile:
    """`message` is the SavedModel, with stand-ins. Only a new copy may be edited."""

    def __init__(self, message: Any, large: Iterable[memoryview] = ()) -> None:
        self.message = message
        self._large = list(large)

    @classmethod
    def read(cls, data: memoryview) -> GraphFile:
        large: list[memoryview] = []

        def set_aside(value: memoryview) -> Blob:
            large.append(value)
            return Blob(_LARGE, [_stand_in(len(large) - 1)])

        hollow = _spliced("SavedModel", data, set_aside)
        return cls(parse("SavedModel", b"".join(hollow.pieces)), large)

    def copy(self) -> GraphFile:
        message = messages.message("SavedModel")()
        message.CopyFrom(self.message)
        return GraphFile(message, self._large)

    def view(self, value: bytes) -> memoryview:
        """Return what an attribute's string or a tensor's content really is."""
        return memoryview(value) if len(value) < _LARGE else self._large[_number(value)]

    def encode_value(self, value: Any) -> bytes:
        """Return an attribute's value as the file has it."""
        return b"".join(self._encoded("Value", value, []).pieces)

    def encode(self, streamed: Iterable[tuple[Any, Blob]] = ()) -> Blob:
        """Return the file. Each attribute's value in `streamed` is set to the blob beside it."""
        blobs: list[Blob] = []
        for value, blob in streamed:
            value.Clear()
            value.string = _stand_in(len(self._large) + len(blobs))
            blobs.append(blob)
        return self._encoded("SavedModel", self.message, blobs)

    def _encoded(self, name: str, message: Any, further: list[Blob]) -> Blob:
        def put_back(stand_in: memoryview) -> Blob:
            number = _number(stand_in)
            if number >= len(self._large):
                return further[number - len(self._large)]
            return Blob(len(self._large[number]), [self._large[number]])

        return _spliced(name, memoryview(message.SerializeToString()), put_back)


def _stand_in(number: int) -> bytes:
    return number.to_bytes(_LARGE, "little")


def _number(stand_in: bytes | memoryview) -> int:
    return int.from_bytes(stand_in, "little")


def _spliced(name: str, data: memoryview, replace: Callable[[memoryview], Blob]) -> Blob:
    """Replace each large value of a message, and correct the lengths around it."""
    if name == _BYTES:
        return replace(data)
    parts: list[Blob] = []
    done = 0
    for number, after_tag, start, end in _large_fields(data):
        if number in _LEADS[name]:
            inner = _spliced(_LEADS[name][number], data[start:end], replace)
            before, length = data[done:after_tag], varints.encode(inner.size)
            parts += [Blob(len(before) + len(length), [before, length]), inner]
            done = end
    parts.append(Blob(len(data) - done, [data[done:]]))
    return Blob(sum(part.size for part in parts), chain(*(part.pieces for part in parts)))


def _large_fields(data: memoryview) -> Iterator[tuple[int, int, int, int]]:
    """Yield each one's number, where its length starts, and where its content starts and ends."""
    position = 0
    try:
        while position < len(data):
            tag, position = varints.read(data, position)
            number, wire_type = divmod(tag, 8)
            if wire_type == _SIZED:
                size, start = varints.read(data, position)
                if size >= _LARGE and start + size <= len(data):
                    yield number, position, start, start + size
                position = start + size
            elif wire_type == _VARINT:
                _, position = varints.read(data, position)
            else:
                position += _FIXED_SIZES[wire_type]
    except LookupError:
        position = -1
    if position != len(data):
        raise PortableError("damaged", f"{_WHAT} is cut short or damaged")
