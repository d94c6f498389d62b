"""The groups that some axes of a mesh divide its devices into."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence

from portable import limits
from portable.opset.constraints import Broken


def device_groups(
    sizes: Mapping[str, int], ids: Sequence[int], axes: Iterable[tuple[str, tuple[int, int] | None]]
) -> list[list[int]]:
    """The devices that differ only along these axes, or parts of axes, form a group."""
    count = math.prod(sizes.values())
    limits.MESH_DEVICES.check(count)
    if min(sizes.values(), default=1) < 1 or len(ids) not in (0, count):
        raise Broken("", "the sizes of the mesh's axes do not match its devices")
    offsets, firsts = [0], list(range(count))
    for name, part in axes:
        if name not in sizes:
            raise Broken("", f"the mesh has no axis '{name}'")
        before, size = part or (1, sizes[name])
        if min(before, size) < 1 or sizes[name] % (before * size):
            raise Broken("", f"({before}){size} is not a part of the mesh's axis '{name}'")
        stride = math.prod(list(sizes.values())[list(sizes).index(name) :]) // (before * size)
        firsts = [first for first in firsts if first // stride % size == 0]
        if len(firsts) * len(offsets) * size != count:
            raise Broken("", f"the axis '{name}' overlaps another")
        offsets = [offset + i * stride for offset in offsets for i in range(size)]
    rows = [[first + offset for offset in offsets] for first in firsts]
    if len({position for row in rows for position in row if position < count}) != count:
        raise Broken("", "the axes do not divide the mesh")
    return [[ids[position] for position in row] for row in rows] if ids else rows
