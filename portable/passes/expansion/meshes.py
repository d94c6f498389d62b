"""Replica groups that are given by the axes of a mesh, as lists of process ids."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from portable import ir, limits, opset
from portable.ir import arrays
from portable.passes.builder import Builder
from portable.passes.expansion.step import Steps
from portable.passes.restating import restate

_NAMES = " ".join(name for name, op in opset.OPS.items() if "replica_groups" in op.attributes)


class _Mesh(NamedTuple):
    sizes: dict[str, int]
    """By axis, the slowest first."""
    device_ids: Sequence[int]
    """Empty where they count up from zero."""


def steps(module: ir.Op) -> Steps:
    symbols = {op.form.string("sym_name", ""): op for op in module.regions[0].ops}
    declared = Steps()

    @declared(_NAMES, "1.16", "the same op, with its replica groups listed")
    def list_groups(b: Builder, op: ir.Op) -> Sequence[ir.Value] | None:
        given = op.form.get("replica_groups", ir.StructAttr)
        mesh = given and _find_mesh(given.fields["mesh"], symbols)
        groups = given and mesh and _groups(mesh, _items(given.fields["axes"]))
        return restate(b, op, op.operands, replica_groups=groups) if groups else None

    return declared


def _fields(attribute: object) -> Mapping[str, object]:
    """A mesh may also be spelled with dictionaries."""
    if isinstance(attribute, ir.DictAttr):
        return {name: getattr(value, "value", value) for name, value in attribute.items()}
    return attribute.fields if isinstance(attribute, ir.StructAttr) else {}


def _items(attribute: object) -> list[Mapping[str, object]]:
    return list(map(_fields, attribute.items)) if isinstance(attribute, ir.ArrayAttr) else []


def _find_mesh(mesh: object, symbols: Mapping[str, ir.Op]) -> _Mesh | None:
    if isinstance(mesh, ir.SymbolAttr) and mesh.name in symbols:
        attributes = symbols[mesh.name].form.attributes
        mesh = attributes.get("stablehlo.mesh") or attributes.get("mesh")
    if "axes" not in (fields := _fields(mesh)):
        return None
    sizes = {}
    for axis in _items(fields["axes"]):
        if not isinstance(size := axis.get("size"), int) or size < 1:
            return None
        sizes[str(axis.get("name"))] = size
    limits.TABLE.check(count := math.prod(sizes.values()))
    ids = fields.get("device_ids")
    if isinstance(ids, ir.DenseAttr) and ids.type.size:
        return _Mesh(sizes, ids.integers()) if ids.type.size == count else None
    return _Mesh(sizes, ())


def _groups(mesh: _Mesh, axes: Sequence[Mapping[str, object]]) -> ir.DenseAttr | None:
    """The processes of a group differ only along `axes`. None if those do not divide the mesh."""
    names, count = list(mesh.sizes), math.prod(mesh.sizes.values())
    within = np.zeros(1, np.int64)
    is_first = np.ones(count, bool)
    for axis in axes:
        if axis["name"] not in names:
            return None
        position = names.index(str(axis["name"]))
        size = whole = mesh.sizes[names[position]]
        before = 1
        if isinstance(part := axis["sub_axis_info"], ir.StructAttr):
            before, size = part.integer("pre_size"), part.integer("size")
        if min(before, size) < 1 or whole % (before * size) or len(within) * size > count:
            return None
        stride = math.prod(mesh.sizes[name] for name in names[position:]) // (before * size)
        within = np.add.outer(within, np.arange(size) * stride).ravel()
        is_first &= np.arange(count) // stride % size == 0
    positions = np.add.outer(np.flatnonzero(is_first), within)
    if not np.array_equal(np.sort(positions, axis=None), np.arange(count)):
        return None
    ids = np.array(mesh.device_ids)[positions] if mesh.device_ids else positions
    return arrays.from_array(ids, ir.I64)
