"""The part of `tools.linalg_speed` that runs in a release's own Python."""

import dataclasses
import os
import sys
import time
from pathlib import Path

if __name__ == "__main__":  # Thread pools take their size when the libraries load.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

import jax
import numpy as np
from jax import export
from jax.lax import linalg

SECONDS = 1
"""Calls are repeated for about this long."""


def _error(found, wanted):
    return np.abs(found - wanted).max() / np.abs(wanted).max()


def _lu_error(a, packed, swaps, order):
    return _error((np.tril(packed, -1) + np.eye(len(a))) @ np.triu(packed), a[order])


def _tridiagonal_error(a, x):
    band = np.diag(a[0, 1:], -1) + np.diag(a[1]) + np.diag(a[2, :-1], 1)
    return np.abs(band @ x - a).max() / np.abs(x).max()


ROUTINES = {
    "cholesky": (linalg.cholesky, lambda a, factor: _error(factor @ factor.T, a)),
    "triangular_solve": (
        lambda a: linalg.triangular_solve(a, a, left_side=True, lower=True),
        lambda a, x: _error(np.tril(a) @ x, a),
    ),
    "lu": (linalg.lu, _lu_error),
    "qr": (linalg.qr, lambda a, q, r: _error(q @ r, a)),
    "eigh": (linalg.eigh, lambda a, v, w: _error(v * w @ v.T, a)),
    "svd": (linalg.svd, lambda a, u, s, vt: _error(u * s @ vt, a)),
    "tridiagonal_solve": (
        lambda a: linalg.tridiagonal_solve(a[0].at[0].set(0), a[1], a[2].at[-1].set(0), a),
        _tridiagonal_error,
    ),
}
"""Each has its function of one matrix, and what measures the residual of its results."""


def problem(name, size):
    a = np.random.default_rng(0).standard_normal((size, size))
    if name in ("cholesky", "triangular_solve"):
        a = a @ a.T / size + np.eye(size)
    elif name == "eigh":
        a = a + a.T
    return ROUTINES[name][0], [a.astype(np.float32)]


def measure(name, function, a):
    """Give the least time in milliseconds, and the residual."""
    on_device = jax.device_put(a)
    compiled, times = jax.jit(function).lower(on_device).compile(), []
    while sum(times) < SECONDS and len(times) < 200:
        start = time.process_time()
        results = jax.block_until_ready(compiled(on_device))
        times.append(time.process_time() - start)
    exact = [np.asarray(x, "f8" if x.dtype.kind == "f" else None) for x in jax.tree.leaves(results)]
    return min(times) * 1e3, ROUTINES[name][1](a.astype("f8"), *exact)


def main(paths):
    for path in map(Path, paths):
        name, size = path.stem.split("-")
        function, (a,) = problem(name, int(size))
        own = export.export(jax.jit(function))(a)
        ours = dataclasses.replace(own, mlir_module_serialized=path.read_bytes())
        library, library_error = measure(name, function, a)
        replaced, replaced_error = measure(name, ours.call, a)
        print(
            f"jax {jax.__version__:7} {name:18} n={size:4} {replaced / library:6.1f} times: "
            f"{replaced:8.2f} ms for {library:6.2f}; "
            f"residual {replaced_error:.0e} for {library_error:.0e}",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
