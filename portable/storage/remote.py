"""URLs, through fsspec."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import IO, Any
from urllib.parse import quote, unquote

from portable.errors import PortableError
from portable.storage import places
from portable.storage.folders import Folder, is_member_name
from portable.storage.places import split_url


@contextlib.contextmanager
def _reaching(url: str, verb: str = "read") -> Iterator[tuple[Any, str]]:
    """Yield the file system and the path in it, and turn its failures into refusals."""
    name = places.name_of(url)
    try:
        import fsspec
    except ImportError:
        hint = "Install this package with its `remote` extra."
        raise PortableError("missing-dependency", "URLs need fsspec", name, hint) from None
    try:
        yield _connected(fsspec, url)
    except (PortableError, MemoryError):
        raise
    except ImportError as error:
        raise PortableError("missing-dependency", str(error), name) from error
    except Exception as error:  # Each of fsspec's back ends has exceptions of its own.
        reason = places.without_secrets(str(error)) or type(error).__name__
        if isinstance(error, FileNotFoundError):
            reason = "not found"
        # Not chained: the cause would show the whole URL in a traceback.
        raise PortableError("io", f"cannot {verb} it: {reason}", name) from None


def _connected(fsspec: Any, url: str) -> Any:
    if _is_web(url):
        return fsspec.core.url_to_fs(url)
    head, archive = split_url(url)
    known = places.connections.get()
    scheme, _, path = head.partition("://")
    key = scheme + (archive or "://" + path.partition("/")[0])
    if known and key in known:
        return known[key], fsspec.core.strip_protocol(head.rpartition("::")[2])
    # fsspec's own cache would keep a listing or an index for as long as the process lives.
    system, path = fsspec.core.url_to_fs(url, skip_instance_cache=True)
    if known is not None:
        known[key] = system
    return system, path


def _is_web(url: str) -> bool:
    return split_url(url)[0].rpartition("::")[2].startswith(("http://", "https://"))


@contextlib.contextmanager
def opened(url: str) -> Iterator[IO[bytes]]:
    # A block size of 0 streams, which also works where a server takes no ranges.
    streaming = {"block_size": 0} if url.startswith("http") else {}
    with _reaching(url) as (system, path), system.open(path, "rb", **streaming) as file:
        yield file


def size(url: str) -> int | None:
    with _reaching(url) as (system, path):
        found: int | None = system.size(path)
    return found


def is_folder(url: str) -> bool:
    head, tail = split_url(url)
    if head.endswith("/"):
        return True
    if tail.startswith("?"):  # It may be signed for one request.
        return False
    # Reading it as a file gives the reason.
    with contextlib.suppress(PortableError), _reaching(url) as (system, path):
        if _is_web(url):  # A server sends us on to the name with a slash.
            return str(system.info(path).get("url")).endswith("/")
        return bool(system.isdir(path))
    return False


def join(url: str, member: str) -> str:
    """Name a folder's member, with the same host, credentials, query and archive."""
    head, tail = split_url(url)
    spelled = quote(member, errors="surrogateescape") if _is_web(url) else member
    return f"{head.removesuffix('/')}/{spelled}{tail}"


def parent(url: str, levels: int) -> str:
    head, tail = split_url(url)
    return f"{head.rsplit('/', levels)[0]}/{tail}"


def matches(url: str) -> list[str] | None:
    """Return what a pattern matches, or None if this is no pattern. Folders end in `/`."""
    head, tail = split_url(url)
    # A password may hold a star.
    magic = re.search(r"(?<=/)(?!(?<=//)[^/]*@)[^/]*[*?[].*", head)
    if not magic or _exists(url):
        return None
    base = head[: magic.start()] + tail
    with _reaching(base) as (system, root):
        root = root.rstrip("/") + "/" if root else ""
        found = system.glob(root + magic[0].rstrip("/"), detail=True)
    return sorted(join(base, name) for name in _relative(base, root, found.values()))


def _exists(url: str) -> bool:
    """Whether what looks like a pattern is a name. A web server may answer to any name."""
    if _is_web(url) or "*" in url:
        return False
    with _reaching(url) as (system, path):
        return bool(system.exists(path))


def _relative(url: str, root: str, listing: Any) -> Iterator[str]:
    for entry in listing:
        name = entry["name"].lstrip("/").removeprefix(root.strip("/")).strip("/")
        if _is_web(url):
            name = "" if re.search("[?#:]", name) else unquote(name, errors="surrogateescape")
        if is_member_name(name):
            yield f"{name}/" if entry["type"] == "directory" else name


class RemoteFolder(Folder):
    def place_of(self, member: str) -> str:
        return join(self.place, member)

    def entries(self, under: str = "") -> list[str]:
        url = self.place_of(under)
        with _reaching(url) as (system, path):
            return list(set(_relative(url, path, system.ls(path, detail=True))))

    def has(self, member: str) -> bool:
        if not is_member_name(member) or "::" in member:
            return False
        with _reaching(self.place_of(member)) as (system, path):
            return bool(system.isfile(path))

    def size(self, member: str) -> int:
        return size(self._checked(member)) or len(self.read(member))

    def _open(self, member: str) -> AbstractContextManager[IO[bytes]]:
        return opened(self._checked(member))

    def _checked(self, member: str) -> str:
        if "::" in member:  # fsspec would take what follows for another URL.
            raise PortableError("damaged", f"no file can be named {member[:200]!r}", self.name)
        return super()._checked(member)


def make_folder(url: str) -> None:
    """Object stores need none. Where one is needed and fails, writing gives the reason."""
    if not _is_web(url) and "::" not in url:
        with contextlib.suppress(PortableError), _reaching(url) as (system, path):
            system.makedirs(path, exist_ok=True)


@contextlib.contextmanager
def replacing(url: str) -> Iterator[IO[bytes]]:
    """Write under another name and then renames, so that no reader meets a part."""
    if _is_web(url) or "::" in url:
        reason = "cannot write it: a file on a web server or in an archive cannot be replaced whole"
        raise PortableError("io", reason, places.name_of(url), "Write a local file, and upload it.")
    with _reaching(url, "write") as (system, path):
        if url.endswith("/") or system.isdir(path):
            raise IsADirectoryError("it is a folder")
        partial = f"{path}.{os.urandom(6).hex()}.partial"
        try:
            with system.open(partial, "wb") as file:
                yield file
            _move(system, partial, path)
        except BaseException:
            with contextlib.suppress(Exception):
                system.rm_file(partial)
            raise


def _move(system: Any, old: str, new: str) -> None:
    """fsspec's general `mv` takes names for patterns. A back end without `cp_file` has its own."""
    if set(old) & set("*?["):
        with contextlib.suppress(NotImplementedError):
            system.cp_file(old, new)
            system.rm_file(old)
            return
    system.mv(old, new)
