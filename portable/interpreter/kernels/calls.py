"""Calls, and the annotations that mean nothing on one device."""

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


@kernel("sdy.named_computation", role="passes")
def named_computation(call: Call, *operands: Value) -> Task:
    return (yield call.enter(0, operands))


@kernel(
    "sdy.data_flow_edge",
    "sdy.propagation_barrier",
    "sdy.reshard",
    "sdy.sharding_constraint",
    "sdy.sharding_group",
    "@LayoutConstraint",
    "@MoveToDevice",
    "@MoveToHost",
    "@Sharding",
    "@annotate_device_placement",
    "@xla.sdy.FuncResultSharding",
    "@xla.sdy.PropagationBarrier",
    "@xla.sdy.ShardingGroup",
    role="passes",
)
def annotation(call: Call, *operands: Value) -> list[Value]:
    return list(operands) if call.form.result_types else []


@kernel("@shape_assertion", role="passes")
def shape_assertion(call: Call, holds: Array, *inputs: Array) -> list[Value]:
    if holds.all():
        return []
    values = {str(i): ", ".join(map(str, integers(x))) for i, x in enumerate(inputs)}
    template = call.form.string("error_message", "a shape assertion does not hold")
    message = re.sub(r"\{(\d+)(?:[,:][^{}]*)?\}", lambda m: values.get(m[1], m[0]), template)
    raise PortableError("shape-assertion", message)
