"""One build of a runtime, as data. docs/surveys.md specifies the document that holds it."""

import re
from collections.abc import Mapping
from typing import Any, Final, Literal, TypeAlias

from portable import versions
from portable.versions import Version

Verdict: TypeAlias = Literal[
    "runs",  # It was tried and gave the right results.
    "registered",  # The build has a kernel of this name for the platform.
    "promised",  # The release lists this custom call as stable on a platform that was not tried.
    "absent",  # The build has no kernel of this name for the platform.
    "unreadable",  # It fails before the back end, and so on every platform.
    "uncompiled",  # The back end that was tried refuses it.
    "wrong",  # It gives wrong numbers.
    "crashes",  # It ends or hangs the process.
]
FAILURES = frozenset({"absent", "unreadable", "uncompiled", "wrong", "crashes"})
PLATFORMS = ("cpu", "cuda", "rocm", "tpu")
VERSION_FAMILY = "stablehlo"
"""The family of releases that have only an op set."""


class Release:
    """All that one build accepts. A feature that it does not mention was never tried on it."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        self.document: Final = document
        self.family: Final[str] = document["family"]
        self.version: Final[str] = document["version"]
        self.stablehlo: Final = Version.parse(document["stablehlo"])
        self.platform: Final[str] = document.get("platform", "")
        """The one on which the features were tried."""
        self.features: Final[Mapping[str, Verdict]] = document.get("features", {})
        """The verdict for each feature's key."""
        self.devices: Final[Mapping[str, Mapping[str, Verdict]]] = document.get("devices", {})
        """For each other platform, what is known of its custom calls."""
        self.facts: Final[Mapping[str, Any]] = document.get("facts", {})
        """Numbers that only its family interprets."""

    @classmethod
    def of_version(cls, version: Version) -> "Release":
        return cls({"family": VERSION_FAMILY, "version": str(version), "stablehlo": str(version)})

    def __str__(self) -> str:
        return f"{'StableHLO' if self.family == VERSION_FAMILY else self.family} {self.version}"

    def __repr__(self) -> str:
        return f"<{self}>"

    @property
    def is_runtime(self) -> bool:
        return self.family != VERSION_FAMILY

    @property
    def number(self) -> tuple[int, ...]:
        """The leading numbers of its version, for ordering."""
        leading = re.match(r"[0-9.]*", self.version)
        return tuple(int(part) for part in leading[0].split(".") if part) if leading else ()

    @property
    def reads(self) -> Version:
        """The newest version of StableHLO that both it and this package know."""
        return self.stablehlo if self.stablehlo.opset in versions.ROWS else versions.CURRENT

    def runs(self, key: str) -> bool:
        return self.features.get(key) == "runs"

    def call(self, key: str, platform: str) -> Verdict | None:
        """Return what is known of a custom call on a platform.

        One that runs without a kernel is replaced by the compiler, so it runs on every platform.
        """
        tried = self.features.get(key)
        if platform == self.platform or tried in ("runs", "unreadable"):
            return tried
        return self.devices.get(platform, {}).get(key)
