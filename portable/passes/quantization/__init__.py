"""Passes on quantized types. Importing one registers it."""

from portable.passes.quantization import qdq, to_math  # noqa: F401
