"""Block-scaled and sparse products, as ordinary products of the operands that they stand for."""

from __future__ import annotations

from typing import Any

from portable import ir
from portable.opset import dot_extensions
from portable.opset.compatibility import compatible_shapes
from portable.opset.dot import is_block_scaled, is_sparse
from portable.opset.dot_extensions import SIDES, Blocks, Scaling, Sparsity
from portable.passes import shapes
from portable.passes.expansion.arithmetic import at_precision
from portable.passes.expansion.step import Steps
from portable.passes.quantization import qdq
from portable.passes.rules import Builder, Replacement
from portable.passes.tensor import Size, Tensor, function, iota, maximum, tensors, where

steps = Steps()


@steps("dot_general", "1.26", "an ordinary product of the scaled operands", may_round=True)
def block_scaled(b: Builder, op: ir.Op) -> Replacement:
    return _ordinary_product(b, op) if is_block_scaled(op.form) else None


@steps("dot_general", "1.26", "an ordinary product of the operands with their zeros")
def sparse(b: Builder, op: ir.Op) -> Replacement:
    return _ordinary_product(b, op) if is_sparse(op.form) else None


def _ordinary_product(b: Builder, op: ir.Op) -> ir.Value:
    if any(value.tensor.bounds for value in op.operands):
        raise op.error("pass-failed", "an operand with a bounded size cannot be split into blocks")
    operands = tensors(b, *[qdq.dequantize(b, value) for value in op.operands])
    result = ir.ranked(qdq.expressed_type(op.type))
    dense, element = operands[:2], result.element
    changed: dict[str, Any] = {"block_scaling_config": None, "sparsity_config": None}
    if is_block_scaled(op.form) or any(_is_only_for_storage(x.element) for x in dense):
        element = dot_extensions.scaled_element(op.form)
        dense = [_scaled(op, side, operands, element) for side in SIDES]
        # A device's default precision would round the scaled operands.
        changed |= {"algorithm": None, "precision_config": ["HIGHEST", "HIGHEST"]}
    for index, side in enumerate(SIDES):
        if sparsity := dot_extensions.sparsity(op.form, side):
            dense[index] = _spread(op, dense[index], operands[sparsity.idx], sparsity)
    lhs, rhs = (x.value for x in dense)
    (product,) = b.restate(op, lhs, rhs, types=[result.with_element(element)], **changed)
    return qdq.quantize(b, shapes.cast(b, product, result), op.type)


def _is_only_for_storage(element: ir.Type) -> bool:
    """XLA cannot always multiply what is narrower than a byte, and f8E8M0FNU has no zero."""
    return ir.bit_width(element) < 8 or element is ir.FloatType("f8E8M0FNU")


def _scaled(op: ir.Op, side: str, operands: list[Tensor], element: ir.Type) -> Tensor:
    """An algorithm says how the stored elements are rounded, so it comes before the scales."""
    x = operands[SIDES.index(side)]
    x = Tensor(x.b, at_precision(x.b, x.value, op.form, side)).to(element)
    scaling = dot_extensions.scaling(op.form, side)
    if scaling is None or 0 in x.value.shape:
        return x
    if scaling.zero_idx is not None:
        x -= _for_each_element(op, operands[scaling.zero_idx].to(element), x, scaling)
    return x * _for_each_element(op, operands[scaling.scale_idx].to(element), x, scaling)


def _for_each_element(op: ir.Op, values: Tensor, x: Tensor, scaling: Scaling) -> Tensor:
    """Give each element of `x` the value of its block."""
    for axis, size in enumerate(x.shape):
        blocks = scaling.along(axis)
        if blocks.step < 1 or blocks.stride % blocks.step:  # Dynamic sizes go unverified.
            raise op.error("pass-failed", "the step of its blocks does not divide their stride")
        values = _along(values, axis, size, blocks)
    return Tensor(x.b, shapes.cast(x.b, values.value, x.value.type))


def _along(values: Tensor, axis: int, size: Size, blocks: Blocks) -> Tensor:
    block_size: Size
    if blocks.size is None:
        block_size = _quotient(size, values.shape[axis])
    else:
        # Spare scales, and the part of a block that lies past the end, are not worth repeating.
        block_size = min(blocks.size, size) if isinstance(size, int) else blocks.size
        values = _first(values, axis, (size + (block_size - 1)) // block_size)
    chunks = _repeated(values, axis, run=1, times=blocks.step)
    whole = _repeated(chunks, axis, run=blocks.stride, times=block_size // blocks.step)
    return whole if blocks.size is None else _first(whole, axis, size)


def _quotient(size: Size, count: Size) -> Size:
    if isinstance(count, int):
        return size // max(count, 1)
    return function("divide")(size, maximum(count, 1))


def _spread(op: ir.Op, stored: Tensor, indices: Tensor, sparsity: Sparsity) -> Tensor:
    """Put each stored element into the slot of its group that its index names."""
    if not compatible_shapes(indices.value.shape, stored.value.shape):
        raise op.error("pass-failed", "its indices do not have the shape of their sparse operand")
    axis, stride, group = sparsity.dimension, sparsity.stride, sparsity.block_size
    place = ir.I64 if ir.bit_width(indices.element) > 32 else ir.I32
    like_stored = stored.value.tensor.with_element(place)
    indices = Tensor(stored.b, shapes.cast(stored.b, indices.real.value, like_stored))
    candidates = _repeated(stored, axis, run=stride, times=group)
    slots = iota(stored.b, candidates.shape, axis, place) // stride % group
    return where(_repeated(indices, axis, run=stride, times=group).eq(slots), candidates, 0)


def _repeated(x: Tensor, axis: int, run: int, times: Size) -> Tensor:
    """Repeat each run of elements along an axis: with 2 and 2, `abcd` becomes `ababcdcd`."""
    if isinstance(times, int) and times == 1:
        return x
    before, size, after = x.shape[:axis], x.shape[axis], x.shape[axis + 1 :]
    if run > 1:
        x = x.reshape(*before, size // run, run, *after)
    kept = [d for d in range(x.rank + 1) if d != axis + 1]
    copies = x.broadcast_to([*x.shape[: axis + 1], times, *x.shape[axis + 1 :]], kept)
    return copies.reshape(*before, size * times, *after)


def _first(x: Tensor, axis: int, count: Size) -> Tensor:
    index = [slice(None)] * x.rank
    index[axis] = slice(count)
    return x[tuple(index)]
