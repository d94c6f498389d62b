"""The shape of each op's results, by the specification's formulas, on symbolic sizes."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence

from portable import ir
from portable.models.inference.known import Known, Sizes
from portable.models.sizes import Size, maximum
from portable.passes import matching
from portable.passes.dynamism import SHAPE_OPERANDS

Same = Callable[..., Size | None]


class _Op:
    """An op, with what is known of its operands."""

    def __init__(self, op: ir.Op, given: Sequence[Known], same: Same) -> None:
        self.form, self.same = op.form, same
        self.shapes = [list(operand.shape or ()) for operand in given]
        self.numbers = [operand.numbers for operand in given]

    def sizes(self, attribute: str, default: int = 1, rank: int = 0) -> Sizes:
        return list(map(Size.of, self.form.integers(attribute, (default,) * rank)))

    def operand_sizes(self, index: int) -> Sizes:
        """Return the sizes that an operand holds."""
        return self.numbers[index] or [None] * ir.ranked(self.form.operand_types[index]).size


_Rule = Callable[[_Op], Sequence[Sizes]]
_RULES: dict[str, _Rule] = {}


def _rule(*names: str) -> Callable[[_Rule], _Rule]:
    def add(rule: _Rule) -> _Rule:
        _RULES.update({name if "." in name else f"stablehlo.{name}": rule for name in names})
        return rule

    return add


def of(op: ir.Op, given: Sequence[Known], same: Same) -> list[Known]:
    """Infer the results' shapes. `same` is told of the sizes that have to be equal."""
    form = op.form
    if form.name not in _RULES or all(map(matching.is_static, form.result_types)):
        return []
    return [Known(tuple(shape)) for shape in _RULES[form.name](_Op(op, given, same))]


def _each(formula: Callable[..., Size], *columns: Sizes) -> list[Size | None]:
    return [None if None in row else formula(*row) for row in zip(*columns)]


def _without(shape: Sizes, *axes: int) -> list[Size | None]:
    return [size for axis, size in enumerate(shape) if axis not in axes]


@_rule(*matching.ELEMENTWISE, "map", "sort", "builtin.unrealized_conversion_cast")
def elementwise(op: _Op) -> Sequence[Sizes]:
    shape = list(map(op.same, *filter(None, op.shapes))) if any(op.shapes) else []
    return [shape] * len(op.form.result_types)


@_rule("all_reduce", "collective_permute", "collective_broadcast", "scatter", "cholesky")
@_rule("reverse", "dynamic_update_slice", "select_and_scatter", "fft", "bitcast_convert")
@_rule("batch_norm_inference", "batch_norm_training", "batch_norm_grad")
def like_the_first_operands(op: _Op) -> Sequence[Sizes]:
    """The types already state the sizes in which a transform or a cast differs from its operand."""
    return op.shapes


@_rule("triangular_solve")
def triangular_solve(op: _Op) -> Sequence[Sizes]:
    return [op.shapes[1]]


@_rule("dynamic_broadcast_in_dim", "dynamic_reshape", "dynamic_iota", "rng")
def shaped_by_last_operand(op: _Op) -> Sequence[Sizes]:
    return [op.operand_sizes(-1)]


@_rule("broadcast")
def broadcast(op: _Op) -> Sequence[Sizes]:
    return [[*op.sizes("broadcast_sizes"), *op.shapes[0]]]


@_rule("transpose")
def transpose(op: _Op) -> Sequence[Sizes]:
    return [[op.shapes[0][axis] for axis in op.form.integers("permutation")]]


@_rule("concatenate")
def concatenate(op: _Op) -> Sequence[Sizes]:
    joined = op.form.integer("dimension")
    shape = []
    for axis, parts in enumerate(zip(*op.shapes)):
        if axis != joined:
            shape.append(op.same(*parts))
        else:
            shape.append(None if None in parts else functools.reduce(Size.__add__, parts))
    return [shape]


@_rule("set_dimension_size")
def set_dimension_size(op: _Op) -> Sequence[Sizes]:
    (op.shapes[0][op.form.integer("dimension")],) = op.operand_sizes(1)
    return [op.shapes[0]]


def _padded(size: Size, low: Size, high: Size, interior: Size) -> Size:
    return low + size + high + maximum(size - 1, Size.of(0)) * interior


@_rule("pad")
def pad(op: _Op) -> Sequence[Sizes]:
    amounts = map(op.sizes, ("edge_padding_low", "edge_padding_high", "interior_padding"))
    return [_each(_padded, op.shapes[0], *amounts)]


@_rule("dynamic_pad")
def dynamic_pad(op: _Op) -> Sequence[Sizes]:
    return [_each(_padded, op.shapes[0], *map(op.operand_sizes, (2, 3, 4)))]


@_rule("real_dynamic_slice")
def real_dynamic_slice(op: _Op) -> Sequence[Sizes]:
    def length(start: Size, limit: Size, stride: Size) -> Size:
        return (limit - start + stride - 1) // stride

    return [_each(length, *map(op.operand_sizes, (1, 2, 3)))]


@_rule("reduce")
def reduce(op: _Op) -> Sequence[Sizes]:
    return [_without(op.shapes[0], *op.form.integers("dimensions"))] * len(op.form.result_types)


@_rule("dot")
def dot(op: _Op) -> Sequence[Sizes]:
    left, right = op.shapes
    op.same(left[-1], right[0])
    return [left[:-1] + right[1:]]


