"""Ops, values and regions. A module is its `builtin.module` op.

They are the view of a program's tables, and what the parser and the rewriter build new tables from.
None ever changes, and values keep no list of their uses.
"""

from __future__ import annotations

import weakref
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from operator import attrgetter
from typing import Final

from portable.errors import Code, PortableError
from portable.ir.attributes import DictAttr
from portable.ir.forms import Form, ranked
from portable.ir.locations import UNKNOWN, Location, describe
from portable.ir.types import TensorType, Type

_FORM = attrgetter("form")


class Value:
    """An Argument, a Result, or an Op that stands for its only result."""

    __slots__ = ("type",)
    type: Type

    @property
    def tensor(self) -> TensorType:
        return ranked(self.type)

    @property
    def shape(self) -> tuple[int, ...]:
        return ranked(self.type).shape

    @property
    def element(self) -> Type:
        return ranked(self.type).element


class Argument(Value):
    __slots__ = ("location",)

    def __init__(self, type: Type, location: Location = UNKNOWN) -> None:
        self.type = type
        self.location: Final = location


class Result(Value):
    """One result of an op that has several."""

    __slots__ = ("_op", "index")

    def __init__(self, op: Op, index: int, type: Type) -> None:
        # Weak, so that a module has no cycles, and is freed with its weights once it is unused.
        self._op = weakref.ref(op)
        self.index: Final = index
        self.type = type


class Region:
    """A single block. With neither arguments nor ops it also stands for a region with no block."""

    __slots__ = ("arguments", "ops")

    def __init__(self, arguments: Iterable[Argument] = (), ops: Iterable[Op] = ()) -> None:
        self.arguments: Final = tuple(arguments)
        self.ops: Final = tuple(ops)

    @property
    def argument_types(self) -> tuple[Type, ...]:
        return tuple([argument.type for argument in self.arguments])

    @property
    def returned(self) -> tuple[Value, ...]:
        """The terminator's operands."""
        return self.ops[-1].operands


class Op(Value):
    __slots__ = ("__weakref__", "_results", "form", "location", "operands", "regions")

    def __init__(
        self,
        form: Form,
        operands: tuple[Value, ...] = (),
        regions: tuple[Region, ...] = (),
        location: Location = UNKNOWN,
    ) -> None:
        self.form: Final = form
        self.type = form.type
        self.operands: Final = operands
        self.regions: Final = regions
        self.location: Final = location
        if not form.is_plain and len(form.result_types) > 1:
            self._results = tuple([Result(self, i, t) for i, t in enumerate(form.result_types)])

    @property
    def name(self) -> str:
        return self.form.name

    @property
    def results(self) -> tuple[Value, ...]:
        count = len(self.form.result_types)
        if count == 1:
            return (self,)
        return self._results if count else ()

    def walk(self) -> Iterator[Op]:
        """This op and all inside it, in the order of the text."""
        stack: list[Iterator[Op]] = [iter((self,))]
        while stack:
            for op in stack[-1]:
                yield op
                if op.regions:
                    stack.append(chain.from_iterable([region.ops for region in op.regions]))
                    break
            else:
                stack.pop()

    def forms(self) -> Collection[Form]:
        """The forms of this op and of all inside it, once each, in the order of the text."""
        return dict.fromkeys(map(_FORM, self.walk()))

    def error(self, code: Code, reason: str, hint: str = "") -> OpError:
        error = OpError(code, f"{self.name}: {reason}", describe(self.location), hint)
        error.op = self
        return error

    def __repr__(self) -> str:
        return f"<{self.name}>"


class OpError(PortableError):
    """A refusal that knows its op, so that the parser can point into the text."""

    op: Op

    def __reduce__(self) -> tuple[type[PortableError], tuple[str, ...]]:
        return PortableError, (self.code, self.reason, self.where, self.hint, self.excerpt)


def make_op(
    name: str,
    attributes: DictAttr,
    operands: Iterable[Value],
    result_types: Iterable[Type],
    regions: Iterable[Region] = (),
    location: Location = UNKNOWN,
) -> Op:
    operands, regions = tuple(operands), tuple(regions)
    form = Form(name, attributes, [v.type for v in operands], result_types, len(regions))
    return Op(form, operands, regions, location)


def producer(value: Value) -> Op | None:
    """The op that defines a value; None for an argument."""
    if isinstance(value, Result):
        return value._op()
    return value if isinstance(value, Op) else None


def functions(module: Op) -> dict[str, Op]:
    """A module's own functions, by name."""
    body = module.regions[0].ops
    return {op.form.string("sym_name"): op for op in body if op.form.name == "func.func"}


def captured(region: Region) -> list[Value]:
    """The values that a region uses but does not define."""
    inside: set[Value] = set(region.arguments)
    used: dict[Value, None] = {}
    for outer in region.ops:
        for op in outer.walk():
            used.update(dict.fromkeys(op.operands))
            inside.update(op.results, *[nested.arguments for nested in op.regions])
    return [value for value in used if value not in inside]
