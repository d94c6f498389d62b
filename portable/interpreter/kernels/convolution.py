"""Convolution, as a product of the matrix of windows and the matrix of filters."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from portable.interpreter.kernels.dot import matmul
from portable.interpreter.kernels.dynamism import run_as
from portable.interpreter.machine import Call
from portable.interpreter.numerics import integers, widen, zeros
from portable.interpreter.registry import kernel
from portable.interpreter.windows import Window
from portable.ir.arrays import Array

# The matrix of windows repeats each element many times, so it is made in pieces of about this size.
_PIECE_BYTES = 1 << 25


def _layout(call: Call, tensor: str, first: str, second: str) -> list[int]:
    """The two named dimensions, then the spatial ones."""
    numbers = call.form.struct("dimension_numbers")
    named = [numbers.integer(f"{tensor}_{name}_dimension") for name in (first, second)]
    return [*named, *numbers.integers(f"{tensor}_spatial_dimensions")]


@kernel("convolution")
def convolution(call: Call, lhs: Array, rhs: Array) -> Array:
    form, dtype = call.form, call.dtype()
    if not lhs.size or not rhs.size:
        return zeros(form.result().shape, dtype)
    lhs = widen(lhs).transpose(_layout(call, "input", "batch", "feature"))
    rhs = widen(rhs).transpose(_layout(call, "kernel", "output_feature", "input_feature"))
    reversal = form.integers("window_reversal", ())
    rhs = np.flip(rhs, tuple(2 + d for d, flag in enumerate(reversal) if flag))
    window = Window.of(form, rhs.shape[2:], "lhs_dilation", "rhs_dilation")

    # From here on, both are (group, batch or output feature, input feature, *spatial).
    if (groups := form.integer("batch_group_count")) > 1:
        lhs = lhs.reshape(groups, -1, *lhs.shape[1:])
    else:
        groups = form.integer("feature_group_count")
        lhs = lhs.reshape(lhs.shape[0], groups, -1, *lhs.shape[2:]).swapaxes(0, 1)
    rhs = rhs.reshape(groups, -1, *rhs.shape[1:])

    rank, (batch, features) = len(window.sizes), (lhs.shape[1], rhs.shape[1])
    windows = np.moveaxis(window.slide(call, lhs, np.zeros((), lhs.dtype)), 2, -1)
    positions = windows.shape[2 : 2 + rank]
    filters = np.moveaxis(rhs, (1, 2), (-1, -2)).reshape(groups, -1, features)
    result = np.empty((groups, batch, *positions, features), dtype)
    if result.size:
        _multiply(call, windows, filters, result)
    merged = np.moveaxis(result, 0, -2).reshape(batch, *positions, groups * features)
    order = np.argsort(_layout(call, "output", "batch", "feature"))
    return np.moveaxis(merged, -1, 1).transpose(order)


def _multiply(call: Call, windows: Array, filters: Array, result: Array) -> None:
    """`windows` and `result` begin with the same dimensions: the group, then the rows."""
    rows = result.shape[1:-1]
    if windows.nbytes > _PIECE_BYTES and math.prod(rows) > 1:
        axis = 1 + next(d for d, size in enumerate(rows) if size > 1)
        for pair in zip(np.array_split(windows, 2, axis), np.array_split(result, 2, axis)):
            _multiply(call, pair[0], filters, pair[1])
        return
    call.reserve(windows.shape, windows.itemsize)
    matrix = windows.reshape(len(filters), math.prod(rows), -1)
    result[...] = matmul(matrix, filters, result.dtype).reshape(result.shape)


@kernel("dynamic_conv", role="passes")
def dynamic_conv(call: Call, lhs: Array, rhs: Array, padding: Array) -> Any:
    return run_as(call, "convolution", [lhs, rhs], {"padding": list(map(integers, padding))})
