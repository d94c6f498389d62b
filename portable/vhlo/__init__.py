"""The versioned op set: its frozen history, and the conversions to and from today's ops.

Versioned columns use the same `ir` classes. Their forms have upstream's VHLO names and attributes,
with every default written out. `builtin.module` and the ops of other dialects stay as they are.
"""

from __future__ import annotations

from portable import ir
from portable.versions import Version
from portable.vhlo import history, refusals
from portable.vhlo.forms import LazyForms, fields_of, with_forms
from portable.vhlo.gate import type_name
from portable.vhlo.lowering import Survey, lower, lower_quietly
from portable.vhlo.raising import newer_artifact, unknown_ops, upgrade
from portable.vhlo.refusals import Requirement, lowest
from portable.vhlo.steps import convert, essence

__all__ = [
    "LazyForms",
    "Requirement",
    "blockers",
    "convert",
    "essence",
    "fields_of",
    "history",
    "lower",
    "lower_quietly",
    "lowest",
    "newer_artifact",
    "normal_form",
    "required_version",
    "requirements",
    "type_name",
    "unknown_ops",
    "upgrade",
    "with_forms",
]


def requirements(columns: ir.Columns) -> list[Requirement]:
    """All that raises the required version or cannot be held at all, oldest version first."""
    return Survey(columns).requirements


def blockers(
    columns: ir.Columns, target: Version | None, allow_other_dialects: bool
) -> list[Requirement]:
    """What `lower` would refuse."""
    return refusals.unmet(requirements(columns), target, allow_other_dialects)


def required_version(columns: ir.Columns) -> Version:
    """The lowest target that holds the program, if other dialects may ride along."""
    found = requirements(columns)
    refusals.check(found, None, allow_other_dialects=True)
    return lowest(found)


def normal_form(columns: ir.Columns) -> ir.Columns:
    """The program as a round trip gives it back."""
    return upgrade(lower_quietly(columns), "")
