"""TensorFlow's shapes and tensors, as ours."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from portable import ir, limits
from portable.errors import PortableError
from portable.models import dtypes, messages
from portable.models.saved_model import graphs
from portable.models.saved_model.graph_file import GraphFile, parse

STRING, RESOURCE, VARIANT = 7, 20, 21
Size = int | str | None

# The list in which a tensor without `content` has its elements, or their bits.
_LISTS = {
    "bool": "booleans",
    "float16": "halves",
    "bfloat16": "halves",
    "float32": "floats",
    "float64": "doubles",
    "complex64": "complex_floats",
    "complex128": "complex_doubles",
    "int8": "integers",
    "int16": "integers",
    "int32": "integers",
    "int64": "longs",
    "uint8": "integers",
    "uint16": "integers",
    "uint32": "unsigned_integers",
    "uint64": "unsigned_longs",
    "float8_e5m2": "small_floats",
    "float8_e4m3fn": "small_floats",
}


def dtype_name(code: int) -> str:
    return dtypes.BY_TENSORFLOW[code].name if code in dtypes.BY_TENSORFLOW else f"dtype {code}"


def is_differentiable(name: str) -> bool:
    return isinstance(dtypes.named(name).element, ir.FloatType | ir.ComplexType)


def stored_element(code: int) -> ir.Type | None:
    """Return a dtype's element type, if TensorFlow stores such elements as we do."""
    return dtypes.BY_TENSORFLOW[code].element if dtype_name(code) in _LISTS else None


def sizes_of(shape: Any, with_names: bool) -> tuple[Size, ...] | None:
    """Return None for an unknown rank. A dynamic size is its name, if it has one."""
    if shape.unknown_rank:
        return None
    found: list[Size] = []
    for dimension in shape.dimensions:
        if dimension.size >= 0:
            found.append(dimension.size)
        else:
            found.append(_expression(dimension.name) if with_names and dimension.name else None)
    return tuple(found)


def _expression(name: bytes) -> str | None:
    """Other writers may give a dimension any name."""
    from portable.models import sizes

    try:
        sizes.parse(messages.text(name))
    except PortableError:
        return None
    return messages.text(name)


def agree(first: Sequence[Size] | None, second: Sequence[Size] | None) -> bool:
    """Say whether one array could have both shapes."""
    if first is None or second is None:
        return True
    known = [(a, b) for a, b in zip(first, second) if isinstance(a, int) and isinstance(b, int)]
    return len(first) == len(second) and all(a == b for a, b in known)


def shape_of(sizes: Sequence[Size] | None, with_names: bool = False) -> Any:
    if sizes is None:
        return messages.message("Shape")(unknown_rank=True)
    shape = messages.message("Shape")()
    for size in sizes:
        dimension = shape.dimensions.add(size=size if isinstance(size, int) else -1)
        if with_names and isinstance(size, str):
            dimension.name = size.encode()
    return shape


def is_array(constant: Any) -> bool:
    """Say whether a Const node holds plain numbers."""
    return stored_element(graphs.value(constant, "dtype").type) is not None


def constant_array(file: GraphFile, constant: Any) -> ir.DenseAttr:
    """Return the value of a Const node."""
    tensor = parse("Tensor", graphs.value(constant, "value").tensor)
    element = stored_element(tensor.dtype)
    shape = [dimension.size for dimension in tensor.shape.dimensions]
    if element is None or min(shape, default=0) < 0:
        raise graphs.damaged(f"its constant {messages.text(constant.name)} has no type")
    data = file.view(tensor.content) or _listed_bytes(tensor, element, math.prod(shape))
    try:
        return ir.DenseAttr(ir.TensorType(shape, element), data)
    except PortableError:
        reason = f"its constant {messages.text(constant.name)} is not of its shape"
        raise graphs.damaged(reason) from None


def cast(array: ir.DenseAttr, code: int) -> ir.DenseAttr:
    from portable.ir import arrays

    element = dtypes.BY_TENSORFLOW[code].element
    assert element
    return arrays.from_array(arrays.to_array(array).astype(arrays.dtype_of(element)))


def _listed_bytes(tensor: Any, element: ir.Type, count: int) -> bytes:
    """The last element of a list that is too short repeats, and an empty list means zeros."""
    width = ir.byte_width(element)
    part_width = width // 2 if isinstance(element, ir.ComplexType) else width
    mask = (1 << 8 * part_width) - 1
    parts = getattr(tensor, _LISTS[dtype_name(tensor.dtype)])
    data = b"".join((part & mask).to_bytes(part_width, "little") for part in parts)
    if len(data) <= width:
        return data or bytes(width)
    limits.PROGRAM_BYTES.check(count * width)
    return data + data[-width:] * (count - len(data) // width)
