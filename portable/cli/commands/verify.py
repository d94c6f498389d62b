"""`portable verify`: whether files are intact and valid."""

from __future__ import annotations

import argparse

from portable.cli import batches, flags, settings, streams
from portable.reports import verify


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_many_files(parser)


def run(options: argparse.Namespace) -> int:
    settings.fill(options)
    with batches.working(options) as executor:
        report = verify.verify(map(streams.source, options.paths), executor=executor)
    return batches.show(options, report, verify.sheet(report))
