"""The remedies that every family shares. What has none stays, for the gate to name."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir, passes
from portable.opset.library_calls import LIBRARY_CALLS
from portable.passes import channels, expansion
from portable.passes.expansion import plainer
from portable.passes.expansion.expander import Expander
from portable.passes.expansion.step import Step, step
from portable.targets.features import ANY, QUANTIZED, SHARED_CHANNEL, SYMBOLIC, Feature
from portable.targets.remedy import Remedy, Whole

_CALL = Feature("call", ANY)
_LIBRARY_OPS = [Feature("op", f"stablehlo.{name}") for name in ("cholesky", "triangular_solve")]
_AS_FAST = ("fft", "threefry", "lgamma", "digamma")
"""The routines that lose no speed without their kernel."""


@step("custom_call", "the same routine, in the form that the target has")
def _other_form(b: Expander, op: ir.Op) -> Sequence[ir.Value] | None:
    from portable.passes import linalg

    return linalg.other_form(b, op, b.has)


@step("custom_call", "plain StableHLO", may_round=True)
def _without_kernel(b: Expander, op: ir.Op) -> Sequence[ir.Value] | None:
    call = LIBRARY_CALLS.get(op.form.string("call_target_name"))
    return _replaced(b, op) if call and call.routine in _AS_FAST else None


@step("custom_call cholesky triangular_solve", "plain StableHLO, which is slower", may_round=True)
def _without_library(b: Expander, op: ir.Op) -> Sequence[ir.Value] | None:
    return _replaced(b, op)


def _replaced(b: Expander, op: ir.Op) -> Sequence[ir.Value] | None:
    from portable.passes import linalg

    return linalg.replace(b, op, b.has)


def _without_quantized_types(program: ir.Program) -> ir.Program:
    return passes.run(program, "stablehlo-legalize-quant-to-math")


def _for_op(name: str, trait: str, *steps: Step) -> Remedy:
    return Remedy([Feature("op", f"stablehlo.{name}", trait)], steps)


REMEDIES = (
    Remedy([_CALL], [plainer.without_hint, _other_form, _without_kernel, _without_library]),
    Remedy(_LIBRARY_OPS, [_without_library]),
    _for_op("convolution", "window_reversal", plainer.reversed_kernel),
    _for_op("convert", "small_4_bit_matrix", plainer.by_way_of_bytes),
    _for_op("bitcast_convert", "another_width_and_symbolic_shapes", plainer.by_shifts),
    _for_op("optimization_barrier", SYMBOLIC, plainer.without_barrier),
    _for_op("after_all", "no_operands", plainer.as_new_token),
    _for_op("set_dimension_size", "", plainer.without_known_size),
    # What a release reads but cannot run is rewritten as for a version that lacks it.
    Remedy([Feature("op", ANY), Feature("composite", ANY)], expansion.STEPS),
    Remedy(
        [QUANTIZED],
        whole=Whole(_without_quantized_types, "quantized types", "integers", may_round=True),
    ),
    Remedy(
        [SHARED_CHANNEL],
        whole=Whole(channels.separated, "a shared channel", "one for each collective", "after"),
    ),
)
