"""Eigenvalues of Hermitian matrices, and singular values, by Jacobi's rotations.

The rows are split into panels. A round finds, for all panels at once, the rotations among each
one's rows, applies them as one product, and then moves half of each panel on to the next. After a
sweep of such rounds each two rows have met, and each row is back in its place.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from portable import ir
from portable.passes.chlo.elementary import hypot
from portable.passes.linalg.matrices import (
    PANEL,
    columns,
    diagonal,
    filling,
    identity,
    is_one_panel,
    modulus,
    norm,
    padded,
    rows,
    scale_for,
    squared,
)
from portable.passes.tensor import (
    Size,
    Tensor,
    fori,
    full,
    iota,
    maximum,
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

_Turn: TypeAlias = Callable[[Tensor], Tensor]


class _Rotation(NamedTuple):
    """Each row `x` becomes `cosine x - sine x[partner]`."""

    partner: Tensor
    sine: Tensor
    versine: Tensor
    """This is 1 - cosine. The cosine of a small angle would round to 1, and lengthen each row."""
    gain: Tensor
    """The row's diagonal entry grows by this much."""

    def change(self, x: Tensor) -> Tensor:
        return -(x * self.versine[..., None] + self.sine[..., None] * take(x, self.partner))


def _is_coupled(entry: Tensor, own: Tensor, other: Tensor, tolerance: float) -> Tensor:
    """Tell whether an entry counts beside the diagonal entries of its row and its column."""
    floor = 1 / (entry.largest * entry.epsilon)
    return modulus(entry) > sqrt(abs(own)) * sqrt(abs(other)) * tolerance + floor


def _rotation(partner: Tensor, own: Tensor, entry: Tensor) -> _Rotation:
    """Find what clears each `entry` = g[i, partner] of a Hermitian g whose diagonal is `own`."""
    i, other = columns(partner), take(own, partner)
    is_first = i < partner
    entry = where(is_first, entry, take(entry, partner).conj())  # Both rows must round alike.
    half_gap = (other - own) * 0.5
    is_lower = (half_gap > 0) | half_gap.eq(0) & is_first
    tangent = where(is_lower, entry, -entry) / (
        abs(half_gap) + hypot(abs(half_gap), modulus(entry))
    )
    tangent = where(i.ne(partner) & _is_coupled(entry, own, other, own.epsilon / 2), tangent, 0)
    secant = sqrt(1 + squared(tangent))
    versine = squared(tangent) / (secant * (1 + secant))
    return _Rotation(partner, tangent / secant, versine, -(tangent * entry.conj()).real)


def _rotations(g: Tensor) -> Tensor:
    """Turn each two rows of a Hermitian `g` once. Give the rotations' product less the identity.

    In step `r`, row `i` is paired with row `(r - i) mod n`, and all pairs turn together.
    """
    n = g.shape[-1]

    def step(r: Tensor, g: Tensor, own: Tensor, product: Tensor) -> list[Tensor]:
        partner = (r + n - iota(g.b, own.shape, -1)) % n
        rotation = _rotation(partner, own, take(g, partner[..., None])[..., 0])
        g = (g + rotation.change(g)).H
        product += rotation.change(product + identity(g, n, n))
        return [g + rotation.change(g), own + rotation.gain, product]

    return fori(n, step, g, diagonal(g).real, g.like(0))[2]


def _width(n: Size) -> Size:
    return n if is_one_panel(n) else PANEL


