"""Linear algebra calls of every library. Routines see stacks of matrices, in double precision."""

from __future__ import annotations

import functools
import inspect
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from portable import ir
from portable.interpreter.kernels.library import elimination, reflections, spectra
from portable.interpreter.machine import Call
from portable.interpreter.numerics import convert, kind, to_double, zeros
from portable.interpreter.registry import kernel
from portable.interpreter.values import failure
from portable.ir.arrays import Array
from portable.opset import library_decoder
from portable.opset.library_calls import LIBRARY_CALLS
from portable.opset.library_decoder import CORE_RANKS, Decoded, Slot

_ROUTINES: dict[str, Callable[..., dict[str, Array]]] = {
    "potrf": elimination.potrf,
    "trsm": elimination.trsm,
    "getrf": elimination.getrf,
    "laswp": elimination.laswp,
    "gtsv": elimination.gtsv,
    "lagts": elimination.gtsv,
    "geqrf": reflections.geqrf,
    "geqp3": reflections.geqp3,
    "orgqr": reflections.orgqr,
    "ormqr": reflections.ormqr,
    "gehrd": reflections.gehrd,
    "sytrd": reflections.sytrd,
    "syevd": spectra.syevd,
    "geev": spectra.geev,
    "gees": spectra.gees,
    "gesdd": spectra.gesdd,
    "gesvd": spectra.gesdd,
}


def decoded(call: Call, operands: Sequence[Array]) -> Decoded:
    """Read the call with the shapes that its operands have in this run."""
    arrays = dict(zip(library_decoder.data_places(call.form), operands))
    types = [
        ir.TensorType(arrays[place].shape, type.element)
        if place in arrays and isinstance(type, ir.TensorType)
        else type
        for place, type in enumerate(call.form.operand_types)
    ]

    def number(place: int) -> int | None:
        x = arrays[place]
        return int(x.item()) if x.size == 1 and x.dtype.kind in "biu" else None

    return library_decoder.decode(call.form.replace(operand_types=types), number)


def _from_memory(x: Array, slot: Slot, is_transposed: bool) -> Array:
    """Give what a routine finds in memory: a stack of vectors, or of column-major matrices."""
    rank = CORE_RANKS[slot.name]
    count, core = math.prod(x.shape[:-rank]), x.shape[-rank:]
    if slot.order is None:
        return x.reshape(count, *core)
    stored = x.transpose(slot.order).reshape(count, *(core if is_transposed else core[::-1]))
    return stored.swapaxes(1, rank)


def _to_memory(x: Array, slot: Slot, is_transposed: bool, batch: tuple[int, ...]) -> Array:
    if slot.order is None:
        return x.reshape(batch + x.shape[1:])
    stored = x.swapaxes(1, 2) if x.ndim == 3 else x
    shape = batch + (stored if is_transposed else x).shape[1:]
    return stored.reshape([shape[d] for d in slot.order]).transpose(np.argsort(slot.order).tolist())


def _in_other_terms(found: dict[str, Array], wanted: Sequence[str]) -> dict[str, Array]:
    """Add what some targets give in place of a routine's results."""
    if "wr" in wanted:
        found |= {"wr": found["w"].real, "wi": found["w"].imag}
    if "v" in wanted and "vt" in found:
        found["v"] = reflections.adjoint(found["vt"])
    if "swaps" in wanted:
        found["swaps"] = found["pivots"] - 1
        found |= elimination.laswp(found["swaps"], found["a"].shape[1])
    return found


def run(call: Call, *operands: Array) -> list[Array]:
    how = decoded(call, operands)
    named = dict(zip(how.operands, operands))
    first = next(name for name in ("a", "b", "swaps") if name in named)
    main = named[first]
    batch = main.shape[: -CORE_RANKS[first]]

    given: dict[str, Any] = dict(how.options)
    for name, x in named.items():
        if name in CORE_RANKS:
            stack = _from_memory(x, how.operands[name], how.is_transposed)
            given[name] = stack if kind(stack) == "i" else to_double(stack)
        elif name == "alpha":
            given[name] = x.item()
    if how.declared.routine == "lagts":
        given["epsilon"] = float(np.finfo(main.dtype).eps)
    elif how.declared.routine == "laswp":
        given["length"] = how.results[0].type.shape[-1]
        if given["length"] == ir.DYNAMIC:
            raise failure("nothing gives the length of its result")
    function = _ROUTINES[how.declared.routine]
    found = function(**{name: given[name] for name in _parameters(function) if name in given})
    found = _in_other_terms(found, how.declared.results)

    results = []
    for slot in how.results:
        dtype = call.dtype(slot.place)
        if slot.name in found:
            x = _to_memory(found[slot.name], slot, how.is_transposed, batch)
            results.append(convert(x, dtype))
        else:  # It is a workspace, an `info` with nothing to say, or vectors not asked for.
            sizes = zip(slot.type.shape, main.shape + (0,) * slot.type.rank)
            results.append(zeros(tuple([n if n >= 0 else like for n, like in sizes]), dtype))
    return results


@functools.cache
def _parameters(function: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(function).parameters)


def targets_of(*routines: str) -> list[str]:
    """Name the calls of these routines, as `kernel` takes them."""
    return [f"@{target}" for target, call in LIBRARY_CALLS.items() if call.routine in routines]


kernel(*targets_of(*_ROUTINES), role="passes")(run)
