"""Follows a kernel's scalars through its ops and control flow, and finds the ops that run."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.lazy import cached
from portable.pallas.terms import BINARY, CASTS, Term, Terms

_TERMINATORS = ("scf.yield", "scf.condition", "tpu.yield", "func.return")
_COUNTERS = "ijkl"


class Trace:
    """Of one entry function. Nothing has verified its ops, so any of them may be malformed."""

    def __init__(self, function: ir.Op) -> None:
        self.terms = Terms()
        self._values: dict[ir.Value, Term] = {}
        self._reached: list[tuple[ir.Op, ir.Op]] = []
        """Each op with the one around it, after the ops of its regions."""
        self._loops = 0
        self._changing = {
            operand for op in function.walk() if op.name != "memref.load" for operand in op.operands
        }
        grid = function.form.get("iteration_bounds", ir.DenseArrayAttr)
        for axis, (size, argument) in enumerate(
            zip(grid.values if grid else (), function.regions[0].arguments)
        ):
            position = self.terms.make("unknown", label=f"program_id({axis})")
            self._values[argument] = self.terms.constant(0) if size == 1 else position
        self._region(function, function.regions[0])

    def __getitem__(self, value: ir.Value) -> Term:
        return self._values.get(value) or self.terms.make("unknown", label=name(value), key=value)

    @cached
    def live_ops(self) -> list[ir.Op]:
        """In order. The compiler drops the others before it looks at any index."""
        effectful: set[ir.Op] = set()
        for op, owner in self._reached:
            if op in effectful or not (op.results or op.regions or op.name in _TERMINATORS):
                effectful.update((op, owner))
        used: set[ir.Value] = set()
        live: dict[ir.Op, None] = {}
        for op, owner in reversed(self._reached):
            returns = op.name in _TERMINATORS and owner in live
            if op in effectful or returns or not used.isdisjoint(op.results):
                live[op] = None
                used.update(op.operands)
        return list(reversed(live))

    def _region(self, owner: ir.Op, region: ir.Region, given: Sequence[Term] = ()) -> list[Term]:
        self._values.update(zip(region.arguments, given))
        for op in region.ops:
            operands = [self[operand] for operand in op.operands]
            if op.regions:
                self._values.update(zip(op.results, self._control_flow(op, operands)))
            elif _bits(op.type) and (term := self._scalar(op, operands)):
                self._values[op] = term
            self._reached.append((op, owner))
        return [self[value] for value in _returned(region)]

    def _scalar(self, op: ir.Op, operands: list[Term]) -> Term | None:
        terms, kind, bits = self.terms, op.name.removeprefix("arith."), _bits(op.type)
        numbers = {k: v.value for k, v in op.form.attributes.items() if type(v) is ir.IntegerAttr}
        given_bits = _bits(op.operands[0].type) if operands else 0
        match kind, operands:
            case "constant", [] if "value" in numbers:
                return terms.constant(numbers["value"], bits)
            case _, [a, b] if kind in BINARY:
                return terms.binary(kind, a, b, bits)
            case _, [a] if kind in CASTS and given_bits:
                return terms.cast(kind, a, given_bits, bits)
            case "cmpi", [a, b] if given_bits:
                return terms.compare(numbers.get("predicate", -1), a, b, given_bits)
            case "select", [condition, a, b]:
                return terms.select(condition, a, b)
            case "tpu.assume_multiple", [a]:
                return terms.make("assume", a, terms.constant(numbers.get("multiple", 1)))
            case "memref.load", [_, *indices]:
                source = op.operands[0]
                is_fixed = isinstance(source, ir.Argument) and source not in self._changing
                key = source if is_fixed else op
                return terms.make("unknown", *indices, label=name(source), key=key)
        return None

    def _control_flow(self, op: ir.Op, operands: list[Term]) -> list[Term]:
        match op.name, operands, op.regions:
            case "scf.if", [condition], [then, otherwise]:
                return self._branches(op, condition, then, otherwise)
            case "scf.for", [start, stop, step, *initial], [body] if body.arguments:
                return self._loop(op, body, start, stop, step, initial)
            case "scf.while", _, [test, body]:
                return self._while(op, test, body, operands)
        for region in op.regions:
            self._region(op, region)
        return []

    def _branches(self, op: ir.Op, condition: Term, *branches: ir.Region) -> list[Term]:
        if condition.number is not None:
            return self._region(op, branches[not condition.number])
        then, otherwise = (self._region(op, branch) for branch in branches)
        inside = {result for branch in branches for inner in branch.ops for result in inner.results}
        results = []
        for a, b, *values in zip(then, otherwise, *map(_returned, branches)):
            # MLIR turns a choice between values that exist before the branch into a select.
            if all(value not in inside or self[value].number is not None for value in values):
                results.append(self.terms.select(condition, a, b))
            else:
                results.append(self.terms.make("either", a, b, key=condition))
        return results

    def _loop(
        self, op: ir.Op, body: ir.Region, start: Term, stop: Term, step: Term, initial: list[Term]
    ) -> list[Term]:
        span = self.terms.binary("subi", stop, start, 64).number
        if span is not None and span <= 0:
            return initial
        if span is not None and span <= (step.number or 0):
            return self._region(op, body, [start, *initial])
        label = _COUNTERS[self._loops % len(_COUNTERS)]
        given = [self.terms.make("counter", start, step, label=label, key=op)]
        results: list[Term] = []
        for argument, first, last, result in zip(
            body.arguments[1:], op.operands[3:], _returned(body), op.results
        ):
            is_fixed = last in (argument, first)
            given.append(self[first if is_fixed else argument])
            results.append(self[first if is_fixed else result])
        self._loops += 1
        self._region(op, body, given)
        self._loops -= 1
        return results

    def _while(self, op: ir.Op, test: ir.Region, body: ir.Region, given: list[Term]) -> list[Term]:
        """Pallas passes even what never changes around the loop, and MLIR sees through that."""
        passed = dict(zip(body.arguments, _returned(test)[1:]))
        for argument, first, last in zip(test.arguments, given, _returned(body)):
            if isinstance(last, ir.Argument) and passed.get(last) is argument:
                self._values[argument] = first
        results = self._region(op, test)[1:]
        fixed = set(given)
        self._region(op, body, [t if t in fixed else self[a] for t, a in zip(results, passed)])
        return [t if t in fixed else self[result] for t, result in zip(results, op.results)]


def name(value: ir.Value) -> str:
    """Pallas names a kernel's arguments in their locations."""
    location = value.location if isinstance(value, ir.Argument) else None
    if isinstance(location, ir.NameLoc) and not location.name.endswith(":"):
        return location.name[:40]
    return "ref" if isinstance(value.type, ir.BufferType) else "value"


def _returned(region: ir.Region) -> tuple[ir.Value, ...]:
    return region.returned if region.ops else ()


def _bits(type: ir.Type) -> int:
    """0 for what is no scalar integer."""
    if isinstance(type, ir.IntegerType):
        return type.width if type.width <= 64 else 0
    return 64 if type is ir.INDEX else 0
