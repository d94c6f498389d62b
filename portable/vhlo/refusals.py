"""What a whole program needs of a target, and the refusal when the target falls short."""

from collections.abc import Sequence
from typing import NamedTuple

from portable.errors import Code, Lines, PortableError
from portable.versions import MINIMUM, OTHER_DIALECTS, Version
from portable.vhlo.needs import Kind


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
    """Refuse with every blocker. A conversion never gets here, as its gate has refused already."""
    blockers = unmet(requirements, target, allow_other_dialects)
    if not blockers:
        return
    kinds = {blocker.kind for blocker in blockers}
    code: Code = "too-new"
    hint = f"The lowest target that works is {lowest(requirements)}."
    if "unrepresentable" in kinds:
        code, hint = "unrepresentable", "Remove or replace what no version holds."
    elif "dialect" in kinds and not allow_other_dialects:
        code = "other-dialect"
        hint = f"Other dialects ride along from {OTHER_DIALECTS}, with allow_other_dialects."
    head = f"target {target} cannot hold this program" if target else "the program is refused"
    raise PortableError(code, Lines([head, *map(str, blockers)], "  "), blockers[0].where, hint)
