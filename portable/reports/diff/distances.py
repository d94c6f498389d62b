"""How far a weight has moved."""

from __future__ import annotations

import math

import numpy as np

from portable import ir
from portable.errors import PortableError
from portable.ir.arrays import to_array

_STEP = 1 << 20


def between(a: ir.DenseAttr, b: ir.DenseAttr) -> str:
    """Empty if they are equal, bit for bit."""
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
    wide, bits = np.complex128 if first.dtype.kind == "c" else np.float64, f"V{first.itemsize}"
    with np.errstate(all="ignore"):
        for start in range(0, size, _STEP):
            x, y = (array.flat[start : min(start + _STEP, size)] for array in (first, second))
            changed, old = x.view(bits) != y.view(bits), np.abs(x.astype(wide))
            steps = np.abs(x[changed].astype(wide) - y[changed].astype(wide))
            count += int(changed.sum()) * (first.size // size)
            largest = float(np.maximum(largest, steps.max(initial=0)))
            moved += float(np.square(steps).sum())
            norm += float(np.square(old[np.isfinite(old)]).sum())
    relative = f" ({math.sqrt(moved / norm):.2g} of its norm)" if 0 < norm < math.inf else ""
    return f"{count:,} of {first.size:,} elements moved, by at most {largest:.3g}{relative}" * (
        count > 0
    )
