"""A target: the releases and the platforms that a model must run on."""

from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from portable import versions
from portable.models import Member, Model
from portable.targets import families, lacks, table
from portable.targets.features import Feature
from portable.targets.release import Release
from portable.versions import Version


class Target(NamedTuple):
    releases: tuple[Release, ...]
    """All must run the model. Of a range of versions, only the oldest is here."""
    spelled: tuple[str, ...] = ()
    """As the user gave it; empty if they gave none."""
    version_rule: Literal["releases", "own", "lowest"] = "releases"
    """Which version of StableHLO is written: the oldest release's, the program's own, or the
    lowest that holds it."""
    versions: tuple[Version, ...] = ()
    """Those that it stands for, oldest first."""
    assumed: tuple[tuple[str, Release], ...] = ()
    """Each version that it names but that was not measured, and the release that stands in."""
    platforms: tuple[str, ...] = ()
    """If it is empty, each model is judged for its own."""
    named_platforms: tuple[str, ...] = ()
    """Those of them that the user named, and that the releases do not just imply."""
    allowed_calls: tuple[str, ...] = ()
    """Patterns of the custom calls that the user supplies."""
    strict: bool = False
    other_dialects: bool = False
    """Whether other dialects may ride along, as far as the releases take them."""

    def __str__(self) -> str:
        return " and ".join(self.spelled)

    @property
    def runtimes(self) -> tuple[Release, ...]:
        return tuple(release for release in self.releases if release.is_runtime)

    def by_family(self) -> dict[families.Family, list[Release]]:
        found: dict[families.Family, list[Release]] = {}
        for release in self.runtimes:
            found.setdefault(families.of(release), []).append(release)
        return found

    def oldest_version(self, member: Member) -> Version:
        """Return the version that a program is written for, unless it needs a newer one."""
        if self.version_rule == "releases":
            return min(release.reads for release in self.releases)
        if self.version_rule == "lowest":
            return versions.MINIMUM
        return _own_version(member) or versions.WINDOWS["1-month"]

    def for_model(self, model: Model) -> "Target":
        """Without a target, an artifact must still fit the version that it was written for."""
        if self.version_rule != "own":
            return self
        newest = max(_own_version(member) or versions.CURRENT for member in model.members)
        return self._replace(releases=(Release.of_version(newest),))

    def judges_features(self, release: Release) -> bool:
        """A plain version judges StableHLO alone, unless the user asks about custom calls."""
        return release.is_runtime or self.strict or bool(self.platforms)

    def problem(
        self, feature: Feature, release: Release, platform: str, is_bare: bool
    ) -> lacks.Problem | None:
        """Return why a release does not run a feature on a platform, if it does not."""
        is_call = feature.kind == "call" and not feature.trait
        if not release.is_runtime:
            return self._problem_anywhere(feature, platform) if is_call else None
        if not is_call:
            problem = lacks.of_feature(feature, release, platform, is_bare)
            return "hazard" if problem and feature in families.of(release).hazards else problem
        owners = table.platforms_of_call(release.family, feature.key)
        is_allowed = self._allows(feature.name)
        return lacks.of_call(
            feature, release, platform, is_bare, owners=owners, is_allowed=is_allowed
        )

    def _problem_anywhere(self, call: Feature, platform: str) -> lacks.Problem | None:
        owners = families.platforms_of_call(call.key)
        if self._allows(call.name):
            return None
        if not owners:
            return "unknown" if self.strict else None
        return "other-device" if self.platforms and platform not in owners else None

    def _allows(self, call: str) -> bool:
        # One call initialises both LAPACK and BLAS, so `lapack_*` stands for both.
        names = call, call.replace("blas_", "lapack_", 1) if call.startswith("blas_") else call
        return any(fnmatchcase(name, pattern) for name in names for pattern in self.allowed_calls)


def _own_version(member: Member) -> Version | None:
    own = member.stored.target
    return own if own and own.opset in versions.ROWS else None
