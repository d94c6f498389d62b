"""Where a report or a run's results may go: never over a program or a model."""

from __future__ import annotations

import contextlib
import os
import re

from portable import models, storage
from portable.errors import PortableError

# How JUnit XML, a page, printed tensors and an .npz file begin.
_EARLIER_RESULT = rb"\Z|<\?xml|<!doctype html|tensor<|dense<|PK\x05\x06|PK\x03\x04.{26}[^/]*?\.npy"
_PROGRAM = rb'func\.func|^\s*"?(builtin\.)?module\b|= "?(stablehlo|vhlo)\.|git-lfs|^HloModule'
_RESULT_SUFFIXES = (".xml", ".html", ".htm", ".npz")


def check_destination(flag: str, name: str | None) -> None:
    """If the name after a flag is forgotten, the shell puts the first model in its place."""
    if not name or name in ("-", "/dev/stdout"):
        return
    data = memoryview(b"")
    if storage.is_url(name) or os.path.isfile(name):
        with contextlib.suppress(PortableError):  # Writing gives the reason.
            data = storage.read(name)
    if not re.match(_EARLIER_RESULT, data[:512], re.DOTALL) and _may_be_model(name, data):
        reason = f"{flag} would replace this file, which may be a program or a part of a model"
        hint = f"Put the name of the file to write right after {flag}, or delete this one first."
        raise PortableError("bad-option", reason, storage.name_of(name), hint)


def _may_be_model(name: str, data: memoryview) -> bool:
    suffix = storage.suffix_of(name)
    if suffix in storage.SUFFIXES:
        return True
    for levels in (1, 2):
        folder = storage.parent(name, levels)
        if folder and models.is_model(folder):
            return True
    try:
        if models.identify(data).format != "text":
            return True
    except PortableError:  # Damaged, or some other tool's model.
        return suffix not in _RESULT_SUFFIXES
    return bool(re.search(_PROGRAM, bytes(data[: 1 << 26]).replace(b"\0", b""), re.MULTILINE))
