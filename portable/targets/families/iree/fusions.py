"""The pairs of ops that some release of IREE fails on."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.passes.plain.fusions import Fusion
from portable.targets.families.iree import features

_PRODUCTS = ("stablehlo.dot", "stablehlo.dot_general")


def _is_small_product(form: ir.Form) -> bool:
    """Whether it gives at most four rows of four."""
    if form.name not in _PRODUCTS or not form.result().is_static:
        return False
    return form.result().shape[-1:] == (4,) and form.result().size <= 16


def _is_slice_with_gaps(form: ir.Form) -> bool:
    """Whether its elements do not lie in one piece in the operand."""
    if form.name not in ("stablehlo.slice", "stablehlo.dynamic_slice"):
        return False
    sizes, strides = form.result().shape, form.integers("strides", ())
    first = next((axis for axis, size in enumerate(sizes) if size > 1), len(sizes))
    return sizes[first + 1 :] != form.operand().shape[first + 1 :] or max(strides, default=1) > 1


def _widens_unsigned(form: ir.Form) -> bool:
    if form.name != "stablehlo.convert":
        return False
    old, new = form.operand().element, form.result().element
    return isinstance(old, ir.IntegerType) and old.unsigned and old.width < ir.bit_width(new)


def _converts_booleans(form: ir.Form) -> bool:
    return form.name == "stablehlo.convert" and form.operand().element is ir.I1


def _factors(form: ir.Form) -> Sequence[int]:
    return (0, 1) if form.name in _PRODUCTS else ()


def _factors_beside_a_vector(form: ir.Form) -> Sequence[int]:
    return (0, 1) if form.name in _PRODUCTS and form.result().rank < 2 else ()


def _factors_or_integer_filters(form: ir.Form) -> Sequence[int]:
    if form.name == "stablehlo.convolution" and isinstance(form.result().element, ir.IntegerType):
        return 0, 1
    return _factors(form)


def _looked_up(form: ir.Form) -> Sequence[int]:
    return (0,) if form.name in ("stablehlo.gather", "stablehlo.reverse") else ()


def _updated(form: ir.Form) -> Sequence[int]:
    is_in_place = form.name in ("stablehlo.scatter", "stablehlo.sort")
    return range(len(form.result_types)) if is_in_place else ()


FUSIONS = {
    features.SMALL_CHAIN: Fusion(_is_small_product, _factors),
    features.UNSIGNED_FACTOR: Fusion(_widens_unsigned, _factors_or_integer_filters),
    features.BOOLEAN_FACTOR: Fusion(_converts_booleans, _factors_beside_a_vector),
    features.SLICE_LOOKUP: Fusion(_is_slice_with_gaps, _looked_up),
    features.SLICE_UPDATE: Fusion(_is_slice_with_gaps, _updated),
}
