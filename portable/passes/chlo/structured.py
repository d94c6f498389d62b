"""Ops that become a sort or a loop: top_k, scan and ragged_dot."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir, limits, opset
from portable.passes import shapes
from portable.passes.chlo.formulas import require_ranked
from portable.passes.rules import Builder, Rules
from portable.passes.tensor import Size, Tensor, fori, full, iota, tensors, where
from portable.passes.tensor.core import plain_sizes

rules, products = Rules(), Rules()
Values = Sequence[ir.Value]


@rules("chlo.top_k")
def top_k(b: Builder, op: ir.Op) -> Values:
    require_ranked(op)
    (operand,) = op.operands
    last = operand.tensor.rank - 1
    indices = shapes.iota(b, shapes.sizes(b, operand), ir.I32, last)
    order = "TOTALORDER" if isinstance(operand.element, ir.FloatType) else None
    first = "GT" if op.form.integer("largest", True) else "LT"  # MHLO's op has the choice.
    comparator = b.body(
        shapes.comparator_types([operand, indices]),
        lambda x, y, *_: [b.op("compare", x, y, comparison_direction=first, compare_type=order)],
    )
    stable = bool(op.form.integer("is_stable", True))
    ordered = b.ops(
        "sort", operand, indices, regions=[comparator], dimension=last, is_stable=stable
    )
    return _as_results(b, op, [shapes.window(b, v, last, 0, op.form.integer("k")) for v in ordered])


@rules("chlo.scan")
def scan(b: Builder, op: ir.Op) -> Values:
    require_ranked(op)
    (body,), dimension = op.regions, op.form.integer("dimension")
    split = op.form.integers("operandSegmentSizes")[0]
    inputs, inits = tensors(b, *op.operands[:split]), tensors(b, *op.operands[split:])
    count = len(op.results) - len(inits)
    length = inputs[0].shape[dimension] if inputs else _declared_length(op, count)
    _require_countable(op, length)

    def apply_body(arguments: Sequence[Tensor]) -> list[Tensor]:
        pairs = zip(arguments, body.argument_types)
        return tensors(b, *b.inline(body, [shapes.cast(b, x.value, type) for x, type in pairs]))

    def step(index: Tensor, *state: Tensor) -> list[Tensor]:
        if op.form.flag("is_reverse"):
            index = length - 1 - index
        place = _along(dimension, index)
        made = apply_body([*[x[place] for x in inputs], *state[count:]])
        outputs = [whole.at[place].set(row) for whole, row in zip(state[:count], made)]
        return [*outputs, *made[count:]]

    samples = tensors(b, *body.returned[:count])
    if not all(x.value.tensor.is_static for x in samples):
        # Only the body knows the sizes of its outputs, so it is tried once, on zeros.
        inner = list(op.walk())
        limits.COPIED_OPS.check(len(inner))  # Nested scans double at each level.
        if any(map(_may_act, inner)):
            raise op.error("pass-failed", "a body with side effects needs static output shapes")
        blanks = [
            full(b, [*x.shape[:dimension], *x.shape[dimension + 1 :]], 0, x.element) for x in inputs
        ]
        samples = apply_body([*blanks, *inits])[:count]
    outputs = [
        full(b, [*x.shape[:dimension], length, *x.shape[dimension:]], 0, x.element) for x in samples
    ]
    if not op.results and isinstance(length, int):
        length = full(b, [], length, ir.I32)  # The loop has no state to take the Builder from.
    return _as_results(b, op, [x.value for x in fori(length, step, *outputs, *inits)])


def _may_act(op: ir.Op) -> bool:
    declared = opset.lookup(op.name)
    calls = op.name in ("func.call", "stablehlo.composite") or op.form.flag("has_side_effect")
    return calls or declared is None or "effects" in declared.traits


def _declared_length(op: ir.Op, output_count: int) -> int:
    """Find the number of steps of a scan that has no inputs."""
    shown = op.form.result().shape[op.form.integer("dimension")] if output_count else ir.DYNAMIC
    length = op.form.integer("scan_dim_size", shown)
    if length == ir.DYNAMIC:
        raise op.error("pass-failed", "nothing gives the number of steps", "Set scan_dim_size.")
    return length


@products("chlo.ragged_dot")
def ragged_dot(b: Builder, op: ir.Op) -> Values:
    """Make one product for each group, masked to the group's span of the ragged dimension."""
    require_ranked(op)
    lhs, rhs, group_sizes = tensors(b, *op.operands)
    numbers = op.form.struct("ragged_dot_dimension_numbers")
    (ragged,), group = map(numbers.integers, ("lhs_ragged_dimensions", "rhs_group_dimensions"))
    lhs_batch, rhs_batch, lhs_inner, rhs_inner = map(numbers.integers, _DOT_FIELDS)
    if ragged in lhs_batch:
        return [_dot(op, lhs, rhs, op.tensor).value]

    lhs_free = [d for d in range(lhs.rank) if d not in lhs_batch + lhs_inner]
    rhs_free = [d for d in range(rhs.rank) if d not in rhs_batch + rhs_inner + group]
    shape = [lhs.shape[d] for d in (*lhs_batch, *lhs_free)] + [rhs.shape[d] for d in rhs_free]
    type = shapes.type_of(plain_sizes(shape), op.element)
    *outer, count = group_sizes.shape
    if group and isinstance(rhs.shape[group[0]], int):
        count = rhs.shape[group[0]]
    _require_countable(op, count)
    # In the order of group_sizes' dimensions, with the ragged one somewhere after them.
    lhs_order = (*lhs_batch, *(lhs_free if group else lhs_inner))

    def step(index: Tensor, start: Tensor, result: Tensor) -> list[Tensor]:
        end = start + group_sizes[..., index].to(ir.I64)

        def masked(x: Tensor, order: Sequence[int], otherwise: Tensor | int) -> Tensor:
            position = iota(b, x.shape, order[lhs_order.index(ragged)], ir.I64)
            low, high = (edge.broadcast_to(x.shape, order[: len(outer)]) for edge in (start, end))
            return where((position >= low) & (position < high), x, otherwise)

        if group:
            product = _dot(op, lhs, rhs[_along(group[0], index)], type)
            return [end, masked(product, range(type.rank), result)]
        # Both sides are masked, or an infinity outside the group would make its product NaN.
        sides = masked(lhs, lhs_order, 0), masked(rhs, rhs_batch + rhs_inner, 0)
        return [end, result.at[index].set(_dot(op, *sides, type))]

    zeros = full(b, shape if group else [count, *shape], 0, op.element)
    _, result = fori(count, step, full(b, outer, 0, ir.I64), zeros)
    return _as_results(b, op, [result.value])


