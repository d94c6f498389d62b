"""Reads a library call of any form into one form, for the interpreter and the rewrites alike."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from portable import ir
from portable.errors import PortableError
from portable.opset import library_calls
from portable.opset.compatibility import compatible_shapes, compatible_sizes
from portable.opset.library_calls import ELEMENTS, LIBRARY_CALLS, OLDER_CHOICES, LibraryCall

CORE_RANKS = {
    **dict.fromkeys(("a", "b", "u", "v", "vt", "vl", "vr", "vs"), 2),
    **dict.fromkeys(("tau", "pivots", "swaps", "permutation", "dl", "d", "du", "e"), 1),
    **dict.fromkeys(("s", "w", "wr", "wi"), 1),
    **dict.fromkeys(("info", "selected"), 0),
}
"""Each of these is a batch of matrices, of vectors or of numbers."""
INTEGERS = ("pivots", "swaps", "permutation", "info", "selected")
NUMBER_OPTIONS = ("low", "high")

_SQUARE = ("potrf", "trsm", "gehrd", "sytrd", "syevd", "geev", "gees")
_LETTERS = {**OLDER_CHOICES, "compute_left": "NV", "compute_right": "NV", "sort": "N", "mode": "NV"}
_OPERAND_OPTIONS = (*_LETTERS, *NUMBER_OPTIONS, "full_matrices", "compute_uv")
# These are the values of cuBLAS's enums and of hipBLAS's.
_FILL_MODES = {0: "L", 1: "U", 121: "U", 122: "L"}
_WITH_VECTORS = (1, 202)


class Misread(PortableError):
    """The call is not one that JAX would make, so a runtime would fail or misread its memory."""

    def __init__(self, reason: str) -> None:
        super().__init__("run-failed", reason)


class Slot(NamedTuple):
    """One operand or result."""

    name: str
    place: int
    type: ir.TensorType
    order: tuple[int, ...] | None
    """Its axes as they lie in memory, major first; None if the routine sees it as it is typed."""


class Decoded(NamedTuple):
    declared: LibraryCall
    operands: dict[str, Slot]
    results: list[Slot]
    options: dict[str, Any]
    """They have the names and letters of LAPACK's FFI form. `Eigh` adds the flag `ordered`."""
    is_transposed: bool
    """If so, the routine takes each matrix to have its two sizes the other way round."""


def data_places(form: ir.Form) -> list[int]:
    """List the operands that do more than give a result its symbolic shape."""
    listed = form.get("indices_of_shape_operands", ir.DenseAttr)
    shapes = listed.integers() if listed else ()
    return [place for place in range(len(form.operand_types)) if place not in shapes]


def decode(form: ir.Form, number: Callable[[int], int | None]) -> Decoded:
    """Read a call whose target is in the table, or raise `Misread`.

    `number(place)` is the value of a scalar integer operand, or None if that is not known yet.
    """
    declared = LIBRARY_CALLS[form.string("call_target_name")]
    places = data_places(form)
    results = form.type.types if isinstance(form.type, ir.TupleType) else form.result_types
    takes_these = declared.required <= len(places) <= len(declared.operands)
    are_tensors = all(isinstance(t, ir.TensorType) for t in (*form.operand_types, *results))
    if not takes_these or len(results) != len(declared.results) or not are_tensors:
        takes, gives = ", ".join(declared.operands), ", ".join(declared.results)
        raise Misread(f"this target takes ({takes}) and gives ({gives})")

    placed = dict(zip(declared.operands, places))
    main = form.operand(placed.get("a", places[0]))
    options = _options(form, declared, main, lambda name: number(placed[name]))
    is_transposed = bool(options.pop("transposed", False))

    def slot(side: str, name: str, place: int, type: ir.Type) -> Slot:
        tensor = ir.ranked(type)
        if name not in CORE_RANKS or declared.library == "xla":
            return Slot(name, place, tensor, None)
        if tensor.rank < CORE_RANKS[name] and side == "result":  # It was not asked for.
            return Slot(name, place, tensor, None)
        order = _memory_order(form, side, place, tensor.rank)
        is_plain = order == library_order(name, tensor.rank) and not is_transposed
        return Slot(name, place, tensor, None if is_plain else order)

    decoded = Decoded(
        declared,
        {name: slot("operand", name, p, form.operand_types[p]) for name, p in placed.items()},
        [slot("result", name, p, results[p]) for p, name in enumerate(declared.results)],
        options,
        is_transposed,
    )
    if placed.keys() & {"a", "b"}:
        _check_matrices(decoded)
        _check_stated_sizes(decoded, number)
    else:
        _check_others(decoded)
    return decoded


