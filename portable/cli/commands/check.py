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
    _add_running(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="name every blocker")
    flags.add_reports(parser)
    flags.add_many_files(parser)
    parser.epilog = "Defaults come from [tool.portable] in the pyproject.toml nearest to a model."


def _add_running(parser: argparse.ArgumentParser) -> None:
    help = "also load and call each model on the target's releases, which uv installs"
    parser.add_argument("--run", action="store_true", help=help)
    help = "also load and call each model in this Python; it needs no target"
    parser.add_argument("--python", metavar="PATH", help=help)
    parser.add_argument("--inputs", metavar="NPZ", help="call it on these, not on made-up ones")
    help = "when a call counts as hung (default: 60, and one more for each MiB of the model)"
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help=help)


def run(options: argparse.Namespace) -> int:
    inputs = None
    if options.inputs is not None:
        from portable.cli.commands.run import read_arrays

        inputs = read_arrays(options.inputs)
    runner = checking.runner(options.run, options.python, inputs, options.timeout)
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
        return checking.with_runner(asked, runner)._replace(wants_matrix=bool(options.html))

    questions = [question(chosen.settings_of(file.source)) for file in chosen.scope.files]
    with batches.working(options) as executor:
        report = checking.answer(chosen.scope, questions, executor)
    targets = {str(target): target for asked in questions for target in asked.targets}
    sheet = presenting.sheet(report, list(targets.values()), options.verbose)
    return batches.show(options, report, sheet)
