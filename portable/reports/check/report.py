"""What `check` finds."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from portable.reports.problems import Problem
from portable.targets.blockers import Blocker

if TYPE_CHECKING:
    from portable.reports.against.changes import Change


@dataclass(frozen=True)
class FileCheck:
    path: str
    ok: bool
    format: str | None = None
    target: str | None = None
    """The version of StableHLO that the file was written for."""
    required_version: str | None = None
    """The lowest target that the program can be written for."""
    loads_from: str | None = None
    """The oldest version of StableHLO that loads the file as it is."""
    blockers: list[Blocker] = field(default_factory=list)
    outside_promise: list[str] = field(default_factory=list)
    """Custom calls and other dialects: whether these work is up to the runtime."""
    notes: list[str] = field(default_factory=list)
    error: Problem | None = None
    platforms: list[str] = field(default_factory=list)
    """Those that it was judged for. There are none if only StableHLO's version was judged."""
    untried_platforms: list[str] = field(default_factory=list)
    """Those of them on which the target's releases were never really run."""
    commands: list[str] = field(default_factory=list)
    """The conversions that get it to the target. Each was tried, and left no blocker."""
    rewrites: list[str] = field(default_factory=list)
    """What `expand` rewrote, if the model was judged that way."""
    runs_on: list[str] | None = None
    """Without a target: the measured releases that run it as it is."""
    runs_after_convert: list[str] | None = None
    """Without a target: the others that run it after `convert --expand`."""
    checked_on: str | None = None
    """It is the target of this model, which its settings may have chosen."""
    against: str | None = None
    """It names the baseline that the model was compared with."""
    baseline: str | None = None
    """Against that, the model is `unchanged`, `changed`, `new` or `gone`."""
    changes: list[Change] = field(default_factory=list)
    """They are the differences of its interface from the baseline's."""
    ran_on: list[str] = field(default_factory=list)
    """With `run` or `python`, these are the releases that it was really given to."""

    def __bool__(self) -> bool:
        return self.ok


@dataclass(frozen=True)
class CheckReport:
    ok: bool
    target: str | None
    """It is None if there is none, or if the models have different ones."""
    versions: list[str]
    """The versions of StableHLO that `target` stands for, oldest first."""
    files: list[FileCheck]

    def __bool__(self) -> bool:
        return self.ok
