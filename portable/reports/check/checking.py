"""`check`, on many files."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from portable import storage
from portable.errors import PortableError, naming
from portable.reports import finding
from portable.reports.check import verdict
from portable.reports.check.plans import Subject
from portable.reports.check.report import CheckReport, FileCheck
from portable.reports.problems import Problem
from portable.storage import File, places
from portable.targets import parsing
from portable.targets.parsing import Names, Spelled
from portable.targets.target import Target

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from portable.reports.check.calls import Inputs
    from portable.reports.check.running import Runner
    from portable.storage.baselines import Earlier


class Question(NamedTuple):
    """What is asked of a model."""

    targets: tuple[Target, ...]
    """All must hold. Without any, the question is where it runs."""
    rules: Target
    """It has the platforms and the allowed calls, whatever the targets."""
    expand: bool = False
    wants_matrix: bool = False
    """Whether to find all the releases of the targets' families that run it."""
    runner: Runner | None = None
    """It really runs the model too."""

    @property
    def spelled(self) -> str | None:
        return " and ".join(map(str, self.targets)) or None


class Job(NamedTuple):
    file: File
    asked: Question
    against: str | None = None
    earlier: Earlier | None = None
    """It is the model in that baseline, unless the model is new."""


def check(
    sources: finding.Sources,
    target: Spelled | None = None,
    *,
    expand: bool = False,
    executor: Executor | None = None,
    strict: bool = False,
    allow_custom_calls: Names = (),
    platform: Names = None,
    against: places.Path | None = None,
    run: bool = False,
    python: places.Path | None = None,
    inputs: Inputs = None,
    timeout: float | None = None,
) -> CheckReport:
    """Say whether files, folders, globs, URLs or modules run on a target, or on each of several.

    Without a target, say where they run. What a runtime loads is judged as it is; anything else,
    and everything with `expand`, as `convert` would write it. `allow_custom_calls` has patterns of
    the calls that the user supplies. `against` is a git revision or a folder, and fails what would
    break a caller of the models there. A bad file is a row of the report, not an exception.

    `python` also loads and calls each model in that Python, and `run` in the target's releases,
    which uv installs. A call is on `inputs` or made-up ones, and may take `timeout` seconds.
    """
    asked = question(target, expand, strict, allow_custom_calls, platform)
    asked = with_runner(asked, runner(run, python, inputs, timeout))
    scope = finding.scope(sources, None if against is None else places.path_of(against))
    return answer(scope, [asked] * len(scope.files), executor)


def question(
    target: Spelled | None, expand: bool, strict: bool, allow_custom_calls: Names, platform: Names
) -> Question:
    parse = functools.partial(
        parsing.parse,
        platform=None if platform is None else parsing.names(platform, "platform takes names"),
        allow_custom_calls=parsing.names(allow_custom_calls, "allow_custom_calls takes globs"),
        strict=strict,
        allow_other_dialects=True,
    )
    targets = tuple(map(parse, [] if target is None else parsing.listed(target)))
    if any(each.version_rule == "lowest" for each in targets):
        raise parsing.bad_target("`lowest` names no runtime to check against")
    return Question(targets, targets[0] if targets else parse(None), bool(expand))


def runner(
    run: bool, python: places.Path | None, inputs: Inputs, timeout: float | None
) -> Runner | None:
    """Nothing is installed or started unless `run` or `python` asks for it."""
    if not run and python is None:
        if inputs is not None or timeout is not None:
            reason = "inputs and a timeout are for a check that really runs the models"
            raise PortableError("bad-option", reason, hint="Give --run or --python too.")
        return None
    if timeout is not None and not (isinstance(timeout, int | float) and 0 < timeout < 1e8):
        raise PortableError("bad-option", f"a timeout is a number of seconds, not {timeout!r}")
    from portable.reports.check.running import Runner

    return Runner(python, inputs, timeout)


def with_runner(asked: Question, runner: Runner | None) -> Question:
    if runner and not runner.python and not any(target.runtimes for target in asked.targets):
        hint = "Name one with --target, as in jaxlib==0.6.2, or give --python for your own."
        raise PortableError("bad-option", "--run needs a release to install", hint=hint)
    return asked._replace(runner=runner)