def library_order(name: str, rank: int) -> tuple[int, ...]:
    """Give the axes, major first, as the libraries store them: matrices by columns."""
    if CORE_RANKS.get(name) == 2:
        return (*range(rank - 2), rank - 1, rank - 2)
    return tuple(range(rank))


def _memory_order(form: ir.Form, side: str, place: int, rank: int) -> tuple[int, ...]:
    layouts = form.get(f"{side}_layouts", ir.ArrayAttr)
    layout = layouts.items[place] if layouts and place < len(layouts.items) else None
    if isinstance(layout, ir.DenseAttr):
        return tuple(reversed(layout.integers()))
    return tuple(range(rank))


def _options(
    form: ir.Form, declared: LibraryCall, main: ir.TensorType, number: Callable[[str], int | None]
) -> dict[str, Any]:
    if declared.library == "xla":
        return _eigh_options(form) if declared.routine == "syevd" else {}
    if declared.library == "gpu" and not declared.is_ffi:
        return _descriptor_options(form, declared, main)
    config = library_calls.options(form)
    given = {name: config.get(name, ir.IntegerAttr) for name in declared.options}
    codes = {name: attribute.value if attribute else None for name, attribute in given.items()}
    codes |= {name: number(name) for name in declared.operands if name in _OPERAND_OPTIONS}
    found = {name: _option(declared, name, code) for name, code in codes.items()}
    if "lower" in found:
        found["uplo"] = "L" if found.pop("lower") else "U"
    if "compute_uv" in found:
        found["mode"] = _svd_mode(found.pop("compute_uv"), found.pop("full_matrices"))
    return found


def _option(declared: LibraryCall, name: str, code: int | None) -> Any:
    if code is None:
        raise Misread(f"its option {name} is not given as a constant integer")
    if name not in _LETTERS:
        return code if name in NUMBER_OPTIONS else bool(code)
    letters = "ASN" if name == "mode" and "u" in declared.results else _LETTERS[name]
    is_index = name in OLDER_CHOICES and not declared.is_ffi
    codes = list(range(len(letters)) if is_index else letters.encode())
    if code not in codes:
        raise Misread(f"its option {name} is {code}, not one of {codes}")
    return letters[codes.index(code)]


def _svd_mode(has_vectors: bool, is_full: bool) -> str:
    if not has_vectors:
        return "N"
    return "A" if is_full else "S"


def _config_text(form: ir.Form) -> str:
    config = form.get("backend_config", ir.StringAttr)
    return config.value if config else ""


def _eigh_options(form: ir.Form) -> dict[str, Any]:
    fields = [field.strip() for field in _config_text(form).split(",")]
    if len(fields) != 4 or not {*fields[:2]} <= {"0", "1"}:
        raise Misread("its backend_config must be 'lower,sort,iterations,tolerance'")
    return {"uplo": "L" if fields[0] == "1" else "U", "ordered": fields[1] == "1"}


def _descriptor_options(
    form: ir.Form, declared: LibraryCall, main: ir.TensorType
) -> dict[str, Any]:
    """The descriptor is a C struct. What is skipped here repeats the types."""
    descriptor = ir.to_bytes(_config_text(form))
    try:
        if declared.routine in ("potrf", "syevd", "sytrd"):
            (fill_mode,) = struct.unpack_from("<4xi", descriptor)
            return {"uplo": _FILL_MODES[fill_mode]}
        if "v" in declared.results:
            job, is_thin = struct.unpack_from("<20xii", descriptor)
            return {"mode": _svd_mode(job in _WITH_VECTORS, not is_thin)}
        if "vt" in declared.results:
            rows, job = struct.unpack_from("<8xi8xc", descriptor)
            is_transposed = main.shape[-2:-1] != (rows,)
            return {"mode": _svd_mode(job != b"N", job == b"A"), "transposed": is_transposed}
    except (struct.error, KeyError):
        raise Misread("its descriptor is damaged") from None
    return {}


