"""Real libStablehlo of every age: one cached virtual environment for each jaxlib build."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

_OLD_NUMPY = ("numpy<2", "scipy<1.13")
# The Python and the pins of the builds that need others than the default.
_NEEDS = {
    "0.4.13": ("3.11", _OLD_NUMPY),
    "0.4.23": ("3.11", _OLD_NUMPY),
    "0.4.30": ("3.11", ()),
    "0.4.38": ("3.11", ()),
    "0.6.2": ("3.11", ()),
    "0.8.3": ("3.11", ()),
    "0.10.2": ("3.11", ()),
}
_DEFAULT_NEEDS = ("3.12", ())


def python_with(jaxlib):
    """The interpreter of an environment that holds this jaxlib and its JAX, installed on demand."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    home = cache / "stablehlo-portable" / f"jaxlib-{jaxlib}"
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (home / "ready").exists():
        version, pins = _NEEDS.get(jaxlib, _DEFAULT_NEEDS)
        shutil.rmtree(home, ignore_errors=True)
        _uv("venv", "--no-project", "--python", _find_python(version), home)
        _uv("pip", "install", "--python", python, f"jax=={jaxlib}", f"jaxlib=={jaxlib}", *pins)
        (home / "ready").touch()
    return python


def _find_python(version):
    """One of pyenv's, whose shims hide them from uv; else whatever uv finds or downloads."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    return next(pyenv.glob(f"versions/{version}.*/bin/python"), version)


def _uv(*arguments):
    uv = shutil.which("uv") or sys.exit("Installing jaxlib builds needs uv: pip install uv")
    subprocess.run([uv, "--quiet", *arguments], check=True)
