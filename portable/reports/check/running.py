"""`check --run` and `--python`: each model is loaded and called in a new process of a runtime."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from portable import models, progress
from portable.api import formats, pipeline
from portable.api.options import Changes, Options, Output
from portable.errors import PortableError, collecting_warnings
from portable.models import Model
from portable.models.interface import needs_refining
from portable.reports.check import verdict
from portable.reports.check.calls import Call, Inputs
from portable.reports.check.plans import Subject
from portable.reports.check.report import FileCheck
from portable.storage import places
from portable.targets import families, parsing, table
from portable.targets.blockers import Blocker
from portable.targets.families.family import Family
from portable.targets.release import Release
from portable.targets.survey import environments, installing, measuring
from portable.targets.survey.session import Answer, Job, Session
from portable.targets.target import Target

T = TypeVar("T")
_SECONDS, _BYTES_A_SECOND = 60, 1 << 20
_SUPPLIED = ("unknown", "other-device", "uninitialised", "absent", "untried", "unpromised")
"""These are problems of the table's build that a user's own environment need not have."""
_PROBLEMS = {"failed": "fails", "crashed": "crashes", "hung": "hangs"}


class _Outcome(NamedTuple):
    """What became of one model on one release."""

    ran_on: Sequence[str] = ()
    """It names the release, if the model was given to it."""
    blockers: Sequence[Blocker] = ()
    notes: Sequence[str] = ()

    def added_to(self, row: FileCheck) -> FileCheck:
        blockers = [*self.blockers, *row.blockers]
        return replace(
            row,
            ok=row.ok and not blockers,
            blockers=blockers,
            notes=list(dict.fromkeys([*row.notes, *self.notes])),
            ran_on=[*row.ran_on, *self.ran_on],
        )


class Runner:
    """Runs models in a user's `python`, or else in the target's releases, which it installs."""

    def __init__(self, python: places.Path | None, inputs: Inputs, seconds: float | None) -> None:
        self.python = None if python is None else environments.python_of(python)
        self._inputs, self._seconds = inputs, seconds
        self._known: dict[object, Any] = {}

    def on_targets(
        self, subject: Subject, row: FileCheck, targets: Sequence[Target], expand: bool
    ) -> FileCheck:
        """Add the runs to a verdict of these targets, which must hold too."""
        by_family: dict[Family, list[Target]] = {}
        for target in targets:
            for family in target.by_family():
                by_family.setdefault(family, []).append(target)
        if not by_family:
            alone = self.alone(subject, targets[0], expand)
            return _Outcome(alone.ran_on, alone.blockers, alone.notes).added_to(row)
        for family, own in by_family.items():
            target = parsing.joined(own)
            for version in [""] if self.python else _versions_to_run(family, target):
                outcome = self._on_target(subject, family, version, target, expand)
                row = outcome.added_to(row)
        return row

    def alone(self, subject: Subject, rules: Target, expand: bool) -> FileCheck:
        """Without a target the run is the judge, and the table only explains and converts."""
        found = self._runtimes()
        own = [family for family in found if family.wrapper == subject.model.format]
        family = (own or found)[0]
        with self._session(subject.model, family) as (session, release):
            target = _stand_in(release, rules, subject.model)
            row = verdict.of_target(subject, target, expand)
            outcome = self._outcome(session, release, subject, target, expand)
        here = [each for each in row.blockers if each.platform in (None, release.platform)]
        row = replace(row, checked_on=str(release), blockers=here)
        if outcome.ran_on and not outcome.blockers:
            is_all_run = len(subject.model.members) == 1
            left = [each for each in here if _outlasts_a_run(each, is_all_run)]
            commands = row.commands if left or row.ok else []
            row = replace(row, ok=not left, blockers=left, commands=commands)
            row = replace(row, platforms=[release.platform], untried_platforms=[])
        return outcome.added_to(row)

    def _on_target(
        self, subject: Subject, family: Family, version: str, target: Target, expand: bool
    ) -> _Outcome:
        try:
            if self.python:
                environments.one_of(self.python, self._runtimes(), family)
            with self._session(subject.model, family, version) as (session, release):
                return self._outcome(session, release, subject, target, expand)
        except PortableError as error:
            if error.code != "missing-dependency":
                raise
            return _Outcome(blockers=[_blocker("missing", error.reason, error.hint, [])])

    def _runtimes(self) -> list[Family]:
        def names() -> list[str]:  # Unlike families, they stay the same in a worker process.
            assert self.python
            return [family.name for family in environments.runtimes_in(self.python, self._seconds)]

        return list(map(families.named, self._once("runtimes", names)))

    def _once(self, key: object, find: Callable[[], T]) -> T:
        """What fails for one model would only fail as slowly for the next."""
        if key not in self._known:
            try:
                self._known[key] = find()
            except PortableError as error:
                self._known[key] = error
        found = self._known[key]
        if isinstance(found, PortableError):
            raise PortableError(found.code, found.reason, hint=found.hint)
        return cast(T, found)

    @contextmanager
    def _session(
        self, model: Model, family: Family, version: str = ""
    ) -> Iterator[tuple[Session, Release]]:
        trial, python, environment = family.trial(), self.python, None
        if python is None:
            name, environment = f"{family.name}-{version}", installing.environment()
            python = self._once(name, lambda: installing.python_with(name, trial.packages(version)))
        devices = model.wrapper.devices(0, model.program)
        with Session(python, trial.driver, devices, environment, self._seconds) as session:
            # The first model's process is asked, so that each later one does nothing but run.
            release = self._once(
                (python, family.name), lambda: measuring.identify(family, trial.describe(session))
            )
            yield session, release

    def _outcome(
        self, session: Session, release: Release, subject: Subject, target: Target, expand: bool
    ) -> _Outcome:
        progress.report(f"running on {release}")
        with _as_loaded(subject, target, expand) as (model, path):
            if model is None:
                return _Outcome(notes=[f"it was not run on {release}, as it cannot be converted"])
            family = next(iter(target.by_family()))
            if model.wrapper.format not in ("", family.wrapper):
                return _Outcome()  # The gate says that the release has no loader for it.
            notes = []
            for call, job in self._jobs(model, path, family, release):
                answer = session.ask(job)
                if not answer:
                    return _Outcome([str(release)], [_failure(answer, release)])
                is_right, remark = (
                    call.judge(answer.value) if call else (True, "it was only loaded")
                )
                if not is_right:
                    name = f"on {release} its results differ from the interpreter's: {remark}"
                    advice = "give --inputs to see whether that holds for your own inputs too"
                    return _Outcome([str(release)], [_blocker("wrong", name, advice, [release])])
                notes += [remark] if remark else []
        return _Outcome([str(release)], notes=notes)

    def _jobs(
        self, model: Model, path: str, family: Family, release: Release
    ) -> Iterator[tuple[Call | None, Job]]:
        seconds = self._seconds or _SECONDS + _size(path) // _BYTES_A_SECOND
        if not model.wrapper.format:
            call = Call(model, 0, model.interface_of(), self._inputs, release.platform)
            keywords = {
                "path": path,
                "inputs": call.inputs,
                "results": call.result_types(),
                "is_bare": True,
                "is_symbolic": needs_refining(model.program),
                **family.trial().options(model.program),
            }
            yield call, Job("run", keywords, seconds=seconds)
            return
        calls = self._calls(model, release.platform)
        if not calls:
            yield None, Job("call", {"path": path, "inputs": [], "signature": ""}, seconds=seconds)
        for signature, call in calls.items():
            keywords = {"path": path, "inputs": call.inputs, "signature": signature}
            keywords["names"] = [leaf.name for leaf in call.interface.inputs]
            keywords["output_names"] = [leaf.name for leaf in call.interface.outputs]
            yield call, Job("call", keywords, seconds=seconds)

    def _calls(self, model: Model, platform: str) -> dict[str, Call]:
        """Return a call of each signature. A user's inputs need fit only one of them."""
        calls, refusals = {}, []
        for name, (member, interface) in model.wrapper.signatures(model.programs).items():
            try:
                calls[name] = Call(model, member, interface, self._inputs, platform)
            except PortableError as error:
                refusals.append(error)
        if refusals and (self._inputs is None or not calls):
            raise refusals[0]
        return calls


