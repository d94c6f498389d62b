"""Convolutions."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.ir import DYNAMIC
from portable.opset import dot, quantization, windows
from portable.opset.compatibility import (
    shapes_match,
)
from portable.opset.constraints import (
    Broken,
    constant_integers,
    dimensions_in,
    has_length,
    same_element,
    show,
    unique,
)
from portable.opset.declaration import declare

_ATTRIBUTES = (
    "window_strides:ints? lhs_dilation:ints? rhs_dilation:ints? window_reversal:bools? "
    "dimension_numbers:#conv feature_group_count:i64>0 batch_group_count:i64>0 "
    "precision_config:[#precision]?"
)
_LABELS = "feature_group_count:C21 batch_group_count:C22"


CONVOLUTION = declare(
    "convolution",
    "lhs rhs:tensor+axis",
    "result:tensor+axis",
    f"{_ATTRIBUTES} padding:dense_i64?",
    syntax="(%*) dim_numbers = <conv_dimensions>, window = <window> {} : function",
    labels=f"{_LABELS} shape:C25",
    matches=shapes_match,
)
# libStablehlo does not compare the result of this one with its operands.


DYNAMIC_CONV = declare(
    "dynamic_conv",
    "lhs rhs padding:int/static/2d",
    "result",
    _ATTRIBUTES,
    labels=_LABELS,
    matches=lambda inferred, given: True,
)


def _check_dimensions(form: ir.Form) -> None:
    lhs, rhs, numbers = form.operand(0), form.operand(1), form.struct("dimension_numbers")
    if lhs.rank != rhs.rank:
        raise Broken("C1", f"lhs and rhs must have one rank, but are {lhs} and {rhs}")
    for side, first, second, length, valid in (
        ("input", "batch", "feature", "C12", "C13"),
        ("kernel", "input_feature", "output_feature", "C17", "C18"),
        ("output", "batch", "feature", "C19", "C20"),
    ):
        spatial = numbers.integers(f"{side}_spatial_dimensions")
        if len(spatial) + 2 != lhs.rank:
            text = f"{side}_spatial_dimensions is {show(spatial)}, but the operands have rank"
            raise Broken(length, f"{text} {lhs.rank}, which must be 2 more than their number")
        others = [numbers.integer(f"{side}_{role}_dimension") for role in (first, second)]
        unique(valid, f"the {side} dimensions", [*others, *spatial])
        dimensions_in(valid, f"the list of {side} dimensions", [*others, *spatial], lhs.rank)


def _check_groups(form: ir.Form) -> None:
    lhs, rhs, numbers = form.operand(0), form.operand(1), form.struct("dimension_numbers")
    feature_groups = form.integer("feature_group_count")
    batch_groups = form.integer("batch_group_count")
    if feature_groups > 1 and batch_groups > 1:
        counts = f"{feature_groups} and {batch_groups}"
        raise Broken("C23", f"feature_group_count or batch_group_count must be 1, not {counts}")
    for label, type, dimension, count in (
        ("C10", lhs, "input_batch_dimension", "batch_group_count"),
        ("C11", lhs, "input_feature_dimension", "feature_group_count"),
        ("C15", rhs, "kernel_output_feature_dimension", "batch_group_count"),
        ("C16", rhs, "kernel_output_feature_dimension", "feature_group_count"),
    ):
        size, groups = type.shape[numbers.integer(dimension)], form.integer(count)
        if size != DYNAMIC and size % groups:
            raise Broken(label, f"{count} {groups} does not divide the size {size} of {dimension}")
    features = lhs.shape[numbers.integer("input_feature_dimension")]
    taken = rhs.shape[numbers.integer("kernel_input_feature_dimension")]
    if DYNAMIC not in (features, taken) and features != taken * feature_groups:
        text = f"the kernel takes {taken} features, but the input has {features}"
        raise Broken("C14", f"{text} in {feature_groups} group(s)")


def _check_operands(form: ir.Form) -> None:
    _check_dimensions(form)
    _check_groups(form)
    dot.check_precision("C24", form)
    lhs, rhs = form.operand(0), form.operand(1)
    if ir.QuantizedType not in (type(lhs.element), type(rhs.element)):
        same_element("C27", "lhs and rhs", (lhs, rhs))


def _result(form: ir.Form, padding: Sequence[int] | None) -> Sequence[ir.Type]:
    """Where the padding is not known, neither are the spatial sizes."""
    lhs, rhs, numbers = form.operand(0), form.operand(1), form.struct("dimension_numbers")
    shape, rank = [DYNAMIC] * lhs.rank, lhs.rank - 2
    if (batch := lhs.shape[numbers.integer("input_batch_dimension")]) != DYNAMIC:
        shape[numbers.integer("output_batch_dimension")] = batch // form.integer(
            "batch_group_count"
        )
    features = rhs.shape[numbers.integer("kernel_output_feature_dimension")]
    shape[numbers.integer("output_feature_dimension")] = features
    if padding is not None:
        window = [rhs.shape[d] for d in numbers.integers("kernel_spatial_dimensions")]
        if 0 in window:
            raise Broken("", f"the kernel {rhs} has an empty spatial dimension")
        if reversal := form.integers("window_reversal", ()):
            has_length("C9", "window_reversal", reversal, rank)
        counts = windows.count_windows(
            [lhs.shape[d] for d in numbers.integers("input_spatial_dimensions")],
            window,
            windows.factors(form, "window_strides", rank, "C2", "C3"),
            padding,
            windows.factors(form, "lhs_dilation", rank, "C5", "C6"),
            windows.factors(form, "rhs_dilation", rank, "C7", "C8"),
        )
        for dimension, count in zip(numbers.integers("output_spatial_dimensions"), counts):
            shape[dimension] = count
    return (ir.TensorType(shape, dot.result_element(form)),)


@CONVOLUTION.infers
def _infer_convolution(form: ir.Form) -> Sequence[ir.Type]:
    _check_operands(form)
    rank = form.operand().rank
    if form.result_types and form.result().rank != rank:
        raise Broken("C26", f"the result must have rank {rank}, unlike {form.type}")
    return _result(form, windows.padding(form, rank - 2, "C4"))


@DYNAMIC_CONV.infers_with_operands
def _infer_dynamic_conv(form: ir.Form, values: Sequence[ir.Value]) -> Sequence[ir.Type]:
    _check_operands(form)
    rank, padding = form.operand().rank - 2, form.operand(2)
    if padding.shape != (rank, 2):
        raise Broken("C4", f"padding is a {padding}, but its shape must be [{rank}, 2]")
    return _result(form, constant_integers(values[2]) if values else None)


@CONVOLUTION.checks
@DYNAMIC_CONV.checks
def _check_quantization(form: ir.Form) -> None:
    if not quantization.is_quantized(form):
        return
    for label, element, name in (
        ("C29", form.operand(1).element, "kernel_output_feature_dimension"),
        ("C30", form.result().element, "output_feature_dimension"),
    ):
        dimension = form.struct("dimension_numbers").integer(name)
        if isinstance(element, ir.QuantizedType) and element.dimension not in (None, dimension):
            raise Broken(label, f"{element} must be quantized along {name}, which is {dimension}")
    quantization.check_product(form, "C28", "C31", "C32", "C33", "C34")
