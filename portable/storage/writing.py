"""Writes a file whole or not at all."""

from __future__ import annotations

import contextlib
import errno
import mmap
import os
import stat
from typing import IO

from portable.errors import PortableError
from portable.storage import buffers, links, permissions, places, signals
from portable.storage.permissions import Privacy
from portable.storage.places import Destination, Pieces, io_error, name_of

_MOST_AT_ONCE = 1 << 24


def write(
    destination: Destination, pieces: Pieces, source: str = "", privacy: Privacy | None = None
) -> None:
    """A path keeps its old contents unless all pieces reach the disk. A stream gets what it can.

    `source` is the path that the pieces were made from. It changes only if it is the destination
    by name too, and a new file is as private as it is, unless `privacy` is given.
    """
    path = places.without_file_scheme(places.path_of(destination))
    source = places.without_file_scheme(source)
    try:
        if not isinstance(destination, str | os.PathLike):
            _check_stream(destination)
            _write_all(destination, pieces)
        elif is_remote(path):
            from portable.storage import remote

            with signals.unwinding(), remote.replacing(path) as file:
                _write_all(file, pieces)
        elif _is_stream(path):
            with open(path, "ab") as stream:
                _write_all(stream, pieces)
        else:
            privacy = privacy or Privacy.of([permissions.status_of(source)])
            with signals.unwinding():
                _replace(links.file_to_replace(path, source), pieces, privacy)
    except OSError as error:
        raise io_error("write", name_of(destination), error) from error


def is_remote(path: str) -> bool:
    return "://" in path and places.is_url(path)


def _check_stream(stream: object) -> None:
    if places.is_text_file(stream):
        raise PortableError("bad-option", "the file is open in text mode", hint="Use 'wb'.")
    if not hasattr(stream, "write"):
        reason = f"expected a path or a binary file to write to, not {type(stream).__name__}"
        raise PortableError("bad-option", reason)
    if getattr(stream, "closed", False):
        raise OSError(errno.EBADF, "the file is closed")
    if buffers.is_mapped(stream):
        hint = "Give the path instead of an open file: it is then replaced safely."
        raise PortableError("io", "weights are still read from this file", name_of(stream), hint)


def _is_stream(path: str) -> bool:
    """Whether it is a device, a pipe or a name such as /dev/stdout, which cannot be replaced."""
    places.check_path(path)
    if path.endswith(os.sep):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            return True
    except FileNotFoundError:
        return False
    descriptors = os.path.realpath("/dev/fd")
    return any(os.path.dirname(entry) == descriptors for entry in links.chain(path))


def _write_all(file: IO[bytes], pieces: Pieces) -> None:
    for piece in pieces:
        rest = memoryview(piece)
        buffers.check_unchanged(rest)
        while rest:  # An unbuffered file may take only a part.
            part = rest[:_MOST_AT_ONCE]
            # A write that meets unmapped pages takes twice as long, so each is touched first.
            part[:: mmap.PAGESIZE].tobytes()
            written = file.write(part)
            rest = rest[written if isinstance(written, int) else len(part) :]
    if hasattr(file, "flush"):
        file.flush()


def _flushing_early(file: IO[bytes], pieces: Pieces) -> Pieces:
    """Let the disk work while we copy: on Linux, the advice starts the write-back of new pages."""
    start = end = 0
    for piece in pieces:
        yield piece
        end += len(piece)
        if end - start >= 1 << 22 and hasattr(os, "posix_fadvise"):
            with contextlib.suppress(OSError):
                os.posix_fadvise(file.fileno(), start, end - start, os.POSIX_FADV_DONTNEED)
            start = end


def _replace(path: str, pieces: Pieces, privacy: Privacy) -> None:
    if os.path.exists(path) and not os.path.islink(path) and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    folder, name = os.path.split(path)
    partial = partial_name(folder, name)
    try:
        create(partial, pieces, privacy, predecessor=path)
        os.replace(partial, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(partial)
        raise
    sync(folder)


def partial_name(folder: str, name: str) -> str:
    """Make a hidden name in a folder, for what is being written."""
    return os.path.join(folder, f".{name[:40]}.{os.urandom(6).hex()}.partial")


def create(path: str, pieces: Pieces, privacy: Privacy, predecessor: str) -> None:
    """Write a new file through to the disk, with the permissions of the one it will replace."""
    with permissions.create_file(path, privacy, predecessor) as file:
        _write_all(file, _flushing_early(file, pieces))
        os.fsync(file.fileno())


def sync(folder: str) -> None:
    """Make new names durable. Windows and some file systems cannot sync a folder."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
