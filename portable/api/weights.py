"""`bind`: arguments become constants."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, TypeAlias

from portable import ir, models, storage
from portable.api import attributes, calling
from portable.api.calling import Way
from portable.api.matching import Names, flattened, match_some
from portable.api.module import Module
from portable.api.reading import ModuleLike, model_of
from portable.api.stored_arrays import is_raw, retyped
from portable.errors import PortableError, naming
from portable.formats import weight_files
from portable.interpreter.arguments import as_array
from portable.interpreter.plan import check_type
from portable.interpreter.values import shape_fits
from portable.ir.arrays import dtype_of
from portable.models import Model

Weights: TypeAlias = Mapping[Any, Any] | str | os.PathLike[str]


def bind(module: ModuleLike, arrays: Weights) -> Module:
    """A new module, in which these arguments of the entry function are constants.

    `arrays` maps names or positions to arrays, which may be nested, or is the path of an `.npz` or
    `.safetensors` file. For a model, they are the caller's inputs. An array that can still be
    written to is copied.
    """
    with naming():
        return Module(bound(model_of(module), arrays, outlives=True))


def bound(model: Model, weights: Weights, outlives: bool = False) -> Model:
    """Unless the model `outlives` the call, it may share the memory of what it is given."""
    way = calling.ways_of(model)[0]
    body = way.function.regions[0]
    if len(body.arguments) != len(way.feeds) or not body.ops:
        raise way.function.error("bad-arguments", "it needs a body, and no tuples as arguments")
    model.traced(0)  # It is refused if its framework's own ops take the inputs.
    return models.bound(model, _constants(way, weights, outlives))


def _constants(way: Way, weights: Weights, outlives: bool) -> dict[int, ir.DenseAttr | None]:
    """The constant for each position that is given, or None for an unused one of unknown type."""
    names = Names(way.parameters)
    is_stored = not isinstance(weights, Mapping)
    given = flattened(weights if isinstance(weights, Mapping) else _read(weights, outlives), names)
    found: dict[int, ir.DenseAttr | None] = {}
    for position, key in match_some(given, names).items():
        parameter = way.parameters[position]
        if parameter.type is None:
            found[position] = None
            continue
        try:
            found[position] = _constant(given[key], parameter.type, is_stored, outlives)
        except PortableError as error:
            if error.code != "bad-arguments":
                raise
            raise names.refusal(f"{key!r} must be a {parameter.type}, but {error.reason}") from None
    return found


def _read(path: Any, outlives: bool) -> Mapping[str, Any]:
    if not isinstance(path, str | os.PathLike):
        reason = f"weights are a dictionary of arrays or a file's path, not {type(path).__name__}"
        raise PortableError("bad-option", reason)
    with naming(storage.name_of(path)):
        data = storage.read(path)
        data = storage.detached(data) if outlives else data
        if storage.suffix_of(path) == ".safetensors":
            return weight_files.read_safetensors(os.fspath(path), data)
        return weight_files.read_npz(data)


def _constant(value: Any, type: ir.Type, is_stored: bool, outlives: bool) -> ir.DenseAttr:
    if not isinstance(type, ir.TensorType | ir.UnrankedTensorType):
        raise PortableError("bad-arguments", "only a tensor can be a constant")
    if isinstance(value, weight_files.Compressed):
        check_type(type)
        header = value.header
        if is_raw(header.dtype, dtype_of(type.element)) and shape_fits(header.shape, type):
            weight = value.as_weight(ir.TensorType(header.shape, type.element))
            if weight:
                return weight
        value = value.array()
    array = as_array(retyped(value, type) if is_stored else value, type)
    return attributes.dense(array, type.element, copy=outlives and not is_stored)
