"""Branches, loops and tuples."""

from __future__ import annotations

import operator
from collections.abc import Sequence

from portable import ir
from portable.opset.compatibility import (
    all_compatible,
    merge,
)
from portable.opset.constraints import (
    Broken,
    dimension_in,
    not_empty,
    show,
)
from portable.opset.declaration import declare
from portable.opset.reducers import signature


def _returned_types(region: ir.Region) -> list[ir.Type]:
    return [value.type for value in region.returned]


def _merge_branches(branches: Sequence[ir.Region], no_arguments: str, alike: str) -> list[ir.Type]:
    """The types that hold whatever any branch returns."""
    returned = list(map(_returned_types, branches))
    for index, branch in enumerate(branches):
        if branch.arguments:
            text = f"branch {index} must take no arguments, but takes {show(branch.argument_types)}"
            raise Broken(no_arguments, text)
        if not all_compatible(returned[0], returned[index]):
            text = f"branch 0 returns {show(returned[0])}, but branch {index}"
            raise Broken(alike, f"{text} returns {show(returned[index])}")
    return [merge(types, most_specific=False) or types[0] for types in zip(*returned)]


IF = declare(
    "if",
    "pred:bool/0d",
    "results:tensor+axis+token*",
    regions="true_branch false_branch",
    labels="count:C3 shape:C3 element:C3",
)


@IF.infers_with_regions
def _infer_if(form: ir.Form, regions: Sequence[ir.Region]) -> Sequence[ir.Type]:
    return _merge_branches(regions, "C1", "C2")


CASE = declare(
    "case",
    "index:i32/0d",
    "results:tensor+axis+token*",
    regions="branches*",
    labels="count:C4 shape:C4 element:C4",
)


@CASE.infers_with_regions
def _infer_case(form: ir.Form, regions: Sequence[ir.Region]) -> Sequence[ir.Type]:
    not_empty("C1", "branch", regions)
    return _merge_branches(regions, "C2", "C3")


WHILE = declare(
    "while",
    "operand:tensor+axis+token+buffer*",
    "results:tensor+axis+token+buffer*",
    regions="cond body",
    syntax="<while>",
    labels="count:C3 shape:C3 element:C3",
)


@WHILE.infers_with_regions
def _infer_while(form: ir.Form, regions: Sequence[ir.Region]) -> Sequence[ir.Type]:
    (cond, body), types = regions, form.operand_types
    decides = _returned_types(cond) == [ir.TensorType((), ir.I1)]
    if not decides or not all_compatible(types, cond.argument_types):
        raise Broken("C1", f"cond must be {show(types)} -> [tensor<i1>], but is {signature(cond)}")
    if not all(all_compatible(types, t) for t in (body.argument_types, _returned_types(body))):
        raise Broken("C2", f"body must take and return {show(types)}, but is {signature(body)}")
    return types


RETURN = declare(
    "return", "results:tensor+axis+token+buffer*", syntax="%* {} : operands", traits="terminator"
)
OPTIMIZATION_BARRIER = declare(
    "optimization_barrier",
    "operand:tensor+token*",
    "result:tensor+token*",
    syntax="<barrier>",
    labels="count:C1 shape:C1 element:C1",
    matches=operator.is_,
)
OPTIMIZATION_BARRIER.infers(lambda form: form.operand_types)


TUPLE = declare(
    "tuple",
    "val:tensor+axis+token+tuple+buffer*",
    "result:tuple",
    syntax="%* {} : tuple",
    labels="element:C1",
)
TUPLE.infers(lambda form: (ir.TupleType(form.operand_types),))


GET_TUPLE_ELEMENT = declare(
    "get_tuple_element",
    "operand:tuple",
    "result:tensor+axis+token+tuple+buffer",
    "index:i32>=0",
    syntax="%operand<tuple_index> {} : function",
    labels="index:C1 shape:C2 element:C2",
)


@GET_TUPLE_ELEMENT.infers
def _infer_get_tuple_element(form: ir.Form) -> Sequence[ir.Type]:
    operand, index = form.operand_types[0], form.integer("index")
    types = operand.types if isinstance(operand, ir.TupleType) else ()
    dimension_in("C1", "index", index, len(types))
    return (types[index],)
