"""Turns a program's weights into further arguments of its entry function."""

from __future__ import annotations

import graphlib
from collections.abc import Callable, Iterator, Mapping, Sequence

from portable import host, ir
from portable.ir.entry import entry_function
from portable.ir.rewriter import Rewriter
from portable.passes import call_graph, pipeline, signatures

_OPEN = ("stablehlo.while", "stablehlo.case", "stablehlo.if")
"""The ops whose regions every runtime lets use a value from outside."""

Constants = dict[ir.DenseAttr, ir.Location]


@host.step
def lifted(
    program: ir.Program, is_wanted: Callable[[ir.DenseAttr], bool]
) -> tuple[ir.Program, Constants]:
    """Return the program, and the constants that it now takes as its last arguments."""
    module = program.root
    functions, entry = ir.functions(module), entry_function(module).form.string("sym_name")
    needs: dict[str, Constants] = {}
    for name in _callees_first(functions, entry):
        constants = needs.setdefault(name, {})
        for op in _open_ops(functions[name].regions[0]):
            value = _plain_constant(op)
            if value is not None and is_wanted(value):
                constants.setdefault(value, op.location)
            elif op.name == "func.call":
                constants.update(needs.get(op.form.symbol("callee"), {}))
    if not needs.get(entry):
        return program, {}
    lifters = {functions[name]: _Lifter(needs, own) for name, own in needs.items() if own}
    members = [lifters[op].function(op) if op in lifters else op for op in module.regions[0].ops]
    made = ir.Op(module.form, (), (ir.Region((), members),), module.location)
    return pipeline.finish(made), needs[entry]


def _plain_constant(op: ir.Op) -> ir.DenseAttr | None:
    """Return a constant's value, unless the op also says something else, such as a sharding."""
    if op.name != "stablehlo.constant" or len(op.form.attributes.entries) > 1:
        return None
    value = op.form.get("value", ir.DenseAttr)
    return value if value is not None and value.type is op.type else None


def _open_ops(region: ir.Region) -> Iterator[ir.Op]:
    for op in region.ops:
        yield op
        if op.name in _OPEN:
            for inner in op.regions:
                yield from _open_ops(inner)


def _callees_first(functions: Mapping[str, ir.Op], entry: str) -> list[str]:
    """Order the functions that may gain arguments: those reached by plain calls alone."""
    calls: dict[str, set[str]] = {}
    fixed = [f for name, f in functions.items() if name != entry and not call_graph.is_private(f)]
    for name, function in functions.items():
        plain = {op for op in _open_ops(function.regions[0]) if op.name == "func.call"}
        calls[name] = {op.form.symbol("callee") for op in plain} & functions.keys()
        others = call_graph.references(op.form for op in function.walk() if op not in plain)
        fixed += [functions[other] for other in others if other in functions]
    reached = call_graph.reachable(functions, fixed)
    try:
        order = list(graphlib.TopologicalSorter(calls).static_order())
    except graphlib.CycleError:
        return []
    return [name for name in order if functions[name] not in reached]


class _Lifter(Rewriter):
    """Rewrites one function, given the constants that each function now takes."""

    def __init__(self, needs: Mapping[str, Constants], own: Constants) -> None:
        super().__init__()
        self._needs = needs
        self._given = {value: ir.Argument(value.type, place) for value, place in own.items()}
        self._open: set[ir.Op] = set()

    def function(self, op: ir.Op) -> ir.Op:
        self._open = set(_open_ops(op.regions[0]))
        body = self.region(op.regions[0])
        body = ir.Region([*body.arguments, *self._given.values()], body.ops)
        form = signatures.typed(_with_more_attributes(op.form, len(self._given)), body)
        return ir.Op(form, (), (body,), op.location)

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        value = _plain_constant(op)
        if op in self._open and value is not None and value in self._given:
            return (self._given[value],)
        if op.name != "func.call" or not self._needs.get(op.form.symbol("callee")):
            return super().visit(op)
        more = [self._given[value] for value in self._needs[op.form.symbol("callee")]]
        operands = [*self.copy(op, ()).operands, *more]
        attributes = _with_more_attributes(op.form, len(more)).attributes
        call = ir.make_op(op.name, attributes, operands, op.form.result_types, (), op.location)
        return self.keep(call)


def _with_more_attributes(form: ir.Form, count: int) -> ir.Form:
    listed = form.get("arg_attrs", ir.ArrayAttr)
    if listed is None:
        return form
    return form.updated({"arg_attrs": ir.ArrayAttr([*listed.items, *[ir.NO_ATTRIBUTES] * count])})
