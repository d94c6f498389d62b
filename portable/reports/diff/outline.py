"""A program as `diff --run` looks at it: what each value is computed from, and what is fixed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from portable import host, ir
from portable.interpreter.plan import callees
from portable.interpreter.registry import op_names
from portable.reports.diff.digests import digest

# The regions of these ops are run op by op. Those of the others are a part of their op.
_CONTROL = op_names("if case while sdy.manual_computation")
_GIVES_SIZES = op_names("get_dimension_size tensor.dim shape.shape_of shape.dim")
# Its other operand is only a shape.
_REPEATS = "stablehlo.dynamic_broadcast_in_dim"
# These attributes change no result. Neither do those of other dialects, whose names have a dot.
_IDLE = {"precision_config", "result_accuracy", "indices_are_sorted", "unique_indices"}


class Use(NamedTuple):
    """One operand of one op."""

    op: ir.Op
    position: int

    @property
    def value(self) -> ir.Value:
        return self.op.operands[self.position]


class Outline:
    """Numbers that are equal, also between two programs, where ops or values are."""

    def __init__(
        self,
        root: ir.Op,
        entry: ir.Op,
        inputs: Mapping[ir.Value, object],
        fixed: Mapping[ir.Value, object],
    ) -> None:
        """`inputs` and `fixed` say which input, or which weight or the like, each argument is."""
        self.entry = entry
        self.kinds: dict[ir.Op, int] = {}
        """What an op does, whatever its operands and their shapes."""
        self.origins: dict[ir.Value, int] = {
            value: hash(key) for value, key in {**inputs, **fixed}.items()
        }
        """How each op or value is computed. One that inputs change ignores its other operands."""
        self.fixed: set[ir.Value] = set(fixed)
        """The values and ops that no input changes."""
        self.counts: set[ir.Value] = set()
        """Those that only the sizes of the inputs and the turns of loops change."""
        self.is_dynamic = False
        """Whether it asks for the size of anything."""
        self.parents: dict[ir.Op, ir.Op] = {}
        """Each op that the entry can reach, with the op or function that holds it."""
        self._functions = ir.functions(root)
        self._forms: dict[ir.Form, int] = {}
        self._read(entry)

    @host.step
    def _read(self, entry: ir.Op) -> None:
        functions = [entry]
        seen = {entry}
        for function in functions:
            self._read_regions(function)
            for callee in self._called(function):
                if callee not in seen:
                    seen.add(callee)
                    functions.append(callee)

    def _called(self, function: ir.Op) -> Iterator[ir.Op]:
        callers = {op.form: op for op in function.walk()}
        for op in callers.values():
            yield from filter(None, map(self._functions.get, callees(op)))

    def _read_regions(self, parent: ir.Op) -> None:
        for number, region in enumerate(parent.regions):
            # Frameworks add and drop leading arguments, so these count from the end.
            for place, argument in enumerate(reversed(region.arguments)):
                self.origins.setdefault(argument, hash((parent.name, number, place)))
            if parent.name == "stablehlo.while":
                self.counts.update(region.arguments[n] for n in self._counters(parent))
            for op in region.ops:
                self.parents[op] = parent
                self._read_op(op, number)

    def _counters(self, loop: ir.Op) -> Iterator[int]:
        """The positions at which a loop only adds a constant to a number that no input sets."""
        body = loop.regions[1]
        for position, (start, end) in enumerate(zip(loop.operands, body.returned)):
            step = ir.ops.producer(end)
            if step and step.name == "stablehlo.add" and not self.is_of_inputs(start):
                old, amount = step.operands
                source = ir.ops.producer(amount)
                is_constant = source is not None and source.name == "stablehlo.constant"
                if old is body.arguments[position] and is_constant:
                    yield position

    def is_of_inputs(self, value: ir.Value) -> bool:
        """Whether the elements of an input may change it."""
        return value not in self.fixed and value not in self.counts

    def _read_op(self, op: ir.Op, region_number: int) -> None:
        operands = op.operands[:1] if op.name == _REPEATS else op.operands
        captured = [value for region in op.regions for value in ir.ops.captured(region)]
        self._classify(op, [*operands, *captured])
        if is_return(op):
            self.kinds[op] = hash((self.parents[op].name, region_number))
        elif op.name in _CONTROL and op not in self.fixed:
            self.kinds[op] = self._form(op.form)
            self._read_regions(op)
        else:
            self.kinds[op] = hash((self._form(op.form), self._inside(op)))
            operands += tuple(captured)
        ignores = self.is_of_inputs(op)
        sources = [
            None if ignores and not self.is_of_inputs(value) else self.origins[value]
            for value in operands
        ]
        origin = self._constant(op) or hash((self.kinds[op], op.form.result_types, *sources))
        self.origins[op] = origin
        if len(op.results) > 1:
            self.origins.update((result, hash((origin, n))) for n, result in enumerate(op.results))

    def _classify(self, op: ir.Op, sources: list[ir.Value]) -> None:
        if is_return(op):
            return
        if op.name in _GIVES_SIZES:
            self.is_dynamic = True
            self.counts.update([op, *op.results])
        elif self.fixed.issuperset(sources):
            self.fixed.update([op, *op.results])
        elif not any(map(self.is_of_inputs, sources)):
            self.counts.update([op, *op.results])

    def _constant(self, op: ir.Op) -> int | None:
        """A constant is the same value as a weight with its bytes."""
        value = op.form.get("value", ir.DenseAttr) if op.name == "stablehlo.constant" else None
        return hash(weight_key(value)) if value else None

    def _form(self, form: ir.Form) -> int:
        if form not in self._forms:
            attributes = [
                (name, digest(value) if isinstance(value, ir.DenseAttr) else value)
                for name, value in form.attributes.items()
                if "." not in name and name not in _IDLE
            ]
            elements = [element_of(type) for type in form.operand_types + form.result_types]
            self._forms[form] = hash((form.name, *attributes, *elements))
        return self._forms[form]

    def _inside(self, op: ir.Op) -> int:
        """A number for the op's regions: their ops, and which value each takes."""
        if not op.regions:
            return 0
        numbers: dict[ir.Value, int] = {}
        rows = []
        for inner in op.walk():
            for region in inner.regions:
                numbers.update((value, len(numbers)) for value in region.arguments)
            if inner is not op:
                rows.append((self._form(inner.form), *map(numbers.get, inner.operands)))
                numbers.update((value, len(numbers)) for value in inner.results)
        return hash(tuple(rows))


def is_return(op: ir.Op) -> bool:
    return op.name.endswith(".return")


def weight_key(weight: ir.DenseAttr) -> object:
    return digest(weight), weight.type


def element_of(type: ir.Type) -> ir.Type:
    return type.element if isinstance(type, ir.TensorType | ir.UnrankedTensorType) else type