@_rule("dot_general")
def dot_general(op: _Op) -> Sequence[Sizes]:
    numbers, (left, right) = op.form.struct("dot_dimension_numbers"), op.shapes[:2]
    count = len(numbers.integers("lhs_batching_dimensions"))
    left_axes, right_axes = (
        numbers.integers(f"{side}_batching_dimensions")
        + numbers.integers(f"{side}_contracting_dimensions")
        for side in ("lhs", "rhs")
    )
    paired = [op.same(left[i], right[j]) for i, j in zip(left_axes, right_axes)]
    return [paired[:count] + _without(left, *left_axes) + _without(right, *right_axes)]


@_rule("gather", "dynamic_gather")
def gather(op: _Op) -> Sequence[Sizes]:
    numbers = op.form.struct("dimension_numbers")
    slices = op.operand_sizes(2) if len(op.shapes) > 2 else op.sizes("slice_sizes")
    gone = numbers.integers("collapsed_slice_dims") + numbers.integers("operand_batching_dims")
    shape = _without(op.shapes[1], numbers.integer("index_vector_dim"))
    for axis, size in zip(numbers.integers("offset_dims"), _without(slices, *gone)):
        shape.insert(axis, size)
    return [shape]


def _windows(
    size: Size, window: Size, stride: Size, base: Size, dilation: Size, low: Size, high: Size
) -> Size:
    """Count the windows along one axis."""
    span = (window - 1) * dilation + 1
    return (_padded(size, low, high, base - 1) - span) // stride + 1


def _padding(op: _Op, rank: int) -> Sizes:
    stated = op.form.get("padding", ir.DenseAttr)
    return list(map(Size.of, stated.integers() if stated else [0] * 2 * rank))


@_rule("reduce_window")
def reduce_window(op: _Op) -> Sequence[Sizes]:
    rank = len(op.shapes[0])
    names = "window_dimensions", "window_strides", "base_dilations", "window_dilations"
    window, padding = [op.sizes(name, 1, rank) for name in names], _padding(op, rank)
    shape = _each(_windows, op.shapes[0], *window, padding[::2], padding[1::2])
    return [shape] * len(op.form.result_types)


@_rule("convolution", "dynamic_conv")
def convolution(op: _Op) -> Sequence[Sizes]:
    numbers, (inputs, kernel) = op.form.struct("dimension_numbers"), op.shapes[:2]
    axes = numbers.integers("output_spatial_dimensions")
    padding = op.operand_sizes(2) if len(op.shapes) > 2 else _padding(op, len(axes))
    spatial = _each(
        _windows,
        [inputs[axis] for axis in numbers.integers("input_spatial_dimensions")],
        [kernel[axis] for axis in numbers.integers("kernel_spatial_dimensions")],
        *(op.sizes(name, 1, len(axes)) for name in ("window_strides", "lhs_dilation")),
        op.sizes("rhs_dilation", 1, len(axes)),
        padding[::2],
        padding[1::2],
    )
    shape = dict(zip(axes, spatial))
    batch = inputs[numbers.integer("input_batch_dimension")]
    groups = op.form.integer("batch_group_count")
    shape[numbers.integer("output_batch_dimension")] = None if batch is None else batch // groups
    features = kernel[numbers.integer("kernel_output_feature_dimension")]
    shape[numbers.integer("output_feature_dimension")] = features
    return [[shape[axis] for axis in sorted(shape)]]


@_rule("custom_call")
def custom_call(op: _Op) -> Sequence[Sizes]:
    """A call may state its shapes. Those by which JAX passes sizes have formulas of their own."""
    count, target = len(op.form.result_types), op.form.string("call_target_name")
    if listed := op.form.get(SHAPE_OPERANDS, ir.DenseAttr):
        return list(map(op.operand_sizes, listed.integers())) if listed.type.size == count else []
    if target == "stablehlo.dynamic_rng_bit_generator":
        return [op.shapes[0], op.operand_sizes(1)]
    if target == "stablehlo.dynamic_top_k":
        return [[*op.shapes[0][:-1], *op.operand_sizes(1)]] * count
    if target == "stablehlo.dynamic_reduce_window":
        *window, padding = map(op.operand_sizes, range(-5, 0))
        return [_each(_windows, op.shapes[0], *window, padding[::2], padding[1::2])] * count
    if target == "mhlo.topk":
        return [op.shapes[0][:-1]] * count
    if target == "stablehlo.dynamic_approx_top_k":
        axis = op.form.need("mhlo.backend_config", ir.DictAttr)["reduction_dim"]
        assert isinstance(axis, ir.IntegerAttr)
        (op.shapes[0][axis.value],) = op.operand_sizes(-1)
        return [op.shapes[0]] * count
    keeps_shapes = target.startswith(("mhlo.", "Sharding", "xla.sdy.")) or target == "ApproxTopK"
    return op.shapes if keeps_shapes else []


@_rule("reshape")
def reshape(op: _Op) -> Sequence[Sizes]:
    """Old producers leave one size of the result open."""
    stated, old = op.form.result().shape, op.shapes[0]
    rest = math.prod(size for size in stated if size != ir.DYNAMIC)
    if None in old or stated.count(ir.DYNAMIC) != 1:
        return []
    size = functools.reduce(Size.__mul__, filter(None, old), Size.of(1)) // rest
    return [[size] * len(stated)]
