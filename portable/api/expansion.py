"""`expand=True`: rewriting for an old target, and telling when that would help."""

from __future__ import annotations

import warnings

from portable import ir, opset, progress, versions, vhlo
from portable.errors import PortableError, PortableWarning
from portable.versions import Version

HINT = "With --expand (expand=True) it is rewritten to fit."


def expand(columns: ir.Columns, target: Version | None) -> tuple[ir.Columns, list[str]]:
    """The rewritten program, and a line for each kind of rewrite."""
    from portable import passes

    progress.report("expanding")
    root, rewrites = passes.expand(columns.ops[0], (target or versions.MINIMUM).opset)
    expanded = ir.flatten(root)
    opset.verify(expanded, trust_other_dialects=True)
    return expanded, list(map(str, rewrites))


def expand_aloud(columns: ir.Columns, target: Version | None) -> ir.Columns:
    expanded, rewrites = expand(columns, target)
    if rewrites:
        warnings.warn("\n  ".join(["expand rewrote:", *rewrites]), PortableWarning, stacklevel=2)
    return expanded


def would_fit(columns: ir.Columns, target: Version | None, allow_other_dialects: bool) -> bool:
    try:
        expanded, _ = expand(columns, target)
    except PortableError:
        return False
    return not vhlo.blockers(expanded, target, allow_other_dialects)
