"""Keeps an output from reaching its source through links.

Hard links need no care, because a file is replaced by renaming and never written into.
"""

from __future__ import annotations

import os

from portable.errors import PortableError
from portable.storage import places


def is_in_place(source: str, destination: str) -> bool:
    """Whether the user gave one name for both, and so asks for the source to change."""
    return _spelling(source) == _spelling(destination)


def _spelling(path: str) -> str:
    """Make a path absolute. The shell's name for the working folder may lead through links."""
    spelled = os.path.normpath(places.absolute(path))
    shells = os.environ.get("PWD", "")
    if places.is_below(os.path.join(spelled, ""), shells) and places.is_same(shells, os.curdir):
        return os.path.normpath(os.path.join(os.getcwd(), os.path.relpath(spelled, shells)))
    return spelled


def entry(path: str) -> str:
    """Resolve every link on the way to a name, but not the name itself."""
    folder, name = os.path.split(places.absolute(path).rstrip(os.sep))
    return os.path.normpath(os.path.join(os.path.realpath(folder), name))


def chain(path: str) -> list[str]:
    """Return the entry of a name, and those that its links lead through, up to the real one."""
    found = [entry(path)]
    while os.path.islink(found[-1]):
        link = found[-1]
        target = entry(os.path.join(os.path.dirname(link), os.readlink(link)))
        if target in found:
            break
        found.append(target)
    return found


def file_to_replace(destination: str, source: str) -> str:
    """Return what a link points to, unless that is the source: then the link itself is replaced."""
    real = places.real(destination)
    if not source or places.is_url(source) or is_in_place(source, destination):
        return real
    if entry(destination) in chain(source):
        raise same_as_source(destination, source)
    return entry(destination) if real == places.real(source) else real


def same_as_source(destination: str, source: str) -> PortableError:
    reason = f"links make this the same as {source}, so writing it would change the input"
    hint = "Name another output. To convert in place, give the same name for input and output."
    return PortableError("io", reason, destination, hint)
