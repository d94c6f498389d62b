"""Checks the arguments that a function is given.

A tuple stands for its leaves, in order, and a token is an empty array of booleans.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from portable import ir
from portable.errors import PortableError
from portable.interpreter.numerics import DType, convert, traits, widen
from portable.interpreter.values import (
    TOKEN,
    Value,
    as_tensor,
    leaf_types,
    nested,
    read_only,
    shape_fits,
    type_of,
)
from portable.ir.arrays import Array, dtype_of
from portable.ir.locations import describe
from portable.opset.functions import function_type


def _refusal(function: ir.Op, reason: str) -> PortableError:
    hint = f"The signature is @{function.form.string('sym_name')}{function_type(function.form)}."
    return PortableError("bad-arguments", reason, describe(function.location), hint)


def bind(function: ir.Op, args: Iterable[Any]) -> list[Value]:
    """Read-only values for the function's parameters."""
    if not isinstance(args, Iterable) or isinstance(args, str | bytes | Mapping | np.ndarray):
        raise _refusal(function, f"the arguments must be a list, not a {type(args).__name__}")
    inputs, given = function_type(function.form).inputs, list(args)
    types = list(leaf_types(inputs))
    if len(given) != len(types):
        raise _refusal(function, f"expected {len(types)} arguments, got {len(given)}")
    arrays = []
    for index, (argument, expected) in enumerate(zip(given, types)):
        try:
            arrays.append(as_array(argument, expected))
        except PortableError as error:
            reason = f"argument {index} must be a {expected}, but {error.reason}"
            raise _refusal(function, reason) from None
    remaining = iter(arrays)
    return [nested(type, remaining) for type in inputs]


def fits(argument: Any, type: ir.Type) -> bool:
    try:
        as_array(argument, type)
    except PortableError:
        return False
    return True


def as_array(argument: Any, type: ir.Type) -> Array:
    if type is ir.TOKEN and argument is None:
        return TOKEN
    tensor = as_tensor(type)
    dtype = dtype_of(tensor.element)
    try:
        typed = hasattr(argument, "dtype")
        array = np.asarray(argument) if typed else _from_python(argument, dtype)
    except (TypeError, ValueError, OverflowError):
        reason = f"is a {argument.__class__.__name__} that does not convert exactly"
        raise PortableError("bad-arguments", reason) from None
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    if array.dtype != dtype or not shape_fits(array.shape, tensor):
        raise PortableError("bad-arguments", f"is a {type_of(array)}")
    return read_only(array)


def _from_python(numbers: Any, dtype: DType) -> Array:
    """Raises ValueError unless every number keeps its value."""
    exact = np.array(numbers, object)
    if traits(dtype).kind in "iu":
        wrapped = [int(number) % 2**64 for number in exact.ravel()]
        array = convert(np.array(wrapped, np.uint64).reshape(exact.shape), dtype)
    else:
        array = convert(exact.astype(traits(dtype).wide), dtype)
    for given, held in zip(exact.ravel().tolist(), widen(array).ravel().tolist()):
        if given != held and (given == given or held == held):
            raise ValueError(given)
    return array
