"""The folder of a SavedModel that has been created, and not yet written."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import IO

from portable.storage import Folder, Pieces

# No protocol buffer starts with this byte.
_PACKED = b"\0"


class NewFolder(Folder):
    """Its files are made while they are read, so they take no memory."""

    def __init__(self, files: Mapping[str, Callable[[], Pieces]]) -> None:
        super().__init__("")
        self._files = files

    def place_of(self, member: str) -> str:
        return member

    def entries(self, under: str = "") -> list[str]:
        inside = [name.removeprefix(under) for name in self._files if name.startswith(under)]
        return sorted({"".join(name.partition("/")[:2]) for name in inside})

    def has(self, member: str) -> bool:
        return member in self._files

    def size(self, member: str) -> int:
        return sum(map(len, self.pieces(member)))

    def pieces(self, member: str) -> Pieces:
        yield from self._files[member]()

    @contextmanager
    def _open(self, member: str) -> Iterator[IO[bytes]]:
        import tempfile

        with tempfile.TemporaryFile() as file:
            file.writelines(self.pieces(member))
            file.seek(0)
            yield file


def pack(graph: bytes, folder: Folder) -> bytes:
    """A folder that is nowhere yet has to go along with its graph."""
    if not isinstance(folder, NewFolder):
        return graph
    import msgpack

    files = {name: list(folder.pieces(name)) for name in folder.names()}
    return _PACKED + bytes(msgpack.packb([graph, files]))


def unpack(data: memoryview, folder: Folder) -> tuple[memoryview, Folder]:
    if data[: len(_PACKED)] != _PACKED:
        return data, folder
    import msgpack

    graph, files = msgpack.unpackb(data[len(_PACKED) :])
    return memoryview(graph), NewFolder({name: pieces.copy for name, pieces in files.items()})
