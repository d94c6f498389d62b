"""Gets at the bytes of a source without copying a large one."""

from __future__ import annotations

import errno
import io
import mmap
import os
import stat
from typing import IO, Any, TypeAlias

from portable.errors import PortableError

Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = bytes | bytearray | memoryview | mmap.mmap | Path | IO[bytes]

# Below this, reading is as fast as mapping and holds no file open.
_MAP_FROM = 1 << 20


def name_of(place: object) -> str:
    """The path as the user gave it; empty where there is none."""
    name = place if isinstance(place, str | os.PathLike) else getattr(place, "name", "")
    return os.fsdecode(name) if isinstance(name, str | os.PathLike) and name != "<stdin>" else ""


def read(source: Source) -> memoryview:
    try:
        if isinstance(source, str | os.PathLike):
            return _read_path(source)
        if is_text_file(source):
            raise PortableError("bad-option", "the file is open in text mode", hint="Use 'rb'.")
        if hasattr(source, "read") and not isinstance(source, mmap.mmap):
            return _read_file(source)
    except (OSError, EOFError) as error:  # EOFError: a compressed stream that is cut short.
        raise io_error("read", name_of(source), error) from error
    return _view(source)


def is_text_file(file: object) -> bool:
    """tempfile's wrappers are no TextIOBase, but have the encoding of the file inside."""
    return isinstance(file, io.TextIOBase) or isinstance(getattr(file, "encoding", None), str)


def is_program_text(name: str) -> bool:
    """Whether what was given as a path is more likely a program."""
    return ("\n" in name or "{" in name) and not os.path.exists(name)


def check_path(name: str) -> None:
    """For names that `open` would refuse with a ValueError."""
    try:
        if b"\0" in os.fsencode(name):
            raise OSError(errno.EINVAL, "a path cannot hold a NUL")
    except UnicodeEncodeError as error:
        raise OSError(errno.EINVAL, f"file names are in {error.encoding} here") from None
    if not name:
        raise OSError(errno.ENOENT, "the path is empty")


def io_error(verb: str, name: str, error: Exception) -> PortableError:
    reason = getattr(error, "strerror", None) or error
    if isinstance(error, io.UnsupportedOperation):
        reason = "the file is not open for that"
    hint = "Only inspect, diff, check and verify take URLs." if "://" in name else ""
    return PortableError("io", f"cannot {verb} it: {reason}", name or "-", hint)


def _view(buffer: Any) -> memoryview:
    try:
        view = memoryview(buffer)
    except TypeError:
        reason = f"expected bytes, a path or a binary file, not {type(buffer).__name__}"
        raise PortableError("bad-option", reason) from None
    except ValueError as error:  # It is closed or released.
        raise io_error("read", "", error) from None
    # Weights stay views of the source, so a buffer that its owner may change is copied.
    if (view.readonly or isinstance(view.obj, mmap.mmap)) and view.c_contiguous and view.nbytes:
        return view.cast("B").toreadonly()
    return memoryview(view.tobytes())


def _read_path(path: Path) -> memoryview:
    name = name_of(path)
    if is_program_text(name):
        hint = "A `str` source is always a path. For MLIR text, call parse_module."
        raise PortableError("io", f"there is no file named {name[:60]!r}", "-", hint)
    check_path(name)
    with open(path, "rb") as file:
        return _read_file(file)


def _read_file(file: Any) -> memoryview:
    # Only plain files: a gzip file, say, has the descriptor of its compressed bytes.
    if isinstance(getattr(file, "raw", file), io.FileIO) and not file.closed:
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode) and status.st_size >= _MAP_FROM:
            try:
                view = _map(file)[file.tell() :]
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
        return _map(spool)


def _next_piece(file: IO[bytes]) -> bytes:
    if getattr(file, "closed", False):
        raise PortableError("io", "the file is closed", name_of(file))
    return file.read(_MAP_FROM)


def _map(file: IO[bytes]) -> memoryview:
    return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
