"""The assertions with which StableHLO's test programs check their own results."""

from __future__ import annotations

from portable import ir
from portable.opset.attributes import kind
from portable.opset.compatibility import compatible
from portable.opset.constraints import Broken, show
from portable.opset.declaration import AttributeSpec, declare

_INEXACT = "float+complex"
_TOLERANCE = "[, tolerance = $tolerance]?"

EXPECT_EQ = declare(
    "check.expect_eq", "lhs:tensor+axis rhs:tensor+axis", syntax="%* {} : uniform", traits="effects"
)
EXPECT_EQ_CONST = declare(
    "check.expect_eq_const",
    "lhs:tensor+axis",
    "",
    "value:dense",
    syntax="%*, $value {}",
    traits="effects",
)
EXPECT_ALMOST_EQ = declare(
    "check.expect_almost_eq",
    f"lhs:{_INEXACT} rhs:{_INEXACT}",
    syntax=f"%*{_TOLERANCE} {{}} : uniform",
    traits="effects",
)
EXPECT_ALMOST_EQ_CONST = declare(
    "check.expect_almost_eq_const",
    f"lhs:{_INEXACT}",
    "",
    "value:dense",
    syntax=f"%*, $value{_TOLERANCE} {{}}",
    traits="effects",
)
EXPECT_CLOSE = declare(
    "check.expect_close",
    f"actual:{_INEXACT} expected:{_INEXACT}",
    "",
    "max_ulp_difference:ui64=1 min_ulp_difference:ui64=0",
    syntax=(
        "%*, max_ulp_difference = $max_ulp_difference[, min_ulp_difference = $min_ulp_difference]? "
        "{} : operands"
    ),
    traits="effects",
)
EXPECT_SERIALIZED_EQ = declare(
    "check.expect_serialized_eq",
    "expected",
    "",
    "probe_id:string iteration:ui32=0",
    syntax="%*, probe_id = $probe_id[, iter = $iteration]? {} : uniform",
    traits="effects",
)

for _op in (EXPECT_ALMOST_EQ, EXPECT_ALMOST_EQ_CONST):
    _op.attributes["tolerance"] = AttributeSpec(kind("f64"), True, ir.FloatAttr.of(1e-4))


def _check_comparable(form: ir.Form) -> None:
    types = list(form.operand_types)
    if len(types) == 1:
        types.append(form.need("value", ir.DenseAttr).type)
    stored = [type.with_element(ir.storage_type(type.element)) for type in map(ir.ranked, types)]
    if not compatible(*stored):
        raise Broken("", f"the values that it compares must have one type, not {show(types)}")


for _op in (EXPECT_EQ, EXPECT_EQ_CONST, EXPECT_ALMOST_EQ, EXPECT_ALMOST_EQ_CONST, EXPECT_CLOSE):
    _op.checks(_check_comparable)
