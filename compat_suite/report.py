"""The results as a version-by-check matrix: in the terminal, as HTML and as JUnit XML."""

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Table
from rich.text import Text

from compat_suite import windows
from portable import versions
from portable.errors import Lines
from portable.reports.render import html, junit

_MARKS = {"pass": ("ok", "green"), "fail": ("FAIL", "bold red"), "skip": ("-", "dim")}
_SHOWN = 25


def _matrix(results):
    """The checks, the versions, and the result for each pair."""
    cells = {(r.check, r.version): r for r in results if r.version}
    return list(dict.fromkeys(c for c, _ in cells)), sorted({v for _, v in cells}), cells


def _windows():
    current = versions.CURRENT
    return [
        f"Backward, 6 months before {versions.RELEASE_DATE}: reads {windows.months_ago(6)} to "
        f"{current}. Forward, 1 month: writes {windows.months_ago(1)} to {current}.",
        f"Every version since {versions.MINIMUM} is kept, for reading and for writing.",
    ]


def _totals(results):
    verdicts = [result.verdict for result in results]
    counts = (verdicts.count(verdict) for verdict in ("pass", "fail", "skip"))
    return "{} checks passed, {} failed, {} had nothing to check.".format(*counts)


def _remark(result):
    if result.failures:
        return f"{len(result.failures):,} failed"
    return result.note or f"{result.count:,} checked"


def _heading(result):
    return f"{result.check}, {result.version}" if result.version else result.check


def show(results):
    console = Console(markup=False, highlight=False, emoji=False)
    checks, shown, cells = _matrix(results)
    table = Table(box=SIMPLE_HEAD, padding=0, show_edge=False)
    table.add_column("version")
    table.add_column("window")
    for check in checks:
        # Five letters of each word let the matrix fit 80 columns.
        table.add_column("\n".join(word[:5] for word in check.split()), justify="center")
    backward, forward = windows.months_ago(6), windows.months_ago(1)
    for version in shown:
        window = "1 mo" if version >= forward else "6 mo" if version >= backward else ""
        row = (cells.get((check, version)) for check in checks)
        table.add_row(str(version), window, *(Text(*_MARKS[r.verdict]) if r else "" for r in row))
    console.print(table, "")
    for result in results:
        if not result.version:
            mark, style = _MARKS[result.verdict]
            line = Text.assemble((f"{mark:5}", style), f"{result.check}: {_remark(result)}")
            console.print(line, soft_wrap=True)
    failures = [f"FAIL [{_heading(r)}] {failure}" for r in results for failure in r.failures]
    if len(failures) > _SHOWN:
        failures[_SHOWN:] = [f"and {len(failures) - _SHOWN:,} more, which --html lists"]
    console.print("\n".join(["", *failures, *_windows(), _totals(results)]), soft_wrap=True)


def as_html(results):
    checks, shown, cells = _matrix(results)
    rows = [
        (check, [html.Cell(r.verdict if (r := cells.get((check, v))) else "skip") for v in shown])
        for check in checks
    ]
    marked = [str(version) for version in shown if version >= windows.months_ago(6)]
    matrix = html.Matrix("check", list(map(str, shown)), rows, marked)
    others = [f"{_MARKS[r.verdict][0]:5}{r.check}: {_remark(r)}" for r in results if not r.version]
    details = [(f"Failed: {_heading(r)}", Lines(r.failures)) for r in results if r.failures]
    summary = [_totals(results), *_windows(), "The 6-month window is highlighted."]
    details.append(("Across versions", Lines(others)))
    return html.render("Compatibility suite", summary, matrix, details)


def as_junit(results):
    cases = [
        junit.Case(
            str(result.version or "all versions"),
            result.check,
            Lines(result.failures),
            (result.note or "nothing to check") if result.verdict == "skip" else "",
        )
        for result in results
    ]
    return junit.render("compat_suite", cases)
