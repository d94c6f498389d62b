"""CHLO, the client ops that frameworks emit, in terms of StableHLO."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.passes import foreign, pipeline
from portable.passes.chlo import (
    bessel,
    bits,
    broadcasting,
    elementary,
    error_functions,
    gamma_functions,
    structured,
)
from portable.passes.registry import register, register_whole
from portable.passes.rules import Builder, Rules

EXACT = Rules(bits.rules, broadcasting.rules, elementary.exact, structured.rules)
APPROXIMATE = Rules(
    bessel.rules,
    elementary.rules,
    error_functions.rules,
    gamma_functions.rules,
    structured.products,
)
"""Their results may differ in the last digits from those of a runtime's own kernels."""
RULES = Rules(EXACT, APPROXIMATE)


class _Legalizer(Builder):
    def needs_visit(self, form: ir.Form) -> bool:
        return form.dialect == "chlo"

    def keep(self, op: ir.Op) -> Sequence[ir.Value]:
        if op.form.dialect == "chlo":
            raise op.error("pass-failed", "it has no StableHLO equivalent")
        return super().keep(op)


@register("chlo-legalize-to-stablehlo")
def legalize_chlo(module: ir.Op) -> ir.Op:
    """Replace CHLO ops with StableHLO ops."""
    return _Legalizer(RULES).run(foreign.checked(module))


@register_whole("chlo-pre-serialization-pipeline")
def legalize_chlo_and_shapes(program: ir.Program) -> ir.Program:
    """Replace CHLO ops, and then shape computations, with StableHLO ops."""
    return pipeline.run(program, "chlo-legalize-to-stablehlo,shape-legalize-to-stablehlo")
