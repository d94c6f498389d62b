"""The rewriter builds a new module op by op, and leaves the old one as it was.

Definitions come before uses, so one forward walk reaches a fixed point: when an op is offered to
`rewrite`, its operands and regions are already rewritten, and so is each op that a rewrite emits.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter

from portable.ir.forms import Form
from portable.ir.locations import UNKNOWN, Location
from portable.ir.ops import Argument, Op, Region, Value
from portable.ir.types import Type

_TYPE = attrgetter("type")


class Rewriter:
    """As it stands it copies. Override `rewrite`, or `visit` to steer the walk into regions."""

    def __init__(self) -> None:
        self.values: dict[Value, Value] = {}
        """The new value for each old one."""
        self.block: list[Op] = []
        """The ops of the region being built."""
        self.location: Location = UNKNOWN
        """The new ops take this location, which is that of the op being replaced."""
        self._needs_visit: dict[Form, bool] = {}

    def run(self, op: Op) -> Op:
        """Rewrite a module, or one function."""
        with self.new_block() as outer:
            self.visit(op)
        return outer[-1]

    def rewrite(self, op: Op) -> Sequence[Value] | None:
        """Emit ops and return the values that replace `op`'s results; None keeps it."""
        return None

    def needs_visit(self, form: Form) -> bool:
        """A plain op for which this is false is only copied, which takes half the time.

        A subclass sees every op unless it overrides this.
        """
        return type(self) is not Rewriter

    def visit(self, op: Op) -> Sequence[Value]:
        """Emit the counterpart of an old op."""
        return self.emit(self.copy(op, op.regions and map(self.region, op.regions)))

    def copy(
        self, op: Op, regions: Iterable[Region], result_types: Iterable[Type] | None = None
    ) -> Op:
        """Gives an old op on the new values, and does not emit it."""
        operands = tuple(map(self.values.get, op.operands, op.operands))
        form, types = op.form, tuple(map(_TYPE, operands))
        if types != form.operand_types or result_types is not None:
            form = form.replace(operand_types=types, result_types=result_types)
        return Op(form, operands, tuple(regions), op.location)

    def emit(self, op: Op) -> Sequence[Value]:
        outer, self.location = self.location, op.location
        replacement = self.rewrite(op)
        self.location = outer
        return self.keep(op) if replacement is None else replacement

    def keep(self, op: Op) -> Sequence[Value]:
        """Add an op without offering it to `rewrite`."""
        self.block.append(op)
        return op.results

    def amend(self, op: Op, form: Form) -> None:
        """Give an op that this rewriter made other attributes, while no one else can see it."""
        op.form = form  # type: ignore[misc]

    def region(self, old: Region, argument_types: Iterable[Type] | None = None) -> Region:
        types = old.argument_types if argument_types is None else argument_types
        arguments = [Argument(type, a.location) for type, a in zip(types, old.arguments)]
        with self.new_block() as ops:
            self._visit_all(old, old.ops, arguments)
        return Region(arguments, ops)

    def inline(self, region: Region, arguments: Sequence[Value]) -> list[Value]:
        """Emit a region's ops here, and give what it returns."""
        self._visit_all(region, region.ops[:-1], arguments)
        return [self.values.get(value, value) for value in region.returned]

    @contextmanager
    def new_block(self) -> Iterator[list[Op]]:
        """Emit the ops of another region for a while."""
        outer, self.block = self.block, []
        try:
            yield self.block
        finally:
            self.block = outer

    def _visit_all(self, region: Region, ops: Iterable[Op], arguments: Sequence[Value]) -> None:
        values, visit, needs_visit = self.values, self.visit, self._needs_visit
        values.update(zip(region.arguments, arguments))
        for op in ops:
            form = op.form
            if not form.is_plain:
                values.update(zip(op.results, visit(op), strict=True))
                continue
            if form not in needs_visit:
                needs_visit[form] = self.needs_visit(form)
            if needs_visit[form]:
                (values[op],) = visit(op)
            else:
                values[op] = copy = Rewriter.copy(self, op, ())
                self.block.append(copy)


class Editor:
    """Removes, merges and moves ops, and changes no type. It shares each op that stays as it is.

    Override `ops` to choose a region's ops, and put what stands for a merged one in `values`.
    """

    def __init__(self) -> None:
        self.values: dict[Value, Value] = {}
        """The new value for each old one that has changed."""

    def ops(self, old: Region) -> Iterable[Op]:
        return map(self.op, old.ops)

    def region(self, old: Region) -> Region:
        ops = tuple(self.ops(old))
        return old if ops == old.ops else Region(old.arguments, ops)

    def op(self, old: Op) -> Op:
        values = self.values
        operands = tuple(map(values.get, old.operands, old.operands))
        regions = old.regions and tuple(map(self.region, old.regions))
        if operands == old.operands and regions == old.regions:
            return old
        new = Op(old.form, operands, regions, old.location)
        if old.form.is_plain:
            values[old] = new
        else:
            values.update(zip(old.results, new.results))
        return new


def without(root: Op, dropped: Collection[Op]) -> Op:
    """Gives the root without these ops, whose results no other op uses."""

    class Filter(Editor):
        def ops(self, old: Region) -> Iterable[Op]:
            return [self.op(op) for op in old.ops if op not in dropped]

    return Filter().op(root) if dropped else root


def without_unused(root: Op, removable: Callable[[Op], bool]) -> Op:
    """Gives the root without the removable ops whose results nothing needs."""
    used: set[Value] = set()
    unused: set[Op] = set()

    def sweep(op: Op) -> None:
        for region in op.regions:
            for inner in reversed(region.ops):
                if inner in used or not used.isdisjoint(inner.results) or not removable(inner):
                    used.discard(inner)  # No earlier op uses it, so the set stays small.
                    used.update(inner.operands)
                    if inner.regions:
                        sweep(inner)
                else:
                    unused.add(inner)

    sweep(root)
    return without(root, unused)
