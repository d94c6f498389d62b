"""Which of the features in features.py a program has."""

from __future__ import annotations

from portable import ir
from portable.ir.entry import entry_of
from portable.models.interface import index_position
from portable.passes.plain import arguments, bounds, elementwise, loops
from portable.passes.plain.barriers import Compiled
from portable.targets.families.iree import features
from portable.targets.families.iree.faults import FAULTS
from portable.targets.features import Feature


def of_program(program: ir.Program) -> dict[Feature, list[ir.Form]]:
    """Calls are inlined only if the forms leave a question open."""
    compiled = Compiled(program)
    found = {feature: fault.forms_in(compiled) for feature, fault in FAULTS.items()}
    entry = entry_of(program)
    if entry and index_position(program) is not None:
        found[features.PLATFORM_INDEX] = [entry]
    elif entry and arguments.unused(program):
        found[features.UNUSED_ARGUMENT] = [entry]
    if any(form.name == "stablehlo.power" for form in program.forms):
        powers = filter(elementwise.may_raise_negative, program.root.walk())
        found[features.NEGATIVE_BASE] = [op.form for op in powers]
    if any(form.name in ("stablehlo.scatter", "stablehlo.gather") for form in program.forms):
        ops = list(program.root.walk())
        found[features.LOOSE_SCATTER] = [op.form for op in ops if bounds.is_loose_scatter(op)]
        found[features.LOOSE_GATHER] = [op.form for op in ops if bounds.is_loose_gather(op)]
    found[features.SHARED_STATE] = loops.sharing_state(compiled)
    found[features.REPEATED_STATE] = loops.repeating_state(compiled)
    return {feature: list(dict.fromkeys(forms)) for feature, forms in found.items() if forms}
