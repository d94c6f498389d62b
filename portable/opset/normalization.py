"""Batch normalization."""

from portable.opset.declaration import declare


def _floats(names: str) -> str:
    return " ".join(f"{name}:float+quantized" for name in names.split())


_ATTRIBUTES = "epsilon:f32 feature_index:i64>=0"
BATCH_NORM_GRAD = declare(
    "batch_norm_grad",
    _floats("operand scale mean variance grad_output"),
    _floats("grad_operand grad_scale grad_offset"),
    _ATTRIBUTES,
)
BATCH_NORM_INFERENCE = declare(
    "batch_norm_inference",
    _floats("operand scale offset mean variance"),
    _floats("result"),
    _ATTRIBUTES,
)
BATCH_NORM_TRAINING = declare(
    "batch_norm_training",
    _floats("operand scale offset"),
    _floats("output batch_mean batch_var"),
    _ATTRIBUTES,
)
