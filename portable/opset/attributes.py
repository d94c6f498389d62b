"""The enums and structured attributes of the op set, and the kinds that an op's attribute has."""

from collections.abc import Callable
from typing import Any, NamedTuple

from portable import ir
from portable.errors import PortableError, did_you_mean

_DIRECTIONS = ("EQ", "NE", "GE", "GT", "LE", "LT")
_COMPARISONS = ("NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED")
_PRECISIONS = ("DEFAULT", "HIGH", "HIGHEST")

ENUMS: dict[str, tuple[str, ...]] = {
    "stablehlo.comparison_direction": _DIRECTIONS,
    "stablehlo.comparison_type": _COMPARISONS,
    "stablehlo.fft_type": ("FFT", "IFFT", "RFFT", "IRFFT"),
    "stablehlo.precision": _PRECISIONS,
    "stablehlo.result_accuracy_mode": ("DEFAULT", "HIGHEST", "TOLERANCE"),
    "stablehlo.rng_algorithm": ("DEFAULT", "THREE_FRY", "PHILOX"),
    "stablehlo.rng_distribution": ("UNIFORM", "NORMAL"),
    "stablehlo.transpose": ("TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"),
    "chlo.comparison_direction": _DIRECTIONS,
    "chlo.comparison_type": _COMPARISONS,
    "chlo.precision": _PRECISIONS,
}

# The value of a field that is left out, by the field's kind. A flag is held as 0 or 1.
FIELD_DEFAULTS: dict[str, ir.attributes.Field] = {
    "int": 0,
    "int?": None,
    "flag": 0,
    "ints": (),
    "string": "",
    "float": ir.FloatAttr.of(0.0),
    "type": None,
    "attribute": None,
}


def _fields(spec: str) -> dict[str, str]:
    return {name: kind or "ints" for name, _, kind in (f.partition(":") for f in spec.split())}


_DOT = (
    "lhs_batching_dimensions rhs_batching_dimensions "
    "lhs_contracting_dimensions rhs_contracting_dimensions"
)

# Each field's name and kind, in printing order.
STRUCTS: dict[str, dict[str, str]] = {
    "stablehlo.axis_ref": _fields("name:string sub_axis_info:attribute"),
    "stablehlo.block_scaling_config": _fields("lhs:attribute rhs:attribute"),
    "stablehlo.channel_handle": _fields("handle:int type:int"),
    "stablehlo.conv": _fields(
        "input_batch_dimension:int input_feature_dimension:int input_spatial_dimensions "
        "kernel_input_feature_dimension:int kernel_output_feature_dimension:int "
        "kernel_spatial_dimensions "
        "output_batch_dimension:int output_feature_dimension:int output_spatial_dimensions"
    ),
    "stablehlo.dot": _fields(_DOT),
    "stablehlo.dot_algorithm": _fields(
        "lhs_precision_type:type rhs_precision_type:type accumulation_type:type "
        "lhs_component_count:int rhs_component_count:int num_primitive_operations:int "
        "allow_imprecise_accumulation:flag"
    ),
    "stablehlo.gather": _fields(
        "offset_dims collapsed_slice_dims operand_batching_dims start_indices_batching_dims "
        "start_index_map index_vector_dim:int"
    ),
    "stablehlo.mesh": _fields("axes:attribute device_ids:attribute"),
    "stablehlo.mesh_axis": _fields("name:string size:int"),
    "stablehlo.output_operand_alias": _fields(
        "output_tuple_indices operand_index:int operand_tuple_indices"
    ),
    "stablehlo.replica_group_mesh_axes": _fields("mesh:attribute axes:attribute"),
    "stablehlo.result_accuracy": _fields("atol:float rtol:float ulps:int mode:attribute"),
    "stablehlo.scatter": _fields(
        "update_window_dims inserted_window_dims input_batching_dims "
        "scatter_indices_batching_dims scatter_dims_to_operand_dims index_vector_dim:int"
    ),
    "stablehlo.sparsity_config": _fields("lhs:attribute rhs:attribute"),
    "stablehlo.sub_axis_info": _fields("pre_size:int size:int"),
    "stablehlo.tensor_block_scaling_config": _fields(
        "scale_idx:int zero_idx:int? strides steps block_sizes"
    ),
    "stablehlo.tensor_sparsity_config": _fields(
        "num_non_zero:int block_size:int dimension:int stride:int idx:int"
    ),
    "stablehlo.type_extensions": _fields("bounds"),
    "chlo.ragged_dot": _fields(f"{_DOT} lhs_ragged_dimensions rhs_group_dimensions"),
}

# The one kind of enum or struct that a field holds. Text may leave out the name of that kind.
NESTED: dict[tuple[str, str], str] = {
    ("stablehlo.axis_ref", "sub_axis_info"): "stablehlo.sub_axis_info",
    ("stablehlo.block_scaling_config", "lhs"): "stablehlo.tensor_block_scaling_config",
    ("stablehlo.block_scaling_config", "rhs"): "stablehlo.tensor_block_scaling_config",
    ("stablehlo.result_accuracy", "mode"): "stablehlo.result_accuracy_mode",
    ("stablehlo.sparsity_config", "lhs"): "stablehlo.tensor_sparsity_config",
    ("stablehlo.sparsity_config", "rhs"): "stablehlo.tensor_sparsity_config",
}


def struct(kind: str, /, **given: Any) -> ir.StructAttr:
    """Make a structured attribute with all of its fields, in order."""
    kinds = STRUCTS[kind]
    for name in sorted(given.keys() - kinds.keys()):
        reason = f"#{kind} has no field '{name}'"
        raise PortableError("invalid-attribute", reason, hint=did_you_mean(name, kinds))
    fields = {}
    for name, field_kind in kinds.items():
        value = given.get(name, FIELD_DEFAULTS[field_kind])
        if field_kind == "ints":
            value = tuple(map(int, value))  # type: ignore[arg-type]
        elif field_kind in ("int", "flag") or (field_kind == "int?" and value is not None):
            value = int(value)  # type: ignore[arg-type]
        fields[name] = value
    return ir.StructAttr(kind, fields)


