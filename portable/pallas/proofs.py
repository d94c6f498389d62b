"""What a release's compiler can prove of an index. It has a rule for only some ops."""

from __future__ import annotations

from math import gcd
from typing import NamedTuple

from portable.pallas.terms import Term
from portable.versions import Version

# The first jaxlib whose libtpu has each rule: a kind of term, or the name of a refinement.
_RULES = {
    Version(0, 4, 24): "assume index_cast",
    Version(0, 4, 25): "muli",
    Version(0, 8, 1): "addi",
    Version(0, 8, 2): "subi remsi minsi select deep",
    Version(0, 10, 0): "counter divui factors under-assume",
    Version(0, 10, 2): "divsi",
    Version(0, 12, 1): "remainders andi remui minui maxsi maxui",
}
# The rules of the last row came at some time after this release.
_LAST_KNOWN_WITHOUT = Version(0, 11, 0)
_BOTH = ("addi", "subi", "remsi", "remui", "minsi", "minui", "maxsi", "maxui", "counter", "select")


class Prover(NamedTuple):
    rules: frozenset[str]

    @classmethod
    def of(cls, release: Version, *, hopeful: bool) -> Prover:
        """A `hopeful` one also has the rules that the release may or may not have."""
        if hopeful and release > _LAST_KNOWN_WITHOUT:
            release = max(_RULES)
        rows = [row for since, row in _RULES.items() if since <= release]
        return cls(frozenset(" ".join(rows).split()))

    def proves(self, term: Term, multiple: int) -> bool:
        return self._remainder(term, multiple, 128 if "deep" in self.rules else 8) == 0

    def _remainder(self, term: Term, multiple: int, budget: int) -> int | None:
        """The compiler gives up when its budget is spent, and operands share their op's."""
        if budget <= 0:
            return None
        if multiple == 1 or term.number is not None:
            return (term.number or 0) % multiple
        kind, operands, rules = term.kind, term.operands[-2:], self.rules
        if kind not in rules:
            return None

        def inner(operand: Term, multiple: int) -> int | None:
            return 0 if self._remainder(operand, multiple, budget - 1) == 0 else None

        first, constant = operands[0], operands[-1].number
        if kind == "index_cast":
            return inner(first, multiple)
        if kind == "assume":
            if constant and constant % multiple == 0:
                return 0
            return inner(first, multiple) if "under-assume" in rules else None
        if kind in ("divsi", "divui"):
            return inner(first, multiple * constant) if constant and constant > 0 else None
        if kind == "muli" and "factors" in rules and (shared := gcd(constant or 1, multiple)) > 1:
            return inner(first, multiple // shared)
        left, right = operands if kind in _BOTH else operands[::-1]
        a = self._remainder(left, multiple, budget // 2)
        b = self._remainder(right, multiple, (budget + 1) // 2)
        if kind == "addi" and "remainders" in rules and a is not None and b is not None:
            return (a + b) % multiple
        if kind in _BOTH:
            return 0 if a == b == 0 else None
        can_mask = kind == "muli" or multiple.bit_count() == 1
        return 0 if can_mask and 0 in (a, b) else None
