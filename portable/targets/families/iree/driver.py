"""Compiles and runs programs with IREE. It runs in that release's Python: see survey/trial.py."""

from __future__ import annotations

import importlib
import importlib.metadata
import os
import re
import signal
import subprocess
from pathlib import Path
from typing import Any

_BACK_END = "--iree-hal-target-backends=llvm-cpu"
_ERROR = re.compile(r"(?:error|ERROR): (.*)|(Assertion .*)")


class Driver:
    def __init__(self, devices: int) -> None:
        self.runtime: Any = importlib.import_module("iree.runtime")
        binaries = importlib.import_module("iree.compiler.tools.binaries")
        self.compiler: str = binaries.find_tool("iree-compile")

    def describe(self) -> dict[str, Any]:
        """IREE does not tell its version of StableHLO, so the trial asks what it `knows`."""
        return {"version": importlib.metadata.version("iree-base-compiler"), "platform": "cpu"}

    def knows(self, ops: list[str], types: list[str]) -> list[str]:
        """Return those of these ops and types of VHLO that the compiler has."""
        ir = importlib.import_module("iree.compiler.ir")
        context = ir.Context()
        context.load_all_available_dialects()
        found = [name for name in ops if context.is_registered_operation(name)]
        for name in types:
            try:
                ir.Type.parse(f"!{name}", context)
            except ir.MLIRError as error:
                if "unknown" in str(error):  # Otherwise it only misses the type's parameters.
                    continue
            found.append(name)
        return found

    def read(self, path: str, inputs: list[Any], results: list[Any], **_: Any) -> None:
        """Many releases cannot read an artifact if they are told to stop any sooner."""
        self._check_types(inputs, results)
        self._compile(path, "--compile-to=preprocessing", "-o", os.devnull)

    def run(self, path: str, inputs: list[Any], results: list[Any], **_: Any) -> list[Any]:
        self._check_types(inputs, results)
        binary = Path(f"{path}.vmfb")
        try:
            self._compile(path, "-o", str(binary))
            module = self.runtime.load_vm_flatbuffer(binary.read_bytes(), driver="local-sync")
        finally:
            binary.unlink(missing_ok=True)
        given = module["main"](*inputs)
        if len(results) < 2:
            given = [] if given is None else [given]
        arrays = [result.to_host().copy() for result in given]
        del given  # A constant result lies in the module, and must not outlive it.
        return [_with_sign(array, dtype) for array, (dtype, _) in zip(arrays, results)]

    def _check_types(self, inputs: list[Any], results: list[Any]) -> None:
        """Fail before compiling if the runtime could not pass an array of some type."""
        numpy, device = importlib.import_module("numpy"), self.runtime.get_device("local-sync")
        for dtype in {*[array.dtype for array in inputs], *[dtype for dtype, _ in results]}:
            self.runtime.asdevicearray(device, numpy.zeros(8, dtype)).to_host()

    def _compile(self, path: str, *flags: str) -> None:
        done = subprocess.run(
            [self.compiler, path, _BACK_END, "--mlir-disable-threading", *flags],
            capture_output=True,
            text=True,
            errors="replace",
        )
        if done.returncode < 0:
            raise RuntimeError(f"iree-compile crashed ({signal.strsignal(-done.returncode)})")
        if done.returncode:
            error = _ERROR.search(done.stderr)
            raise RuntimeError(error[error.lastindex or 0] if error else done.stderr)


def _with_sign(array: Any, dtype: Any) -> Any:
    """IREE's integers are signless."""
    is_unsigned = (array.dtype.kind, dtype.kind) == ("i", "u")
    return array.view(dtype) if is_unsigned and array.itemsize == dtype.itemsize else array
