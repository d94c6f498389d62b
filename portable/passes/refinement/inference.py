"""What an op's operands tell of its result shapes, beyond the op set's own inference."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Sequence

from portable import ir, opset
from portable.errors import PortableError
from portable.passes import carrying, dynamism, matching

Learned = Sequence[ir.Type] | None


def result_types(op: ir.Op, thorough: bool) -> Sequence[ir.Type]:
    """`thorough` also sizes ops that libStablehlo's pass leaves dynamic."""
    if op.name in _THOROUGH and thorough:
        learned = _THOROUGH[op.name](op)
    elif op.name in _SPECIAL:
        learned = _SPECIAL[op.name](op)
    elif static := dynamism.static_counterpart(op):
        learned = opset.infer(static.form)
    else:
        learned = opset.infer(op.form, op.regions, op.operands)
    if learned is None:
        return op.form.result_types
    return list(map(carrying.most_specific, op.form.result_types, learned))


def inputs(op: ir.Op) -> Hashable | None:
    """Gives all that `result_types` reads of an op, unless that is more than form and constants."""
    if op.name in dynamism.SHAPED_BY_OPERAND or op.name == "stablehlo.custom_call":
        return op.form, *map(matching.sizes, op.operands)
    declared = opset.lookup(op.name)
    if op.regions or op.name in dynamism.DYNAMIC_OPS or not declared:
        return None
    return None if declared.infer_with_operands else op.form


def _shaped(type: ir.Type, shape: Sequence[int]) -> ir.Type:
    if not isinstance(type, ir.TensorType | ir.UnrankedTensorType):
        return type
    if any(dynamism.UNKNOWN_SIZE < size < 0 for size in shape):
        raise PortableError("pass-failed", f"its shape comes to {list(shape)}")
    return ir.TensorType([max(size, ir.DYNAMIC) for size in shape], type.element)


def _last_operand_is_shape(op: ir.Op) -> Learned:
    shape = matching.integers(op.operands[-1])
    return None if shape is None else [_shaped(op.type, shape)]


def _like_operands(op: ir.Op) -> Learned:
    return op.form.operand_types


def _real_dynamic_slice(op: ir.Op) -> Learned:
    if static := dynamism.static_counterpart(op):
        return opset.infer(static.form)
    sizes = dynamism.constant_slice_sizes(op)
    return None if sizes is None else [_shaped(op.type, sizes)]


def _same_width_bitcast(op: ir.Op) -> Learned:
    same = ir.bit_width(op.operands[0].element) == ir.bit_width(op.element)
    return op.form.operand_types if same else None


def _any_bitcast(op: ir.Op) -> Learned:
    (operand,) = op.operands
    ratio = ir.bit_width(operand.element) // ir.bit_width(op.element)
    return [_shaped(op.type, (*_spelled(operand.shape), ratio)[: op.tensor.rank])]


def _spelled(shape: Sequence[int]) -> list[int]:
    return [dynamism.UNKNOWN_SIZE if size == ir.DYNAMIC else size for size in shape]


def _group_size(form: ir.Form) -> int:
    """How many processes take part, or 0 where that depends on the number of partitions."""
    if "channel_handle" in form.attributes and not form.flag("use_global_device_ids"):
        return 0
    if groups := form.get("replica_groups", ir.DenseAttr):
        return groups.type.shape[-1] if groups.type.rank == 2 else 0
    return _mesh_group_size(form.struct("replica_groups"))


def _mesh_group_size(groups: ir.StructAttr) -> int:
    def structs(listed: object) -> list[ir.StructAttr]:
        items = listed.items if isinstance(listed, ir.ArrayAttr) else ()
        return [item for item in items if isinstance(item, ir.StructAttr)]

    mesh = groups.fields["mesh"]
    if not isinstance(mesh, ir.StructAttr):
        return 0
    whole = {axis.fields["name"]: axis.integer("size") for axis in structs(mesh.fields["axes"])}
    return math.prod(
        part.integer("size")
        if isinstance(part := axis.fields["sub_axis_info"], ir.StructAttr)
        else whole.get(axis.fields["name"], 0)
        for axis in structs(groups.fields["axes"])
    )


