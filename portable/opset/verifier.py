"""Checks a module against the declarations of its ops."""

from __future__ import annotations

import importlib
from collections.abc import Sequence

from portable import ir
from portable.opset.declaration import OPS, OpDef

# Declared in `dialects/`, and imported when a program first uses them.
OTHER_DIALECTS = ("arith", "check", "chlo", "interpreter", "sdy", "shape", "tensor")


def lookup(name: str) -> OpDef | None:
    if name not in OPS and (dialect := name.partition(".")[0]) in OTHER_DIALECTS:
        importlib.import_module(f"portable.opset.dialects.{dialect}")
    return OPS.get(name)


def infer(form: ir.Form, regions: Sequence[ir.Region] = ()) -> Sequence[ir.Type] | None:
    """The result types that the rest of a form implies; None where they must be given."""
    declared = lookup(form.name)
    if declared and declared.infer_with_regions:
        return declared.infer_with_regions(form, regions)
    return declared.infer(form) if declared and declared.infer else None


def verify(columns: ir.Columns, *, trust_other_dialects: bool = False) -> None:
    """Raise an OpError at the first op that is not valid. `columns.ops` must be filled."""
    for op in columns.ops:
        if tuple([value.type for value in op.operands]) != op.form.operand_types:
            raise op.error("structure", "its operands do not have the types that it states")
