"""Reading and writing a box within a tensor."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from portable.interpreter.kernels.dynamism import run_as
from portable.interpreter.machine import Call
from portable.interpreter.numerics import integers
from portable.interpreter.registry import kernel
from portable.interpreter.values import part
from portable.ir.arrays import Array


@kernel("slice", role="moves")
def static_slice(call: Call, x: Array) -> Array:
    bounds = map(call.form.integers, ("start_indices", "limit_indices", "strides"))
    return part(x, *map(slice, *bounds))


def _box(x: Array, starts: Sequence[Array], sizes: Sequence[int]) -> list[slice]:
    """Moved as far as it takes to lie within `x`."""
    firsts = [max(min(integers(i)[0], n - size), 0) for i, n, size in zip(starts, x.shape, sizes)]
    return [slice(first, first + size) for first, size in zip(firsts, sizes)]


@kernel("dynamic_slice", role="moves")
def dynamic_slice(call: Call, x: Array, *starts: Array) -> Array:
    return part(x, *_box(x, starts, call.form.integers("slice_sizes")))


@kernel("dynamic_update_slice", role="moves")
def dynamic_update_slice(call: Call, x: Array, update: Array, *starts: Array) -> Array:
    result = x.copy()
    part(result, *_box(x, starts, update.shape))[...] = update
    return result


@kernel("real_dynamic_slice", role="passes")
def real_dynamic_slice(call: Call, x: Array, *bounds: Array) -> Any:
    names = ("start_indices", "limit_indices", "strides")
    return run_as(call, "slice", [x], dict(zip(names, map(integers, bounds))))
