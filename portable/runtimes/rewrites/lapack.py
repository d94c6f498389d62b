"""JAX's LAPACK calls: between their two forms, and to StableHLO's own op where there is one.

The older form passes sizes and options as scalar operands, and gets its workspace as results. The
same routine runs behind both, so they give the same results.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from portable import ir, opset
from portable.opset import library_calls
from portable.opset.library_calls import LIBRARY_CALLS, OLDER_CHOICES, LibraryCall
from portable.passes import matching, shapes
from portable.passes.rules import Builder
from portable.passes.shapes import Size
from portable.passes.tensor import tensors, where

_UI8 = ir.IntegerType(8, "u")
_CHARACTERS = ("compute_left", "compute_right", "mode", "sort")
_NUMBERS = ("low", "high", "full_matrices", "compute_uv")
_BLOCK = 64
"""Columns of workspace that let LAPACK use its blocked algorithms."""


class Call(NamedTuple):
    signature: LibraryCall
    operands: dict[str, ir.Value]
    options: dict[str, int]
    """As the FFI form has them."""
    results: dict[str, ir.Type]
    sizes: dict[str, ir.Value]
    """With symbolic shapes, the operand that gives each result's."""

    @property
    def matrix(self) -> ir.Value:
        """The one that the routine overwrites."""
        return self.operands["b" if "b" in self.operands else "a"]

    @property
    def other_target(self) -> str | None:
        wanted = self.signature.routine, self.signature.element, not self.signature.is_ffi
        return next((name for name, call in LIBRARY_CALLS.items() if call[:3] == wanted), None)


def read(op: ir.Op) -> Call | None:
    """None unless it is a known routine, called as JAX calls it."""
    signature = LIBRARY_CALLS.get(op.form.string("call_target_name"))
    types = op.form.operand_types + op.form.result_types
    if (
        not signature
        or not signature.element
        or not all(isinstance(type, ir.TensorType) for type in types)
    ):
        return None
    listed = op.form.get("indices_of_shape_operands", ir.DenseAttr)
    places = listed.integers() if listed and listed.type.size == len(op.results) else ()
    given = [value for index, value in enumerate(op.operands) if index not in places]
    fits = signature.required <= len(given) <= len(signature.operands)
    if not fits or len(given) + len(places) != len(op.operands):
        return None
    operands = dict(zip(signature.operands, given))
    options = _ffi_options(op.form, signature) if signature.is_ffi else _older_options(operands)
    if options is None or len(op.results) != len(signature.results):
        return None
    if signature.routine == "syevd":
        options.setdefault("mode", ord("V"))
    sizes = dict(zip(signature.results, [op.operands[place] for place in places]))
    call = Call(
        signature, operands, options, dict(zip(signature.results, op.form.result_types)), sizes
    )
    rank, tau = call.matrix.tensor.rank, operands.get("tau")
    is_matrix = rank >= 2 and call.matrix.element is signature.element
    return call if is_matrix and (not tau or tau.tensor.rank == rank - 1) else None


def _ffi_options(form: ir.Form, signature: LibraryCall) -> dict[str, int] | None:
    options = {}
    for name in signature.options:
        given = library_calls.options(form).get(name, ir.IntegerAttr)
        if not given or (
            name in OLDER_CHOICES and given.value not in map(ord, OLDER_CHOICES[name])
        ):
            return None
        options[name] = given.value
    return options


def _older_options(operands: dict[str, ir.Value]) -> dict[str, int] | None:
    options = {}
    for name in operands.keys() & {*OLDER_CHOICES, *_CHARACTERS, *_NUMBERS}:
        number, choices = matching.splat(operands[name]), OLDER_CHOICES.get(name, "").encode()
        if not isinstance(number, int) or (choices and number not in range(len(choices))):
            return None
        options[name] = choices[number] if choices else number
    if "compute_uv" in options:
        full, vectors = options.pop("full_matrices"), options.pop("compute_uv")
        options["mode"] = ord("N" if not vectors else "A" if full else "S")
    return options


