"""Loads and runs programs in JAX. It runs in that release's own Python: see survey/trial.py."""

from __future__ import annotations

import ast
import dataclasses
import importlib
import os
import re
import struct
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

_XLA_PLATFORMS = {"cpu": "Host", "cuda": "CUDA", "rocm": "ROCM"}
# Python's callbacks are registered, but work only in the process that traced them.
_UNUSABLE = re.compile("xla_.*(python|callback)")


def _first_module(*names: str) -> Any:
    for name in names:
        with suppress(ImportError):
            return importlib.import_module(name)
    return None


def _prime_factors(number: int) -> list[int]:
    factors = []
    for factor in range(2, number + 1):
        while number % factor == 0:
            factors.append(factor)
            number //= factor
    return factors


class Driver:
    def __init__(self, devices: int) -> None:
        flags = os.environ.get("XLA_FLAGS", "")
        if devices > 1 and "device_count" not in flags:
            os.environ["XLA_FLAGS"] = f"{flags} --xla_force_host_platform_device_count={devices}"
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # A GPU may be in use.
        self.jax: Any = importlib.import_module("jax")
        self.client: Any = importlib.import_module("jax._src.lib").xla_client
        # Custom calls wait in this list until their platform starts.
        waiting = getattr(self.client, "_custom_callback", {})
        self._waiting = {name: [row[0] for row in rows] for name, rows in waiting.items()}
        self.device = self.jax.devices()[0]
        self.stablehlo: Any = importlib.import_module("jaxlib.mlir.dialects.stablehlo")
        names = "jax.export", "jax.experimental.export", "jax.experimental.export.serialization"
        modules = (_first_module(name) for name in names)
        self.loader: Any = next((each for each in modules if hasattr(each, "deserialize")), None)
        self.export = _first_module(
            "jax._src.export._export",
            "jax.experimental.export._export",
            "jax.experimental.export.export",
        )
        self._has_x64 = self.jax.config.jax_enable_x64
        self._shell: Any = None

    def describe(self) -> dict[str, Any]:
        platform = self.device.platform.lower()
        if platform == "gpu":
            platform = "rocm" if "rocm" in self.device.client.platform_version.lower() else "cuda"
        return {
            "version": importlib.import_module("jaxlib.version").__version__,
            "stablehlo": self.stablehlo.get_current_version(),
            "platform": platform,
            "devices": self.jax.device_count(),
            "has_loader": self.loader is not None,
            "registered": self._registered(platform),
        }

    def _registered(self, platform: str) -> list[str]:
        names = set(self._waiting.get(_XLA_PLATFORMS.get(platform, platform), ()))
        with suppress(Exception):
            names.update(self.client._xla.custom_call_targets(platform))
        # The oldest releases have neither list.
        for library in ("_lapack", "_ducc_fft") if platform == "cpu" and not names else ():
            if module := _first_module(f"jaxlib.cpu.{library}"):
                names.update(module.registrations())
        return sorted(name for name in names if not _UNUSABLE.match(name))

    def facts(self) -> dict[str, Any]:
        facts = {
            "mosaic": self._mosaic("tpu", "mosaic-serde", "stable_mosaic"),
            "mosaic_gpu": self._mosaic("mosaic_gpu", "mosaic_gpu-serde", "stable_mosaic_gpu"),
        }
        if self.loader:
            stated = vars(self.export).items()
            bounds = sorted(value for name, value in stated if re.match("m..imum_supported", name))
            facts.update(
                conventions=[bounds[0], bounds[-1]], wrapper_version=self._wrapper_version()
            )
        return {name: value for name, value in facts.items() if value is not None}

    def _mosaic(self, dialect: str, serializer: str, prefix: str) -> Any:
        """Return the version that a serializer stamps on an empty kernel."""
        ir = importlib.import_module("jaxlib.mlir.ir")
        passes = importlib.import_module("jaxlib.mlir.passmanager")
        with suppress(Exception), ir.Context() as context:
            context.allow_unregistered_dialects = True
            importlib.import_module(f"jaxlib.mosaic.python.{dialect}").register_dialect(context)
            with suppress(Exception):
                importlib.import_module("jaxlib.mlir._mlir_libs._mosaic_gpu_ext").register_passes()
            module = ir.Module.parse("module {}").operation
            passes.PassManager.parse(f"builtin.module({serializer}{{serialize=true}})").run(module)
            return ir.IntegerAttr(module.attributes[f"{prefix}.version"]).value
        return None

    def _wrapper_version(self) -> Any:
        """Return the number in slot 0 of a file that the release writes."""
        exported = self.export.export(self.jax.jit(abs))(np.float32(1))
        is_method = hasattr(exported, "serialize")
        data = bytes(exported.serialize() if is_method else self.loader.serialize(exported))
        (table,) = struct.unpack_from("<I", data)
        (distance,) = struct.unpack_from("<i", data, table)
        (slot,) = struct.unpack_from("<H", data, table - distance + 4)
        return struct.unpack_from("<H", data, table + slot)[0]

    def stable_calls(self) -> list[str]:
        """The list is read, since the oldest releases keep it in a file that needs TensorFlow."""
        root = Path(self.jax.__file__).parent
        found: dict[str, Any] = {}
        paths = [*root.glob("*/export/*export.py"), *root.glob("*/jax2tf/jax_export.py")]
        for path in paths:
            for node in ast.parse(path.read_text(encoding="utf-8")).body:
                statement = ast.unparse(node) if isinstance(node, ast.Assign) else ""
                if re.match(r"_\w+(_KERNELS|_STABLE) =", statement):
                    exec(statement, found)
        return sorted(found.get("_CUSTOM_CALL_TARGETS_GUARANTEED_STABLE", ()))

    def effects(self) -> list[str]:
        """Name the classes of effects that the loader looks among."""
        known = importlib.import_module("jax._src.effects").lowerable_effects._effect_types
        return sorted(f"{effect.__module__}.{effect.__qualname__}" for effect in known)

    def run(self, path: str, inputs: list[Any], results: list[Any], **options: Any) -> list[Any]:
        if options.get("initialises_lapack"):
            importlib.import_module("jaxlib.cpu._lapack").initialize()
        self._allow([array.dtype for array in inputs] + [dtype for dtype, _ in results])
        if options.get("is_bare") or not self.loader:
            return self._through_client(self._for_client(path), inputs)
        placed, function = self._wrapped(path, inputs, results, **options)
        return list(map(np.asarray, function(*placed)))

    def read(self, path: str, inputs: list[Any], results: list[Any], **options: Any) -> None:
        """What fails before it is XLA's own HLO fails on every platform."""
        self._allow([array.dtype for array in inputs] + [dtype for dtype, _ in results])
        if options.get("is_bare") or not self.loader:
            self.client._xla.mlir.mlir_module_to_xla_computation(self._for_client(path))
            return
        placed, function = self._wrapped(path, inputs, results, **options)
        lowered = function.lower(*placed)
        if options["is_symbolic"]:
            mlir = importlib.import_module("jax._src.interpreters.mlir")
            mlir.refine_polymorphic_shapes(lowered.compiler_ir("stablehlo"))
        else:
            lowered.compiler_ir("hlo")

    def call(self, path: str, inputs: list[Any], gradient: bool = False, **_: Any) -> list[Any]:
        """With `gradient`, the results are followed by the gradient of their sum."""
        jax, exported = self.jax, self._loaded(path)
        self._allow([aval.dtype for aval in (*exported.in_avals, *exported.out_avals)])
        leaves = list(map(self._argument, inputs, exported.in_avals))
        function = self._function(exported)
        if exported.nr_devices > 1:
            leaves, function = self._on_mesh(exported, leaves, function)

        def flat(*values: Any) -> Any:
            arguments, keywords = jax.tree_util.tree_unflatten(exported.in_tree, values)
            return jax.tree_util.tree_leaves(function(*arguments, **keywords))

        results = flat(*leaves)
        if gradient:
            results.append(jax.grad(lambda *values: sum(y.sum() for y in flat(*values)))(*leaves))
        return list(map(self._result, results))

    def keeps(self, path: str) -> dict[str, Any]:
        """Load an export, and return what the release has kept of it."""
        exported = self._loaded(path)
        return {
            "devices": exported.nr_devices,
            "is_sharded": bool(self._shardings(exported)),
            "is_on_host": "Host" in str(getattr(exported.in_avals[0], "memory_space", "")),
        }

    def _loaded(self, path: str) -> Any:
        if not self.loader:
            raise ValueError("this release of JAX cannot load exports")
        return self.loader.deserialize(bytearray(Path(path).read_bytes()))

    def _function(self, exported: Any) -> Any:
        return getattr(exported, "call", None) or self.export.call_exported(exported)

    def _allow(self, dtypes: list[Any]) -> None:
        """Only a caller who has numbers of 64 bits turns them on."""
        is_wide = any(str(dtype).endswith(("int64", "float64", "128")) for dtype in dtypes)
        self.jax.config.update("jax_enable_x64", self._has_x64 or is_wide)

    def _argument(self, array: Any, aval: Any) -> Any:
        if str(aval.dtype).startswith("key<"):
            return self.jax.random.wrap_key_data(array, impl=aval.dtype._impl)
        if aval.dtype == self.jax.dtypes.float0:
            return np.zeros(array.shape, aval.dtype)
        return array

    def _result(self, value: Any) -> Any:
        if str(value.dtype).startswith("key<"):
            return np.asarray(self.jax.random.key_data(value))
        if value.dtype == self.jax.dtypes.float0:
            return np.zeros(value.shape, bool)
        spec = getattr(getattr(value, "sharding", None), "spec", None)
        if getattr(spec, "unreduced", None):  # Each device has only its own part of a sum.
            reshard = getattr(self.jax, "reshard", None) or self.jax.sharding.reshard
            whole = self.jax.sharding.NamedSharding(value.sharding.mesh, type(spec)())
            value = self.jax.jit(lambda parts: reshard(parts, whole))(value)
        return np.asarray(value)

    def _shardings(self, exported: Any) -> list[Any]:
        names = [field.name for field in dataclasses.fields(exported)]
        lists = [getattr(exported, name) for name in names if re.match("_?in_.*shardings", name)]
        return [sharding for each in lists for sharding in each or () if sharding is not None]

    def _on_mesh(self, exported: Any, leaves: list[Any], function: Any) -> tuple[list[Any], Any]:
        """Put the inputs on as many devices as the model was exported for."""
        sharding, count = self.jax.sharding, exported.nr_devices
        devices = np.array(self.jax.devices()[:count])
        if len(devices) < count:
            raise ValueError(f"the model needs {count} devices, and there are {len(devices)}")
        named = [each.mesh for each in self._shardings(exported) if hasattr(each, "mesh")]
        if named and named[0].size == count:
            grid = devices.reshape(named[0].axis_sizes)
            mesh = sharding.Mesh(grid, named[0].axis_names, axis_types=named[0].axis_types)
            everywhere = sharding.NamedSharding(mesh, sharding.PartitionSpec())
            places = [place or everywhere for place in exported.in_shardings_jax(mesh)]
            return self.jax.device_put(leaves, places), function
        # A sharding without names must fit the caller's mesh, as most fit one of prime sizes.
        sizes = _prime_factors(count)
        mesh = sharding.Mesh(devices.reshape(sizes), tuple(map(str, range(len(sizes)))))
        everywhere = sharding.NamedSharding(mesh, sharding.PartitionSpec())
        placed = self.jax.device_put(leaves, everywhere)
        return placed, self.jax.jit(function, out_shardings=everywhere)

    def _wrapped(
        self, path: str, inputs: list[Any], results: list[Any], **options: Any
    ) -> tuple[list[Any], Any]:
        """Put a program in the place of an export's own, so that it runs as a loaded one does."""
        jax = self.jax
        self._shell = self._shell or self.export.export(jax.jit(abs))(np.float32(1))
        changes = {
            "in_tree": jax.tree_util.tree_structure((tuple(inputs), {})),
            "out_tree": jax.tree_util.tree_structure([0] * len(results)),
            "in_avals": tuple(jax.core.ShapedArray(x.shape, x.dtype) for x in inputs),
            "out_avals": tuple(jax.core.ShapedArray(shape, dtype) for dtype, shape in results),
            "nr_devices": options.get("devices", 1),
            "mlir_module_serialized": Path(path).read_bytes(),
            "module_kept_var_idx": tuple(range(len(inputs))),
            "uses_global_constants": options["is_symbolic"],
            "uses_shape_polymorphism": options["is_symbolic"],
        }
        fields = [field.name for field in dataclasses.fields(self._shell)]
        for name in fields:
            if side := re.match("_?(in|out)_.*shardings", name):
                changes[name] = (None,) * len(inputs if side[1] == "in" else results)
        changes = {name: changes[name] for name in fields if name in changes}
        exported = dataclasses.replace(self._shell, **changes)
        function = self._function(exported)
        if exported.nr_devices > 1:
            return self._on_mesh(exported, inputs, function)
        return inputs, jax.jit(function)

    def _for_client(self, path: str) -> Any:
        """Older clients do not read artifacts by themselves."""
        data = Path(path).read_bytes()
        is_read = hasattr(self.stablehlo, "deserialize_portable_artifact_str")
        if is_read or b"StableHLO_v" not in data[:32]:
            return data
        return self.stablehlo.deserialize_portable_artifact(data)

    def _through_client(self, program: bytes, inputs: list[Any]) -> list[Any]:
        backend = self.device.client
        if hasattr(backend, "compile_and_load"):
            devices = self.client.DeviceList((self.device,))
            executable = backend.compile_and_load(program, devices, self.client.CompileOptions())
        else:
            executable = backend.compile(program)
        results = executable.execute_sharded([self.jax.device_put(array) for array in inputs])
        return [np.asarray(shards[0]) for shards in results.disassemble_into_single_device_arrays()]
