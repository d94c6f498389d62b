"""The releases that the package index has."""

import re
import subprocess
import sys
from functools import cache

from packaging.version import Version

_DISTRIBUTIONS = {"jaxlib": "jaxlib", "tensorflow": "tensorflow-cpu", "iree": "iree-base-compiler"}
_PYTHONS = ("3.11", "3.12", "3.13", "3.14")


@cache
def releases(family):
    """List those that have a wheel for any Python, oldest first."""
    found, complaint = set(), ""
    for python in _PYTHONS:
        command = [sys.executable, "-m", "pip", "index", "versions", _DISTRIBUTIONS[family]]
        command += ["--python-version", python, "--only-binary", ":all:"]
        run = subprocess.run(command, capture_output=True, text=True)
        listing = re.search("Available versions: (.*)", run.stdout)
        found.update(map(Version, listing[1].split(", ") if listing else ()))
        complaint = run.stderr
    if not found:
        raise OSError(f"pip finds no release of {_DISTRIBUTIONS[family]}:\n{complaint}")
    return sorted(found)