DEFAULT_ACCURACY = struct(
    "stablehlo.result_accuracy", mode=ir.EnumAttr("stablehlo.result_accuracy_mode", "DEFAULT")
)


class Kind(NamedTuple):
    name: str
    """This is how a declaration spells it."""
    noun: str
    """This is how a message spells it."""
    accepts: Callable[[ir.Attribute], bool]
    make: Callable[[Any], ir.Attribute] | None = None
    """It takes a plain Python value."""


def _instance(name: str, noun: str, cls: type[ir.Attribute]) -> Kind:
    return Kind(name, noun, lambda a: isinstance(a, cls), cls)


def _integer(name: str, noun: str, type: ir.Type, least: int = -(2**63)) -> Kind:
    def accepts(a: ir.Attribute) -> bool:
        return isinstance(a, ir.IntegerAttr) and a.type is type and a.value >= least

    return Kind(name, noun, accepts, lambda value: ir.IntegerAttr(value, type))


def _float(type: ir.FloatType) -> Kind:
    def accepts(a: ir.Attribute) -> bool:
        return isinstance(a, ir.FloatAttr) and a.type is type

    return Kind(type.name, f"an {type}", accepts, lambda value: ir.FloatAttr.of(value, type))


def _array(name: str, element: ir.Type) -> Kind:
    def accepts(a: ir.Attribute) -> bool:
        return isinstance(a, ir.DenseArrayAttr) and a.element is element

    return Kind(name, f"an array<{element}>", accepts, lambda v: ir.DenseArrayAttr(v, element))


def _rows(rows: Any) -> ir.DenseAttr:
    shape = (len(rows), len(rows[0]) if len(rows) else 2)
    return ir.DenseAttr.of_integers([value for row in rows for value in row], shape)


_KINDS = {
    simple.name: simple
    for simple in (
        Kind("any", "an attribute", lambda a: True),
        Kind("unit", "a unit attribute", lambda a: a is ir.UNIT, lambda _: ir.UNIT),
        _integer("bool", "true or false", ir.I1),
        _integer("i32", "an i32", ir.I32),
        _integer("i32>=0", "an i32 that is not negative", ir.I32, 0),
        _integer("i32>0", "a positive i32", ir.I32, 1),
        _integer("i64", "an i64", ir.I64),
        _integer("i64>=0", "an i64 that is not negative", ir.I64, 0),
        _integer("i64>0", "a positive i64", ir.I64, 1),
        _integer("ui32", "a ui32", ir.UI32),
        _integer("ui64", "a ui64", ir.UI64),
        _integer("index", "an index", ir.INDEX),
        _float(ir.F32),
        _float(ir.F64),
        _array("ints", ir.I64),
        _array("segments", ir.I32),
        _array("bools", ir.I1),
        _instance("string", "a string", ir.StringAttr),
        _instance("dict", "a dictionary", ir.DictAttr),
        _instance("array", "a list", ir.ArrayAttr),
        _instance("type", "a type", ir.TypeAttr),
        _instance("dense", "a dense tensor", ir.DenseAttr),
        _instance("elements", "a dense tensor", ir.Elements),
        Kind(
            "symbol",
            "a symbol",
            lambda a: isinstance(a, ir.SymbolAttr) and not a.nested,
            ir.SymbolAttr,
        ),
        Kind(
            "dense_i64",
            "a dense tensor of i64",
            lambda a: isinstance(a, ir.DenseAttr) and a.type.element is ir.I64,
            _rows,
        ),
        Kind(
            "layout",
            "a 1-D tensor of index",
            lambda a: (
                isinstance(a, ir.DenseAttr) and (a.type.rank, a.type.element) == (1, ir.INDEX)
            ),
            lambda values: ir.DenseAttr.of_integers(values, element=ir.INDEX),
        ),
    )
}


def kind(name: str) -> Kind:
    """Look up a simple kind, `#enum`, `#struct`, `[kind]` for a list, or `a|b`."""
    if name in _KINDS:
        return _KINDS[name]
    if "|" in name:
        either = [kind(part) for part in name.split("|")]
        noun = " or ".join(k.noun for k in either)
        return Kind(name, noun, lambda a: any(k.accepts(a) for k in either), either[0].make)
    if name.startswith("["):
        item = kind(name[1:-1])
        return Kind(
            name,
            f"a list, each item {item.noun}",
            lambda a: isinstance(a, ir.ArrayAttr) and all(map(item.accepts, a.items)),
            lambda values: ir.ArrayAttr([to_attribute(item, value) for value in values]),
        )
    full = name[1:] if "." in name else f"stablehlo.{name[1:]}"
    if full in ENUMS:
        return Kind(
            f"#{full}",
            f"a #{full} ({', '.join(ENUMS[full])})",
            lambda a: isinstance(a, ir.EnumAttr) and a.kind == full and a.value in ENUMS[full],
            lambda value: ir.EnumAttr(full, value),
        )
    if full not in STRUCTS:
        raise KeyError(name)
    return Kind(
        f"#{full}",
        f"a #{full}",
        lambda a: isinstance(a, ir.StructAttr) and a.kind == full,
        lambda fields: struct(full, **fields),
    )


def to_attribute(of: Kind, value: Any) -> ir.Attribute:
    if isinstance(value, ir.Attribute):
        return value
    assert of.make is not None, of.name
    return of.make(value)
