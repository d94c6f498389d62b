"""A report on many files as text, JUnit XML, GitHub annotations and HTML."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from portable.errors import Lines, printable
from portable.reports.problems import Problem
from portable.storage import links, places

if TYPE_CHECKING:
    from portable.reports.render import html


class Row(NamedTuple):
    path: str
    ok: bool
    error: Problem | None = None
    failures: Sequence[tuple[str, str]] = ()
    """Each has a location, which may be empty, and its words."""
    remarks: Sequence[str] = ()
    aside: str = ""
    """It follows the path."""

    def problems(self) -> list[tuple[str, str]]:
        refusal = [("", Lines(self.error.message.split("\n")))] if self.error else []
        return [*refusal, *self.failures]

    def details(self) -> list[str]:
        return [*(words for _, words in self.problems()), *self.remarks]


class Sheet(NamedTuple):
    command: str
    target: str
    summary: str
    rows: Sequence[Row]
    title: str = ""
    legend: str = ""
    matrix: Callable[[], html.Matrix] | None = None
    """Without one, the page has a single column."""


def as_text(sheet: Sheet) -> str:
    rows = (
        Lines([f"{'ok  ' if row.ok else 'FAIL'}  {row.path}{row.aside}", *row.details()], " " * 6)
        for row in sheet.rows
    )
    return f"{Lines([*rows, sheet.summary])}\n"


def as_junit(sheet: Sheet) -> str:
    from portable.reports.render import junit

    group = f"{sheet.command} {sheet.target}".strip()
    cases = []
    for row in sheet.rows:
        failure = Lines(words for _, words in row.problems())
        cases.append(junit.Case(group, row.path, failure, remarks=Lines(row.remarks)))
    return junit.render(f"portable {sheet.command}", cases)


def as_html(sheet: Sheet) -> str:
    from portable.reports.render import html

    verdicts = [(row.path, [html.Cell("pass" if row.ok else "fail")]) for row in sheet.rows]
    matrix = sheet.matrix() if sheet.matrix else html.Matrix("Model", [sheet.target], verdicts)
    details = [(row.path, Lines(lines)) for row in sheet.rows if (lines := row.details())]
    return html.render(
        sheet.title, filter(None, [f"{sheet.summary}.", sheet.legend]), matrix, details
    )


def as_annotations(sheet: Sheet, root: str | None = None) -> str:
    """Files are named from `root`, the top of their repository."""
    lines = []
    for row in sheet.rows:
        for location, words in row.problems():
            lines.append(_annotation("error", row.path, root, location, words))
        lines += [_annotation("notice", row.path, root, "", remark) for remark in row.remarks]
    return "".join(lines)


def _from_root(path: str, root: str | None) -> str:
    if root is None or places.is_url(path):
        return path
    entry, top = links.entry(path), places.real(root)
    return os.path.relpath(entry, top) if places.is_below(entry, top) else path


def _annotation(level: str, path: str, root: str | None, location: str, message: str) -> str:
    properties = {"file": _from_root(path, root).replace(os.sep, "/")}
    if match := re.fullmatch(rf"{re.escape(path)}:(\d+):(\d+)", location):
        properties.update(line=match[1], col=match[2])
    spelled = ",".join(f"{key}={_escape(value, ':,')}" for key, value in properties.items())
    return f"::{level} {spelled}::{_escape(message)}\n"


def _escape(text: str, also: str = "") -> str:
    return "".join(f"%{ord(c):02X}" if c in f"%\n{also}" else c for c in printable(text))
