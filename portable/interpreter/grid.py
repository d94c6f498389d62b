"""The process grid: who is in a group, and the messages between processes."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import numpy as np

from portable import ir
from portable.interpreter.values import failure
from portable.ir.arrays import Array, to_array

Strategy = Literal["cross_replica", "cross_partition", "cross_replica_and_partition", "flattened"]

Symbols = Mapping[str, ir.Op]

Address = tuple[object, ...]
"""The kind of op, the channel, and the ids that tell one mailbox on it from another."""

_HINT = "A program for several processes runs inside interpreter.run_parallel."


class Grid:
    """A process is known by its flattened id, `replica * partitions + partition`."""

    def __init__(self, replicas: int = 1, partitions: int = 1, infeed: Iterable[str] = ()) -> None:
        self.replicas = replicas
        self.partitions = partitions
        self.infeed = deque(infeed)
        """The functions that give what infeed reads, in order."""
        self.mail: defaultdict[Address, deque[Sequence[Array]]] = defaultdict(deque)

    def groups(self, ids: list[list[int]], strategy: Strategy) -> list[list[int]]:
        """The specification's process groups. No ids at all stand for one group of all."""
        replicas, partitions = range(self.replicas), range(self.partitions)
        width = self.partitions
        counts = {"cross_partition": width, "flattened": self.replicas * width}
        count = counts.get(strategy, self.replicas)
        if outside := [id for group in ids for id in group if not 0 <= id < count]:
            raise failure(f"the id {outside[0]} is outside {self}", _HINT)
        ids = ids or [list(range(count))]
        if strategy == "cross_replica":
            return [[r * width + p for r in group] for group in ids for p in partitions]
        if strategy == "cross_partition":
            return [[r * width + p for p in group] for group in ids for r in replicas]
        if strategy == "cross_replica_and_partition":
            return [[r * width + p for p in partitions for r in group] for group in ids]
        return ids

    def id_groups(self, attribute: ir.Attribute | None, symbols: Symbols) -> list[list[int]]:
        """The rows of `replica_groups` or `source_target_pairs`, without the -1 that pads them."""
        if isinstance(attribute, ir.StructAttr):
            return self._mesh_groups(attribute, symbols)
        if not isinstance(attribute, ir.DenseAttr) or not attribute.type.size:
            return []
        rows = to_array(attribute).reshape(-1, attribute.type.shape[-1]).tolist()
        return [[id for id in row if id != -1] for row in rows]

    def _mesh_groups(self, groups: ir.StructAttr, symbols: Symbols) -> list[list[int]]:
        """The devices that differ only along the named axes, or parts of axes, form a group."""
        sizes, ids = _mesh(groups.fields["mesh"], symbols)
        count = math.prod(sizes.values())
        if not 0 < count <= self.replicas * self.partitions or len(ids) not in (0, count):
            raise failure(f"a mesh of {count} devices does not fit {self}", _HINT)
        position = np.arange(count)
        rank, rest, size = np.zeros(count, np.int64), position, 1
        for axis in _items(groups.fields["axes"]):
            name, part = _fields(axis)["name"], _fields(axis)["sub_axis_info"]
            if not isinstance(name, str) or name not in sizes:
                raise failure(f"the mesh has no axis '{name}'")
            before, length = 1, sizes[name]
            if isinstance(part, ir.StructAttr):
                before, length = part.integer("pre_size"), part.integer("size")
            if min(before, length) < 1 or sizes[name] % (before * length):
                raise failure(f"({before}){length} is not a part of the mesh's axis '{name}'")
            stride = math.prod(list(sizes.values())[list(sizes).index(name) :]) // before // length
            coordinate = position // stride % length
            rank, rest, size = rank * length + coordinate, rest - coordinate * stride, size * length
        rows: list[list[int]] = (
            np.array(ids or position)[np.lexsort((rank, rest))].reshape(-1, size).tolist()
        )
        return rows

    def __str__(self) -> str:
        return f"the grid of {self.replicas} x {self.partitions} processes (replicas x partitions)"


def _items(attribute: object) -> tuple[ir.Attribute, ...]:
    return attribute.items if isinstance(attribute, ir.ArrayAttr) else ()


def _fields(attribute: object) -> dict[str, object]:
    """Of a structured attribute, or of the dictionary that spells one on an `sdy.mesh`."""
    if isinstance(attribute, ir.StructAttr):
        return defaultdict(lambda: None, attribute.fields)
    if isinstance(attribute, ir.DictAttr):
        plain = {name: getattr(value, "value", value) for name, value in attribute.items()}
        return defaultdict(lambda: None, plain)
    raise failure("the mesh of its replica groups is not defined")


def _mesh(mesh: object, symbols: Symbols) -> tuple[dict[str, int], tuple[int, ...]]:
    """The size of each axis, and the device ids if they are not in order."""
    if isinstance(mesh, ir.SymbolAttr) and mesh.name in symbols:
        form = symbols[mesh.name].form
        mesh = form.get("mesh", ir.StructAttr) or form.attributes.get("stablehlo.mesh")
    fields = _fields(mesh)
    axes = [_fields(axis) for axis in _items(fields["axes"])]
    sizes = {str(axis["name"]): size for axis in axes if isinstance(size := axis["size"], int)}
    ids = fields["device_ids"]
    return sizes, ids.integers() if isinstance(ids, ir.DenseAttr) else ()
