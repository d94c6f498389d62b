"""The custom calls by which JAX reaches a device's libraries."""

from portable.interpreter.kernels.library import fourier, gamma, lapack, threefry, top_k  # noqa: F401
