"""Changes a model's programs, and keeps its wrapper and its gradients true or refuses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from portable import ir, pallas
from portable.errors import PortableError, warn
from portable.ir.entry import signature_of
from portable.models.model import ALONE_HINT, Model, keeping
from portable.models.refitting import rewrapped
from portable.models.wrapper import BARE

if TYPE_CHECKING:
    from portable.passes.pipeline import Step


def passed(model: Model, steps: Sequence[Step], run: Callable[[ir.Program], ir.Program]) -> Model:
    """Have `run` take each program through the steps. `strip-debuginfo` covers all of a model."""
    if any(step.declared.name == "strip-debuginfo" for step in steps):
        model = without_debug_info(model)
    return mapped(model, run)


def mapped(model: Model, change: Callable[[ir.Program], ir.Program]) -> Model:
    """Change every program. A change of the main one's arguments is made to that one alone."""
    main = change(model.program)
    if model.wrapper is BARE:
        return model.with_programs([main])
    old, new = signature_of(model.program), signature_of(main)
    if not (old and new and _only_narrows(old, new)):
        return _with_other_signature(model, main)
    if new.inputs != old.inputs:
        from portable.models import narrowing

        return narrowing.following(model, main)
    programs = [main]
    for index, program in enumerate(model.programs[1:], 1):
        with keeping(model.wrapper.calls[index]):
            programs.append(change(program))
            before, after = signature_of(program), signature_of(programs[-1])
            if not (before and after and _only_narrows(before, after)):
                raise PortableError("unrepresentable", "it would get another signature")
    return model.with_programs(programs)


def _only_narrows(old: ir.FunctionType, new: ir.FunctionType) -> bool:
    from portable.passes.carrying import refines

    if (len(old.inputs), len(old.results)) != (len(new.inputs), len(new.results)):
        return False
    return all(map(refines, new.inputs + new.results, old.inputs + old.results))


def _with_other_signature(model: Model, main: ir.Program) -> Model:
    """No wrapper describes this program. That is refused if weights or programs would be lost."""
    if lost := model.weights_and_programs_beside([0]):
        reason = f"the program gets another signature, which would lose {' and '.join(lost)}"
        raise PortableError("unrepresentable", reason, hint=ALONE_HINT)
    return bare(model, main)


def bare(model: Model, main: ir.Program) -> Model:
    """Keep only a program that the wrapper does not describe. A warning names all else."""
    alone, lost = model.alone(model.names[0])
    if lost:
        warn(f"the new signature drops {', '.join(lost)}")
    if model.wrapper.folder:  # It is one file now, unless another format is asked for.
        alone = alone._replace(format="flatbuffer")
    return alone.with_programs([main])


def without_debug_info(model: Model) -> Model:
    """Remove the locations of the programs and of their kernels, and the wrapper's own."""
    programs = [pallas.without_locations(p).without_locations() for p in model.programs]
    return model.with_programs(programs)._replace(wrapper=model.wrapper.without_debug_info())


def without_gradients(model: Model) -> Model:
    """Keep all of the model but its VJPs."""
    calls = model.wrapper.calls
    if not any(call.is_gradient for call in calls):
        return model
    if wrapper := model.wrapper.without_gradients():
        members = [member for member, call in zip(model.members, calls) if not call.is_gradient]
        return model._replace(members=members, wrapper=wrapper)
    return rewrapped(model, [model.traced(0)], [model.program])