def _resized(op: ir.Op, axis: int, resize: Callable[[int, int], int]) -> Learned:
    if not (count := _group_size(op.form)):
        return None
    learned = []
    for operand in op.operands:
        shape = list(operand.shape)
        if shape[axis] != ir.DYNAMIC:
            shape[axis] = resize(shape[axis], count)
        learned.append(operand.tensor.with_shape(shape))
    return learned


def _all_gather(op: ir.Op) -> Learned:
    return _resized(op, op.form.integer("all_gather_dim"), lambda size, count: size * count)


def _reduce_scatter(op: ir.Op) -> Learned:
    return _resized(op, op.form.integer("scatter_dimension"), lambda size, count: size // count)


def _custom_call(op: ir.Op) -> Learned:
    def rebuilt(type: ir.Type, shapes: Iterator[Sequence[int]]) -> ir.Type:
        if isinstance(type, ir.TupleType):
            return ir.TupleType([rebuilt(inner, shapes) for inner in type.types])
        return _shaped(type, next(shapes))

    if (listed := dynamism.constant_result_shapes(op)) is None:
        return None
    remaining = iter(listed)
    return [rebuilt(type, remaining) for type in op.form.result_types]


# Custom calls of XLA and JAX whose results have the shapes of their operands.
_SHAPE_PRESERVING = (
    "LayoutConstraint",
    "Sharding",
    "annotate_device_placement",
    "xla.sdy.FuncResultSharding",
)


def _is_elementwise(target: str) -> bool:
    if not target.startswith("mhlo."):
        return False
    from portable.passes.legalize import mhlo

    return mhlo.is_elementwise(target)


def _known_custom_call(op: ir.Op) -> Learned:
    form, target = op.form, op.form.string("call_target_name")
    if dynamism.SHAPE_OPERANDS in form.attributes:
        return _custom_call(op)
    if target in _SHAPE_PRESERVING and len(op.operands) == len(op.results):
        return form.operand_types
    if _is_elementwise(target) and len(op.results) == 1 and op.operands:
        return form.operand_types[:1]
    if target == "mhlo.topk" and len(op.operands) == 1:
        return [_shaped(t, _spelled((*op.operands[0].shape[:-1], -1))) for t in form.result_types]
    learned = list(form.result_types)
    for alias in (form.get("output_operand_aliases", ir.ArrayAttr) or ir.ArrayAttr()).items:
        assert isinstance(alias, ir.StructAttr)
        path = alias.integers("output_tuple_indices")
        depth = 1 if len(learned) > 1 else 0
        if len(path) == depth and not alias.integers("operand_tuple_indices"):
            learned[path[0] if path else 0] = form.operand_types[alias.integer("operand_index")]
    return learned


SHARDING_OPS = ("sdy.propagation_barrier", "sdy.reshard", "sdy.sharding_constraint")

_SPECIAL: dict[str, Callable[[ir.Op], Learned]] = {
    "stablehlo.all_gather": _all_gather,
    "stablehlo.bitcast_convert": _same_width_bitcast,
    "stablehlo.convert": _like_operands,
    "stablehlo.custom_call": _custom_call,
    "stablehlo.real_dynamic_slice": _real_dynamic_slice,
    "stablehlo.reduce_scatter": _reduce_scatter,
    "stablehlo.uniform_quantize": _like_operands,
    "stablehlo.while": _like_operands,
    **dict.fromkeys(dynamism.SHAPED_BY_OPERAND, _last_operand_is_shape),
    **dict.fromkeys(SHARDING_OPS, _like_operands),
}
_THOROUGH: dict[str, Callable[[ir.Op], Learned]] = {
    "stablehlo.bitcast_convert": _any_bitcast,
    "stablehlo.custom_call": _known_custom_call,
}
