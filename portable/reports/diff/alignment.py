"""Where two programs part, op by op."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from portable import ir
from portable.errors import Lines
from portable.reports.diff.listing import Listing, pair

MOST = 10
"""How many differences are shown."""

# How far past a difference the two are searched for ops that agree again.
_WINDOW = 1000
# So many equal ops in a row are taken for agreement. One alone counts if it is much nearer.
_RUN, _NEARER = 4, 8


def differences(a: Listing, b: Listing) -> Iterator[str]:
    if a.keys == b.keys:
        for index, (left, right) in enumerate(zip(a.wiring(), b.wiring())):
            if left != right:
                yield pair(a.place(index), a.spell_wiring(index), b.spell_wiring(index))
        return
    i = j = 0
    while True:
        while i < len(a.keys) and j < len(b.keys) and a.keys[i] is b.keys[j]:
            i, j = i + 1, j + 1
        old, new = _skipped(a.keys[i : i + _WINDOW], b.keys[j : j + _WINDOW])
        if not old and not new:
            return
        yield from _changed(a, range(i, i + old), b, range(j, j + new))
        i, j = i + old, j + new


def _skipped(a: Sequence[ir.Form], b: Sequence[ir.Form]) -> tuple[int, int]:
    """How many ops of each lie before the nearest place where they agree. It takes linear time."""
    found = [(len(a) + len(b) + _NEARER, len(a), len(b))]
    for run, handicap in ((_RUN, 0), (1, _NEARER)):
        firsts = {tuple(b[j : j + run]): j for j in reversed(range(len(b)))}
        places = ((i, firsts.get(tuple(a[i : i + run]))) for i in range(len(a)))
        found += [(i + j + handicap, i, j) for i, j in places if j is not None]
    return min(found)[1:]


def _changed(a: Listing, old: range, b: Listing, new: range) -> Iterator[str]:
    if [a.keys[i].name for i in old] == [b.keys[j].name for j in new]:
        for i, j in zip(old, new):
            if a.keys[i] is not b.keys[j]:
                spelled = pair(a.place(i), a.spell(i, b.keys[j]), b.spell(j, a.keys[i]))
                yield Lines([spelled, *_moves(a.program.form(i), b.program.form(j))])
        return
    lines = [f"{a.place(old.start)}:"]
    for sign, listing, indices in (("-", a, old), ("+", b, new)):
        lines += [f"{sign} {listing.spell(index)}" for index in indices[:MOST]]
        if len(indices) > MOST:
            lines.append(f"{sign} … and {len(indices) - MOST:,} more ops")
    yield Lines(lines)


def _moves(a: ir.Form, b: ir.Form) -> list[str]:
    """How far a constant has moved, if it is too large for that to be seen."""
    old, new = (form.get("value", ir.DenseAttr) for form in (a, b))
    if not old or not new or max(old.nbytes, new.nbytes) <= 16:
        return []
    from portable.reports.diff import distances

    distance = distances.between(old, new)
    return [f"  {distance}"] if distance else []
