"""A channel of its own for each collective."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from portable import ir, opset
from portable.ir.rewriter import Rewriter
from portable.opset import channels
from portable.passes import pipeline


def separated(program: ir.Program) -> ir.Program:
    """Number the collectives anew, around the channels of `send` and `recv`."""
    taken = {channels.number(form) for form in program.forms if not channels.is_free(form)}
    fresh = (number for number in count(1) if number not in taken)

    class Numbering(Rewriter):
        def rewrite(self, op: ir.Op) -> Sequence[ir.Value] | None:
            if not channels.is_free(op.form):
                return None
            old = op.form.struct("channel_handle")
            new = opset.struct(old.kind, **{**old.fields, "handle": next(fresh)})
            form = op.form.updated({"channel_handle": new})
            return self.keep(ir.Op(form, op.operands, op.regions, op.location))

    return pipeline.finish(Numbering().run(program.root))
