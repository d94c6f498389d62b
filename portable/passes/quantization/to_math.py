"""Replaces quantized types with their storage, and quantized ops with arithmetic on it.

The rules leave quantized types only on ops that move bits, whose types can then simply change.
They subtract where they could add: as after libStablehlo's pass, no `stablehlo.add` is left.
"""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.opset.dot import is_block_scaled, is_sparse
from portable.passes import carrying, shapes, widening
from portable.passes.legalize import deprecated
from portable.passes.matching import is_quantized
from portable.passes.quantization import qdq
from portable.passes.quantization.qdq import parameters
from portable.passes.registry import register
from portable.passes.retyping import Retyper
from portable.passes.rules import Builder, Replacement, Rules
from portable.passes.tensor import Tensor, clamp, round_even, tensors, where

rules = Rules()

# Nothing says what these compute, or their parameters would be lost to whoever reads them.
_OPAQUE = ("custom_call", "einsum", "fft", "rng", "unary_einsum", "cross-replica-sum")


@register("stablehlo-legalize-quant-to-math")
def legalize_to_math(module: ir.Op) -> ir.Op:
    """Replace quantized types and ops with integers and arithmetic."""
    for op in module.walk():
        opaque = op.form.dialect == "chlo" or op.name.removeprefix("stablehlo.") in _OPAQUE
        if opaque and is_quantized(op.form):
            raise op.error("pass-failed", "its meaning on quantized types is not specified")
    return Retyper(_storage).run(Builder(rules).run(module))


def _storage(element: ir.Type) -> ir.Type:
    return element.declared_storage if isinstance(element, ir.QuantizedType) else element


def _along(x: Tensor, numbers: Sequence[float], dimension: int | None) -> Tensor:
    """Fill the shape of `x` with one number for each position of a dimension."""
    if dimension is None or len(set(numbers)) == 1:
        return x.like(numbers[0])
    row = x.b.constant(numbers, x.element)
    return Tensor(x.b, shapes.broadcast(x.b, row, shapes.sizes(x.b, x.value), [dimension]))


def _centered(b: Builder, value: ir.Value) -> Tensor:
    """Give the stored integers less the zero point, in a type that holds the difference."""
    quantized = parameters(value.type)
    assert quantized
    stored = tensors(b, value)[0].bitcast(quantized.storage)
    if not any(quantized.zero_points):
        return stored
    wide = stored.to(ir.I32 if quantized.storage.width < 32 else ir.I64)
    return wide - _along(wide, quantized.zero_points, quantized.dimension)


def _stored(x: Tensor, quantized: ir.QuantizedType) -> ir.Value:
    """Quantize a float that is already divided by the scale."""
    if any(quantized.zero_points):
        x -= _along(x, [-zero for zero in quantized.zero_points], quantized.dimension)
    if ir.bit_width(x.element) < 32:
        x = x.to(ir.F32)
    stored = round_even(clamp(quantized.min, x, quantized.max)).to(quantized.storage)
    if x.element is ir.F32 and quantized.storage.width > 24:  # The float bounds were rounded.
        stored = where(x <= quantized.min, quantized.min, stored)
        stored = where(x >= quantized.max, quantized.max, stored)
    return stored.bitcast(quantized).value


@rules("uniform_dequantize")
def dequantize(b: Builder, op: ir.Op) -> ir.Value:
    quantized = parameters(op.operands[0].type)
    assert quantized
    x = _centered(b, op.operands[0]).to(quantized.expressed)
    return shapes.cast(b, (x * _along(x, quantized.scales, quantized.dimension)).value, op.type)


@rules("uniform_quantize")
def quantize(b: Builder, op: ir.Op) -> ir.Value:
    (operand,), quantized = op.operands, parameters(op.type)
    assert quantized
    if operand.type is op.type:
        return operand
    floats = shapes.cast(b, qdq.dequantize(b, operand), qdq.expressed_type(op.type))
    (x,) = tensors(b, floats)
    return _stored(x / _along(x, quantized.scales, quantized.dimension), quantized)


