"""A module as tables, which never change. Its ops are a view of them, made on first use."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from itertools import chain, compress, islice, starmap
from operator import invert
from typing import Any, Final

from portable import host
from portable.ir.columns import Columns, Span
from portable.ir.forms import Form
from portable.ir.locations import Location
from portable.ir.ops import Argument, Op, Region, Value
from portable.lazy import cached
from portable.versions import Version


class Tables:
    """A well-formed module: each op has the operands and regions that its form states.

    `flatten` makes one of ops, and `assemble` of what a file holds. Forms and locations are listed
    once each, in the order of first use, so that equal programs give equal bytes.
    """

    def __init__(self, forms: Sequence[Form], columns: Columns, regions: Sequence[Span]) -> None:
        self.forms: Final = forms
        self.columns: Final = columns
        self.regions: Final = regions

    @cached
    def root(self) -> Op:
        return self.view()

    @cached
    def ops(self) -> Sequence[Op]:
        """They are in the order of the text, so the module is the first."""
        return list(self.root.walk())

    @host.step
    def view(self) -> Op:
        """The module's ops anew, for one who does not want the tables to keep them."""
        return _View(self).region(1, 0).ops[0]

    def borrow_root(self) -> Op:
        """Gives `root` if the tables have made it, and else a view that they do not keep."""
        return self.root if "root" in vars(self) else self.view()

    def form(self, op: int) -> Form:
        return self.forms[self.columns.op_forms[op]]

    def location(self, op: int) -> Location:
        return self.columns.locations[self.columns.op_locations[op]]

    def select(self, wanted: Sequence[object]) -> Iterator[int]:
        """The positions of the ops for whose form `wanted` has a true item."""
        if not any(wanted):
            return iter(())
        return iter(sorted(chain.from_iterable(compress(self._ops_by_form, wanted))))

    @cached
    def _ops_by_form(self) -> list[array[int]]:
        positions = [array("I") for _ in self.forms]
        for op, form in enumerate(self.columns.op_forms):
            positions[form].append(op)
        return positions

    def with_forms(self, forms: Sequence[Form]) -> Tables:
        """Each form exchanged for one with the same types and regions."""
        return Tables(forms, self.columns, self.regions)


class Program(Tables):
    """A valid module. Only `opset.verify` makes one."""

    def __init__(
        self, tables: Tables, trusts_other_dialects: bool, vhlo_version: Version | None = None
    ) -> None:
        vars(self).update(vars(tables))
        self.vhlo_version: Final = vhlo_version
        """The version of VHLO that it prints as, if any. Its ops are today's all the same."""
        self.trusts_other_dialects: Final = trusts_other_dialects
        """Whether their ops and attributes went unchecked, as they do when an artifact loads."""

    def in_vhlo(self, version: Version | None) -> Program:
        return Program(self, self.trusts_other_dialects, version)

    def without_locations(self) -> Program:
        tables = Tables(self.forms, self.columns.without_locations(), self.regions)
        return Program(tables, self.trusts_other_dialects, self.vhlo_version)


class _View:
    def __init__(self, tables: Tables) -> None:
        columns, places = tables.columns, list(tables.columns.locations)
        arities = [len(form.operand_types) if form.is_plain else None for form in tables.forms]
        forms = [map(column.__getitem__, columns.op_forms) for column in (tables.forms, arities)]
        self.rows: Iterator[Any] = zip(*forms, map(places.__getitem__, columns.op_locations))
        self.shapes = zip(columns.region_sizes, columns.region_arguments)
        argument_places = map(places.__getitem__, columns.argument_locations)
        self.arguments = map(Argument, columns.argument_types, argument_places)
        self.stack: list[Value] = []
        self.operands = map(self.stack.__getitem__, map(invert, columns.operands))

    def region(self, size: int, argument_count: int) -> Region:
        stack, drawn, body = self.stack, self.operands, []
        visible = len(stack)
        arguments = tuple(islice(self.arguments, argument_count))
        stack += arguments
        for form, arity, place in islice(self.rows, size):
            if arity == 2:
                op = Op(form, (next(drawn), next(drawn)), (), place)
                stack.append(op)
            elif arity == 1:
                op = Op(form, (next(drawn),), (), place)
                stack.append(op)
            else:
                operands = (*islice(drawn, len(form.operand_types)),)
                regions = (*starmap(self.region, islice(self.shapes, form.region_count)),)
                op = Op(form, operands, regions, place)
                stack += op.results
            body.append(op)
        del stack[visible:]
        return Region(arguments, body)
