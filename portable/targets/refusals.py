"""The refusal of a conversion, with every blocker and the ways out."""

from __future__ import annotations

from portable import vhlo
from portable.errors import Code, Lines, PortableError
from portable.targets import wording
from portable.targets.gate import Gate, Lacks, staying

_CODES: dict[str, Code] = {
    "no-version": "unrepresentable",
    "missing": "elided-constant",
    "not-allowed": "other-dialect",
    "too-old": "too-new",
}
"""By problem. The first that occurs gives the code."""


def refusal(gate: Gate, lacks: Lacks, after_expanding: Lacks | None) -> PortableError:
    """`after_expanding` has what `expand` would leave, unless the model was expanded already."""
    target = gate.target
    blockers = [wording.blocker(lack, releases) for lack, releases in lacks.items()]
    if target.runtimes:
        head = f"the model cannot run on {target}"
    elif target.version_rule == "releases":
        head = f"target {target} cannot hold this program"
    else:
        head = "the program is refused"
    groups = wording.grouped(blockers, by_releases=True)
    details = [line for group in groups for line in wording.details(group)]
    problems = {lack.problem for lack in lacks}
    codes = [code for problem, code in _CODES.items() if problem in problems]
    code: Code = codes[0] if codes else "unrepresentable"
    hints = _hints(gate, lacks, after_expanding)
    where = wording.first_line(blockers)
    return PortableError(code, Lines([head, *details], "  "), where, Lines(dict.fromkeys(hints)))


def _hints(gate: Gate, lacks: Lacks, after_expanding: Lacks | None) -> list[str]:
    hints = []
    left = lacks
    if after_expanding is not None:
        left = staying(lacks, after_expanding)
        solved = [wording.blocker(k, r).name for k, r in lacks.items() if k not in left]
        if not after_expanding:
            hints.append("With --expand (expand=True) the model is rewritten to fit.")
        elif solved:
            names = ", ".join(dict.fromkeys(solved))
            hints.append(f"--expand (expand=True) rewrites {names}, but not the rest.")
    for lack, releases in lacks.items():
        has_own_way = lack.problem in ("not-allowed", "uninitialised")
        if lack.problem == "no-loader":
            hints.append("Give OUT a name without a suffix, and it gets what the runtime loads.")
        elif has_own_way or (lack in left and lack.problem != "too-old"):
            advice = wording.advice(lack, releases[0])
            hints.append(f"{advice[:1].upper()}{advice[1:]}.")
    needs = [need for part in gate.parts for need in part.demands.lowering.requirements]
    is_too_old = not gate.target.runtimes and any(lack.problem == "too-old" for lack in lacks)
    if is_too_old and all(need.version for need in needs):
        hints.append(f"As it is, the lowest target that works is {vhlo.lowest(needs)}.")
    return hints
