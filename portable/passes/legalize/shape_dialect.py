"""MLIR's `shape` dialect, and the StableHLO ops that take its shapes."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from portable import ir, limits
from portable.passes import shapes
from portable.passes.legalize import casts, tensor_dialect
from portable.passes.legalize.casts import cast_in, cast_out
from portable.passes.rules import Builder, Replacement, Rules
from portable.passes.tensor import Tensor, tensors, where

rules = Rules()
CONSTRAINTS = ("shape.cstr_broadcastable", "shape.cstr_eq", "shape.cstr_require")
LEFTOVERS = (
    casts.CAST,
    "arith.constant",
    "shape.const_size",
    "shape.assuming_all",
    "shape.const_witness",
)
"""The rules look through these ops, which go once nothing uses them."""
SIZED_BY_OPERANDS = (
    "dynamic_broadcast_in_dim",
    "dynamic_iota",
    "dynamic_pad",
    "dynamic_reshape",
    "real_dynamic_slice",
)
_ARITHMETIC = {"add": "add", "max": "maximum", "min": "minimum", "mul": "multiply"}


@rules("shape.const_shape")
def const_shape(b: Builder, op: ir.Op) -> ir.Value:
    return cast_out(b, op, casts.dense(b, op, op.form.need("shape", ir.DenseAttr)))


@rules("shape.shape_of")
def shape_of(b: Builder, op: ir.Op) -> ir.Value:
    (value,) = op.operands
    casts.require(op, isinstance(value.type, ir.TensorType), f"{value.type} is not a ranked tensor")
    return cast_out(b, op, tensor_dialect.shape_of(b, cast_in(b, op, value)))


@rules("shape.from_extent_tensor", "shape.to_extent_tensor", "shape.any")
@rules("shape.index_to_size", "shape.size_to_index")
def same_value(b: Builder, op: ir.Op) -> Replacement:
    return cast_out(b, op, cast_in(b, op, op.operands[0])) if op.operands else None


@rules("shape.rank")
def rank(b: Builder, op: ir.Op) -> ir.Value:
    (shape,) = casts.operands(b, op)
    return cast_out(b, op, shapes.scalar(b, shapes.size(b, shape, 0), casts.index_type(b)))


def _items(b: Builder, op: ir.Op, vector: ir.Value) -> list[ir.Value]:
    casts.require(op, vector.tensor.is_static, "the length of a shape must be static")
    limits.RANK.check(vector.tensor.size)
    return [tensor_dialect.item(b, op, vector, [i]) for i in range(vector.tensor.size)]


@rules("shape.split_at")
def split_at(b: Builder, op: ir.Op) -> list[ir.Value]:
    """A negative index counts from the end, as in Python."""
    shape, index = cast_in(b, op, op.operands[0]), casts.size(b, op, op.operands[1])
    items = _items(b, op, shape)
    if not isinstance(index, int) or abs(index) > len(items):
        raise op.error("pass-failed", "its index must be a constant within the shape")
    parts = [tensor_dialect.joined(b, x, shape.element) for x in (items[:index], items[index:])]
    return [cast_out(b, op, *pair) for pair in zip(parts, op.form.result_types)]


@rules("shape.num_elements")
def num_elements(b: Builder, op: ir.Op) -> ir.Value:
    sizes, one = _items(b, op, *casts.operands(b, op)), b.constant(1, casts.index_type(b))
    return cast_out(b, op, functools.reduce(functools.partial(b.op, "multiply"), sizes, one))


@rules(*[f"shape.{name}" for name in _ARITHMETIC])
def arithmetic(b: Builder, op: ir.Op) -> ir.Value:
    return cast_out(b, op, b.op(_ARITHMETIC[op.name[6:]], *casts.operands(b, op)))


@rules("shape.div")
def divide(b: Builder, op: ir.Op) -> ir.Value:
    x, y = [cast_out(b, op, value, ir.INDEX) for value in casts.operands(b, op)]
    return cast_out(b, op, cast_in(b, op, b.op("arith.floordivsi", x, y, type=ir.INDEX)))


def _aligned(b: Builder, op: ir.Op, *pair: ir.Value) -> list[Tensor]:
    """Return two shapes, the shorter one first and padded with ones."""
    short, long = sorted(pair, key=lambda value: value.shape)
    casts.require(op, short.tensor.is_static, "the length of a shape must be static")
    if missing := long.shape[0] - short.shape[0]:
        short = b.op("concatenate", b.constant(1, short.element, [missing]), short, dimension=0)
    return tensors(b, short, long)


def _broadcast(b: Builder, op: ir.Op) -> ir.Value:
    joined = cast_in(b, op, op.operands[0]) if op.operands else b.constant([], casts.index_type(b))
    for operand in op.operands[1:]:
        left, right = _aligned(b, op, joined, cast_in(b, op, operand))
        joined = where(left.eq(1), right, left).value
    return joined


@rules("shape.broadcast")
def broadcast(b: Builder, op: ir.Op) -> ir.Value:
    return cast_out(b, op, _broadcast(b, op))


def _all(b: Builder, op: ir.Op, vectors: Sequence[Tensor]) -> ir.Value:
    items = [item for vector in vectors for item in _items(b, op, vector.value)]
    return cast_out(
        b, op, functools.reduce(functools.partial(b.op, "and"), items, b.constant(True, ir.I1))
    )


@rules("shape.is_broadcastable")
def is_broadcastable(b: Builder, op: ir.Op) -> ir.Value:
    joined = _broadcast(b, op)
    pairs = [_aligned(b, op, shape, joined) for shape in casts.operands(b, op)]
    return _all(b, op, [own.eq(1) | own.eq(whole) for own, whole in pairs])


@rules("shape.shape_eq")
def shape_eq(b: Builder, op: ir.Op) -> ir.Value:
    given = casts.operands(b, op)
    if len({len(_items(b, op, shape)) for shape in given}) > 1:
        return cast_out(b, op, b.constant(False, ir.I1))
    return _all(b, op, [Tensor.eq(*tensors(b, given[0], other)) for other in given[1:]])


@rules("shape.assuming")
def assuming(b: Builder, op: ir.Op) -> Sequence[ir.Value]:
    """The constraints that it assumes have become assertions."""
    return b.inline(op.regions[0], ())


def index_operands(b: Builder, op: ir.Op) -> Replacement:
    operands = [cast_in(b, op, v) if v.element is ir.INDEX else v for v in op.operands]
    return None if tuple(operands) == op.operands else b.restate(op, *operands)


@rules(*SIZED_BY_OPERANDS)
def computed_index_operands(b: Builder, op: ir.Op) -> Replacement:
    """Any other `index` is left alone: every target has that type, and none has a cast."""
    computed = any(isinstance(v, ir.Op) and v.name in LEFTOVERS for v in op.operands)
    return index_operands(b, op) if computed else None
