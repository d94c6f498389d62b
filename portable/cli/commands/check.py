"""`portable check`: whether models will run on a target, or where they do."""

from __future__ import annotations

import argparse
import functools

from portable.cli import batches, flags, selection
from portable.cli.settings import Settings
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
    help = "also fail what would break a caller of the models in this git revision or folder"
    parser.add_argument("--against", metavar="BASELINE", help=help)
    help = "the paths are a commit's files: check only the models that it may have broken"
    parser.add_argument("--changed", action="store_true", help=help)
    parser.add_argument("-v", "--verbose", action="store_true", help="name every blocker")
    flags.add_reports(parser)
    flags.add_many_files(parser)
    parser.epilog = "Defaults come from [tool.portable] in the pyproject.toml nearest to a model."


def run(options: argparse.Namespace) -> int:
    chosen = selection.Selection(options)

    @functools.cache
    def question(own: Settings) -> checking.Question:
        asked = checking.question(
            own.target or None,
            bool(own.expand),
            bool(own.strict),
            own.allow_custom_call,
            own.platform or None,
        )
        return asked._replace(wants_matrix=bool(options.html))

    questions = [question(chosen.settings_of(file.source)) for file in chosen.scope.files]
    with batches.working(options) as executor:
        report = checking.run(chosen.scope, questions, executor)
    targets = {str(target): target for asked in questions for target in asked.targets}
    sheet = presenting.sheet(report, list(targets.values()), options.verbose)
    return batches.show(options, report, sheet)
