"""Compiles StableHLO, as text or bytecode, with XLA's CPU client."""

import jax
import numpy as np
from jax.extend import backend


def compile(program):
    """A function from arrays to a list of NumPy arrays."""
    client = backend.get_backend("cpu")
    device = client.devices()[0]
    executable = client.compile_and_load(program, [device], backend.get_compile_options(1, 1))

    def run(*arguments):
        with jax.enable_x64():
            results = executable.execute([jax.device_put(a, device) for a in arguments])
        return [np.asarray(result) for result in results]

    return run
