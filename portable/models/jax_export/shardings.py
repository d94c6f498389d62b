"""The wrapper's two encodings of a sharding: XLA's lists of devices, and JAX's named axes."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from portable import ir, limits
from portable.errors import PortableError
from portable.models import facts, messages
from portable.models.jax_export.exports import Aval, Export, Layout
from portable.models.jax_export.file import damaged
from portable.opset import hlo_shardings
from portable.opset.dialects.sdy import hlo
from portable.opset.dialects.sdy.attributes import Axis, Dimension, Mesh, Sharding, get
from portable.opset.hlo_shardings import HloSharding

# By their codes in an OpSharding.
_KINDS = ("replicated", "maximal", "tuple", "tiled", "manual", "unknown", "unreduced")
_AUTO, _EXPLICIT = 1, 2


def encoded(
    exports: Sequence[Export], layout: Layout, programs: Sequence[ir.Program]
) -> list[Export]:
    """Give each sharding in the encodings of that layout, and in no other."""
    if not layout.hlo_shardings and not layout.named_shardings:
        raise PortableError("unrepresentable", "this wrapper would lose the model's shardings")
    avals = [aval for export in exports for aval in (*export.inputs, *export.outputs)]
    devices = max(export.devices for export in exports)
    unnamed = [aval for aval in avals if aval.is_sharded and aval.named is None]
    names = _named(unnamed, devices, programs) if layout.named_shardings else {}

    def convert(aval: Aval) -> Aval:
        if not aval.is_sharded or (aval.named is None and layout.named_shardings and devices == 1):
            return aval._replace(hlo=None)
        if layout.hlo_shardings and aval.hlo is None:
            if aval.is_unreduced:
                raise PortableError("unrepresentable", "only a named sharding can be unreduced")
            aval = aval._replace(hlo=_to_message(_as_hlo(aval)))
        named = (aval.named or names[aval.hlo]) if layout.named_shardings else None
        return aval._replace(hlo=aval.hlo if layout.hlo_shardings else None, named=named)

    return [
        e._replace(inputs=list(map(convert, e.inputs)), outputs=list(map(convert, e.outputs)))
        for e in exports
    ]


def described(aval: Aval, devices: int) -> list[str]:
    """Give the facts of a sharding, which are the same for either encoding."""
    words = [str(_canonical(_as_hlo(aval)))] if devices > 1 else []
    if not aval.named:
        return words
    if _EXPLICIT in aval.named["mesh"].get("axis_types", ()):
        words.append(facts.word("explicit"))
    if aval.named.get("memory_kind") not in (None, "device"):
        words.append(facts.word("memory kind", aval.named["memory_kind"]))
    for kind in ("reduced", "unreduced"):
        words += [facts.word(kind, axis) for axis in sorted(aval.named["spec"].get(kind, ()))]
    return words


def _canonical(sharding: HloSharding) -> HloSharding:
    """Replicas of a tile have no order."""
    if sharding.subgroups != ("replicated",):
        return sharding
    size, listed = sharding.tiles[-1], sharding.devices
    groups = (sorted(listed[start : start + size]) for start in range(0, len(listed), size))
    return sharding._replace(devices=tuple(device for group in groups for device in group))


def _as_hlo(aval: Aval) -> HloSharding:
    if aval.named is None:
        return _from_message(aval.hlo or b"")
    table, parts = aval.named["mesh"], aval.named["spec"].get("partitions", ())
    mesh = Mesh(tuple(zip(table.get("axis_names", ()), table.get("axis_sizes", ()))))
    limits.MESH_DEVICES.check(math.prod(size for _, size in mesh.axes))
    dimensions = [Dimension(tuple(map(Axis, part.get("axes", ())))) for part in parts]
    dimensions += [Dimension(())] * (len(aval.shape) - len(dimensions))
    return hlo.to_hlo(Sharding(mesh, tuple(dimensions)), mesh)


def _from_message(data: bytes) -> HloSharding:
    found = messages.parse("OpSharding", data, "a sharding of the jax.export file")
    if not {found.type, *found.last_tiles} <= set(range(len(_KINDS))):
        raise damaged("a sharding is of no known kind")
    kind = _KINDS[found.type]
    if kind != "tiled":
        return HloSharding(kind, devices=tuple(found.devices[:1]))
    tiles, sizes, order = tuple(found.tiles), list(found.iota_sizes), list(found.iota_order)
    limits.RANK.check(max(len(tiles), len(sizes)))
    subgroups: tuple[str, ...] = ("replicated",) if found.replicate_on_last_tile else ()
    subgroups += tuple(_KINDS[code] for code in found.last_tiles)
    is_valid = min((*tiles, *sizes), default=0) > 0 and sorted(order) == list(range(len(sizes)))
    count = len(found.devices) or math.prod(sizes)
    if not is_valid or count != math.prod(tiles) or len(subgroups) > len(tiles):
        raise damaged("a sharding has not one device for each tile")
    devices = tuple(found.devices) or hlo_shardings.iota(sizes, order)
    return HloSharding(kind, tiles, devices, subgroups)


def _to_message(sharding: HloSharding) -> bytes:
    made = messages.message("OpSharding")(tiles=sharding.tiles, devices=sharding.devices)
    if sharding.kind != "replicated":
        made.type = _KINDS.index(sharding.kind)
    if sharding.subgroups:
        made.replicate_on_last_tile = True
    return bytes(made.SerializeToString())


def _named(
    avals: Sequence[Aval], devices: int, programs: Sequence[ir.Program]
) -> dict[bytes | None, Mapping[str, Any]]:
    """Name each message's axes after a program's mesh if that will do, or else make names up."""
    if not avals or devices == 1:
        return {}
    limits.MESH_DEVICES.check(devices)
    parsed = {aval.hlo: _as_hlo(aval) for aval in avals}
    for own in [*_meshes(programs, devices), None]:
        # With a sharding over each of its axes, no coarser mesh is found.
        axes = tuple(axis for axis in own.axes if axis[1] > 1) if own else ()
        whole = Mesh(axes)
        probes = [hlo.to_hlo(Sharding(whole, (Dimension((Axis(n),)),)), whole) for n, _ in axes]
        found = hlo.from_hlo([*parsed.values(), *probes], devices)
        if found and (own is None or len(found[0].axes) == len(axes)):
            mesh = own or found[0]
            names = {made[0]: real[0] for made, real in zip(found[0].axes, axes or mesh.axes)}
            return {key: _table(sharding, mesh, names) for key, sharding in zip(parsed, found[1])}
    listed = ", ".join(dict.fromkeys(map(str, parsed.values())))
    reason = f"this wrapper has only named shardings, and no one mesh gives {listed}"
    raise PortableError("unrepresentable", reason, hint="Export the model again, on one mesh.")


def _meshes(programs: Sequence[ir.Program], devices: int) -> list[Mesh]:
    forms = [form for program in programs for form in program.forms if form.name == "sdy.mesh"]
    meshes = [Mesh(get(form, "mesh").axes) for form in forms]
    return [mesh for mesh in meshes if math.prod(size for _, size in mesh.axes) == devices]


def _table(sharding: Sharding, mesh: Mesh, names: Mapping[str, str]) -> dict[str, Any]:
    parts = [{"axes": [names[axis.name] for axis in part.axes]} for part in sharding.dimensions]
    return {
        "mesh": {
            "axis_sizes": [size for _, size in mesh.axes],
            "axis_names": [name for name, _ in mesh.axes],
            "axis_types": [_AUTO] * len(mesh.axes),
        },
        "spec": {"partitions": parts, "reduced": [], "unreduced": []},
    }
