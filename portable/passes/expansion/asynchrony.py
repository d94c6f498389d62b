"""Asynchronous ops, which the specification lets a runtime perform synchronously."""

from __future__ import annotations

from portable import ir
from portable.versions import Version

SINCE = Version(1, 15)
_START, _DONE = "stablehlo.async_start", "stablehlo.async_done"


def pairs(module: ir.Op) -> set[ir.Op]:
    """Each async_start whose future is only waited for, and its async_done ops."""
    ops = list(module.walk())
    starts = {op for op in ops if op.name == _START and len(op.regions[0].returned) == 1}
    if starts:
        starts.difference_update(v for op in ops if op.name != _DONE for v in op.operands)
    return starts | {op for op in ops if op.name == _DONE and op.operands[0] in starts}
