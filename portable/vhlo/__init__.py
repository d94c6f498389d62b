"""The versioned op set: its frozen history, and the conversions to and from today's ops.

Versioned forms use the same types and attributes as today's. They have upstream's VHLO names and
attributes, with every default written out. `builtin.module` and the ops of other dialects stay
as they are.
"""

from __future__ import annotations

from portable import host, ir
from portable.versions import Version
from portable.vhlo import agreement, history, refusals
from portable.vhlo.forms import Versioned
from portable.vhlo.lowering import Lowering, lower, lower_quietly
from portable.vhlo.needs import type_name
from portable.vhlo.raising import newer_artifact, unknown_ops, upgrade, written_for
from portable.vhlo.refusals import Requirement, lowest
from portable.vhlo.steps import convert, essence

__all__ = [
    "Lowering",
    "Requirement",
    "Versioned",
    "convert",
    "essence",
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
    "written_for",
]

agreement.check()


@host.step
def requirements(tables: ir.Tables) -> list[Requirement]:
    """List all that raises the required version or cannot be held at all, oldest first."""
    return Lowering(tables).requirements


def required_version(tables: ir.Tables) -> Version:
    """Find the lowest target that holds the program, if other dialects may ride along."""
    found = requirements(tables)
    refusals.check(found, None, allow_other_dialects=True)
    return lowest(found)


def normal_form(tables: ir.Tables) -> ir.Tables:
    """Give the program as a round trip would give it back."""
    return upgrade(lower_quietly(tables), "")
