"""Follows symbolic sizes through a program's ops, regions and calls."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from portable import ir
from portable.errors import PortableError
from portable.models.inference import numbers, shapes
from portable.models.inference.known import Known
from portable.models.sizes import Size
from portable.passes import call_graph

_DEEPEST = 48
_MOST_USES = 64
"""Past so many different calls of one function, its results are unknown. That bounds the work."""
_HANDS_ON = ("stablehlo.optimization_barrier", "sdy.sharding_constraint", "sdy.reshard")


class Walk:
    def __init__(self, module: ir.Op) -> None:
        self.equal: dict[tuple[Size, Size], None] = {}
        """The pairs of sizes that the program needs to be equal."""
        self._functions = ir.functions(module)
        self._results: dict[ir.Op, dict[tuple[Known, ...], Sequence[Known]]] = {}
        self._numbers = numbers.Arithmetic()
        self._depth = 0

    def function(self, function: ir.Op, arguments: tuple[Known, ...]) -> Sequence[Known]:
        """Return what is known of its results. Nothing is, where it is not followed."""
        body, seen = function.regions[0], self._results.setdefault(function, {})
        if arguments in seen or len(seen) > _MOST_USES or self._depth > _DEEPEST or not body.ops:
            return seen.get(arguments, ())
        seen[arguments] = ()  # A recursive call finds this.
        seen[arguments] = self._region(body, arguments, {})
        return seen[arguments]

    def _region(
        self, region: ir.Region, arguments: Sequence[Known], known: dict[ir.Value, Known]
    ) -> list[Known]:
        self._depth += 1
        self._learn(region.arguments, arguments, known)
        given: list[Known] = []
        for op in region.ops:
            given = [known[operand] for operand in op.operands]
            found: Sequence[Known] = ()
            # An op that is odd, or whose sizes grow past their limit, just leaves them unknown.
            with suppress(PortableError, LookupError):
                found = self._op(op, given, known)
            self._learn(op.results, found, known)
        self._depth -= 1
        return given

    def _learn(
        self, values: Sequence[ir.Value], found: Sequence[Known], known: dict[ir.Value, Known]
    ) -> None:
        for value in values:
            known[value] = Known.of(value.type)
        for value, learned in zip(values, found):
            stated = known[value].with_shapes_of(learned)
            known[value] = stated._replace(numbers=learned.numbers)

    def _op(self, op: ir.Op, given: list[Known], known: dict[ir.Value, Known]) -> Sequence[Known]:
        name = op.name
        if name in call_graph.CALLEE:
            callee = self._functions[op.form.symbol(call_graph.CALLEE[name])]
            return self.function(callee, tuple(given))
        if name == "sdy.named_computation":
            return self._region(op.regions[0], given, known)
        if name == "stablehlo.while":  # A loop cannot change a shape.
            carried = [value.without_numbers() for value in given]
            self._region(op.regions[1], carried, known)
            return carried
        if name in ("stablehlo.case", "stablehlo.if"):
            branches = [self._region(region, (), known) for region in op.regions]
            return list(map(self._of_any_branch, *branches))
        if name in _HANDS_ON:
            return given
        if name == "stablehlo.tuple":
            return [Known(parts=tuple(given))]
        if name == "stablehlo.get_tuple_element":
            return [given[0].parts[op.form.integer("index")]]
        found = self._numbers.of(op, given)
        if found is not None:
            return [Known(numbers=found)]
        return shapes.of(op, given, self._same)

    def _of_any_branch(self, *results: Known) -> Known:
        """All branches give a result one shape, but only some may show what it is."""
        merged = results[0]
        for result in results[1:]:
            merged = merged.with_shapes_of(result)
        return merged if len(set(results)) == 1 else merged.without_numbers()

    def _same(self, *sizes: Size | None) -> Size | None:
        """Note that these sizes are equal, and give the simplest spelling."""
        found = sorted({size for size in sizes if size is not None}, key=_simplicity)
        self.equal.update({(found[0], other): None for other in found[1:]})
        return found[0] if found else None


def _simplicity(size: Size) -> tuple[bool, int, str]:
    return size.constant is None, len(str(size)), str(size)
