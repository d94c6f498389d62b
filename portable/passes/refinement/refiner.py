"""Pushes static shapes and constant sizes forward through one function."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Protocol

from portable import ir, opset
from portable.errors import PortableError
from portable.passes import carrying, matching
from portable.passes.call_graph import CALLEE
from portable.passes.effects import Effects
from portable.passes.optimization import control_flow, folding
from portable.passes.optimization.folding import Folder
from portable.passes.refinement import inference
from portable.passes.refinement.arguments import WRAPPER
from portable.passes.rules import Builder, Replacement, Rules

_CASTS = Rules()


@_CASTS("builtin.unrealized_conversion_cast", "convert", "custom_call")
def cast_that_only_forgets(b: Builder, op: ir.Op) -> Replacement:
    if op.name == "stablehlo.custom_call" and op.form.string("call_target_name") != WRAPPER:
        return None
    if len(op.results) != 1 or len(op.operands) != 1 + (op.name == "stablehlo.custom_call"):
        return None
    return op.operands[0] if carrying.refines(op.operands[0].type, op.type) else None


RULES = Rules(_CASTS, folding.RULES)


def _takes_any_shape(form: ir.Form) -> bool:
    """Whether an op stays valid when its operands' types become more specific."""
    if form.dialect in ("stablehlo", "chlo"):
        return form.name != "stablehlo.async_start" and opset.lookup(form.name) is not None
    return form.name in (
        "builtin.unrealized_conversion_cast",
        "func.return",
        "sdy.sharding_group",
        *inference.SHARDING_OPS,
    )


class Calls(Protocol):
    """What the refiners of one module's functions share, and leave each call to."""

    rules: Rules
    effects: Effects
    functions: dict[str, ir.Op]
    thorough: bool

    def visit(self, caller: Refiner, call: ir.Op, old: ir.Form) -> Sequence[ir.Value]: ...


class Refiner(Folder):
    refining = True

    def __init__(self, calls: Calls, depth: int) -> None:
        super().__init__(calls.rules, calls.effects)
        self.calls = calls
        self.depth = depth
        """The regions and calls that are open on Python's stack."""
        self._refined: dict[Hashable, ir.Form] = {}
        """It has the refined form for each of `inference.inputs`."""

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        if op.name in CALLEE:
            return self.calls.visit(self, self.copy(op, map(self.region, op.regions)), op.form)
        self.depth += 1
        replacement = self._visit(op)
        self.depth -= 1
        return replacement

    def _visit(self, op: ir.Op) -> Sequence[ir.Value]:
        if not _takes_any_shape(op.form):
            new = self.copy(op, map(self.region, op.regions))
            operands = self.as_declared(new.operands, op.form.operand_types, op.location)
            return self.keep(ir.Op(op.form, operands, new.regions, op.location))
        if op.name == "stablehlo.while":
            return self._emit_refined(self.copy(op, self._loop_regions(op)), op.form)
        # The branches not taken may be for other platforms, or make no sense for these sizes.
        chooses = self.calls.thorough and op.name in ("stablehlo.case", "stablehlo.if")
        if chooses and (taken := control_flow.taken_branch(self.copy(op, op.regions))):
            return self.inline(taken, ())
        return self._emit_refined(self.copy(op, map(self.region, op.regions)), op.form)

    def as_declared(
        self, values: Sequence[ir.Value], types: Sequence[ir.Type], location: ir.Location
    ) -> tuple[ir.Value, ...]:
        """The values, with the types that they had before refinement."""
        return tuple(
            value
            if value.type is type
            else self.keep(carrying.shape_cast(value, type, location))[0]
            for value, type in zip(values, types)
        )

    def _loop_regions(self, op: ir.Op) -> list[ir.Region]:
        starts, body = self.copy(op, op.regions).operands, op.regions[1]
        carried_sizes = {
            i: start
            for i, start in enumerate(starts)
            if self.calls.thorough
            and body.returned[i] is body.arguments[i]
            and matching.sizes(start)
        }
        regions = []
        for old in op.regions:
            types = map(carrying.most_specific, old.argument_types, [v.type for v in starts])
            arguments = [ir.Argument(t, a.location) for t, a in zip(types, old.arguments)]
            with self.new_block() as ops:
                self.inline(old, [carried_sizes.get(i, a) for i, a in enumerate(arguments)])
                self.visit(old.ops[-1])
            regions.append(ir.Region(arguments, ops))
        return regions

    def _emit_refined(self, op: ir.Op, old: ir.Form) -> Sequence[ir.Value]:
        if op.form is old and all(map(matching.is_static, old.result_types)):
            return self.emit(op)
        key = op.form if op.form in self._refined else inference.inputs(op)
        form = self._refined.get(key) or self._infer(op)
        if key is not None:
            self._refined[key] = form
        if form is not op.form:
            op = ir.Op(form, op.operands, op.regions, op.location)
        return self.emit(op)

    def _infer(self, op: ir.Op) -> ir.Form:
        try:
            form = carrying.retyped(op.form, inference.result_types(op, self.calls.thorough))
            self.check(form)
        except PortableError as error:
            types = ", ".join(map(str, op.form.operand_types))
            reason = f"does not fit the refined operands ({types}): {error.reason}"
            raise op.error("pass-failed", reason) from None
        return form
