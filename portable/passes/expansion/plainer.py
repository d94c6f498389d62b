"""Ops that some runtime fails on, and that plainer ops say as well."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.passes import matching, shapes
from portable.passes.expansion.step import step
from portable.passes.rules import Builder
from portable.passes.tensor import Tensor, arange


@step("custom_call", "nothing, as it was only a hint")
def without_hint(b: Builder, op: ir.Op) -> ir.Value | None:
    target = op.form.string("call_target_name")
    if not isinstance(op.type, ir.TensorType):
        return None
    if target == "AllocateBuffer" and op.type.is_static:  # Any contents will do.
        return shapes.zeros(b, op.shape, op.element)
    hints = op.form.get("mhlo.frontend_attributes", ir.DictAttr) or ir.NO_ATTRIBUTES
    stays = hints.get("_xla_buffer_placement") is ir.StringAttr("device")
    is_hint = target == "LayoutConstraint" or (target == "annotate_device_placement" and stays)
    return op.operands[0] if is_hint and op.operands else None


@step("optimization_barrier", "nothing, as it was only a hint")
def without_barrier(b: Builder, op: ir.Op) -> Sequence[ir.Value]:
    return op.operands


@step("convolution", "the same op on a reversed kernel")
def reversed_kernel(b: Builder, op: ir.Op) -> Sequence[ir.Value] | None:
    spatial = op.form.struct("dimension_numbers").integers("kernel_spatial_dimensions")
    flags = op.form.integers("window_reversal", ())
    axes = [axis for axis, is_reversed in zip(spatial, flags) if is_reversed]
    if not axes:
        return None
    kernel = b.op("reverse", op.operands[1], dimensions=axes)
    return b.restate(op, op.operands[0], kernel, window_reversal=None)


@step("convert", "the same op by way of 8 bits")
def by_way_of_bytes(b: Builder, op: ir.Op) -> ir.Value:
    """The barrier keeps the compiler from fusing the two steps into one again."""
    wide = shapes.convert(b, op.operands[0], ir.I8)
    return b.op("convert", b.op("optimization_barrier", wide, type=wide.type), type=op.type)


@step("bitcast_convert", "shifts")
def by_shifts(b: Builder, op: ir.Op) -> ir.Value | None:
    """The first of the narrow elements holds the lowest bits of the wide one."""
    x = Tensor(b, op.operands[0])
    old, new = ir.bit_width(x.element), ir.bit_width(op.element)
    if old == new or min(old, new) == 1 or x.is_complex or isinstance(op.element, ir.ComplexType):
        return None
    narrow, wide = (ir.IntegerType(width, "u") for width in sorted([old, new]))
    shifts = (arange(b, wide.width // narrow.width) * narrow.width).to(wide)
    if old > new:
        bits = (x.bitcast(wide)[..., None] >> shifts).to(narrow)
    else:
        bits = (x.bitcast(narrow).to(wide) << shifts).sum(-1)
    return bits.bitcast(op.element).value


@step("set_dimension_size", "nothing, as the type has that size")
def without_known_size(b: Builder, op: ir.Op) -> ir.Value | None:
    operand, size = op.operands
    is_known = matching.splat(size) == operand.shape[op.form.integer("dimension")]
    return shapes.cast(b, operand, op.type) if is_known else None


@step("after_all", "create_token")
def as_new_token(b: Builder, op: ir.Op) -> ir.Value | None:
    return None if op.operands else b.op("create_token")
