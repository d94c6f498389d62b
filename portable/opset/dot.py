"""Matrix products."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.opset.compatibility import (
    compatible_shapes,
    compatible_sizes,
    dimensions_of,
    element_of,
    from_dimensions,
    most_specific_dimension,
    shapes_match,
)
from portable.opset.constraints import (
    Broken,
    dimensions_in,
    has_length,
    operands,
    show,
    show_shape,
    unique,
)
from portable.opset.declaration import declare
from portable.opset.quantization import check_product, is_quantized

Dimensions = tuple[int, ...]

DOT_GENERAL = declare(
    "dot_general",
    "lhs rhs:tensor+axis ext_operands*",
    "result:tensor+axis",
    "dot_dimension_numbers:#dot precision_config:[#precision]? algorithm:#dot_algorithm? "
    "block_scaling_config:#block_scaling_config? sparsity_config:#sparsity_config?",
    syntax="<dot_operands> <dot_dimensions>[, precision = $precision_config]?"
    "[, algorithm = $algorithm]? {} : function",
    labels="shape:C12",
    matches=shapes_match,
)


def is_block_scaled(form: ir.Form) -> bool:
    """Tell whether the op is a dot_general that scales lhs or rhs block by block."""
    return form.name == DOT_GENERAL.name and "block_scaling_config" in form.attributes


def is_sparse(form: ir.Form) -> bool:
    """Tell whether the op is a dot_general whose lhs or rhs is stored without its zeros."""
    return form.name == DOT_GENERAL.name and "sparsity_config" in form.attributes


def result_element(form: ir.Form) -> ir.Type:
    """A product may have any element type; without a result to say which, it has that of lhs."""
    return element_of((form.result_types or form.operand_types)[0])


def check_precision(label: str, form: ir.Form) -> None:
    config = form.get("precision_config", ir.ArrayAttr)
    if config and len(config.items) > 2:
        raise Broken(label, f"precision_config has {len(config.items)} entries for two operands")


def free_dimensions(type: ir.TensorType, used: Dimensions) -> Dimensions:
    return tuple([d for d in range(type.rank) if d not in used])


def dimensions(
    lhs: ir.TensorType, rhs: ir.TensorType, numbers: ir.StructAttr
) -> tuple[Dimensions, Dimensions, Dimensions, Dimensions]:
    """Check and return the batching and contracting dimensions of both sides."""
    lhs_batch = numbers.integers("lhs_batching_dimensions")
    rhs_batch = numbers.integers("rhs_batching_dimensions")
    lhs_contracting = numbers.integers("lhs_contracting_dimensions")
    rhs_contracting = numbers.integers("rhs_contracting_dimensions")
    has_length("C1", "rhs_batching_dimensions", rhs_batch, len(lhs_batch))
    has_length("C2", "rhs_contracting_dimensions", rhs_contracting, len(lhs_contracting))
    unique("C3", "the batching and contracting dimensions of lhs", lhs_batch + lhs_contracting)
    unique("C4", "the batching and contracting dimensions of rhs", rhs_batch + rhs_contracting)
    dimensions_in("C5", "lhs_batching_dimensions", lhs_batch, lhs.rank)
    dimensions_in("C6", "lhs_contracting_dimensions", lhs_contracting, lhs.rank)
    dimensions_in("C7", "rhs_batching_dimensions", rhs_batch, rhs.rank)
    dimensions_in("C8", "rhs_contracting_dimensions", rhs_contracting, rhs.rank)
    for label, role, left, right in (
        ("C9", "batching", lhs_batch, rhs_batch),
        ("C10", "contracting", lhs_contracting, rhs_contracting),
    ):
        a, b = [lhs.shape[d] for d in left], [rhs.shape[d] for d in right]
        if not compatible_shapes(a, b):
            sizes = f"{show_shape(a)} in lhs, but {show_shape(b)} in rhs"
            raise Broken(label, f"the {role} dimensions have the sizes {sizes}")
    return lhs_batch, rhs_batch, lhs_contracting, rhs_contracting


@DOT_GENERAL.infers
def _infer_dot_general(form: ir.Form) -> Sequence[ir.Type]:
    lhs, rhs, *further = operands(form)
    if further or is_block_scaled(form) or is_sparse(form):
        from portable.opset.dot_extensions import dense_types

        lhs, rhs = dense_types(form)
    numbers = form.struct("dot_dimension_numbers")
    lhs_batch, rhs_batch, lhs_contracting, rhs_contracting = dimensions(lhs, rhs, numbers)
    left, right, result = dimensions_of(lhs), dimensions_of(rhs), []
    for a, b in zip(lhs_batch, rhs_batch):
        merged = most_specific_dimension(left[a], right[b])
        if merged is None:
            raise Broken("C9", f"a batching dimension of {lhs} or {rhs} exceeds the other's bound")
        result.append(merged)
    result += [left[d] for d in free_dimensions(lhs, lhs_batch + lhs_contracting)]
    result += [right[d] for d in free_dimensions(rhs, rhs_batch + rhs_contracting)]
    return (from_dimensions(result, result_element(form)),)


@DOT_GENERAL.checks
def _check_dot_general(form: ir.Form) -> None:
    check_precision("C11", form)
    config = form.get("precision_config", ir.ArrayAttr)
    if config and "algorithm" in form.attributes:
        precisions = [item.value for item in config.items if isinstance(item, ir.EnumAttr)]
        if set(precisions) - {"DEFAULT"}:
            raise Broken("C21", f"an algorithm needs the DEFAULT precision, not {show(precisions)}")
    if not is_quantized(form):
        return
    rhs = form.operand(1).element
    if isinstance(rhs, ir.QuantizedType):
        if any(rhs.zero_points):
            raise Broken("C15", f"the zero points of rhs must be 0, not {show(rhs.zero_points)}")
        contracting = form.struct("dot_dimension_numbers").integers("rhs_contracting_dimensions")
        if rhs.dimension in contracting:
            raise Broken("C16", f"rhs is quantized along its contracting dimension {rhs.dimension}")
    check_product(form, "C14", "C17", "C18", "C19", "C20")


DOT = declare(
    "dot",
    "lhs rhs:tensor+axis",
    "result:tensor+axis",
    "precision_config:[#precision]?",
    syntax="%*[, precision = $precision_config]? {} : function",
    traits="deprecated",
    matches=shapes_match,
)


@DOT.infers
def _infer_dot(form: ir.Form) -> Sequence[ir.Type]:
    check_precision("", form)
    lhs, rhs = operands(form)
    if lhs.rank not in (1, 2) or rhs.rank not in (1, 2):
        raise Broken("", f"the operands must be vectors or matrices, not {lhs} and {rhs}")
    if not compatible_sizes(lhs.shape[-1], rhs.shape[0]):
        raise Broken("", f"the last dimension of {lhs} does not match the first of {rhs}")
    return (
        from_dimensions(dimensions_of(lhs)[:-1] + dimensions_of(rhs)[1:], result_element(form)),
    )


EINSUM = declare(
    "einsum",
    "lhs rhs",
    "result",
    "einsum_config:string",
    syntax="%*, config = $einsum_config {} : function",
    traits="deprecated",
)
UNARY_EINSUM = declare(
    "unary_einsum",
    "operand",
    "result",
    "einsum_config:string",
    syntax="%*, config = $einsum_config {} : function",
    traits="deprecated",
)
