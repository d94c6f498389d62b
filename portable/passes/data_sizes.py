"""Finds a size that comes from the elements of an input. XLA must know every size beforehand."""

from __future__ import annotations

from collections.abc import Sequence

from portable import host, ir
from portable.ir.entry import entry_function, entry_of
from portable.passes import matching
from portable.passes.dynamism import SHAPED_BY_OPERAND

# Each element of their results may depend on the operands' elements. Of other ops, such as loops
# and tuples, that is not assumed, so whatever is found does come from data.
_MIXING = {
    *matching.ELEMENTWISE,
    *(f"stablehlo.{name}" for name in ("reshape", "broadcast_in_dim", "concatenate", "transpose")),
    *(f"stablehlo.{name}" for name in ("reduce", "slice", "gather", "dot_general", "sort")),
}
_DEEPEST = 48


@host.step
def first_op(program: ir.Program, inputs: Sequence[int]) -> ir.Op | None:
    """Return an op whose shape depends on the elements of these arguments of the entry function."""
    if not (any(map(_takes_its_shape, program.forms)) and entry_of(program)):
        return None
    search = _Search(program.root)
    search.call(entry_function(program.root), frozenset(inputs), 0)
    return search.found


def _takes_its_shape(form: ir.Form) -> bool:
    """A result with bounds is padded to them, so its size may come from anywhere."""
    if form.name not in SHAPED_BY_OPERAND:
        return False
    type = form.result_types[0]
    return isinstance(type, ir.TensorType) and not type.is_static and not type.bounds


class _Search:
    def __init__(self, module: ir.Op) -> None:
        self.found: ir.Op | None = None
        self._functions = ir.functions(module)
        self._results: dict[tuple[ir.Op, frozenset[int]], list[bool]] = {}

    def call(self, function: ir.Op, positions: frozenset[int], depth: int) -> list[bool]:
        """Tell for each result whether it holds data, if the arguments at these positions do."""
        key, body = (function, positions), function.regions[0]
        if key not in self._results and body.ops and depth < _DEEPEST:
            self._results[key] = []  # A recursive call finds this.
            data = set[ir.Value](body.arguments[n] for n in positions)
            self._follow(body, data, depth)
            self._results[key] = [value in data for value in body.ops[-1].operands]
        return self._results.get(key, [])

    def _follow(self, region: ir.Region, data: set[ir.Value], depth: int) -> None:
        for op in region.ops:
            for inner in op.regions:
                self._follow(inner, data, depth)
            positions = frozenset(n for n, value in enumerate(op.operands) if value in data)
            if not positions:
                continue
            if op.name == "func.call":
                held = self.call(self._functions[op.form.symbol("callee")], positions, depth + 1)
                data.update(value for value, is_data in zip(op.results, held) if is_data)
            elif _takes_its_shape(op.form) and op.operands[-1] in data:
                self.found = self.found or op
            elif op.name in _MIXING and not _picks_a_part(op):
                data.update(op.results)


def _picks_a_part(op: ir.Op) -> bool:
    """A list may hold both sizes and data."""
    return op.name == "stablehlo.slice" and bool(matching.made_by(op.operands[0], "concatenate"))
