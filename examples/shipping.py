"""What both model examples do with an export. Files go to the current folder."""

import jax
import numpy as np
from jax.extend import backend

import portable


def ship(name, exported, argument, expected, target="1.0.0"):
    artifact, bytecode = f"{name}.shlo", f"{name}.mlirbc"
    module = portable.load(exported.mlir_module_serialized)
    portable.save(module, artifact, target, metadata={"model": name})

    found = portable.inspect(artifact)
    print(f"{artifact}: {found.size:,} bytes, for {found.target}, {found.fingerprint}")
    assert portable.check(artifact, "jaxlib==0.4.30").ok

    portable.convert(artifact, bytecode)  # Warns that bytecode has no room for the metadata.
    client = backend.get_backend("cpu")
    with open(bytecode, "rb") as file:
        options = backend.get_compile_options(1, 1)
        executable = client.compile_and_load(file.read(), client.devices()[:1], options)
    results = {
        "XLA": np.asarray(executable.execute([jax.device_put(argument)])[0]),
        "the interpreter": portable.interpret(portable.load(artifact), [argument])[0],
    }
    for runtime, result in results.items():
        np.testing.assert_allclose(result, expected, rtol=1e-4, atol=1e-3)
        print(f"{runtime} differs from the framework by at most {abs(result - expected).max():.1e}")
    return result
