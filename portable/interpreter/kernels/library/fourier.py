"""The Fourier transforms that JAX called out for until 2023. A FlatBuffer describes each."""

from __future__ import annotations

import numpy as np

from portable.formats import flatbuffer
from portable.formats.flatbuffer import Record, Schema
from portable.interpreter.machine import Call
from portable.interpreter.numerics import F64, convert, to_double
from portable.interpreter.registry import kernel
from portable.interpreter.values import failure
from portable.ir.arrays import Array

_TO_REAL, _FROM_REAL = 1, 2


def _described(schema_file: str, descriptor: Array) -> Record:
    schema = Schema.beside(__file__, schema_file)
    data = memoryview(descriptor.tobytes())
    return flatbuffer.read(schema, data, lambda why: failure(f"its descriptor is damaged: {why}"))


def _transform(call: Call, how: Record, x: Array, scale: Array) -> Array:
    x, axes = to_double(x), list(how["axes"])
    if how["kind"] == _FROM_REAL:
        y: Array = np.fft.rfftn(x, axes=axes)
    elif how["kind"] == _TO_REAL:
        y = np.fft.irfftn(x, [call.form.result().shape[axis] for axis in axes], axes, "forward")
    else:
        y = np.fft.fftn(x, axes=axes) if how["forward"] else np.fft.ifftn(x, None, axes, "forward")
    return convert(y * scale, call.dtype())


@kernel("@ducc_fft", role="passes")
def ducc_fft(call: Call, descriptor: Array, x: Array) -> Array:
    how = _described("ducc_fft.fbs", descriptor)
    return _transform(call, how, x, np.array(how["scale"], F64))


@kernel("@dynamic_ducc_fft", role="passes")
def dynamic_ducc_fft(
    call: Call, descriptor: Array, x: Array, shape: Array, steps: Array, to: Array, scale: Array
) -> Array:
    """The shape and strides repeat what the types say."""
    return _transform(call, _described("dynamic_ducc_fft.fbs", descriptor), x, scale)
