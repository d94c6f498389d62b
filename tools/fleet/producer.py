"""Export the fleet's models. It runs in a producer's own Python.

    producer.py FOLDER jaxexport|savedmodel NAME_PATTERN

Beside each model goes an .npz file of its inputs and outputs. A model that this release cannot
export or run is left out.
"""

import os
import re
import runpy
import shutil
import sys
from pathlib import Path

os.environ.update(JAX_PLATFORMS="cpu", XLA_FLAGS="--xla_force_host_platform_device_count=4")
import jax
import numpy as np
from zoo import MODELS, model


def serialized(function, inputs, shapes, platforms, vjp_order):
    if jax.__version_info__ >= (0, 4, 30):
        from jax import export

        specs = export.symbolic_args_specs(inputs, shapes) if shapes else inputs
        return export.export(function, platforms=platforms)(*specs).serialize(vjp_order)
    from jax.experimental.export import export, serialization

    specs = export.args_specs(inputs, shapes) if shapes else inputs
    return serialization.serialize(
        export.export(function, lowering_platforms=platforms)(*specs), vjp_order
    )


def write_jax(path, function, inputs, options):
    placed = {"in_shardings": options["sharding"]} if "sharding" in options else {}
    shapes = None
    if "symbolic" in options:
        shapes = "4*b, ..." if placed else "b, ..."
    data = serialized(
        jax.jit(function, **placed), inputs, shapes, options.get("platforms"), options.get("vjp", 0)
    )
    if placed:
        inputs = [jax.device_put(array, options["sharding"]) for array in inputs]
    results = jax.tree_util.tree_leaves(jax.jit(function)(*inputs))
    path.write_bytes(data)
    return results


def write_tensorflow(path, function, inputs, options):
    import tensorflow as tf
    from jax.experimental import jax2tf

    symbolic = "symbolic" in options
    converted = jax2tf.convert(
        lambda x: jax.tree_util.tree_leaves(function(x)),
        polymorphic_shapes=["b, ..."] if symbolic else None,
        with_gradient="vjp" in options,
        native_serialization_platforms=options.get("platforms"),
    )
    shape = (None, *inputs[0].shape[1:]) if symbolic else inputs[0].shape
    module = tf.Module()
    module.f = tf.function(
        converted, autograph=False, input_signature=[tf.TensorSpec(shape, inputs[0].dtype)]
    )
    results = jax.tree_util.tree_leaves(jax.jit(function)(*inputs))
    tf.saved_model.save(module, str(path), signatures=module.f.get_concrete_function())
    return [results[i] for i in sorted(range(len(results)), key=str)]  # As `output_N` sorts.


def gradient(function, inputs):
    return jax.jit(jax.grad(lambda x: function(x).sum()))(*inputs)


def main(folder, suffix, pattern):
    if pattern == "distilgpt2":
        example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "distilgpt2_jax.py"))
        model(example["tokens"])(example["next_token_logits"], pattern)
    for name, (function, inputs, options) in MODELS.items():
        # JAX does not serialize effects that only a test knows, and TensorFlow gets one device.
        unfit = "effects" if suffix == "jaxexport" else "sharding"
        if unfit in options or not re.search(pattern, name):
            continue
        path = Path(folder, f"{name}.{suffix}")
        try:
            write = write_jax if suffix == "jaxexport" else write_tensorflow
            outputs = write(path, function, inputs, options)
        except Exception as error:
            shutil.rmtree(path, ignore_errors=True)
            print(f"left out {name}: {' '.join(str(error).split())[:150]}", flush=True)
            continue
        arrays = {f"in{i}": x for i, x in enumerate(inputs)}
        arrays |= {f"out{i}": y for i, y in enumerate(outputs)}
        if "vjp" in options:
            arrays["gradient"] = gradient(function, inputs)
        np.savez(path.with_suffix(".npz"), **arrays)


if __name__ == "__main__":
    main(*sys.argv[1:])
