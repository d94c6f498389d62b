"""A folder whose members are read by name. No name, and no link, leads outside it."""

from __future__ import annotations

import errno
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import IO

from portable.errors import PortableError
from portable.storage import buffers, places
from portable.storage.places import HEAD, PIECE, Pieces

DEEPEST = 32
"""Remote folders that link to each other have no end that we could see."""


def is_member_name(name: str) -> bool:
    """Whether it stays inside on every system: a model is made on one and read on another."""
    parts = name.replace("\\", "/").split("/")
    return not ({"", ".", ".."} & set(parts) or "\0" in name or name[1:2] == ":")


class Folder(ABC):
    """Members' names are relative, with `/` between their parts."""

    def __init__(self, place: str) -> None:
        self.place = place
        self.name = places.name_of(place)

    @abstractmethod
    def place_of(self, member: str) -> str:
        """Return the member's path or URL, unchecked."""

    @abstractmethod
    def entries(self, under: str = "") -> list[str]:
        """List what lies directly in this folder, or in one of its own. Folders end in `/`."""

    @abstractmethod
    def has(self, member: str) -> bool:
        """Whether there is a file of that name, even one that may not be read."""

    @abstractmethod
    def size(self, member: str) -> int: ...

    @abstractmethod
    def _open(self, member: str) -> AbstractContextManager[IO[bytes]]: ...

    def status(self, member: str) -> os.stat_result | None:
        """Describe the local file that the member's bytes come from, if there is one."""
        return None

    def name_of(self, member: str) -> str:
        return places.name_of(self.place_of(member))

    def read(self, member: str) -> memoryview:
        with self._open(member) as file:
            return buffers.of_file(file)

    def head(self, member: str) -> bytes:
        """Return the first bytes of a file, or none if it cannot be read."""
        try:
            with self._open(member) as file:
                return file.read(HEAD)
        except PortableError:
            return b""

    def pieces(self, member: str) -> Pieces:
        """Yield a file's bytes. Nothing is opened until the first piece is asked for."""
        with self._open(member) as file:
            while piece := file.read(PIECE):
                yield piece

    def has_folder(self, under: str) -> bool:
        """Whether there is a folder of that name, which ends in `/`."""
        if not under:
            return True
        parent, slash, name = under.removesuffix("/").rpartition("/")
        return self.has_folder(parent + slash) and f"{name}/" in self.entries(parent + slash)

    def files_in(self, under: str) -> list[str]:
        """Name the files that lie directly in one of its folders, which need not exist."""
        entries = self.entries(under) if self.has_folder(under) else []
        return sorted(under + entry for entry in entries if not entry.endswith("/"))

    def names(self, under: str = "") -> list[str]:
        """Name every file, at any depth, in the folder or in one of its own that need not exist."""
        leaves = self._leaves(under) if self.has_folder(under) else ()
        return [name for name in leaves if not name.endswith("/")]

    def contents(self, names: Iterable[str] | None = None) -> dict[str, Pieces]:
        """Return what `write_folder` needs to copy these members, or else all of them."""
        if names is None:
            names = self._leaves("")
        return {name: () if name.endswith("/") else Copy(self, name) for name in names}

    def _leaves(self, under: str) -> Iterator[str]:
        """Yield the files and the empty folders, sorted."""
        if under.count("/") > DEEPEST:
            reason = f"folders are nested more than {DEEPEST} deep, or links go round"
            raise PortableError("limit", reason, self.name)
        for entry in sorted(self.entries(under)):
            if entry.endswith("/"):
                yield from list(self._leaves(under + entry)) or [under + entry]
            else:
                yield under + entry

    def _checked(self, member: str) -> str:
        if not is_member_name(member):
            reason = f"the name {member[:200]!r} does not lead to a file inside the folder"
            raise PortableError("damaged", reason, self.name)
        return self.place_of(member)


class Copy:
    """The pieces of a folder's member, which remember the file that they come from."""

    def __init__(self, folder: Folder, member: str) -> None:
        self.folder = folder
        self.member = member

    def __iter__(self) -> Iterator[bytes | memoryview]:
        return iter(self.folder.pieces(self.member))

    def is_at(self, path: str) -> bool:
        """Whether that path already is the very file, unchanged, so that nothing need be copied."""
        status = self.folder.status(self.member)
        if status is None or not os.path.exists(path):
            return False
        return stamp(status) == stamp(os.stat(path))


def stamp(status: os.stat_result) -> tuple[int, ...]:
    """Return what changes when a file is overwritten or replaced."""
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


class LocalFolder(Folder):
    def place_of(self, member: str) -> str:
        return os.path.join(self.place, *member.split("/"))

    def entries(self, under: str = "") -> list[str]:
        with self._errors(under):
            path = self._inside(under.rstrip("/")) if under else self.place
            names = os.listdir(path)
        return [f"{name}/" if os.path.isdir(os.path.join(path, name)) else name for name in names]

    def has(self, member: str) -> bool:
        path = self.place_of(member)
        return is_member_name(member) and os.path.lexists(path) and not os.path.isdir(path)

    def size(self, member: str) -> int:
        with self._errors(member):
            return os.path.getsize(self._inside(member))

    def status(self, member: str) -> os.stat_result | None:
        try:
            return os.stat(self.place_of(member))
        except OSError:
            return None

    @contextmanager
    def _open(self, member: str) -> Iterator[IO[bytes]]:
        with self._errors(member):
            path = self._inside(member)
            if os.path.exists(path) and not os.path.isfile(path):  # A pipe would never end.
                raise OSError(errno.EINVAL, "it is not a plain file")
            with open(path, "rb") as file:
                yield file

    def _inside(self, member: str) -> str:
        path = self._checked(member)
        places.check_path(path)
        real = places.real(path)
        if not places.is_below(real, places.real(self.place)):
            reason = "this is a link that does not lead to something inside the model's folder"
            hint = "If you trust it, work on a copy without links: cp -RL FOLDER COPY"
            raise PortableError("io", reason, self.name_of(member), hint)
        return real

    @contextmanager
    def _errors(self, member: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise places.io_error("read", self.name_of(member), error) from error
