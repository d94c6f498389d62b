"""`portable run`: arguments and results in `.npz` files."""

from __future__ import annotations

import argparse
import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from tokenize import TokenError

import numpy as np

from portable import interpreter, ir
from portable.api import destinations, reading, sources
from portable.api.running import interpret
from portable.api.runtime import building, working
from portable.cli import streams, tensors, terminal
from portable.errors import PortableError
from portable.ir.arrays import Array, dtype_of


def run(options: argparse.Namespace) -> int:
    destination = options.outputs and streams.destination(options.outputs, binary=True)
    with terminal.showing_progress():
        data, name = streams.read(options.input)
        with building(name):
            loaded = reading.decode(data, name)
            function = interpreter.entry_function(loaded.columns.ops[0], options.entry)
        with working(options.inputs or name):
            arguments = _arguments(function, options)
        limits = {"max_steps": options.max_steps, "max_memory": options.max_memory}
        results = interpret(loaded.module, arguments, entry=options.entry, **limits)
    if destination:
        archive = io.BytesIO()
        np.savez(archive, *map(_storable, results))
        destinations.write(destination, [archive.getbuffer()])
    else:
        streams.write_text("-", "".join(f"{tensors.spell_block(r)}\n" for r in results))
    return 0


def _arguments(function: ir.Op, options: argparse.Namespace) -> Sequence[Array]:
    if options.seed is not None:
        return interpreter.random_arguments(function, options.seed)
    types = function.regions[0].argument_types
    if options.inputs is None:
        if types:
            reason = f"the function takes ({', '.join(map(str, types))})"
            raise PortableError("bad-arguments", reason, hint="Give --inputs or --seed.")
        return []
    arrays = _in_order(_load(options.inputs), function)
    return list(map(_retyped, arrays, types)) if len(arrays) == len(types) else arrays


def _load(path: str) -> dict[str, Array]:
    data = sources.read(streams.source(path))
    try:
        content = np.load(io.BytesIO(data), allow_pickle=False)
        arrays = {"arr_0": content} if isinstance(content, np.ndarray) else dict(content)
    except (ValueError, OSError, EOFError, zipfile.BadZipFile, zlib.error, TokenError):
        arrays = {}
    if not arrays or not all(isinstance(array, np.ndarray) for array in arrays.values()):
        reason = "this is not an .npz or .npy file of numeric arrays"
        raise PortableError("wrong-format", reason, hint="Write it with numpy.savez(path, a, b).")
    return arrays


def _in_order(arrays: dict[str, Array], function: ir.Op) -> list[Array]:
    """By the arguments' names where they match, by number for arr_0 or arg0, else as stored."""
    places = [argument.location for argument in function.regions[0].arguments]
    names = [place.name for place in places if isinstance(place, ir.NameLoc)]
    if sorted(names) == sorted(arrays):
        return [arrays[name] for name in names]
    if all(re.fullmatch(r"(arr_|arg)[0-9]{1,9}", name) for name in arrays):
        return [arrays[name] for name in sorted(arrays, key=lambda name: (len(name), name))]
    return list(arrays.values())


def _retyped(array: Array, type: ir.Type) -> Array:
    """NumPy saves bfloat16 and the other types that it lacks as raw bytes."""
    if array.dtype.kind == "V" and not array.dtype.names and isinstance(type, ir.TensorType):
        dtype = dtype_of(type.element)
        if dtype.itemsize == array.dtype.itemsize and dtype.isbuiltin != 1:
            return array.view(dtype)
    return array


def _storable(result: Array) -> Array:
    """A type that NumPy lacks is widened, exactly, so that the file opens anywhere."""
    if result.dtype.isbuiltin == 1:
        return result
    return result.astype(np.int8 if "int" in result.dtype.name else np.float32)
