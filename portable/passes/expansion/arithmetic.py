"""Newer functions and accuracy requests, in older arithmetic."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from portable import ir
from portable.opset.dot import is_block_scaled, is_sparse
from portable.passes import shapes
from portable.passes.expansion.step import Steps
from portable.passes.matching import requested_accuracy
from portable.passes.quantization.qdq import dequantize, expressed_type, quantize
from portable.passes.rules import Builder, Replacement
from portable.passes.tensor import (
    Tensor,
    compensated_sum,
    cos,
    halves,
    is_finite,
    log,
    make_complex,
    round_even,
    sin,
    tanh,
    tensors,
    where,
)

if TYPE_CHECKING:
    from portable.passes.expansion.expander import Expander

steps = Steps()


_SINCE_1_10 = "cbrt cosine exponential_minus_one log log_plus_one logistic rsqrt sine sqrt tan tanh"
_AT_MOST_ONE = ("stablehlo.cosine", "stablehlo.logistic", "stablehlo.sine", "stablehlo.tanh")
_AT_ITS_BEST = "the same op without its result_accuracy, as the target has no f64"
_IN_WIDER_TYPE = "the same op in a wider type, for its result_accuracy"


@steps("exponential", "1.9", _IN_WIDER_TYPE, may_round=True)
@steps(_SINCE_1_10, "1.10", _IN_WIDER_TYPE, may_round=True)
@steps("exp2 log2", "1.23", _IN_WIDER_TYPE, may_round=True)
def result_accuracy(b: Expander, op: ir.Op) -> ir.Value | None:
    """A far more precise result, rounded, is off by less than one unit in the last place."""
    accuracy, element = requested_accuracy(op.form), op.element
    if not accuracy or not isinstance(element, ir.FloatType) or element is ir.F64:
        return None
    if not _allows_one_ulp(op, accuracy, element):
        return None
    wider = ir.F64 if element is ir.F32 else ir.F32
    if not b.has(wider):
        return None
    operand = shapes.convert(b, op.operands[0], wider)
    return shapes.cast(b, b.op(op.name, operand), op.type)


@steps("exponential", "1.9", _AT_ITS_BEST, may_round=True)
@steps(_SINCE_1_10, "1.10", _AT_ITS_BEST, may_round=True)
def without_wider_type(b: Expander, op: ir.Op) -> Sequence[ir.Value] | None:
    """`HIGHEST` asks for the best that a runtime has. Without f64, that is its one way."""
    accuracy = requested_accuracy(op.form)
    if not accuracy or op.element is not ir.F32 or b.has(ir.F64):
        return None
    mode = accuracy.fields["mode"]
    is_highest = isinstance(mode, ir.EnumAttr) and mode.value == "HIGHEST"
    return b.restate(op, *op.operands, result_accuracy=None) if is_highest else None


def _allows_one_ulp(op: ir.Op, accuracy: ir.StructAttr, element: ir.FloatType) -> bool:
    mode, atol, rtol = (accuracy.fields[name] for name in ("mode", "atol", "rtol"))
    assert (
        isinstance(mode, ir.EnumAttr)
        and isinstance(atol, ir.FloatAttr)
        and isinstance(rtol, ir.FloatAttr)
    )
    if mode.value != "TOLERANCE" or accuracy.integer("ulps"):
        return True
    ulp = 2.0**-element.format.mantissa_bits
    return rtol.value >= ulp or (atol.value >= ulp and op.name in _AT_MOST_ONE)


def _formula(name: str, since: str, became: str) -> Callable[[Callable[..., Tensor]], None]:
    """Declare a formula for floats of 32 bits or more, and for complex numbers."""

    def add(formula: Callable[..., Tensor]) -> None:
        @steps(name, since, became, may_round=True)
        def rule(b: Builder, op: ir.Op) -> ir.Value | None:
            if requested_accuracy(op.form):
                return None
            operands = tensors(b, *[dequantize(b, value) for value in op.operands])
            if ir.bit_width(operands[0].element) < 32:
                operands = [x.to(ir.F32) for x in operands]
            result = shapes.cast(b, formula(*operands).value, expressed_type(op.type))
            return quantize(b, result, op.type)

    return add


@_formula("tan", "1.4", "sine / cosine")
def tan(z: Tensor) -> Tensor:
    if not z.is_complex:
        return sin(z) / cos(z)
    # By the addition theorem, since the complex sine and cosine overflow.
    x, y = z.parts()
    real, imaginary = where(abs(y).eq(math.inf), 0, sin(x) / cos(x)), tanh(y)
    return make_complex(real, imaginary) / make_complex(1, -(real * imaginary))


@_formula("exp2", "1.23", "power")
def exp2(z: Tensor) -> Tensor:
    if not z.is_complex:
        return z.like(2) ** z
    # The complex power multiplies an infinite size by zero.
    x, y = z.parts()
    size, root, angle = x.like(2) ** x, x.like(2) ** (x * 0.5), y * math.log(2)
    real, imaginary = (
        where(size.eq(0), 0, where(size.eq(math.inf), root * t * root, size * t))
        for t in (cos(angle), sin(angle))
    )
    return make_complex(real, where(y.eq(0), y, imaginary))


@_formula("log2", "1.23", "log / log(2)")
def log2(x: Tensor) -> Tensor:
    if x.is_complex:
        return make_complex(*[part / math.log(2) for part in log(x).parts()])
    # Exact at powers of two, where programs take the floor or the ceiling.
    quotient = log(x) / math.log(2)
    nearest = round_even(quotient)
    return where((x.like(2) ** nearest).eq(x), nearest, quotient)


@_formula("fma", "1.24", "multiply and add, with an exact product")
def fma(a: Tensor, b: Tensor, c: Tensor) -> Tensor:
    if a.element is not ir.F64:
        return a.to(ir.F64) * b.to(ir.F64) + c.to(ir.F64)
    # The product alone may overflow where the sum does not.
    is_bounded, scale = is_finite(a) & is_finite(b), where(is_finite(a * b), a.like(1), 0.25)
    a, c = a * scale, c * scale
    # No type is wider, so four exact partial products are summed with their rounding errors.
    result = compensated_sum(c, [x * y for x in halves(a) for y in halves(b)])
    # The plain form knows about infinities and the sign of zero.
    plain = where(is_bounded & ~is_finite(c), c, a * b + c)
    return where(is_finite(result) & result.ne(plain), result, plain) / scale


def at_precision(b: Builder, value: ir.Value, product: ir.Form, side: str) -> ir.Value:
    """Round lhs or rhs as the product's algorithm does, if it has one of a single pass."""
    algorithm = product.get("algorithm", ir.StructAttr)
    if not algorithm or algorithm.integer("num_primitive_operations") > 1:
        return value
    precision = algorithm.fields[f"{side}_precision_type"]
    if not isinstance(precision, ir.FloatType) or not isinstance(value.element, ir.FloatType):
        return value
    if precision.name != "tf32":
        return shapes.convert(b, value, precision)
    single = shapes.convert(b, value, ir.F32)  # No old target has tf32.
    return b.op("reduce_precision", single, type=single.type, exponent_bits=8, mantissa_bits=10)


