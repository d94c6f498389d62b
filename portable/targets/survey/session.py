"""Giving jobs to a runtime's Python. A crash or a hang is the answer to one job, and no more."""

from __future__ import annotations

import base64
import json
import os
import queue
import re
import signal
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple, Self

import numpy as np

from portable.errors import PortableError
from portable.targets.survey import worker

_STARTING_SECONDS = 180
"""TensorFlow's first import can take minutes on a busy machine."""
_LONGEST_REASON = 400
_NODE_NAMES = re.compile(r"\{\{function_node .*?\}\}")
_LAST_WORDS = re.compile(r"^F[ \d].*?\] *(.*)|^(\w*Error: .*)|^(.*(?:ERROR|Assertion).*)", re.M)


class Files(NamedTuple):
    """A file's bytes, or a folder's files by name. The driver gets a path to a copy."""

    content: bytes | Mapping[str, bytes]


class Job(NamedTuple):
    action: str
    """The driver's method."""
    keywords: Mapping[str, Any] = {}
    """They are JSON's values, arrays, dtypes and Files."""
    is_fresh: bool = False
    """Whether it needs a process in which no program has run yet."""
    seconds: float = 60

    def line(self) -> bytes:
        keywords = {name: _packed(value) for name, value in self.keywords.items()}
        return json.dumps({"action": self.action, "with": keywords}, default=_encode).encode()


class Answer(NamedTuple):
    outcome: Literal["done", "failed", "crashed", "hung"]
    value: Any = None
    reason: str = ""
    """One line, if it is not done."""

    def __bool__(self) -> bool:
        return self.outcome == "done"


class Session:
    """A worker with one driver, which is started again whenever it has to be.

    `devices` is how many the driver should have, if the runtime can pretend to have several.
    """

    def __init__(
        self,
        python: str,
        driver: Path | None = None,
        devices: int = 1,
        environment: Mapping[str, str] | None = None,
        starting_seconds: float | None = None,
    ) -> None:
        self._starting_seconds = starting_seconds or _STARTING_SECONDS
        self.python = python
        self._start = driver and Job("start", {"driver": str(driver), "devices": devices})
        self._environment = environment
        self._process: _Process | None = None
        self._is_used = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        process, self._process, self._is_used = self._process, None, False
        if process:
            process.stop()

    def ask(self, job: Job) -> Answer:
        """Do one job. Only a Python or a runtime that does not start is an exception."""
        if job.is_fresh and self._is_used:
            self.close()
        answer = (self._process or self._started()).ask(job)
        self._is_used = self._is_used or job.action != "describe"
        if answer.outcome in ("crashed", "hung"):
            self.close()
        return answer

    def need(self, action: str, **keywords: Any) -> Any:
        """Return the value of a job without which nothing can go on."""
        answer = self.ask(Job(action, keywords, seconds=self._starting_seconds))
        if not answer:
            raise self._unusable(answer.reason)
        return answer.value

    def _started(self) -> _Process:
        try:
            self._process = process = _Process(self.python, self._environment)
        except (OSError, ValueError) as error:
            raise self._unusable(getattr(error, "strerror", None) or str(error)) from None
        if self._start:
            answer = process.ask(self._start._replace(seconds=self._starting_seconds))
            if not answer:
                self.close()
                raise self._unusable(answer.reason)
        return process

    def _unusable(self, reason: str) -> PortableError:
        hint = "Name the Python in which the runtime works, such as /srv/env/bin/python."
        reason = f"the runtime does not start in {self.python}: {reason}"
        return PortableError("missing-dependency", reason, hint=hint)


class _Process:
    def __init__(self, python: str, environment: Mapping[str, str] | None) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="portable-", ignore_cleanup_errors=True)
        self._log = Path(self._scratch.name, "log")
        try:
            with self._log.open("wb") as log:
                self._child = subprocess.Popen(
                    [python, os.path.realpath(worker.__file__), self._scratch.name],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    env=environment,
                    start_new_session=True,  # So that a compiler that it starts ends with it.
                )
        except BaseException:
            self._scratch.cleanup()
            raise
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=[self._child.stdout], daemon=True).start()

    def ask(self, job: Job) -> Answer:
        logged = self._log.stat().st_size
        # A thread writes, since a process that hangs may never read a long line.
        threading.Thread(target=self._send, args=[job.line()], daemon=True).start()
        try:
            line = self._answers.get(timeout=job.seconds)
        except queue.Empty:
            return Answer("hung", reason=f"it gave no answer in {job.seconds:g} seconds")
        if not line:
            return Answer("crashed", reason=self._cause_of_death(logged))
        fields = json.loads(line, object_hook=worker.decode)
        if "error" in fields:
            return Answer("failed", reason=_one_line(fields["error"]))
        return Answer("done", fields["value"])

    def stop(self) -> None:
        with suppress(OSError):
            if os.name == "posix":
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()
        self._child.wait()
        with suppress(OSError):
            assert self._child.stdin
            self._child.stdin.close()
        self._scratch.cleanup()

    def _send(self, line: bytes) -> None:
        assert self._child.stdin
        with suppress(OSError, ValueError):  # The listener notices that it has died.
            self._child.stdin.write(line + b"\n")
            self._child.stdin.flush()

    def _listen(self, stream: IO[bytes]) -> None:
        with stream:
            for line in stream:
                if line.startswith(worker.MARK) and line.endswith(b"\n"):
                    self._answers.put(line.removeprefix(worker.MARK))
        self._answers.put(b"")

    def _cause_of_death(self, logged: int) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(10)
        status = self._child.returncode or 0
        cause = f"the process ended with status {status}"
        if status < 0:
            cause = f"the process crashed ({signal.strsignal(-status)})"
        words = _LAST_WORDS.search(self._log.read_bytes()[logged:].decode(errors="replace"))
        return _one_line(f"{cause}: {words[words.lastindex or 0]}") if words else cause


def _packed(value: Any) -> Any:
    if not isinstance(value, Files):
        return value
    files = {"": value.content} if isinstance(value.content, bytes) else value.content
    return {"$files": {name: base64.b64encode(data).decode() for name, data in files.items()}}


def _encode(value: Any) -> Any:
    return {"$dtype": value.name} if isinstance(value, np.dtype) else worker.encode(value)


def _one_line(text: str) -> str:
    line = " ".join(_NODE_NAMES.sub("", text).split())
    return line if len(line) <= _LONGEST_REASON else f"{line[:_LONGEST_REASON]}…"
