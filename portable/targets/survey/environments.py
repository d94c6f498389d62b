"""Which runtimes a user's Python has."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from portable.errors import PortableError, did_you_mean
from portable.targets import families
from portable.targets.families.family import Family
from portable.targets.survey.session import Session


def python_of(given: str | os.PathLike[str] | None) -> str:
    """Return the program that a user means: by default ours, and for an environment its own."""
    if given is None:
        return sys.executable
    if not isinstance(given, str | os.PathLike) or not os.fspath(given):
        raise PortableError("bad-option", f"python is the path of a Python, not {given!r}")
    path = os.path.expanduser(given)
    if os.path.isdir(path):
        path = os.path.join(path, "Scripts/python.exe" if os.name == "nt" else "bin/python")
    # Links stay as they are, since a virtual environment is known by the link's own place.
    return os.path.abspath(path) if os.path.dirname(path) else path


def runtimes_in(python: str, seconds: float | None = None) -> list[Family]:
    """Return the families that are installed, without importing any. There is at least one."""
    by_module = {family.trial().module: family for family in families.every()}
    with Session(python, starting_seconds=seconds) as session:
        found = [by_module[name] for name in session.need("installed", modules=list(by_module))]
    if not found:
        reason = f"{python} has no runtime: none of {', '.join(by_module)} is installed there"
        hint = "Name the Python that will run the model with --python (python=)."
        raise PortableError("missing-dependency", reason, hint=hint)
    return found


def one_of(python: str, found: Sequence[Family], wanted: Family) -> Family:
    """Return a family that must be among those that were found in a Python."""
    if wanted not in found:
        reason = f"{python} has no {wanted.name}, only {' and '.join(f.name for f in found)}"
        raise PortableError(
            "missing-dependency", reason, hint="Install it, or name another Python."
        )
    return wanted


def named(runtime: str) -> Family:
    known = families.by_package()
    if not isinstance(runtime, str) or runtime.lower() not in known:
        reason = f"the runtime is one of {', '.join(families.NAMES)}, not {runtime!r}"
        raise PortableError("bad-option", reason, hint=did_you_mean(str(runtime), known))
    return known[runtime.lower()]
