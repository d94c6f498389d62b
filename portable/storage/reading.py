"""From a source to its bytes, or to the folder that it names."""

from __future__ import annotations

import mmap
import os
from typing import Any

from portable.errors import PortableError
from portable.storage import buffers, places
from portable.storage.folders import Folder, LocalFolder
from portable.storage.places import Source, io_error, name_of


def read(source: Source) -> memoryview:
    try:
        if isinstance(source, str | os.PathLike):
            return _read_path(os.fsdecode(source))
        if places.is_text_file(source):
            raise PortableError("bad-option", "the file is open in text mode", hint="Use 'rb'.")
        if hasattr(source, "read") and not isinstance(source, mmap.mmap):
            return buffers.of_file(source)
    except (OSError, EOFError) as error:  # EOFError: a compressed stream that is cut short.
        raise io_error("read", name_of(source), error) from error
    return _view(source)


def head(path: str) -> bytes:
    """Return the first bytes of a file or a URL, or none if it cannot be read."""
    try:
        if not places.is_url(path):
            with open(path, "rb") as local:
                return local.read(places.HEAD)
        from portable.storage import remote

        with remote.opened(path) as file:
            return file.read(places.HEAD)
    except (OSError, PortableError):
        return b""


def folder(source: Source) -> Folder | None:
    """Return the folder that a source names, or None for a file, a stream or bytes."""
    path = places.path_of(source)
    if places.is_url(path):
        from portable.storage import remote

        return remote.RemoteFolder(path) if remote.is_folder(path) else None
    return LocalFolder(path) if os.path.isdir(path) else None


def folder_at(place: str) -> Folder:
    """Return the folder that had this `place`. Nothing is asked of it yet."""
    if places.is_url(place):
        from portable.storage import remote

        return remote.RemoteFolder(place)
    return LocalFolder(place)


def parent(source: Source, levels: int = 1) -> Folder | None:
    """Return the folder that a named file lies in, so many levels up."""
    path = places.path_of(source)
    if places.is_url(path):
        from portable.storage import remote

        return remote.RemoteFolder(remote.parent(path, levels))
    return LocalFolder(os.path.normpath(os.path.join(path, *[".."] * levels))) if path else None


def _read_path(path: str) -> memoryview:
    if places.is_url(path):
        from portable.storage import remote

        with remote.opened(path) as file:
            return buffers.of_file(file)
    if places.is_program_text(path):
        hint = "A `str` source is always a path. For MLIR text, call parse_module."
        raise PortableError("io", f"there is no file named {path[:60]!r}", "-", hint)
    places.check_path(path)
    with open(path, "rb") as file:
        return buffers.of_file(file)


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
