"""Block scaling and structured sparsity, by which a dot_general's operands are stored compactly.

An operand is first scaled, block by block, and then spread out to its dense size. The scales,
zero points and indices are further operands, which the attributes name by their positions.
"""

from typing import NamedTuple

from portable import ir
from portable.ir import DYNAMIC
from portable.opset.constraints import Broken, at_least, dimension_in, has_length, show

SIDES = ("lhs", "rhs")


class Blocks(NamedTuple):
    """How the elements along one dimension share their scales.

    A block is made of chunks of `step` adjacent elements, which start `stride` elements apart.
    The gaps hold the chunks of the next blocks. Where both are 1, a block is one run of elements.
    """

    size: int | None
    """It is None where it is the operand's size divided by the number of scales."""
    stride: int
    step: int


class Scaling(NamedTuple):
    """An element stands for `(element - zero point) * scale`."""

    scale_idx: int
    zero_idx: int | None
    strides: tuple[int, ...]
    steps: tuple[int, ...]
    block_sizes: tuple[int, ...]

    def along(self, dimension: int) -> Blocks:
        size = self.block_sizes[dimension] if self.block_sizes else None
        if self.strides and self.strides[dimension] > 1:
            return Blocks(size, self.strides[dimension], self.steps[dimension])
        return Blocks(size, 1, 1)

    @property
    def positions(self) -> tuple[int, ...]:
        return (self.scale_idx,) if self.zero_idx is None else (self.scale_idx, self.zero_idx)


class Sparsity(NamedTuple):
    """Of each `block_size` elements that lie `stride` apart, one is stored and the rest are 0."""

    num_non_zero: int
    block_size: int
    dimension: int
    stride: int
    idx: int


def _config(form: ir.Form, attribute: str, side: str) -> ir.StructAttr | None:
    both = form.get(attribute, ir.StructAttr)
    config = both.fields[side] if both else None
    return config if isinstance(config, ir.StructAttr) else None


def scaling(form: ir.Form, side: str) -> Scaling | None:
    config = _config(form, "block_scaling_config", side)
    if config is None:
        return None
    zero_idx = None if config.fields["zero_idx"] is None else config.integer("zero_idx")
    layout = map(config.integers, ("strides", "steps", "block_sizes"))
    return Scaling(config.integer("scale_idx"), zero_idx, *layout)


def sparsity(form: ir.Form, side: str) -> Sparsity | None:
    config = _config(form, "sparsity_config", side)
    return Sparsity(*map(config.integer, Sparsity._fields)) if config else None


def scaled_element(form: ir.Form) -> ir.Type:
    """Give the type in which a block-scaled product is computed.

    It has at least 32 bits, since a scale may take an element far out of its own type's range.
    """
    positions = [0, 1]
    for side in SIDES:
        if scaled := scaling(form, side):
            positions += scaled.positions
    elements = [form.result().element, *(form.operand(index).element for index in positions)]
    elements = [e.expressed if isinstance(e, ir.QuantizedType) else e for e in elements]
    parts = [e.element if isinstance(e, ir.ComplexType) else e for e in elements]
    if not any(isinstance(part, ir.FloatType) for part in parts):
        return ir.I64 if max(map(ir.bit_width, parts)) == 64 else ir.I32
    real = ir.F64 if ir.F64 in parts else ir.F32
    return real if parts == elements else ir.ComplexType(real)


def dense_types(form: ir.Form) -> list[ir.TensorType]:
    """Checks both extensions, and returns the types that lhs and rhs stand for."""
    _check_positions(form)
    types = []
    for index, side in enumerate(SIDES):
        type = form.operand(index)
        if scaled := scaling(form, side):
            _check_scaling(form, side, type, scaled)
        if sparse := sparsity(form, side):
            _check_sparsity(form, side, type, sparse)
            type = _dense_type(type, sparse)
        types.append(type)
    return types


