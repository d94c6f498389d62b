"""The ops of MLIR's `arith` dialect that exporters mix in, mostly to compute sizes."""

from __future__ import annotations

from functools import partial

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


def _check_uniform(noun: str, form: ir.Form) -> None:
    element, types = _element(form.type), [*form.operand_types, form.type]
    is_integer = element is ir.INDEX or isinstance(element, ir.IntegerType)
    fits = is_integer if noun == "integers" else isinstance(element, ir.FloatType)
    if len(set(types)) > 1 or not fits:
        raise Broken("", f"its operands and result must have one type of {noun}, not {show(types)}")


_FLAGS = {"overflow": "overflowFlags", "fastmath": "fastmath"}

for _names, _operands, _noun, _flags in (
    ("addi subi muli", "lhs:any rhs:any", "integers", "overflow"),
    ("divsi divui remsi remui andi ori xori", "lhs:any rhs:any", "integers", ""),
    ("maxsi maxui minsi minui", "lhs:any rhs:any", "integers", ""),
    ("addf subf mulf divf remf maximumf minimumf", "lhs:any rhs:any", "floats", "fastmath"),
    ("negf", "operand:any", "floats", "fastmath"),
):
    for _name in _names.split():
        _syntax = f"%* <{_flags}> {{}} : uniform" if _flags else "%* {} : uniform"
        _op = declare(f"arith.{_name}", _operands, "result:any", syntax=_syntax)
        _op.checks(partial(_check_uniform, _noun))
        if _flags:
            _none = ir.OpaqueAttr(f"#arith.{_flags}<none>")
            _op.attributes[_FLAGS[_flags]] = AttributeSpec(kind("any"), True, _none)

CMPI = declare(
    "arith.cmpi",
    "lhs:any rhs:any",
    "result:any",
    "predicate:i64",
    syntax="<predicate>, %* {} : comparison",
)
SELECT = declare(
    "arith.select",
    "condition:any true_value:any false_value:any",
    "result:any",
    syntax="%* {} : choice",
)


def booleans(type: ir.Type) -> ir.Type:
    """What comparing two values of this type gives."""
    return ir.I1 if _element(type) is type else ir.with_element(type, ir.I1)


@CMPI.checks
def _check_comparison(form: ir.Form) -> None:
    lhs, rhs = form.operand_types
    is_integer = _element(lhs) is ir.INDEX or isinstance(_element(lhs), ir.IntegerType)
    if lhs is not rhs or not is_integer or form.type is not booleans(lhs):
        types = show([lhs, rhs, form.type])
        raise Broken("", f"it compares one type of integers and gives booleans, not {types}")
    if form.integer("predicate") not in range(10):
        raise Broken("", f"there is no predicate {form.integer('predicate')}")


@SELECT.checks
def _check_selection(form: ir.Form) -> None:
    condition, *choices = form.operand_types
    if condition not in (ir.I1, booleans(form.type)) or set(choices) != {form.type}:
        given = show(form.operand_types)
        raise Broken("", f"it takes booleans and two values of type {form.type}, not {given}")
