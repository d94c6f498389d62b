"""How the releases of one family are installed and tried."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from portable import ir
from portable.targets.release import Release, Verdict

if TYPE_CHECKING:
    from portable.targets.survey.probe import Probe
    from portable.targets.survey.session import Job, Session

Description = Mapping[str, Any]
"""What a driver's `describe` returns."""


class Packages(NamedTuple):
    """What makes an environment with one release."""

    requirements: Sequence[str]
    python: str = "3.11"


class Found(NamedTuple):
    """What a family finds out by other means than probes. Each is a field of the release."""

    facts: Mapping[str, Any] = {}
    features: Mapping[str, Verdict] = {}
    """The verdict of a probe takes the place of one here."""
    devices: Mapping[str, Mapping[str, Verdict]] = {}


class Trial:
    """A family overrides what it has.

    Its driver is a file that imports nothing of ours, and suits Python 3.9 and NumPy 1. It has a
    class `Driver(devices)` with these methods, which fail by raising:

    | Method | Does |
    |---|---|
    | `describe()` | Returns `version`, `platform`, `stablehlo`, and any `registered` custom calls |
    | `run(path, inputs, results, is_symbolic, **options)` | Runs a bare program; returns arrays |
    | `read(path, inputs, results, is_symbolic, **options)` | Takes it only as far as the back end |
    | `call(path, inputs, results, **options)` | Loads and calls a model of the family's own kind |

    `results` has a dtype and a shape for each result. A driver ignores the options of others.
    """

    module: ClassVar[str]
    """An environment has the runtime if it has this module."""
    driver: ClassVar[Path]

    def packages(self, version: str) -> Packages:
        raise NotImplementedError

    def describe(self, session: Session) -> Description:
        """A runtime that does not tell its version of StableHLO has it found out here."""
        description: Description = session.need("describe")
        return description

    def probes(self) -> Iterable[Probe]:
        """Give the probes that only this family gets. They are tried before the common ones."""
        return ()

    def options(self, program: ir.Program) -> Mapping[str, Any]:
        """Return what the driver must be told about a bare program, since it does not read it."""
        return {}

    def takes(self, probe: Probe, description: Description) -> bool:
        """Whether a probe can be tried at all. What only such probes show stays untried."""
        return True

    def arranged(self, probes: list[Probe], release: Release) -> list[Probe]:
        """Return the probes of programs as they are tried. A slow compiler has more joined."""
        return probes

    def job(self, probe: Probe, release: Release) -> Job | None:
        job = probe.job(release)
        if job and probe.source and probe.action == "run":
            return job._replace(keywords={**job.keywords, **self.options(probe.program)})
        return job

    def examine(self, session: Session, description: Description, release: Release) -> Found:
        """`release` has the verdicts of the probes of bare programs. Those of models follow."""
        return Found()
