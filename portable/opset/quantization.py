"""Into and out of quantized types."""

from portable.opset.declaration import declare

UNIFORM_QUANTIZE = declare(
    "uniform_quantize",
    "operand:float+quantized+axis",
    "result:quantized+axis",
    syntax="%* {} : same",
    traits="elementwise",
)
UNIFORM_DEQUANTIZE = declare(
    "uniform_dequantize",
    "operand:quantized+axis",
    "result:float",
    syntax="%* {} : same",
    traits="elementwise",
)
