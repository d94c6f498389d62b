"""The custom calls that stand for CHLO ops in an export. The ops themselves are legalized."""

from __future__ import annotations

import math

import numpy as np

from portable import ir
from portable.interpreter.kernels.elementwise import apply
from portable.interpreter.machine import Call
from portable.interpreter.numerics import F64, convert, integers, to_double
from portable.interpreter.registry import kernel
from portable.interpreter.sorting import ascending
from portable.interpreter.values import failure
from portable.ir.arrays import Array


@kernel("@mhlo.tan")
def tan(call: Call, x: Array) -> Array:
    return apply(lambda x: np.tan(to_double(x)), [x], call.dtype())


@kernel("@mhlo.erf")
def erf(call: Call, x: Array) -> Array:
    each = np.vectorize(math.erf, [F64])
    return apply(lambda x: each(convert(x, F64)), [x], call.dtype())


def _top_k(call: Call, x: Array, k: int, *, largest: bool = True) -> list[Array]:
    if not x.ndim or not 0 <= k <= x.shape[-1] or len(call.form.result_types) != 2:
        raise failure(f"cannot take the top {k} of the shape {list(x.shape)} as values and indices")
    order = np.argsort(ascending(x, "TOTALORDER", descending=largest), kind="stable")[..., :k]
    return [np.take_along_axis(x, order, -1), convert(order, call.dtype(1))]


@kernel("@mhlo.topk", role="passes")
def top_k(call: Call, x: Array) -> list[Array]:
    options = call.form.replace(attributes=call.form.need("mhlo.attributes", ir.DictAttr))
    return _top_k(call, x, options.integer("k"), largest=bool(options.integer("largest", 1)))


@kernel("@stablehlo.dynamic_top_k", role="passes")
def dynamic_top_k(call: Call, x: Array, k: Array) -> list[Array]:
    return _top_k(call, x, integers(k)[0])
