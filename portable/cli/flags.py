"""Flags that several commands share."""

from __future__ import annotations

import argparse

_WRITING = {
    "--allow-other-dialects": "let chlo, sdy and others ride along, from 1.11.0 on",
    "--strip-debuginfo": "leave out source locations",
    "--expand": "rewrite what is too new for the target, where an older equivalent exists",
    "--compress-weights": "compress large constants (.shlo only)",
}
_PRINTING = {
    "--mlir-print-debuginfo": "print source locations",
    "--mlir-print-op-generic": "print the generic form",
    "--split-input-file": "treat each part between `// -----` lines as a program",
}


def _add_switches(parser: argparse.ArgumentParser, switches: dict[str, str]) -> None:
    for flag, help in switches.items():
        parser.add_argument(flag, action="store_true", help=help)


def add_writing(parser: argparse.ArgumentParser, formats: tuple[str, ...]) -> None:
    help = "XLA reads bytecode (default: by the output's suffix, else flatbuffer)"
    parser.add_argument("--format", choices=formats, help=help)
    _add_switches(parser, _WRITING)


def add_input_and_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", nargs="?", default="-", help="a file, or - for a pipe (default)")
    parser.add_argument("-o", dest="output", default="-", metavar="FILE", help="default: stdout")
    _add_switches(parser, _PRINTING)
