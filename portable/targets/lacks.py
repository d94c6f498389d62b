"""Whether one release has one feature. The gate and `adapt` both ask here, so they agree."""

from typing import Literal, NamedTuple, TypeAlias, cast

from portable.targets.features import BARE, LAPACK, Feature
from portable.targets.release import FAILURES, Release
from portable.versions import Version

Problem: TypeAlias = Literal[
    # StableHLO's version
    "too-old",
    "no-version",
    "not-allowed",
    # The file and its wrapper
    "newer-format",
    "expired",
    "no-loader",
    "lost",
    "other-platform",
    "missing",
    # A survey's verdicts
    "unreadable",
    "uncompiled",
    "wrong",
    "crashes",
    "absent",
    "untried",
    "hazard",
    # Custom calls and kernels
    "unknown",
    "other-device",
    "unpromised",
    "uninitialised",
    "refused",
]
_MUST_BE_TRIED = ("op", "type", "dialect")


class Lack(NamedTuple):
    """One feature of a model that one release lacks."""

    feature: Feature
    problem: Problem
    platform: str = ""
    """It is empty if the problem is the same on all."""
    version: Version | None = None
    """The version of StableHLO that the feature needs."""
    detail: str = ""
    """What the model itself says, such as the expression of a size."""
    location: str = ""
    uses: int = 1


def of_feature(feature: Feature, release: Release, platform: str, is_bare: bool) -> Problem | None:
    """Judge anything but a custom call itself."""
    verdict = _verdict(feature, release, is_bare)
    if verdict == "unreadable":
        return "unreadable"
    if platform != release.platform:
        return None
    if verdict in FAILURES:
        return cast(Problem, verdict)
    is_general = feature.kind in _MUST_BE_TRIED and not feature.trait
    return "untried" if verdict is None and is_general else None


def of_call(
    call: Feature,
    release: Release,
    platform: str,
    is_bare: bool,
    *,
    owners: frozenset[str],
    is_allowed: bool,
) -> Problem | None:
    """Judge a custom call. `owners` are the platforms on which some release of the family has it.

    A user who allows a call supplies it, or initialises its library. That does not bring back a
    call that this release has retired, which `adapt` can still write in another form.
    """
    from portable.opset import library_calls

    verdict = release.call(call.key, platform)
    is_tried = platform == release.platform
    if verdict == "unreadable":
        return "unreadable"
    if verdict in ("runs", "promised") or (verdict == "registered" and is_tried):
        is_ready = is_allowed or not library_calls.needs_lapack(call.name)
        if is_ready or _verdict(LAPACK, release, is_bare) not in FAILURES:
            return None
        return "uninitialised"
    if platform in owners and (is_tried or verdict == "absent"):
        return cast(Problem, verdict or "absent")
    if is_allowed:
        return None
    if platform in owners or verdict == "registered":
        return "unpromised"
    return "other-device" if owners else "unknown"


def _verdict(feature: Feature, release: Release, is_bare: bool) -> str | None:
    verdict = release.features.get(feature.key)
    if is_bare and not feature.trait:
        return release.features.get(feature.having(BARE).key, verdict)
    return verdict
