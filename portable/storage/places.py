"""What a source or a destination is, and what to call it."""

from __future__ import annotations

import errno
import io
import mmap
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import IO, Any, TypeAlias

from portable.errors import PortableError

Path: TypeAlias = str | os.PathLike[str]
"""A path may also be a URL."""
Source: TypeAlias = bytes | bytearray | memoryview | mmap.mmap | Path | IO[bytes]
Destination: TypeAlias = Path | IO[bytes]
Pieces: TypeAlias = Iterable[bytes | memoryview]

PIECE = 1 << 20
HEAD = 4096
"""So many of a file's first bytes are read to tell what it is."""

# Any other part of a query may be what grants access.
_PLAIN_QUERY = r"(?:download|file|filename|id|name|path|raw|ref|revision|v|version|versionId)="


connections: ContextVar[dict[str, Any] | None] = ContextVar("connections", default=None)


@contextmanager
def reusing_connections() -> Iterator[None]:
    """Within the block, a server is logged into once and an archive's index is read once."""
    token = connections.set({} if connections.get() is None else connections.get())
    try:
        yield
    finally:
        connections.reset(token)


def path_of(place: object) -> str:
    """Return the path or URL itself, to open. Bytes and streams have an empty one."""
    return os.fsdecode(place) if isinstance(place, str | os.PathLike) else ""


def name_of(place: object) -> str:
    """Return what messages and reports call it, which is empty if it has no name."""
    name = _spelled(place)
    return without_secrets(name) if is_url(name) else name


def _spelled(place: object) -> str:
    name = path_of(place) or path_of(getattr(place, "name", ""))
    return "" if name == "<stdin>" else name


def is_url(name: str) -> bool:
    if ":" not in name or not re.match(r"[a-zA-Z][\w+.-]+(://|::)", name):
        return False
    return "://" in name or not os.path.lexists(name)


def without_secrets(text: str) -> str:
    """Hide the credentials and the queries of the URLs in a text."""
    # A password is not always quoted as it should be, so it may hold a slash or an @.
    password = r"[^/:@\s]*:(?![:/]|\d+[^\w@])[^@]*@"
    text = re.sub(rf"://(?:{password}(?:[^/?]*@)?|[^/?]*@)", "://***@", text)
    hidden = rf"([?&#])(?!{_PLAIN_QUERY})([\w.%-]+=)?(?:(?!::)[^&\s'\"])+"
    # Off the web, a question mark may be a pattern's.
    query = r"((?i:https?)://[^?#\s]*(?=\?)|://(?:(?!::)\S)*?(?=[?#][\w.%-]+=))(\S*)"
    return re.sub(query, lambda url: url[1] + re.sub(hidden, r"\1\2***", url[2]), text)


def split_url(url: str) -> tuple[str, str]:
    """Cut a URL where its path ends. What follows is a query, or the archive that it is in."""
    start = url.find("://") + 1
    stop = r"\?|::" if url[:start].endswith(("http:", "https:")) else "::"
    end = re.compile(stop).search(url, start) if start else None
    return (url[: end.start()], url[end.start() :]) if end else (url, "")


def base_name(place: object) -> str:
    name = _spelled(place)
    if is_url(name):
        name = split_url(name)[0]
    return os.path.basename(name.rstrip("/" + os.sep))


def suffix_of(place: object) -> str:
    return os.path.splitext(base_name(place))[1].lower()


def is_same(a: object, b: object) -> bool:
    """Whether two places are one file or folder, by whatever names."""
    first, second = _spelled(a), _spelled(b)
    try:
        return os.path.samefile(first, second)
    except (OSError, ValueError):
        return is_url(first) and first == second


def is_text_file(file: object) -> bool:
    """tempfile's wrappers are no TextIOBase, but have the encoding of the file inside."""
    return isinstance(file, io.TextIOBase) or isinstance(getattr(file, "encoding", None), str)


def is_program_text(name: str) -> bool:
    """Whether what was given as a path is more likely a program."""
    return ("\n" in name or "{" in name) and not os.path.exists(name)


def check_path(name: str) -> None:
    """Raise an OSError for a name that `open` would refuse with a ValueError."""
    try:
        if b"\0" in os.fsencode(name):
            raise OSError(errno.EINVAL, "a path cannot hold a NUL")
    except UnicodeEncodeError as error:
        raise OSError(errno.EINVAL, f"file names are in {error.encoding} here") from None
    if not name:
        raise OSError(errno.ENOENT, "the path is empty")


def absolute(path: str) -> str:
    """Make a path absolute. Any `..` stays in it, since it may follow a link."""
    if os.path.isabs(path):
        return path
    try:
        return os.path.join(os.getcwd(), path)
    except OSError:
        raise PortableError("io", "the working folder no longer exists", path) from None


def real(path: str) -> str:
    return os.path.realpath(absolute(path))


def is_below(path: str, folder: str) -> bool:
    """Whether a path lies inside a folder, going by their spelling alone."""
    return path.startswith(os.path.join(folder, ""))


def without_file_scheme(place: str) -> str:
    """Return the path that a `file://` URL stands for, and any other place as it is."""
    if place.startswith(("file://", "local://")) and "::" not in place:
        return os.path.expanduser(place.partition("://")[2])
    return place


def located(place: object) -> str:
    """Return a URL or an absolute path. Bytes and streams have an empty one."""
    path = path_of(place)
    return absolute(path) if path and not is_url(path) else path


def io_error(verb: str, name: str, error: Exception) -> PortableError:
    reason = getattr(error, "strerror", None) or error
    if isinstance(error, io.UnsupportedOperation):
        reason = "the file is not open for that"
    return PortableError("io", f"cannot {verb} it: {reason}", name or "-")