def _versions_to_run(family: Family, target: Target) -> list[str]:
    """Return each release that is named in full, and the two ends of what else the target has."""
    exact = [re.fullmatch(r"[^<>=!~]+==\s*(\d+(?:\.\d+){2,})", each) for each in target.spelled]
    named = [found[1] for found in exact if found]
    releases = target.by_family()[family]
    ends = [] if all(exact) else [releases[0].version, releases[-1].version]
    return list(dict.fromkeys([*named, *ends]))


def _stand_in(release: Release, rules: Target, model: Model) -> Target:
    """Return the table's release that is nearest to a user's, on the user's platform."""
    listed = table.releases(release.family)
    nearest = [listed[0], *[each for each in listed if each.number <= release.number]][-1]
    target = parsing.of_releases([nearest], f"{nearest.family}=={nearest.version}")
    own = model.wrapper.calls[0].platforms or ("cpu",)
    platforms = () if release.platform in own else (release.platform,)
    return target._replace(
        platforms=platforms, named_platforms=platforms, allowed_calls=rules.allowed_calls
    )


def _outlasts_a_run(blocker: Blocker, is_all_run: bool) -> bool:
    """Wrong numbers may need other inputs to show, and a gradient is not called."""
    return blocker.problem == "wrong" or not (is_all_run or blocker.problem in _SUPPLIED)


@contextmanager
def _as_loaded(
    subject: Subject, target: Target, expand: bool
) -> Iterator[tuple[Model | None, str]]:
    """Give the model as the runtime gets it, and its path. There is none if `convert` refuses."""
    model = subject.model
    if not expand and verdict.is_read_as_stored(subject, target):
        if os.path.exists(model.place):
            yield model, model.wrapper.folder.place if model.wrapper.folder else model.place
            return
        options = Options(parsing.parse(None), Output(model.format, keeps_dialects=True))
    else:
        output = Output(subject.format_for(target), keeps_dialects=True)
        options = Options(target, output, Changes(expand=expand))
    with tempfile.TemporaryDirectory(prefix="portable-", ignore_cleanup_errors=True) as scratch:
        path = os.path.join(scratch, f"model{formats.FORMATS[str(options.output.format)].suffix}")
        try:
            with collecting_warnings():
                pipeline.write(model, path, options)
        except PortableError as error:
            if error.code == "io":
                raise
        yield models.read(path) if os.path.exists(path) else None, path


def _size(path: str) -> int:
    files = Path(path).rglob("*") if os.path.isdir(path) else [Path(path)]
    return sum(file.stat().st_size for file in files if file.is_file())


def _failure(answer: Answer, release: Release) -> Blocker:
    advice = "if it is only slow, give --timeout SECONDS" if answer.outcome == "hung" else ""
    name = f"on {release} it {_PROBLEMS[answer.outcome]}: {answer.reason}"
    return _blocker(_PROBLEMS[answer.outcome], name, advice, [release])


def _blocker(problem: str, name: str, way_out: str, releases: Sequence[Release]) -> Blocker:
    return Blocker("run", name, None, 1, "", way_out, problem, list(map(str, releases)))
