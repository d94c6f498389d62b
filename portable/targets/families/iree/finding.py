"""Which of the features in features.py a program has."""

from __future__ import annotations

from portable import ir
from portable.ir.entry import entry_of
from portable.models.interface import index_position
from portable.passes.plain import bounds, loop_bounds, loops
from portable.targets.families.iree import features
from portable.targets.families.iree.fusions import FUSIONS
from portable.targets.features import Feature


def of_program(program: ir.Program) -> dict[Feature, list[ir.Form]]:
    """Ops are made and looked at only if the forms leave the question open."""
    found = {feature: fusion.forms_in(program) for feature, fusion in FUSIONS.items()}
    entry = entry_of(program)
    if entry and index_position(program) is not None:
        found[features.PLATFORM_INDEX] = [entry]
    if any(form.name in ("stablehlo.scatter", "stablehlo.gather") for form in program.forms):
        ops = list(program.root.walk())
        found[features.LOOSE_SCATTER] = [op.form for op in ops if bounds.is_loose_scatter(op)]
        found[features.LOOSE_GATHER] = [op.form for op in ops if bounds.is_loose_gather(op)]
    found[features.SHARED_STATE] = loops.sharing_state(program)
    found[features.INNER_BOUND] = loop_bounds.with_computed_bounds(program)
    return {feature: list(dict.fromkeys(forms)) for feature, forms in found.items() if forms}
