"""`portable diff`: whether two files are the same model."""

from __future__ import annotations

import argparse
import contextlib
import sys

from portable.cli import flags, streams, terminal
from portable.reports.diff import comparison


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A")
    parser.add_argument("b", metavar="B")
    parser.add_argument("--run", action="store_true", help="judge by results in the interpreter")
    parser.add_argument("--seed", type=flags.count, default=0, help="for the inputs of --run")
    parser.add_argument("--inputs", metavar="NPZ", help="run on these, instead of made-up ones")
    flags.add_json(parser)


def run(options: argparse.Namespace) -> int:
    # What a program prints is no part of the report.
    with terminal.showing_progress(), contextlib.redirect_stdout(sys.stderr):
        a, b = streams.source(options.a), streams.source(options.b)
        inputs = None
        if options.inputs is not None:
            from portable.cli.commands.run import read_arrays

            inputs = read_arrays(options.inputs)
        found = comparison.diff(a, b, run=options.run, seed=options.seed, inputs=inputs)
    if options.json:
        streams.print_json(found)
    else:
        streams.print_lines(_lines(found))
    passes = found.same if found.same_results is None else found.same_results
    return 0 if passes else 1


def _lines(found: comparison.Difference) -> list[str]:
    lines = [line for entry in found.differences for line in entry.split("\n")]
    lines += found.notes
    if found.same_results is None and found.doubts:
        return [*lines, *found.doubts, "cannot tell whether the programs are the same"]
    lines.append("the same program" if found.same else "the programs differ")
    if found.same_results is None:
        return lines
    lines += [*found.results, *found.doubts]
    if found.doubts:
        advice = "give --inputs that reach what differs, or look at it above"
        return [*lines, f"cannot tell whether the results agree: {advice}"]
    return [*lines, "the results agree" if found.same_results else "the results differ"]
