"""A module as flat columns: what the verifier, the version converters and both writers work on.

Ops are in the order of the text: an op, then the ops of its regions. An operand is a distance into
the stack of visible values, where 0 is the newest. A region pushes its arguments and then each op's
results, and pops them all at its end; an op's results are pushed after its regions. So columns
cannot name a value that does not dominate its use.
"""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter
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
        changed = copy.copy(self)
        vars(changed).update(columns)
        return changed

    def without_locations(self) -> Columns:
        return self.replace(
            locations=[UNKNOWN],
            op_locations=[0] * len(self.op_locations),
            argument_locations=[0] * len(self.argument_locations),
        )


def flatten(module: Op) -> Columns:
    """Forms and locations are listed once each, in the order of first use."""
    ops: list[Op] = []
    operands: list[int] = []
    regions: list[Region] = []
    heights: dict[Value, int] = {}
    add_op, add_operand = ops.append, operands.append

    def visit(region: Region, top: int, depth: int) -> None:
        limits.REGION_DEPTH.check(depth)
        visible = len(heights)
        for argument in region.arguments:
            heights[argument] = top = top + 1
        for op in region.ops:
            add_op(op)
            for value in op.operands:
                add_operand(top - heights[value])
            if op.form.is_plain:
                heights[op] = top = top + 1
                continue
            for nested in op.regions:
                regions.append(nested)
                visit(nested, top, depth + 1)
            for value in op.results:
                heights[value] = top = top + 1
        for _ in range(len(heights) - visible):
            heights.popitem()

    try:
        visit(Region((), (module,)), 0, 0)
    except KeyError:
        reason = "an operand is used before it is defined, or outside the region that defines it"
        raise ops[-1].error("structure", reason) from None

    arguments = [argument for region in regions for argument in region.arguments]
    used_forms = list(map(attrgetter("form"), ops))
    forms = {form: index for index, form in enumerate(dict.fromkeys(used_forms))}
    used_locations = list(map(attrgetter("location"), ops + arguments))
    locations, position = distinct(used_locations)
    location_indices = list(map(position.__getitem__, used_locations))
    columns = Columns(
        forms=list(forms),
        op_forms=list(map(forms.__getitem__, used_forms)),
        op_locations=location_indices[: len(ops)],
        operands=operands,
        region_sizes=[len(region.ops) for region in regions],
        region_arguments=[len(region.arguments) for region in regions],
        argument_types=[argument.type for argument in arguments],
        argument_locations=location_indices[len(ops) :],
        locations=locations,
        ops=ops,
    )
    _check_counts(columns)
    return columns


def build(columns: Columns) -> Columns:
    """The same columns with `ops` made. They may come from a file, if no index is negative."""
    try:
        _check_counts(columns)
        return columns.replace(ops=_make_ops(columns))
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


def _make_ops(columns: Columns) -> list[Op]:
    location = columns.locations.__getitem__
    rows = zip(
        map(columns.forms.__getitem__, columns.op_forms), map(location, columns.op_locations)
    )
    shapes = zip(columns.region_sizes, columns.region_arguments)
    arguments = map(Argument, columns.argument_types, map(location, columns.argument_locations))
    distances = iter(columns.operands)
    ops: list[Op] = []
    stack: list[Value] = []
    new = object.__new__

    def fill(size: int, argument_count: int, depth: int) -> Region:
        limits.REGION_DEPTH.check(depth)
        region, visible = Region(islice(arguments, argument_count)), len(stack)
        stack.extend(region.arguments)
        body = region.ops
        operands: tuple[Value, ...]
        for form, place in islice(rows, size):
            count = len(form.operand_types)
            if count == 2:
                operands = (stack[~next(distances)], stack[~next(distances)])
            elif count == 1:
                operands = (stack[~next(distances)],)
            else:
                operands = tuple([stack[~next(distances)] for _ in range(count)])
            if form.is_plain:
                op = new(Op)  # Op.__init__, inlined: this loop is most of the time of a load.
                op.form, op.type, op.operands = form, form.type, operands
                op.regions, op.location = (), place
                ops.append(op)
                stack.append(op)
            else:
                op = Op(form, operands, (), place)
                ops.append(op)
                op.regions = tuple(
                    [fill(*next(shapes), depth + 1) for _ in range(form.region_count)]
                )
                stack.extend(op.results)
            body.append(op)
        if len(body) != size or len(region.arguments) != argument_count:
            raise IndexError
        del stack[visible:]
        return region

    fill(1, 0, 0)
    rest: tuple[Iterator[object], ...] = (rows, shapes, arguments, distances)
    uneven = (
        len(columns.op_forms) != len(columns.op_locations)
        or len(columns.region_sizes) != len(columns.region_arguments)
        or len(columns.argument_types) != len(columns.argument_locations)
    )
    if uneven or any(next(column, None) is not None for column in rest):
        raise IndexError
    return ops
