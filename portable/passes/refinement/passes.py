"""The passes that take a program towards static shapes, one step each."""

from __future__ import annotations

from portable import ir
from portable.passes import cleanup, dynamism
from portable.passes.refinement import arguments, assertions, refiner
from portable.passes.refinement.calls import Specializer
from portable.passes.registry import Option, register
from portable.passes.rules import Builder, Rules

CANONICAL = Rules(dynamism.CONSTANT_OPERANDS, dynamism.SHAPED_CUSTOM_CALLS)


@register(
    "stablehlo-refine-arguments",
    Option("types", "", "a type for each argument, separated by commas"),
)
def refine_arguments(module: ir.Op, types: str) -> ir.Op:
    """Give the entry function's arguments more specific types."""
    return arguments.refine_arguments(module, types)


@register("stablehlo-refine-shapes")
def refine_shapes(module: ir.Op) -> ir.Op:
    """Push static shapes through the program, and compute the sizes that are known."""
    refined = Specializer(module, refiner.RULES, thorough=False).run()
    return cleanup.merge_constants(cleanup.remove_dead(refined))


@register("stablehlo-canonicalize-dynamism")
def canonicalize_dynamism(module: ir.Op) -> ir.Op:
    """Replace dynamic ops whose sizes are known by their static counterparts."""
    return cleanup.remove_dead(Builder(CANONICAL).run(module))


@register(
    "stablehlo-check-shape-assertions",
    Option("enable-shape-assertions", True, "if false, drop the assertions unchecked"),
)
def check_shape_assertions(module: ir.Op, enable_shape_assertions: bool) -> ir.Op:
    """Remove the shape assertions that hold, and fail with the message of one that does not."""
    checks = Rules(assertions.CHECK_CONSTANT, assertions.REFUSE_OTHERS)
    return Builder(checks if enable_shape_assertions else assertions.DROP).run(module)
