"""Comparisons that a compiler recognises, and then turns into code that it cannot finish."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from portable import ir
from portable.passes import cleanup, matching, pipeline
from portable.passes.plain.barriers import Places, compiled
from portable.passes.rules import Builder, Rules
from portable.passes.tensor import Tensor, tensors

_ORDERING, _DECIDING = Rules(), Rules()
_ROUNDINGS = ("stablehlo.floor", "stablehlo.ceil")


def beside_roundings(forms: Sequence[ir.Form]) -> list[ir.Form]:
    """Return the tests of equality that may be of a rounded number."""
    rounded = {form.result() for form in forms if form.name in _ROUNDINGS}
    return [form for form in forms if _tests_equality(form) and form.operand() in rounded]


def of_symbolic_integers(forms: Sequence[ir.Form]) -> list[ir.Form]:
    return list(filter(_compares_symbolic_integers, forms))


def tests_for_whole_numbers(module: ir.Op) -> Places:
    return _places(module, _rounding_of)


def foregone(module: ir.Op) -> Places:
    """Find those of symbolic shape that compare integers with themselves."""
    return _places(module, _is_foregone)


def by_order(program: ir.Program) -> ir.Program:
    """A number equals its floor where it is no greater, and its ceiling where it is no less."""
    return pipeline.finish(Builder(_ORDERING).run(compiled(program)))


def decided(program: ir.Program) -> ir.Program:
    """Put the result in the place of each foregone comparison."""
    return pipeline.finish(cleanup.remove_dead(Builder(_DECIDING).run(compiled(program))))


@_ORDERING("compare")
def _ordered(b: Builder, op: ir.Op) -> ir.Value | None:
    rounding = _rounding_of(op)
    if rounding is None:
        return None
    rounded, x = tensors(b, rounding, rounding.operands[0])
    is_whole = rounded >= x if rounding.name == "stablehlo.floor" else rounded <= x
    return (is_whole if op.form.enum("comparison_direction") == "EQ" else ~is_whole).value


@_DECIDING("compare")
def _decided(b: Builder, op: ir.Op) -> ir.Value | None:
    if not _is_foregone(op):
        return None
    holds = op.form.enum("comparison_direction") in ("EQ", "GE", "LE")
    return Tensor(b, op.operands[0]).like(holds, ir.I1).value


def _places(module: ir.Op, test: Callable[[ir.Op], object]) -> Places:
    return [(op, 0) for op in module.walk() if test(op)]


def _tests_equality(form: ir.Form) -> bool:
    if form.name != "stablehlo.compare":
        return False
    return form.enum("comparison_direction") in ("EQ", "NE") and _kind(form) != "TOTALORDER"


def _kind(form: ir.Form) -> str:
    return form.enum("compare_type", "NOTYPE")


def _rounding_of(op: ir.Op) -> ir.Op | None:
    """Return the floor or the ceiling of a number, if an op tests whether it equals that number."""
    if not _tests_equality(op.form):
        return None
    for one, other in op.operands, op.operands[::-1]:
        if isinstance(one, ir.Op) and one.name in _ROUNDINGS and one.operands[0] is other:
            return one
    return None


def _compares_symbolic_integers(form: ir.Form) -> bool:
    is_symbolic = form.name == "stablehlo.compare" and not matching.is_static(form.result_types[0])
    return is_symbolic and _kind(form) in ("SIGNED", "UNSIGNED")


def _is_foregone(op: ir.Op) -> bool:
    return _compares_symbolic_integers(op.form) and len(set(map(_content, op.operands))) == 1


def _content(value: ir.Value) -> object:
    """Values of one shape are equal if they repeat the same scalar."""
    spread = matching.made_by(value, "dynamic_broadcast_in_dim")
    if spread is None or spread.operands[0].shape:
        return value
    number = matching.splat(spread.operands[0])
    return spread.operands[0] if number is None else number
