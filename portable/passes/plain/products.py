"""Products and convolutions, for a compiler that has only their plainest forms."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from portable import ir
from portable.opset.attributes import STRUCTS
from portable.passes import matching, shapes
from portable.passes.expansion.step import step
from portable.passes.plain import windows
from portable.passes.rules import Builder
from portable.passes.tensor import Tensor, tensors


@step("dot dot_general convolution", "the same op on operands of its result's type")
def widened(b: Builder, op: ir.Op) -> Sequence[ir.Value] | None:
    is_integer = isinstance(op.element, ir.IntegerType)
    if not is_integer or all(x.element is op.element for x in op.operands):
        return None
    return b.restate(op, *[shapes.convert(b, x, op.element) for x in op.operands])


def is_of_matrices(form: ir.Form) -> bool:
    """Whether a `dot_general` is NumPy's `a @ b` of two matrices, or of two lists of them."""
    numbers, rank = form.struct("dot_dimension_numbers"), form.operand().rank
    batch = tuple(range(rank - 2))
    return (
        rank == form.operand(1).rank
        and rank in (2, 3)
        and numbers.integers("lhs_batching_dimensions") == batch
        and numbers.integers("rhs_batching_dimensions") == batch
        and numbers.integers("lhs_contracting_dimensions") == (rank - 1,)
        and numbers.integers("rhs_contracting_dimensions") == (rank - 2,)
    )


@step("dot_general", "a product of matrices, between reshapes", may_round=True)
def of_matrices(b: Builder, op: ir.Op) -> ir.Value | None:
    if is_of_matrices(op.form) or len(op.operands) > 2 or matching.is_quantized(op.form):
        return None
    numbers = op.form.struct("dot_dimension_numbers")
    matrices, free_sizes = [], []
    for side, x in zip(("lhs", "rhs"), tensors(b, *op.operands)):
        batch = numbers.integers(f"{side}_batching_dimensions")
        summed = numbers.integers(f"{side}_contracting_dimensions")
        free = [axis for axis in range(x.rank) if axis not in (*batch, *summed)]
        groups = [free, summed] if side == "lhs" else [summed, free]
        matrices.append(_merged(x, [batch, *groups] if batch else groups))
        batch_sizes = [x.shape[axis] for axis in batch]
        free_sizes += [x.shape[axis] for axis in free]
    lhs, rhs = (x.value for x in matrices)
    leading = tuple(range(lhs.tensor.rank - 2))
    plain = {
        "lhs_batching_dimensions": leading,
        "rhs_batching_dimensions": leading,
        "lhs_contracting_dimensions": (len(leading) + 1,),
        "rhs_contracting_dimensions": (len(leading),),
    }
    type = ir.TensorType([*lhs.shape[:-1], rhs.shape[-1]], op.element)
    (product,) = b.restate(op, lhs, rhs, types=[type], dot_dimension_numbers=plain)
    return Tensor(b, product).reshape(*batch_sizes, *free_sizes).value


def _merged(x: Tensor, groups: Sequence[Sequence[int]]) -> Tensor:
    """Make one axis of each group of axes."""
    ordered = x.transpose(*[axis for group in groups for axis in group])
    if all(len(group) == 1 for group in groups):
        return ordered
    return ordered.reshape(*[math.prod(x.shape[axis] for axis in group) for group in groups])


def leaves_steps_unstated(form: ir.Form) -> bool:
    """Whether a plain convolution of several axes has only strides of 1, or only such dilations.

    An artifact's reader leaves such an attribute out, whether the program stated it or not.
    """
    groups = form.integer("feature_group_count"), form.integer("batch_group_count")
    steps = (form.integers(name, ()) for name in ("window_strides", "rhs_dilation"))
    is_plain = groups == (1, 1) and form.operand().rank in (4, 5)
    return is_plain and any(set(each) <= {1} for each in steps)


@step("convolution", "the same op with one more axis")
def with_stated_steps(b: Builder, op: ir.Op) -> ir.Value | None:
    """The new axis has one element, so its stride and its dilation of 2 change nothing."""
    if not leaves_steps_unstated(op.form):
        return None
    numbers, rank = op.form.struct("dimension_numbers"), op.tensor.rank
    changes: dict[str, Any] = {
        "dimension_numbers": {
            name: (*numbers.integers(name), rank) if "spatial" in name else numbers.integer(name)
            for name in STRUCTS["stablehlo.conv"]
        },
        "padding": [*windows.padding(op.form)[: rank - 2], (0, 0)],
    }
    for name, last in ("window_strides", 2), ("rhs_dilation", 2), ("lhs_dilation", 1):
        changes[name] = [*op.form.integers(name, (1,) * (rank - 2)), last]
    if "window_reversal" in op.form.attributes:
        changes["window_reversal"] = [*map(bool, op.form.integers("window_reversal")), False]
    operands = [x[..., None].value for x in tensors(b, *op.operands)]
    type = ir.TensorType([*op.shape, 1], op.element)
    (made,) = b.restate(op, *operands, types=[type], **changes)
    return Tensor(b, made)[..., 0].value
