"""`bind`: arguments become constants."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from portable import ir, models, storage
from portable.api import attributes, calling
from portable.api.module import Module
from portable.api.reading import ModuleLike, model_of
from portable.errors import PortableError, did_you_mean, naming
from portable.formats import weight_files
from portable.interpreter.arguments import as_array
from portable.models import Model
from portable.passes.signatures import with_arguments

Weights: TypeAlias = Mapping[Any, Any] | str | os.PathLike[str]
_NAMES_SHOWN = 40


def bind(module: ModuleLike, arrays: Weights) -> Module:
    """A new module, in which these arguments of the entry function are constants.

    `arrays` maps names or positions to arrays, or is the path of an `.npz` or `.safetensors` file.
    For a model, they are the caller's inputs. An array that can still be written to is copied.
    """
    with naming():
        return Module(bound(model_of(module), arrays, outlives=True))


def bound(model: Model, weights: Weights, outlives: bool = False) -> Model:
    """Unless the model `outlives` the call, it may share the memory of what it is given."""
    given = weights if isinstance(weights, Mapping) else _read(weights, outlives)
    ways = calling.ways_of(model)
    own, way = ways[0], ways[-1]
    types = own.function.regions[0].argument_types
    if len(types) != len(own.parameters) or not own.function.regions[0].ops:
        raise own.function.error("bad-arguments", "it needs a body, and no tuples as arguments")
    feeds = way.interface.feeds if way.interface else None
    slots = {i: i for i in range(len(types))}
    """The program's argument for each of the parameters that it uses."""
    if feeds is not None:
        slots = {int(feed.key): i for i, feed in enumerate(feeds) if feed.source == "input"}
    names = [
        _spellings(own.parameters[slots[i]].names if i in slots else parameter.names)
        for i, parameter in enumerate(way.parameters)
    ]
    constants: dict[int, ir.DenseAttr] = {}
    for position, key in (positions := _positions(list(given), names)).items():
        if position in slots:
            type = types[slots[position]]
            try:
                constants[slots[position]] = _constant(
                    given[key], type, given is not weights, outlives
                )
            except PortableError as error:
                if error.code != "bad-arguments":
                    raise
                raise _refusal(f"{key!r} must be a {type}, but {error.reason}", names) from None
    if not positions:
        return model
    if feeds is not None:
        return models.bound(model, {n: constants.get(slots.get(n, -1)) for n in positions})
    left = {old: new for new, old in enumerate(i for i in range(len(types)) if i not in constants)}
    sources = [constants[i] if i in constants else left[i] for i in range(len(types))]
    program = with_arguments(model.program, sources, [types[i] for i in left])
    return models.bare(model, program)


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


def _spellings(names: Sequence[str]) -> list[str]:
    """A checkpoint has `params['dense']['w']` as `params.dense.w`, `dense/w` or `w`."""
    found = list(names)
    for name in names:
        keys = re.findall(r"[^\[\]'.]+", name) if "[" in name else []
        paths = [path for path in (keys, keys[1:], keys[-1:]) if not "".join(path).isdigit()]
        found += [mark.join(path) for mark in "./" for path in paths if path]
    return found


def _positions(keys: Sequence[Any], names: Sequence[Sequence[str]]) -> dict[int, Any]:
    owners: dict[str, set[int]] = {}
    for position, spellings in enumerate(names):
        for name in spellings:
            owners.setdefault(name, set()).add(position)
    found: dict[int, Any] = {}
    for key in keys:
        matches = owners.get(key, set()) if isinstance(key, str) else set()
        matches = {i for i in matches if names[i][0] == key} or matches
        if not matches and (number := re.fullmatch(r"(?:arr_|%?arg)?([0-9]{1,9})", str(key))):
            matches = {int(number[1])} if int(number[1]) < len(names) else set()
        if len(matches) != 1:
            reason = f"{key!r} names {'several arguments' if matches else 'no argument'}"
            raise _refusal(reason, names, "" if matches else did_you_mean(str(key), owners))
        if (position := matches.pop()) in found:
            reason = f"{found[position]!r} and {key!r} name the same argument"
            raise PortableError("bad-arguments", reason)
        found[position] = key
    return found


def _refusal(reason: str, names: Sequence[Sequence[str]], hint: str = "") -> PortableError:
    known = [f"{i} ({n[0]})" if n else str(i) for i, n in enumerate(names[:_NAMES_SHOWN])]
    listed = ", ".join(known + ["…"] * (len(names) > _NAMES_SHOWN)) or "none"
    return PortableError("bad-arguments", f"{reason}; the arguments are {listed}", hint=hint)


def _constant(value: Any, type: ir.Type, is_stored: bool, outlives: bool) -> ir.DenseAttr:
    if not isinstance(type, ir.TensorType | ir.UnrankedTensorType):
        raise PortableError("bad-arguments", "only a tensor can be a constant")
    if isinstance(value, weight_files.Compressed):
        shape, sample = value.header.shape, np.zeros((), value.header.dtype)
        as_array(np.broadcast_to(calling.retyped(sample, type), shape), type)
        if weight := value.as_weight(ir.TensorType(shape, type.element)):
            return weight
        value = value.array()
    array = as_array(calling.retyped(value, type) if is_stored else value, type)
    return attributes.dense(array, type.element, copy=outlives and not is_stored)
