"""`portable survey`: measure a runtime, and write a file that is a target."""

from __future__ import annotations

import argparse
import shlex

from portable.api.surveying import survey
from portable.cli import streams, terminal
from portable.targets.release import FAILURES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUT.json", help="the file to write, or - for a pipe")
    help = "the Python that has the runtime, and needs nothing of ours (default: this one)"
    parser.add_argument("--python", metavar="PATH", help=help)
    help = "jaxlib, tensorflow or iree, where several are installed (default: the first of them)"
    parser.add_argument("--runtime", metavar="NAME", help=help)


def run(options: argparse.Namespace) -> int:
    destination = streams.destination(options.output, binary=False)
    with terminal.showing_progress():
        found = survey(options.python, destination, runtime=options.runtime)
    if options.output != "-":
        verdicts = list(found["features"].values())
        failing = sum(verdict in FAILURES for verdict in verdicts)
        streams.print_lines(
            [
                f"{found['family']} {found['version']} on {found['platform']}, with StableHLO "
                f"{found['stablehlo']}: {len(verdicts) - failing} features work and {failing} fail",
                f"to use it: portable check MODEL --target {shlex.quote(options.output)}",
            ]
        )
    return 0
