"""`portable check`: whether models will run on a target."""

from __future__ import annotations

import argparse

from portable.cli import batches, flags, settings, streams
from portable.errors import PortableError
from portable.reports import checking, presenting
from portable.reports.verdicts import Rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    help = "a version, a window such as 12-weeks, a range, or releases such as 'jaxlib>=0.6'"
    parser.add_argument("--target", help=help)
    parser.add_argument(
        "--expand", action=argparse.BooleanOptionalAction, help="judge programs once rewritten"
    )
    help = "fail a custom call that the runtime is not known to have"
    parser.add_argument("--strict", action=argparse.BooleanOptionalAction, help=help)
    help = "with --strict, a name or a glob that passes; may be repeated"
    parser.add_argument("--allow-custom-call", action="append", metavar="NAME", help=help)
    flags.add_reports(parser)
    flags.add_many_files(parser)
    parser.epilog = "Defaults come from [tool.portable] in the nearest pyproject.toml."


def run(options: argparse.Namespace) -> int:
    settings.fill(options)
    if options.target is None:
        raise PortableError("bad-option", "check needs --target, or `target` in [tool.portable]")
    paths = list(map(streams.source, options.paths))
    with batches.working(options) as executor:
        rules = Rules(
            bool(options.expand), bool(options.strict), (*(options.allow_custom_call or ()),)
        )
        report, runners = checking.run(paths, options.target, rules, executor, bool(options.html))
    return batches.show(options, report, presenting.sheet(report, runners))
