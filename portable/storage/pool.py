"""The commands' local worker processes, which start late and never outlive the command."""

from __future__ import annotations

import contextlib
import os
import signal
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

from portable.storage import signals

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

_MOST_JOBS = 61 if os.name == "nt" else 1024  # Windows allows a pool no more.


class Pool:
    """The part of an Executor that `map_files` uses. It costs nothing until it is given work."""

    def __init__(self, jobs: int) -> None:
        self._jobs = min(jobs, _MOST_JOBS)
        self._processes: ProcessPoolExecutor | None = None
        self._stack = contextlib.ExitStack()

    def submit(self, job: Callable[..., Any], *arguments: Any) -> Future[Any]:
        if self._processes is None:
            import multiprocessing
            from concurrent.futures import ProcessPoolExecutor

            self._stack.enter_context(signals.unwinding())
            spawn = multiprocessing.get_context("spawn")  # The progress display is a thread.
            # The helper process that this starts would die of a hang-up, with tracebacks to follow.
            with signals.holding_hang_ups():
                self._processes = ProcessPoolExecutor(self._jobs, spawn, _start_worker)
        return self._processes.submit(job, *arguments)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self._stack:
            if self._processes:
                import multiprocessing

                if failure:
                    for worker in multiprocessing.active_children():
                        worker.terminate()
                self._processes.shutdown()
                self._processes = None  # Frees its semaphores before a signal ends us.


def _start_worker() -> None:
    import multiprocessing
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches all; the parent deals with it.
    threading.Thread(target=follow_parent, daemon=True).start()
