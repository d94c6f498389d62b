"""Puts each function's body in the place of its calls."""

from __future__ import annotations

import contextlib
import graphlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from portable import ir, limits
from portable.ir.rewriter import Rewriter
from portable.passes import carrying, cleanup, pipeline
from portable.passes.call_graph import is_private, references
from portable.passes.general.canonical import NO_EFFECT
from portable.passes.registry import Option, Pass, register_whole
from portable.passes.shardings import HLO, SDY

# Frontend attributes address a call as a whole: they run it on the host, or mark it for Shardy.
_KEPT_BY = ("no_inline", "mhlo.frontend_attributes")


@register_whole(
    "inline",
    Option("default-pipeline", "canonicalize", "passes to run afterwards"),
    Option("op-pipelines", "", "passes to run instead, such as func.func(cse)"),
    Option("inlining-threshold", -1, "the largest callee, in percent of its caller's ops"),
    Option("max-iterations", "4", NO_EFFECT),
)
def inline(
    program: ir.Program, default_pipeline: str, op_pipelines: str, inlining_threshold: int, **_: str
) -> ir.Program:
    """Replace calls by the bodies of their functions, and drop those that are then unused."""

    def each_module(module: ir.Op) -> ir.Op:
        return cleanup.each_module(module, partial(_inline, threshold=inlining_threshold))

    first = pipeline.Step(Pass("inline", "", (), each_module), {})
    return pipeline.apply(program, [first, *pipeline.parse(op_pipelines or default_pipeline)])


def _inline(module: ir.Op, threshold: int) -> ir.Op:
    """Only the functions that remain are rewritten, so time is in proportion to the output."""
    members, functions = module.regions[0].ops, ir.functions(module)
    calls, sizes = _plan(functions, threshold)
    private = {name: f for name, f in functions.items() if is_private(f) and name != "main"}
    gone = set(private.values())
    pending = [op for op in members if op not in gone]
    pending += filter(None, [private.pop(name, None) for name in references([module.form])])
    inliner, rewritten, total = _Inliner(calls), {}, 0
    for op in pending:
        limits.OPS.check(total := total + sizes.get(op, 0))
        rewritten[op] = new = inliner.run(op) if op.name == "func.func" else op
        names = references(inner.form for inner in new.walk() if op.name != module.name)
        pending += [private.pop(name) for name in names if name in private]
    body = ir.Region((), filter(None, map(rewritten.get, members)))
    return ir.Op(module.form, (), (body,), module.location)


def _plan(
    functions: dict[str, ir.Op], threshold: int
) -> tuple[dict[ir.Op, ir.Op], dict[ir.Op, int]]:
    """The callee of each call to inline, and how many ops each function then has."""
    sizes = {function: sum(1 for _ in function.walk()) for function in functions.values()}
    wanted: dict[ir.Op, dict[ir.Op, ir.Op]] = {function: {} for function in sizes}
    for caller, calls in wanted.items():
        for op in caller.walk():
            if op.name == "func.call" and (callee := functions.get(op.form.symbol("callee"))):
                is_small = threshold < 0 or sizes[callee] * 100 <= threshold * sizes[caller]
                if is_small and _loses_nothing(op, callee):
                    calls[op] = callee
    order = graphlib.TopologicalSorter({f: calls.values() for f, calls in wanted.items()})
    with contextlib.suppress(graphlib.CycleError):  # What leads to a cycle is never ready.
        order.prepare()
    finite: dict[ir.Op, None] = {}
    while ready := order.get_ready():
        finite.update(dict.fromkeys(ready))
        order.done(*ready)
    inlined = {}
    for caller in finite | wanted:
        for call, callee in wanted[caller].items():
            if callee in finite:
                inlined[call] = callee
                sizes[caller] = min(sizes[caller] + sizes[callee], limits.OPS.most + 1)
    return inlined, sizes


