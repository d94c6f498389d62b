"""`expand=True`: rewriting for an old target, and telling when that would help."""

from __future__ import annotations

import warnings

from portable import ir, progress, versions, vhlo
from portable.errors import PortableError, PortableWarning
from portable.versions import Version


def expand(columns: ir.Columns, target: Version | None) -> tuple[ir.Columns, list[str]]:
    """The rewritten program, and a line for each kind of rewrite."""
    from portable import passes

    progress.report("expanding")
    root, rewrites = passes.expand(columns.ops[0], (target or versions.MINIMUM).opset)
    return ir.flatten(root), list(map(str, rewrites))


def expand_aloud(columns: ir.Columns, target: Version | None) -> ir.Columns:
    expanded, rewrites = expand(columns, target)
    if rewrites:
        warnings.warn("\n  ".join(["expand rewrote:", *rewrites]), PortableWarning, stacklevel=2)
    return expanded


def staying(
    columns: ir.Columns, target: Version | None, blockers: set[str], allow_other_dialects: bool
) -> set[str]:
    """The names of the blockers that expanding would leave."""
    try:
        expanded, _ = expand(columns, target)
    except PortableError:
        return blockers
    left = {blocker.name for blocker in vhlo.blockers(expanded, target, allow_other_dialects)}
    return left if left <= blockers else blockers  # A new name may be an old blocker, moved.


def hint(columns: ir.Columns, target: Version | None, allow_other_dialects: bool) -> str:
    """For a refusal: what expanding would do about it, if anything."""
    blockers = {blocker.name for blocker in vhlo.blockers(columns, target, allow_other_dialects)}
    if not (left := staying(columns, target, blockers, allow_other_dialects)):
        return "With --expand (expand=True) the program is rewritten to fit."
    if solved := sorted(blockers - left):
        return f"--expand (expand=True) rewrites {', '.join(solved)}, but not the rest."
    return ""
