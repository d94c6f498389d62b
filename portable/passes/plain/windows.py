"""Reductions over windows, and the op that undoes a pooling."""

from __future__ import annotations

import math
from collections.abc import Sequence

from portable import ir
from portable.passes import dynamism, matching
from portable.passes.expansion.step import step
from portable.passes.plain import scatter
from portable.passes.rules import Builder
from portable.passes.tensor import Tensor, arange, full, tensors, where


def padding(form: ir.Form) -> list[tuple[int, int]]:
    given = form.get("padding", ir.DenseAttr)
    return dynamism.pairs(given.integers()) if given else [(0, 0)] * form.operand().rank


@step("reduce_window", "the same op on its input backwards", may_round=True)
def backwards(b: Builder, op: ir.Op) -> Sequence[ir.Value] | None:
    """A sum from each element to the end becomes one from the start to each element."""
    count, amounts = len(op.results), padding(op.form)
    axes = [axis for axis, (low, high) in enumerate(amounts) if low < high]
    if not axes or set(op.form.integers("window_strides", ())) - {1}:
        return None
    inputs = [b.op("reverse", x, dimensions=axes) for x in op.operands[:count]]
    turned = [pair[::-1] if axis in axes else pair for axis, pair in enumerate(amounts)]
    reduced = b.restate(op, *inputs, *op.operands[count:], padding=turned)
    return [b.op("reverse", x, dimensions=axes) for x in reduced]


@step("reduce_window", "the same op on a padded input")
def padded_first(b: Builder, op: ir.Op) -> Sequence[ir.Value] | None:
    count, amounts = len(op.results), padding(op.form)
    if not any(map(any, amounts)) or set(op.form.integers("base_dilations", ())) - {1}:
        return None
    lows, highs = zip(*amounts)
    edges = {"edge_padding_low": lows, "edge_padding_high": highs}
    starts = op.operands[count:]
    inputs = [
        b.op("pad", x, start, type=None, interior_padding=[0] * len(lows), **edges)
        for x, start in zip(op.operands, starts)
    ]
    return b.restate(op, *inputs, *starts, padding=None)


@step("reduce_window", "the same op with the channels last")
def channels_last(b: Builder, op: ir.Op) -> ir.Value | None:
    """PyTorch pools images whose channels come second."""
    windows = op.form.integers("window_dimensions")
    is_pooling = len(windows) == 4 and windows[0] == windows[1] == 1 != windows[3]
    if not is_pooling or len(op.results) > 1 or any(map(any, padding(op.form))):
        return None
    order = 0, 2, 3, 1
    names = "window_dimensions", "window_strides", "base_dilations", "window_dilations"
    moved = {name: [op.form.integers(name, (1,) * 4)[axis] for axis in order] for name in names}
    x, start = tensors(b, *op.operands)
    type = ir.TensorType([op.shape[axis] for axis in order], op.element)
    operands = x.transpose(*order).value, start.value
    (pooled,) = b.restate(op, *operands, types=[type], regions=None, padding=None, **moved)
    return Tensor(b, pooled).transpose(0, 3, 1, 2).value


@step("select_and_scatter", "a reduction that finds the selected positions, and a scatter")
def select_then_scatter(b: Builder, op: ir.Op) -> ir.Value | None:
    x, source, start = tensors(b, *op.operands)
    if matching.is_quantized(op.form):
        return None
    result = start.to(op.element).broadcast_to(x.shape)
    if 0 in source.value.shape or 0 in x.value.shape:
        return result.value
    size = math.prod(x.shape)
    places = _selected(op, x, arange(b, size).reshape(*x.shape), source.value.shape)
    flat = scatter.at_positions(
        result.reshape(size), [places], source.to(op.element), op.regions[1]
    )
    return flat.reshape(*x.shape).value


def _selected(op: ir.Op, x: Tensor, places: Tensor, shape: Sequence[int]) -> Tensor:
    """Return the place that each window selects, or -1 if it holds only padding."""
    b, select = x.b, op.regions[0]
    x = x.to(select.arguments[0].element)

    def choose(*values: ir.Value) -> list[ir.Value]:
        # The op asks about the earlier element first, and a reduction may come in any order.
        one, one_place, other, other_place = tensors(b, *values)
        is_earlier = one_place < other_place
        pair = where(is_earlier, one, other), where(is_earlier, other, one)
        (keeps_earlier,) = tensors(b, *b.inline(select, [each.value for each in pair]))
        is_better = ~(keeps_earlier ^ is_earlier)
        keeps = (other_place < 0) | ((one_place >= 0) & is_better)
        return [where(keeps, one, other).value, where(keeps, one_place, other_place).value]

    starts = full(b, [], 0, x.element).value, full(b, [], -1, ir.I32).value
    _, selected = b.ops(
        "reduce_window",
        x.value,
        places.value,
        *starts,
        types=[ir.TensorType(shape, value.element) for value in starts],
        regions=[b.body([value.type for value in starts] * 2, choose)],
        window_dimensions=op.form.integers("window_dimensions", (1,) * x.rank),
        window_strides=op.form.attributes.get("window_strides"),
        padding=op.form.attributes.get("padding"),
    )
    return Tensor(b, selected)
