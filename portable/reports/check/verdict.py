"""One model on one target: its blockers, the way out, and what a pass should say."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from portable import host, versions
from portable.api import formats
from portable.api.options import Changes
from portable.errors import PortableError
from portable.reports.check import expiry
from portable.reports.check.plans import Plan, Subject
from portable.reports.check.report import FileCheck
from portable.targets import families, parsing, table, wording
from portable.targets.blockers import Blocker
from portable.targets.features import Feature
from portable.targets.gate import Gate, Lacks, staying
from portable.targets.lacks import Lack
from portable.targets.release import Release
from portable.targets.target import Target
from portable.versions import Version

_ONCE_THE_REST = "convert --expand mends this, once the rest is gone"


@host.step
def of_targets(subject: Subject, targets: Sequence[Target], expand: bool) -> FileCheck:
    """Targets that one file can serve are judged as one, so that they get one command."""
    groups: dict[object, list[Target]] = {}
    for target in sorted(targets, key=lambda target: not target.runtimes):
        key = subject.format_for(target), target.platforms
        groups.setdefault(key if target.runtimes else next(iter(groups), key), []).append(target)
    first, *others = [of_target(subject, parsing.joined(g), expand) for g in groups.values()]
    for other in others:
        lists = "notes", "platforms", "untried_platforms", "commands", "rewrites"
        both: dict[str, Any] = {
            name: _once([*getattr(first, name), *getattr(other, name)]) for name in lists
        }
        blockers = [*first.blockers, *other.blockers]
        first = replace(first, ok=not blockers, blockers=blockers, **both)
    return first


def of_target(subject: Subject, target: Target, expand: bool) -> FileCheck:
    gate, lacks, plan = judged(subject, target, expand)
    lacks = _misnamed(subject, target) | lacks
    row = described(subject, gate)
    notes = [*wording.caveats(target, gate.doubts()), *gate.kernel_notes()]
    if plan:
        row = replace(row, rewrites=plan.prepared.rewrites)
    if lacks:
        blockers, commands = _blockers(subject, target, lacks)
        return replace(row, ok=False, blockers=blockers, commands=commands, notes=notes)
    if plan and (target.runtimes or plan.prepared.rewrites or "--allow-other" in plan.command):
        row = replace(row, commands=[plan.command])
        notes.insert(0, f"convert it first: {plan.command}")
    notes += _remarks(gate)
    if gate.as_stored:
        notes += expiry.notes(subject, target)
    return replace(row, notes=notes)


def is_read_as_stored(subject: Subject, target: Target) -> bool:
    """Text gets anywhere only through a conversion, and so does all that no runtime loads."""
    format = subject.model.format
    if not target.runtimes:
        return format != "text"
    return format == "bytecode" or any(family.wrapper == format for family in families.every())


def judged(subject: Subject, target: Target, expand: bool) -> tuple[Gate, Lacks, Plan | None]:
    """Return the gate of the model as the target gets it, its lacks, and any conversion."""
    if not expand and is_read_as_stored(subject, target):
        gate = Gate(subject.model, target, subject.findings, as_stored=True)
        return gate, gate.lacks(), None
    plan = subject.plan(target, Changes(expand=expand))
    return plan.prepared.gate, plan.prepared.lacks, plan


def described(subject: Subject, gate: Gate) -> FileCheck:
    """Return the row of a pass, with the facts that hold whatever the verdict."""
    needed: list[Version | None] = [versions.MINIMUM]
    outside: list[str] = []
    for part in gate.parts:
        requirements = part.demands.lowering.requirements
        needed += [need.version for need in requirements]
        outside += [f"custom call {call}" for call in part.demands.calls]
        outside += [need.name for need in requirements if need.kind == "dialect"]
    stored = [member.stored for member in subject.model.members] if gate.as_stored else []
    encodings = [version for each in stored for version in each.encodings().values()]
    runtimes, own = gate.target.runtimes, subject.model.target
    is_placed = runtimes or gate.target.platforms
    platforms = _once([p for part in gate.parts for p in part.platforms]) if is_placed else []
    return FileCheck(
        path=subject.name,
        ok=True,
        format=subject.model.format,
        target=str(own) if own else None,
        required_version=_newest(needed),
        loads_from=_newest([*needed, *encodings]),
        outside_promise=_once(outside),
        platforms=platforms,
        untried_platforms=[p for p in platforms if any(r.platform != p for r in runtimes)],
    )


def _misnamed(subject: Subject, target: Target) -> Lacks:
    """A runtime that is handed a file takes it for what its name says."""
    named, actual = formats.named(subject.name), subject.model.format
    if not target.runtimes or named in (None, "text", "flatbuffer", actual):
        return {}
    nouns = formats.FORMATS[actual].noun, formats.FORMATS[str(named)].noun
    detail = "{}, in a file that is named as {}".format(*nouns)
    lack = Lack(Feature("encoding", "misnamed"), "unreadable", detail=detail)
    return {lack: list(target.runtimes)}


def _blockers(subject: Subject, target: Target, lacks: Lacks) -> tuple[list[Blocker], list[str]]:
    """Return the blockers with their ways out, and the command that mends them all, if one does."""
    plan = subject.best_plan(target)
    if isinstance(plan, PortableError):
        reason = " ".join(plan.reason.split())
        way_out = f"convert cannot help: {reason}"
        return [wording.blocker(lack, releases, way_out) for lack, releases in lacks.items()], []
    gate, left = plan.prepared.gate, plan.prepared.lacks
    if not left:
        mended = [wording.blocker(lack, stopped, plan.command) for lack, stopped in lacks.items()]
        return mended, [plan.command]
    kept = staying(lacks, left)
    hidden = {lack: left[lack] for lack in left if lack not in staying(left, lacks)}
    blockers = [
        wording.blocker(lack, stopped, wording.advice(lack, stopped[0], others))
        for lack, stopped, others in _with_alternatives(gate, kept | hidden)
    ]
    rest = [wording.blocker(k, lacks[k], _ONCE_THE_REST) for k in lacks if k not in kept]
    return [*blockers, *rest], []


def _with_alternatives(
    gate: Gate, lacks: Lacks
) -> Iterator[tuple[Lack, list[Release], list[Release]]]:
    """Give each lack with the releases that it stops, and the others that have the feature."""
    candidates = [
        release
        for family in gate.target.by_family()
        for release in table.releases(family.name)
        if family.loads(gate.model.wrapper.format, release) or not gate.model.wrapper.format
    ]
    lacking: dict[Feature, set[Release]] = {}
    for lack, releases in gate.lacks(candidates).items():
        lacking.setdefault(lack.feature, set()).update(releases)
    for lack, stopped in lacks.items():
        known = lacking.get(lack.feature)
        yield lack, stopped, [r for r in candidates if r not in known] if known else []


def _remarks(gate: Gate) -> Iterator[str]:
    """Give what a pass does not cover."""
    if gate.target.runtimes:
        from portable.models import needs

        if supplied := needs.of(gate.model):
            yield f"the caller must supply {'; '.join(map(str, supplied))}"
        return
    if any(part.demands.lowering.elided for part in gate.parts):
        yield "its weights were elided, so it cannot be written or run"
    calls = _once([call for part in gate.parts for call in part.demands.calls])
    foreign = [call for call in calls if not families.is_compilers_own(Feature("call", call).key)]
    if foreign:
        yield (
            f"only a runtime can say whether it has the custom call {wording.listed(foreign)}: "
            "name one with --target"
        )


def _once(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _newest(needed: list[Version | None]) -> str | None:
    return None if None in needed else str(max(filter(None, needed)))
