"""The gradient of batch normalization, by its formula."""

from __future__ import annotations

import math

from portable import ir
from portable.passes import matching
from portable.passes.expansion.step import step
from portable.passes.rules import Builder
from portable.passes.tensor import Tensor, sqrt, tensors


@step("batch_norm_grad", "sums and products", may_round=True)
def gradient(b: Builder, op: ir.Op) -> list[ir.Value] | None:
    x, scale, mean, variance, given = tensors(b, *op.operands)
    if matching.is_quantized(op.form) or not x.value.tensor.is_static:
        return None
    feature = op.form.integer("feature_index")
    others = [axis for axis in range(x.rank) if axis != feature]
    count = math.prod(x.value.shape[axis] for axis in others)
    epsilon = op.form.need("epsilon", ir.FloatAttr).value

    def spread(each: Tensor) -> Tensor:
        return each.broadcast_to(x.shape, [feature])

    deviation = sqrt(variance + epsilon)
    normalized = (x - spread(mean)) / spread(deviation)
    of_scale, of_offset = (given * normalized).sum(others), given.sum(others)
    shared = (spread(of_offset) + normalized * spread(of_scale)) / count
    of_x = spread(scale / deviation) * (given - shared)
    return [of_x.value, of_scale.value, of_offset.value]
