"""A blocker: one feature of a model that a target lacks, as reports and refusals give it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Blocker:
    kind: str
    """docs/runtimes.md lists the kinds."""
    name: str
    version: str | None
    """The version of StableHLO that it needs; None if a newer one would not help."""
    count: int
    location: str
    way_out: str
    problem: str = ""
    """What the releases do about it, as a code such as `too-old` or `crashes`."""
    releases: list[str] = field(default_factory=list)
    """Those of the target that it stops."""
    platform: str | None = None
    """None if it stops them on every platform."""
    old: str | None = None
    """For the kind `interface`, this is what the baseline has, and `new` what took its place."""
    new: str | None = None