_AS_CONVERSIONS = "a product of the highest precision in its algorithm's types"


@steps("dot_general", "1.6", _AS_CONVERSIONS, may_round=True)
def dot_algorithm(b: Builder, op: ir.Op) -> ir.Value | None:
    """An algorithm of several passes only approximates its accumulation type."""
    algorithm = op.form.get("algorithm", ir.StructAttr)
    types = op.form.operand_types + op.form.result_types
    if not algorithm or not all(isinstance(ir.ranked(t).element, ir.FloatType) for t in types):
        return None
    if is_block_scaled(op.form) or is_sparse(op.form):  # `dots.py` first makes it an ordinary one.
        return None
    accumulation = algorithm.fields["accumulation_type"]
    if not isinstance(accumulation, ir.FloatType) or accumulation.name == "tf32":
        return None
    operands = [
        shapes.convert(b, at_precision(b, value, op.form, side), accumulation)
        for side, value in zip(("lhs", "rhs"), op.operands)
    ]
    type, highest = op.tensor.with_element(accumulation), ["HIGHEST"] * 2
    (product,) = b.restate(op, *operands, types=[type], algorithm=None, precision_config=highest)
    return shapes.cast(b, product, op.type)


@steps("dot_general", "1.21", _AS_CONVERSIONS, may_round=True)
def f8_dot_algorithm(b: Builder, op: ir.Op) -> Replacement:
    algorithm = op.form.get("algorithm", ir.StructAttr)
    if not algorithm or algorithm.integer("num_primitive_operations") == 1:
        return None
    is_f8 = algorithm.fields["lhs_precision_type"] is ir.FloatType("f8E4M3FN")
    return dot_algorithm(b, op) if is_f8 else None
