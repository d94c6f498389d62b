"""Each of LAPACK's routines in StableHLO: its options, its `info`, and its algorithm."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TypeAlias

from portable import ir
from portable.passes import matching
from portable.passes.linalg import cholesky, householder, jacobi, lu, triangular, tridiagonal, xla
from portable.passes.linalg.calls import Call, Results
from portable.passes.linalg.matrices import (
    columns,
    diagonal,
    first_failure,
    hermitian,
    identity,
    padded,
    rows,
    with_nan,
)
from portable.passes.tensor import Tensor, concatenate, full, is_finite, pad, smaller, where

Has: TypeAlias = Callable[[str], bool]
"""It tells whether the target runs a family of custom calls, or an op."""

_BAD_MATRIX = -4
"""With this `info` LAPACK refuses a matrix that is not finite."""


def potrf(call: Call, has: Has) -> Results:
    """The other triangle is kept."""
    a, lower = call.main, call.options["uplo"] == "L"
    factor = cholesky.upper_factor(a.T).T if lower else cholesky.upper_factor(a)
    triangle = rows(a) >= columns(a) if lower else rows(a) <= columns(a)
    return {"a": where(triangle, factor, a), "info": first_failure(diagonal(factor).eq(0))}


def right_hand_sides(call: Call) -> Tensor:
    """Give trsm's `alpha b`."""
    alpha = call.operands.get("alpha")
    return call.main if alpha is None or matching.splat(alpha.value) == 1 else alpha * call.main


def trsm(call: Call, has: Has) -> Results:
    a, options = call.operands["a"], call.options
    lower = options["uplo"] == "L"
    if options["trans_x"] != "N":
        a, lower = a.H if options["trans_x"] == "C" else a.T, not lower
    left, unit = options["side"] == "L", options["diag"] == "U"
    return {"b": triangular.solve(a, right_hand_sides(call), left, lower, unit)}


def getrf(call: Call, has: Has) -> Results:
    a, swaps = lu.factor(call.main)
    return {"a": a, "pivots": swaps + 1, "info": first_failure(diagonal(a).eq(0))}


def laswp(call: Call, has: Has) -> Results | None:
    shape = call.stated_shape(call.decoded.results[0])
    return {"permutation": lu.permutation(call.main, shape[-1])} if shape else None


def gtsv(call: Call, has: Has) -> Results:
    dl = call.operands["dl"]
    u, y = tridiagonal.eliminate(dl, call.operands["d"], call.operands["du"], call.main)
    if call.routine == "lagts":
        return {"b": tridiagonal.substitute(tridiagonal.perturbed(u), y)}
    return {
        "dl": concatenate([dl[..., :1], u[..., :-1, 2]], -1),
        "d": u[..., 0],
        "du": u[..., 1],
        "b": tridiagonal.substitute(u, y),
        "info": first_failure(u[..., 0].eq(0)),
    }


def _qr(a: Tensor, has: Has) -> tuple[Tensor, Tensor]:
    return xla.qr(a) if has(xla.QR) else householder.qr(a)


def _form_q(a: Tensor, taus: Tensor, has: Has) -> Tensor:
    *_, m, n = a.value.shape
    suits_xla = taus.value.shape[-1] != 0 and (n <= m or ir.DYNAMIC in (m, n))
    # A compiler that has this call without the other takes only real matrices of static shapes.
    if suits_xla and has(xla.Q_PRODUCT) and has(xla.QR):
        return xla.form_q(a, taus)
    return householder.form_q(a, taus)


def geqrf(call: Call, has: Has) -> Results:
    a, taus = _qr(call.main, has)
    return {"a": a, "tau": taus}


def geqp3(call: Call, has: Has) -> Results:
    a, taus, order = householder.pivoted_qr(call.main, call.operands["pivots"].ne(0))
    return {"a": a, "pivots": order + 1, "tau": taus}


def orgqr(call: Call, has: Has) -> Results:
    return {"a": _form_q(call.main, call.operands["tau"], has)}


def ormqr(call: Call, has: Has) -> Results:
    a, taus, options = call.operands["a"], call.operands["tau"], call.options
    return {"b": householder.apply_q(a, taus, call.main, options["left"], options["transpose"])}


