"""Real releases of JAX and TensorFlow: one cached virtual environment for each."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from packaging.version import Version

from portable import versions

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "stablehlo-portable")
DISTRIBUTIONS = {"jaxlib": "jaxlib", "tensorflow": "tensorflow-cpu"}
ENVIRONMENT = {
    **os.environ,
    "PYTHONPATH": "",
    "JAX_PLATFORMS": "cpu",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "NO_GCE_CHECK": "true",
}
"""It keeps their processes on the CPU, and off the network."""
JAXLIB = {
    "0.4.13": versions.Version(0, 13, 4),
    "0.4.23": versions.Version(0, 16, 1),
    "0.4.30": versions.Version(1, 1, 3),
    "0.4.38": versions.Version(1, 8, 7),
    "0.6.2": versions.Version(1, 11, 0),
    "0.8.3": versions.Version(1, 13, 5),
    "0.10.2": versions.Version(1, 17, 0),
    "0.11.2": versions.Version(1, 20, 0),
    "0.12.0": versions.Version(1, 22, 0),
    "0.12.1": versions.Version(1, 25, 3),
    "0.12.2": versions.Version(1, 27, 4),
}
"""The builds that write goldens and read our bytecode, with the libStablehlo inside each."""
_NEEDS_PYTHON_3_12 = {"jaxlib": Version("0.11"), "tensorflow": Version("2.22")}
_TAKES_NUMPY_2 = {"jaxlib": Version("0.4.26"), "tensorflow": Version("2.15")}


def home_of(*releases):
    return CACHE / "+".join(releases).replace("==", "-")


def python_with(*releases):
    """The interpreter of an environment with, say, `jaxlib==0.6.2`, installed on demand.

    A name without a version is any other package.
    """
    home = home_of(*releases)
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (home / "ready").exists():
        wanted, python_version = ["flatbuffers", "absl-py"], "3.11"
        wanted += [name for name in releases if "==" not in name]
        for package, version in (release.split("==") for release in releases if "==" in release):
            wanted.append(f"{DISTRIBUTIONS[package]}=={version}")
            if package == "jaxlib":
                wanted.append(f"jax=={version}")
            if Version(version) < _TAKES_NUMPY_2[package]:
                wanted += ["numpy<2", "scipy<1.13"]
            if Version(version) >= _NEEDS_PYTHON_3_12[package]:
                python_version = "3.12"
        shutil.rmtree(home, ignore_errors=True)
        _uv("venv", "--no-project", "--python", _find_python(python_version), home)
        _uv("pip", "install", "--python", python, *wanted)
        (home / "ready").touch()
    return python


def _find_python(version):
    """One of pyenv's, whose shims hide them from uv; else whatever uv finds or downloads."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    return next(pyenv.glob(f"versions/{version}.*/bin/python"), version)


def _uv(*arguments):
    uv = shutil.which("uv") or sys.exit("Installing real releases needs uv: pip install uv")
    subprocess.run([uv, "--quiet", *arguments], check=True)
