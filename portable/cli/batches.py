"""What the commands on many files share: their workers, and where their reports go."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast

from portable.cli import process, results, streams, terminal
from portable.errors import PortableError
from portable.reports.render import sheets
from portable.storage import cluster
from portable.storage.pool import Pool

if TYPE_CHECKING:
    from concurrent.futures import Executor

_FILES = {"junit": sheets.as_junit, "html": sheets.as_html}


@contextmanager
def working(options: argparse.Namespace) -> Iterator[Executor | None]:
    """A report that has no place to go is refused before the work."""
    _stdout_is_taken(options)
    for flag in _FILES:
        results.check_destination(f"--{flag}", getattr(options, flag, None))
    jobs = options.jobs or os.cpu_count() or 1
    workers = cluster.connected(options.scheduler) if options.scheduler else Pool(jobs)
    with workers as executor, terminal.showing_progress():
        yield cast("Executor", executor) if options.scheduler or jobs > 1 else None


def show(options: argparse.Namespace, report: Any, sheet: sheets.Sheet) -> int:
    """Write the report in every form that is asked for, and return the exit code."""
    for flag, render in _FILES.items():
        if name := getattr(options, flag, None):
            results.check_destination(f"--{flag}", name)  # The work may have put a model there.
            streams.write_text(name, render(sheet))
    annotations = ""
    if getattr(options, "github", False):
        annotations = sheets.as_annotations(sheet, _repository_root())
    if options.json:
        streams.print_json(report)
    if not _stdout_is_taken(options):
        streams.print_report(sheets.as_text(sheet) + annotations)
    elif annotations:  # The runner reads stderr too.
        process.tell(annotations.removesuffix("\n"))
    return int(not report.ok)


def _repository_root() -> str | None:
    """GitHub finds an annotation's file from there. Without git, a checkout has no .git."""
    from portable.storage import git

    return git.root_of(os.curdir) or os.environ.get("GITHUB_WORKSPACE")


def _stdout_is_taken(options: argparse.Namespace) -> bool:
    """Each document needs a place of its own."""
    taken = {"-": "json"} if options.json else {}
    for flag in _FILES:
        name = getattr(options, flag, None)
        if name and name != os.devnull:
            place = "-" if name in ("-", "/dev/stdout") else os.path.realpath(name)
            if taken.setdefault(place, flag) != flag:
                reason = f"--{taken[place]} and --{flag} write to one place"
                raise PortableError("bad-option", reason)
    return "-" in taken
