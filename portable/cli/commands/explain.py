"""`portable explain`: an entry of the error catalogue."""

from __future__ import annotations

import argparse

from portable import catalogue
from portable.cli import streams
from portable.errors import PortableError, did_you_mean


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="without one, list them all")


def run(options: argparse.Namespace) -> int:
    entries = catalogue.entries()
    if options.code is None:
        streams.print_report("".join(f"{code:20}{e.summary}\n" for code, e in entries.items()))
        return 0
    code = options.code.lower().removeprefix("error").strip("[]:")
    if code not in entries:
        hint = did_you_mean(code, entries) or "`portable explain` lists the codes."
        raise PortableError("bad-option", f"there is no error code '{options.code}'", hint=hint)
    streams.print_report(entries[code].as_markdown())
    return 0
