"""`portable versions`: the tables of StableHLO's versions and of runtimes."""

from __future__ import annotations

import argparse

from portable import versions
from portable.cli import flags, streams
from portable.runtimes import listing, table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_json(parser)


def run(options: argparse.Namespace) -> int:
    rows = [
        {
            "version": str(version),
            "date": row.date,
            "exact_date": row.exact_date,
            "bytecode_format": row.bytecode_format,
            "adds": row.adds,
            "windows": [name for name, target in versions.WINDOWS.items() if target == version],
            "jaxlib": _builds(version),
        }
        for version, row in versions.ROWS.items()
    ]
    if options.json:
        windows = {name: str(target) for name, target in versions.WINDOWS.items()}
        ends = {"minimum": str(versions.MINIMUM), "current": str(versions.CURRENT)}
        streams.print_json(
            {**ends, "windows": windows, "versions": rows, "runtimes": listing.rows()}
        )
        return 0
    lines = [f"{'Version':9}{'Date':15}Adds"]
    for version, row in versions.ROWS.items():
        date = row.date if row.exact_date else f"by {row.date}"
        lines.append(f"{version!s:9}{date:15}{row.adds}".rstrip())
    named = ", ".join(f"{name} = {target}" for name, target in versions.WINDOWS.items())
    streams.print_lines([*lines, "", f"Windows: {named}", "", *listing.lines()])
    return 0


def _builds(version: versions.Version) -> list[str]:
    return [r.version for r in table.of_package("jaxlib") if r.target.opset == version]
