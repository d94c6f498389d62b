"""Survey real releases, and write their lines of the table.

    python -m tools.survey [-v] [--fresh] [--new] [FAMILY | FAMILY==X.Y.Z]...

Without names it surveys every release in the table again. Answers are remembered, so a second run
asks only new probes and new releases.
"""

import argparse
import sys
from pathlib import Path

from packaging.version import Version

from portable.targets import families, table
from portable.targets.survey import measuring
from tools.trials import Remembering
from tools.upstream import index


def listed(family):
    read_again = table.releases.__wrapped__
    releases = read_again(family) if Path(table.path(family)).exists() else ()
    return {Version(release.version): release for release in releases}


def versions_of(name, wants_new):
    """Give what a name stands for. Of the new releases of a series, the latest will do."""
    family, _, version = name.partition("==")
    if version:
        return [Version(version)]
    known = list(listed(family))
    if not wants_new:
        return known
    digits = families.named(family).significant_digits
    latest = {number.release[:digits]: number for number in index.releases(family)}
    return [number for number in latest.values() if number > known[-1]]


def survey(family, version, fresh, verbose):
    with Remembering(f"{family}=={version}", measuring.DEVICES, "answers", fresh) as session:
        measurement = measuring.Measurement(session.family, session)
        release = measurement.release()
    rows = listed(family) | {Version(release.version): release}
    lines = table.lines(rows[number] for number in sorted(rows))
    Path(table.path(family)).write_text("".join(lines), encoding="utf-8")
    failures = [fate for fate in measurement.fates if fate.verdict != "runs"]
    print(f"{release}: StableHLO {release.stablehlo}, {len(failures)} probes fail", flush=True)
    for fate in failures if verbose else ():
        print(f"  {fate.name}: {fate.verdict}: {' '.join(fate.reason.split())}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=families.NAMES)
    parser.add_argument("--new", action="store_true", help="only those newer than the table")
    parser.add_argument("--fresh", action="store_true", help="forget the answers, for a new driver")
    parser.add_argument("-v", "--verbose", action="store_true", help="say why each probe fails")
    arguments = parser.parse_args()
    for name in arguments.names:
        for version in versions_of(name, arguments.new):
            survey(name.partition("==")[0], version, arguments.fresh, arguments.verbose)


if __name__ == "__main__":
    sys.exit(main())
