"""A device's library calls, written for a target that lacks them.

Both entry points are rules. `has(name)` tells whether every release of the target runs a family of
custom calls, such as `Qr` or `lapack_?getrf_ffi`, or an op.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from portable import ir
from portable.passes.linalg import calls, cholesky, lapack, others, routines, triangular
from portable.passes.linalg.matrices import columns, diagonal, rows, with_nan
from portable.passes.linalg.routines import Has
from portable.passes.rules import Builder
from portable.passes.tensor import Tensor, tensors, where

__all__ = ["Has", "other_form", "replace"]

_changing_a_form: set[Builder] = set()
"""These are offered the new call in turn. If that is lacking too, it must not be changed back."""


def replace(b: Builder, op: ir.Op, has: Has) -> Sequence[ir.Value] | None:
    """Write a library call, a `cholesky` or a `triangular_solve` without it, or give None.

    If `has` is always false, the result is plain StableHLO loops.
    """
    if op.name in _OPS:
        operands = tensors(b, *op.operands)
        if not isinstance(operands[0].real_element, ir.FloatType):
            return None
        if 0 in operands[-1].value.shape:
            return [operands[-1].value]
        return [_OPS[op.name](op.form, *map(_widened, operands)).to(op.element).value]

    call = calls.read(b, op)
    if call is None:
        return None
    if call.routine in others.ROUTINES:
        found = others.ROUTINES[call.routine](call)
    elif call.routine in routines.ROUTINES:
        own = op.form.string("call_target_name")
        found = _compute(call, lambda name: name != own and has(name))
    else:
        return None
    return None if found is None else calls.deliver(call, found)


def other_form(b: Builder, op: ir.Op, has: Has) -> Sequence[ir.Value] | None:
    """Write any library's call as a call of LAPACK that the target has, or give None."""
    call = calls.read(b, op)
    if call is None or 0 in call.main.value.shape:  # LAPACK refuses a matrix without rows.
        return None
    if b in _changing_a_form:
        return None
    _changing_a_form.add(b)
    try:
        found = lapack.call_lapack(call, has)
    finally:
        _changing_a_form.remove(b)
    return None if found is None else calls.deliver(call, found)


def _widened(x: Tensor) -> Tensor:
    is_narrow = isinstance(x.element, ir.FloatType) and x.element.width < 32
    return x.to(ir.F32) if is_narrow else x


def _compute(call: calls.Call, has: Has) -> calls.Results | None:
    if call.routine != "laswp" and 0 in call.main.value.shape:
        return routines.of_empty(call)
    wide = call._replace(operands={name: _widened(x) for name, x in call.operands.items()})
    found = routines.ROUTINES[call.routine](wide, has)
    if found is None or wide.main is call.main:
        return found
    return {n: x.to(call.main.element) if x.element is ir.F32 else x for n, x in found.items()}


def _cholesky(form: ir.Form, a: Tensor) -> Tensor:
    """As in XLA, the other triangle is zero, and all is NaN if there is no factor."""
    lower = form.flag("lower")
    u = cholesky.upper_factor(a.T if lower else a)
    u = where(rows(u) <= columns(u), with_nan(u, ~(diagonal(u).real > 0).all(-1)), 0)
    return u.T if lower else u


def _triangular_solve(form: ir.Form, a: Tensor, b: Tensor) -> Tensor:
    left, lower, unit = map(form.flag, ("left_side", "lower", "unit_diagonal"))
    transpose = form.enum("transpose_a")
    if transpose != "NO_TRANSPOSE":
        a, lower = a.H if transpose == "ADJOINT" else a.T, not lower
    return triangular.solve(a, b, left, lower, unit)


_OPS: dict[str, Callable[..., Tensor]] = {
    "stablehlo.cholesky": _cholesky,
    "stablehlo.triangular_solve": _triangular_solve,
}
