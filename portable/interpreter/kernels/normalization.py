"""Batch normalization, computed in double precision."""

from __future__ import annotations

from typing import Any

import numpy as np

from portable import ir
from portable.interpreter.machine import Call
from portable.interpreter.numerics import convert, to_double
from portable.interpreter.registry import kernel
from portable.ir.arrays import Array


def _features_last(call: Call, x: Array) -> Array:
    """So that a vector with an entry for each feature broadcasts against it."""
    return np.moveaxis(to_double(x), call.form.integer("feature_index"), -1)


def _results(call: Call, output: Array, *per_feature: Array) -> list[Array]:
    results = [np.moveaxis(output, -1, call.form.integer("feature_index")), *per_feature]
    return [convert(x, call.dtype(index)) for index, x in enumerate(results)]


def _sum(x: Array) -> Any:
    return x.sum(tuple(range(x.ndim - 1)))


def _mean(x: Array) -> Any:
    return _sum(x) / np.prod(x.shape[:-1])


def _deviation(call: Call, variance: Array) -> Any:
    return np.sqrt(to_double(variance) + call.form.need("epsilon", ir.FloatAttr).value)


@kernel("batch_norm_inference")
def batch_norm_inference(
    call: Call, x: Array, scale: Array, offset: Array, mean: Array, variance: Array
) -> list[Array]:
    normalized = (_features_last(call, x) - to_double(mean)) / _deviation(call, variance)
    return _results(call, normalized * to_double(scale) + to_double(offset))


@kernel("batch_norm_training")
def batch_norm_training(call: Call, x: Array, scale: Array, offset: Array) -> list[Array]:
    x = _features_last(call, x)
    mean = _mean(x)
    variance = _mean((x - mean) ** 2)
    normalized = (x - mean) / _deviation(call, variance)
    return _results(call, normalized * to_double(scale) + to_double(offset), mean, variance)


@kernel("batch_norm_grad")
def batch_norm_grad(
    call: Call, x: Array, scale: Array, mean: Array, variance: Array, grad_output: Array
) -> list[Array]:
    deviation, grad = _deviation(call, variance), _features_last(call, grad_output)
    normalized = (_features_last(call, x) - to_double(mean)) / deviation
    centered = grad - _mean(grad) - normalized * _mean(grad * normalized)
    grad_operand = centered * to_double(scale) / deviation
    return _results(call, grad_operand, _sum(grad * normalized), _sum(grad))
