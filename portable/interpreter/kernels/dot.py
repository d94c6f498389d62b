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
    I64,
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
from portable.opset import dot_extensions
from portable.opset.dot import is_block_scaled
from portable.opset.dot_extensions import SIDES, Scaling, Sparsity

# Up to this many multiplications, a product is summed in index order, which no BLAS promises.
_SMALL = 1 << 16


def matmul(lhs: Array, rhs: Array, dtype: DType) -> Array:
    """Multiply stacks of matrices. Narrow floats accumulate in f32; integers wrap in `dtype`."""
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
    dtype: DType,
) -> Array:
    """Each sequence has an entry for the left and one for the right."""
    matrices, free_shapes = [], []
    for x, batch, summed in zip(operands, batching, contracting):
        free = [d for d in range(x.ndim) if d not in batch and d not in summed]
        sizes = [math.prod(x.shape[d] for d in group) for group in (batch, free, summed)]
        matrices.append(x.transpose([*batch, *free, *summed]).reshape(sizes))
        free_shapes += [x.shape[d] for d in free]
    shape = [operands[0].shape[d] for d in batching[0]] + free_shapes
    call.reserve(shape, traits(dtype).wide.itemsize)
    return matmul(matrices[0], matrices[1].swapaxes(1, 2), dtype).reshape(shape)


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


def _scaled(x: Array, operands: Sequence[Array], scaling: Scaling) -> Array:
    if not x.size:
        return x
    scales = convert(operands[scaling.scale_idx], x.dtype)
    blocks = []
    for axis, (size, count) in enumerate(zip(x.shape, scales.shape)):
        block_size, stride, step = scaling.along(axis)
        period = (block_size or size // count) // step * stride
        places = np.arange(size)
        blocks.append(places // period * (stride // step) + places % stride // step)
    if scaling.zero_idx is not None:
        x = x - convert(operands[scaling.zero_idx], x.dtype)[np.ix_(*blocks)]
    return np.asarray(x * scales[np.ix_(*blocks)])


def _spread(call: Call, stored: Array, indices: Array, sparsity: Sparsity) -> Array:
    """An index that is outside its group selects no slot, so its element is dropped."""
    if indices.shape != stored.shape:
        found = f"{list(indices.shape)}, but their sparse operand {list(stored.shape)}"
        raise failure(f"the indices have the shape {found}")
    axis, stride, group = sparsity.dimension, sparsity.stride, sparsity.block_size
    shape = list(stored.shape)
    shape[axis] *= group
    call.reserve(shape, I64.itemsize)
    if not stored.size:
        return np.zeros(shape, stored.dtype)
    places = np.arange(shape[axis])
    sources = places // (group * stride) * stride + places % stride
    slots = (places // stride % group).reshape(-1, *[1] * (stored.ndim - axis - 1))
    is_kept = convert(indices, I64).take(sources, axis) == slots
    dense: Array = np.where(is_kept, stored.take(sources, axis), stored.dtype.type(0))
    return dense


@kernel("dot_general")
def dot_general(call: Call, *operands: Array) -> Array:
    form, dtype = call.form, call.dtype()
    numbers, algorithm = form.struct("dot_dimension_numbers"), form.get("algorithm", ir.StructAttr)
    if is_block_scaled(form):
        dtype = dtype_of(dot_extensions.scaled_element(form))
    dense = []
    for side, x in zip(SIDES, operands):
        x = _at_precision(x, algorithm, side)
        if scaling := dot_extensions.scaling(form, side):
            call.reserve(x.shape, dtype.itemsize)
            x = _scaled(convert(x, dtype), operands, scaling)
        if sparsity := dot_extensions.sparsity(form, side):
            x = _spread(call, widen(x), operands[sparsity.idx], sparsity)
        dense.append(x)
    batching = [numbers.integers(f"{side}_batching_dimensions") for side in SIDES]
    contracting = [numbers.integers(f"{side}_contracting_dimensions") for side in SIDES]
    return convert(_contract(call, dense, batching, contracting, dtype), call.dtype())


@kernel("dot")
def dot(call: Call, lhs: Array, rhs: Array) -> Array:
    return _contract(call, [lhs, rhs], [(), ()], [[lhs.ndim - 1], [0]], call.dtype())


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