def gehrd(call: Call, has: Has) -> Results:
    a, taus = householder.hessenberg(call.main, call.options["low"] - 1, call.options["high"])
    return {"a": a, "tau": taus}


def sytrd(call: Call, has: Has) -> Results:
    """For the upper triangle the same steps are taken, from the last row and column."""
    lower = call.options["uplo"] == "L"
    given = call.main if lower else call.main[..., ::-1, ::-1]
    a, taus = householder.hessenberg(hermitian(given, lower=True), 0, given.shape[-1])
    vectors = {"d": diagonal(a).real, "e": diagonal(a[..., 1:, :]).real, "tau": taus}
    a = where(rows(a) >= columns(a), a, given)
    if lower:
        return {"a": a, **vectors}
    return {"a": a[..., ::-1, ::-1], **{name: x[..., ::-1] for name, x in vectors.items()}}


def _where_finite(a: Tensor, compute: Callable[[Tensor], Results]) -> Results:
    """A matrix that is not finite gives NaN, and takes no sweeps."""
    is_bad = ~is_finite(a).all((-2, -1))
    found = compute(where(is_bad[..., None, None], 0, a))
    info = where(is_bad, is_bad.like(_BAD_MATRIX, ir.I32), 0)
    return {"info": info, **{name: with_nan(x, is_bad) for name, x in found.items()}}


def syevd(call: Call, has: Has) -> Results:
    """XLA's `Eigh` is not used: it loses two more digits of an f32, and half of an f64's."""

    def compute(a: Tensor) -> Results:
        values, vectors = jacobi.eigh(a, call.options.get("ordered", True))
        return {"w": values, "a": vectors}

    return _where_finite(hermitian(call.main, call.options["uplo"] == "L"), compute)


def gesdd(call: Call, has: Has) -> Results:
    mode = call.options["mode"]

    def by_rows(a: Tensor) -> Results:
        k, n = smaller(*a.shape[-2:]), a.shape[-1]
        values, turned, turns = jacobi.orthogonal_rows(a, with_turns=mode != "N")
        if turns is None:
            return {"s": values[..., :k]}
        # Dividing each row by its length would fail at a lower rank, and would not complete V.
        packed, taus = _qr(turned[..., :k, :].H, has)
        v = _form_q(padded(packed, 0, n - k) if mode == "A" else packed, taus, has)
        u = turns.H if mode == "A" else turns[..., :k, :].H
        is_flipped = pad(diagonal(packed).real, -1, 0, u.shape[-1] - k)[..., None, :] < 0
        return {"s": values[..., :k], "u": where(is_flipped, -u, u), "vt": v.H}

    def by_columns(a: Tensor) -> Results:
        found = by_rows(a.H)
        return found if mode == "N" else {"s": found["s"], "u": found["vt"].H, "vt": found["u"].H}

    # Either way is right, but fewer and longer vectors are faster. A symbolic size counts as large.
    m, n = (size if isinstance(size, int) else math.inf for size in call.main.shape[-2:])
    return {"a": call.main, **_where_finite(call.main, by_columns if m > n else by_rows)}


def of_empty(call: Call) -> Results:
    """Matrices without elements leave only identities to be filled in."""
    a = call.main
    *batch, m, n = a.shape
    found = {"b" if "b" in call.operands else "a": a}
    if call.routine == "getrf":
        found["pivots"] = full(a.b, [*batch, smaller(m, n)], 0, ir.I32)
    elif call.routine == "geqp3":
        found["pivots"] = call.operands["pivots"].like(1) + columns(a)
    elif call.routine in ("gesdd", "gesvd") and call.options["mode"] == "A":
        found |= {"u": identity(a, m, m), "vt": identity(a, n, n)}
    return found


ROUTINES: dict[str, Callable[[Call, Has], Results | None]] = {
    "potrf": potrf,
    "trsm": trsm,
    "getrf": getrf,
    "laswp": laswp,
    "gtsv": gtsv,
    "lagts": gtsv,
    "geqrf": geqrf,
    "geqp3": geqp3,
    "orgqr": orgqr,
    "ormqr": ormqr,
    "gehrd": gehrd,
    "sytrd": sytrd,
    "syevd": syevd,
    "gesdd": gesdd,
    "gesvd": gesdd,
}
