"""What a whole program needs of a target, and the refusal when the target falls short."""

from collections.abc import Sequence
from typing import NamedTuple

from portable.errors import Code, Lines, PortableError
from portable.versions import MINIMUM, OTHER_DIALECTS, Version
from portable.vhlo.needs import Kind

_HEADINGS: dict[Kind, str] = {
    "op": "Ops",
    "attribute": "Attributes",
    "use": "Uses of ops",
    "type": "Types",
    "dialect": "Other dialects",
    "unrepresentable": "Not in any version",
}


class Requirement(NamedTuple):
    kind: Kind
    """`dialect` also needs `allow_other_dialects`, and no target holds `unrepresentable`."""
    name: str
    version: Version | None
    count: int  # type: ignore[assignment]
    where: str
    """The first place that needs it; empty in a program without locations."""

    def __str__(self) -> str:
        needs = f" needs {self.version}" if self.version else ""
        uses = "1 use" if self.count == 1 else f"{self.count:,} uses"
        place = f", {'' if self.count == 1 else 'first '}at {self.where}" if self.where else ""
        return f"{self.name}{needs} ({uses}{place})"


def lowest(requirements: Sequence[Requirement]) -> Version:
    return max((r.version for r in requirements if r.version), default=MINIMUM)


def unmet(
    requirements: Sequence[Requirement], target: Version | None, allow_other_dialects: bool
) -> list[Requirement]:
    return [
        r
        for r in requirements
        if r.version is None
        or (target is not None and r.version > target)
        or (r.kind == "dialect" and not allow_other_dialects)
    ]


def check(
    requirements: Sequence[Requirement], target: Version | None, allow_other_dialects: bool
) -> None:
    """Refuse with every blocker, not just the first."""
    blockers = unmet(requirements, target, allow_other_dialects)
    if not blockers:
        return
    kinds = {blocker.kind for blocker in blockers}
    lines = [f"target {target} cannot hold this program" if target else "the program is refused"]
    for kind, heading in _HEADINGS.items():
        if kind in kinds:
            lines += [f"  {heading}:", *(f"    {b}" for b in blockers if b.kind == kind)]

    code: Code = "too-new"
    hints = []
    if "dialect" in kinds and not allow_other_dialects:
        code = "other-dialect"
        hints.append(
            "Other dialects have no compatibility promise. Rewrite them in StableHLO, or let them "
            f"ride along with allow_other_dialects (--allow-other-dialects) from {OTHER_DIALECTS}."
        )
        if any(blocker.name.startswith("chlo.") for blocker in blockers):
            hints.append("The pass chlo-legalize-to-stablehlo rewrites chlo.")
        if any(blocker.name.startswith("builtin array") for blocker in blockers):
            hints.append("Any target holds a list of numbers as a tensor: dense<[…]>.")
    if "unrepresentable" in kinds:
        code = "unrepresentable"
        hints.append("Remove or replace what no version holds.")
        if signed := [b.name.split()[2] for b in blockers if b.name.startswith("the type si")]:
            hints.append(f"StableHLO's signed integers have no prefix: write {signed[0][1:]}.")
    else:
        condition = "With that option, the" if code == "other-dialect" else "The"
        hints.insert(1, f"{condition} lowest target that works is {lowest(requirements)}.")
    raise PortableError(code, Lines(lines), blockers[0].where, Lines(hints))
