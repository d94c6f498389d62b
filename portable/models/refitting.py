"""Puts programs with new signatures into a model's own wrapper, or else into a new one."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from portable import ir
from portable.errors import PortableError, warn
from portable.models.interface import Interface
from portable.models.kinds import KINDS
from portable.models.model import ALONE_HINT, Member, Model
from portable.models.wrapper import BARE


def refitted(
    model: Model,
    interfaces: Sequence[Interface],
    programs: Sequence[ir.Program],
    dropped: Collection[int],
) -> Model:
    """Take a new main program, which has lost the `dropped` inputs, and its VJPs."""
    if model.wrapper is BARE:
        return model.with_programs(programs)
    described: list[Interface | None] = [None] * len(model.members)
    everything = model.programs
    for index, interface, program in zip(model.chain(0), interfaces, programs):
        described[index], everything[index] = interface, program
    if wrapper := model.wrapper.refitted(described, everything, dropped):
        return model.with_programs(everything)._replace(wrapper=wrapper)
    return rewrapped(model, interfaces, programs)


def rewrapped(
    model: Model, interfaces: Sequence[Interface], programs: Sequence[ir.Program]
) -> Model:
    """Make a new wrapper of the model's kind, for its main program and some of that one's VJPs."""
    kind, calls = KINDS[model.wrapper.format], model.wrapper.calls
    lost = model.wrapper.beyond_interface()
    if not all(call.is_gradient for call in calls[1:]):
        lost = [*lost, model.programs_beside([0])]
    if lost or not kind.can_be_created:
        reason = f"this {kind.noun} cannot follow the change"
        reason += f" without losing {' and '.join(lost)}" if lost else ""
        raise PortableError("unrepresentable", reason, hint=ALONE_HINT)
    created = model.wrapper.recreated(interfaces, programs)
    created = created or kind.module.create(interfaces, programs, model.wrapper.tensors())
    dropped = model.programs_beside(model.chain(0)[: len(created.programs)])
    if left := list(filter(None, [*created.left, dropped])):
        warn(f"the new {kind.noun} drops {', '.join(left)}")
    members = [Member(model.members[0].stored._replace(program=p)) for p in created.programs]
    return model._replace(members=members, wrapper=created.wrapper)
