"""Control flow whose course is known."""

from __future__ import annotations

from portable import ir
from portable.passes import matching
from portable.passes.builder import Replacement, Rules
from portable.passes.optimization.folding import Folder

RULES = Rules()


def taken_branch(op: ir.Op) -> ir.Region | None:
    """The branch that an `if` or a `case` on a constant runs."""
    if (selector := matching.splat(op.operands[0])) is None:
        return None
    index = int(selector) if op.name == "stablehlo.case" else int(not selector)
    return op.regions[index if 0 <= index < len(op.regions) else -1]


@RULES("case", "if")
def constant_branch(b: Folder, op: ir.Op) -> Replacement:
    if (taken := taken_branch(op)) is None:
        return None
    dropped = [inner for branch in op.regions if branch is not taken for inner in branch.ops]
    if not all(map(b.effects.is_pure, dropped)):
        return None
    b.block += taken.ops[:-1]
    return taken.returned


@RULES("while")
def loop_that_never_runs(b: Folder, op: ir.Op) -> Replacement:
    never = matching.splat(op.regions[0].returned[0]) == 0
    return op.operands if never and b.effects.is_pure(op) else None
