"""The groups of devices that the axes of a mesh make."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from portable import ir, limits
from portable.opset.constraints import Broken
from portable.opset.device_groups import device_groups


def replica_groups(groups: ir.StructAttr, module: ir.Op) -> list[list[int]]:
    """Return the groups that a `#stablehlo.replica_group_mesh_axes` stands for."""
    axes = map(_axis, _items(groups.fields["axes"]))
    return device_groups(*_mesh(groups.fields["mesh"], module), axes)


def _axis(fields: Mapping[str, object]) -> tuple[str, tuple[int, int] | None]:
    name, part = str(fields.get("name")), fields.get("sub_axis_info")
    if not isinstance(part, ir.StructAttr):
        return name, None
    return name, (part.integer("pre_size"), part.integer("size"))


def _mesh(mesh: object, module: ir.Op) -> tuple[dict[str, int], Sequence[int]]:
    """Return the size of each axis, the slowest first, and the device ids unless they count up."""
    if isinstance(mesh, ir.SymbolAttr):
        name = ir.StringAttr(mesh.name)
        for attributes in (op.form.attributes for op in module.regions[0].ops):
            if attributes.get("sym_name") is name:
                mesh = attributes.get("stablehlo.mesh") or attributes.get("mesh")
    if isinstance(mesh, ir.DialectAttr):
        from portable.opset.dialects.sdy.attributes import value_of

        if declared := value_of(mesh, "mesh"):
            return dict(declared.axes), declared.device_ids
    if "axes" not in (fields := _fields(mesh)):
        raise Broken("", "the mesh of the replica groups is not defined")
    sizes = {}
    for axis in _items(fields["axes"]):
        size = axis.get("size")
        sizes[str(axis.get("name"))] = size if isinstance(size, int) else 0
    if not isinstance(ids := fields.get("device_ids"), ir.DenseAttr):
        return sizes, ()
    limits.MESH_DEVICES.check(ids.type.size)
    return sizes, ids.integers()


def _fields(attribute: object) -> Mapping[str, object]:
    """Return those of a structured attribute, or of the dictionary that spells one."""
    if isinstance(attribute, ir.DictAttr):
        return {name: getattr(value, "value", value) for name, value in attribute.items()}
    return attribute.fields if isinstance(attribute, ir.StructAttr) else {}


def _items(attribute: object) -> list[Mapping[str, object]]:
    return list(map(_fields, attribute.items)) if isinstance(attribute, ir.ArrayAttr) else []
