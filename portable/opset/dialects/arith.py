"""The ops of MLIR's `arith` dialect that compute sizes."""

from __future__ import annotations

from portable import ir
from portable.opset.attributes import kind
from portable.opset.constraints import Broken, same_shape, show
from portable.opset.declaration import AttributeSpec, declare

CONSTANT = declare("arith.constant", "", "result:any", "value:any", syntax="<constant>")
INDEX_CAST = declare("arith.index_cast", "in:any", "out:any", syntax="%* {} : cast")


def _element(type: ir.Type) -> ir.Type:
    return type.element if isinstance(type, ir.TensorType | ir.UnrankedTensorType) else type


@CONSTANT.checks
def _check_constant(form: ir.Form) -> None:
    if getattr(form.attributes["value"], "type", None) is not form.type:
        raise Broken("", f"its value must have the type of its result, {form.type}")


@INDEX_CAST.checks
def _check_cast(form: ir.Form) -> None:
    types = (form.operand_types[0], form.type)
    others = [element for element in map(_element, types) if element is not ir.INDEX]
    if len(others) != 1 or not isinstance(others[0], ir.IntegerType):
        raise Broken("", f"it casts between index and an integer, not between {show(types)}")
    if (_element(types[0]) is types[0]) != (_element(types[1]) is types[1]):
        raise Broken("", f"it cannot cast between a tensor and a scalar: {show(types)}")
    same_shape("", "its operand and result", types)


def _check_binary(form: ir.Form) -> None:
    element = _element(form.type)
    is_integer = element is ir.INDEX or isinstance(element, ir.IntegerType)
    if form.operand_types != (form.type, form.type) or not is_integer:
        types = show([*form.operand_types, form.type])
        raise Broken("", f"its operands and result must have one type of integers, not {types}")


for _name in ("addi", "subi", "muli", "divsi"):
    _op = declare(f"arith.{_name}", "lhs:any rhs:any", "result:any", syntax="%* {} : uniform")
    _op.checks(_check_binary)
    if _name != "divsi":
        _none = ir.OpaqueAttr("#arith.overflow<none>")
        _op.attributes["overflowFlags"] = AttributeSpec(kind("any"), True, _none)
