"""`-` for a pipe, and what a terminal may be shown."""

from __future__ import annotations

import contextlib
import math
import os
import stat
import sys
from collections.abc import Iterable
from typing import IO, Any

from portable import ir, storage
from portable.cli import process
from portable.errors import Lines, PortableError


def source(name: str) -> storage.Source:
    if name != "-":
        return name
    if sys.stdin is None or sys.stdin.isatty():
        raise PortableError("bad-option", "no input: name a file, or pipe one in")
    return sys.stdin.buffer


def read(name: str) -> tuple[memoryview, str]:
    """Return the bytes of an input, and its name for messages and locations."""
    return storage.read(source(name)), "" if name == "-" else storage.name_of(name)


def destination(name: str, binary: bool) -> str | IO[bytes]:
    is_stdout = name in ("-", "/dev/stdout")
    if is_stdout and sys.stdout is None:
        raise PortableError("io", "standard output is closed")
    if binary and (sys.stdout.isatty() if is_stdout else _is_terminal(name)):
        hint = "Name a file to write, or redirect the output."
        raise PortableError("bad-option", "an artifact is not written to a terminal", hint=hint)
    return sys.stdout.buffer if is_stdout else name


def _is_terminal(path: str) -> bool:
    with contextlib.suppress(OSError, ValueError):  # Writing gives the reason.
        if stat.S_ISCHR(os.stat(path).st_mode):
            with open(path, "ab") as device:
                return device.isatty()
    return False


def write_text(name: str, content: str) -> None:
    """Write it as UTF-8, whatever the locale."""
    storage.write(destination(name, binary=False), [ir.to_bytes(content)])


def print_report(content: str) -> None:
    """A reader that leaves early, such as `head`, must not turn a failed check into a pass."""
    try:
        write_text("-", content)
    except PortableError as error:
        if not isinstance(error.__cause__, BrokenPipeError):
            raise
        process.drop_unwritten_output()


def print_lines(lines: Iterable[str]) -> None:
    print_report(f"{Lines(lines)}\n")


def print_json_error(error: PortableError) -> None:
    """Print it in place of a report. The error matters more than a failure to print it."""
    with contextlib.suppress(PortableError):
        print_json({"error": {"code": error.code, "message": str(error)}})


def print_json(report: Any) -> None:
    import dataclasses
    import json

    def plain(value: Any) -> Any:
        """Metadata can hold what JSON cannot."""
        if isinstance(value, dict):
            return {key if isinstance(key, str) else str(key): plain(v) for key, v in value.items()}
        if isinstance(value, list | tuple):
            return list(map(plain, value))
        if isinstance(value, float) and not math.isfinite(value):
            return str(value)
        return value.hex() if isinstance(value, bytes) else value

    data = report if isinstance(report, dict) else dataclasses.asdict(report)
    spelled = json.dumps(plain(data), indent=2, default=str)
    print_report(spelled.replace("##", r"#\u0023") + "\n")  # CI runners obey `##[` anywhere.
