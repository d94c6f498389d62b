"""Shows progress on a terminal's stderr, once work has taken a second."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from portable import progress

_PATIENCE = 1.0


class _Display:
    def __init__(self) -> None:
        import threading

        self.thread = threading.Thread(target=self.run, daemon=True)
        self.latest = ("working", 0, 0)
        self.finished = threading.Event()

    def listen(self, stage: str, done: int, total: int) -> None:
        self.latest = (stage, done, total)

    def run(self) -> None:
        if self.finished.wait(_PATIENCE):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

        columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
        console = Console(stderr=True)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(self.latest[0], total=None)
            while not self.finished.wait(0.1):
                stage, done, total = self.latest
                bar.tasks[0].total = total or None
                bar.update(task, description=stage, completed=done)


@contextmanager
def showing_progress() -> Iterator[None]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    display = _Display()
    token = progress.listener.set(display.listen)
    display.thread.start()
    try:
        yield
    finally:
        progress.listener.reset(token)
        display.finished.set()
        display.thread.join()
