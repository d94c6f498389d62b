"""`check`, on many files."""

from __future__ import annotations

import functools
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from portable import storage
from portable.errors import PortableError, naming
from portable.reports import finding
from portable.reports.check import verdict
from portable.reports.check.plans import Subject
from portable.reports.check.report import CheckReport, FileCheck
from portable.reports.problems import Problem
from portable.storage import File
from portable.targets import parsing
from portable.targets.parsing import Names, Spelled
from portable.targets.target import Target

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Question(NamedTuple):
    """What is asked of a model."""

    targets: tuple[Target, ...]
    """All must hold. Without any, the question is where it runs."""
    rules: Target
    """It has the platforms and the allowed calls, whatever the targets."""
    expand: bool = False
    wants_matrix: bool = False
    """Whether to find all the releases of the targets' families that run it."""

    @property
    def spelled(self) -> str | None:
        return " and ".join(map(str, self.targets)) or None


def check(
    sources: finding.Sources,
    target: Spelled | None = None,
    *,
    expand: bool = False,
    executor: Executor | None = None,
    strict: bool = False,
    allow_custom_calls: Names = (),
    platform: Names = None,
) -> CheckReport:
    """Say whether files, folders, globs, URLs or modules run on a target, or on each of several.

    Without a target, say where they run. What a runtime loads is judged as it is; anything else,
    and everything with `expand`, as `convert` would write it. `allow_custom_calls` has patterns of
    the calls that the user supplies. A bad file is a row of the report, not an exception.
    """
    asked = question(target, expand, strict, allow_custom_calls, platform)
    return run(sources, asked, executor)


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


def run(
    sources: finding.Sources,
    asked: Question,
    executor: Executor | None,
) -> CheckReport:
    rows = storage.map_files(functools.partial(check_file, asked), finding.find(sources), executor)
    versions = sorted({version for target in asked.targets for version in target.versions})
    return CheckReport(all(rows), asked.spelled, list(map(str, versions)), rows)


def check_file(asked: Question, file: File) -> FileCheck:
    try:
        with naming(file.name):
            return _check_model(asked, Subject(file.name, finding.read_whole(file)))
    except PortableError as error:
        return FileCheck(file.name, False, error=Problem.of(error))


def _check_model(asked: Question, subject: Subject) -> FileCheck:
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
