"""Custom calls by which JAX passes, as operands, sizes that StableHLO takes only as attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from portable import ir
from portable.passes import call_graph, carrying, dynamism, matching
from portable.passes.rules import Replacement, Rules

if TYPE_CHECKING:
    from portable.passes.refinement.refiner import Refiner

RULES = Rules()

_WINDOW = ("window_dimensions", "window_strides", "base_dilations", "window_dilations", "padding")


def _constant_tail(
    op: ir.Op, target: str, operands: int, sizes: int
) -> list[tuple[int, ...]] | None:
    """Return the `sizes` constants that follow so many operands, if the call is to `target`."""
    if op.form.string("call_target_name") != f"stablehlo.{target}":
        return None
    if len(op.operands) != operands + sizes:
        return None
    if not all(isinstance(t, ir.TensorType) for t in op.form.operand_types + op.form.result_types):
        return None
    tail = [found for found in map(matching.integers, op.operands[operands:]) if found is not None]
    return tail if len(tail) == sizes else None


@RULES("custom_call")
def dynamic_reduce_window(b: Refiner, op: ir.Op) -> Replacement:
    count = 2 * len(op.results)
    tail = _constant_tail(op, "dynamic_reduce_window", count, len(_WINDOW))
    reducers = [b.calls.functions.get(name) for name in call_graph.callees(op.form)]
    if tail is None or len(reducers) != 1 or reducers[0] is None:
        return None
    reducer = reducers[0].regions[0]
    if not reducer.ops or any(inner.name == op.name for inner in reducers[0].walk()):
        return None  # A custom call in the reducer could lead back to this one.
    body = b.body(reducer.argument_types, lambda *arguments: b.inline(reducer, arguments))
    window: dict[str, Any] = {**dict(zip(_WINDOW, tail)), "padding": dynamism.pairs(tail[-1])}
    return b.ops("reduce_window", *op.operands[:count], regions=[body], **window)


@RULES("custom_call")
def dynamic_rng_bit_generator(b: Refiner, op: ir.Op) -> Replacement:
    tail = _constant_tail(op, "dynamic_rng_bit_generator", 1, 1)
    algorithm = op.form.get("rng_algorithm", ir.EnumAttr)
    if tail is None or algorithm is None or len(op.results) != 2:
        return None
    types = op.operands[0].type, op.results[1].tensor.with_shape(tail[0])
    return b.ops("rng_bit_generator", op.operands[0], types=types, rng_algorithm=algorithm)


@RULES("custom_call")
def dynamic_top_k(b: Refiner, op: ir.Op) -> Replacement:
    tail = _constant_tail(op, "dynamic_top_k", 1, 1)
    if tail is None or len(tail[0]) != 1 or len(op.results) != 2:
        return None
    (k,), operand = tail[0], op.operands[0]
    types = [result.tensor.with_shape((*operand.shape[:-1], k)) for result in op.results]
    return b.ops("chlo.top_k", operand, k=k, types=types)


@RULES("custom_call")
def dynamic_approx_top_k(b: Refiner, op: ir.Op) -> Replacement:
    count = 2 * len(op.results)
    tail = _constant_tail(op, "dynamic_approx_top_k", count, 1)
    config = op.form.get("mhlo.backend_config", ir.DictAttr)
    if tail is None or len(tail[0]) != 1 or config is None:
        return None
    form = carrying.without_operands(op.form, [count]).updated(
        {
            "call_target_name": ir.StringAttr("ApproxTopK"),
            "mhlo.backend_config": config.updated({"top_k": ir.IntegerAttr(tail[0][0])}),
        }
    )
    return b.emit(ir.Op(form, op.operands[:count], (), op.location))