def _require(holds: bool, reason: str) -> None:
    if not holds:
        raise Misread(reason)


def _at_most(size: int, limits: Sequence[int]) -> bool:
    return all(size <= limit or ir.DYNAMIC in (size, limit) for limit in limits)


def _check_matrices(call: Decoded) -> None:
    types = {name: slot.type for name, slot in call.operands.items()}
    routine, main = call.declared.routine, types["a" if "a" in types else "b"]
    element = call.declared.element or main.element
    for name, type in types.items():
        if name in CORE_RANKS or name == "alpha":
            batch = () if name == "alpha" else main.shape[:-2]
            fits = (
                type.rank == len(batch) + CORE_RANKS.get(name, 0)
                and compatible_shapes(type.shape[: len(batch)], batch)
                and type.element is (ir.I32 if name in INTEGERS else element)
            )
            _require(fits, f"its operand {name} has the wrong shape or element type")
    # XLA's own calls also take narrower floats.
    is_narrow = call.declared.library == "xla" and isinstance(element, ir.FloatType)
    _require(
        element in ELEMENTS.values() or is_narrow, f"it cannot take the element type {element}"
    )

    m, n = main.shape[-2:]
    _require(routine not in _SQUARE or compatible_sizes(m, n), "its matrix must be square")
    if "a" in types and "b" in types:
        is_left = call.options.get("left") or call.options.get("side") == "L"
        shared = types["b"].shape[-2 if is_left else -1]
        _require(compatible_sizes(m, shared), "its two matrices do not fit together")
    if "tau" in types:
        _require(_at_most(types["tau"].shape[-1], (m, n)), "its reflections do not fit its matrix")
    if "pivots" in types:
        _require(compatible_sizes(types["pivots"].shape[-1], n), "each column must have a pivot")
    if "d" in types:
        are_long = all(compatible_sizes(types[name].shape[-1], m) for name in ("dl", "d", "du"))
        _require(are_long, "each diagonal must have an element for each row")
    if "low" in call.options and n != ir.DYNAMIC:
        low, high = call.options["low"], call.options["high"]
        are_inside = 1 <= low <= max(n, 1) and min(low, n) <= high <= n
        _require(are_inside, f"the rows {low} to {high} are not those of its matrix")


def _check_stated_sizes(call: Decoded, number: Callable[[int], int | None]) -> None:
    """The older form's sizes are redundant, and a real runtime trusts them."""
    operands = call.operands
    *batch, m, n = operands["b" if "b" in operands else "a"].type.shape
    sizes = {"batch": ir.DYNAMIC if ir.DYNAMIC in batch else math.prod(batch), "m": m, "n": n}
    if "tau" in operands:
        sizes["k"] = operands["tau"].type.shape[-1]
    for name, size in sizes.items():
        stated = number(operands[name].place) if name in operands else None
        agrees = stated is None or compatible_sizes(stated, size)
        _require(agrees, f"its operand {name} is {stated}, but the size is {size}")


def _check_others(call: Decoded) -> None:
    types = [slot.type for slot in call.operands.values()]
    result, routine = call.results[0].type, call.declared.routine
    if routine == "laswp":
        fits = types[0].element is ir.I32 and types[0].rank == result.rank > 0
        fits = fits and _at_most(types[0].shape[-1], result.shape[-1:])
        _require(fits, "its pivots must be vectors of i32, no longer than its result's")
    elif routine == "threefry":
        fits = all(
            type.element is ir.IntegerType(32, "u") and compatible_shapes(type.shape, result.shape)
            for type in types[:4]
        )
        _require(fits, "its keys and counters must be of ui32, and have its results' shape")
    elif routine != "fft":
        _require(isinstance(types[0].element, ir.FloatType), "its operand must be of floats")