def _check_positions(form: ir.Form) -> None:
    for attribute in ("block_scaling_config", "sparsity_config"):
        if attribute in form.attributes and not any(_config(form, attribute, s) for s in SIDES):
            raise Broken("", f"{attribute} must have lhs or rhs")
    named: list[int] = []
    for side in SIDES:
        if scaled := scaling(form, side):
            named += scaled.positions
        if sparse := sparsity(form, side):
            named.append(sparse.idx)
    further = range(2, len(form.operand_types))
    if sorted(named) != list(further):
        raise Broken(
            "",
            f"block_scaling_config and sparsity_config must name each operand after lhs and rhs "
            f"once, which are {show(further)}, but they name {show(named)}",
        )


def _check_scaling(form: ir.Form, side: str, operand: ir.TensorType, scaled: Scaling) -> None:
    scales = form.operand(scaled.scale_idx)
    if scales.rank != operand.rank:
        raise Broken("", f"the scales of {side} must have the rank of {operand}, unlike {scales}")
    if scaled.zero_idx is not None and form.operand(scaled.zero_idx).shape != scales.shape:
        zeros = form.operand(scaled.zero_idx)
        raise Broken("", f"the zero points of {side} must be shaped as {scales}, unlike {zeros}")
    if bool(scaled.strides) != bool(scaled.steps):
        raise Broken("", f"the strides and the steps of {side} must be given together")
    for name in ("strides", "steps", "block_sizes"):
        if values := getattr(scaled, name):
            has_length("", f"{name} of {side}", values, operand.rank)
    at_least("", f"block_sizes of {side}", scaled.block_sizes, 1)
    for dimension, (size, count) in enumerate(zip(operand.shape, scales.shape)):
        if DYNAMIC not in (size, count):
            _check_blocks(f"dimension {dimension} of {side}", size, count, scaled.along(dimension))


def _check_blocks(place: str, size: int, count: int, blocks: Blocks) -> None:
    """`size` elements share `count` scales."""
    block_size, stride, step = blocks
    if block_size is None:
        block_size = size // count if count else 0
        if block_size * count != size:
            raise Broken("", f"{place} has {size} elements, which {count} scales do not divide")
    elif block_size * count < size:
        raise Broken("", f"{place} has {size} elements, more than {count} blocks of {block_size}")
    if stride == 1 or not size:
        return
    if step < 1 or block_size % step or stride % step:
        text = f"the step {step} must divide the block size {block_size} and the stride {stride}"
        raise Broken("", f"in {place}, {text}")
    period = block_size // step * stride
    if size % period:
        raise Broken("", f"{place} has {size} elements, but its blocks repeat every {period}")


def _check_sparsity(form: ir.Form, side: str, operand: ir.TensorType, sparse: Sparsity) -> None:
    if sparse.num_non_zero != 1 or sparse.block_size < 2:
        ratio = f"{sparse.num_non_zero}:{sparse.block_size}"
        raise Broken("", f"the sparsity of {side} must be 1:m with m above 1, not {ratio}")
    if sparse.stride < 1:
        raise Broken("", f"the sparsity of {side} must have a positive stride, not {sparse.stride}")
    dimension_in("", f"the sparse dimension of {side}", sparse.dimension, operand.rank)
    contracting = form.struct("dot_dimension_numbers").integers(f"{side}_contracting_dimensions")
    if sparse.dimension not in contracting:
        raise Broken("", f"the sparse dimension {sparse.dimension} of {side} must be contracted")
    size = operand.shape[sparse.dimension]
    if size != DYNAMIC and size % sparse.stride:
        text = f"has {size} elements, which its stride {sparse.stride} does not divide"
        raise Broken("", f"the sparse dimension of {side} {text}")


def _dense_type(stored: ir.TensorType, sparse: Sparsity) -> ir.TensorType:
    def widened(sizes: tuple[int, ...]) -> list[int]:
        return [
            size * sparse.block_size if dimension == sparse.dimension and size != DYNAMIC else size
            for dimension, size in enumerate(sizes)
        ]

    bounds = widened(stored.bounds) if stored.bounds else None
    return ir.TensorType(widened(stored.shape), stored.element, bounds)
