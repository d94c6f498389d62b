"""The families of runtimes. Each is a package here with a `FAMILY`, and its `releases.jsonl`."""

import importlib
from functools import cache

from portable.targets import table
from portable.targets.families.family import Family as Family
from portable.targets.release import VERSION_FAMILY, Release

NAMES = ("jaxlib", "tensorflow", "iree")


@cache
def named(name: str) -> Family:
    if name == VERSION_FAMILY:
        return Family()
    family: Family = importlib.import_module(f"{__name__}.{name}").FAMILY
    return family


def of(release: Release) -> Family:
    return named(release.family)


def every() -> list[Family]:
    return list(map(named, NAMES))


def by_package() -> dict[str, Family]:
    return {package: family for family in every() for package in family.packages}


def of_package(package: str) -> Family | None:
    """Return the family that users name so. Its own name imports no other family."""
    return named(package) if package in NAMES else by_package().get(package)


def platforms_of_call(key: str) -> frozenset[str]:
    """Return the platforms on which some release of any family has a custom call."""
    return frozenset[str]().union(*[table.platforms_of_call(name, key) for name in NAMES])


def is_compilers_own(key: str) -> bool:
    """Whether XLA replaces this custom call itself, so that it needs no library."""
    return table.releases(NAMES[0])[-1].runs(key)
