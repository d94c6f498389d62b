"""Flags that several commands share."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from portable.api.options import Printing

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


def add_writing(parser: argparse.ArgumentParser, formats: Iterable[str]) -> None:
    help = "%(choices)s; XLA reads bytecode (default: by the output's suffix and the target)"
    parser.add_argument("--format", choices=formats, metavar="FORMAT", help=help)
    add_switches(parser, _WRITING)


def add_consumer(parser: argparse.ArgumentParser) -> None:
    """Add what `check` and `convert` know of a runtime beside its releases."""
    help = "the device that it must run on: cpu, cuda, rocm or tpu; may be repeated"
    parser.add_argument("--platform", action="append", metavar="NAME", help=help)
    help = "a custom call that you supply or initialize, as a name or a glob; may be repeated"
    parser.add_argument("--allow-custom-call", action="append", metavar="NAME", help=help)


def writing_keywords(options: argparse.Namespace) -> dict[str, Any]:
    """Return the switches of `add_writing` as keywords of `api.options.of`."""
    names = (flag.removeprefix("--").replace("-", "_") for flag in _WRITING)
    return {name: getattr(options, name) for name in names}


def printing(options: argparse.Namespace) -> Printing:
    """Return what the flags of `add_input_and_output` ask for."""
    from portable.api.options import Printing

    return Printing(
        generic=options.mlir_print_op_generic,
        debug_info=options.mlir_print_debuginfo,
        aliases=not options.mlir_print_local_scope,
        most_elements=options.mlir_elide_elementsattrs_if_larger,
    )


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
