"""The ops of MLIR's `tensor` dialect that take shapes apart and put them together."""

from __future__ import annotations

from portable import ir
from portable.opset.constraints import Broken, same_shape, show
from portable.opset.declaration import declare

_RANKED = "tensor+axis+index+any_integer"
_TENSOR = f"{_RANKED}+unranked"

CAST = declare("tensor.cast", f"source:{_TENSOR}", f"dest:{_TENSOR}", syntax="%* {} : cast")
DIM = declare("tensor.dim", f"source:{_TENSOR} index:any", "result:any", syntax="{} %* : dim")
EXTRACT = declare(
    "tensor.extract",
    f"tensor:{_RANKED} indices:any*",
    "result:any",
    syntax="%tensor[%indices] {} : extract",
)
FROM_ELEMENTS = declare(
    "tensor.from_elements", "elements:any*", f"result:{_RANKED}/static", syntax="%* {} : elements"
)


@CAST.checks
def _check_cast(form: ir.Form) -> None:
    types = (form.operand_types[0], form.type)
    if len({getattr(type, "element", None) for type in types}) > 1:
        raise Broken("", f"it cannot change the element type: {show(types)}")
    same_shape("", "its operand and result", types)


@DIM.checks
def _check_dim(form: ir.Form) -> None:
    if form.operand_types[1] is not ir.INDEX or form.type is not ir.INDEX:
        raise Broken("", "its second operand and its result must have the type index")


@EXTRACT.checks
def _check_extract(form: ir.Form) -> None:
    source = form.operand()
    if form.operand_types[1:] != (ir.INDEX,) * source.rank or form.type is not source.element:
        raise Broken("", f"from {source}, {source.rank} of type index select one {source.element}")


@FROM_ELEMENTS.checks
def _check_from_elements(form: ir.Form) -> None:
    result = form.result()
    if len(form.operand_types) != result.size or {*form.operand_types} - {result.element}:
        raise Broken("", f"{result} is made from {result.size} operands of type {result.element}")
