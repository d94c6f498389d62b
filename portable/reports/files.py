"""Turns paths, folders, globs and URLs into files, and shares them out among workers."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from portable import progress
from portable.api import sources
from portable.api.sources import Source
from portable.errors import PortableError

T = TypeVar("T")

SUFFIXES = (".shlo", ".bc", ".mlirbc", ".jaxexport", ".mlir")
_BATCH = 32


@dataclass(frozen=True)
class Problem:
    """Why a file could not be read: a PortableError, as data."""

    code: str
    message: str

    @classmethod
    def of(cls, error: PortableError) -> Problem:
        return cls(error.code, str(error))


class File(NamedTuple):
    name: str
    """As the user gave it."""
    source: Source
    """An absolute path, since a worker may run in another folder; a URL; or bytes."""

    def read(self) -> memoryview:
        if isinstance(self.source, str) and is_url(self.source):
            with open_url(self.source) as remote:
                return sources.read(remote)
        try:
            return sources.read(self.source)
        except PortableError as error:
            if error.where == self.source:
                error.where = self.name
            raise


def is_url(name: str) -> bool:
    return bool(re.match(r"[a-zA-Z][\w+.-]+(://|::)", name))


@contextmanager
def open_url(url: str) -> Iterator[Any]:
    with _remote_errors(url):
        system, path = _fsspec().core.url_to_fs(url)
        # A block size of 0 streams, which also works where a server takes no ranges.
        with system.open(path, "rb", **{"block_size": 0} if url.startswith("http") else {}) as file:
            yield file


def remote_size(url: str) -> int | None:
    with _remote_errors(url):
        system, path = _fsspec().core.url_to_fs(url)
        size: int | None = system.size(path)
    return size


@contextmanager
def _remote_errors(url: str) -> Iterator[None]:
    try:
        yield
    except PortableError:
        raise
    except ImportError as error:
        raise PortableError("missing-dependency", str(error), url) from error
    except Exception as error:  # Each of fsspec's back ends has exceptions of its own.
        reason = "not found" if isinstance(error, FileNotFoundError) else str(error)
        raise PortableError("io", f"cannot read it: {reason}", url) from error


def _fsspec() -> Any:
    try:
        import fsspec
    except ImportError:
        hint = "Install this package with its `remote` extra."
        raise PortableError("missing-dependency", "URLs need fsspec", hint=hint) from None
    return fsspec


def one(source: Source) -> File:
    return File(sources.name_of(source) or "<bytes>", source)


def find(given: Source | Iterable[Source]) -> list[File]:
    """In the order given, each once; a folder or a pattern stands for its files, sorted."""
    single = isinstance(given, str | bytes | bytearray | memoryview) or hasattr(given, "read")
    listed: list[Any] = list(given) if isinstance(given, Iterable) and not single else [given]
    found: list[File] = []
    seen = set()
    for position, source in enumerate(listed):
        if not isinstance(source, str | os.PathLike):
            name = sources.name_of(source) or f"<bytes {position}>"
            found.append(File(name, bytes(sources.read(source))))
            continue
        pattern = os.fsdecode(source)
        if not (names := _remote_names(pattern) if is_url(pattern) else _local_names(pattern)):
            hint = f"A folder is searched for {', '.join(SUFFIXES)}."
            raise PortableError("bad-option", f"{pattern[:400]} matches no file", hint=hint)
        for name in names:
            if (place := name if is_url(name) else os.path.abspath(name)) not in seen:
                seen.add(place)
                found.append(File(name, place))
    if not found:
        raise PortableError("bad-option", "no files were given")
    return found


def _local_names(pattern: str) -> list[str]:
    literal = os.path.lexists(pattern) or glob.escape(pattern) == pattern
    names = []
    for match in [pattern] if literal else sorted(glob.glob(pattern, recursive=True)):
        names += _walk(match) if os.path.isdir(match) else [match]
    return names


def _walk(root: str) -> list[str]:
    names, failures = [], list[OSError]()
    for folder, folders, files in os.walk(root, onerror=failures.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        names += [os.path.join(folder, name) for name in files if name.lower().endswith(SUFFIXES)]
    # A folder that cannot be listed becomes a row of the report, not a silent gap.
    return sorted(names + [str(failure.filename) for failure in failures])


def _remote_names(url: str) -> list[str]:
    path_only = url.partition("?")[0] if url.startswith("http") else url
    is_pattern = glob.escape(path_only) != path_only
    if not is_pattern and (path_only != url or url.lower().endswith(SUFFIXES)):
        return [url]
    with _remote_errors(url):
        system, path = _fsspec().core.url_to_fs(url)
        if is_pattern:
            paths = [found for found in system.glob(path) if not found.endswith("/")]
        elif url.endswith("/") or (not url.startswith("http") and system.isdir(path)):
            paths = [found for found in system.find(path) if found.lower().endswith(SUFFIXES)]
        else:
            return [url]
        return sorted(map(system.unstrip_protocol, paths))


def map_files(
    job: Callable[[File], T], files: Sequence[File], executor: Executor | None
) -> list[T]:
    """Results in the order of `files`. What a worker fails to deliver is done here instead."""
    if executor is not None and not hasattr(executor, "submit"):
        reason = f"expected a concurrent.futures.Executor, not {type(executor).__name__}"
        raise PortableError("bad-option", reason)
    executor = executor if len(files) > 1 else None
    size = min(_BATCH, len(files) // 8 + 1)
    batches = [files[start : start + size] for start in range(0, len(files), size)]
    futures = [_submit(executor, job, batch) for batch in batches]
    results: list[T] = []
    try:
        for batch, future in zip(batches, futures):
            progress.report("files", len(results), len(files))
            results += future.result() if future and _delivered(future) else _run(job, batch)
    finally:
        for future in filter(None, futures):
            future.cancel()
    return results


def _submit(
    executor: Executor | None, job: Callable[[File], T], batch: Sequence[File]
) -> Future[list[T]] | None:
    try:
        return executor.submit(_run, job, batch) if executor else None
    except RuntimeError:  # A pool refuses new work once one of its workers has died.
        return None


def _delivered(future: Future[Any]) -> bool:
    try:
        return future.exception() is None
    except CancelledError:
        return False


def _run(job: Callable[[File], T], batch: Sequence[File]) -> list[T]:
    quiet = progress.listener.set(None)  # Progress is in files, not in the stages of each.
    try:
        return [job(file) for file in batch]
    finally:
        progress.listener.reset(quiet)