def answer(
    scope: finding.Scope, questions: Sequence[Question], executor: Executor | None
) -> CheckReport:
    """Each of the scope's files has its own question."""
    jobs = list(map(Job, scope.files, questions))
    if scope.baselines:
        rows = _rows_against(scope, jobs, executor)
    else:
        rows = storage.map_files(check_file, jobs, executor)
    distinct = {asked.spelled: asked for asked in questions}
    targets = [target for asked in distinct.values() for target in asked.targets]
    versions = sorted({version for target in targets for version in target.versions})
    shared = next(iter(distinct)) if len(distinct) == 1 else None
    found = {row.checked_on for row in rows if row.checked_on}
    if not targets and len(found) == 1:  # It is the release in a user's Python.
        shared = found.pop()
        rows = [replace(row, checked_on=shared) for row in rows]
    return CheckReport(all(rows), shared, list(map(str, versions)), rows)


def _rows_against(
    scope: finding.Scope, jobs: Sequence[Job], executor: Executor | None
) -> list[FileCheck]:
    from portable.reports.against import history
    from portable.reports.check import regressions

    with history.of(scope) as found:
        jobs = [
            job._replace(
                against=scope.baseline_of(job.file.source),
                earlier=found.earlier.get(job.file.source),
            )
            for job in jobs
        ]
        # A revision's files are checked out on this machine, where a cluster cannot read them.
        rows = storage.map_files(check_file, jobs, executor, is_local=_is_compared)
    return rows + [regressions.gone(path, against) for path, against in found.gone]


def _is_compared(job: Job) -> bool:
    return job.earlier is not None and not job.earlier.is_unchanged


def check_file(job: Job) -> FileCheck:
    try:
        with naming(job.file.name):
            row = _check_against(job, job.against) if job.against else _check_alone(job)
    except PortableError as error:
        row = FileCheck(job.file.name, False, error=Problem.of(error))
    return replace(row, checked_on=job.asked.spelled or row.checked_on, against=job.against)


def _subject(file: File) -> Subject:
    return Subject(file.name, finding.read_whole(file))


def _check_alone(job: Job) -> FileCheck:
    return _check_model(job.asked, _subject(job.file))


def _check_against(job: Job, against: str) -> FileCheck:
    """With no target, all that is asked of a model is to do what it did."""
    from portable.reports.check import regressions

    file, asked, earlier = job.file, job.asked, job.earlier
    if earlier and earlier.is_unchanged:
        row = _check_alone(job) if asked.targets or asked.runner else FileCheck(file.name, True)
        return replace(row, baseline="unchanged")
    subject = _subject(file)
    if asked.targets or asked.runner:
        row = _check_model(asked, subject)
    else:
        row = FileCheck(file.name, True, subject.model.format)
    if earlier is None:
        return replace(row, baseline="new", notes=[f"it is new since {against}", *row.notes])
    rules = None if asked.targets else asked.rules
    return regressions.compared(row, subject, earlier.path, against, rules)


def _check_model(asked: Question, subject: Subject) -> FileCheck:
    if not asked.runner:
        return _judge_model(asked, subject)
    if not asked.targets:
        return asked.runner.alone(subject, asked.rules, asked.expand)
    row = _judge_model(asked, subject)
    return asked.runner.on_targets(subject, row, asked.targets, asked.expand)


def _judge_model(asked: Question, subject: Subject) -> FileCheck:
    if asked.targets and not asked.wants_matrix:
        return verdict.of_targets(subject, asked.targets, asked.expand)
    from portable.reports.check import reach

    if not asked.targets:
        return reach.of_model(subject, asked.rules)
    row = verdict.of_targets(subject, asked.targets, asked.expand)
    families = dict.fromkeys(family for target in asked.targets for family in target.by_family())
    running = [
        str(release)
        for family in families
        for release in reach.running(subject, asked.rules, family, asked.expand)
    ]
    return replace(row, runs_on=running)
