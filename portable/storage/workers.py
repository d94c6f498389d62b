"""Shares files out among workers."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from portable import progress
from portable.errors import PortableError
from portable.storage import places
from portable.storage.cluster import Cluster
from portable.storage.pool import Pool
from portable.storage.search import File

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

F = TypeVar("F", bound=tuple[Any, ...])
"""It is a File, or a tuple that starts with one."""
T = TypeVar("T")

_BATCH = 32
# Workers need about a third of a second to start. So much work, in time or in bytes, repays that.
_WORTH_SECONDS = 1.0
_WORTH_BYTES = 1 << 25


@places.reusing_connections()
def map_files(
    job: Callable[[F], T],
    files: Sequence[F],
    executor: Executor | None,
    is_local: Callable[[F], bool] = lambda _: False,
) -> list[T]:
    """Return results in the order of `files`. What a worker fails to deliver is done here.

    So is what `is_local`, unless the workers are known to be on this machine.
    """
    if executor is not None and not hasattr(executor, "submit"):
        reason = f"expected a concurrent.futures.Executor, not {type(executor).__name__}"
        raise PortableError("bad-option", reason)
    results = _until_a_pool_pays(job, files) if isinstance(executor, Pool) else list[T]()
    rest = files[len(results) :]
    size = min(_BATCH, len(rest) // 8 + 1)
    batches = [rest[start : start + size] for start in range(0, len(rest), size)]
    if len(rest) == 1:
        executor = None
    futures = []
    for batch in batches:
        stays = not isinstance(executor, Pool) and any(map(is_local, batch))
        futures.append(None if stays else _submit(executor, job, batch))
    try:
        for batch, future in zip(batches, futures):
            progress.report("files", len(results), len(files))
            if future and isinstance(executor, Cluster):
                executor.wait_for(future)
            results += future.result() if future and _delivered(future) else _run(job, batch)
    finally:
        for future in filter(None, futures):
            future.cancel()
    return results


def _until_a_pool_pays(job: Callable[[F], T], files: Sequence[F]) -> list[T]:
    results: list[T] = []
    # The largest file takes as long with a pool as without.
    if sum(sorted(map(_size, files))[:-1]) > _WORTH_BYTES:
        return results
    start = time.monotonic()
    for done, file in enumerate(files):
        spent, left = time.monotonic() - start, len(files) - done
        # The first file also pays for imports, so its time alone says little.
        if spent > _WORTH_SECONDS / 4 and spent * left > _WORTH_SECONDS * max(done, 1):
            break
        progress.report("files", done, len(files))
        results += _run(job, [file])
    return results


def _file_of(item: tuple[Any, ...]) -> File:
    file: File = item if isinstance(item, File) else item[0]
    return file


def _size(item: tuple[Any, ...]) -> int:
    try:
        return os.path.getsize(places.path_of(_file_of(item).source))
    except (OSError, ValueError):
        return 0


def _submit(
    executor: Executor | None, job: Callable[[F], T], batch: Sequence[F]
) -> Future[list[T]] | None:
    # A loaded model stays here, since a copy of it would not have the bytes that it was read from.
    if not executor or not all(isinstance(_file_of(item).source, str | bytes) for item in batch):
        return None
    try:
        return executor.submit(_run, job, batch)
    except (RuntimeError, OSError):  # One of a pool's workers has died, or none can start.
        return None


def _delivered(future: Future[Any]) -> bool:
    from concurrent.futures import CancelledError

    try:
        return future.exception() is None
    except CancelledError:
        return False


@places.reusing_connections()
def _run(job: Callable[[F], T], batch: Sequence[F]) -> list[T]:
    quiet = progress.listener.set(None)  # Progress is in files, not in the stages of each.
    try:
        return [job(file) for file in batch]
    finally:
        progress.listener.reset(quiet)