def _loses_nothing(call: ir.Op, callee: ir.Op) -> bool:
    body = callee.regions[0]
    if not body.ops or any(
        name in op.form.attributes for op in (call, callee) for name in _KEPT_BY
    ):
        return False
    if not (own := _shardings(call.form.attributes)):
        return True
    # The call's sharding needs, for each result, an op of its own that has no other.
    heirs = {
        op
        for op in body.returned
        if isinstance(op, ir.Op) and op.form.dialect not in ("func", "sdy")
        if _shardings(op.form.attributes) in ({}, own)
    }
    return len(heirs) == len(body.returned) and not any(_in_signature(callee, "res_attrs"))


def _shardings(attributes: ir.DictAttr) -> dict[str, ir.Attribute]:
    found = {name: attributes[name] for name in (HLO, SDY) if name in attributes}
    return {name: value for name, value in found.items() if value is not ir.StringAttr("")}


def _in_signature(function: ir.Op, side: str) -> list[dict[str, ir.Attribute]]:
    listed = function.form.get(side, ir.ArrayAttr) or ir.ArrayAttr(())
    return [_shardings(item) for item in listed.items if isinstance(item, ir.DictAttr)]


class _Frame(NamedTuple):
    call: ir.Op
    """The old one. `location` is where it stands now."""
    location: ir.Location
    rest: Iterator[ir.Op]
    """The ops that follow it."""


class _Inliner(Rewriter):
    def __init__(self, calls: dict[ir.Op, ir.Op]) -> None:
        super().__init__()
        self._calls = calls
        self._frames: list[_Frame] = []
        self._depth = 0

    def _placed(self, location: ir.Location) -> ir.Location:
        site = self._frames[-1].location if self._frames else ir.UNKNOWN
        return location if site is ir.UNKNOWN else ir.CallSiteLoc(location, site)

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        operands = tuple(map(self.values.get, op.operands, op.operands))
        regions = tuple(map(self.region, op.regions))
        return self.keep(ir.Op(op.form, operands, regions, self._placed(op.location)))

    def region(self, old: ir.Region, argument_types: Iterable[ir.Type] | None = None) -> ir.Region:
        """Calls nest without bound, so they have a stack of their own."""
        self._depth += 1
        limits.REGION_DEPTH.check(self._depth)
        arguments = [ir.Argument(a.type, self._placed(a.location)) for a in old.arguments]
        self.values.update(zip(old.arguments, arguments))
        frames, outer, ops = self._frames, len(self._frames), iter(old.ops)
        with self.new_block() as block:
            while op := next(ops, None):
                if callee := self._calls.get(op):
                    frames.append(_Frame(op, self._placed(op.location), ops))
                    body = callee.regions[0]
                    self.values.update(zip(body.arguments, self._across(op, callee, "arg_attrs")))
                    ops = iter(body.ops)
                elif len(frames) > outer and op is self._calls[frames[-1].call].regions[0].ops[-1]:
                    call, _, ops = frames[-1]
                    results = self._across(op, self._calls[call], "res_attrs")
                    # A function sees nothing but its arguments, so any other value is new.
                    made = set(results).difference(map(self.values.get, call.operands))
                    carrying.bequeath(self, call, results, set(map(ir.producer, made)))
                    self.values.update(zip(call.results, results))
                    frames.pop()
                else:
                    self.values.update(zip(op.results, self.visit(op)))
        self._depth -= 1
        return ir.Region(arguments, block)

    def _across(self, op: ir.Op, function: ir.Op, side: str) -> list[ir.Value]:
        """The operands of a call or a return, with the shardings that the signature gives them."""
        values = list(map(self.values.get, op.operands, op.operands))
        for index, shardings in enumerate(_in_signature(function, side)):
            for name, sharding in shardings.items():
                made = _constraint(name, sharding, values[index], self._frames[-1].location)
                (values[index],) = self.keep(made)
        return values


def _constraint(name: str, sharding: ir.Attribute, value: ir.Value, location: ir.Location) -> ir.Op:
    op, attributes = "sdy.sharding_constraint", {"sharding": sharding}
    if name == HLO:
        op = "stablehlo.custom_call"
        attributes = {"call_target_name": ir.StringAttr("Sharding"), HLO: sharding}
    return ir.make_op(op, ir.DictAttr(attributes), [value], [value.type], (), location)
