"""Where a model runs: as it is, and after `convert`. It is the answer when no target is named."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from portable import host
from portable.api.options import Changes
from portable.errors import PortableError
from portable.reports.check import verdict
from portable.reports.check.plans import Subject
from portable.reports.check.report import FileCheck
from portable.targets import families, parsing, table
from portable.targets.adapt import adapt
from portable.targets.families import Family
from portable.targets.gate import Gate
from portable.targets.release import Release
from portable.targets.target import Target


@host.step
def of_model(subject: Subject, rules: Target) -> FileCheck:
    """`rules` has the platforms and the allowed calls; its releases do not count."""
    as_it_is: list[Release] = []
    converted: list[Release] = []
    for family in families.every():
        direct = running(subject, rules, family) if is_loadable(subject, rules, family) else []
        rest = [release for release in table.releases(family.name) if release not in direct]
        as_it_is += direct
        converted += _after_convert(subject, rules, rest)
    # The nearest release tells what the caller must supply, or why the model runs nowhere.
    reached = as_it_is or converted or table.releases(families.NAMES[0])
    nearest = [release for release in reached if release.family == reached[0].family][-1]
    expand = not as_it_is and bool(converted)
    row = verdict.of_target(subject, aimed(rules, [nearest]), expand)
    notes = [note for note in row.notes if "portable convert" not in note]
    return replace(
        row,
        notes=notes,
        rewrites=[],
        commands=_example(subject, rules, converted) if row.ok else row.commands,
        runs_on=list(map(str, as_it_is)),
        runs_after_convert=list(map(str, converted)),
    )


def aimed(rules: Target, releases: Sequence[Release]) -> Target:
    """Return the target of some releases of one family, under these rules."""
    family = families.of(releases[0])
    target = parsing.of_releases(releases, f"{family.name}=={releases[-1].version}")
    return target._replace(
        platforms=rules.named_platforms or tuple(family.packages[family.name]),
        named_platforms=rules.named_platforms,
        allowed_calls=rules.allowed_calls,
        strict=rules.strict,
    )


def is_loadable(subject: Subject, rules: Target, family: Family) -> bool:
    return verdict.is_read_as_stored(subject, aimed(rules, table.releases(family.name)))


def running(subject: Subject, rules: Target, family: Family, expand: bool = False) -> list[Release]:
    """Return the releases of a family on which `check` passes the model."""
    releases = table.releases(family.name)
    if expand:
        return _after_convert(subject, rules, releases)
    if not is_loadable(subject, rules, family):
        return _passing(subject, rules, releases, Changes())
    gate = Gate(subject.model, aimed(rules, releases), subject.findings, as_stored=True)
    stopped = {release for some in gate.lacks().values() for release in some}
    return [release for release in releases if release not in stopped]


def _after_convert(subject: Subject, rules: Target, releases: Sequence[Release]) -> list[Release]:
    """One rewrite for all of them serves most, and the rest are tried by what they lack."""
    if subject.model.wrapper.format:  # The others would get a bare program, which is another model.
        releases = [r for r in releases if _takes_models(r)]
    if not releases:
        return []
    passing = _passing(subject, rules, releases, Changes())
    rest = [release for release in releases if release not in passing]
    passing += _passing(subject, rules, rest, Changes(expand=True))
    for alike in _by_lacks(subject, rules, [r for r in rest if r not in passing]):
        if len(alike) < len(rest):
            passing += _passing(subject, rules, alike, Changes(expand=True))
    return [release for release in releases if release in passing]


def _takes_models(release: Release) -> bool:
    family = families.of(release)
    return not family.wrapper or family.loads(family.wrapper, release)


def _passing(
    subject: Subject, rules: Target, releases: Sequence[Release], changes: Changes
) -> list[Release]:
    """Convert the programs once for all the releases, and fit the wrapper to each."""
    if not releases:
        return []
    try:
        prepared = subject.plan(aimed(rules, releases), changes).prepared
    except PortableError:
        return []
    stopped = {release for some in prepared.lacks.values() for release in some}
    on_wrapper = {
        r for k, some in prepared.lacks.items() if k.feature.kind == "wrapper" for r in some
    }
    passing = []
    for release in releases:
        if release in on_wrapper:
            target = aimed(rules, [release])
            model, _, faults = adapt(prepared.gate.model, target, subject.findings, expand=False)
            if not faults and not Gate(model, target, subject.findings).lacks():
                passing.append(release)
        elif release not in stopped:
            passing.append(release)
    return passing


def _by_lacks(subject: Subject, rules: Target, releases: Sequence[Release]) -> list[list[Release]]:
    if not releases:
        return []
    gate = Gate(subject.model, aimed(rules, releases), subject.findings)
    groups: dict[object, list[Release]] = {}
    for release in releases:
        lacks = gate.lacks([release])
        key = frozenset(lack.feature for lack in lacks if lack.feature.kind != "wrapper")
        groups.setdefault(key, []).append(release)
    return list(groups.values())


def _example(subject: Subject, rules: Target, converted: Sequence[Release]) -> list[str]:
    """Return the command for the newest release of the first family that needs one."""
    if not converted:
        return []
    release = [each for each in converted if each.family == converted[0].family][-1]
    plan = subject.best_plan(aimed(rules, [release]))
    return [] if isinstance(plan, PortableError) or plan.prepared.lacks else [plan.command]
