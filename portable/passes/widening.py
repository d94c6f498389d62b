"""Converts the inputs of a reduction whose body has a wider element type than they do."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.passes import shapes
from portable.passes.rules import Builder

NAMES = "all_reduce reduce reduce_scatter reduce_window scatter select_and_scatter"


def widen_inputs(b: Builder, op: ir.Op) -> Sequence[ir.Value] | None:
    wanted = [value.element for value in op.results]
    if op.name == "stablehlo.scatter":
        wanted = [*wanted, op.operands[len(wanted)].element, *wanted]
    else:
        wanted *= len(op.operands) // max(len(wanted), 1)
    if wanted == [value.element for value in op.operands]:
        return None
    regions = list(op.regions)
    if op.name == "stablehlo.select_and_scatter":
        narrow = op.operands[0].element
        regions[0] = b.body(
            [ir.TensorType((), op.element)] * 2,
            lambda *pair: b.inline(op.regions[0], [_convert(b, x, narrow) for x in pair]),
        )
    operands = [_convert(b, *pair) for pair in zip(op.operands, wanted)]
    return b.restate(op, *operands, regions=regions)


def _convert(b: Builder, value: ir.Value, element: ir.Type) -> ir.Value:
    if isinstance(element, ir.QuantizedType) and element is not value.element:
        return b.op("uniform_quantize", value, type=value.tensor.with_element(element))
    return shapes.convert(b, value, element)
