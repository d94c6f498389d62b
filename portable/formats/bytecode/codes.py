"""The numbers that each dialect gives its types and attributes. Reader and writer share them."""

from enum import IntEnum
from typing import NamedTuple

from portable import ir, opset
from portable.versions import Version
from portable.vhlo import history, type_name

DYNAMIC = -(1 << 63)
"""MLIR's dynamic dimension."""

# The oldest versions whose readers are sure to know these of MLIR's own encodings.
RANGE_LOCATIONS = Version(1, 9)
UNPACKED_BOOLEANS = Version(1, 17)
LATE_BUILTIN_CODES = Version(1, 17)


class BuiltinAttr(IntEnum):
    ARRAY = 0
    DICTIONARY = 1
    STRING = 2
    TYPED_STRING = 3
    SYMBOL = 4
    NESTED_SYMBOL = 5
    TYPE = 6
    UNIT = 7
    INTEGER = 8
    FLOAT = 9
    CALL_SITE_LOC = 10
    FILE_LOC = 11
    FUSED_LOC = 12
    FUSED_LOC_WITH_METADATA = 13
    NAME_LOC = 14
    UNKNOWN_LOC = 15
    DENSE_RESOURCE = 16
    DENSE_ARRAY = 17
    DENSE = 18
    DENSE_STRINGS = 19
    SPARSE = 20
    FILE_RANGE_LOC = 22
    AFFINE_MAP = 23
    STRIDED = 25


class BuiltinType(IntEnum):
    INTEGER = 0
    FUNCTION = 2
    COMPLEX = 9
    BUFFER = 10
    BUFFER_WITH_MEMORY_SPACE = 11
    TENSOR = 13
    TENSOR_WITH_ENCODING = 14
    TUPLE = 15
    UNRANKED_TENSOR = 18
    VECTOR = 19


class VhloAttr(IntEnum):
    ARRAY = 1
    BOOLEAN = 2
    DICTIONARY = 6
    FLOAT = 8
    INTEGER = 9
    STRING = 14
    TENSOR = 15
    TYPE = 17


class VhloType(IntEnum):
    COMPLEX = 1
    FUNCTION = 8
    TENSOR = 20
    TENSOR_WITH_ENCODING = 21
    TUPLE = 23
    QUANTIZED = 24
    UNRANKED_TENSOR = 25
    QUANTIZED_PER_AXIS = 30
    BUFFER = 41
    FUTURE = 42


SIGNS = ("", "s", "u")


def _floats(**codes: int) -> dict[int, ir.Type]:
    return {code: ir.FloatType(name) for name, code in codes.items()}


BUILTIN_SIMPLE_TYPES = {1: ir.INDEX, 12: ir.NONE, **_floats(bf16=3, f16=4, f32=5, f64=6)}
# Only read: older readers know these types by their text alone.
LATE_BUILTIN_SIMPLE_TYPES = {
    7: ir.OpaqueType("f80"),
    8: ir.OpaqueType("f128"),
    **_floats(tf32=21, f8E5M2=22, f8E4M3=23, f8E4M3FN=24, f8E5M2FNUZ=25, f8E4M3FNUZ=26),
    **_floats(f8E4M3B11FNUZ=27, f8E3M4=28, f4E2M1FN=29, f6E2M3FN=30, f6E3M2FN=31, f8E8M0FNU=32),
}
VHLO_SIMPLE_TYPES = {
    0: ir.I1,
    9: ir.INDEX,
    22: ir.TOKEN,
    26: ir.WITNESS,
    33: ir.NONE,
    31: ir.IntegerType(2),
    32: ir.IntegerType(2, "u"),
    **{code: ir.IntegerType(width) for code, width in enumerate((4, 8, 16, 32, 64), 10)},
    **{code: ir.IntegerType(width, "u") for code, width in enumerate((4, 8, 16, 32, 64), 15)},
    **_floats(bf16=2, f16=3, f32=4, f64=5, f8E4M3FN=6, f8E5M2=7),
    **_floats(f8E4M3FNUZ=27, f8E5M2FNUZ=28, f8E4M3B11FNUZ=29, tf32=34, f8E4M3=35, f8E3M4=36),
    **_floats(f4E2M1FN=37, f6E2M3FN=38, f6E3M2FN=39, f8E8M0FNU=40, f8E5M3FNU=43),
}
_COMPOUND = "complex func tensor unranked_tensor tuple quant quant_per_axis buffer future"
_CODED = {*map(type_name, VHLO_SIMPLE_TYPES.values()), *map("vhlo.{}_v1".format, _COMPOUND.split())}
if _lacking := history.TYPES.keys() - _CODED:
    raise ImportError(f"{', '.join(_lacking)}: formats/bytecode/codes.py has no code for it")


