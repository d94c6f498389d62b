"""The operands that some release of IREE fails on when it sees where they come from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from portable import ir
from portable.passes import matching
from portable.passes.plain import comparisons, constants, loop_results, loops, sort
from portable.passes.plain.barriers import Fault, Places, fusion
from portable.targets.families.iree import features

_PRODUCTS = ("stablehlo.dot", "stablehlo.dot_general")
_INLINED_BYTES = 256
"""IREE copies a constant up to this size into the code that uses it."""
_CONTROL_FLOW = ("stablehlo.while", "stablehlo.case", "stablehlo.if")


def _is_small_product(form: ir.Form) -> bool:
    """Whether it gives at most four rows of four."""
    if form.name not in _PRODUCTS or not form.result().is_static:
        return False
    return form.result().shape[-1:] == (4,) and form.result().size <= 16


def _is_slice(form: ir.Form) -> bool:
    return form.name in ("stablehlo.slice", "stablehlo.dynamic_slice")


def _is_row_or_has_gaps(form: ir.Form) -> bool:
    is_row = _is_slice(form) and form.result().rank > 1 and form.result().shape[0] == 1
    return is_row or _is_slice_with_gaps(form)


def _is_slice_in_one_piece(form: ir.Form) -> bool:
    return _is_slice(form) and not _is_row_or_has_gaps(form)


def _is_slice_with_gaps(form: ir.Form) -> bool:
    """Whether its elements do not lie in one piece in the operand."""
    if not _is_slice(form):
        return False
    sizes, strides = form.result().shape, form.integers("strides", ())
    first = next((axis for axis, size in enumerate(sizes) if size > 1), len(sizes))
    return sizes[first + 1 :] != form.operand().shape[first + 1 :] or max(strides, default=1) > 1


def _is_symbolic_slice(form: ir.Form) -> bool:
    return form.name == "stablehlo.real_dynamic_slice"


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


def _scattered(form: ir.Form) -> Sequence[int]:
    return _updated(form) if form.name == "stablehlo.scatter" else ()


def _small_factors(form: ir.Form) -> Sequence[int]:
    return [position for position in _factors(form) if _would_be_inlined(form.operand(position))]


def _would_be_inlined(type: ir.TensorType) -> bool:
    return type.is_static and type.size * ir.bit_width(type.element) <= 8 * _INLINED_BYTES


def _factors_in_bf16(form: ir.Form) -> Sequence[int]:
    return [n for n in _small_factors(form) if form.operand(n).element is ir.BF16]


def _parts_of_complex(form: ir.Form) -> Sequence[int]:
    is_maker = form.name in ("stablehlo.convert", "stablehlo.complex")
    return range(len(form.operand_types)) if is_maker and _is_complex(form) else ()


def _is_complex(form: ir.Form) -> bool:
    return isinstance(form.result().element, ir.ComplexType)


def _complex_choices(form: ir.Form) -> Sequence[int]:
    return (1, 2) if form.name == "stablehlo.select" and _is_complex(form) else ()


def _complex_selects(forms: Sequence[ir.Form]) -> list[ir.Form]:
    return list(filter(_complex_choices, forms))


def _uniform_complex_choices(module: ir.Op) -> Places:
    for op in module.walk():
        for position in _complex_choices(op.form):
            spread = matching.made_by(op.operands[position], "broadcast_in_dim")
            dense = matching.constant(spread.operands[0] if spread else op.operands[position])
            if dense and dense.is_splat:
                yield op, position


def _reduces_complex(form: ir.Form) -> bool:
    return form.name == "stablehlo.reduce" and _is_complex(form)


def _taken_apart(form: ir.Form) -> Sequence[int]:
    return (0,) if form.name in ("stablehlo.real", "stablehlo.imag") else ()


def _of_constant(takes: Callable[[ir.Form], Sequence[int]]) -> Fault:
    return Fault(lambda forms: list(filter(takes, forms)), partial(constants.taken, takes=takes))


def _products_beside_control_flow(forms: Sequence[ir.Form]) -> list[ir.Form]:
    has_control_flow = any(form.name in _CONTROL_FLOW for form in forms)
    return list(filter(_small_factors, forms)) if has_control_flow else []


def _inner_constant_factors(module: ir.Op) -> Places:
    inner = {op for outer in module.walk() if outer.name in _CONTROL_FLOW for op in outer.walk()}
    return [place for place in constants.taken(module, _small_factors) if place[0] in inner]


def _sorts_of_several(forms: Sequence[ir.Form]) -> list[ir.Form]:
    return [form for form in forms if form.name == "stablehlo.sort" and form.operand_types[1:]]


def _sorted_twice(module: ir.Op) -> Places:
    for op in module.walk():
        for position, operand in enumerate(op.operands if op.name == "stablehlo.sort" else ()):
            if operand in op.operands[:position]:
                yield op, position


def _loops(forms: Sequence[ir.Form]) -> list[ir.Form]:
    return [form for form in forms if form.name == "stablehlo.while"]


def _symbolic_loops(forms: Sequence[ir.Form]) -> list[ir.Form]:
    return [form for form in _loops(forms) if not all(map(matching.is_static, form.result_types))]


# The local ones come last, since the remedies of the others inline.
MENDED_BY_BARRIERS = {
    features.CONSTANT_LOOP: Fault(_loops, constants.loops),
    features.SHARED_IOTA: Fault(_loops, constants.counted_across_loops),
    features.UNUSED_RESULT: Fault(_loops, loop_results.conditions_with_gaps),
    features.SMALL_CHAIN: fusion(_is_small_product, _factors),
    features.SLICE_LOOKUP: fusion(_is_slice_with_gaps, _looked_up),
    features.SLICE_UPDATE: fusion(_is_row_or_has_gaps, _updated),
    features.PIECE_UPDATE: fusion(_is_slice_in_one_piece, _updated),
    features.CONSTANT_UPDATE: _of_constant(_scattered),
    features.REPEATED_KEY: Fault(_sorts_of_several, _sorted_twice),
    features.INNER_FACTOR: Fault(_products_beside_control_flow, _inner_constant_factors),
    features.BF16_FACTOR: _of_constant(_factors_in_bf16),
    features.COMPLEX_CONSTANT: _of_constant(_parts_of_complex),
    features.COMPLEX_CHOICE: Fault(_complex_selects, _uniform_complex_choices),
    features.COMPLEX_SUM: fusion(_reduces_complex, _taken_apart),
    features.UNSIGNED_FACTOR: fusion(_widens_unsigned, _factors_or_integer_filters, is_local=True),
    features.BOOLEAN_FACTOR: fusion(_converts_booleans, _factors_beside_a_vector, is_local=True),
}
# No barrier of symbolic shape compiles, so these need other rewrites or have none.
FAULTS = MENDED_BY_BARRIERS | {
    features.WHOLE_NUMBER: Fault(comparisons.beside_roundings, comparisons.tests_for_whole_numbers),
    features.FOREGONE: Fault(comparisons.of_symbolic_integers, comparisons.foregone),
    features.SORTED_IOTA: Fault(_sorts_of_several, sort.shared_positions),
    features.SLICE_IN_LOOP: Fault(_symbolic_loops, loops.reading_symbolic_slices),
    features.SYMBOLIC_LOOKUP: fusion(_is_symbolic_slice, _looked_up),
    features.SYMBOLIC_UPDATE: fusion(_is_symbolic_slice, _updated),
}
