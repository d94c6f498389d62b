"""Writes a file whole or not at all."""

from __future__ import annotations

import contextlib
import errno
import os
import stat
from collections.abc import Iterable
from typing import IO, TypeAlias

from portable.api.sources import Path, check_path, io_error, is_text_file, name_of
from portable.errors import PortableError

Destination: TypeAlias = Path | IO[bytes]
Pieces: TypeAlias = Iterable[bytes | memoryview]


def write(destination: Destination, pieces: Pieces) -> None:
    """A path keeps its old contents unless all pieces reach the disk. A stream gets what it can."""
    name = name_of(destination)
    try:
        if not isinstance(destination, str | os.PathLike):
            _check_stream(destination)
            _write_all(destination, pieces)
            return
        check_path(name)
        if _is_stream(name):
            with open(name, "ab") as stream:
                _write_all(stream, pieces)
        else:
            _replace(os.path.realpath(name), pieces)
    except OSError as error:
        raise io_error("write", name, error) from error


def _check_stream(stream: object) -> None:
    if is_text_file(stream):
        raise PortableError("bad-option", "the file is open in text mode", hint="Use 'wb'.")
    if not hasattr(stream, "write"):
        reason = f"expected a path or a binary file to write to, not {type(stream).__name__}"
        raise PortableError("bad-option", reason)
    if getattr(stream, "closed", False):
        raise OSError(errno.EBADF, "the file is closed")


def _write_all(file: IO[bytes], pieces: Pieces) -> None:
    for piece in pieces:
        rest = memoryview(piece)
        while rest:  # An unbuffered file may take only a part.
            written = file.write(rest)
            rest = rest[written if isinstance(written, int) else len(rest) :]
    if hasattr(file, "flush"):
        file.flush()


def _flushing_early(file: IO[bytes], pieces: Pieces) -> Pieces:
    """Lets the disk work while we copy: on Linux, the advice starts the write-back of new pages."""
    start = end = 0
    for piece in pieces:
        yield piece
        end += len(piece)
        if end - start >= 1 << 22 and hasattr(os, "posix_fadvise"):
            with contextlib.suppress(OSError):
                os.posix_fadvise(file.fileno(), start, end - start, os.POSIX_FADV_DONTNEED)
            start = end


def _is_stream(path: str) -> bool:
    """A device, a pipe, or a descriptor's name such as /dev/stdout: none can be replaced."""
    if path.endswith(os.sep):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            return True
    except FileNotFoundError:
        return False
    descriptors = os.path.realpath("/dev/fd")
    while os.path.realpath(folder := os.path.dirname(path)) != descriptors:
        if not os.path.islink(path):
            return False
        path = os.path.join(folder, os.readlink(path))
    return True


def _replace(path: str, pieces: Pieces) -> None:
    folder, name = os.path.split(path)
    old = os.stat(path) if os.path.exists(path) else None
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    partial = os.path.join(folder, f".{name[:40]}.{os.urandom(6).hex()}.partial")
    try:
        with open(partial, "xb") as file:
            if old:
                os.chmod(partial, stat.S_IMODE(old.st_mode))
            _write_all(file, _flushing_early(file, pieces))
            os.fsync(file.fileno())
        os.replace(partial, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(partial)
        raise
    # Makes the new name durable. Windows and some file systems cannot sync a folder.
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
