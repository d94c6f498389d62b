"""Element types that NumPy lacks, on their way into a file and out of it."""

from __future__ import annotations

from typing import Any

import numpy as np

from portable import ir
from portable.interpreter.plan import check_type
from portable.ir.arrays import Array, dtype_of

# What `dtype.isbuiltin` is for the types that ml_dtypes adds to NumPy.
_ADDED = 2


def storable(result: Array) -> Array:
    """Widens a type that NumPy lacks, exactly, so that its file opens anywhere."""
    if result.dtype.isbuiltin != _ADDED:
        return result
    return result.astype(np.int8 if "int" in result.dtype.name else np.float32)


def retyped(array: Any, type: ir.Type | None) -> Any:
    """A stored array in an element type that NumPy lacks, if that is what `type` has.

    It may come as the raw bytes that NumPy saves, or widened. Any other array stays as it is.
    """
    if not isinstance(type, ir.TensorType | ir.UnrankedTensorType):
        return array
    if not isinstance(array, np.ndarray):
        return array
    check_type(type)
    dtype = dtype_of(type.element)
    if dtype.isbuiltin != _ADDED or array.dtype.isbuiltin == _ADDED:
        return array
    if is_raw(array.dtype, dtype):
        return array.view(dtype)
    if array.dtype.name not in ("float32", "int8"):
        return array
    wide = array.astype(array.dtype.name, copy=False)  # In this machine's byte order.
    with np.errstate(all="ignore"):
        narrow = wide.astype(dtype)
    return narrow if np.array_equal(storable(narrow), wide, equal_nan=True) else array


def is_raw(stored: np.dtype[Any], wanted: np.dtype[Any]) -> bool:
    """Whether stored elements are, byte for byte, elements of the wanted type."""
    is_untyped = stored.kind == "V" and stored.isbuiltin != _ADDED and not stored.names
    if is_untyped and wanted.isbuiltin == _ADDED:
        return stored.itemsize == wanted.itemsize
    return stored == wanted
