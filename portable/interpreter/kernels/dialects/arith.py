"""MLIR's `arith` dialect, in which the op says whether an integer has a sign, not the type."""

from __future__ import annotations

import numpy as np

from portable import ir
from portable.interpreter.kernels.elementwise import FUNCTIONS, Function, apply
from portable.interpreter.machine import Call
from portable.interpreter.numerics import bits, convert, kind
from portable.interpreter.registry import kernel
from portable.interpreter.values import failure
from portable.ir.arrays import Array, to_array


def _signed(x: Array) -> Array:
    return -x.astype(np.int8) if kind(x) == "b" else x


# By the StableHLO op that computes the same.
_EQUIVALENTS = {
    "add": "addi addf",
    "and": "andi",
    "divide": "divsi divui divf",
    "maximum": "maxsi maxui maximumf",
    "minimum": "minsi minui minimumf",
    "multiply": "muli mulf",
    "negate": "negf",
    "or": "ori",
    "remainder": "remsi remui remf",
    "subtract": "subi subf",
    "xor": "xori",
}
# By the value of `predicate`.
_PREDICATES: list[tuple[Function, Function]] = [
    *[(holds, _signed) for holds in (np.equal, np.not_equal)],
    *[
        (holds, read)
        for read in (_signed, bits)
        for holds in (np.less, np.less_equal, np.greater, np.greater_equal)
    ],
]


def _register(name: str, function: Function) -> None:
    read = bits if name.endswith("ui") else _signed

    def compute(*operands: Array) -> Array:
        result: Array = function(*map(read, operands))
        return result & 1 if kind(operands[0]) == "b" else result

    kernel(name, role="passes")(lambda call, *operands: apply(compute, operands, call.dtype()))


for _equivalent, _names in _EQUIVALENTS.items():
    for _name in _names.split():
        _register(f"arith.{_name}", FUNCTIONS[_equivalent])


@kernel("arith.cmpi", role="passes")
def cmpi(call: Call, lhs: Array, rhs: Array) -> Array:
    holds, read = _PREDICATES[call.form.integer("predicate")]
    return apply(lambda x, y: holds(read(x), read(y)), [lhs, rhs], call.dtype())


@kernel("arith.select", role="passes")
def select(call: Call, *operands: Array) -> Array:
    return apply(np.where, operands, call.dtype())


@kernel("arith.index_cast", role="passes")
def index_cast(call: Call, x: Array) -> Array:
    return convert(np.asarray(_signed(x)), call.dtype())


@kernel("arith.constant", role="passes")
def constant(call: Call) -> Array:
    value = call.form.attributes["value"]
    if isinstance(value, ir.IntegerAttr | ir.FloatAttr):
        return convert(np.array(value.value), call.dtype())
    if not isinstance(value, ir.DenseAttr):
        raise failure("its value is not a number or a dense tensor")
    return to_array(value)
