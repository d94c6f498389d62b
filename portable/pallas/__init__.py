"""Pallas kernels: MLIR of another dialect, inside a custom call.

The other files are imported only for a program that has one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from portable import ir, opset
from portable.errors import warn
from portable.ir.columns import listed_once
from portable.pallas.kinds import KINDS

if TYPE_CHECKING:
    from portable.pallas.embedding import Kernel


def find(program: ir.Tables) -> list[Kernel]:
    """One for each different call of a kernel, a damaged one too."""
    calls = [_holds_kernel(form) for form in program.forms]
    if not any(calls):
        return []
    from portable.pallas.embedding import Kernel

    places = {program.form(op): program.location(op) for op in reversed([*program.select(calls)])}
    counts = Counter(map(program.form, program.select(calls)))
    return [Kernel(form, places[form], count) for form, count in counts.items()]


def without_locations(program: ir.Program) -> ir.Program:
    """Without those inside its kernels."""
    forms = {}
    for kernel in find(program):
        if module := kernel.module:
            bare = ir.Tables(module.forms, module.columns.without_locations(), module.regions)
            forms[kernel.form] = kernel.holding(bare)
        else:
            why = kernel.unread or f"it is damaged: {kernel.damage}"
            warn(f"kernel {kernel.name} keeps its locations: {why}")
    return exchanged(program, forms)


def by_digest(program: ir.Program) -> ir.Program:
    """For comparing: with a digest in place of each kernel, which ignores its locations."""
    return exchanged(program, {kernel.form: kernel.by_digest() for kernel in find(program)})


def exchanged(program: ir.Program, forms: Mapping[ir.Form, ir.Form]) -> ir.Program:
    if not forms:
        return program
    listed, columns = listed_once([forms.get(f, f) for f in program.forms], program.columns)
    tables = ir.Tables(listed, columns, program.regions)
    return opset.verify(tables, trust_other_dialects=program.trusts_other_dialects)


def _holds_kernel(form: ir.Form) -> bool:
    if form.name != "stablehlo.custom_call" or form.string("call_target_name", "") not in KINDS:
        return False
    configs = (form.attributes.get(name) for name in ("backend_config", "mhlo.backend_config"))
    return any(config not in (None, ir.StringAttr(""), ir.NO_ATTRIBUTES) for config in configs)
