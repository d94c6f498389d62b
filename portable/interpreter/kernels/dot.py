"""Matrix products."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from portable import ir
from portable.interpreter.kernels.elementwise import keep_bits
from portable.interpreter.machine import Call
from portable.interpreter.numerics import (
    F32,
    F64,
    DType,
    convert,
    kind,
    to_double,
    traits,
    widen,
)
from portable.interpreter.registry import kernel
from portable.interpreter.values import failure
from portable.ir.arrays import Array, dtype_of

# Up to this many multiplications, a product is summed in index order, which no BLAS promises.
_SMALL = 1 << 16


def matmul(lhs: Array, rhs: Array, dtype: DType) -> Array:
    """Of stacks of matrices. Narrow floats accumulate in f32; integers wrap in `dtype`."""
    if traits(dtype).kind in "biu":
        return convert(_integer_matmul(*(widen(convert(x, dtype)) for x in (lhs, rhs))), dtype)
    wide = np.result_type(*[traits(d).wide for d in (lhs.dtype, rhs.dtype, dtype) if _inexact(d)])
    lhs, rhs = (convert(x if _inexact(x.dtype) else convert(x, dtype), wide) for x in (lhs, rhs))
    if 0 < lhs.size * rhs.shape[-1] <= _SMALL:
        products = lhs[..., np.newaxis] * rhs[..., np.newaxis, :, :]
        return convert(np.add.accumulate(products, axis=-2)[..., -1, :] + 0, dtype)
    return convert(_for_blas(lhs) @ _for_blas(rhs), dtype)


def _inexact(dtype: DType) -> bool:
    return traits(dtype).kind in "fc"


def _for_blas(x: Array) -> Array:
    is_dense = x.itemsize in x.strides[-2:] and min(x.strides[-2:]) > 0 and x.flags.aligned
    return x if is_dense else x.copy()


def _integer_matmul(lhs: Array, rhs: Array) -> Array:
    largest = [max(int(x.max(initial=0)), -int(x.min(initial=0))) for x in (lhs, rhs)]
    exact = math.prod(largest) * lhs.shape[-1] < 2**53
    product: Array = (lhs.astype(F64) @ rhs.astype(F64)).astype(np.int64) if exact else lhs @ rhs
    return product


def _contract(
    call: Call,
    operands: Sequence[Array],
    batching: Sequence[Sequence[int]],
    contracting: Sequence[Sequence[int]],
) -> Array:
    """Each argument has an entry for the left and one for the right."""
    matrices, free_shapes = [], []
    for x, batch, summed in zip(operands, batching, contracting):
        free = [d for d in range(x.ndim) if d not in batch and d not in summed]
        sizes = [math.prod(x.shape[d] for d in group) for group in (batch, free, summed)]
        matrices.append(x.transpose([*batch, *free, *summed]).reshape(sizes))
        free_shapes += [x.shape[d] for d in free]
    shape = [operands[0].shape[d] for d in batching[0]] + free_shapes
    call.reserve(shape, traits(call.dtype()).wide.itemsize)
    return matmul(matrices[0], matrices[1].swapaxes(1, 2), call.dtype()).reshape(shape)


def _at_precision(x: Array, algorithm: ir.StructAttr | None, side: str) -> Array:
    """An algorithm that splits its operands into components stands for full precision."""
    if not algorithm or algorithm.integer(f"{side}_component_count") != 1 or kind(x) != "f":
        return x
    precision = algorithm.fields[f"{side}_precision_type"]
    if not isinstance(precision, ir.FloatType) or algorithm.integer("num_primitive_operations") > 1:
        return x
    if precision.name == "tf32":
        return keep_bits(np.atleast_1d(convert(x, F32)), 8, 10).reshape(x.shape)
    return convert(x, dtype_of(precision))


@kernel("dot_general")
def dot_general(call: Call, lhs: Array, rhs: Array) -> Array:
    numbers, sides = call.form.struct("dot_dimension_numbers"), ("lhs", "rhs")
    algorithm = call.form.get("algorithm", ir.StructAttr)
    return _contract(
        call,
        [_at_precision(x, algorithm, side) for x, side in zip((lhs, rhs), sides)],
        [numbers.integers(f"{side}_batching_dimensions") for side in sides],
        [numbers.integers(f"{side}_contracting_dimensions") for side in sides],
    )


@kernel("dot")
def dot(call: Call, lhs: Array, rhs: Array) -> Array:
    return _contract(call, [lhs, rhs], [(), ()], [[lhs.ndim - 1], [0]])


@kernel("einsum", "unary_einsum")
def einsum(call: Call, *operands: Array) -> Array:
    config, dtype = call.form.string("einsum_config"), call.dtype()
    inputs = [to_double(x) if _inexact(dtype) else widen(convert(x, dtype)) for x in operands]
    # The unary op's configuration may keep the comma of an absent scalar operand.
    subscripts = config.removeprefix(",") if len(operands) == 1 else config
    result = np.asarray(np.einsum(subscripts, *inputs, optimize=_inexact(dtype)))
    if call.form.result().is_static and result.shape != call.form.result().shape:
        raise failure(f"'{config}' gives the shape {list(result.shape)}, not {call.form.type}")
    return convert(result, dtype)
