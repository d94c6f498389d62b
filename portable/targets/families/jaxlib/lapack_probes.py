"""Probes of LAPACK's routines as JAX calls them, in their FFI forms and their older ones.

Each gets a batch of an ordinary matrix, one that needs pivoting, and one that is nearly singular.
Where LAPACK's result is unique it is compared with the interpreter's, and elsewhere the factors
must give the matrix back.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from portable import ir, passes
from portable.formats import text
from portable.ir.arrays import Array, element_of
from portable.opset.library_calls import LIBRARY_CALLS
from portable.passes import linalg
from portable.passes.rules import Builder, Rules
from portable.targets.features import BARE, LAPACK, Feature, call_target
from portable.targets.survey.probe import Probe

_GENERAL = np.array(
    [
        [[4, -1, 2], [1, 5, -3], [-2, 3, 9]],
        [[1e-6, 2, -1], [3, 1, 4], [-5, 2, 0.5]],
        [[1, 2, 3], [-4, 5, 6], [-3, 7, 9.125]],
    ]
)
_PHASES = np.exp(1j * np.arange(9).reshape(3, 3))
_DTYPES: Mapping[str, np.dtype[np.generic]] = {"s": np.dtype("f4"), "z": np.dtype("c16")}
"""The other two precisions come from the same templates."""
Named = Mapping[str, Array]


def _adjoint(a: Array) -> Array:
    return np.conj(np.swapaxes(a, -1, -2))


def _eigenvalues(found: Named) -> Array:
    return found["w"] if "w" in found else found["wr"] + 1j * found["wi"]


def _from_eigenvectors(a: Array, found: Named) -> Array:
    product: Array = found["a"] * found["w"][:, None, :] @ _adjoint(found["a"])
    return product


def _from_singular_vectors(a: Array, found: Named) -> Array:
    product: Array = found["u"] * found["s"][:, None, :] @ found["vt"]
    return product


def _from_right_eigenvectors(a: Array, found: Named) -> Array:
    product: Array = found["vr"] * _eigenvalues(found)[:, None, :] @ np.linalg.pinv(found["vr"])
    return product


def _from_schur_form(a: Array, found: Named) -> Array:
    product: Array = found["vs"] @ np.triu(found["a"], -1) @ _adjoint(found["vs"])
    return product


class _Routine(NamedTuple):
    options: Mapping[str, str | int | bool] = {}
    restored: Callable[[Array, Named], Array] | None = None
    """It gives the matrix back from results that are not unique."""
    is_hermitian: bool = False
    reflectors: int = 3
    ignored: Sequence[str] = ("vl", "selected")
    """These results hold nothing of use."""


_ROUTINES = {
    "potrf": _Routine({"uplo": "L"}, is_hermitian=True),
    "trsm": _Routine({"side": "L", "uplo": "L", "trans_x": "N", "diag": "N"}, is_hermitian=True),
    "getrf": _Routine(),
    "geqrf": _Routine(),
    "geqp3": _Routine(),
    "orgqr": _Routine(),
    "ormqr": _Routine({"left": True, "transpose": False}),
    "gtsv": _Routine(ignored=("dl", "d", "du")),
    "gehrd": _Routine({"low": 1, "high": 3}, reflectors=2),
    "sytrd": _Routine({"uplo": "L"}, is_hermitian=True, reflectors=2),
    "syevd": _Routine({"mode": "V", "uplo": "L"}, _from_eigenvectors, is_hermitian=True),
    "gesdd": _Routine({"mode": "S"}, _from_singular_vectors),
    "gesvd": _Routine({"mode": "S"}, _from_singular_vectors),
    "geev": _Routine({"compute_left": "N", "compute_right": "V"}, _from_right_eigenvectors),
    "gees": _Routine({"mode": "V", "sort": "N"}, _from_schur_form),
}


def probes() -> Iterator[Probe]:
    routines = [
        probe
        for target, call in LIBRARY_CALLS.items()
        if call.library == "lapack" and call.is_ffi and target[len("lapack_")] in _DTYPES
        for probe in _of_target(target)
    ]
    # These say what happens in a new process. Few releases have both forms, and one will do.
    cholesky = [probe for probe in routines if "spotrf" in probe.name]
    for about, options in ((LAPACK.having(BARE), {"is_bare": True}), (LAPACK, {})):
        for probe in cholesky:
            name = f"{about.key} {probe.name}"
            yield replace(probe, name=name, about=about, options=options, is_fresh=True)
    yield from routines


def _of_target(target: str) -> Iterator[Probe]:
    call, about = LIBRARY_CALLS[target], Feature("call", target)
    if call.routine == "trsm":
        yield _probe(target, about.having("alpha"), call.operands)
        about = about.having("no_alpha")
    probe = _probe(target, about, call.operands[: call.required])
    yield probe
    rules = Rules()

    @rules("custom_call")
    def in_older_form(b: Builder, op: ir.Op) -> Sequence[ir.Value] | None:
        is_ffi = op.form.string("call_target_name") == target
        return linalg.other_form(b, op, lambda name: not name.endswith("_ffi")) if is_ffi else None

    older = passes.pipeline.finish(Builder(rules).run(probe.program.root))
    for name in filter(None, map(call_target, older.forms)):
        if name != target and LIBRARY_CALLS[name].routine == call.routine:
            source = text.print_program(older)
            yield replace(probe, name=name, about=Feature("call", name), source=source)


def _probe(target: str, about: Feature, operands: Sequence[str]) -> Probe:
    call = LIBRARY_CALLS[target]
    routine = _ROUTINES[call.routine]
    arrays = _arrays(routine, _DTYPES[target[len("lapack_")]])
    inputs = [arrays[name] for name in operands]
    names = [name for name in call.results if name not in routine.ignored]
    judge = partial(_restores, routine, arrays["a"], names) if routine.restored else None
    source = _program(target, routine, operands, names, arrays)
    options = {"initialises_lapack": True, "is_bare": True}
    return Probe(target, about, source, inputs, judge=judge, options=options)


def _restores(routine: _Routine, a: Array, names: Sequence[str], results: Sequence[Array]) -> bool:
    assert routine.restored
    found = dict(zip(names, results))
    if found["info"].any() or not all(np.isfinite(result).all() for result in results):
        return False
    return bool(np.allclose(routine.restored(a, found), a, rtol=0, atol=1e-4 * abs(a).max()))


def _arrays(routine: _Routine, dtype: np.dtype[np.generic]) -> Named:
    """Return a value for each operand, and an array of the right type for each result."""
    general = _GENERAL * _PHASES if dtype.kind == "c" else _GENERAL
    a = general @ _adjoint(general) + np.eye(3) / 4 if routine.is_hermitian else general
    row, integers = general[:, 0].astype(dtype), np.zeros((3, 3), "i4")
    matrices = dict.fromkeys(["b", "u", "vt", "vs"], general.astype(dtype))
    vectors = dict.fromkeys(["vl", "vr"], general.astype(np.result_type(dtype, "c8")))
    arrays = matrices | vectors | dict.fromkeys(["s", "w", "wr", "wi", "d"], row.real)
    arrays |= {"a": a.astype(dtype), "alpha": np.ones((), dtype), "e": row.real[:, :2]}
    arrays |= {"tau": row[:, : routine.reflectors] / 4, "pivots": integers}
    arrays |= dict.fromkeys(["info", "selected"], integers[0])
    if not routine.is_hermitian:  # Then `w` is complex, and `d` is a diagonal of `gtsv`.
        arrays |= {"w": row, "d": row, "dl": row * [0, 1, 2], "du": row * [3, 1, 0]}
        arrays |= {name: arrays[name].astype(dtype) for name in ("dl", "du")}
    return arrays


def _program(
    target: str, routine: _Routine, operands: Sequence[str], kept: Sequence[str], arrays: Named
) -> str:
    results = LIBRARY_CALLS[target].results

    def types(names: Sequence[str]) -> str:
        return ", ".join(_type(arrays[name]) for name in names)

    def layouts(names: Sequence[str]) -> str:
        orders = {0: "", 1: [0], 2: [1, 0], 3: [1, 2, 0]}  # Matrices are stored by columns.
        ranks = [arrays[name].ndim for name in names]
        return ", ".join(f"dense<{orders[rank]}> : tensor<{rank}xindex>" for rank in ranks)

    aliases = [
        f"#stablehlo.output_operand_alias<output_tuple_indices = "
        f"{[index] if len(results) > 1 else []}, operand_index = {operands.index(name)}, "
        "operand_tuple_indices = []>"
        for index, name in enumerate(results)
        if name in operands
    ]
    options = ", ".join(f"{name} = {_option(value)}" for name, value in routine.options.items())
    parameters = ", ".join(f"%{name}: {_type(arrays[name])}" for name in operands)
    given = ", ".join(f"%{name}" for name in operands)
    return f"""func.func @main({parameters}) -> ({types(kept)}) {{
      %0:{len(results)} = stablehlo.custom_call @{target}({given}) {{
        mhlo.backend_config = {{{options}}}, output_operand_aliases = [{", ".join(aliases)}],
        operand_layouts = [{layouts(operands)}], result_layouts = [{layouts(results)}]
      }} : ({types(operands)}) -> ({types(results)})
      return {", ".join(f"%0#{results.index(name)}" for name in kept)} : {types(kept)}
    }}"""


def _type(array: Array) -> str:
    return str(ir.TensorType(array.shape, element_of(array.dtype)))


def _option(value: str | int | bool) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{ord(value)} : ui8" if isinstance(value, str) else f"{value} : i32"
