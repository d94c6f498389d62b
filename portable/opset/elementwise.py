"""Ops that work on each element by itself."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.opset.compatibility import (
    compatible,
    compatible_shapes,
    compatible_sizes,
    element_of,
    merge,
    shapes_match,
)
from portable.opset.constraints import (
    Broken,
    operands,
    same_baseline_element,
    same_element,
    same_shape,
    show,
)
from portable.opset.declaration import OpDef, declare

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
    "tensor": "maximum minimum multiply",
    "bool+int": "and or xor",
    "int": "shift_left shift_right_arithmetic shift_right_logical",
    "float+complex+quantized": "atan2",
    "int+float+complex+quantized": "divide power remainder subtract",
}
_COMMUTATIVE = ("and", "maximum", "minimum", "multiply", "or", "xor")
_SAME = "%* {} : same"


def _most_specific(label: str, types: Sequence[ir.Type]) -> Sequence[ir.Type]:
    merged = merge(types, most_specific=True)
    if merged is None:
        raise Broken(label, f"the operands must have one shape, but are {show(types)}")
    return (merged,)


def has_one_type(declared: OpDef, label: str) -> None:
    """Give an op the constraint that its operands and result have one baseline type."""
    declared.labels.update(shape=label, element=label)
    declared.infers(lambda form: _most_specific(label, form.operand_types))

    @declared.checks
    def check(form: ir.Form) -> None:
        types = form.operand_types + form.result_types
        first = types[0]
        if types.count(first) < len(types) and not all(compatible(first, t) for t in types):
            raise Broken(label, f"operands and result must have one type, but are {show(types)}")


def _uniform(names: str, operand_names: str, kind: str, attributes: str = "") -> None:
    groups = " ".join(f"{operand}:{kind}" for operand in operand_names.split())
    for name in names.split():
        traits = "elementwise commutative" if name in _COMMUTATIVE else "elementwise"
        declared = declare(name, groups, f"result:{kind}", attributes, syntax=_SAME, traits=traits)
        has_one_type(declared, "C1")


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
_uniform("fma", "a b c", "float")

ADD = declare(
    "add",
    "lhs:tensor+axis rhs:tensor+axis",
    "result:tensor+axis",
    syntax=_SAME,
    traits="elementwise commutative",
    labels="shape:C1 element:C1",
)
ADD.infers(lambda form: _most_specific("C1", form.operand_types))


@ADD.checks
def _check_add(form: ir.Form) -> None:
    if form.operand_types[0] is form.operand_types[1] is form.type:
        return
    types = (*operands(form), form.result())
    quantized = [t.element for t in types if isinstance(t.element, ir.QuantizedType)]
    if not quantized:
        return same_element("C1", "operands and result", types)
    if len(quantized) < len(types):
        raise Broken("C2", f"all or none of operands and result are quantized, not {show(types)}")
    lhs, rhs, result = quantized
    if not lhs.declared_storage is rhs.declared_storage is result.declared_storage:
        raise Broken("C3", f"the storage types differ in {show(quantized)}")
    if not lhs.expressed is rhs.expressed is result.expressed:
        raise Broken("C4", f"the expressed types differ in {show(quantized)}")
    if (lhs.dimension is None and rhs.dimension is None) != (result.dimension is None):
        text = "the result must be quantized per axis exactly if an operand is"
        raise Broken("C5", f"{text}, unlike in {show(quantized)}")
    for label, name, side in (("C6", "lhs", lhs), ("C7", "rhs", rhs)):
        if side.dimension not in (None, result.dimension):
            text = f"{name} is quantized along dimension {side.dimension}"
            raise Broken(label, f"{text}, but the result along {result.dimension}")


def _infer_real_part(form: ir.Form) -> Sequence[ir.Type]:
    operand = form.operand()
    element = operand.element
    return (
        operand.with_element(element.element) if isinstance(element, ir.ComplexType) else operand,
    )


def infer_predicate(form: ir.Form) -> Sequence[ir.Type]:
    return (ir.with_element(form.operand_types[0], ir.I1),)


def infer_conversion(form: ir.Form) -> Sequence[ir.Type] | None:
    """The shape follows from the operand, but the element type must be given."""
    return (form.operand().with_element(element_of(form.type)),) if form.result_types else None


for _name, _operand, _result in (
    ("abs", "signed+float+complex+quantized", "signed+float+quantized"),
    ("real", "float+complex", "float"),
    ("imag", "float+complex", "float"),
):
    declare(
        _name,
        f"operand:{_operand}",
        f"result:{_result}",
        syntax=_SAME,
        traits="elementwise",
        labels="shape:C1 element:C2",
    ).infers(_infer_real_part)

CONVERT = declare(
    "convert",
    "operand:bool+int+float+complex",
    "result:bool+int+float+complex",
    syntax=_SAME,
    traits="elementwise",
    labels="shape:C1",
    matches=shapes_match,
)
CONVERT.infers(infer_conversion)

IS_FINITE = declare(
    "is_finite",
    "x:float+quantized",
    "y:bool",
    syntax="%* {} : function",
    traits="elementwise",
    labels="shape:C1",
)
IS_FINITE.infers(infer_predicate)

COMPLEX = declare(
    "complex",
    "lhs:half+f32+f64 rhs:half+f32+f64",
    "result:complex",
    syntax="%* {} : complex",
    traits="elementwise",
    labels="shape:C2 element:C3",
)


@COMPLEX.infers
def _infer_complex(form: ir.Form) -> Sequence[ir.Type]:
    same_element("C1", "lhs and rhs", operands(form))
    same_shape("C1", "lhs and rhs", form.operand_types)
    same_shape("C2", "operands and result", form.operand_types + form.result_types)
    return (form.operand().with_element(ir.ComplexType(form.operand().element)),)


COMPARE = declare(
    "compare",
    "lhs rhs",
    "result:bool",
    "comparison_direction:#comparison_direction compare_type:#comparison_type?",
    syntax="$comparison_direction, %*[, $compare_type]? {} : function",
    traits="elementwise",
    labels="shape:C2",
)


@COMPARE.infers
def _infer_compare(form: ir.Form) -> Sequence[ir.Type]:
    lhs, rhs = operands(form)
    if lhs is not rhs:
        same_baseline_element("C1", "lhs and rhs", (lhs.element, rhs.element))
        same_shape("C2", "operands and result", form.operand_types + form.result_types)
    return (lhs.with_element(ir.I1),)


SELECT = declare(
    "select",
    "pred:bool on_true on_false",
    "result",
    syntax="%* {} : select",
    labels="shape:C2 element:C2",
)


def _scalar_or_like(label: str, name: str, type: ir.TensorType, other: ir.TensorType) -> None:
    if type.rank and not compatible_shapes(type.shape, other.shape):
        raise Broken(label, f"{name} is {type}, but must be a scalar or shaped like {other}")


@SELECT.infers
def _infer_select(form: ir.Form) -> Sequence[ir.Type]:
    pred, on_true, on_false = operands(form)
    _scalar_or_like("C1", "pred", pred, on_true)
    if on_true is on_false:
        return (on_true,)
    same_element("C2", "on_true and on_false", (on_true, on_false))
    return _most_specific("C2", (on_true, on_false))


CLAMP = declare("clamp", "min operand max", "result", syntax=_SAME, labels="shape:C4 element:C4")


@CLAMP.infers
def _infer_clamp(form: ir.Form) -> Sequence[ir.Type]:
    low, operand, high = operands(form)
    _scalar_or_like("C1", "min", low, operand)
    _scalar_or_like("C2", "max", high, operand)
    same_baseline_element("C3", "the operands", (low.element, operand.element, high.element))
    return (operand.with_shape(operand.shape),)  # Without bounds, as in libStablehlo.


REDUCE_PRECISION = declare(
    "reduce_precision",
    "operand:float+quantized",
    "output:float+quantized",
    "exponent_bits:i32>0 mantissa_bits:i32>=0",
    syntax="%operand, format = <float_format> {} : same",
    traits="elementwise",
    labels="exponent_bits:C2 mantissa_bits:C3",
)
has_one_type(REDUCE_PRECISION, "C1")

BITCAST_CONVERT = declare(
    "bitcast_convert", "operand:tensor+axis", "result:tensor+axis", syntax="%* {} : function"
)


@BITCAST_CONVERT.checks
def _check_bitcast_convert(form: ir.Form) -> None:
    operand, result = form.operand(), form.result()
    if isinstance(operand.element, ir.ComplexType) != isinstance(result.element, ir.ComplexType):
        raise Broken("C2", f"both or neither of {operand} and {result} must be complex")
    narrow, wide = sorted((operand, result), key=lambda type: ir.bit_width(type.element))
    pieces, rest = divmod(ir.bit_width(wide.element), ir.bit_width(narrow.element))
    if (pieces, rest) == (1, 0):
        # libStablehlo compares only the dimensions that both have.
        fits = all(map(compatible_sizes, narrow.shape, wide.shape))
    else:
        fits = compatible_shapes(narrow.shape, (*wide.shape, pieces))
        fits = fits and (not rest or narrow.shape[-1] == ir.DYNAMIC)
    if not fits:
        raise Broken("C1", f"the bits of {operand} cannot be regrouped as {result}")
