"""`portable verify`: whether files are intact and valid."""

from __future__ import annotations

import argparse

from portable.cli import batches, flags, selection
from portable.reports import verify


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_many_files(parser)


def run(options: argparse.Namespace) -> int:
    files = selection.Selection(options).scope.files
    with batches.working(options) as executor:
        report = verify.verify_files(files, executor)
    return batches.show(options, report, verify.sheet(report))
