"""`diff`: are two files the same model, and if not, do they give the same results?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

from portable import storage
from portable.api.module import Module
from portable.api.reading import is_in_memory, model_from
from portable.errors import PortableError, naming
from portable.models import Model
from portable.reports.diff import parts
from portable.storage import Source


@dataclass(frozen=True)
class Difference:
    """What `diff` found. It answers two questions, and so is neither true nor false."""

    same: bool
    """Whether they are known to be one model, whatever the format, target and locations."""
    differences: list[str] = field(default_factory=list)
    """The first few, in readable form: `-` is the first program and `+` the second."""
    same_results: bool | None = None
    """Whether the runs vouch for equal results. It is None unless the programs were run."""
    results: list[str] = field(default_factory=list)
    """How far apart each result is."""
    notes: list[str] = field(default_factory=list)
    """What was not compared."""
    doubts: list[str] = field(default_factory=list)
    """Why it cannot tell, where it found no difference and yet does not answer yes."""

    def __bool__(self) -> NoReturn:
        reason = "a Difference has no truth value: test .same, or .same_results after run=True"
        raise PortableError("bad-option", reason)


def diff(
    a: Source | Module,
    b: Source | Module,
    *,
    run: bool = False,
    seed: int = 0,
    inputs: Sequence[Any] | Mapping[Any, Any] | None = None,
) -> Difference:
    """Compare two models: their interfaces, programs and weights.

    `run` also compares their results, on inputs made from `seed`. `inputs` runs them on those
    arrays instead, in order or by name.
    """
    first, second = _load(a), _load(b)
    with naming():
        differences, notes = parts.differences(first, second)
        doubts = [] if differences else _elided(first)
        same = not differences and not doubts
        if not run and inputs is None:
            return Difference(same, differences, notes=notes, doubts=doubts)
        from portable.reports.diff import outcomes

        found = outcomes.compare(first, second, same, seed, inputs)
    doubts = [] if found.differ else found.doubts
    agree = not found.differ and not doubts
    return Difference(same, differences, agree, found.results, notes + found.notes, doubts)


def _load(source: Source | Module) -> Model:
    name = "" if is_in_memory(source) else storage.name_of(source) or "<bytes>"
    with naming(name):
        model = model_from(source, name or None)
        _ = model.programs
        return model


def _elided(model: Model) -> list[str]:
    if any(form.is_elided for program in model.programs for form in program.forms):
        return ["the values of some constants are elided, and so are not known to be the same"]
    return []
