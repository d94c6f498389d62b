"""The commands' workers on a Dask cluster."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from portable.errors import PortableError, warn
from portable.storage.places import without_secrets

if TYPE_CHECKING:
    from concurrent.futures import Future

_FIRST_WORKER_SECONDS = 60
_NEXT_WORKER_SECONDS = 10.0
_POLL_SECONDS = 0.5


class Cluster:
    """The part of an Executor that `map_files` uses. Dask alone would wait for workers for ever."""

    def __init__(self, client: Any, name: str) -> None:
        self._client = client
        self._name = name
        self._executor = client.get_executor(pure=False)
        self._is_lost = False

    def submit(self, job: Callable[..., Any], *arguments: Any) -> Future[Any]:
        future: Future[Any] = self._executor.submit(job, *arguments)
        return future

    def wait_for(self, future: Future[Any]) -> None:
        """Return when the work is done, or cancel it once the cluster has long been empty."""
        from concurrent.futures import wait

        last_seen = time.monotonic()
        while not self._is_lost and not future.done():
            if wait([future], _POLL_SECONDS).done or self._has_workers():
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > _NEXT_WORKER_SECONDS:
                self._is_lost = True
                warn(f"the cluster at {self._name} has no worker left, so the rest is done here")
        future.cancel()

    def _has_workers(self) -> bool:
        try:
            return bool(self._client.nthreads(callback_timeout=_NEXT_WORKER_SECONDS))
        except Exception:  # The scheduler is gone too, and Dask has many ways to say so.
            return False


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        hint = "Install this package with its `cluster` extra."
        raise PortableError("missing-dependency", "--scheduler needs Dask", hint=hint) from None
    name = without_secrets(address)
    try:
        client = Client(address, timeout="10s")
    except (OSError, ValueError) as error:
        reason = without_secrets(f"cannot reach the scheduler: {error}")
        raise PortableError("io", reason, name) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise PortableError("io", "the cluster has no workers", name) from None
        yield Cluster(client, name)
