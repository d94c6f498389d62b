"""Holds what outlives the call that read it, while its files may be overwritten."""

from __future__ import annotations

import contextlib
import io
import os
from collections.abc import Iterator
from typing import IO, overload

from portable.errors import PortableError
from portable.storage import buffers, places
from portable.storage.folders import Folder, LocalFolder, stamp

COPY_BELOW = 1 << 28


@overload
def detached(content: memoryview) -> memoryview: ...
@overload
def detached(content: Folder) -> Folder: ...
def detached(content: memoryview | Folder) -> memoryview | Folder:
    """Return a copy. What is very large is watched instead, and refused once it has changed."""
    if isinstance(content, memoryview):
        is_cheap = isinstance(content.obj, buffers.Mapping) and len(content) < COPY_BELOW
        return memoryview(bytes(content)) if is_cheap else content
    if isinstance(content, LocalFolder):
        with contextlib.suppress(PortableError):  # Using the folder gives the reason.
            return _HeldFolder(content)
    return content


class _HeldFolder(LocalFolder):
    """A folder as it was at one moment. Its hidden entries, such as .git, are left out."""

    def __init__(self, folder: Folder) -> None:
        self.place = places.absolute(folder.place)
        self.name = folder.name
        self._entries: dict[str, list[str]] = {}
        self._statuses: dict[str, os.stat_result | None] = {}
        self._copies: dict[str, bytes] = {}
        self._list(folder, "", set())
        sizes = [status.st_size for status in self._statuses.values() if status]
        if sum(sizes) < COPY_BELOW:
            for member in self._statuses:
                with contextlib.suppress(PortableError):  # Using the member gives the reason.
                    self._copies[member] = bytes(folder.read(member))

    def _list(self, folder: Folder, under: str, above: set[str]) -> None:
        real = places.real(folder.place_of(under))
        if real in above:  # A link leads round in a circle.
            return
        entries = folder.entries(under)
        if not under:
            entries = [entry for entry in entries if not entry.startswith(".")]
        self._entries[under] = entries
        for entry in entries:
            member = under + entry
            if not entry.endswith("/"):
                self._statuses[member] = folder.status(member)
            else:
                with contextlib.suppress(PortableError):  # Using it gives the reason.
                    self._list(folder, member, above | {real})

    def name_of(self, member: str) -> str:
        return os.path.join(self.name, *member.split("/"))

    def entries(self, under: str = "") -> list[str]:
        return list(self._entries[under]) if under in self._entries else super().entries(under)

    def has(self, member: str) -> bool:
        return member in self._statuses

    def status(self, member: str) -> os.stat_result | None:
        return self._statuses.get(member) or super().status(member)

    def size(self, member: str) -> int:
        status = self._statuses.get(member)
        return status.st_size if status else super().size(member)

    def read(self, member: str) -> memoryview:
        return memoryview(self._copies[member]) if member in self._copies else super().read(member)

    @contextlib.contextmanager
    def _open(self, member: str) -> Iterator[IO[bytes]]:
        if member in self._copies:
            yield io.BytesIO(self._copies[member])
            return
        with super()._open(member) as file:
            then = self._statuses.get(member)
            if then is None or stamp(then) != stamp(os.fstat(file.fileno())):
                raise buffers.overwritten(self.name_of(member))
            yield file
