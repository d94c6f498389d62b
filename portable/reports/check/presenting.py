"""What a check's report says to people: the verdict, the causes, and the way out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from portable import versions
from portable.reports.check.report import CheckReport, FileCheck
from portable.reports.render.sheets import Row, Sheet
from portable.targets import families, table
from portable.targets.release import Release
from portable.targets.target import Target
from portable.versions import Version

if TYPE_CHECKING:
    from portable.reports.render import html

_MOST_CHANGES = 8


def sheet(report: CheckReport, targets: Sequence[Target], verbose: bool = False) -> Sheet:
    runtimes = [release for target in targets for release in target.runtimes]
    is_about_versions = bool(targets) and not runtimes
    if is_about_versions:
        matrix = partial(_matrix_of_versions, report)
        legend = "A tick means that a runtime of that version loads the file."
    else:
        matrix = partial(_matrix_of_releases, report, runtimes)
        legend = "A tick means that the release runs the file."
    if not targets and any(file.against for file in report.files):
        matrix = partial(_matrix_of_baselines, report)
        legend = "A tick means that the model does all that it did."
    if targets:
        legend += " The target is in blue."
    rows = [_row(file, verbose, names_target=not report.target) for file in report.files]
    summary = _summary(report, is_about_versions)
    return Sheet("check", report.target or "", summary, rows, "Compatibility check", legend, matrix)


def _summary(report: CheckReport, is_about_versions: bool) -> str:
    passed, total = sum(file.ok for file in report.files), len(report.files)
    if total == 0:
        return "no model has changed"
    subject = "file" if total == 1 else "files"
    baselines = dict.fromkeys(file.against for file in report.files if file.against)
    if baselines or any(file.checked_on != report.target for file in report.files):
        words = [f"{passed:,} of {total:,} {subject} passed"]
        if report.target:
            words.append(f"for {report.target}")
        if baselines:
            words.append(f"against {', '.join(baselines)}")
        return " ".join(words)
    verb, place = "run", f"on {report.target}" if report.target else "somewhere"
    if is_about_versions:
        first, last = report.versions[0], report.versions[-1]
        span = first if first == last else f"{first} to {last}"
        verb, place = "load", f"on StableHLO {span}"
        if not span.startswith(f"{report.target}.") and report.target != span:
            place += f" ({report.target})"
    if total == 1:
        verb += "s"
    return f"{passed:,} of {total:,} {subject} {verb} {place}"


def _row(file: FileCheck, verbose: bool, names_target: bool) -> Row:
    remarks = [*_reach(file), *file.notes]
    if verbose:
        remarks += [f"expand rewrites {rewrite}" for rewrite in file.rewrites]
        remarks += [f"outside StableHLO's promise: {name}" for name in file.outside_promise]
    failures = list(_failures(file, verbose)) if file.blockers else []
    aside = _platforms(file)
    if names_target and file.checked_on:
        aside = f"  (target {file.checked_on}){aside}"
    if file.baseline == "unchanged":
        aside += "  (unchanged)"
    return Row(file.path, file.ok, file.error, failures, remarks, aside)


def _platforms(file: FileCheck) -> str:
    if file.ran_on and not any(blocker.kind == "run" for blocker in file.blockers):
        return f"  (ran on {' and '.join(file.ran_on)})"
    if not file.ok or not file.platforms:
        return ""
    caveat = ""
    if file.untried_platforms == file.platforms:
        caveat = ", judged but never tried"
    elif file.untried_platforms:
        caveat = f"; {', '.join(file.untried_platforms)} judged but never tried"
    return f"  (for {', '.join(file.platforms)}{caveat})"


def _failures(file: FileCheck, verbose: bool) -> Iterator[tuple[str, str]]:
    from portable.targets import wording

    for blocker in file.blockers:
        if blocker.kind == "run":
            yield "", blocker.name
            if blocker.way_out:
                yield "", f"  {blocker.way_out}"
    breaking = [blocker for blocker in file.blockers if blocker.kind == "interface"]
    for way_out, alike in groupby(breaking, lambda blocker: blocker.way_out):
        names = [blocker.name for blocker in alike]
        if not verbose and len(names) > _MOST_CHANGES:
            names[_MOST_CHANGES:] = [f"and {len(names) - _MOST_CHANGES} more, which -v names"]
        yield from (("", line) for line in (*names, f"  {way_out}"))
    lacking = [blocker for blocker in file.blockers if blocker.kind not in ("interface", "run")]
    for group in wording.grouped(lacking, by_releases=verbose):
        location, way_out = group[0].location, group[0].way_out
        lines = wording.details(group) if verbose else [wording.cause(group)]
        yield from ((location, line) for line in lines)
        if way_out not in file.commands:
            yield location, f"  {way_out}"
    for command in file.commands:
        yield "", f"to mend it: {command}"


def _reach(file: FileCheck) -> Iterator[str]:
    if file.runs_after_convert is None or not file.ok:
        return
    from portable.targets import wording

    reached = [*(file.runs_on or ()), *file.runs_after_convert]
    rest = [name for name in families.NAMES if not any(r.startswith(name) for r in reached)]
    for label, releases in (("as it is", file.runs_on), ("after convert", file.runs_after_convert)):
        for number, span in enumerate((wording.spans(releases or ()) or "nowhere").split("; ")):
            yield f"{'' if number else label:15}{span}"
    for command in file.commands:
        yield f"{'for example':15}{command}"
    if rest:
        yield f"{'not on':15}{', '.join(rest)}; --target {rest[0]} says why"


def _matrix_of_baselines(report: CheckReport) -> html.Matrix:
    from portable.reports.render import html

    rows = [
        (file.path, [html.Cell("pass" if file.ok else "fail", file.baseline or "")])
        for file in report.files
    ]
    return html.Matrix("Model", ["Against the baseline"], rows)


def _matrix_of_versions(report: CheckReport) -> html.Matrix:
    from portable.reports.render import html

    def label(version: Version) -> str:
        return f"{version.major}.{version.minor}"

    def cells(file: FileCheck) -> list[html.Cell]:
        first = Version.parse(file.loads_from) if file.loads_from else None
        return [html.Cell("pass" if first and v >= first else "fail") for v in versions.VERSIONS]

    return html.Matrix(
        "Model",
        list(map(label, versions.VERSIONS)),
        [(file.path, cells(file)) for file in report.files],
        [label(Version.parse(version)) for version in report.versions],
    )


def _matrix_of_releases(report: CheckReport, marked: Sequence[Release]) -> html.Matrix:
    from portable.reports.render import html

    names = dict.fromkeys(release.family for release in marked) or families.NAMES
    columns = [str(release) for name in names for release in table.releases(name)]

    def cell(file: FileCheck, release: str) -> html.Cell:
        if release in (file.runs_after_convert or ()):
            return html.Cell("skip", "convert")
        return html.Cell("pass" if release in (file.runs_on or ()) else "fail")

    rows = [(file.path, [cell(file, column) for column in columns]) for file in report.files]
    return html.Matrix("Model", columns, rows, list(map(str, marked)))
