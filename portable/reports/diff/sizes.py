"""Small sizes for dynamic dimensions, such that the programs' shape assertions hold.

A framework stores its constraints nowhere but in those assertions, so they are searched by trial.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from portable import interpreter, ir
from portable.api.calling import Way
from portable.errors import PortableError
from portable.interpreter.values import as_tensor
from portable.ir.arrays import dtype_of
from portable.opset.functions import function_type

_SIZES = (*range(2, 18), 1, 20, 24, 32, 48, 64, 96, 128, 256, 512, 1024)
_LARGEST = 1 << 16
_MOST_TRIALS = 4000

Types = Sequence[ir.Type | None]


def static_types(ways: Sequence[Way], types: Types) -> Types:
    """`types` are those of the parameters of each way."""
    labels = [_labels(n, type, ways[0].parameters[n].sizes) for n, type in enumerate(types)]
    if not (keys := list(dict.fromkeys(key for row in labels for key in row.values()))):
        return types
    checks = list(map(_Assertions, ways))

    def sized(sizes: Sequence[int]) -> Types:
        chosen = dict(zip(keys, sizes))
        return [
            _sized(type, {a: chosen[k] for a, k in row.items()}) for type, row in zip(types, labels)
        ]

    hinted = {n for check in checks for c in check.numbers for n in (c, c + 1, 2 * c)}
    candidates = [*_SIZES, *sorted(n for n in hinted - {*_SIZES} if 0 < n <= _LARGEST)[:64]]
    # Where the wrapper tells sizes apart, unequal ones also show a mix-up of dimensions.
    first = [2 + n % 3 if isinstance(key, str) else 2 for n, key in enumerate(keys)]
    found = _search(first, candidates, lambda s: sum(c.failures(sized(s)) for c in checks))
    if found is None:
        reason = "no small sizes were found that the shape assertions allow"
        raise PortableError("bad-arguments", reason, hint="Give --inputs (inputs=).")
    return sized(found)


def _labels(position: int, type: ir.Type | None, sizes: Sequence[object]) -> dict[int, object]:
    """For each dynamic axis, what it shares with the axes that are as long."""
    shape = type.shape if isinstance(type, ir.TensorType) else ()
    named = {axis: size for axis, size in enumerate(sizes) if isinstance(size, str)}
    return {a: named.get(a, (position, a)) for a, size in enumerate(shape) if size == ir.DYNAMIC}


def _sized(type: ir.Type | None, sizes: dict[int, int]) -> ir.Type | None:
    if not sizes or not isinstance(type, ir.TensorType):
        return type
    bounds = {axis: bound for axis, bound in enumerate(type.bounds or ()) if bound != ir.DYNAMIC}
    shape = [min(n := sizes.get(a, old), bounds.get(a, n)) for a, old in enumerate(type.shape)]
    return ir.TensorType(shape, type.element)


def _search(
    first: list[int], candidates: list[int], failures: Callable[[Sequence[int]], int]
) -> list[int] | None:
    """From each start, changes one size at a time while that makes fewer assertions fail."""
    known: dict[tuple[int, ...], int] = {}

    def cost(sizes: list[int]) -> int:
        if (key := tuple(sizes)) not in known:
            known[key] = failures(sizes) if len(known) < _MOST_TRIALS else _LARGEST
        return known[key]

    starts = [first, *([size] * len(first) for size in candidates)]
    for sizes in [first] if not cost(first) else sorted(starts, key=cost):
        while cost(sizes) and len(known) < _MOST_TRIALS:
            nearby = (
                [*sizes[:n], c, *sizes[n + 1 :]] for c in candidates for n in range(len(sizes))
            )
            if (better := next((s for s in nearby if cost(s) < cost(sizes)), None)) is None:
                break
            sizes = better
        if not cost(sizes):
            return sizes
    return None


class _Assertions:
    """A function's assertions alone, as a function that returns their conditions."""

    def __init__(self, way: Way) -> None:
        self._way, body = way, way.function.regions[0]
        conditions = tuple(
            op.operands[0]
            for op in body.ops
            if op.form.string("call_target_name", "") == "shape_assertion" and op.operands
        )
        needed, ops = set(conditions), [ir.make_op("func.return", ir.NO_ATTRIBUTES, conditions, ())]
        for op in reversed(body.ops):
            if not needed.isdisjoint(op.results):
                needed.update(op.operands, *map(ir.ops.captured, op.regions))
                ops.append(op)
        constants = filter(None, (op.form.get("value", ir.DenseAttr) for op in ops))
        self.numbers = {abs(c.integers()[0]) for c in constants if c.type.size == 1}
        self._count = len(conditions)
        self._inputs = function_type(way.function.form).inputs
        signature = ir.FunctionType(self._inputs, [value.type for value in conditions])
        form = way.function.form.updated({"function_type": ir.TypeAttr(signature)})
        alone = ir.Op(form, (), (ir.Region(body.arguments, reversed(ops)),))
        root = way.model.members[way.member].program.root
        functions = [alone if op is way.function else op for op in root.regions[0].ops]
        self._root = ir.Op(root.form, (), (ir.Region((), functions),))

    def failures(self, types: Types) -> int:
        if not self._count:
            return 0
        if (interface := self._way.interface) is not None:
            pairs = zip(interface.feeds or (), self._inputs)
            types = [types[int(feed.key)] if feed.source == "input" else own for feed, own in pairs]
        try:
            return sum(
                not held.all() for held in interpreter.run(self._root, [*map(_zeros, types)])
            )
        except PortableError:
            return self._count


def _zeros(type: ir.Type | None) -> object:
    tensor = as_tensor(type or ir.TOKEN)
    shape = [2 if n == ir.DYNAMIC else n for n in getattr(tensor, "shape", ())]
    return np.broadcast_to(np.zeros((), dtype_of(tensor.element)), shape)