def to_other_form(b: Builder, call: Call) -> Sequence[ir.Value] | None:
    if not (target := call.other_target):
        return None
    return (_to_older if call.signature.is_ffi else _to_ffi)(b, call, target)


def _to_ffi(b: Builder, call: Call, target: str) -> Sequence[ir.Value] | None:
    signature = LIBRARY_CALLS[target]
    config = {
        name: ir.IntegerAttr(value, ir.I32 if name in _NUMBERS else _UI8)
        for name, value in call.options.items()
    }
    operands = [call.operands[name] for name in signature.operands]
    made = _emit(b, call, target, operands, {"mhlo.backend_config": ir.DictAttr(config)})

    def zeros(name: str) -> ir.Value:
        """The FFI form throws where `info` would not be 0, and nothing reads a workspace."""
        type, sizes = ir.ranked(call.results[name]), shapes.sizes(b, call.matrix)
        known = sizes[:-2] if name == "info" else [sizes[-1]] * type.rank
        return shapes.zeros(b, type.shape if type.is_static else known, type.element)

    return [made.get(name) or zeros(name) for name in call.signature.results]


def _to_older(b: Builder, call: Call, target: str) -> Sequence[ir.Value] | None:
    signature, (*batch, m, n) = LIBRARY_CALLS[target], shapes.sizes(b, call.matrix)
    mode = chr(call.options.get("mode", 0))
    numbers: dict[str, Size] = {"m": m, "n": n, "lda": n, **call.options}
    numbers |= {"full_matrices": int(mode == "A"), "compute_uv": int(mode != "N")}
    for name in OLDER_CHOICES.keys() & call.options:
        numbers[name] = OLDER_CHOICES[name].index(chr(call.options[name]))
    if "k" in signature.operands:
        numbers["k"] = shapes.size(b, call.operands["tau"], len(batch))
    space: dict[str, ir.TensorType] = {}
    if {"work", "rwork"} & {*signature.results}:
        if not isinstance(m, int) or not isinstance(n, int):
            return None
        space = _workspace(call, m, n)
        numbers["lwork"] = space["work"].size
        if max(type.size for type in space.values()) > ir.I32.max:
            return None
    values = {"batch": _product(b, batch), **call.operands}
    if "alpha" in signature.operands:
        values.setdefault("alpha", b.constant(1, call.matrix.element))
    operands = [
        values.get(name) or shapes.scalar(b, numbers[name], _UI8 if name in _CHARACTERS else ir.I32)
        for name in signature.operands
    ]
    results = {"info": shapes.type_of(batch, ir.I32), **space, **call.results}
    sizes = call.sizes and {"info": shapes.vector(b, batch), **call.sizes}
    made = _emit(
        b, call._replace(results=results, sizes=sizes), target, operands, {"api_version": 2}
    )
    return [made[name] for name in call.results]


def _product(b: Builder, sizes: Sequence[Size]) -> ir.Value:
    static = shapes.scalar(b, math.prod(size for size in sizes if isinstance(size, int)))
    dynamic = [size.value for size in sizes if not isinstance(size, int)]
    return reduce(lambda x, y: b.op("multiply", x, y), dynamic, static)


def _workspace(call: Call, m: int, n: int) -> dict[str, ir.TensorType]:
    """At least what LAPACK's manual asks for."""
    routine, element, least, most = (
        call.signature.routine,
        call.matrix.element,
        min(m, n),
        max(m, n),
    )
    real = element.element if isinstance(element, ir.ComplexType) else element
    work, rwork, iwork = _BLOCK * (m + n + _BLOCK + 1), 2 * n, 0
    if routine == "geev":
        work = n * n
    elif routine == "syevd":  # The kernel states these sizes to LAPACK by itself.
        work = 1 + 6 * n + 2 * n * n if real is element else 1 + 2 * n + n * n
        rwork, iwork = 1 + 5 * n + 2 * n * n, 3 + 5 * n
    elif routine == "gesdd":
        squares = least * (call.options["mode"] != ord("N"))
        work += 4 * least * squares
        rwork, iwork = 7 * least + squares * max(5 * least, 2 * (most + least)), 8 * least
    sizes = {"work": (work, element), "rwork": (rwork, real), "iwork": (iwork, ir.I32)}
    return {name: ir.TensorType((size,), type) for name, (size, type) in sizes.items()}


