"""From what a user types to a target."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from portable import versions
from portable.errors import PortableError, did_you_mean
from portable.targets import families, table
from portable.targets.release import PLATFORMS, Release
from portable.targets.target import Target

Spelled: TypeAlias = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
Names: TypeAlias = str | Iterable[str] | None

_REQUIREMENT = re.compile(r"([A-Za-z][\w.-]*)\s*(?:\[([^\]]*)\])?\s*([<>=!~].*)?", re.DOTALL)


def parse(
    spelled: Spelled | None,
    *,
    platform: Names = None,
    allow_custom_calls: Names = None,
    strict: bool = False,
    allow_other_dialects: bool = False,
) -> Target:
    """Return the target that has every release that is named. None keeps a model's own version."""
    if spelled is None:
        target = Target((Release.of_version(versions.CURRENT),), version_rule="own")
    else:
        target = joined(list(map(_parse_one, listed(spelled))))
    named_platforms = _platforms(platform, target)
    return target._replace(
        platforms=named_platforms or target.platforms,
        named_platforms=named_platforms,
        allowed_calls=names(allow_custom_calls, "allow_custom_calls takes names or globs"),
        strict=bool(strict),
        other_dialects=bool(allow_other_dialects) or bool(target.runtimes),
    )


def listed(spelled: Spelled) -> list[str]:
    """Return each of the targets that are given."""
    items = list(spelled) if isinstance(spelled, list | tuple) else [spelled]
    if not items or not all(isinstance(item, str | os.PathLike) for item in items):
        raise bad_target(f"a target is a string or a list of them, not {spelled!r}")
    return list(dict.fromkeys(os.fspath(item).strip() for item in items))  # type: ignore[arg-type]


def names(given: Names, wanted: str) -> tuple[str, ...]:
    """Return one name or several as a tuple. `wanted` says what they should have been."""
    if given is None:
        return ()
    items = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    if not all(isinstance(item, str) for item in items):
        raise PortableError("bad-option", f"{wanted}, not {given!r}")
    return items


def joined(targets: Sequence[Target]) -> Target:
    """Return the target that holds where all of these do."""
    if len(targets) == 1:
        return targets[0]
    is_lowest = any(target.version_rule == "lowest" for target in targets)
    releases = dict.fromkeys(release for target in targets for release in target.releases)
    # A target that implies no platform leaves each model its own, which the others must not narrow.
    are_implied = all(target.platforms for target in targets if target.runtimes)
    platforms = [name for target in targets for name in target.platforms] if are_implied else []
    return targets[0]._replace(
        releases=tuple(sorted(releases, key=lambda release: (release.family, release.number))),
        spelled=tuple(name for target in targets for name in target.spelled),
        version_rule="lowest" if is_lowest else "releases",
        versions=tuple(sorted({version for target in targets for version in target.versions})),
        assumed=tuple(pair for target in targets for pair in target.assumed),
        platforms=tuple(dict.fromkeys(platforms)) or targets[0].named_platforms,
        other_dialects=any(target.other_dialects for target in targets),
    )


def of_releases(releases: Sequence[Release], spelled: str) -> Target:
    read = tuple(sorted({release.reads.opset for release in releases}))
    return Target(tuple(releases), (spelled,), versions=read, other_dialects=True)


def bad_target(reason: str, hint: str = "") -> PortableError:
    examples = (
        "A target names releases, as in jaxlib==0.6.2, 'tensorflow>=2.16' or iree==3.7; a survey's "
        f"file; or a version of StableHLO from {versions.MINIMUM} to {versions.CURRENT}, as in "
        "1.8, 12-weeks or '>=1.8,<1.14'."
    )
    return PortableError("bad-target", reason, hint=hint or examples)


def _parse_one(spelled: str) -> Target:
    if spelled.lower().endswith(".json"):
        from portable.targets.survey import file

        release = file.read(spelled)
        return of_releases([release], spelled)._replace(platforms=(release.platform,))
    if spelled.startswith(tuple("<>=!~")):
        from portable.targets import ranges

        found = ranges.of_versions(spelled)
        return Target((Release.of_version(found[0]),), (spelled,), versions=found)
    requirement = _REQUIREMENT.fullmatch(spelled)
    if requirement and spelled not in ("current", "minimum", "lowest"):
        return _of_requirement(spelled, *requirement.groups(""))
    version = versions.parse_target(spelled)
    if version is None:
        return Target((Release.of_version(versions.CURRENT),), (spelled,), "lowest")
    return Target((Release.of_version(version),), (spelled,), versions=(version.opset,))


def _of_requirement(spelled: str, package: str, extras: str, specifiers: str) -> Target:
    if not specifiers and os.path.isfile(spelled) and spelled not in families.by_package():
        raise bad_target(f"the file {spelled} is no target", "A survey's name ends in .json.")
    package = re.sub(r"[-_.]+", "-", package.lower())
    family = families.of_package(package)
    if family is None:
        known = [*families.by_package(), "current", "minimum", "lowest"]
        raise bad_target(f"{spelled!r} is no target", did_you_mean(package, known))
    releases, assumed = _releases(family, spelled, specifiers)
    implied = [*family.packages[package], *_platforms_of_extras(spelled, extras)]
    target = of_releases(releases, spelled)
    return target._replace(assumed=tuple(assumed), platforms=tuple(dict.fromkeys(implied)))


def _releases(
    family: families.Family, spelled: str, specifiers: str
) -> tuple[Sequence[Release], Sequence[tuple[str, Release]]]:
    """One release of the table is found without `packaging`, which is slow to import."""
    measured = table.releases(family.name)
    if not specifiers:
        return measured, []
    for release in measured:
        if specifiers == f"=={release.version}":
            return [release], []
    from portable.targets import ranges

    return ranges.of_releases(family, spelled, specifiers)


def _platforms_of_extras(spelled: str, extras: str) -> list[str]:
    """`jax[cuda12]` and `tensorflow[and-cuda]` are how their own instructions name a platform."""
    found = []
    for extra in filter(None, map(str.strip, extras.lower().split(","))):
        named = [platform for platform in PLATFORMS if platform in extra]
        if not named:
            hint = "Leave out the brackets, and name the device with --platform."
            raise bad_target(f"the extra [{extra}] in {spelled} names no platform", hint)
        found += named
    return found


def _platforms(given: Names, target: Target) -> tuple[str, ...]:
    wanted = names(given, "platform takes a name or a list of names")
    found = [name.strip().lower() for each in wanted for name in each.split(",")]
    known = dict.fromkeys([*PLATFORMS, *(release.platform for release in target.runtimes)])
    for name in found:
        if name not in known:
            hint = "A GPU is cuda or rocm." if name == "gpu" else did_you_mean(name, known)
            reason = f"the platform is one of {', '.join(known)}, not {name!r}"
            raise PortableError("bad-option", reason, hint=hint)
        if target.platforms and name not in target.platforms:
            reason = f"{target} runs on {', '.join(target.platforms)}, and not on {name}"
            raise PortableError("bad-option", reason, hint="Leave out --platform (platform=).")
    return tuple(dict.fromkeys(found))
