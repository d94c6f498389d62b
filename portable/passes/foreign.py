"""Ops of other dialects load from an artifact unchecked, but rules rely on their declarations."""

from __future__ import annotations

from portable import ir, opset

_REWRITTEN = ("arith", "chlo", "shape", "tensor")


def checked(module: ir.Op) -> ir.Op:
    if any(op.form.dialect in _REWRITTEN for op in module.walk()):
        opset.verify(ir.flatten(module))
    return module
