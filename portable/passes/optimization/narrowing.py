"""Takes operands and results away from an op that has regions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from portable import ir
from portable.ir.rewriter import Rewriter
from portable.passes.optimization.optimizer import Optimizer


def narrowed_region(
    region: ir.Region,
    arguments: Iterable[int],
    returned: Iterable[int],
    ops: Sequence[ir.Op],
    replaced: Mapping[int, ir.Value] | None = None,
) -> ir.Region:
    """A copy with only these arguments, ops and results; `replaced` stands in for the others."""
    end = region.ops[-1]
    values = [end.operands[i] for i in returned]
    end = ir.make_op(end.name, end.form.attributes, values, (), (), end.location)
    copier = Rewriter()
    copier.values = {region.arguments[i]: value for i, value in (replaced or {}).items()}
    return copier.region(ir.Region([region.arguments[i] for i in arguments], [*ops, end]))


def emit_narrowed(
    b: Optimizer, op: ir.Op, operands: Iterable[int], results: list[int], regions: list[ir.Region]
) -> list[ir.Value]:
    """Emit `op` with only these operands and results. Each dropped result stands for itself."""
    types = [op.form.result_types[i] for i in results]
    values = [op.operands[i] for i in operands]
    narrow = b.emit(ir.make_op(op.name, op.form.attributes, values, types, regions, op.location))
    kept = dict(zip(results, narrow))
    return [kept.get(i, result) for i, result in enumerate(op.results)]
