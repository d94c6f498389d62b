"""The special cases of ops that some release of IREE fails on."""

from __future__ import annotations

from functools import partial

from portable import ir
from portable.targets.traits import Trait, Traits


def _is_symbolic(form: ir.Form) -> bool:
    types = form.operand_types + form.result_types
    return any(isinstance(type, ir.TensorType) and not type.is_static for type in types)


def _scatters_windows(form: ir.Form) -> bool:
    from portable.passes.plain import bounds

    return not bounds.is_of_rows(form)


def _gathers_symbolic_rows(form: ir.Form) -> bool:
    from portable.passes.plain import bounds

    return _is_symbolic(form) and bounds.gathers_rows(form)


def _has_odd_length(form: ir.Form) -> bool:
    return any(length.bit_count() != 1 for length in form.integers("fft_length"))


def _keeps_order(form: ir.Form) -> bool:
    """The order of equal keys shows only in what moves with them."""
    return form.flag("is_stable") and len(form.operand_types) > 1


def _has_fine_keys(form: ir.Form) -> bool:
    return form.operand().element in (ir.F32, ir.F64)


def _reduces_suffixes(form: ir.Form) -> bool:
    """Whether it is a cumulative sum or the like that starts from the end."""
    padding = form.get("padding", ir.DenseAttr)
    if padding is None:
        return False
    amounts, windows = padding.integers(), form.integers("window_dimensions")
    axes = zip(form.operand().shape, windows, amounts[::2], amounts[1::2])
    return any(size == window == high + 1 and low < high for size, window, low, high in axes)


def _widens_unsigned(form: ir.Form) -> bool:
    elements = form.operand(0).element, form.operand(1).element
    unsigned = [each for each in elements if isinstance(each, ir.IntegerType) and each.unsigned]
    return any(element is not form.result().element for element in unsigned)


def _multiplies_symbolic_tensors(has_batch: bool, form: ir.Form) -> bool:
    """IREE reshapes these into matrices, and then cannot compile its own reshape."""
    if not _is_symbolic(form):
        return False
    from portable.passes.plain import products

    batch = form.struct("dot_dimension_numbers").integers("lhs_batching_dimensions")
    return bool(batch) == has_batch and not products.is_of_matrices(form)


def _may_expand(form: ir.Form) -> bool:
    """Whether only the running program can tell if a size of the operand is one."""
    known = form.integers("known_expanding_dimensions", ())
    known += form.integers("known_nonexpanding_dimensions", ())
    sizes = enumerate(form.operand().shape)
    return any(size == ir.DYNAMIC and axis not in known for axis, size in sizes)


def _cuts_or_spreads_symbolic(form: ir.Form) -> bool:
    edges = form.integers("edge_padding_low") + form.integers("edge_padding_high")
    is_plain = min(edges, default=0) >= 0 and not any(form.integers("interior_padding"))
    return _is_symbolic(form) and not is_plain


def _slides_over_symbolic(form: ir.Form) -> bool:
    """Only unpadded pooling of a batch of images, with the channels last, has code of its own."""
    windows, padding = form.integers("window_dimensions"), form.get("padding", ir.DenseAttr)
    is_pooling = (
        len(windows) == 4
        and windows[0] == windows[3] == len(form.result_types) == 1
        and ir.DYNAMIC not in form.operand().shape[1:]
        and not (padding and any(padding.integers()))
    )
    return _is_symbolic(form) and not is_pooling


def _is_unsigned(form: ir.Form) -> bool:
    element = form.operand().element
    return isinstance(element, ir.IntegerType) and element.unsigned


def _sorts_along_symbolic(form: ir.Form) -> bool:
    size = form.operand().shape[form.integer("dimension", -1)]
    return size == ir.DYNAMIC and len(form.operand_types) > 1


def _has_symbolic_groups(form: ir.Form) -> bool:
    return _is_symbolic(form) and form.integer("feature_group_count") > 1


def _leaves_steps_unstated(form: ir.Form) -> bool:
    from portable.passes.plain import products

    return products.leaves_steps_unstated(form)


def _has_long_philox(form: ir.Form) -> bool:
    state = form.operand()
    is_long = state.size * ir.bit_width(state.element) > 128
    return is_long and form.enum("rng_algorithm") != "THREE_FRY"


TRAITS = Traits(
    [
        Trait("partial_windows", "scatter", _scatters_windows),
        Trait("several_operands", "scatter", lambda form: len(form.result_types) > 1),
        Trait("rows_of_symbolic_shapes", "gather", _gathers_symbolic_rows),
        Trait("a_length_that_is_no_power_of_two", "fft", _has_odd_length),
        Trait("several_axes", "fft", lambda form: len(form.integers("fft_length")) > 1),
        Trait("complex_input", "fft", lambda form: form.enum("fft_type") != "RFFT"),
        Trait("stable_order", "sort", lambda form: _keeps_order(form) and not _has_fine_keys(form)),
        Trait("equal_floats", "sort", lambda form: _keeps_order(form) and _has_fine_keys(form)),
        Trait("windows_up_to_the_end", "reduce_window", _reduces_suffixes),
        Trait("narrower_unsigned_operands", "dot dot_general convolution", _widens_unsigned),
        Trait("symbolic_tensors", "dot_general", partial(_multiplies_symbolic_tensors, False)),
        Trait("symbolic_batches", "dot_general", partial(_multiplies_symbolic_tensors, True)),
        Trait("a_symbolic_operand", "dynamic_broadcast_in_dim", _may_expand),
        Trait("symbolic_shapes_beyond_margins", "pad", _cuts_or_spreads_symbolic),
        Trait("symbolic_shapes_beyond_pooling", "reduce_window", _slides_over_symbolic),
        Trait("unsigned_integers", "reverse", _is_unsigned),
        Trait("several_operands_along_a_symbolic_axis", "sort", _sorts_along_symbolic),
        Trait("groups_of_symbolic_shapes", "convolution", _has_symbolic_groups),
        Trait("unit_steps_along_several_axes", "convolution", _leaves_steps_unstated),
        Trait("philox_of_192_bits", "rng_bit_generator", _has_long_philox),
    ]
)
