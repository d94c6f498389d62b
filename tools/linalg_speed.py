"""Time the replacements of LAPACK's routines against LAPACK, on real releases of JAX.

    python -m tools.linalg_speed [--python PATH]... [--size N]... [--plain] [ROUTINE]...

Each release compiles a routine twice: as it would by itself, and as we write it without LAPACK.
Both run on one core, on a random f32 matrix, and the least CPU time of several calls counts.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import jax

import portable
from portable.passes import linalg, pipeline
from portable.passes.rules import Builder, Rules
from tools import linalg_speed_worker as worker
from tools.builds import ENVIRONMENT, python_with

RELEASES = ("0.4.35", "0.8.3", "0.12.2")


def without_lapack(function, arguments, is_plain):
    exported = jax.export.export(jax.jit(function))(*arguments)
    root = portable.load(exported.mlir_module_serialized)._program.root
    own, rules = {op.form for op in root.walk()}, Rules()

    @rules("custom_call")
    def replace(b, op):
        return linalg.replace(b, op, lambda name: not is_plain) if op.form in own else None

    module = portable.Module(pipeline.finish(Builder(rules).run(root)))
    return portable.serialize_portable_artifact(module, "1.0.0", format="bytecode", expand=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("routines", nargs="*", default=list(worker.ROUTINES))
    parser.add_argument("--python", action="append", help="one that has JAX installed")
    parser.add_argument("--size", action="append", type=int)
    parser.add_argument("--plain", action="store_true", help="use none of XLA's own calls")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for name in options.routines:
            for size in options.size or (64, 512):
                paths.append(Path(folder, f"{name}-{size}.mlirbc"))
                function, arguments = worker.problem(name, size)
                paths[-1].write_bytes(without_lapack(function, arguments, options.plain))
        for python in options.python or [python_with(f"jaxlib=={v}") for v in RELEASES]:
            subprocess.run([python, worker.__file__, *paths], env=ENVIRONMENT, check=True)


if __name__ == "__main__":
    main()
