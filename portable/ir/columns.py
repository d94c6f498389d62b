"""A module as flat columns: what the verifier, the version converters and both writers work on.

Ops are in the order of the text: an op, then the ops of its regions. An operand is a distance into
the stack of visible values, where 0 is the newest. A region pushes its arguments and then each op's
results, and pops them all at its end; an op's results are pushed after its regions. So columns
cannot name a value that does not dominate its use. Both `flatten` and `build` check that each op
has the operands and regions that its form states.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from portable import limits
from portable.errors import PortableError
from portable.ir.forms import Form
from portable.ir.locations import UNKNOWN, Location, distinct
from portable.ir.ops import Argument, Op, Region, Value
from portable.ir.types import Type


class Columns:
    forms: Sequence[Form] = ()
    op_forms: Sequence[int] = ()
    op_locations: Sequence[int] = ()
    operands: Sequence[int] = ()
    region_sizes: Sequence[int] = ()
    """How many ops each region holds directly, in the order in which regions open."""
    region_arguments: Sequence[int] = ()
    """How many arguments each has."""
    argument_types: Sequence[Type] = ()
    argument_locations: Sequence[int] = ()
    locations: Sequence[Location] = ()
    """Children come before their parents."""
    ops: Sequence[Op] = ()
    """The ops that `flatten` read or `build` made; the module is the first."""

    def __init__(self, **columns: Sequence[Any]) -> None:
        vars(self).update(columns)

    def replace(self, **columns: Sequence[Any]) -> Columns:
        return Columns(**vars(self) | columns)

    def without_locations(self) -> Columns:
        return self.replace(
            locations=[UNKNOWN],
            op_locations=[0] * len(self.op_locations),
            argument_locations=[0] * len(self.argument_locations),
        )


def flatten(module: Op) -> Columns:
    """Forms and locations are listed once each, in the order of first use."""
    walk = _Flattener()
    try:
        walk.visit(Region((), (module,)), 0, 0)
    except KeyError:
        reason = "an operand is used before it is defined, or outside the region that defines it"
        raise walk.ops[-1].error("structure", reason) from None

    regions = walk.regions
    arguments = [argument for region in regions for argument in region.arguments]
    forms = {form: index for index, form in enumerate(dict.fromkeys(walk.forms))}
    argument_locations = [argument.location for argument in arguments]
    locations, position = distinct(walk.locations + argument_locations)
    columns = Columns(
        forms=list(forms),
        op_forms=list(map(forms.__getitem__, walk.forms)),
        op_locations=list(map(position.__getitem__, walk.locations)),
        operands=walk.operands,
        region_sizes=[len(region.ops) for region in regions],
        region_arguments=[len(region.arguments) for region in regions],
        argument_types=[argument.type for argument in arguments],
        argument_locations=list(map(position.__getitem__, argument_locations)),
        locations=locations,
        ops=walk.ops,
    )
    _check_counts(columns)
    return columns


class _Flattener:
    """Takes all that is needed of an op at once, since each further pass would miss the cache."""

    def __init__(self) -> None:
        self.ops: list[Op] = []
        self.forms: list[Form] = []
        self.locations: list[Location] = []
        self.operands: list[int] = []
        self.regions: list[Region] = []
        self.heights: dict[Value, int] = {}

    def visit(self, region: Region, top: int, depth: int) -> None:
        limits.REGION_DEPTH.check(depth)
        ops, forms, locations = self.ops, self.forms, self.locations
        distances, heights, visible = self.operands, self.heights, len(self.heights)
        for argument in region.arguments:
            heights[argument] = top = top + 1
        for op in region.ops:
            ops.append(op)
            forms.append(form := op.form)
            locations.append(op.location)
            operands, stated, count = op.operands, form.operand_types, 0
            if len(operands) != len(stated) or len(op.regions) != form.region_count:
                raise _mismatch(op)
            for value in operands:
                distances.append(top - heights[value])
                if value.type is not stated[count]:
                    raise _mismatch(op)
                count += 1  # noqa: SIM113 - enumerate would cost more than the rest of the loop
            if form.is_plain:
                heights[op] = top = top + 1
                continue
            for nested in op.regions:
                self.regions.append(nested)
                self.visit(nested, top, depth + 1)
            for value in op.results:
                heights[value] = top = top + 1
        for _ in range(len(heights) - visible):
            heights.popitem()


def _mismatch(op: Op) -> PortableError:
    return op.error("structure", "it does not have the operand types or regions that it states")


def build(columns: Columns) -> Columns:
    """The same columns with `ops` made. They may come from a file, if no index is negative."""
    try:
        _check_counts(columns)
        if (
            len(columns.op_forms) != len(columns.op_locations)
            or len(columns.region_sizes) != len(columns.region_arguments)
            or len(columns.argument_types) != len(columns.argument_locations)
        ):
            raise IndexError
        return columns.replace(ops=_Builder(columns).run())
    except (IndexError, StopIteration):
        reason = "the program's columns do not fit together: an index or a count is wrong"
        raise PortableError("damaged", reason) from None


def _check_counts(columns: Columns) -> None:
    limits.OPS.check(len(columns.op_forms))
    limits.OPERANDS.check(len(columns.operands))
    limits.TABLE.check(len(columns.locations))
    limits.TABLE.check(len(columns.region_sizes))
    results = [len(form.result_types) for form in columns.forms]
    values = len(columns.argument_types)
    if values + len(columns.op_forms) * max(results, default=0) > limits.VALUES.most:
        limits.VALUES.check(values + sum(map(results.__getitem__, columns.op_forms)))


class _Builder:
    def __init__(self, columns: Columns) -> None:
        forms, places = list(columns.forms), list(columns.locations)
        self.rows = zip(
            [forms[index] for index in columns.op_forms],
            [places[index] for index in columns.op_locations],
        )
        self.shapes = zip(columns.region_sizes, columns.region_arguments)
        argument_places = [places[index] for index in columns.argument_locations]
        self.arguments = map(Argument, columns.argument_types, argument_places)
        self.distances = iter(columns.operands)
        self.ops: list[Op] = []
        self.stack: list[Value] = []

    def run(self) -> list[Op]:
        self.fill(1, 0, 0)
        rest: tuple[Iterator[object], ...] = self.rows, self.shapes, self.arguments, self.distances
        if any(next(column, None) is not None for column in rest):
            raise IndexError
        return self.ops

    def fill(self, size: int, argument_count: int, depth: int) -> Region:
        """This loop is most of the time of a load, so constructors are inlined."""
        ops, stack, distances, new = self.ops, self.stack, self.distances, object.__new__
        region, visible = new(Region), len(stack)
        region.arguments = arguments = tuple(islice(self.arguments, argument_count))
        region.ops = body = []
        stack += arguments
        for form, place in islice(self.rows, size):
            op = new(Op)
            op.form = form
            op.type = form.type
            op.regions = ()
            op.location = place
            stated = form.operand_types
            if (count := len(stated)) == 2:
                op.operands = (a := stack[~next(distances)], b := stack[~next(distances)])
                if a.type is not stated[0] or b.type is not stated[1]:
                    raise _mismatch(op)
            elif count == 1:
                op.operands = (a := stack[~next(distances)],)
                if a.type is not stated[0]:
                    raise _mismatch(op)
            else:
                op.operands = self.operands(op) if count else ()
            ops.append(op)
            body.append(op)
            if form.is_plain:
                stack.append(op)
                continue
            if form.region_count:
                op.regions = self.regions(form.region_count, depth + 1)
            if (count := len(form.result_types)) == 1:
                stack.append(op)
            elif count:
                stack += op.make_results()
        if len(body) != size or len(arguments) != argument_count:
            raise IndexError
        del stack[visible:]
        return region

    def operands(self, op: Op) -> tuple[Value, ...]:
        stack, stated = self.stack, op.form.operand_types
        values = [stack[~distance] for distance in islice(self.distances, len(stated))]
        if tuple([value.type for value in values]) != stated:
            raise _mismatch(op)
        return tuple(values)

    def regions(self, count: int, depth: int) -> tuple[Region, ...]:
        if depth > limits.REGION_DEPTH.most:
            raise limits.REGION_DEPTH.error()
        regions = []
        for _ in range(count):
            size, argument_count = next(self.shapes)
            regions.append(self.fill(size, argument_count, depth))
        return tuple(regions)
