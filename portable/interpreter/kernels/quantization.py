"""Conversions to and from quantized types."""

from __future__ import annotations

from portable.interpreter.machine import Call
from portable.interpreter.numerics import convert
from portable.interpreter.registry import kernel
from portable.ir.arrays import Array


@kernel("uniform_dequantize", "uniform_quantize")
def requantize(call: Call, x: Array) -> Array:
    """Quantization happens around every kernel that computes, which leaves this little to do."""
    return convert(x, call.dtype())
