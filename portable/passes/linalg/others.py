"""The library calls that are not linear algebra: random bits, gamma functions and transforms."""

from __future__ import annotations

import math
from collections.abc import Callable

from portable import ir
from portable.opset.library_decoder import Misread
from portable.passes import matching
from portable.passes.chlo import gamma_functions
from portable.passes.linalg.calls import Call, Results
from portable.passes.tensor import Tensor, full

_ROTATIONS = ((13, 15, 26, 6), (17, 29, 16, 24))
_PARITY = 0x1BD11BDA


def threefry(call: Call) -> Results:
    """This is ThreeFry-2x32 with 20 rounds."""
    key0, key1, x, y = (call.operands[name] for name in ("key0", "key1", "x0", "x1"))
    keys = [key0, key1, key0 ^ key1 ^ _PARITY]
    x, y = x + key0, y + key1
    for turn in range(1, 6):
        for bits in _ROTATIONS[(turn - 1) % 2]:
            x += y
            y = (y << bits | y >> (32 - bits)) ^ x
        x, y = x + keys[turn % 3], y + keys[(turn + 1) % 3] + turn
    return {"x0": x, "x1": y}


def gamma(call: Call) -> Results:
    x = call.main
    formula = gamma_functions.lgamma if call.routine == "lgamma" else gamma_functions.digamma
    wide = x.to(ir.F32) if ir.bit_width(x.element) < 32 else x
    return {"x": formula(wide).to(x.element)}


def fft(call: Call) -> Results | None:
    """StableHLO transforms up to three last axes, whose lengths are static."""
    from portable.interpreter.kernels.library import fourier  # It brings NumPy with it.

    x, type = call.main, call.decoded.results[0].type
    descriptor = matching.constant(call.operands["descriptor"].value)
    if descriptor is None or descriptor.is_splat:
        return None
    try:
        how = fourier.described(bytes(descriptor.data), is_dynamic="scale" in call.operands)
    except Misread:
        return None
    count = len(how.axes)
    lengths = (type if how.kind == "IRFFT" else x.value.tensor).shape[-count:]
    are_last = how.axes == tuple(range(x.rank - count, x.rank))
    if not are_last or not 1 <= count <= 3 or ir.DYNAMIC in lengths:
        return None
    y = Tensor(x.b, x.b.op("fft", x.value, type=type, fft_type=how.kind, fft_length=lengths))

    # StableHLO's inverse transforms divide by their length, and the library's only by `scale`.
    undone = math.prod(lengths) if how.kind.startswith("I") else 1
    if how.scale is None:
        return {"x": y * (call.operands["scale"].reshape().to(y.real_element) * undone)}
    if math.isclose(how.scale * undone, 1, rel_tol=1e-14):
        return {"x": y}
    return {"x": y * full(x.b, [], how.scale * undone, y.real_element)}


ROUTINES: dict[str, Callable[[Call], Results | None]] = {
    "threefry": threefry,
    "lgamma": gamma,
    "digamma": gamma,
    "fft": fft,
}
