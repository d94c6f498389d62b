"""How far a weight has moved."""

from __future__ import annotations

import math

import numpy as np

from portable import ir
from portable.errors import PortableError
from portable.ir.arrays import Array, to_array

_STEP = 1 << 20


def between(a: ir.DenseAttr, b: ir.DenseAttr) -> str:
    """How many elements have moved, and how far. It is empty if they are equal, bit for bit."""
    if a.type is not b.type:
        return f"the types are {a.type} and {b.type}"
    try:
        first, second = to_array(a), to_array(b)
    except PortableError as error:
        if error.code != "invalid-type":
            raise
        return ""
    count, largest, moved, norm = 0, 0.0, 0.0, 0.0
    size = 1 if a.is_splat and b.is_splat else first.size
    wide = np.complex128 if first.dtype.kind == "c" else np.float64
    # NumPy compares integers much faster than raw bytes.
    bits = f"u{first.itemsize}" if first.itemsize <= 8 else f"V{first.itemsize}"
    with np.errstate(all="ignore"):
        for start in range(0, size, _STEP):
            x, y = (_piece(array, start, min(start + _STEP, size)) for array in (first, second))
            changed = x.view(bits) != y.view(bits)
            old = np.abs(x.astype(wide))
            steps = np.abs(x[changed].astype(wide) - y[changed].astype(wide))
            count += int(changed.sum()) * (first.size // size)
            largest = float(np.maximum(largest, steps.max(initial=0)))
            moved += float(np.square(steps).sum())
            norm += float(np.square(old[np.isfinite(old)]).sum())
    if not count:
        return ""
    relative = f" ({math.sqrt(moved / norm):.2g} of its norm)" if 0 < norm < math.inf else ""
    return f"{count:,} of {first.size:,} elements moved, by at most {largest:.3g}{relative}"


def _piece(array: Array, start: int, stop: int) -> Array:
    """Some elements in a row, without expanding a splat."""
    flat: Array = array.reshape(-1)[start:stop]
    return np.ascontiguousarray(flat)
