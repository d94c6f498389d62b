"""`portable check`: whether models will run on a target, or where they do."""

from __future__ import annotations

import argparse

from portable.cli import batches, flags, settings, streams
from portable.reports.check import checking, presenting


def add_arguments(parser: argparse.ArgumentParser) -> None:
    help = (
        "releases such as 'jaxlib>=0.6', a survey's file, or a version of StableHLO such as 1.8 or "
        "12-weeks; may be repeated (default: say where each model runs)"
    )
    parser.add_argument("--target", action="append", help=help)
    flags.add_consumer(parser)
    help = "judge each model as convert --expand would write it"
    parser.add_argument("--expand", action=argparse.BooleanOptionalAction, help=help)
    help = "also fail a device's custom call that the release does not promise"
    parser.add_argument("--strict", action=argparse.BooleanOptionalAction, help=help)
    parser.add_argument("-v", "--verbose", action="store_true", help="name every blocker")
    flags.add_reports(parser)
    flags.add_many_files(parser)
    parser.epilog = "Defaults come from [tool.portable] in the nearest pyproject.toml."


def run(options: argparse.Namespace) -> int:
    settings.fill(options)
    asked = checking.question(
        options.target, options.expand, options.strict, options.allow_custom_call, options.platform
    )._replace(wants_matrix=bool(options.html))
    paths = list(map(streams.source, options.paths))
    with batches.working(options) as executor:
        report = checking.run(paths, asked, executor)
    return batches.show(options, report, presenting.sheet(report, asked.targets, options.verbose))
