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
from portable.storage.places import without_secrets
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
    workers = _cluster(options.scheduler) if options.scheduler else Pool(jobs)
    with workers as executor, terminal.showing_progress():
        yield cast("Executor", executor) if options.scheduler or jobs > 1 else None


def show(options: argparse.Namespace, report: Any, sheet: sheets.Sheet) -> int:
    """Gives the exit code."""
    for flag, render in _FILES.items():
        if name := getattr(options, flag, None):
            results.check_destination(f"--{flag}", name)  # The work may have put a model there.
            streams.write_text(name, render(sheet))
    annotations = sheets.as_annotations(sheet) if getattr(options, "github", False) else ""
    if options.json:
        streams.print_json(report)
    if not _stdout_is_taken(options):
        streams.print_report(sheets.as_text(sheet) + annotations)
    elif annotations:  # The runner reads stderr too.
        process.tell(annotations.removesuffix("\n"))
    return int(not report.ok)


def _stdout_is_taken(options: argparse.Namespace) -> bool:
    """Each document needs a place of its own."""
    taken = {"-": "json"} if options.json else {}
    for flag in _FILES:
        if (name := getattr(options, flag, None)) and name != os.devnull:
            place = "-" if name == "/dev/stdout" else os.path.normpath(name)
            if taken.setdefault(place, flag) != flag:
                raise PortableError(
                    "bad-option", f"--{taken[place]} and --{flag} write to one place"
                )
    return "-" in taken


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        hint = "Install this package with its `cluster` extra."
        raise PortableError("missing-dependency", "--scheduler needs Dask", hint=hint) from None
    name = without_secrets(address)
    try:
        client = Client(address, timeout="10s")
    except (OSError, ValueError) as error:
        reason = without_secrets(f"cannot reach the scheduler: {error}")
        raise PortableError("io", reason, name) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise PortableError("io", "the cluster has no workers", name) from None
        yield client.get_executor(pure=False)
