"""What `add_goldens.py` asks of real jaxlib builds: their artifacts and text, and XLA's results."""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from compat_suite import HOME, compendium
from compat_suite.expected import Expected
from compat_suite.results import SuiteError
from tools.builds import JAXLIB, python_with
from tools.old_readers import run_build

_NEWEST = max(JAXLIB, key=JAXLIB.get)


def write(build, cases):
    """The cases that a build takes, and the artifact that it writes of them.

    Old builds cannot parse today's text. So the newest one parses it and writes it for the old
    one, which reads that and writes the golden. Neither our converters nor our writer take part,
    and it is the newest that judges whether the old one kept the program.
    """
    each = _written(build, [case.module for case in cases])
    taken = [case for case, artifact in zip(cases, each) if artifact]
    return taken, taken and _written(build, [compendium.join(taken)])[0]


def _written(build, modules):
    target = JAXLIB[build]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.mlir") for number in range(len(modules))]
        for path, module in zip(paths, modules):
            path.write_text(module.to_text(generic=True, debug_info=True), encoding="utf-8")
        _work(folder, "write", str(target))
        run_build(build, Path(folder), target)
        for path in Path(folder).glob("*.theirs"):
            path.with_suffix(".mlir").touch()
        _work(folder, "confirm")
        written = [path.with_suffix(".confirmed") for path in paths]
        return [path.read_bytes() if path.exists() else None for path in written]


def normal_text(cases):
    """Of each case that the newest build takes, by name. It is given the case's own source."""
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            Path(folder, f"{case.name}.mlir").write_text(case.source, encoding="utf-8")
        _work(folder, "normalize")
        return {
            path.stem: Expected(f"jaxlib {_NEWEST}", path.read_text(encoding="utf-8"))
            for path in Path(folder).glob("*.normal")
        }


def run_in_xla(cases):
    """The results of each case that XLA's CPU client runs, by name."""
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            source = str(case.module).replace(f"@{case.name}(", "@main(")
            Path(folder, f"{case.name}.mlir").write_text(source, encoding="utf-8")
            np.savez(Path(folder, f"{case.name}.inputs.npz"), *case.inputs)
        _work(folder, "run")
        results = {}
        for path in Path(folder).glob("*.outputs.npz"):
            with np.load(path) as arrays:
                results[path.name.partition(".")[0]] = list(arrays.values())
        return results


def _work(folder, *arguments):
    """XLA aborts on some programs, so the worker is started again until it has tried them all."""
    command = [
        python_with(f"jaxlib=={_NEWEST}"),
        "-m",
        "tools.reference_goldens_worker",
        folder,
        *arguments,
    ]
    options = {"cwd": HOME.parent, "env": {**os.environ, "JAX_PLATFORMS": "cpu"}}
    left = len(list(Path(folder).glob("*.mlir")))
    while (run := subprocess.run(command, capture_output=True, **options)).returncode:
        before, left = left, len(list(Path(folder).glob("*.mlir")))
        if left == before:
            raise SuiteError(f"jaxlib {_NEWEST} fails:\n{run.stderr.decode(errors='replace')}")
