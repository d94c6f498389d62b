"""Branches, loops and tuples."""

from __future__ import annotations

from portable.interpreter.machine import Call
from portable.interpreter.registry import kernel
from portable.interpreter.scheduler import Task
from portable.interpreter.values import Value, expect
from portable.ir.arrays import Array


@kernel("if", role="passes")
def if_(call: Call, pred: Array) -> Task:
    return (yield call.enter(0 if pred else 1))


@kernel("case", role="passes")
def case(call: Call, index: Array) -> Task:
    chosen = int(index)
    return (yield call.enter(chosen if 0 <= chosen < len(call.op.regions) else -1))


@kernel("while", role="passes")
def while_(call: Call, *operands: Value) -> Task:
    state, (cond, body) = list(operands), call.op.regions
    # The types need only be compatible, so a dynamic shape may meet a static one.
    stated = {call.form.operand_types, cond.argument_types, body.argument_types}
    stated.add(body.ops[-1].form.operand_types)
    while True:
        if len(stated) > 1:
            expect(state, cond.argument_types)
            expect(state, body.argument_types)
        if not (yield call.enter(0, state))[0]:
            return state
        state = yield call.enter(1, state)


@kernel("optimization_barrier", role="passes")
def optimization_barrier(call: Call, *operands: Value) -> list[Value]:
    return list(operands)


@kernel("tuple", role="passes")
def tuple_(call: Call, *operands: Value) -> Value:
    return operands


@kernel("get_tuple_element", role="passes")
def get_tuple_element(call: Call, operand: Value) -> Value:
    return operand[call.form.integer("index")]
