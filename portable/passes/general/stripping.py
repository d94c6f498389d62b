"""The passes that only take something away."""

from __future__ import annotations

from portable import ir
from portable.passes import cleanup
from portable.passes.registry import register, register_whole


@register("symbol-dce")
def remove_dead_symbols(module: ir.Op) -> ir.Op:
    """Remove the private functions and globals that nothing public refers to."""
    return cleanup.each_module(module, cleanup.remove_uncalled)


@register_whole("strip-debuginfo")
def strip_locations(program: ir.Program) -> ir.Program:
    """Remove source locations."""
    return program.without_locations()
