"""`survey`: measure the runtime that a user really has."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import Any

from portable import storage
from portable.errors import PortableError, warn
from portable.storage import Destination
from portable.targets.families.family import Family
from portable.targets.survey import environments, file, measuring
from portable.targets.survey.session import Session


def survey(
    python: str | os.PathLike[str] | None = None,
    out: Destination | None = None,
    *,
    runtime: str | None = None,
) -> dict[str, Any]:
    """Find out what the runtime in a Python accepts, and write that to `out`, which is a target.

    `python` is by default this one. `runtime` chooses among several that are installed there.
    The result is the survey as its file has it.
    """
    if out is not None:
        _check_destination(out)
    program = environments.python_of(python)
    family = _chosen(program, None if runtime is None else environments.named(runtime))
    with Session(program, family.trial().driver, measuring.DEVICES) as session:
        data = file.encoded(measuring.Measurement(family, session).release())
    file.decoded(data)  # What could not be read back is not written.
    if out is not None:
        _check_destination(out)
        storage.write(out, [data])
    document: dict[str, Any] = json.loads(data)
    return document


def _chosen(python: str, wanted: Family | None) -> Family:
    first, *others = found = environments.runtimes_in(python)
    if wanted:
        return environments.one_of(python, found, wanted)
    if others:
        names = " or ".join(family.name for family in others)
        warn(
            f"{first.name} is surveyed; for {names}, which is there too, give --runtime (runtime=)"
        )
    return first


def _check_destination(out: Destination) -> None:
    """Refuse before the work. Only a survey, or an empty file, is ever replaced."""
    path = storage.path_of(out)
    if not path:
        if not hasattr(out, "write"):
            raise PortableError("bad-option", f"out is a path or a binary file, not {out!r}")
        return
    name = storage.name_of(out)
    if storage.suffix_of(path) != ".json":
        reason = "a survey's name ends in .json, by which a target is known to be one"
        raise PortableError("bad-option", reason, name)
    if not storage.is_url(path):
        if os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or os.curdir):
            raise PortableError("io", "cannot write it: it is a folder, or lies in none", name)
        if not os.path.isfile(path):
            return
    old = memoryview(b"")
    with suppress(PortableError):  # Writing gives the reason.
        old = storage.read(path)
    if len(old) and not file.is_marked(old):
        reason = "this file is there already and is not a survey, so it is not replaced"
        raise PortableError("bad-option", reason, name, "Choose another name, or delete it first.")
