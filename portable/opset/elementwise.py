"""Ops that work on each element by itself."""

from portable.opset.declaration import declare

# Ops whose operands and result have one type, by the kind of that type.
_UNARY = {
    "float+quantized": "ceil floor round_nearest_afz round_nearest_even",
    "int": "count_leading_zeros popcnt",
    "bool+int": "not",
    "int+float+complex+quantized": "negate",
    "signed+float+complex+quantized": "sign",
}
_TRANSCENDENTAL = (
    "cbrt cosine exp2 exponential exponential_minus_one log log2 log_plus_one logistic rsqrt sine "
    "sqrt tan tanh"
)
_BINARY = {
    "tensor+axis": "add",
    "tensor": "maximum minimum multiply",
    "bool+int": "and or xor",
    "int": "shift_left shift_right_arithmetic shift_right_logical",
    "float+complex+quantized": "atan2",
    "int+float+complex+quantized": "divide power remainder subtract",
}
_COMMUTATIVE = ("add", "and", "maximum", "minimum", "multiply", "or", "xor")
_SAME = "%* {} : same"


def _uniform(names: str, operands: str, kind: str, attributes: str = "") -> None:
    groups = " ".join(f"{operand}:{kind}" for operand in operands.split())
    for name in names.split():
        traits = "elementwise commutative" if name in _COMMUTATIVE else "elementwise"
        declare(name, groups, f"result:{kind}", attributes, syntax=_SAME, traits=traits)


for _kind, _names in _UNARY.items():
    _uniform(_names, "operand", _kind)
for _kind, _names in _BINARY.items():
    _uniform(_names, "lhs rhs", _kind)
_uniform(
    _TRANSCENDENTAL,
    "operand",
    "float+complex+quantized",
    "result_accuracy:#result_accuracy=default",
)
_uniform("fma", "a b c", "float+quantized")

ABS = declare(
    "abs",
    "operand:signed+float+complex+quantized",
    "result:signed+float+quantized",
    syntax="%* {} : same",
    traits="elementwise",
)
REAL = declare(
    "real", "operand:float+complex", "result:float", syntax="%* {} : same", traits="elementwise"
)
IMAG = declare(
    "imag", "operand:float+complex", "result:float", syntax="%* {} : same", traits="elementwise"
)
CONVERT = declare(
    "convert",
    "operand:bool+int+float+complex",
    "result:bool+int+float+complex",
    syntax="%* {} : same",
    traits="elementwise",
)
IS_FINITE = declare(
    "is_finite", "x:float+quantized", "y:bool", syntax="%* {} : function", traits="elementwise"
)
COMPLEX = declare(
    "complex",
    "lhs:f32+f64 rhs:f32+f64",
    "result:complex",
    syntax="%* {} : complex",
    traits="elementwise",
)
COMPARE = declare(
    "compare",
    "lhs rhs",
    "result:bool",
    "comparison_direction:#comparison_direction compare_type:#comparison_type?",
    syntax="$comparison_direction, %*[, $compare_type]? {} : function",
    traits="elementwise",
)
SELECT = declare("select", "pred:bool on_true on_false", "result", syntax="%* {} : select")
CLAMP = declare("clamp", "min operand max", "result", syntax="%* {} : same")
REDUCE_PRECISION = declare(
    "reduce_precision",
    "operand:float+quantized",
    "output:float+quantized",
    "exponent_bits:i32>0 mantissa_bits:i32>=0",
    syntax="%operand, format = <float_format> {} : same",
    traits="elementwise",
)
BITCAST_CONVERT = declare(
    "bitcast_convert", "operand:tensor+axis", "result:tensor+axis", syntax="%* {} : function"
)
