"""Ops whose meaning is given elsewhere. Other custom calls are with the ops that they resemble."""

from __future__ import annotations

import re

from portable.errors import PortableError
from portable.interpreter.machine import Call
from portable.interpreter.numerics import integers
from portable.interpreter.registry import kernel
from portable.interpreter.scheduler import Task
from portable.interpreter.values import Value
from portable.ir.arrays import Array


@kernel("func.call", role="passes")
def call_(call: Call, *operands: Value) -> Task:
    return (yield call.process.call(call.form.symbol("callee"), operands))


@kernel("composite", role="passes")
def composite(call: Call, *operands: Value) -> Task:
    return (yield call.process.call(call.form.symbol("decomposition"), operands))


@kernel("@shape_assertion", role="passes")
def shape_assertion(call: Call, holds: Array, *inputs: Array) -> list[Value]:
    if holds.all():
        return []
    values = {str(i): ", ".join(map(str, integers(x))) for i, x in enumerate(inputs)}
    template = call.form.string("error_message", "a shape assertion does not hold")
    message = re.sub(r"\{(\d+)(?:[,:][^{}]*)?\}", lambda m: values.get(m[1], m[0]), template)
    raise PortableError("shape-assertion", message)
