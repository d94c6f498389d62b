"""The ops of MLIR's `shape` and `tensor` dialects, with which programs compute sizes."""

from __future__ import annotations

import math
from itertools import zip_longest

import numpy as np

from portable import ir
from portable.interpreter.machine import Call
from portable.interpreter.numerics import convert, integers
from portable.interpreter.registry import kernel
from portable.interpreter.scheduler import Task
from portable.interpreter.values import TOKEN, expect, failure, part
from portable.ir.arrays import Array, to_array


def _sizes(call: Call, sizes: object) -> Array:
    return convert(np.array(sizes, np.int64), call.dtype())


@kernel("shape.const_shape", role="passes")
def const_shape(call: Call) -> Array:
    return to_array(call.form.need("shape", ir.DenseAttr))


@kernel("shape.shape_of", role="passes")
def shape_of(call: Call, x: Array) -> Array:
    return _sizes(call, x.shape)


@kernel("shape.num_elements", role="passes")
def num_elements(call: Call, shape: Array) -> Array:
    return _sizes(call, math.prod(integers(shape)))


def _broadcast(*shapes: Array) -> list[int]:
    given = list(map(integers, shapes))
    columns = [set(sizes) - {1} for sizes in zip_longest(*map(reversed, given), fillvalue=1)]
    if any(len(sizes) > 1 for sizes in columns):
        raise failure(f"the shapes {', '.join(map(str, given))} do not broadcast")
    return [max(sizes, default=1) for sizes in reversed(columns)]


@kernel("shape.broadcast", role="passes")
def broadcast(call: Call, *shapes: Array) -> Array:
    return _sizes(call, _broadcast(*shapes))


@kernel("shape.cstr_broadcastable", role="passes")
def cstr_broadcastable(call: Call, *shapes: Array) -> Array:
    _broadcast(*shapes)
    return TOKEN


@kernel("shape.assuming", role="passes")
def assuming(call: Call, witness: Array) -> Task:
    expect([], call.op.regions[0].argument_types)
    return (yield call.enter(0))


def _index(index: Array, size: int) -> int:
    if not 0 <= int(index) < size:
        raise failure(f"the index {int(index)} is not below {size}, or is negative")
    return int(index)


@kernel("tensor.cast", role="passes")
def cast(call: Call, x: Array) -> Array:
    return x


@kernel("tensor.dim", role="passes")
def dim(call: Call, x: Array, index: Array) -> Array:
    return _sizes(call, x.shape[_index(index, x.ndim)])


@kernel("tensor.extract", role="passes")
def extract(call: Call, x: Array, *indices: Array) -> Array:
    return part(x, *map(_index, indices, x.shape))


@kernel("tensor.from_elements", role="passes")
def from_elements(call: Call, *elements: Array) -> Array:
    return np.array(elements, call.dtype()).reshape(call.form.result().shape)
