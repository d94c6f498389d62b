"""Which indices the compiler will refuse, what is known of each, and what to do about it."""

from __future__ import annotations

from collections.abc import Iterator
from math import gcd
from typing import NamedTuple

from portable.pallas import tiles
from portable.pallas.proofs import Prover
from portable.pallas.terms import CASTS, Term
from portable.pallas.tracing import Trace
from portable.versions import Version

_OPERATORS = {
    "addi": "+", "subi": "-", "muli": "*", "floordivsi": "//", "shli": "<<",
    "shrsi": ">>", "shrui": ">>", "andi": "&", "ori": "|", "xori": "^",
}  # fmt: skip
_COMPARISONS = dict(enumerate(["==", "!=", *["<", "<=", ">", ">="] * 2]))
_FUNCTIONS = {"assume": "multiple_of", "select": "where"}
_SHOWN_TERMS = 40


class Unproven(NamedTuple):
    need: tiles.Need
    term: Term
    is_refused: bool
    """False where we do not know the compiler's rule."""

    @property
    def multiple(self) -> int:
        return self.need.tile.least if self.is_refused else self.need.tile.likely

    @property
    def is_aligned(self) -> bool:
        return self.term.known.factor % self.multiple == 0

    @property
    def promise(self) -> int:
        """All that can truly be said, since another chip's tile may be larger."""
        return gcd(self.term.known.factor, 4096 * self.multiple)

    def describe(self) -> str:
        need, known, multiple = self.need, self.term.known, self.multiple
        if self.is_aligned:
            verdict = "not proven: it always is one, but this compiler cannot see that"
        elif self.term.number is not None:
            verdict = "never aligned"
        elif known.is_never_multiple(multiple):
            step = gcd(known.step, multiple)
            verdict = f"never aligned: it is always {known.remainder % step} modulo {step}"
        elif (factor := gcd(known.factor, multiple)) > 1:
            verdict = f"not proven: it is only known to be divisible by {factor}"
        else:
            verdict = "not proven: nothing is known of it"
        what, must = (
            "index" if need.size is None else "size",
            "must" if self.is_refused else "may need to",
        )
        return (
            f"a {need.access}'s {what} in dimension {need.dimension} {must} be a multiple of "
            f"{multiple}, and `{spell(self.term)}` is {verdict}"
        )

    def way_out(self) -> str:
        multiple, is_size = self.multiple, self.need.size is not None
        promise = f"`pl.multiple_of({'size' if is_size else 'index'}, {multiple})`"
        if self.is_aligned:
            return f"write {promise}, or have --expand add it for a jaxlib runtime"
        if is_size:
            other = f"copy a multiple of {multiple}, and pad the array so that this stays inside it"
        else:
            action = {
                "copy": "copy an aligned window that holds it, and rotate that with `pltpu.roll`",
                "store": "load an aligned window, rotate the values into it with `pltpu.roll`, "
                "and store the window",
            }.get(self.need.access, "load an aligned window, and rotate it with `pltpu.roll`")
            other = (
                f"{action}; or pad the data so that each piece starts at a multiple of {multiple}"
            )
        if self.term.known.is_never_multiple(multiple):
            return other
        return f"if it always is aligned, write {promise}; if not, {other}"


class Rules(NamedTuple):
    """Those of a jaxlib release's libtpu. Many releases have the same."""

    tiling: tiles.Tiling
    strict: Prover
    hopeful: Prover

    @classmethod
    def of(cls, release: Version) -> Rules:
        strict, hopeful = (Prover.of(release, hopeful=flag) for flag in (False, True))
        return cls(tiles.Tiling.of(release), strict, hopeful)


def unproven(trace: Trace, rules: Rules) -> Iterator[Unproven]:
    tiling, strict, hopeful = rules
    for need in tiles.needs(trace.live_ops, tiling):
        if need.operand is None:
            term = trace.terms.constant(need.size or 0)
        else:
            term = trace[need.op.operands[need.operand]]
        is_exempt = term.number is not None and need.access != "copy"
        if not is_exempt and not strict.proves(term, need.tile.likely):
            yield Unproven(need, term, not hopeful.proves(term, need.tile.least))


def spell(term: Term) -> str:
    """Much as it was written in Python. Terms share parts, so only so many are shown."""
    budget = iter(range(_SHOWN_TERMS))

    def show(term: Term, nested: bool = False) -> str:
        if term.kind in ("constant", "counter"):
            return str(term.label)
        if next(budget, None) is None:
            return "…"
        if term.kind in CASTS:
            return show(term.operands[0], nested)
        symbol, operands = _infix(term)
        if symbol:
            tight = symbol not in "+-"
            left, right = (show(x, tight or x.kind != "muli") for x in operands)
            return f"({left} {symbol} {right})" if nested else f"{left} {symbol} {right}"
        listed = ", ".join(map(show, operands))
        if term.kind == "unknown":
            return f"{term.label}[{listed}]" if operands else str(term.label)
        return f"{_FUNCTIONS.get(term.kind, term.kind.removesuffix('si'))}({listed})"

    return show(term)


def _infix(term: Term) -> tuple[str | None, tuple[Term, ...]]:
    if term.kind == "select":  # Pallas makes `//` and `%` of a division and its correction.
        _, corrected, plain = term.operands
        if plain.kind in ("divsi", "remsi") and corrected.operands[:1] == (plain,):
            return "//" if plain.kind == "divsi" else "%", plain.operands
    if term.kind == "cmpi":
        return _COMPARISONS.get(int(term.label)), term.operands
    return _OPERATORS.get(term.kind), term.operands
