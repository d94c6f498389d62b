"""The sliding window of convolution, reduce_window and select_and_scatter."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.ir import DYNAMIC
from portable.opset.constraints import Broken, at_least, has_length


def factors(form: ir.Form, name: str, rank: int, length: str, positive: str) -> Sequence[int]:
    """Strides or dilations, checked under the two labels. Absent or empty ones are all 1."""
    values = form.integers(name, ()) or (1,) * rank
    has_length(length, name, values, rank)
    at_least(positive, name, values, 1)
    return values


def padding(form: ir.Form, rank: int, label: str) -> Sequence[int]:
    """Low and high padding of each dimension in turn."""
    dense = form.get("padding", ir.DenseAttr)
    if dense is None or dense.type.shape == (0, 2):
        return (0, 0) * rank
    if dense.type.shape != (rank, 2):
        raise Broken(label, f"padding is a {dense.type}, but its shape must be [{rank}, 2]")
    return dense.integers()


def count_windows(
    shape: Sequence[int],
    window: Sequence[int],
    strides: Sequence[int],
    padding: Sequence[int],
    base_dilations: Sequence[int],
    window_dilations: Sequence[int],
) -> list[int]:
    counts = []
    for d, size in enumerate(shape):
        if DYNAMIC in (size, window[d]):
            counts.append(DYNAMIC)
            continue
        padded = padding[2 * d] + _dilated(size, base_dilations[d]) + padding[2 * d + 1]
        span = _dilated(window[d], window_dilations[d])
        counts.append((padded - span) // strides[d] + 1 if span <= padded else 0)
    return counts


def _dilated(size: int, dilation: int) -> int:
    return size and (size - 1) * dilation + 1