class Enum(NamedTuple):
    kind: str
    values: dict[int, str]


class Struct(NamedTuple):
    """A field is one of:

    int, ints, float, string, type, attribute   as the name says
    flag         a byte
    int?         a byte that says whether an int follows
    shape        ints, of which some are dynamic
    attributes   a list, held as an array attribute
    optional     an attribute's index, with a bit that says whether there is one
    if-varint    a varint that says whether an attribute follows
    if-byte      a byte that says so
    """

    kind: str
    fields: dict[str, str]


def _versioned_enum(kind: str) -> Enum:
    return Enum(kind, {code: value for value, code in history.ENUMS[kind].codes.items()})


def _versioned_struct(kind: str) -> Struct:
    inline = {"int": "int", "ints": "ints", "f64": "float"}
    fields = {
        name: inline.get(held, "optional" if held.endswith("?") else "attribute")
        for name, held in history.STRUCTS[kind].fields.items()
    }
    if kind == "vhlo.axis_ref_v1":  # Upstream wrote this one's encoding by hand.
        fields["sub_axis_info"] = "if-varint"
    return Struct(kind, fields)


def _declared_enum(kind: str, first: int = 0) -> Enum:
    return Enum(kind, dict(enumerate(opset.ENUMS[kind], first)))


def _declared_struct(kind: str, **otherwise: str) -> Struct:
    return Struct(kind, opset.STRUCTS[kind] | otherwise)


VHLO_INTEGER_AS_TEXT = "#vhlo.integer_v1<", ">"
"""Around a 2-bit integer, on whose binary encoding libStablehlo aborts."""
VHLO_BOUNDS = "vhlo.type_extensions_v1"


def _versioned_layouts() -> dict[int, Enum | Struct]:
    layouts: dict[int, Enum | Struct] = {18: Struct(VHLO_BOUNDS, {"bounds": "shape"})}
    for kind in (*history.ENUMS, *history.STRUCTS):
        code = (history.ENUMS.get(kind) or history.STRUCTS[kind]).code
        if code in layouts or code in list(VhloAttr):
            owner = layouts[code].kind if code in layouts else VhloAttr(code).name
            raise ImportError(f"{kind} in the history has the code {code}, and so has {owner}")
        layouts[code] = _versioned_enum(kind) if kind in history.ENUMS else _versioned_struct(kind)
    return layouts


LAYOUTS: dict[str, dict[int, Enum | Struct]] = {
    "vhlo": _versioned_layouts(),
    # These two have no compatibility promise, so they are read, but written as text.
    "stablehlo": {
        1: _declared_struct("stablehlo.channel_handle"),
        2: _declared_enum("stablehlo.comparison_direction"),
        3: _declared_enum("stablehlo.comparison_type"),
        4: _declared_struct("stablehlo.conv"),
        5: _declared_struct("stablehlo.dot"),
        6: _declared_enum("stablehlo.fft_type"),
        7: _declared_struct("stablehlo.gather"),
        8: _declared_enum("stablehlo.precision"),
        9: _declared_enum("stablehlo.rng_algorithm"),
        10: _declared_enum("stablehlo.rng_distribution", first=1),
        11: _declared_struct("stablehlo.scatter"),
        12: _declared_enum("stablehlo.transpose"),
        13: _declared_struct("stablehlo.type_extensions", bounds="shape"),
        14: _declared_struct("stablehlo.output_operand_alias"),
        15: _declared_struct("stablehlo.dot_algorithm"),
        16: _declared_enum("stablehlo.result_accuracy_mode"),
        17: _declared_struct("stablehlo.result_accuracy"),
        18: _declared_struct("stablehlo.replica_group_mesh_axes", axes="attributes"),
        19: _declared_struct("stablehlo.sub_axis_info"),
        20: _declared_struct("stablehlo.axis_ref", sub_axis_info="if-byte"),
        21: _declared_struct("stablehlo.mesh_axis"),
        22: _declared_struct("stablehlo.mesh", device_ids="if-byte"),
        23: _declared_struct("stablehlo.tensor_block_scaling_config"),
        24: _declared_struct("stablehlo.block_scaling_config", lhs="optional", rhs="optional"),
        25: _declared_struct("stablehlo.tensor_sparsity_config"),
        26: _declared_struct("stablehlo.sparsity_config", lhs="optional", rhs="optional"),
    },
    "chlo": {
        0: _declared_enum("chlo.comparison_direction"),
        1: _declared_enum("chlo.comparison_type"),
    },
}
