"""What makes an attribute valid wherever it stands."""

from __future__ import annotations

import math

from portable import ir
from portable.errors import PortableError, did_you_mean
from portable.opset.attributes import ENUMS, STRUCTS, kind
from portable.opset.constraints import Broken
from portable.opset.type_kinds import TypeBits

_OWN = ("stablehlo.", "chlo.")
_FIELD_CLASSES: dict[str, type | tuple[type, ...]] = {
    "int": int,
    "int?": (int, type(None)),
    "flag": int,
    "ints": tuple,
    "string": str,
    "float": ir.FloatAttr,
    "type": ir.Type,
    "attribute": (ir.Attribute, type(None)),
}
# The kinds of the fields that hold attributes; a trailing `?` lets one be absent.
_FIELD_KINDS = {
    "stablehlo.axis_ref": {"sub_axis_info": "#sub_axis_info?"},
    "stablehlo.block_scaling_config": dict.fromkeys(
        ("lhs", "rhs"), "#tensor_block_scaling_config?"
    ),
    "stablehlo.mesh": {"axes": "[#mesh_axis]", "device_ids": "dense?"},
    "stablehlo.replica_group_mesh_axes": {"mesh": "symbol|#mesh", "axes": "array"},
    "stablehlo.result_accuracy": {"mode": "#result_accuracy_mode"},
    "stablehlo.sparsity_config": dict.fromkeys(("lhs", "rhs"), "#tensor_sparsity_config?"),
}

_F8 = ("f8E3M4", "f8E4M3", "f8E4M3FN", "f8E4M3FNUZ", "f8E4M3B11FNUZ", "f8E5M2", "f8E5M2FNUZ")
# The numbers of primitive operations that hardware has, by precision and accumulation type.
_DOT_ALGORITHMS = {
    ("f8E4M3FN", "f32"): (3, 4),
    ("f16", "f16"): (1,),
    ("f16", "f32"): (1,),
    ("bf16", "bf16"): (1,),
    ("bf16", "f32"): (1, 3, 6, 9),
    ("tf32", "f32"): (1, 3),
    ("f32", "f32"): (1,),
    ("f64", "f64"): (1,),
}

# Attributes of any other class are valid once made.
COMPOUND = frozenset((ir.DictAttr, ir.ArrayAttr, ir.StructAttr, ir.EnumAttr, ir.TypeAttr))


def check_attribute(attribute: ir.Tree, types: TypeBits, valid: set[ir.Tree]) -> None:
    """Check an attribute and all inside it, and add them to those known to be `valid`."""
    for child in attribute.children():
        if type(child) in COMPOUND and not child.is_textual and child not in valid:
            check_attribute(child, types, valid)
    if isinstance(attribute, ir.StructAttr):
        _check_struct(attribute)
    elif isinstance(attribute, ir.EnumAttr):
        _check_enum(attribute)
    elif isinstance(attribute, ir.TypeAttr):
        types.check([attribute.value])
    valid.add(attribute)


def _invalid(reason: str, hint: str = "") -> PortableError:
    return PortableError("invalid-attribute", reason, hint=hint)


def _check_enum(enum: ir.EnumAttr) -> None:
    values = ENUMS.get(enum.kind, ())
    if enum.value not in values and enum.kind.startswith(_OWN):
        raise _invalid(f"#{enum.kind} has no value {enum.value}", did_you_mean(enum.value, values))


def _check_struct(struct: ir.StructAttr) -> None:
    declared, fields = STRUCTS.get(struct.kind), struct.fields
    if declared is None:
        raise _invalid(f"there is no attribute #{struct.kind}", did_you_mean(struct.kind, STRUCTS))
    if fields.keys() != declared.keys():
        raise _invalid(f"#{struct.kind} must have the fields {', '.join(declared)}")
    for name, field_kind in declared.items():
        if not isinstance(fields[name], _FIELD_CLASSES[field_kind]):
            raise _invalid(f"'{name}' of #{struct.kind} is missing or of the wrong kind")
    for name, spelled in _FIELD_KINDS.get(struct.kind, {}).items():
        field, expected = fields[name], kind(spelled.rstrip("?"))
        if not (expected.accepts(field) if isinstance(field, ir.Attribute) else "?" in spelled):
            raise _invalid(f"'{name}' of #{struct.kind} must be {expected.noun}")
    if rule := _RULES.get(struct.kind):
        rule(struct)


def _check_dot_algorithm(algorithm: ir.StructAttr) -> None:
    counts = []
    for label, name in (
        ("C22", "lhs_component_count"),
        ("C23", "rhs_component_count"),
        ("C24", "num_primitive_operations"),
    ):
        counts.append(algorithm.integer(name))
        if counts[-1] < 1:
            raise Broken(label, f"the algorithm's {name} must be positive, not {counts[-1]}")
    lhs, rhs, total = (
        str(algorithm.fields[f"{name}_type"])
        for name in ("lhs_precision", "rhs_precision", "accumulation")
    )
    imprecise = algorithm.integer("allow_imprecise_accumulation")
    manner = "imprecisely" if imprecise else "precisely"
    known = (lhs in _F8 and rhs in _F8 and total == "f32" and counts[2] == 1) or (
        lhs == rhs and not imprecise and counts[2] in _DOT_ALGORITHMS.get((lhs, total), ())
    )
    if not known or counts[:2] != [1, 1]:
        raise _invalid(
            f"no hardware is known to multiply {counts[0]} {lhs} by {counts[1]} {rhs} component(s) "
            f"in {counts[2]} operation(s), accumulating {manner} in {total}"
        )


def _check_result_accuracy(accuracy: ir.StructAttr) -> None:
    fields = accuracy.fields.values()
    tolerances = [field.value for field in fields if isinstance(field, ir.FloatAttr)]
    tolerances.append(accuracy.integer("ulps"))
    found = "atol = {}, rtol = {}, ulps = {}".format(*tolerances)
    if any(math.copysign(1, tolerance) < 0 for tolerance in tolerances):
        raise _invalid(f"a result accuracy cannot have a negative tolerance: {found}")
    mode = accuracy.fields["mode"]
    if isinstance(mode, ir.EnumAttr) and mode.value != "TOLERANCE" and any(tolerances):
        raise _invalid(f"the accuracy mode {mode.value} takes no tolerances, but has {found}")


def _names(axes: object, struct_kind: str) -> list[object]:
    """Give the name of each axis in a list, or None for what is no axis."""
    return [
        axis.fields["name"]
        if isinstance(axis, ir.StructAttr) and axis.kind == struct_kind
        else None
        for axis in (axes.items if isinstance(axes, ir.ArrayAttr) else ())
    ]


def _check_mesh_axes(groups: ir.StructAttr) -> None:
    mesh = groups.fields["mesh"]
    if not isinstance(mesh, ir.StructAttr):
        return
    defined = set(_names(mesh.fields["axes"], "stablehlo.mesh_axis"))
    for name in _names(groups.fields["axes"], "stablehlo.axis_ref"):
        if name is None:
            raise _invalid("each axis of replica groups must be a #stablehlo.axis_ref")
        if name not in defined:
            hint = did_you_mean(str(name), map(str, defined))
            raise _invalid(f"the mesh of the replica groups has no axis '{name}'", hint)


_RULES = {
    "stablehlo.dot_algorithm": _check_dot_algorithm,
    "stablehlo.replica_group_mesh_axes": _check_mesh_axes,
    "stablehlo.result_accuracy": _check_result_accuracy,
}
