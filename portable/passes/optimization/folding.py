"""Replaces ops on constants by constants, computed with the interpreter's kernels."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from portable import ir
from portable.passes import matching
from portable.passes.effects import Effects
from portable.passes.optimization import naturals
from portable.passes.rules import Builder, Replacement, Rules

ELEMENT_LIMIT = 65536

_ELEMENTWISE = (*matching.ELEMENTWISE, "chlo.erf")
# Each element of the result is an element of the first operand.
_PICKING = ("dynamic_slice", "gather", "reverse", "slice", "transpose")
_COMBINING = ("concatenate", "dynamic_update_slice", "pad")
_BROADCASTS = ("broadcast", "broadcast_in_dim")
_NUMBERS = (ir.IntegerType, ir.FloatType, ir.ComplexType)
_IDEMPOTENT = ("stablehlo.and", "stablehlo.or", "stablehlo.maximum", "stablehlo.minimum")

TRIVIAL = Rules()
"""The folds that the simplifier makes too."""
_COMPUTED = Rules()


class Folder(Builder):
    """A builder with the options that folds obey."""

    def __init__(
        self, rules: Rules, effects: Effects, fold_float: bool = False, limit: int = ELEMENT_LIMIT
    ) -> None:
        super().__init__(rules)
        self.effects = effects
        self.fold_float = fold_float
        self.limit = limit
        self._evaluated: dict[tuple[object, ...], list[ir.DenseAttr] | None] = {}

    def evaluate(self, op: ir.Op, values: Sequence[ir.DenseAttr]) -> list[ir.DenseAttr] | None:
        """Computes an op on constants. A program asks for the same sizes again and again."""
        key = (op.form, op.regions, *values)
        if key not in self._evaluated:
            self._evaluated[key] = _evaluate(op, values)
        return self._evaluated[key]

    def filled(self, type: ir.Type, byte: int = 0) -> ir.Value | None:
        """A tensor of zeros, or of true with a `byte` of 1, if the type is static."""
        if (
            isinstance(type, ir.TensorType)
            and type.is_static
            and isinstance(type.element, _NUMBERS)
        ):
            return self.dense(ir.DenseAttr(type, bytes([byte]) * ir.byte_width(type.element)))
        return None


@TRIVIAL("get_dimension_size")
def static_dimension_size(b: Folder, op: ir.Op) -> Replacement:
    size = op.operands[0].shape[op.form.integer("dimension")]
    return (
        b.dense(ir.DenseAttr.of_integers([size], (), ir.I32)) if 0 <= size <= ir.I32.max else None
    )


@TRIVIAL("iota")
def iota_of_one_step(b: Folder, op: ir.Op) -> Replacement:
    trivial = op.shape[op.form.integer("iota_dimension")] == 1 or 0 in op.shape
    return b.filled(op.type) if trivial else None


@TRIVIAL("select")
def select_by_splat(b: Folder, op: ir.Op) -> Replacement:
    predicate, on_true, on_false = op.operands
    if (chosen := matching.splat(predicate)) is None:
        return None
    value = on_true if chosen else on_false
    return value if value.element is op.element else None


@TRIVIAL("reverse")
@_COMPUTED("reshape", *_PICKING, *_BROADCASTS)
def moved_splat(b: Folder, op: ir.Op) -> Replacement:
    dense = matching.constant(op.operands[0])
    if dense and dense.is_splat and op.tensor.is_static:
        return b.dense(dense.with_type(op.tensor))
    return None


@_COMPUTED("reshape")
def reshaped_constant(b: Folder, op: ir.Op) -> Replacement:
    dense = matching.constant(op.operands[0])
    if dense and op.tensor.is_static and op.tensor.size <= b.limit:
        return b.dense(dense.with_type(op.tensor))
    return None


@_COMPUTED("set_dimension_size")
def size_set_to_itself(b: Folder, op: ir.Op) -> Replacement:
    operand, size = op.operands
    same = matching.integers(size) == (operand.shape[op.form.integer("dimension")],)
    return operand if same and operand.type is op.type else None


@_COMPUTED("concatenate")
def adjacent_splats(b: Folder, op: ir.Op) -> Replacement:
    def content(value: ir.Value) -> object:
        dense = matching.constant(value)
        return bytes(dense.data) if dense and dense.is_splat else object()

    runs = [(key, list(run)) for key, run in itertools.groupby(op.operands, content)]
    if len(runs) == len(op.operands):
        return None
    dimension, joined = op.form.integer("dimension"), []
    for key, run in runs:
        if len(run) == 1:
            joined.append(run[0])
            continue
        assert isinstance(key, bytes)
        shape = list(run[0].shape)
        shape[dimension] = sum(value.shape[dimension] for value in run)
        joined.append(b.dense(ir.DenseAttr(run[0].tensor.with_shape(shape), key)))
    return joined[0] if len(joined) == 1 else b.restate(op, *joined)


@_COMPUTED(*_PICKING, *_COMBINING)
def moved_constants(b: Folder, op: ir.Op) -> Replacement:
    """Moving elements rounds nothing, so it needs no `fold-float`."""
    values = _constants(op)
    return _fold(b, op, values) if values else None


@TRIVIAL("select")
@_COMPUTED(*_ELEMENTWISE)
def elementwise_constants(b: Folder, op: ir.Op) -> Replacement:
    values = _constants(op)
    if not values or not (op.name == "stablehlo.select" or _may_compute(b, op)):
        return None
    if not all(dense.is_splat for dense in values):
        return _fold(b, op, values)
    results = b.evaluate(op, values)
    return b.dense(results[0]) if results else None


@_COMPUTED("bitcast_convert")
def reinterpreted_constant(b: Folder, op: ir.Op) -> Replacement:
    values = _constants(op)
    return _fold(b, op, values) if values and _may_compute(b, op) else None


@_COMPUTED("reduce")
def idempotent_reduction_of_splat(b: Folder, op: ir.Op) -> Replacement:
    values, step = _constants(op), matching.reducer(op.regions[0])
    if not values or not values[0].is_splat or not _may_compute(b, op):
        return None
    if matching.combines_nothing(op) or not op.operands[0].tensor.size:
        return None
    if step is None or step.name not in _IDEMPOTENT or step.type is not values[1].type:
        return None
    once = b.op(step.name, op.operands[1], b.dense(values[0].with_type(values[1].type)))
    return b.op("broadcast_in_dim", once, broadcast_dimensions=(), type=op.type)


@_COMPUTED("reduce")
def reduced_constants(b: Folder, op: ir.Op) -> Replacement:
    values, body = _constants(op), op.regions[0]
    if not values or not _may_compute(b, op) or ir.captured(body):
        return None
    for inner in body.ops[:-1]:
        plain = inner.name == "stablehlo.constant" or inner.name in matching.ELEMENTWISE
        if not plain or not _may_compute(b, inner) or inner.tensor.rank:
            return None
    return _fold(b, op, values)


RULES = Rules(_COMPUTED, TRIVIAL)


def _constants(op: ir.Op) -> list[ir.DenseAttr] | None:
    """The operands, if all are constants and constants could stand for the results."""
    values = []
    for operand in op.operands:
        if (dense := matching.constant(operand)) is None:
            return None
        values.append(dense)
    for result in op.form.result_types:
        if not isinstance(result, ir.TensorType) or not result.is_static:
            return None
        if isinstance(result.element, ir.QuantizedType):
            return None
    return values


def _may_compute(b: Folder, op: ir.Op) -> bool:
    if matching.requested_accuracy(op.form):
        return False
    values = (*op.operands, *op.results)
    return b.fold_float or all(matching.is_integer(value.element) for value in values)


def _fold(b: Folder, op: ir.Op, values: Sequence[ir.DenseAttr]) -> Replacement:
    if any(value.tensor.size > b.limit for value in (*op.operands, *op.results)):
        return None
    results = b.evaluate(op, values)
    return [b.dense(result) for result in results] if results else None


def _evaluate(op: ir.Op, values: Sequence[ir.DenseAttr]) -> list[ir.DenseAttr] | None:
    if op.name in _ELEMENTWISE and op.tensor.rank and all(dense.is_splat for dense in values):
        scalars = [dense.with_type(dense.type.with_shape(())) for dense in values]
        arguments = [ir.Argument(dense.type) for dense in scalars]
        scalar = ir.make_op(op.name, op.form.attributes, arguments, [op.tensor.with_shape(())])
        results = _evaluate(scalar, scalars)
        return results and [results[0].with_type(op.tensor)]
    if size := naturals.evaluate(op, values):
        return [size]
    from portable.passes.optimization import evaluation

    return evaluation.evaluate(op, values)
