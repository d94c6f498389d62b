"""MLIR's `arith` and `math` dialects. In those, the op says whether an integer has a sign."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from portable import ir
from portable.opset.dialects import arith, math
from portable.passes.legalize import casts
from portable.passes.rules import Builder, Rules
from portable.passes.tensor import Tensor, function, tensors, where

rules, rounding_rules = Rules(), Rules()
Formula = Callable[..., Tensor]
_I8 = ir.IntegerType(8)


def _signed(x: Tensor) -> Tensor:
    """StableHLO's booleans have no arithmetic, and as a signed bit, true is -1."""
    return -x.to(_I8) if x.element is ir.I1 else x


def _unsigned(x: Tensor) -> Tensor:
    assert isinstance(x.element, ir.IntegerType)
    return x.to(ir.IntegerType(8 if x.element is ir.I1 else x.element.width, "u"))


def _as_is(x: Tensor) -> Tensor:
    return x


def _truncated(x: Tensor, element: ir.Type) -> Tensor:
    """A conversion to a boolean would test for zero."""
    return (x.to(_I8) & 1 if element is ir.I1 is not x.element else x).to(element)


def _define(name: str, read: Formula, *formulas: Formula, table: Rules = rules) -> None:
    """There is a formula for each result."""

    @table(name)
    def rule(b: Builder, op: ir.Op) -> Sequence[ir.Value]:
        casts.require(op, not op.form.integer("roundingmode", 0), "StableHLO rounds only to even")
        operands = [read(x) for x in tensors(b, *casts.operands(b, op))]
        results = []
        for formula, type in zip(formulas, op.form.result_types):
            result = _truncated(formula(*operands), casts.tensor_type(b, op, type).element)
            results.append(casts.cast_out(b, op, result.value, type))
        return results


_sign, _mulhi = function("sign"), function("chlo.mulhi")


def _floor_divide(x: Tensor, y: Tensor) -> Tensor:
    quotient = x / y
    return where(_sign(x % y) * _sign(y) < 0, quotient - 1, quotient)


def _ceil_divide(x: Tensor, y: Tensor) -> Tensor:
    quotient = x / y
    return where(_sign(x % y) * _sign(y) > 0, quotient + 1, quotient)


def _ignoring_nan(name: str) -> Formula:
    return lambda x, y: where(x.ne(x), y, where(y.ne(y), x, function(name)(x, y)))


# By how they read their operands: the ops, and the StableHLO op or the formula that computes them.
_OPS: dict[Formula, dict[str, str | Formula]] = {
    _as_is: {
        "andi": "and",
        "ori": "or",
        "xori": "xor",
        "addf": "add",
        "subf": "subtract",
        "mulf": "multiply",
        "divf": "divide",
        "remf": "remainder",
        "negf": "negate",
        "maximumf": "maximum",
        "minimumf": "minimum",
        "maxnumf maximumnumf": _ignoring_nan("maximum"),
        "minnumf minimumnumf": _ignoring_nan("minimum"),
        "trunci extf truncf convertf fptosi": _as_is,
    },
    _signed: {
        "addi": "add",
        "subi": "subtract",
        "muli": "multiply",
        "divsi": "divide",
        "remsi": "remainder",
        "maxsi": "maximum",
        "minsi": "minimum",
        "shli": "shift_left",
        "shrsi": "shift_right_arithmetic",
        "floordivsi": _floor_divide,
        "ceildivsi": _ceil_divide,
        "extsi sitofp index_cast": _as_is,
    },
    _unsigned: {
        "divui": "divide",
        "remui": "remainder",
        "maxui": "maximum",
        "minui": "minimum",
        "shrui": "shift_right_logical",
        "ceildivui": lambda x, y: x / y + (x % y).ne(0).to(x.element),
        "extui uitofp index_castui": _as_is,
    },
}

for _read, _ops in _OPS.items():
    for _names, _how in _ops.items():
        for _name in _names.split():
            _define(f"arith.{_name}", _read, function(_how) if isinstance(_how, str) else _how)
for _name, _counterpart in math.COUNTERPARTS.items():
    _table = rounding_rules if _name == "tan" or "chlo." in _counterpart else rules
    _define(f"math.{_name}", _as_is, function(_counterpart), table=_table)
_define(
    "arith.addui_extended",
    _as_is,
    lambda x, y: _unsigned(x) + _unsigned(y),
    lambda x, y: _unsigned(y) > _unsigned(~x),
)
_define("arith.subui_extended", _unsigned, Tensor.__sub__, Tensor.__lt__)
_define("arith.mulsi_extended", _signed, Tensor.__mul__, _mulhi)
_define("arith.mului_extended", _unsigned, Tensor.__mul__, _mulhi)


@rules("arith.fptoui")
def to_unsigned(b: Builder, op: ir.Op) -> ir.Value:
    (x,) = tensors(b, *casts.operands(b, op))
    element = casts.tensor_type(b, op, op.type).element
    wide = x.to(ir.IntegerType(max(ir.bit_width(element), 8), "u"))
    return casts.cast_out(b, op, _truncated(wide, element).value)


@rules("arith.bitcast", "tensor.bitcast")
def bitcast(b: Builder, op: ir.Op) -> ir.Value:
    (x,) = tensors(b, *casts.operands(b, op))
    return casts.cast_out(b, op, x.bitcast(casts.tensor_type(b, op, op.type).element).value)


_ORDERED: dict[str, Formula] = {
    "eq": Tensor.eq,
    "lt": Tensor.__lt__,
    "le": Tensor.__le__,
    "gt": Tensor.__gt__,
    "ge": Tensor.__ge__,
    "ne": lambda x, y: (x < y) | (x > y),
    "rd": lambda x, y: x.eq(x) & y.eq(y),
}
# An unordered comparison holds wherever the opposite ordered one does not.
_OPPOSITES = {"eq": "ne", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "ne": "eq", "no": "rd"}


@rules("arith.cmpi")
def compare_integers(b: Builder, op: ir.Op) -> ir.Value:
    predicate = arith.INTEGER_PREDICATES.split()[op.form.integer("predicate")]
    read = _unsigned if predicate[0] == "u" else _signed
    x, y = map(read, tensors(b, *casts.operands(b, op)))
    holds = x.ne(y) if predicate == "ne" else _ORDERED[predicate[-2:]](x, y)
    return casts.cast_out(b, op, holds.value)


@rules("arith.cmpf")
def compare_floats(b: Builder, op: ir.Op) -> ir.Value:
    predicate = arith.FLOAT_PREDICATES.split()[op.form.integer("predicate")]
    x, y = tensors(b, *casts.operands(b, op))
    if predicate in ("false", "true"):
        holds = x.like(predicate == "true", ir.I1)
    elif predicate[0] == "o":
        holds = _ORDERED[predicate[1:]](x, y)
    else:
        holds = ~_ORDERED[_OPPOSITES[predicate[1:]]](x, y)
    return casts.cast_out(b, op, holds.value)


@rules("arith.select")
def select(b: Builder, op: ir.Op) -> ir.Value:
    return casts.cast_out(b, op, b.op("select", *casts.operands(b, op)))


@rules("arith.constant")
def tensor_constant(b: Builder, op: ir.Op) -> ir.Value | None:
    """A scalar or a shape is left for the ops that use it."""
    if not isinstance(op.type, ir.TensorType) or op.element is ir.INDEX:
        return None
    return b.op("constant", value=op.form.attributes["value"])