@rules("dot")
def dot(b: Builder, op: ir.Op) -> Replacement:
    """`dot_general` allows fewer quantizations, but this one is replaced in turn, unchecked."""
    if not is_quantized(op.form):
        return None
    form = carrying.restated(op.form, op.form.operand_types, None)
    form = form.updated({"dot_dimension_numbers": deprecated.dot_numbers(op)})
    return b.emit(ir.Op(form.replace(name="stablehlo.dot_general"), op.operands, (), op.location))


@rules("convolution", "dot_general", "dynamic_conv")
def integer_product(b: Builder, op: ir.Op) -> ir.Value | None:
    """Products of 8-bit values accumulate exactly in i32. Centered, they are padded with zeros."""
    lhs, rhs, result = map(parameters, (*op.form.operand_types[:2], op.type))
    if not (lhs and rhs and result) or max(lhs.storage.width, rhs.storage.width) > 8:
        return None
    if is_block_scaled(op.form) or is_sparse(op.form):  # These are computed on floats.
        return None
    dimension = None if rhs.dimension is None else _result_dimension(op, rhs.dimension)
    if dimension == -1 or "algorithm" in op.form.attributes:
        return None
    operands = [_centered(b, value).to(ir.I32).value for value in op.operands[:2]]
    (total,) = b.restate(op, *operands, *op.operands[2:], types=[op.tensor.with_element(ir.I32)])
    x = tensors(b, total)[0].to(ir.F64 if result.expressed is ir.F64 else ir.F32)
    scales = [lhs.scales[0] * scale for scale in rhs.scales]
    if result.dimension is None:
        x *= _along(x, [scale / result.scales[0] for scale in scales], dimension)
    elif result.dimension == dimension:
        x *= _along(x, [scale / own for scale, own in zip(scales, result.scales)], dimension)
    else:
        x = x * _along(x, scales, dimension) / _along(x, result.scales, result.dimension)
    return _stored(x, result)


def _result_dimension(op: ir.Op, of_rhs: int) -> int:
    """Find where a dimension of rhs appears in the result, or give -1 if it is summed over."""
    if op.name != "stablehlo.dot_general":
        numbers = op.form.struct("dimension_numbers")
        is_feature = of_rhs == numbers.integer("kernel_output_feature_dimension")
        return numbers.integer("output_feature_dimension") if is_feature else -1
    numbers = op.form.struct("dot_dimension_numbers")
    batch = numbers.integers("rhs_batching_dimensions")
    used = batch + numbers.integers("rhs_contracting_dimensions")
    if of_rhs in used:
        return batch.index(of_rhs) if of_rhs in batch else -1
    later = [d for d in range(of_rhs, op.form.operand(1).rank) if d not in used]
    return op.tensor.rank - len(later)


@rules("add")
def add(b: Builder, op: ir.Op) -> ir.Value | None:
    if not is_quantized(op.form):
        return None
    x, y = tensors(b, *[qdq.dequantize(b, value) for value in op.operands])
    return qdq.quantize(b, (x - -y).value, op.type)


_EXTREMES = ("maximum", "minimum")
_CHOOSING = (*_EXTREMES, "select")


@rules(*qdq.MOVING, *_CHOOSING)
def requantizing(b: Builder, op: ir.Op) -> Replacement:
    """With one set of parameters throughout, these work on the stored integers as they are."""
    found = list(filter(None, map(parameters, op.form.operand_types + op.form.result_types)))
    kinds = {(q.storage, q.min, q.max, frozenset(zip(q.scales, q.zero_points))) for q in found}
    # `u8` is declared as i8, in which its values have another order.
    reordered = op.name.endswith(_EXTREMES) and any(q.storage is not _storage(q) for q in found)
    return qdq.unfuse(b, op) if len(kinds) > 1 or reordered else None


# The collectives give zeros, not stored zeros, to the processes that receive nothing.
rules(
    *[name for name in qdq.COMPUTING if name not in _CHOOSING],
    *("collective_broadcast", "collective_permute", "dynamic_iota", "iota"),
)(qdq.unfuse)


@rules(*widening.NAMES.split())
def widened(b: Builder, op: ir.Op) -> Replacement:
    return widening.widen_inputs(b, op) if is_quantized(op.form) else None
