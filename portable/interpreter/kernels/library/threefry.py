"""The random bits that JAX calls out for on a GPU."""

from __future__ import annotations

from portable.interpreter.kernels.library.lapack import decoded, targets_of
from portable.interpreter.kernels.random import threefry
from portable.interpreter.machine import Call
from portable.interpreter.registry import kernel
from portable.ir.arrays import Array


@kernel(*targets_of("threefry"), role="passes")
def threefry2x32(call: Call, *operands: Array) -> list[Array]:
    decoded(call, operands)
    shape = operands[0].shape
    return [word.reshape(shape) for word in threefry(*[x.ravel() for x in operands[:4]])]
