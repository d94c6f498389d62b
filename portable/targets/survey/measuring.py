"""What one runtime accepts, from the fate of each probe on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from portable import progress, versions
from portable.errors import PortableError
from portable.opset.library_calls import LIBRARY_CALLS
from portable.targets import features
from portable.targets.families.family import Family
from portable.targets.features import Feature
from portable.targets.release import FAILURES, Release, Verdict
from portable.targets.survey import blame, probes
from portable.targets.survey.blame import Fate
from portable.targets.survey.probe import Probe
from portable.targets.survey.session import Answer, Job, Session
from portable.targets.survey.trial import Description

DEVICES = 4
"""A survey's session asks for this many, for the probes of sharded programs."""
_MOST_HANGS = 3


def identify(family: Family, description: Description) -> Release:
    """Return the release that a driver describes, with nothing tried yet."""
    fields = {name: description[name] for name in ("version", "stablehlo", "platform")}
    release = Release({"family": family.name, **fields})
    if release.stablehlo < versions.MINIMUM:
        reason = f"{release} is too old: it has StableHLO {release.stablehlo}"
        raise PortableError("bad-target", reason)
    return release


class Measurement:
    """One survey. Afterwards, `fates` tells why each probe failed."""

    def __init__(self, family: Family, session: Session) -> None:
        self._family, self._trial, self._session = family, family.trial(), session
        progress.report(f"starting {family.name}")
        self._description = self._trial.describe(session)
        self._identity = identify(family, self._description)
        names = self._description.get("registered", ())
        self._registered = {Feature("call", name).key for name in names}
        self._done = self._hangs = 0
        self.fates: list[Fate] = []

    def release(self) -> Release:
        everything = _probes_of(self._family)
        programs = [probe for probe in everything if probe.action == "run"]
        self._try(self._trial.arranged(programs, self._identity), self._identity)
        if not any(fate.verdict == "runs" for fate in self.fates):
            reason = f"{self._identity} runs no program at all: {self.fates[-1].reason}"
            raise PortableError("missing-dependency", reason)
        found = self._trial.examine(self._session, self._description, self._so_far({}))
        models = [probe for probe in everything if probe.action != "run"]
        self._try(models, self._so_far(found._asdict()))
        return self._so_far(found._asdict())

    def _so_far(self, found: Mapping[str, Any]) -> Release:
        verdicts = {**found.get("features", {}), **self._verdicts()}
        fields = _in_order({"facts": {}, "devices": {}, **found, "features": verdicts})
        return Release({**self._identity.document, **fields})

    def _verdicts(self) -> dict[str, Verdict]:
        verdicts = blame.verdicts(self.fates)
        for key, verdict in verdicts.items():
            is_call = key.startswith("call:") and "+" not in key
            if is_call and verdict == "uncompiled" and key not in self._registered:
                verdicts[key] = "absent"
        for key in self._registered:
            if verdicts.get(key) not in FAILURES:
                verdicts[key] = "registered"
        return verdicts

    def _try(self, some: Sequence[Probe], release: Release) -> None:
        # Each failure is looked into only afterwards, so that no fresh process is used up for it.
        for probe, job, answer in list(self._answers(some, release)):
            verdict, reason = self._verdict(probe, job, answer)
            shown = _features_of(probe, self._family)
            if probe.about and probe.about not in shown:
                # It was run in a special way, so a pass says nothing about its program's ops.
                shown = [probe.about] if verdict == "runs" else [probe.about, *shown]
            self.fates.append(Fate(probe.name, probe.about, shown, verdict, reason))

    def _answers(
        self, some: Iterable[Probe], release: Release
    ) -> Iterator[tuple[Probe, Job, Answer]]:
        total = len(_probes_of(self._family))
        for probe in some:
            progress.report(f"surveying {release}", self._done, total)
            self._done += 1
            yield from self._of_probe(probe, release)

    def _of_probe(self, probe: Probe, release: Release) -> Iterator[tuple[Probe, Job, Answer]]:
        job = self._trial.job(probe, release) if self._can_try(probe) else None
        if job:
            answer = self._ask(job)
            if not probe.parts or (answer and probe.passes_with(answer.value)):
                yield probe, job, answer
                return
        for part in probe.parts:
            yield from self._of_probe(part, release)

    def _ask(self, job: Job) -> Answer:
        answer = self._session.ask(job)
        self._hangs = self._hangs + 1 if answer.outcome == "hung" else 0
        if self._hangs > _MOST_HANGS:
            reason = f"{self._identity} hangs on one program after another: {answer.reason}"
            raise PortableError("missing-dependency", reason, hint="Is its device free?")
        return answer

    def _can_try(self, probe: Probe) -> bool:
        kernels = filter(_needs_kernel, _features_of(probe, self._family))
        has_kernels = all(feature.general.key in self._registered for feature in kernels)
        return has_kernels and self._trial.takes(probe, self._description)

    def _verdict(self, probe: Probe, job: Job, answer: Answer) -> tuple[Verdict, str]:
        if answer:
            is_right = probe.passes_with(answer.value)
            return ("runs", "") if is_right else ("wrong", f"it gives {answer.value}")
        if job.action == "run":
            is_read = bool(self._session.ask(job._replace(action="read", is_fresh=False)))
        else:
            is_read = probe.about is None or probe.about.kind != "wrapper"
        if not is_read:
            return "unreadable", answer.reason
        return ("uncompiled" if answer.outcome == "failed" else "crashes"), answer.reason


@cache
def _features_of(probe: Probe, family: Family) -> list[Feature]:
    if not probe.source:
        return []
    return [*features.of_program(probe.program, family.traits), *family.features(probe.program)]


@cache
def _probes_of(family: Family) -> list[Probe]:
    return [*family.trial().probes(), *probes.common()]


def _needs_kernel(feature: Feature) -> bool:
    call = LIBRARY_CALLS.get(feature.name) if feature.kind == "call" else None
    return call is not None and call.library != "xla"


def _in_order(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _in_order(value) if isinstance(value, Mapping) else value
        for name, value in sorted(fields.items())
    }
