"""Eigenvalues of Hermitian matrices, and singular values, by Jacobi's rotations.

In round `r` of a sweep, row `i` is paired with row `(r - i) mod n`, and all pairs turn at once.
After `n` rounds each two rows have met once. No row changes its place.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from portable import ir
from portable.passes.chlo.elementary import hypot
from portable.passes.linalg.matrices import (
    columns,
    diagonal,
    identity,
    norm,
    rows,
    scale_for,
    squared,
    times,
)
from portable.passes.tensor import (
    Tensor,
    fori,
    full,
    iota,
    sort,
    sqrt,
    take,
    where,
    while_loop,
)

_MOST_SWEEPS = 40
"""About ten are usual. What is left after this many is far below the rounding of the rest."""
_HEADROOM = 2.0**32
"""A matrix is scaled up as far as leaves this room for its sums, so that small entries survive."""


class _Rotation(NamedTuple):
    """For each row: `x` becomes `cosine x - sine x[partner]`."""

    partner: Tensor
    sine: Tensor
    versine: Tensor
    """This is 1 - cosine. The cosine of a small angle would round to 1, and lengthen each row."""
    gain: Tensor
    """The row's diagonal entry grows by this much."""

    def turn_rows(self, x: Tensor) -> Tensor:
        change = times(x, self.versine[..., None]) + self.sine[..., None] * take(x, self.partner)
        return x - change


def _is_coupled(entry: Tensor, own: Tensor, other: Tensor, tolerance: float) -> Tensor:
    """Tell whether an entry counts beside the diagonal entries of its row and its column."""
    floor = 1 / (entry.largest * entry.epsilon)
    return abs(entry) > sqrt(abs(own)) * sqrt(abs(other)) * tolerance + floor


def _rotation(partner: Tensor, own: Tensor, entry: Tensor) -> _Rotation:
    """Find what clears each `entry` = g[i, partner] of a Hermitian g whose diagonal is `own`."""
    i, other = columns(partner), take(own, partner)
    is_first = i < partner
    entry = where(is_first, entry, take(entry, partner).conj())  # Both rows must round alike.
    half_gap = (other - own) * 0.5
    is_lower = (half_gap > 0) | half_gap.eq(0) & is_first
    tangent = where(is_lower, entry, -entry) / (abs(half_gap) + hypot(abs(half_gap), abs(entry)))
    tangent = where(i.ne(partner) & _is_coupled(entry, own, other, own.epsilon / 2), tangent, 0)
    secant = sqrt(1 + squared(tangent))
    versine = squared(tangent) / (secant * (1 + secant))
    return _Rotation(partner, tangent / secant, versine, -(tangent * entry.conj()).real)


def _sweep_until_diagonal(
    matrix: Callable[[Tensor], Tensor],
    tolerance: float,
    turn: Callable[..., list[Tensor]],
    *state: Tensor,
) -> list[Tensor]:
    """Repeat `state = turn(partner, *state)` until `matrix(state[0])` is diagonal."""

    def is_unfinished(sweeps: Tensor, x: Tensor, *_: Tensor) -> Tensor:
        g = matrix(x)
        own = diagonal(g).real
        is_coupled = _is_coupled(g, own[..., None], own[..., None, :], tolerance)
        return (is_coupled & rows(g).ne(columns(g))).any(range(g.rank)) & (sweeps < _MOST_SWEEPS)

    def play(round: Tensor, x: Tensor, *others: Tensor) -> list[Tensor]:
        n = x.shape[-2]
        return turn((round + n - iota(x.b, x.shape[:-1], -1)) % n, x, *others)

    def sweep(sweeps: Tensor, *state: Tensor) -> list[Tensor]:
        return [sweeps + 1, *fori(state[0].shape[-2], play, *state)]

    return while_loop(is_unfinished, sweep, full(state[0].b, [], 0, ir.I32), *state)[1:]


def _power_of_two(x: float) -> float:
    """Round down to one."""
    return math.ldexp(0.5, math.frexp(x)[1])


def eigh(a: Tensor, ordered: bool) -> tuple[Tensor, Tensor]:
    """Give the eigenvalues and eigenvectors of a whole Hermitian matrix.

    Unless they are `ordered` upwards, those of a block on the diagonal stay in its place.
    """

    def turn(partner: Tensor, a: Tensor, own: Tensor, vh: Tensor) -> list[Tensor]:
        rotation = _rotation(partner, own, take(a, partner[..., None])[..., 0])
        own += rotation.gain
        a = rotation.turn_rows(rotation.turn_rows(a).H)
        is_cleared = columns(a).eq(partner[..., None])
        a = where(rows(a).eq(columns(a)), own[..., None], where(is_cleared, 0, a))
        return [a, own, rotation.turn_rows(vh)]

    scale = scale_for(a, (-2, -1), _power_of_two(a.largest) / _HEADROOM)
    a = times(a, scale)
    start = a, diagonal(a).real, identity(a, *a.shape[-2:])
    _, values, vh = _sweep_until_diagonal(lambda a: a, a.epsilon, turn, *start)
    if ordered:
        values, order = sort(values, iota(a.b, values.shape, -1))
        vh = take(vh, order)
    return values / scale[..., 0], vh.H


def orthogonal_rows(a: Tensor, with_turns: bool) -> tuple[Tensor, Tensor, Tensor | None]:
    """Turn the rows of `a` until they are orthogonal, and order them by falling length.

    The results are the lengths, which are the singular values; the turned rows, at some scale; and,
    if asked for, the unitary matrix by which `a` was multiplied.
    """

    def turn(partner: Tensor, x: Tensor, *turns: Tensor) -> list[Tensor]:
        rotation = _rotation(partner, squared(x).sum(-1), (x * take(x, partner).conj()).sum(-1))
        return [rotation.turn_rows(y) for y in (x, *turns)]

    scale = scale_for(a, (-2, -1), _power_of_two(math.sqrt(a.largest / _HEADROOM)))
    m = a.shape[-2]
    start = [times(a, scale), identity(a, m, m)] if with_turns else [times(a, scale)]
    # The sums of a product and those of a round are rounded differently.
    x, *turns = _sweep_until_diagonal(lambda x: x @ x.H, 4 * a.epsilon, turn, *start)
    negated, order = sort(-norm(x, -1)[..., 0], iota(a.b, x.shape[:-1], -1))
    return abs(negated) / scale[..., 0], take(x, order), take(turns[0], order) if turns else None
