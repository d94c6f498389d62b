"""Exports JAX functions for a device, and applies the rules to their library calls."""

import numpy as np

import portable
from portable.opset.library_calls import LIBRARY_CALLS
from portable.passes import linalg, pipeline
from portable.passes.rules import Builder, Rules
from tests.interpreter import xla

jax = xla.jax


def nothing(name):
    return False


def xla_only(name):
    return "lapack" not in name and "blas" not in name


def draw(dtype, *shape, seed=0):
    real, imaginary = np.random.default_rng([seed, *shape]).standard_normal((2, *shape))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def exported(function, *arguments, platform="cpu", shapes=None):
    with jax.enable_x64(True):
        specs = jax.export.symbolic_args_specs(arguments, shapes) if shapes else arguments
        allowed = list(map(jax.export.DisabledSafetyCheck.custom_call, LIBRARY_CALLS))
        jitted = jax.jit(function, keep_unused=True)
        export = jax.export.export(jitted, platforms=[platform], disabled_checks=allowed)
        return portable.load(export(*specs).mlir_module_serialized)


def rewritten(module, has=nothing, rule=linalg.replace):
    """Offer the rule each of the module's own calls and ops, but none that the rule makes."""
    root = module._program.root
    own = {op.form for op in root.walk()}
    rules = Rules()
    rules("custom_call", "cholesky", "triangular_solve")(
        lambda b, op: rule(b, op, has) if op.form in own else None
    )
    return portable.Module(pipeline.finish(Builder(rules).run(root)))


def targets(module):
    forms = module._program.forms
    return {f.string("call_target_name") for f in forms if f.name == "stablehlo.custom_call"}


def compiled(module):
    """Make a function that runs the module on XLA's CPU back end."""
    client = xla._client()
    devices = xla.xla_client.DeviceList(tuple(client.devices()[:1]))
    options = xla.xla_client.CompileOptions()
    # These compile several times faster.
    options.env_option_overrides = [
        ("xla_backend_optimization_level", 0),
        ("xla_cpu_use_fusion_emitters", False),
    ]
    executable = client.compile_and_load(module.to_text(), devices, options)

    def run(*arguments):
        with jax.enable_x64(True):
            buffers = [jax.device_put(x, client.devices()[0]) for x in arguments]
            return list(map(np.asarray, executable.execute(buffers)))

    return run
