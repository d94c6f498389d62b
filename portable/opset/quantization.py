"""Into and out of quantized types, and the constraints that several ops put on those types."""

from __future__ import annotations

import math
from collections.abc import Sequence

from portable import ir
from portable.opset.compatibility import compatible_sizes, element_of, shapes_match
from portable.opset.constraints import Broken, show
from portable.opset.declaration import declare
from portable.opset.elementwise import infer_conversion

UNIFORM_QUANTIZE = declare(
    "uniform_quantize",
    "operand:float+quantized+axis",
    "result:quantized+axis",
    syntax="%* {} : same",
    traits="elementwise",
    labels="shape:C1",
    matches=shapes_match,
)
UNIFORM_QUANTIZE.infers(infer_conversion)


def _expressed(type: ir.TensorType) -> ir.Type:
    element = type.element
    return element.expressed if isinstance(element, ir.QuantizedType) else element


@UNIFORM_QUANTIZE.checks
def _check_uniform_quantize(form: ir.Form) -> None:
    operand, result = _expressed(form.operand()), _expressed(form.result())
    if operand is not result:
        raise Broken("C2", f"the operand expresses {operand}, but the result {result}")


UNIFORM_DEQUANTIZE = declare(
    "uniform_dequantize",
    "operand:quantized+axis",
    "result:float",
    syntax="%* {} : same",
    traits="elementwise",
    labels="shape:C1 element:C2",
)


@UNIFORM_DEQUANTIZE.infers
def _infer_uniform_dequantize(form: ir.Form) -> Sequence[ir.Type]:
    return (ir.TensorType(form.operand().shape, _expressed(form.operand())),)


def is_quantized(form: ir.Form) -> bool:
    """Whether lhs, rhs or the result of a product is."""
    elements = form.operand(0).element, form.operand(1).element, form.result().element
    return ir.QuantizedType in map(type, elements)


def check_product(
    form: ir.Form, which: str, storage: str, expressed: str, granularity: str, hybrid: str
) -> None:
    """What dot_general and the convolutions share, under the labels that each gives it."""
    lhs, rhs, result = elements = [*map(element_of, (*form.operand_types[:2], form.type))]
    found = f"but lhs, rhs and result have {show(elements)}"
    if not isinstance(rhs, ir.QuantizedType) or (
        isinstance(lhs, ir.QuantizedType) != isinstance(result, ir.QuantizedType)
    ):
        raise Broken(which, f"either rhs alone or all three may be quantized, {found}")
    if isinstance(lhs, ir.QuantizedType) and isinstance(result, ir.QuantizedType):
        if lhs.declared_storage is not rhs.declared_storage:
            raise Broken(storage, f"lhs and rhs must have one storage type, {found}")
        if not lhs.expressed is rhs.expressed is result.expressed:
            raise Broken(expressed, f"all must have one expressed type, {found}")
        if rhs.dimension is None and result.dimension is not None:
            raise Broken(granularity, f"a per-axis result needs a per-axis rhs, {found}")
    elif not lhs is rhs.expressed is result:
        raise Broken(hybrid, f"lhs and result must have the type that rhs expresses, {found}")


def check_parameters_kept(label: str, operand: ir.Type, result: ir.Type) -> None:
    """Moving elements changes no scale or zero point."""
    if not isinstance(operand, ir.QuantizedType) or not isinstance(result, ir.QuantizedType):
        return
    if operand.dimension is None or result.dimension is None:
        kept = operand is result or operand.dimension != result.dimension
    else:
        pairs = zip(
            zip(operand.scales, operand.zero_points), zip(result.scales, result.zero_points)
        )
        kept = all(before == after for before, after in pairs)
    if not kept:
        raise Broken(label, f"the quantization must not change, but {operand} becomes {result}")


def check_reshape(operand: ir.TensorType, result: ir.TensorType) -> None:
    before, after = operand.element, result.element
    check_parameters_kept("C1", before, after)
    if not isinstance(before, ir.QuantizedType) or not isinstance(after, ir.QuantizedType):
        return
    if before.dimension is None or after.dimension is None:
        return
    kept = compatible_sizes(operand.shape[before.dimension], result.shape[after.dimension])
    if kept and operand.is_static and result.is_static:
        outer = operand.shape[: before.dimension], result.shape[: after.dimension]
        kept = math.prod(outer[0]) == math.prod(outer[1])
    if not kept:
        raise Broken("C3", f"reshaping {operand} to {result} mixes slices of different scales")


def check_broadcast(operand: ir.TensorType, result: ir.TensorType, mapping: Sequence[int]) -> None:
    before, after = operand.element, result.element
    if not isinstance(after, ir.QuantizedType) or after.dimension is None:
        return
    if not isinstance(before, ir.QuantizedType) or before.dimension is None:
        raise Broken("C1", f"only a per-axis operand broadcasts to {after}, not {before}")
    if (place := mapping[before.dimension]) != after.dimension:
        raise Broken("C6", f"the result must be quantized along {place}, not {after.dimension}")
    repeated = {(before.scales[0], before.zero_points[0])} if before.scales else set()
    parameters = set(zip(after.scales, after.zero_points))
    if operand.shape[before.dimension] == 1 and not parameters <= repeated:
        raise Broken("C6", f"{after} must repeat the one scale and zero point of {before}")
