"""Padding and sliding windows, which pad, convolution, gather and the windowed reductions share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from portable import ir
from portable.interpreter.machine import Call
from portable.interpreter.values import part
from portable.ir.arrays import Array, to_array


def pad(
    call: Call,
    x: Array,
    value: Array,
    low: Sequence[int],
    high: Sequence[int],
    interior: Sequence[int],
) -> Array:
    """Negative padding cuts elements off."""
    if not (any(low) or any(high) or any(interior)):
        return x
    shape, source, target = [], [], []
    for size, before, after, gap in zip(x.shape, low, high, interior):
        step = gap + 1
        total = max(before + size + max(size - 1, 0) * gap + after, 0)
        first = max(-(before // step), 0)
        count = max(min(size, -((before - total) // step)) - first, 0)
        start = before + first * step
        shape.append(total)
        source.append(slice(first, first + count))
        target.append(slice(start, start + count * step, step))
    call.reserve(shape, x.itemsize)
    result = np.empty(shape, x.dtype)
    result[...] = value
    part(result, *target)[...] = part(x, *source)
    return result


def strided(x: Array, shape: Sequence[int], strides: Sequence[int]) -> Array:
    # The array interface, which as_strided goes through, cannot spell ml_dtypes' types.
    raw = x.view(f"V{x.itemsize}")
    return np.lib.stride_tricks.as_strided(raw, shape, strides, writeable=False).view(x.dtype)


class Window(NamedTuple):
    """Each field has one entry for each of the last dimensions of a tensor."""

    sizes: Sequence[int]
    strides: Sequence[int]
    base_dilations: Sequence[int]
    dilations: Sequence[int]
    padding: Sequence[Sequence[int]]

    @classmethod
    def of(cls, form: ir.Form, sizes: Sequence[int], base_dilations: str, dilations: str) -> Self:
        """From a form, whose attributes for the two dilations have these names."""
        ones, padding = (1,) * len(sizes), form.get("padding", ir.DenseAttr)
        names = ("window_strides", base_dilations, dilations)
        strides, base, window = (form.integers(name, ()) or ones for name in names)
        pairs = to_array(padding).reshape(-1, 2).tolist() if padding else []
        return cls(sizes, strides, base, window, pairs or [[0, 0]] * len(sizes))

    def slide(self, call: Call, x: Array, fill: Array) -> Array:
        """A view of the padded `x`, by leading dimensions, window's position and place in it."""
        lead = x.ndim - len(self.sizes)
        low, high = ([0] * lead + [pair[side] for pair in self.padding] for side in (0, 1))
        x = pad(call, x, fill, low, high, [0] * lead + [d - 1 for d in self.base_dilations])
        counts, outer, inner = [], [], []
        for length, step, size, stride, dilation in zip(
            x.shape[lead:], x.strides[lead:], self.sizes, self.strides, self.dilations
        ):
            span = (size - 1) * dilation + 1 if size else 0
            counts.append((length - span) // stride + 1 if length and length >= span else 0)
            outer.append(step * min(stride, length))
            inner.append(step * min(dilation, length))
        shape = (*x.shape[:lead], *counts, *self.sizes)
        return strided(x, shape, (*x.strides[:lead], *outer, *inner))
