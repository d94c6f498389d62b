"""Real releases, each in an environment of its own that uv makes once."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from portable import progress
from portable.errors import PortableError
from portable.targets.survey.trial import Packages

_PYTHON = "Scripts/python.exe" if os.name == "nt" else "bin/python"
_LINES_SHOWN = 6


def cache() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(home, "stablehlo-portable").absolute()


def environment() -> dict[str, str]:
    """Return the variables for such a Python, without those that would lend it our packages.

    It may keep its bytecode, since it is ours and starts again after every crash.
    """
    foreign = ("PYTHONPATH", "PYTHONHOME", "JAX_PLATFORMS", "PYTHONDONTWRITEBYTECODE")
    return {name: value for name, value in os.environ.items() if name not in foreign}


def python_with(name: str, packages: Packages) -> str:
    """Return the Python of the environment of this name, which is made unless it is there."""
    home = cache() / name
    if not _is_ready(home):
        progress.report(f"installing {name}")
        try:
            _install(home, packages)
        except OSError as error:
            reason = f"{name} cannot be installed in {home.parent}: {error.strerror}"
            raise PortableError("io", reason, hint="XDG_CACHE_HOME names another place.") from None
    return str(home / _PYTHON)


def _is_ready(home: Path) -> bool:
    return (home / "ready").exists() and (home / _PYTHON).exists()


def _install(home: Path, packages: Packages) -> None:
    """It gets its name only once it is whole, since another process may want the same."""
    home.parent.mkdir(parents=True, exist_ok=True)
    is_ours = packages.python == sysconfig.get_python_version()
    with tempfile.TemporaryDirectory(prefix=".", dir=home.parent) as scratch:
        made = Path(scratch, home.name)
        base = sys.executable if is_ours else packages.python
        uv = partial(_uv, home, packages.python)
        uv("venv", "--no-project", "--relocatable", "--python", base, made)
        uv("pip", "install", "--python", made / _PYTHON, *packages.requirements)
        (made / "ready").touch()
        if not _is_ready(home):
            shutil.rmtree(home, ignore_errors=True)
            with suppress(OSError):
                made.rename(home)


def _uv(home: Path, python: str, *arguments: str | Path) -> None:
    places = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    uv = shutil.which("uv", path=places)
    if uv is None:
        hint = "pip install 'stablehlo-portable[run]', or name an environment with --python."
        raise PortableError("missing-dependency", "installing a release needs uv", hint=hint)
    # It works in the cache, where the settings of a checkout cannot choose what is installed.
    done = subprocess.run(
        [uv, "--quiet", *arguments],
        cwd=home.parent,
        env={**os.environ, "PYENV_VERSION": python},  # Otherwise pyenv's shims hide that Python.
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        words = " ".join(" ".join(done.stderr.splitlines()[:_LINES_SHOWN]).split())
        hint = "Install it yourself, and name that environment with --python."
        raise PortableError(
            "missing-dependency", f"uv cannot install {home.name}: {words}", hint=hint
        )
