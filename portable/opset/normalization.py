"""Batch normalization."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.opset.compatibility import (
    select_dimensions,
)
from portable.opset.constraints import (
    dimension_in,
    operands,
    same_baseline_element,
    same_shape,
)
from portable.opset.declaration import declare

_WHOLE = ("operand", "grad_output", "grad_operand", "output", "result")
_ATTRIBUTES = "epsilon:f32 feature_index:i64>=0"


def _floats(names: str) -> str:
    """All but the whole tensors hold one number for each feature."""
    return " ".join(
        f"{name}:float+quantized{'' if name in _WHOLE else '/1d'}" for name in names.split()
    )


def _features(form: ir.Form) -> ir.TensorType:
    """The type that has one element for each feature."""
    operand, index = form.operand(), form.integer("feature_index")
    dimension_in("C1", "feature_index", index, operand.rank)
    same_baseline_element("C2", "the operands", [type.element for type in operands(form)])
    return select_dimensions(operand, (index,), operand.element)


def _check_statistics(form: ir.Form, features: ir.TensorType, *labels: str) -> None:
    """libStablehlo compares only the first with the operand, and the others with each other."""
    statistics = form.operand_types[1:]
    same_shape(labels[0], "scale and the operand's features", (statistics[0], features))
    for count, label in enumerate(labels, 1):
        same_shape(label, "the operands that describe features", statistics[:count])


BATCH_NORM_GRAD = declare(
    "batch_norm_grad",
    _floats("operand scale mean variance grad_output"),
    _floats("grad_operand grad_scale grad_offset"),
    _ATTRIBUTES,
    labels="feature_index:C1 shape:C3,C4,C4 element:C2",
)


@BATCH_NORM_GRAD.infers
def _infer_batch_norm_grad(form: ir.Form) -> Sequence[ir.Type]:
    features = _features(form)
    same_shape("C3", "operand and grad_output", (form.operand(0), form.operand(4)))
    _check_statistics(form, features, "C5", "C4", "C4")
    return form.operand(), features, features


BATCH_NORM_INFERENCE = declare(
    "batch_norm_inference",
    _floats("operand scale offset mean variance"),
    _floats("result"),
    _ATTRIBUTES,
    labels="feature_index:C1 shape:C7 element:C2",
)


@BATCH_NORM_INFERENCE.infers
def _infer_batch_norm_inference(form: ir.Form) -> Sequence[ir.Type]:
    _check_statistics(form, _features(form), "C3", "C4", "C5", "C6")
    return (form.operand(),)


BATCH_NORM_TRAINING = declare(
    "batch_norm_training",
    _floats("operand scale offset"),
    _floats("output batch_mean batch_var"),
    _ATTRIBUTES,
    labels="feature_index:C1 shape:C7,C5,C6 element:C2",
)


@BATCH_NORM_TRAINING.infers
def _infer_batch_norm_training(form: ir.Form) -> Sequence[ir.Type]:
    features = _features(form)
    _check_statistics(form, features, "C3", "C4")
    return form.operand(), features, features
