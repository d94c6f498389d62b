"""Runs text on XLA's CPU back end."""

import functools

import numpy as np
import pytest

jax = pytest.importorskip("jax")
xla_client = pytest.importorskip("jaxlib.xla_client")


@functools.cache
def _client():
    return xla_client.make_cpu_client(num_devices=4)


def run_replicated(source, arguments):
    """Takes a list of arguments for each replica, and gives a list of results for each."""
    devices = _client().devices()[: len(arguments)]
    options = xla_client.CompileOptions()
    options.num_replicas = len(devices)
    options.executable_build_options.debug_options.xla_backend_optimization_level = 0
    executable = _client().compile_and_load(source, xla_client.DeviceList(tuple(devices)), options)
    mesh = jax.sharding.Mesh(devices, ["replica"])
    sharding = jax.sharding.NamedSharding(mesh, jax.sharding.PartitionSpec())
    with jax.enable_x64(True):
        buffers = [
            jax.make_array_from_single_device_arrays(
                shards[0].shape, sharding, list(map(jax.device_put, shards, devices))
            )
            for shards in zip(*arguments)
        ]
        results = executable.execute_sharded(buffers).disassemble_into_single_device_arrays()
        return [[np.asarray(shards[r]) for shards in results] for r in range(len(devices))]


def run(source, arguments):
    return run_replicated(source, [arguments])[0]
