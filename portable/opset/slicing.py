"""Reading and writing a box within a tensor."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.ir import DYNAMIC
from portable.opset.compatibility import (
    compatible_with_same_element,
    limits_of,
)
from portable.opset.constraints import (
    Broken,
    at_least,
    has_length,
    operands,
    same_element,
    show,
)
from portable.opset.declaration import declare

SLICE = declare(
    "slice",
    "operand",
    "result",
    "start_indices:ints limit_indices:ints strides:ints",
    syntax="%operand <slice_ranges> {} : function",
    labels="shape:C5 element:C1",
    matches=compatible_with_same_element,
)


@SLICE.infers
def _infer_slice(form: ir.Form) -> Sequence[ir.Type]:
    operand = form.operand()
    starts, ends = form.integers("start_indices"), form.integers("limit_indices")
    strides = form.integers("strides")
    has_length("C2", "start_indices", starts, operand.rank)
    has_length("C2", "limit_indices", ends, operand.rank)
    has_length("C2", "strides", strides, operand.rank)
    at_least("C4", "strides", strides, 1)
    shape: list[int] = []
    for start, end, stride, limit in zip(starts, ends, strides, limits_of(operand)):
        if not 0 <= start <= end or DYNAMIC != limit < end:
            raise Broken("C3", f"{start}:{end} is no range in dimension {len(shape)} of {operand}")
        shape.append(-((start - end) // stride))
    return (operand.with_shape(shape),)


DYNAMIC_SLICE = declare(
    "dynamic_slice",
    "operand start_indices:int/0d*",
    "result",
    "slice_sizes:ints",
    syntax="%*, sizes = $slice_sizes {} : function",
    labels="shape:C5 element:C1",
    matches=compatible_with_same_element,
)


def check_slice_sizes(label: str, sizes: Sequence[int], operand: ir.TensorType) -> None:
    for size, whole in zip(sizes, operand.shape):
        if size < 0 or DYNAMIC != whole < size:
            raise Broken(label, f"slice_sizes is {show(sizes)}, which does not fit in {operand}")


@DYNAMIC_SLICE.infers
def _infer_dynamic_slice(form: ir.Form) -> Sequence[ir.Type]:
    (operand, *starts), sizes = operands(form), form.integers("slice_sizes")
    has_length("C2", "start_indices", starts, operand.rank)
    has_length("C2", "slice_sizes", sizes, operand.rank)
    same_element("C3", "start_indices", starts)
    check_slice_sizes("C4", sizes, operand)
    return (operand.with_shape(sizes),)


DYNAMIC_UPDATE_SLICE = declare(
    "dynamic_update_slice",
    "operand update start_indices:int/0d*",
    "result",
    syntax="%* {} : function",
    labels="shape:C1 element:C1",
    matches=compatible_with_same_element,
)


@DYNAMIC_UPDATE_SLICE.infers
def _infer_dynamic_update_slice(form: ir.Form) -> Sequence[ir.Type]:
    operand, update, *starts = operands(form)
    same_element("C2", "operand and update", (operand, update))
    if update.rank != operand.rank:
        raise Broken("C3", f"the update {update} must have the rank of the operand {operand}")
    has_length("C4", "start_indices", starts, operand.rank)
    same_element("C5", "start_indices", starts)
    if any(DYNAMIC != whole < size for size, whole in zip(update.shape, operand.shape)):
        raise Broken("C6", f"the update {update} does not fit in the operand {operand}")
    return (operand,)


REAL_DYNAMIC_SLICE = declare(
    "real_dynamic_slice",
    "operand start_indices:int+index/1d limit_indices:int+index/1d strides:int+index/1d",
    "result",
    syntax="%* {} : function",
)


@REAL_DYNAMIC_SLICE.checks
def _check_real_dynamic_slice(form: ir.Form) -> None:
    operand, *indices = operands(form)
    same_element("", "operand and result", (operand, form.result()))
    if len(set(indices)) > 1 or indices[0].shape != (operand.rank,):
        text = f"start_indices, limit_indices and strides need one type, of size {operand.rank}"
        raise Broken("", f"{text}, but are {show(indices)}")
