"""Writes a routine as JAX's call of LAPACK, in the FFI form or in the older one.

The older form passes sizes and options as scalar operands, and gets its workspace as results. The
same routine runs behind both, so they give the same results.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from portable import ir, opset
from portable.opset.library_calls import LIBRARY_CALLS, OLDER_CHOICES, family
from portable.opset.library_decoder import CORE_RANKS, INTEGERS, NUMBER_OPTIONS
from portable.passes.linalg.calls import Call, Results, custom_call, layout
from portable.passes.linalg.routines import right_hand_sides
from portable.passes.tensor import Size, Tensor, full, smaller

_UI8 = ir.IntegerType(8, "u")
_REAL_RESULTS = {"syevd": ("w",), "sytrd": ("d", "e")}
_BLOCK = 64
"""This many columns of workspace let LAPACK use its blocked algorithms."""


def call_lapack(call: Call, has: Callable[[str], bool]) -> Results | None:
    """Give None if the target has no other LAPACK call for the routine."""
    if not call.options.get("ordered", True):
        return None
    for target in _other_targets(call):
        if has(family(target)):
            return (_call_ffi if LIBRARY_CALLS[target].is_ffi else _call_older)(call, target)
    return None


def _other_targets(call: Call) -> list[str]:
    """The FFI form comes first."""
    routine = "gesdd" if call.routine == "gesvd" else call.routine
    own = call.op.form.string("call_target_name")
    # The FFI form of trsm has lost its operand alpha, and kept its name.
    may_stay = "alpha" in call.operands and call.decoded.declared.is_ffi
    return [
        target
        for target, declared in LIBRARY_CALLS.items()
        if declared.routine == routine
        and declared.element is call.main.element
        and (target != own or may_stay)
    ]


def _options(call: Call) -> dict[str, Any]:
    return {"mode": "V", **call.options} if call.routine == "syevd" else call.options


def _call_ffi(call: Call, target: str) -> Results:
    declared, options = LIBRARY_CALLS[target], _options(call)
    config = {name: _attribute(name, options[name]) for name in declared.options}
    operands = {name: call.operands[name] for name in declared.operands[: declared.required]}
    if call.routine == "trsm":
        operands["b"] = right_hand_sides(call)
    return _emit(call, target, operands, {}, {"mhlo.backend_config": ir.DictAttr(config)})


def _attribute(name: str, option: str | int) -> ir.IntegerAttr:
    if isinstance(option, str):
        return ir.IntegerAttr(ord(option), _UI8)
    return ir.IntegerAttr(int(option), ir.I32 if name in NUMBER_OPTIONS else ir.I1)


def _call_older(call: Call, target: str) -> Results | None:
    declared, b = LIBRARY_CALLS[target], call.main.b
    *batch, m, n = call.main.shape
    options = _options(call)
    count: Size = 1
    for size in batch:
        count = size * count
    numbers: dict[str, Size | str] = {"batch": count, "m": m, "n": n, "lda": n, **options}
    numbers["full_matrices"] = int(options.get("mode") == "A")
    numbers["compute_uv"] = int(options.get("mode") != "N")
    for name in OLDER_CHOICES.keys() & options.keys():
        numbers[name] = OLDER_CHOICES[name].index(options[name])
    if "tau" in call.operands:
        numbers["k"] = call.operands["tau"].shape[-1]

    space: dict[str, int] = {}
    if {"work", "rwork"} & {*declared.results}:
        if not isinstance(m, int) or not isinstance(n, int):
            return None
        space = _workspace(declared.routine, call.main.is_complex, m, n, options.get("mode") != "N")
        numbers["lwork"] = space["work"]
        if max(space.values()) > ir.I32.max:
            return None

    def operand(name: str) -> Tensor:
        if name == "alpha":
            return (
                call.operands[name] if name in call.operands else full(b, [], 1, call.main.element)
            )
        number = call.operands[name] if name in CORE_RANKS else numbers[name]
        if isinstance(number, str):
            return full(b, [], ord(number), _UI8)
        return full(b, [], number, ir.I32) if isinstance(number, int) else number

    operands = {name: operand(name) for name in declared.operands}
    return _emit(call, target, operands, space, {"api_version": 2})


def _workspace(routine: str, is_complex: bool, m: int, n: int, has_vectors: bool) -> dict[str, int]:
    """Give at least the sizes that LAPACK's manual asks for."""
    least, most = min(m, n), max(m, n)
    work, rwork, iwork = _BLOCK * (m + n + _BLOCK + 1), 2 * n, 0
    if routine == "geev":
        work = n * n
    elif routine == "syevd":  # The kernel states these sizes to LAPACK by itself.
        work = 1 + 2 * n + n * n if is_complex else 1 + 6 * n + 2 * n * n
        rwork, iwork = 1 + 5 * n + 2 * n * n, 3 + 5 * n
    elif routine == "gesdd":
        rwork, iwork = 7 * least, 8 * least
        if has_vectors:
            work += 4 * least * least
            rwork += least * max(5 * least, 2 * (most + least))
    return {"work": work, "rwork": rwork, "iwork": iwork}


def _result_type(call: Call, name: str, space: dict[str, int]) -> tuple[list[Size], ir.Type]:
    main = call.main
    element = main.element
    if name in (*INTEGERS, "iwork"):
        element = ir.I32
    elif name in ("vl", "vr"):
        element = ir.ComplexType(main.real_element)
    elif name in _REAL_RESULTS.get(call.routine, ()) or name in ("s", "wr", "wi", "rwork"):
        element = main.real_element
    if name in space:
        return [space[name]], element
    if name in call.operands:
        return call.operands[name].shape, element

    *batch, m, n = main.shape
    core: list[Size] = [n] * CORE_RANKS[name]
    if name in ("u", "vt"):
        inner = (m if name == "u" else n) if call.options["mode"] == "A" else smaller(m, n)
        core = [m, inner] if name == "u" else [inner, n]
    elif name in ("e", "tau") and call.routine in ("gehrd", "sytrd"):
        core = [n - 1]
    elif name in ("pivots", "tau", "s"):
        core = [smaller(m, n)]
    return [*batch, *core], element


def _emit(
    call: Call,
    target: str,
    operands: dict[str, Tensor],
    space: dict[str, int],
    attributes: dict[str, Any],
) -> Results:
    names = LIBRARY_CALLS[target].results
    results = [_result_type(call, name, space) for name in names]
    aliases = [
        opset.struct(
            "stablehlo.output_operand_alias",
            output_tuple_indices=(place,) if len(names) > 1 else (),
            operand_index=list(operands).index(name),
        )
        for place, name in enumerate(names)
        if name in operands
    ]
    attributes["output_operand_aliases"] = ir.ArrayAttr(aliases)
    attributes["operand_layouts"] = ir.ArrayAttr(layout(n, x.rank) for n, x in operands.items())
    attributes["result_layouts"] = ir.ArrayAttr(
        layout(name, len(shape)) for name, (shape, _) in zip(names, results)
    )
    found = dict(zip(names, custom_call(target, list(operands.values()), results, attributes)))
    # The sizes of these differ between the forms, and nothing reads them.
    idle = [*space, "u", "vt"] if call.options.get("mode") == "N" else list(space)
    return {name: x for name, x in found.items() if name not in idle}
