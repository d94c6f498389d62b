"""XLA's own calls for QR, which work in blocks, with what they lack beside LAPACK's made good."""

from __future__ import annotations

from portable.passes.linalg.calls import custom_call
from portable.passes.linalg.matrices import columns, rows, scale_for, with_nan
from portable.passes.tensor import Tensor, is_finite, smaller, where

QR, Q_PRODUCT = "Qr", "ProductOfElementaryHouseholderReflectors"


def _first(holds: Tensor) -> Tensor:
    """Find the first true place of each vector, with its axis kept; or else one beyond the end."""
    beyond = 1 << 30
    return where(holds, columns(holds), beyond).min(-1, keepdims=True)


def qr(a: Tensor) -> tuple[Tensor, Tensor]:
    """XLA squares the entries as they are, and lets a NaN spoil the columns before its own."""
    *batch, m, n = a.shape
    is_bad = ~is_finite(a).all(-2)
    a = where(is_bad[..., None, :], 0, a)
    scale = scale_for(a, -2)
    results = [(a.shape, a.element), ([*batch, smaller(m, n)], a.element)]
    packed, taus = custom_call(QR, [a * scale], results)
    # Scaling a column scales its part of R, and changes no reflection.
    packed = where(rows(a) <= columns(a), packed / scale, packed)

    # A real matrix's last row needs no reflection.
    first = _first(is_bad if a.is_complex else is_bad & (columns(a) < m - 1))
    is_later = (rows(a) >= first[..., None]) & (columns(a) >= first[..., None])
    is_lost = is_later | is_bad[..., None, :]
    return with_nan(packed, is_lost), with_nan(taus, columns(taus) >= first)


def form_q(a: Tensor, taus: Tensor) -> Tensor:
    """A reflection that is NaN spoils no column before its own."""
    k = taus.shape[-1]
    reflections = where((rows(a) > columns(a)) & (columns(a) < k), a, 0)
    is_bad = ~(is_finite(reflections).all(-2)[..., :k] & is_finite(taus))
    operands = [where(is_finite(reflections), reflections, 0), where(is_bad, 0, taus)]
    (q,) = custom_call(Q_PRODUCT, operands, [(a.shape, a.element)])
    is_lost = columns(a) >= _first(is_bad)[..., None]
    return with_nan(q, is_lost.broadcast_to(q.shape))
