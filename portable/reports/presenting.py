"""What a check's report says to people."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from portable import versions
from portable.reports.render.sheets import Row, Sheet
from portable.reports.verdicts import Blocker, CheckReport, FileCheck
from portable.versions import Version

if TYPE_CHECKING:
    from portable.reports.render import html


def sheet(report: CheckReport, runners: Sequence[Sequence[str]] = ()) -> Sheet:
    """`runners` has, for each file, the releases that run it."""
    rows, matrix = list(map(_row, report.files)), partial(_matrix, report)
    legend = "A tick means that a runtime of that version loads the file. The target is in blue."
    if versions.names_runtime(report.target):
        matrix = partial(_matrix_of_releases, report, runners)
        legend = "A tick means that the release runs the file. The target is in blue."
    title = "Compatibility check"
    return Sheet("check", report.target, _summary(report), rows, title, legend, matrix)


def _summary(report: CheckReport) -> str:
    first, last = report.versions[0], report.versions[-1]
    span = first if first == last else f"{first} to {last}"
    verb, named = "load", f"StableHLO {span}" + f" ({report.target})" * (report.target != span)
    if versions.names_runtime(report.target):  # More than StableHLO's version was judged.
        verb, named = "run", f"{report.target} (StableHLO {span})"
    passed, total = sum(file.ok for file in report.files), len(report.files)
    return (
        f"{passed:,} of {total:,} {f'file {verb}s' if total == 1 else f'files {verb}'} on {named}"
    )


def _row(file: FileCheck) -> Row:
    failures, given = [], ""
    for blocker in file.blockers:  # One command often removes them all.
        words, command = _describe(blocker), "".join(blocker.way_out.partition("`portable ")[1:])
        if command and command == given:
            words = f"{words.removesuffix(command)}the same command"
        failures.append((blocker.location, words))
        given = command
    outside = [f"outside the promise: {', '.join(file.outside_promise)}"]
    remarks = outside * bool(file.outside_promise) + file.notes
    return Row(file.path, file.ok, file.error, failures, remarks)


def _describe(blocker: Blocker) -> str:
    needs = " is in no version" * (blocker.kind == "unrepresentable")
    needs = f" needs {blocker.version}" if blocker.version else needs
    uses = f" ({blocker.count:,} uses)" if blocker.count > 1 else ""
    place = f" at {blocker.location}" if blocker.location else ""
    return f"{blocker.name}{needs}{place}{uses}: {blocker.way_out}"


def _matrix(report: CheckReport) -> html.Matrix:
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


def _matrix_of_releases(report: CheckReport, runners: Sequence[Sequence[str]]) -> html.Matrix:
    from portable.reports.render import html
    from portable.runtimes import table, targets

    runtimes = targets.parse(report.target)
    releases = table.of_package(runtimes.package)
    rows = [
        (file.path, [html.Cell("pass" if r.version in running else "fail") for r in releases])
        for file, running in zip(report.files, runners)
    ]
    return html.Matrix("Model", list(map(str, releases)), rows, list(map(str, runtimes.releases)))
