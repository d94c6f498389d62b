"""The Fourier transforms that JAX called out for until 2023. A FlatBuffer describes each."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from portable.formats import flatbuffer
from portable.formats.flatbuffer import Schema
from portable.interpreter.machine import Call
from portable.interpreter.numerics import convert, to_double
from portable.interpreter.registry import kernel
from portable.ir.arrays import Array
from portable.opset.library_decoder import Misread

# The key is the descriptor's kind, and whether it says forward.
_KINDS = {(0, True): "FFT", (0, False): "IFFT", (1, False): "IRFFT", (2, True): "RFFT"}


class Transform(NamedTuple):
    kind: str
    """It is one of StableHLO's, except that an inverse does not divide by its length."""
    axes: tuple[int, ...]
    scale: float | None
    """The dynamic call has an operand for this."""


def described(descriptor: bytes, is_dynamic: bool) -> Transform:
    schema = Schema.beside(__file__, "dynamic_ducc_fft.fbs" if is_dynamic else "ducc_fft.fbs")
    record = flatbuffer.read(
        schema, memoryview(descriptor), lambda why: Misread(f"its descriptor is damaged: {why}")
    )
    kind = _KINDS.get((record["kind"], bool(record["forward"])))
    if kind is None:
        raise Misread("its descriptor names a transform that JAX never asked for")
    return Transform(kind, tuple(record["axes"]), None if is_dynamic else record["scale"])


def _unscaled(call: Call, how: Transform, x: Array) -> Array:
    x, axes = to_double(x), how.axes
    if how.kind == "RFFT":
        return np.fft.rfftn(x, axes=axes)
    if how.kind == "IRFFT":
        return np.fft.irfftn(x, [call.form.result().shape[axis] for axis in axes], axes, "forward")
    return (
        np.fft.fftn(x, axes=axes) if how.kind == "FFT" else np.fft.ifftn(x, None, axes, "forward")
    )


@kernel("@ducc_fft", role="passes")
def ducc_fft(call: Call, descriptor: Array, x: Array) -> Array:
    how = described(descriptor.tobytes(), is_dynamic=False)
    return convert(_unscaled(call, how, x) * np.float64(how.scale), call.dtype())


@kernel("@dynamic_ducc_fft", role="passes")
def dynamic_ducc_fft(
    call: Call, descriptor: Array, x: Array, shape: Array, steps: Array, to: Array, scale: Array
) -> Array:
    """The shape and strides repeat what the types say."""
    how = described(descriptor.tobytes(), is_dynamic=True)
    return convert(_unscaled(call, how, x) * scale, call.dtype())
