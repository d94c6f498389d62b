"""NumPy's name for each element type that it has one for. This module does not import NumPy."""

from portable.ir.floats import FORMATS
from portable.ir.types import BF16, F16, F32, F64, I1, ComplexType, FloatType, IntegerType, Type


def _float_name(name: str) -> str:
    width, _, layout = name.replace("f", "float").replace("E", "_E", 1).partition("_")
    return f"{width}_{layout.lower()}" if layout else width


NAMES: dict[Type, str] = {
    I1: "bool",
    ComplexType(F16): "complex32",
    ComplexType(BF16): "bcomplex32",
    ComplexType(F32): "complex64",
    ComplexType(F64): "complex128",
    **{IntegerType(width): f"int{width}" for width in (2, 4, 8, 16, 32, 64)},
    **{IntegerType(width, "u"): f"uint{width}" for width in (2, 4, 8, 16, 32, 64)},
    **{FloatType(name): _float_name(name) for name in FORMATS if name != "tf32"},
}
ELEMENTS = {name: element for element, name in NAMES.items()}
