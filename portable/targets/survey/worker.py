"""The program that runs in a runtime's own Python, which has nothing of ours and may be 3.9.

    python worker.py SCRATCH

It reads one job a line, as JSON, and writes one marked line for each. A job names an action and
gives its keywords. `installed` and `start` are done here, and all others by the driver that was
started. In JSON, an array is an object with the key `$array`, and a file or a folder one with
`$files`. A driver gets the path of such a file.
"""

from __future__ import annotations

import base64
import importlib
import importlib.util
import json
import os
import runpy
import sys
import tempfile
from contextlib import suppress
from typing import Any

MARK = b"portable answers: "
"""A runtime may print on the same stream while its Python starts."""


def encode(value: Any) -> Any:
    """Give an array its form in JSON."""
    import numpy as np

    array = np.asarray(value)
    if array.dtype.hasobject:
        array = array.astype(bytes)
    name = array.dtype.str if array.dtype.kind in "SU" else array.dtype.name
    data = base64.b64encode(array.tobytes()).decode()
    return {"$array": data, "dtype": name, "shape": array.shape}


def decode(fields: dict[str, Any]) -> Any:
    """Make an array of its form in JSON. A dtype alone is an object with the key `$dtype`."""
    if "$dtype" in fields:
        return _dtype(fields["$dtype"])
    if "$array" in fields:
        import numpy as np

        data = bytearray(base64.b64decode(fields["$array"]))
        return np.frombuffer(data, _dtype(fields["dtype"])).reshape(fields["shape"])
    return fields


def _dtype(name: str) -> Any:
    import numpy as np

    with suppress(TypeError):
        return np.dtype(name)
    return np.dtype(getattr(importlib.import_module("ml_dtypes"), name))


class Worker:
    def __init__(self, scratch: str) -> None:
        self._scratch = scratch
        self._driver: Any = None

    def installed(self, modules: list[str]) -> list[str]:
        """Return those of the modules that could be imported, without importing them."""
        found = []
        for name in modules:
            with suppress(ImportError):
                if importlib.util.find_spec(name):
                    found.append(name)
        return found

    def start(self, driver: str, devices: int) -> None:
        self._driver = runpy.run_path(driver)["Driver"](devices)

    def answer(self, line: bytes) -> str:
        try:
            job = json.loads(line, object_hook=self._decode)
            doer = self._driver or self
            return json.dumps(
                {"value": getattr(doer, job["action"])(**job["with"])}, default=encode
            )
        except Exception as error:
            return json.dumps({"error": f"{type(error).__name__}: {error}"})

    def _decode(self, fields: dict[str, Any]) -> Any:
        if "$files" not in fields:
            return decode(fields)
        root = os.path.join(tempfile.mkdtemp(dir=self._scratch), "model")
        for name, data in fields["$files"].items():
            path = os.path.join(root, name) if name else root
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(base64.b64decode(data))
        return root


def main(scratch: str) -> None:
    # Our modules beside this file must not hide the runtime's.
    sys.path[:] = [place for place in sys.path if place != os.path.dirname(__file__)]
    with suppress(ImportError):  # Crashes are expected, and should leave no core files.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    jobs, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    worker = Worker(scratch)
    for line in jobs:
        answers.write(b"\n" + MARK + worker.answer(line).encode() + b"\n")
        answers.flush()


if __name__ == "__main__":
    main(sys.argv[1])
