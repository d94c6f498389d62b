"""Between Shardy's shardings, which name the axes of a mesh, and XLA's, which list devices."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from itertools import chain, pairwise

from portable.opset.device_groups import device_groups
from portable.opset.dialects.sdy.attributes import Axis, Dimension, Mesh, Sharding
from portable.opset.hlo_shardings import HloSharding

Digit = tuple[int, int]
"""A run of equally spaced devices: their stride, and that stride times their number."""


def to_hlo(sharding: Sharding, mesh: Mesh, manual: Collection[str] = ()) -> HloSharding:
    """Of the value that a body sees, if that is `manual` along some axes.

    Open dimensions count as closed, and unreduced axes as replicated.
    """
    if mesh.is_maximal:
        return HloSharding("maximal", devices=mesh.device_ids)
    free = [dimension.axes for dimension in sharding.without(manual).dimensions]
    tiles, bound = list(map(mesh.size, free)), mesh.in_order(manual)
    if math.prod(tiles) == mesh.size(bound) == 1:
        return HloSharding("replicated")
    groups = device_groups(dict(mesh.axes), mesh.device_ids, [*chain(*free), *bound])
    if math.prod(tiles) == len(groups) == 1:
        return HloSharding("manual")
    last = {"manual": mesh.size(bound), "replicated": len(groups)}
    last = {kind: size for kind, size in last.items() if size > 1}
    return HloSharding("tiled", (*tiles, *last.values()), (*chain(*zip(*groups)),), (*last,))


def from_hlo(shardings: Sequence[HloSharding], count: int) -> tuple[Mesh, list[Sharding]] | None:
    """The coarsest mesh of `count` devices, in their order, on which all can be said, if any.

    A replicated sharding does not tell its rank, and so gets no dimensions.
    """
    if any(s.kind not in ("replicated", "tiled") for s in shardings):
        return None
    digits = list(map(_digits, shardings))
    cuts = sorted({1, count, *chain(*chain(*chain(*digits)))}, reverse=True)
    if cuts[0] != count or cuts[-1] < 1 or any(high % low for high, low in pairwise(cuts)):
        return None
    axes = {f"axis_{i}": pair for i, pair in enumerate(pairwise(cuts))}
    mesh = Mesh(tuple((name, high // low) for name, (high, low) in axes.items()))

    def dimension(runs: list[Digit]) -> Dimension:
        inside = [n for low, high in runs for n, cut in axes.items() if low < cut[0] <= high]
        return Dimension(tuple(map(Axis, inside)))

    named = [Sharding(mesh, tuple(map(dimension, runs))) for runs in digits]
    for old, new in zip(shardings, named):
        if len(set(new.tiling)) < len(new.tiling) or _holders(old) != _holders(to_hlo(new, mesh)):
            return None
    return mesh, named


def _holders(sharding: HloSharding) -> list[list[int]]:
    """The devices that hold each tile; none where there is but one tile."""
    count, devices = math.prod(sharding.tiles[: sharding.rank]), sharding.devices
    size = len(devices) // count
    return [sorted(devices[i * size : (i + 1) * size]) for i in range(count) if count > 1]


def _digits(sharding: HloSharding) -> list[list[Digit]]:
    """How the first holder of a tile changes along each dimension, the slowest run first."""
    firsts, found = [holders[0] for holders in _holders(sharding)], []
    for dimension in range(sharding.rank):
        step = math.prod(sharding.tiles[dimension + 1 : sharding.rank])
        line = firsts[: step * sharding.tiles[dimension] : step]
        runs: list[Digit] = []
        while len(line) > 1:
            size = next((i for i in range(2, len(line)) if line[i] != i * line[1]), len(line))
            runs.insert(0, (line[1], line[1] * size))
            line = line[::size]
        found.append(runs)
    return found
