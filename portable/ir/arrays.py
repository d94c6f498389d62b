"""Between dense tensors and NumPy. The rest of `ir` works without importing NumPy."""

from __future__ import annotations

import functools
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from portable.errors import PortableError
from portable.ir.dense import DenseAttr
from portable.ir.dtype_names import ELEMENTS, NAMES
from portable.ir.types import (
    IntegerType,
    TensorType,
    Type,
    bit_width,
    storage_type,
)

Array: TypeAlias = NDArray[Any]


@functools.lru_cache(maxsize=256)
def dtype_of(element: Type) -> np.dtype[Any]:
    """Give the dtype that holds an element, or a quantized one's storage."""
    stored = storage_type(element)
    if isinstance(stored, IntegerType) and stored.sign == "s":
        stored = IntegerType(stored.width)
    if (name := NAMES.get(stored)) is None:
        raise PortableError("invalid-type", f"NumPy has no type for {element}")
    if name in np.sctypeDict:
        return np.dtype(name)
    import ml_dtypes

    if not hasattr(ml_dtypes, name):
        reason = f"the installed ml_dtypes has no type for {element}"
        raise PortableError("missing-dependency", reason, hint="Upgrade ml_dtypes.")
    dtype: np.dtype[Any] = np.dtype(getattr(ml_dtypes, name))
    return dtype


def element_of(dtype: np.dtype[Any]) -> Type:
    if (element := ELEMENTS.get(dtype.name)) is None:
        raise PortableError("invalid-type", f"StableHLO has no element type for {dtype}")
    return element


def to_array(dense: DenseAttr) -> Array:
    """Give a read-only view. A splat is broadcast, not expanded."""
    dtype = dtype_of(dense.type.element)
    flat = np.frombuffer(dense.data.toreadonly(), dtype)
    if not np.little_endian:
        flat = flat.byteswap()
    if dense.is_splat:
        return np.broadcast_to(flat.reshape(()), dense.type.shape)
    return flat.reshape(dense.type.shape)


def from_array(array: Array, element: Type | None = None) -> DenseAttr:
    """Converts to `element` where given. May keep a view of `array`, so leave that unchanged."""
    element = element_of(array.dtype) if element is None else element
    type = TensorType(array.shape, element)
    if array.size and not any(array.strides):
        array = array[(slice(1),) * array.ndim]
    flat = np.ascontiguousarray(array, dtype_of(element)).reshape(-1)
    data = (flat if np.little_endian else flat.byteswap()).view(np.uint8)
    if (width := bit_width(element)) < 8:
        data = (data != 0).view(np.uint8) if width == 1 else data & np.uint8((1 << width) - 1)
    owner: object = data
    while isinstance(owner, np.ndarray):
        owner = owner.base
    # The view that it was made from may know when its file has changed.
    if isinstance(owner, memoryview) and owner.c_contiguous and owner.nbytes == data.nbytes > 0:
        return DenseAttr(type, owner)
    return DenseAttr(type, data.data)
