"""`-` for a pipe, and what a terminal may be shown."""

from __future__ import annotations

import math
import sys
from typing import IO, Any

from portable import ir
from portable.api import destinations, sources
from portable.cli import process
from portable.errors import PortableError


def source(name: str) -> sources.Source:
    if name != "-":
        return name
    if sys.stdin is None or sys.stdin.isatty():
        raise PortableError("bad-option", "no input: name a file, or pipe one in")
    return sys.stdin.buffer


def read(name: str) -> tuple[memoryview, str]:
    """The bytes of an input, and its name for messages and locations."""
    return sources.read(source(name)), "" if name == "-" else name


def destination(name: str, binary: bool) -> str | IO[bytes]:
    if name not in ("-", "/dev/stdout"):
        return name
    if sys.stdout is None:
        raise PortableError("io", "standard output is closed")
    if binary and sys.stdout.isatty():
        hint = "Name a file to write, or redirect the output."
        raise PortableError("bad-option", "an artifact is not written to a terminal", hint=hint)
    return sys.stdout.buffer


def write_text(name: str, content: str) -> None:
    """As UTF-8, whatever the locale."""
    destinations.write(destination(name, binary=False), [ir.to_bytes(content)])


def print_report(content: str) -> None:
    """A reader that leaves early, such as `head`, must not turn a failed check into a pass."""
    try:
        write_text("-", content)
    except PortableError as error:
        if not isinstance(error.__cause__, BrokenPipeError):
            raise
        process.drop_unwritten_output()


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
    print_report(json.dumps(plain(data), indent=2, default=str) + "\n")
