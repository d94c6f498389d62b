"""`portable`: the table of its commands."""

from __future__ import annotations

import argparse
import importlib
from collections.abc import Collection, Sequence

from portable.cli import process
from portable.errors import PortableError, did_you_mean

COMMANDS = {
    "convert": "change a model's format or target",
    "check": "say whether models will run on a runtime",
    "refine": "give a symbolic-shape model static shapes",
    "run": "run a model in the reference interpreter",
    "inspect": "say what a file is and holds",
    "diff": "say whether two files are the same model",
    "verify": "say whether files are intact and valid",
    "survey": "measure your own runtime, to use as a target",
    "versions": "list StableHLO's versions and the runtimes",
    "explain": "explain an error code",
}


def main(arguments: Sequence[str] | None = None) -> int:
    return process.run(_dispatch, arguments)


def _dispatch(arguments: Sequence[str]) -> int:
    options = _parse(arguments)
    try:
        return int(options.job(options))
    except PortableError as error:
        if getattr(options, "json", False):
            from portable.cli import streams

            streams.print_json_error(error)
        raise


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    options, rest = make_parser(arguments[:1]).parse_known_args(arguments)
    flagged = [argument for argument in rest if argument.startswith("-") and argument != "-"]
    if "paths" in options and not flagged:
        options.paths += rest  # argparse takes only those that no flag parts.
    elif rest:
        unexpected = (flagged or rest)[0]
        hint = did_you_mean(unexpected.partition("=")[0], options.parser._option_string_actions)
        options.parser.error(f"unexpected argument {unexpected}. {hint}".strip())
    return options


def make_parser(wanted: Collection[str] = COMMANDS) -> process.Parser:
    """Only the `wanted` commands are imported and get their arguments, since start-up counts."""
    parser = process.Parser(
        prog="portable",
        description="Take a StableHLO model to the runtime that has to run it.",
        epilog="Each command exits with 0, with 1 for a refusal, or with 2 for wrong usage.",
    )
    parser.add_version()
    parser.set_defaults(parser=parser)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, help in COMMANDS.items():
        command = commands.add_parser(name, help=help, description=f"{help[0].upper()}{help[1:]}.")
        if name in wanted:
            module = importlib.import_module(f"portable.cli.commands.{name}")
            command.set_defaults(job=module.run, parser=command)
            module.add_arguments(command)
    return parser
