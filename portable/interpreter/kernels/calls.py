"""Ops whose meaning is given elsewhere. Other custom calls are with the ops they stand for."""

from __future__ import annotations

from portable.errors import PortableError
from portable.interpreter.machine import Call
from portable.interpreter.numerics import integers, zeros
from portable.interpreter.registry import kernel
from portable.interpreter.scheduler import Task
from portable.interpreter.values import Value
from portable.ir.arrays import Array
from portable.opset.assertions import assertion_message


@kernel("func.call", role="passes")
def call_(call: Call, *operands: Value) -> Task:
    return (yield call.process.call(call.form.symbol("callee"), operands))


@kernel("composite", role="passes")
def composite(call: Call, *operands: Value) -> Task:
    return (yield call.process.call(call.form.symbol("decomposition"), operands))


@kernel("@AllocateBuffer", role="passes")
def allocate_buffer(call: Call) -> Array:
    """This is JAX's `empty`, whose elements are left open."""
    return zeros(call.form.result().shape, call.dtype())


@kernel("@shape_assertion", role="passes")
def shape_assertion(call: Call, holds: Array, *inputs: Array) -> list[Value]:
    if holds.all():
        return []
    values = [", ".join(map(str, integers(x))) for x in inputs]
    raise PortableError("shape-assertion", assertion_message(call.form, values))
