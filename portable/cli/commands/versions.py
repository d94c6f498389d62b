"""`portable versions`: the tables of StableHLO's versions and of runtimes."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from typing import Any

from portable import versions
from portable.cli import flags, streams
from portable.targets import families, table
from portable.targets.release import FAILURES, Release


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_json(parser)


def run(options: argparse.Namespace) -> int:
    releases = [release for name in families.NAMES for release in table.releases(name)]
    if options.json:
        streams.print_json(_document(releases))
    else:
        streams.print_lines([*_version_lines(), "", *_release_lines(releases)])
    return 0


def _document(releases: Sequence[Release]) -> dict[str, Any]:
    rows = [
        {
            "version": str(version),
            "date": row.date,
            "exact_date": row.exact_date,
            "bytecode_format": row.bytecode_format,
            "adds": row.adds,
            "windows": [name for name, target in versions.WINDOWS.items() if target == version],
            **{
                name: [r.version for r in table.releases(name) if r.reads.opset == version]
                for name in families.NAMES
            },
        }
        for version, row in versions.ROWS.items()
    ]
    return {
        "minimum": str(versions.MINIMUM),
        "current": str(versions.CURRENT),
        "windows": {name: str(target) for name, target in versions.WINDOWS.items()},
        "versions": rows,
        "runtimes": [release.document for release in releases],
    }


def _version_lines() -> Iterator[str]:
    yield f"{'Version':9}{'Date':15}Adds"
    for version, row in versions.ROWS.items():
        date = row.date if row.exact_date else f"by {row.date}"
        yield f"{version!s:9}{date:15}{row.adds}".rstrip()
    yield ""
    yield "Windows: " + ", ".join(
        f"{name} = {version}" for name, version in versions.WINDOWS.items()
    )


def _release_lines(releases: Sequence[Release]) -> Iterator[str]:
    yield f"{'Runtime':20}{'StableHLO':11}{'Loads':23}Features that fail (--json names them)"
    for release in releases:
        family = families.of(release)
        loads = (
            f"{family.wrapper}, bytecode" if family.loads(family.wrapper, release) else "bytecode"
        )
        failing = sum(verdict in FAILURES for verdict in release.features.values())
        name = f"{release.family}=={release.version}"
        yield f"{name:20}{release.stablehlo!s:11}{loads:23}{failing} of {len(release.features)}"
