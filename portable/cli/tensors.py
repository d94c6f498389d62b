"""Tensors on the command line, spelled as upstream's interpreter spells them."""

from __future__ import annotations

import math
from itertools import takewhile

import numpy as np

from portable import ir, limits
from portable.errors import PortableError, naming
from portable.formats import text
from portable.formats.text import decimals
from portable.ir import arrays
from portable.ir.arrays import Array

_MOST_EMPTY_ROWS = 1024


def parse_arguments(spelled: str) -> list[Array]:
    hint = "For example: --args='[dense<1> : tensor<2xi32>, dense<0.5> : tensor<f32>]'"
    try:
        with naming():
            listed = text.parse_attribute(spelled or "[]")
    except PortableError as error:
        raise PortableError("bad-arguments", error.reason, "--args", hint, error.excerpt) from None
    if isinstance(listed, ir.ArrayAttr):
        tensors = [item for item in listed.items if isinstance(item, ir.DenseAttr)]
        if len(tensors) == len(listed.items):
            return list(map(arrays.to_array, tensors))
    raise PortableError("bad-arguments", "expected a list of dense tensors", "--args", hint)


def spell_dense(result: Array) -> str:
    return text.print_attribute(arrays.from_array(result))


def spell_block(result: Array) -> str:
    type = ir.TensorType(result.shape, arrays.element_of(result.dtype))
    if not result.size and math.prod(takewhile(bool, result.shape)) > _MOST_EMPTY_ROWS:
        result = result.reshape(0)
    limits.TEXT_BYTES.check(result.size * (3 if isinstance(type.element, ir.IntegerType) else 10))
    items, separator = _scalars(result.ravel(), type.element), ", "
    # From the last dimension to the first, each list becomes an item of the next.
    for depth in range(result.ndim, 0, -1):
        size, count = result.shape[depth - 1], math.prod(result.shape[: depth - 1])
        indent = "\n" + "  " * depth
        end = indent + "]" if size and depth < result.ndim else "]"
        rows = (separator.join(items[i * size : (i + 1) * size]) for i in range(count))
        items, separator = [f"{indent}[{row}{end}" for row in rows], ","
    ending = "\n" if result.ndim else ""
    return f"{type} {{{items[0]}{ending}}}"


def _scalars(x: Array, element: ir.Type) -> list[str]:
    if isinstance(element, ir.ComplexType):
        parts = (_scalars(part, element.element) for part in (x.real, x.imag))
        return list(map("[{}, {}]".format, *parts))
    if isinstance(element, ir.FloatType):
        bits, places = np.unique(x.view(f"u{x.itemsize}"), return_inverse=True)
        spelled: list[str] = decimals.spell(bits.view(x.dtype), element.format)[places].tolist()
        return spelled
    if element is ir.I1:
        return ["true" if value else "false" for value in x.tolist()]
    return list(map(str, x.tolist()))
