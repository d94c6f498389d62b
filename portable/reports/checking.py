"""`check`: will these files load on that version, or run on that runtime?"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from portable import host, ir, models, pallas, storage, vhlo
from portable.api import expansion
from portable.errors import PortableError, naming
from portable.reports import consumers, contents, finding
from portable.reports.consumers import Consumers
from portable.reports.problems import Problem
from portable.reports.verdicts import (
    Blocker,
    CheckReport,
    FileCheck,
    Rules,
    allowing,
    command,
    file_check,
)
from portable.storage import File, Source
from portable.versions import OTHER_DIALECTS, Version

if TYPE_CHECKING:
    from concurrent.futures import Executor


def check(
    sources: Source | Iterable[Source],
    target: str,
    *,
    expand: bool = False,
    executor: Executor | None = None,
    strict: bool = False,
    allow_custom_calls: Iterable[str] = (),
) -> CheckReport:
    """Check files, folders, globs or URLs against a version, a window, a range or real releases.

    An artifact is judged as it is; text, and anything with `expand`, as it would be once written
    for the target. With `strict`, a custom call that nothing is known of fails, unless it matches
    a pattern of `allow_custom_calls`. A bad file is a row of the report, not an exception.
    """
    rules = Rules(expand, strict, patterns(allow_custom_calls))
    return run(sources, target, rules, executor)[0]


def patterns(given: Iterable[str]) -> tuple[str, ...]:
    listed = (
        tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    )
    if not all(isinstance(pattern, str) for pattern in listed):
        raise PortableError("bad-option", f"allow_custom_calls takes names or globs, not {given!r}")
    return tuple(map(str, listed))


def run(
    sources: Source | Iterable[Source],
    target: str,
    rules: Rules,
    executor: Executor | None,
    everywhere: bool = False,
) -> tuple[CheckReport, list[list[str]]]:
    """With `everywhere`, also all the releases of the target's package that run each file."""
    wanted = consumers.parse(target)
    job = functools.partial(_check_file, wanted, rules, everywhere)
    rows = storage.map_files(job, finding.find(sources), executor)
    checks = [row[0] for row in rows]
    report = CheckReport(all(c.ok for c in checks), target, list(map(str, wanted.versions)), checks)
    return report, [row[1] for row in rows]


def _check_file(
    wanted: Consumers, rules: Rules, everywhere: bool, file: File
) -> tuple[FileCheck, list[str]]:
    try:
        with naming(file.name):
            model = finding.read_whole(file)
            if not wanted.runtimes:
                return _judge(file.name, model, wanted.versions[0], rules), []
            from portable.reports import running_on

            return running_on.judge(file, model, wanted.runtimes, rules, everywhere)
    except PortableError as error:
        return FileCheck(file.name, False, error=Problem.of(error)), []


@host.step
def _judge(name: str, model: models.Model, oldest: Version, rules: Rules) -> FileCheck:
    """A plain version judges StableHLO alone."""
    programs, notes = model.programs, list[str]()
    if rules.expand:
        results = [expansion.expand(program, oldest) for program in programs]
        programs = [program for program, _ in results]
        notes += [f"expand rewrites {line}" for _, lines in results for line in lines]
    judged = [(program, vhlo.requirements(program)) for program in programs]
    is_mixed = any(r.kind == "dialect" for _, requirements in judged for r in requirements)
    needs_flag = is_mixed and not model.members[0].stored.versioned
    flags = ["--allow-other-dialects"] * (needs_flag and oldest >= OTHER_DIALECTS)
    how = functools.partial(command, name, model.format, str(oldest), *flags)
    blockers = _program_blockers(judged, oldest, rules.expand, how("--expand"))
    stored = [member.stored.encodings() for member in model.members if not rules.expand]
    encodings = {what: version for each in stored for what, version in each.items()}
    blockers = blockers or [
        Blocker("encoding", what, str(version), 1, "", f"the program fits: {how()}")
        for what, version in encodings.items()
        if version > oldest
    ]
    if flags and not blockers:
        notes.append(f"other dialects need a flag: {how(*['--expand'] * rules.expand)}")
    for program in programs:
        blockers += _unknown_calls(program, rules)
        notes += _kernel_notes(program)
    versions = [version for each in stored for version in each.values()]
    return file_check(name, model, judged, versions, blockers, notes)


def _program_blockers(
    judged: Iterable[tuple[ir.Program, list[vhlo.Requirement]]],
    target: Version,
    is_expanded: bool,
    expanding: str,
) -> list[Blocker]:
    unmet: list[vhlo.Requirement] = []
    staying: set[str] = set()
    for program, requirements in judged:
        unmet += (own := [r for r in requirements if r.version is None or r.version > target])
        if names := {r.name for r in own}:
            staying |= names if is_expanded else expansion.staying(program, target, names, True)

    def way_out(requirement: vhlo.Requirement) -> str:
        if requirement.name not in staying:
            return "rewrite it with --expand" if staying else f"rewrite it: {expanding}"
        if requirement.version is None:
            return "remove or replace it"
        return f"use a runtime of {requirement.version} or newer, or export the model without it"

    return [
        Blocker(r.kind, r.name, str(r.version) if r.version else None, r.count, r.where, way_out(r))
        for r in unmet
    ]


def _unknown_calls(program: ir.Program, rules: Rules) -> Iterator[Blocker]:
    """Those that no release is known to have."""
    for target, count in contents.custom_calls(program).items():
        if rules.refuses(target):
            from portable.runtimes import programs

            if not programs.is_known(target):
                way_out = f"no runtime is known to have it; {allowing(target)}"
                yield Blocker("custom call", f"custom call {target}", None, count, "", way_out)


def _kernel_notes(program: ir.Program) -> list[str]:
    if not (found := pallas.find(program)):
        return []
    from portable.pallas import operations

    return list(map(str, operations.judge(found, None)))
