"""`-` for a pipe, and what a terminal may be shown."""

from __future__ import annotations

import sys
from typing import IO

from portable import ir
from portable.api import destinations, sources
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
