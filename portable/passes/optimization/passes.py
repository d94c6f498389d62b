"""The passes of the folder and the simplifier."""

from __future__ import annotations

from portable import ir
from portable.passes import dynamism
from portable.passes.optimization import (
    algebra,
    calls,
    control_flow,
    dynamic_shapes,
    empty_tensors,
    folding,
    reductions,
    shapes,
)
from portable.passes.optimization.optimizer import optimize
from portable.passes.registry import Option, register
from portable.passes.rules import Rules

FOLDS = Rules(folding.RULES, control_flow.FOLDS)
SIMPLIFICATIONS = Rules(
    folding.TRIVIAL,
    algebra.RULES,
    shapes.RULES,
    dynamic_shapes.RULES,
    dynamism.CONSTANT_OPERANDS,
    calls.RULES,
    reductions.RULES,
    empty_tensors.RULES,
    control_flow.RULES,
)

_FOLD_FLOAT = Option(
    "fold-float",
    False,
    "also make changes that round differently, or are wrong for NaN, infinity or -0.0",
    alias="optimize-float",
)
_LIMIT = Option(
    "fold-op-element-limit", folding.ELEMENT_LIMIT, "the most elements that a fold reads or makes"
)
_ASSUME_PURE = Option(
    "assume-no-undeclared-side-effects",
    False,
    "treat custom calls, external functions and unknown ops as pure unless they say otherwise",
)


@register("stablehlo-aggressive-folder", _FOLD_FLOAT, _LIMIT, _ASSUME_PURE)
def fold(
    module: ir.Op,
    fold_float: bool,
    fold_op_element_limit: int,
    assume_no_undeclared_side_effects: bool,
) -> ir.Op:
    """Compute ops on constants, and take branches whose condition is constant."""
    assume_pure = assume_no_undeclared_side_effects
    return optimize(module, FOLDS, fold_float, fold_op_element_limit, assume_pure)


@register("stablehlo-aggressive-simplification", _FOLD_FLOAT, _LIMIT)
def simplify(module: ir.Op, fold_float: bool, fold_op_element_limit: int) -> ir.Op:
    """Remove ops that do nothing, merge neighbours, and drop unused results."""
    return optimize(module, SIMPLIFICATIONS, fold_float, fold_op_element_limit, assume_pure=False)


@register("stablehlo-target-independent-optimization", _FOLD_FLOAT, _LIMIT, _ASSUME_PURE)
def fold_and_simplify(
    module: ir.Op,
    fold_float: bool,
    fold_op_element_limit: int,
    assume_no_undeclared_side_effects: bool,
) -> ir.Op:
    """Fold and simplify together, so that each builds on the other."""
    rules, assume_pure = Rules(FOLDS, SIMPLIFICATIONS), assume_no_undeclared_side_effects
    return optimize(module, rules, fold_float, fold_op_element_limit, assume_pure)
