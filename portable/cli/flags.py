"""Flags that several commands share."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from portable.api.pipeline import Options

_WRITING = {
    "--allow-other-dialects": "let chlo, sdy and others ride along, from 1.11.0 on",
    "--strip-debuginfo": "leave out source locations",
    "--expand": "rewrite what the target lacks, where an equivalent exists",
    "--strip-shardings": "make a program for one device, without sharding annotations",
    "--compress-weights": "compress large constants (.shlo only)",
}
_PRINTING = {
    "--mlir-print-debuginfo": "print source locations",
    "--mlir-print-op-generic": "print the generic form",
    "--mlir-print-local-scope": "print locations and types in place, without aliases",
    "--allow-unregistered-dialect": "no effect: other dialects' generic ops are always read",
    "--split-input-file": "treat each part between `// -----` lines as a program",
}


def add_switches(parser: argparse.ArgumentParser, switches: dict[str, str]) -> None:
    for flag, help in switches.items():
        parser.add_argument(flag, action="store_true", help=help)


class EveryFormat:
    """Looked up on use, since listing the commands should not import every reader."""

    def __iter__(self) -> Iterator[str]:
        from portable.api.pipeline import FORMATS

        return iter(FORMATS)


def add_writing(parser: argparse.ArgumentParser, formats: Iterable[str]) -> None:
    help = "%(choices)s; XLA reads bytecode (default: by the output's suffix, else flatbuffer)"
    parser.add_argument("--format", choices=formats, metavar="FORMAT", help=help)
    add_switches(parser, _WRITING)


def writing_options(options: argparse.Namespace, implied_format: str | None) -> Options:
    """What the flags of `add_writing` and `--target` ask for."""
    from portable.api.pipeline import Options

    return Options(
        options.format or implied_format,
        None,
        options.allow_other_dialects,
        options.strip_debuginfo,
        options.expand,
        compress_weights=options.compress_weights,
        strip_shardings=options.strip_shardings,
    ).aimed("current" if options.target is None else options.target)


def add_input_and_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", nargs="?", default="-", help="a file, or - for a pipe (default)")
    help = "default: stdout; a .bc, .mlirbc or .shlo file gets that format"
    parser.add_argument("-o", dest="output", default="-", metavar="FILE", help=help)
    add_switches(parser, _PRINTING)
    help = "leave out the values of constants with more than N elements"
    parser.add_argument("--mlir-elide-elementsattrs-if-larger", type=count, metavar="N", help=help)


def count(spelled: str) -> int:
    if not (spelled.isascii() and spelled.isdigit()):
        raise argparse.ArgumentTypeError(f"expected a whole number, not {spelled!r}")
    return int(spelled)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_many_files(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files, folders, globs or URLs")
    add_workers(parser)


def add_workers(parser: argparse.ArgumentParser) -> None:
    workers = parser.add_mutually_exclusive_group()
    workers.add_argument("-j", "--jobs", type=count, help="local processes (default: all cores)")
    workers.add_argument("--scheduler", metavar="ADDRESS", help="work on this Dask cluster")
    add_json(parser)


def add_reports(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--junit", metavar="FILE", help="also write JUnit XML")
    parser.add_argument("--html", metavar="FILE", help="also write a page with a matrix of results")
    parser.add_argument("--github", action="store_true", help="also print GitHub annotations")
