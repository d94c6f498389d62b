"""Which ops of a program for several platforms run on one of them.

The first argument of `main` is then the platform's index. JAX hands it down through calls, and
chooses each platform's code with `case`. The compiler drops the other branches.
"""

from __future__ import annotations

from collections.abc import Iterable

from portable import ir
from portable.ir.entry import entry_function
from portable.passes import call_graph

_Known = tuple[int | None, ...]
_PASSES_ON = ("stablehlo.convert", "sdy.sharding_constraint")
_ENTERS = ("sdy.manual_computation", "sdy.named_computation")
_MOST_USES = 16


def live_forms(module: ir.Op, platform_index: int) -> set[ir.Form]:
    """Collect the forms of the ops that can run on the platform with this index."""
    if "main" not in ir.functions(module):
        return {op.form for op in module.walk()}
    return Trace(module, [platform_index]).forms


class Trace:
    """Follows the entry function with each of these values for the platform's index."""

    def __init__(self, module: ir.Op, indices: Iterable[int]) -> None:
        self.forms: set[ir.Form] = set()
        self.taken: dict[ir.Op, set[int]] = {}
        """For each `case` that is reached, the branches that it can take."""
        self._functions = ir.functions(module)
        entry = entry_function(module)
        types = entry.regions[0].argument_types
        tokens = next((n for n, type in enumerate(types) if type is not ir.TOKEN), 0)
        name = entry.form.string("sym_name")
        self._calls: list[tuple[str, _Known]] = [(name, (*[None] * tokens, n)) for n in indices]
        self._seen = set(self._calls)
        for name, arguments in self._calls:  # The list grows meanwhile.
            self._run(self._functions[name].regions[0], arguments, {})

    def _enter(self, name: str, arguments: _Known) -> None:
        if len(self._seen) >= _MOST_USES * len(self._functions):
            arguments = ()  # From here on they are unknown, so that the work stays in proportion.
        if name in self._functions and (name, arguments) not in self._seen:
            self._seen.add((name, arguments))
            self._calls.append((name, arguments))

    def _run(
        self, region: ir.Region, arguments: _Known, known: dict[ir.Value, int | None]
    ) -> _Known:
        """Return what is known of the region's results."""
        known.update(zip(region.arguments, arguments))
        given: _Known = ()
        for op in region.ops:
            self.forms.add(op.form)
            given = tuple(map(known.get, op.operands))
            if op.name == "stablehlo.case":
                results = self._case(op, given[0], known)
            else:
                results = _evaluated(op, given)
                for inner in op.regions:
                    self._run(inner, given if op.name in _ENTERS else (), known)
            for name in call_graph.callees(op.form):
                self._enter(name, given if op.name in call_graph.CALLEE else ())
            known.update(zip(op.results, results or [None] * len(op.results)))
        return given

    def _case(self, op: ir.Op, index: int | None, known: dict[ir.Value, int | None]) -> _Known:
        every = range(len(op.regions))
        branches = every if index is None else [index if index in every else every[-1]]
        self.taken.setdefault(op, set()).update(branches)
        results = [self._run(op.regions[branch], (), known) for branch in branches]
        return results[0] if len(results) == 1 else ()


def _evaluated(op: ir.Op, given: _Known) -> _Known:
    """Compute the few ops on scalars that lie between the index and a `case`."""
    type = op.type
    if not isinstance(type, ir.TensorType) or type.shape:
        return ()
    numbers = [number for number in given if number is not None]
    if len(numbers) < len(given):
        return ()
    if op.name == "stablehlo.compare" and op.form.enum("comparison_direction") == "EQ":
        return (numbers[0] == numbers[1],)
    if type.element not in (ir.I32, ir.I64):
        return ()
    if op.name == "stablehlo.constant":
        value = op.form.get("value", ir.DenseAttr)
        return value.integers() if value else ()
    if op.name == "stablehlo.clamp":
        return (min(max(numbers[:2]), numbers[2]),)
    if op.name == "stablehlo.select":
        return (numbers[1] if numbers[0] else numbers[2],)
    return given if op.name in _PASSES_ON and abs(numbers[0]) < 1 << 31 else ()
