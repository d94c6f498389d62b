"""`--split-input-file`: a file of several programs, cut at `// -----`."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

from portable import models, storage
from portable.api import storing
from portable.cli import process, streams, terminal
from portable.errors import PortableError, naming
from portable.formats import text

Job: TypeAlias = Callable[[models.Model], storage.Pieces | Mapping[str, storage.Pieces]]

_MARKER = re.compile(r"// -----[^\S\n]*+$\n?", re.MULTILINE)
_OP = re.compile(r"^[^\S\n]*+[^\s/#!]", re.MULTILINE)


class _PartFailed(Exception):
    """It keeps the output file from being replaced."""


def for_each(source: str, destination: storage.Destination, split: bool, job: Job) -> int:
    """Write what `job` makes of each program. One that fails does not stop the rest."""
    given = streams.source(source)
    name = storage.name_of(given)
    whole = ""
    with terminal.showing_progress(), naming(name):
        data = models.fetch(given)
        found = models.identify(data, given)
        if split and found.format == "text" and isinstance(data, memoryview):
            whole = text.decode(data, name or "-")
        # A part may be empty, but the whole is refused as any input with no op is.
        model = None if _OP.search(whole) else found.read()
        output = job(model) if model else None
    with contextlib.suppress(_PartFailed):
        if model is None or output is None:
            storage.write(destination, _of_parts(whole, name, job), source=found.place)
        else:
            storing.store(output, destination, model.format, model)
        return 0
    return 1


def _of_parts(whole: str, name: str, job: Job) -> Iterator[bytes | memoryview]:
    """One part is held at a time."""
    start, line, failed = 0, 1, False
    while True:
        marker = _MARKER.search(whole, start)
        part = whole[start : marker.start() if marker else None]
        try:
            with terminal.showing_progress(), naming(name):
                program = text.parse(part, name or "-", line, may_be_empty=True)
                pieces = job(models.Model.of(program))
            assert not isinstance(pieces, Mapping)
            yield from pieces
        except PortableError as error:
            process.complain(error)
            failed = True
        if not marker:
            break
        yield b"// -----\n"
        start, line = marker.end(), line + part.count("\n") + 1
    if failed:
        raise _PartFailed
