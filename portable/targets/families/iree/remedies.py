"""Which of the general rewrites removes each feature that a release of IREE lacks."""

from __future__ import annotations

from portable import ir
from portable.models.interface import needs_refining
from portable.passes import pipeline
from portable.passes.expansion import locations
from portable.passes.expansion.step import Step
from portable.passes.legalize import deprecated
from portable.passes.plain import (
    arguments,
    comparisons,
    elements,
    elementwise,
    fft,
    gather,
    loops,
    normalization,
    products,
    scatter,
    sort,
    windows,
)
from portable.passes.plain.barriers import compiled
from portable.targets.families.iree import features
from portable.targets.families.iree.faults import MENDED_BY_BARRIERS
from portable.targets.features import Feature
from portable.targets.remedy import Remedy, Whole


def _for_ops(names: str, *steps: Step) -> Remedy:
    """Each name is an op's, and may have a trait after a `+`."""
    return Remedy([Feature("op", *f"stablehlo.{name}".split("+")) for name in names.split()], steps)


def _with_integer_sizes(program: ir.Program) -> ir.Program:
    """PyTorch computes some sizes in f64, in a model that has none of its own."""
    from portable.models.crossing import refinable

    return refinable(program) if needs_refining(program) else program


def _without_empty_names(program: ir.Program) -> ir.Program:
    return pipeline.finish(locations.without_empty_names(program))


def _without_idle_tokens(program: ir.Program) -> ir.Program:
    """A token that is only handed through calls has no use once they are inlined."""
    return pipeline.finish(compiled(program))


_F64 = Feature("type", "f64")
_SCATTERS = [Feature("op", "stablehlo.scatter"), features.LOOSE_SCATTER]
_ROWS = Whole(scatter.in_bounds, "each scatter", "one of rows that stays in bounds")
_CLAMPS = Whole(gather.in_bounds, "the indices of a gather", "clamped ones", "after")
_COPIES = Whole(loops.with_own_state, "a loop's shared state", "a copy", "after")
_SIGNS = Whole(elementwise.powers_of_magnitudes, "a power", "that of the magnitude", "after")
_USES = Whole(arguments.all_used, "an unused argument", "one that seems to be used", "after")
_INTEGERS = Whole(_with_integer_sizes, "the arithmetic on sizes", "integer arithmetic")
_NARROW = Whole(elementwise.with_narrow_constants, "a constant in f64", "one in f32", "after")
_POSITIONS = Whole(sort.with_own_positions, "the positions of an argsort", "a copy", "after")
_ORDER = Whole(comparisons.by_order, "a test for a whole number", "one of order", "after")
_DECIDED = Whole(comparisons.decided, "a comparison with itself", "its result", "after")
_NAMES = Whole(_without_empty_names, "a location with an empty name", "one without", "after")
_TOKENS = Whole(_without_idle_tokens, "a token that orders nothing", "nothing")
_APART = "the same, with a barrier"

REMEDIES = (
    Remedy([_F64], whole=_INTEGERS),
    Remedy([_F64], whole=_NARROW),
    Remedy(_SCATTERS, whole=_ROWS),
    Remedy([features.LOOSE_GATHER], whole=_CLAMPS),
    Remedy([features.SHARED_STATE], whole=_COPIES),
    Remedy([features.SORTED_IOTA], whole=_POSITIONS),
    Remedy([features.NEGATIVE_BASE], whole=_SIGNS),
    Remedy([features.WHOLE_NUMBER], whole=_ORDER),
    Remedy([features.FOREGONE], whole=_DECIDED),
    Remedy([features.EMPTY_NAME], whole=_NAMES),
    Remedy([Feature("op", "stablehlo.create_token")], whole=_TOKENS),
    Remedy([Feature("call", "ApproxTopK")], [sort.exact_top_k]),
    *[
        Remedy([feature], whole=Whole(fault.separated, features.PHRASES[feature], _APART, "after"))
        for feature, fault in MENDED_BY_BARRIERS.items()
    ],
    Remedy([features.UNUSED_ARGUMENT], whole=_USES),
    _for_ops("reverse+unsigned_integers", elementwise.reverse_signed),
    _for_ops("fft", fft.by_matrices),
    _for_ops("sort", sort.without_ties),
    _for_ops("select_and_scatter", windows.select_then_scatter),
    _for_ops("reduce_window+windows_up_to_the_end", windows.backwards),
    _for_ops("dot dot_general convolution", products.widened),
    _for_ops("convolution+unit_steps_along_several_axes", products.with_stated_steps),
    _for_ops("batch_norm_grad", normalization.gradient),
    _for_ops("unary_einsum", Step(deprecated.rules, None, "an einsum")),
    # These keep symbolic shapes symbolic.
    _for_ops(
        "reduce_window+symbolic_shapes_beyond_pooling", windows.padded_first, windows.channels_last
    ),
    _for_ops("dot_general+symbolic_tensors dot_general+symbolic_batches", products.of_matrices),
    _for_ops("gather dynamic_gather", gather.by_elements),
    _for_ops("dynamic_reshape", elements.reshape),
    _for_ops("dynamic_broadcast_in_dim", elements.broadcast),
    _for_ops("dynamic_update_slice", elements.update_slice),
    _for_ops("pad dynamic_pad", elements.pad),
)
