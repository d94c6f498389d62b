"""Random numbers."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir, limits
from portable.ir import DYNAMIC
from portable.opset.constraints import (
    Broken,
    at_least,
    constant_integers,
    operands,
    same_element,
    same_shape,
)
from portable.opset.declaration import declare
from portable.opset.dynamism import SIZES

RNG = declare(
    "rng",
    f"a:bool+int+float/0d b:bool+int+float/0d shape:{SIZES}",
    "result:bool+int+float",
    "rng_distribution:#rng_distribution",
    syntax="%*, distribution = $rng_distribution {} : function",
    traits="effects",
    labels="shape:C3 element:C1",
)


@RNG.infers_with_operands
def _infer_rng(form: ir.Form, values: Sequence[ir.Value]) -> Sequence[ir.Type]:
    a, b, sizes = operands(form)
    same_element("C1", "a and b", (a, b))
    if form.enum("rng_distribution") == "NORMAL" and not isinstance(a.element, ir.FloatType):
        raise Broken("C2", f"the NORMAL distribution gives floats, not {a.element}")
    limits.RANK.check(sizes.size)
    shape = constant_integers(values[2]) if values else None
    at_least("C3", "shape", shape or (), 0)
    return (a.with_shape(shape or (DYNAMIC,) * sizes.size),)


RNG_BIT_GENERATOR = declare(
    "rng_bit_generator",
    "initial_state:int+float",
    "output_state:int+float output:int+float/static",
    "rng_algorithm:#rng_algorithm",
    syntax="%*, algorithm = $rng_algorithm {} : function",
)


@RNG_BIT_GENERATOR.checks
def _check_rng_bit_generator(form: ir.Form) -> None:
    same_shape("C1", "initial_state and output_state", (form.operand(), form.result()))
