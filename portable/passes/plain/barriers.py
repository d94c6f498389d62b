"""Operands that a compiler gets wrong when it sees where they come from, and barriers for them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

from portable import ir
from portable.passes import matching, pipeline
from portable.passes.partitioning.stripping import edited
from portable.passes.rules import Builder, Rules
from portable.passes.shardings import HLO

Places: TypeAlias = Iterable[tuple[ir.Op, int]]
"""Each is an op, and the position of one of its operands."""
_Change: TypeAlias = Callable[[Builder, ir.Value], ir.Value]


_compiled: WeakKeyDictionary[ir.Program, ir.Op] = WeakKeyDictionary()


def compiled(program: ir.Program) -> ir.Op:
    """Inline and merge as a compiler does, which shows what follows what. It is done once."""
    if program not in _compiled:
        # The inliner would keep a signature's shardings as calls, and this compiler ignores them.
        forms = [_unsharded(form) if form.name == "func.func" else form for form in program.forms]
        is_same = forms == list(program.forms)
        source = program if is_same else pipeline.finish(program.with_forms(forms).root)
        _compiled[program] = pipeline.run(source, "inline{default-pipeline=cse}").root
    return _compiled[program]


def _unsharded(function: ir.Form) -> ir.Form:
    return edited(function, lambda entries: entries.updated({HLO: None}))


class Fault(NamedTuple):
    suspects: Callable[[Sequence[ir.Form]], list[ir.Form]]
    """It picks the forms that may have the fault. Most programs have none, and need no op made."""
    places: Callable[[ir.Op], Places]
    """It finds the operands at stake in a module."""
    is_local: bool = False
    """Whether it arises only within one function, before the compiler inlines any."""

    def forms_in(self, program: ir.Program) -> list[ir.Form]:
        suspects = self.suspects(program.forms)
        found = {op.form for op, _ in self.places(self._module(program))} if suspects else set()
        # Inlining may give an op another form, and a loop's fault may lie in its terminator.
        return [form for form in suspects if form in found] or (suspects if found else [])

    def separated(self, program: ir.Program) -> ir.Program:
        module = self._module(program)
        made = with_operands_changed(module, self.places(module), _behind_barrier)
        if not self.is_local:
            _compiled[made] = made.root
        return made

    def _module(self, program: ir.Program) -> ir.Op:
        return program.root if self.is_local else compiled(program)


def fusion(
    makes: Callable[[ir.Form], bool],
    takes: Callable[[ir.Form], Sequence[int]],
    is_local: bool = False,
) -> Fault:
    """An op takes what another has made, perhaps by way of reshapes and transposes.

    `takes` gives the positions of the operands at stake, which for most ops are none.
    """

    def suspects(forms: Sequence[ir.Form]) -> list[ir.Form]:
        made = {bulk(form.result()) for form in forms if makes(form)}
        return [f for f in forms if made and any(bulk(f.operand(n)) in made for n in takes(f))]

    def places(module: ir.Op) -> Places:
        for op in module.walk():
            for position in takes(op.form):
                maker = ir.producer(unmoved(op.operands[position]))
                if maker and makes(maker.form):
                    yield op, position

    return Fault(suspects, places, is_local)


def bulk(type: ir.TensorType) -> tuple[ir.Type, int]:
    """Return what a reshape leaves of a type."""
    return type.element, math.prod(type.shape) if type.is_static else ir.DYNAMIC


def unmoved(value: ir.Value) -> ir.Value:
    """Return the value before any reshapes and transposes."""
    while mover := matching.made_by(value, "reshape") or matching.made_by(value, "transpose"):
        value = mover.operands[0]
    return value


def with_operands_changed(module: ir.Op, places: Places, change: _Change) -> ir.Program:
    """Give each op, in the place of an operand, what `change` makes of it."""
    return pipeline.finish(_Changer(places, change).run(module))


def _behind_barrier(b: Builder, operand: ir.Value) -> ir.Value:
    return b.op("optimization_barrier", operand, type=operand.type)


class _Changer(Builder):
    def __init__(self, places: Places, change: _Change) -> None:
        super().__init__(Rules())
        self._change = change
        self._positions: dict[ir.Op, list[int]] = {}
        for op, position in places:
            self._positions.setdefault(op, []).append(position)

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        if op not in self._positions:
            return super().visit(op)
        copy = self.copy(op, map(self.region, op.regions))
        self.location, operands = op.location, list(copy.operands)
        for position in self._positions[op]:
            operands[position] = self._change(self, operands[position])
        return self.keep(ir.Op(copy.form, tuple(operands), copy.regions, op.location))
