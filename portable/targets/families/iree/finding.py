"""Which of the features in features.py a program has."""

from __future__ import annotations

from portable import ir
from portable.ir.entry import entry_of
from portable.models.interface import index_position
from portable.passes.expansion import locations
from portable.passes.plain import arguments, bounds, elements, elementwise, loops
from portable.targets.families.iree import features
from portable.targets.families.iree.faults import FAULTS
from portable.targets.features import Feature

_OF_OPS = {
    features.LOOSE_SCATTER: bounds.is_loose_scatter,
    features.LOOSE_GATHER: bounds.is_loose_gather,
    features.NEGATIVE_BASE: elementwise.may_raise_negative,
    features.INDIRECT_SIZE: elements.is_indirect,
    features.REPEATED_STATE: loops.has_symbolic_twins,
}
_ASKED = {f"stablehlo.{name}" for name in ("scatter", "gather", "power", "while", "dynamic_iota")}


def of_program(program: ir.Program) -> dict[Feature, list[ir.Form]]:
    """Calls are inlined only if the forms leave a question open."""
    found = {feature: fault.forms_in(program) for feature, fault in FAULTS.items()}
    found[features.SHARED_STATE] = loops.sharing_state(program)
    ops = [op for op in program.root.walk() if op.name in _ASKED]
    for feature, is_in in _OF_OPS.items():
        found[feature] = [op.form for op in ops if is_in(op)]
    if locations.has_empty_names(program):
        found[features.EMPTY_NAME] = [program.form(0)]
    entry = entry_of(program)
    if entry and index_position(program) is not None:
        found[features.PLATFORM_INDEX] = [entry]
    elif entry and arguments.unused(program):
        found[features.UNUSED_ARGUMENT] = [entry]
    return {feature: list(dict.fromkeys(forms)) for feature, forms in found.items() if forms}