def _panels(x: Tensor) -> Tensor:
    *batch, m, n = x.shape
    return x.reshape(*batch, m // _width(m), _width(m), n)


def _next_round(x: Tensor) -> Tensor:
    """Move the halves of the panels as players move in a round-robin tournament."""
    m, size = x.shape[-2], PANEL // 2
    if is_one_panel(m):
        return x
    row = iota(x.b, x.shape[:-1], -1)
    half = row // size
    for_upper = where(half.eq(2), 1, maximum(half - 2, 0))
    for_lower = where(half.eq(m // size - 1), maximum(half - 1, 1), half + 2)
    return take(x, where((half % 2).eq(0), for_upper, for_lower) * size + row % size)


def _turning(blocks: Tensor) -> _Turn:
    """Make the function that plays one round on a matrix's rows, given each panel's block."""
    change = _rotations(blocks)
    return lambda x: _next_round(x + (change @ _panels(x)).reshape(*x.shape))


def _sweep(play: Callable[..., list[Tensor]], *state: Tensor) -> list[Tensor]:
    m = state[0].shape[-2]
    if is_one_panel(m):
        return play(*state)
    return fori(2 * (m // PANEL) - 1, lambda _, *state: play(*state), *state)


def _until_diagonal(
    matrix: _Turn, sweep: Callable[..., list[Tensor]], *state: Tensor
) -> list[Tensor]:
    """Repeat `state = sweep(*state)` until `matrix(state[0])` is diagonal."""

    def is_unfinished(x: Tensor) -> Tensor:
        g = matrix(x)
        own = diagonal(g).real
        # This is laxer than the rotations' own test, since their sums round differently.
        is_coupled = _is_coupled(g, own[..., None], own[..., None, :], 4 * g.epsilon)
        return (is_coupled & rows(g).ne(columns(g))).any(range(g.rank))

    def step(sweeps_left: Tensor, *state: Tensor) -> list[Tensor]:
        made = sweep(*state)
        return [where(is_unfinished(made[0]), sweeps_left - 1, 0), *made]

    most = full(state[0].b, [], _MOST_SWEEPS, ir.I32)
    return while_loop(lambda sweeps_left, *_: sweeps_left > 0, step, most, *state)[1:]


def _power_of_two(x: float) -> float:
    """Round down to one."""
    return math.ldexp(0.5, math.frexp(x)[1])


def eigh(a: Tensor, ordered: bool) -> tuple[Tensor, Tensor]:
    """Give the eigenvalues and eigenvectors of a whole Hermitian matrix.

    Unless they are `ordered` upwards, those of a block on the diagonal stay in its place.
    """

    def play(a: Tensor, vh: Tensor) -> list[Tensor]:
        width = _width(a.shape[-1])
        shape = [*a.shape[:-1], width]
        in_panel = iota(a.b, shape, -2) // width * width + iota(a.b, shape, -1)
        turn = _turning(_panels(take(a, in_panel)))
        return [turn(turn(a).H), turn(vh)]

    def sweep(a: Tensor, vh: Tensor) -> list[Tensor]:
        a, vh = _sweep(play, a, vh)
        return [(a + a.H) * 0.5, vh]  # No rotation would remove what rounding has skewed.

    n = a.shape[-1]
    scale = scale_for(a, (-2, -1), _power_of_two(a.largest) / _HEADROOM)
    more = 0 if is_one_panel(n) else filling(n)
    a = padded(a * scale, more, more)
    a, vh = _until_diagonal(lambda a: a, sweep, a, identity(a, *a.shape[-2:]))
    values = diagonal(a).real[..., :n]
    if ordered:
        values, order = sort(values, iota(a.b, values.shape, -1))
        vh = take(vh, order)
    return values / scale[..., 0], vh[..., :n, :n].H


def orthogonal_rows(a: Tensor, with_turns: bool) -> tuple[Tensor, Tensor, Tensor | None]:
    """Turn the rows of `a` until they are orthogonal, and order them by falling length.

    The results are the lengths, which are the singular values; the turned rows, at some scale; and,
    if asked for, the unitary matrix by which `a` was multiplied.
    """

    def gram(x: Tensor) -> Tensor:
        return x @ x.H

    def play(x: Tensor, *turns: Tensor) -> list[Tensor]:
        return list(map(_turning(gram(_panels(x))), (x, *turns)))

    m = a.shape[-2]
    scale = scale_for(a, (-2, -1), _power_of_two(math.sqrt(a.largest / _HEADROOM)))
    start = [a * scale, identity(a, m, m)] if with_turns else [a * scale]
    start = [padded(x, 0 if is_one_panel(m) else filling(m), 0) for x in start]
    x, *turns = _until_diagonal(gram, lambda *state: _sweep(play, *state), *start)
    negated, order = sort(-norm(x, -1)[..., :m, 0], iota(a.b, a.shape[:-1], -1))
    return abs(negated) / scale[..., 0], take(x, order), take(turns[0], order) if turns else None