_DOT_FIELDS = (
    "lhs_batching_dimensions",
    "rhs_batching_dimensions",
    "lhs_contracting_dimensions",
    "rhs_contracting_dimensions",
)


def _dot(op: ir.Op, lhs: Tensor, rhs: Tensor, type: ir.Type) -> Tensor:
    """Make a ragged dot's plain product, where `rhs` has lost its group dimension."""
    numbers = op.form.struct("ragged_dot_dimension_numbers")
    fields = {name: numbers.integers(name) for name in _DOT_FIELDS}
    for group in numbers.integers("rhs_group_dimensions"):
        for name in _DOT_FIELDS[1::2]:
            fields[name] = tuple(d - (d > group) for d in fields[name])
    config = op.form.get("precision_config", ir.ArrayAttr)
    precisions = config and [p.value for p in config.items if isinstance(p, ir.EnumAttr)]
    attributes = {"dot_dimension_numbers": fields, "precision_config": precisions}
    return Tensor(lhs.b, lhs.b.op("dot_general", lhs.value, rhs.value, type=type, **attributes))


def _require_countable(op: ir.Op, steps: Size) -> None:
    if isinstance(steps, int) and steps > ir.I32.max:
        raise op.error("pass-failed", f"its {steps:,} steps are more than an i32 can count")


def _along(dimension: int, index: Tensor) -> tuple[slice | Tensor, ...]:
    """Make the index of one position of a dimension."""
    return (*[slice(None)] * dimension, index)


def _as_results(b: Builder, op: ir.Op, values: Values) -> Values:
    return [shapes.cast(b, value, type) for value, type in zip(values, op.form.result_types)]
