"""Gets at the bytes of an open file without copying a large one."""

from __future__ import annotations

import io
import mmap
import os
import stat
from typing import IO, Any, Self
from weakref import WeakSet

from portable.errors import PortableError
from portable.storage import places
from portable.storage.places import PIECE, name_of

# Below this, reading is as fast as mapping and holds no file open.
_MAP_FROM = 1 << 20
# Each holds a descriptor, and a model's folder may have thousands of files.
_MOST_MAPS = 128


class Mapping(mmap.mmap):
    """A file that is overwritten in place changes under its mapping, or faults if it shrinks."""

    def __new__(cls, file: IO[bytes], status: os.stat_result) -> Self:
        return super().__new__(cls, file.fileno(), 0, access=mmap.ACCESS_READ)

    def __init__(self, file: IO[bytes], status: os.stat_result) -> None:
        self.status = status
        self._name = name_of(file)
        self._path = places.real(self._name) if self._name else ""
        self._head = self[:4096]  # `cp -p` may keep both the size and the time.
        _live.add(self)

    def has_changed(self) -> bool:
        if self.size() != len(self) or self[:4096] != self._head:
            return True
        try:
            now = os.stat(self._path)
        except OSError:
            return False
        # A file that was replaced by renaming lives on, as it was.
        return os.path.samestat(now, self.status) and now.st_mtime_ns != self.status.st_mtime_ns

    def check_unchanged(self) -> None:
        """Weights call this before each use: see `ir.dense.unchanged`."""
        if self.has_changed():
            raise overwritten(self._name)


def overwritten(name: str) -> PortableError:
    reason = "this file was overwritten after it was loaded, so its weights are gone"
    return PortableError("io", reason, name, "Load the model again.")


_live: WeakSet[Mapping] = WeakSet()


def check_unchanged(view: memoryview) -> None:
    if isinstance(view.obj, Mapping):
        view.obj.check_unchanged()


def is_mapped(file: Any) -> bool:
    """Whether weights are still read from this open file."""
    if not _live:
        return False
    try:
        status = os.fstat(file.fileno())
    except (AttributeError, OSError):
        return False
    same = (held for held in list(_live) if os.path.samestat(status, held.status))
    return not all(held.has_changed() for held in same)


def of_file(file: Any) -> memoryview:
    # Only plain files: a gzip file, say, has the descriptor of its compressed bytes.
    if isinstance(getattr(file, "raw", file), io.FileIO) and not file.closed:
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode) and status.st_size >= _MAP_FROM and len(_live) < _MOST_MAPS:
            try:
                view = memoryview(Mapping(file, status))[file.tell() :]
            except OSError:  # Some file systems cannot map.
                return _spool(file)
            file.seek(0, os.SEEK_END)
            return view
    return _spool(file)


def _spool(file: IO[bytes]) -> memoryview:
    """A large stream waits in a temporary file, so that it takes no memory of our own."""
    head = bytearray()
    while len(head) < 16 * _MAP_FROM:
        if not (piece := _next_piece(file)):
            return memoryview(head).toreadonly()
        head += piece
    import tempfile

    with tempfile.TemporaryFile() as spool:
        spool.write(head)
        while piece := _next_piece(file):
            spool.write(piece)
        spool.flush()
        return memoryview(mmap.mmap(spool.fileno(), 0, access=mmap.ACCESS_READ))


def _next_piece(file: IO[bytes]) -> bytes:
    if getattr(file, "closed", False):
        raise PortableError("io", "the file is closed", name_of(file))
    return file.read(PIECE)
