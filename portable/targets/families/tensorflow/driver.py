"""Loads and runs programs in TensorFlow. It runs in that release's Python: see survey/trial.py."""

from __future__ import annotations

import importlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any


class Driver:
    def __init__(self, devices: int) -> None:
        os.environ.setdefault("NO_GCE_CHECK", "true")  # It would look for a cloud on the network.
        os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")  # A GPU may be in use.
        self.tf: Any = importlib.import_module("tensorflow")
        self.platform = "cpu"
        if self.tf.config.list_physical_devices("GPU"):
            self.platform = "rocm" if self.tf.test.is_built_with_rocm() else "cuda"

    def describe(self) -> dict[str, Any]:
        stablehlo = importlib.import_module("tensorflow.compiler.mlir.stablehlo.stablehlo")
        return {
            "version": self.tf.__version__,
            "stablehlo": str(stablehlo.get_current_version()),
            "platform": self.platform,
        }

    def run(self, path: str, inputs: list[Any], results: list[Any], **options: Any) -> list[Any]:
        node = self._node(path, results, options)
        if options.get("calls_function"):  # Only a graph can hold the function.
            node = self.tf.function(node, jit_compile=True, autograph=False)
        return [result.numpy() for result in node(*map(self.tf.constant, inputs))]

    def read(self, path: str, inputs: list[Any], results: list[Any], **options: Any) -> None:
        """What fails before it is XLA's own HLO fails on every platform."""
        node = self._node(path, results, options)
        function = self.tf.function(node, jit_compile=True, autograph=False)
        function.experimental_get_compiler_ir(*map(self.tf.constant, inputs))("hlo")

    def call(
        self,
        path: str,
        inputs: list[Any],
        signature: str = "serving_default",
        names: list[str] | None = None,
        output_names: list[str] | None = None,
        **_: Any,
    ) -> list[Any]:
        """Without names, the inputs and the outputs are in the order of their names."""
        model = self.tf.saved_model.load(path)
        if not signature:
            return []
        function = model.signatures[signature]
        names = names or sorted(function.structured_input_signature[1])
        results = function(**dict(zip(names, map(self.tf.constant, inputs))))
        return [results[name].numpy() for name in output_names or sorted(results)]

    def _node(self, path: str, results: list[Any], options: dict[str, Any]) -> Callable[..., Any]:
        xla = importlib.import_module("tensorflow.compiler.tf2xla.python.xla")
        op = importlib.import_module("tensorflow.compiler.tf2xla.ops.gen_xla_ops").xla_call_module
        module = Path(path).read_bytes()
        attributes = {
            "version": options.get("convention") or xla.call_module_maximum_supported_version(),
            "module": module,
            "Tout": [dtype for dtype, _ in results],
            "Sout": [shape for _, shape in results],
            "platforms": [self.platform.upper()],
            "dim_args_spec": options.get("dim_args_spec", []),
        }
        if options.get("uses_shardy") and "use_shardy" in op.__doc__:
            attributes["use_shardy_partitioner"] = True
        if options.get("calls_function"):
            negated = self.tf.function(lambda x: -x, autograph=False)
            dtype, shape = results[0]
            function = negated.get_concrete_function(self.tf.TensorSpec(shape, dtype))
            attributes["function_list"] = [function]
        return lambda *operands: op(list(operands), **attributes)