def _emit(
    b: Builder,
    call: Call,
    target: str,
    operands: list[ir.Value],
    attributes: dict[str, ir.Attribute | int],
) -> dict[str, ir.Value]:
    signature = LIBRARY_CALLS[target]
    names = signature.results
    types = [ir.ranked(call.results[name]) for name in names]

    def layout(type: ir.TensorType) -> ir.Attribute:
        order = list(reversed(range(type.rank)))
        if type.rank == call.matrix.tensor.rank:  # Matrices are in Fortran's order.
            order[:2] = order[1::-1]
        return ir.DenseAttr.of_integers(order, (type.rank,), ir.INDEX)

    if names[0] in signature.operands:
        alias = opset.struct(
            "stablehlo.output_operand_alias",
            output_tuple_indices=(0,) * (len(names) > 1),
            operand_index=signature.operands.index(names[0]),
        )
        attributes["output_operand_aliases"] = ir.ArrayAttr([alias])
    if call.sizes:
        places = range(len(operands), len(operands) + len(names))
        listed = ir.DenseAttr.of_integers(places, (len(names),), ir.I64)
        attributes["indices_of_shape_operands"] = listed
        operands += [call.sizes.get(n) or shapes.vector(b, t.shape) for n, t in zip(names, types)]
    made = b.ops(
        "custom_call",
        *operands,
        types=types,
        regions=(),
        call_target_name=target,
        operand_layouts=ir.ArrayAttr(layout(value.tensor) for value in operands),
        result_layouts=ir.ArrayAttr(map(layout, types)),
        **attributes,
    )
    return dict(zip(names, made))


def _cholesky(b: Builder, call: Call) -> Sequence[ir.Value]:
    """Like LAPACK, it keeps the other triangle, and `info` counts up to the first bad pivot."""
    a, lower = call.matrix, call.options["uplo"] == ord("L")
    shape, last = shapes.sizes(b, a), a.tensor.rank - 1
    counters = (shapes.iota(b, shape, ir.I32, axis) for axis in (last - 1, last))
    given, factor, row, column = tensors(b, a, b.op("cholesky", a, lower=lower), *counters)
    pivots = factor.parts()[0] if factor.is_complex else factor
    bad = where(row.eq(column) & ~(pivots > 0), row + 1, ir.I32.max)
    least = b.body([ir.TensorType((), ir.I32)] * 2, lambda x, y: [b.op("minimum", x, y)])
    start, axes = b.constant(ir.I32.max, ir.I32), (last - 1, last)
    (first,) = tensors(b, *b.ops("reduce", bad.value, start, regions=[least], dimensions=axes))
    triangle = row >= column if lower else row <= column
    return [where(triangle, factor, given).value, where(first.eq(ir.I32.max), 0, first).value]


def _triangular_solve(b: Builder, call: Call) -> Sequence[ir.Value]:
    letters, right = {name: chr(code) for name, code in call.options.items()}, call.matrix
    if (alpha := call.operands.get("alpha")) and matching.splat(alpha) != 1:
        right = b.op("multiply", right, shapes.broadcast(b, alpha, shapes.sizes(b, right)))
    return b.ops(
        "triangular_solve",
        call.operands["a"],
        right,
        left_side=letters["side"] == "L",
        lower=letters["uplo"] == "L",
        unit_diagonal=letters["diag"] == "U",
        transpose_a={"N": "NO_TRANSPOSE", "T": "TRANSPOSE", "C": "ADJOINT"}[letters["trans_x"]],
    )


OWN_OPS: dict[str, Callable[[Builder, Call], Sequence[ir.Value]]] = {
    "potrf": _cholesky,
    "trsm": _triangular_solve,
}
