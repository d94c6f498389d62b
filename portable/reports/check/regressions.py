"""One model against what it was: would its callers and its runtimes still work?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from portable import host, models, storage
from portable.api.formats import FORMATS
from portable.errors import PortableError
from portable.models import Model, identity
from portable.reports.against import interfaces
from portable.reports.against.changes import Change, sentence
from portable.reports.check import reach, verdict
from portable.reports.check.plans import Subject
from portable.reports.check.report import FileCheck
from portable.storage import File
from portable.targets import families
from portable.targets.blockers import Blocker
from portable.targets.target import Target
from portable.targets.wording import spans

_WAY_OUT = "if that is meant, give the new model another name and keep the old one for its callers"
# These say nothing about the old model itself, so it may well have callers.
_NOT_THE_MODELS_FAULT = ("io", "limit", "missing-dependency", "newer-artifact")


def gone(name: str, against: str) -> FileCheck:
    change = Change("model", name, None)
    way_out = f"{against} has it, so it may have callers: put it back, or bypass this check"
    blockers = [_blocker(change, way_out)]
    row = FileCheck(name, False, blockers=blockers)
    return replace(row, against=against, baseline="gone", changes=[change])


def compared(
    row: FileCheck, new: Subject, earlier: str, against: str, rules: Target | None
) -> FileCheck:
    """Add the comparison to a model's row. With `rules`, it must also run wherever it did."""
    file = File(f"{new.name} in {against}", earlier)
    try:
        with file.naming():
            old = Subject(file.name, models.read(file.source, file.name))
            _ = old.model.programs
    except PortableError as error:
        if error.code in _NOT_THE_MODELS_FAULT or "Git LFS" in error.reason:
            raise
        note = f"it is not compared, since the one in {against} cannot be read: {error.reason}"
        return replace(row, baseline="changed", notes=[note, *row.notes])
    changes = _changes(old.model, new.model)
    breaking = [_blocker(change, _WAY_OUT) for change in changes if change.breaks]
    row = replace(row, baseline="changed", changes=changes, blockers=[*breaking, *row.blockers])
    if rules is not None:
        with file.naming():
            row = _with_lost_releases(row, old, new, rules, against)
    if row.blockers:
        return replace(row, ok=False)
    note = f"since {against}: {_summary(old.model, new.model, changes)}"
    return replace(row, notes=[note, *row.notes])


@host.step
def _changes(old: Model, new: Model) -> list[Change]:
    """Under one name, a caller's loader must also meet the same format."""
    is_one_name = storage.base_name(old.place) == storage.base_name(new.place)
    if is_one_name and old.format != new.format:
        return [Change("format", FORMATS[old.format].noun, FORMATS[new.format].noun)]
    return interfaces.compare(old, new)


def _blocker(change: Change, way_out: str) -> Blocker:
    blocker = Blocker("interface", sentence(change), None, 1, "", way_out, change.part)
    return replace(blocker, old=change.old, new=change.new)


@host.step
def _with_lost_releases(
    row: FileCheck, old: Subject, new: Subject, rules: Target, against: str
) -> FileCheck:
    """The causes are given for the first family that it has lost releases of."""
    own = [family for family in families.every() if family.wrapper == old.model.wrapper.format]
    lost: list[str] = []
    for family in own if old.model.wrapper.format and own else families.every():
        ran = reach.running(old, rules, family)
        runs = reach.running(new, rules, family) if ran else []
        missing = [str(release) for release in ran if release not in runs]
        if missing and not lost:
            spelled = f"{family.name}>={ran[0].version},<={ran[-1].version}"
            target = reach.aimed(rules, ran)._replace(spelled=(spelled,))
            judged = verdict.of_target(new, target, expand=False)
            row = replace(row, blockers=[*row.blockers, *judged.blockers], commands=judged.commands)
        lost += missing
    if not lost:
        return row
    words = f"it no longer runs on {spans(lost)}, as it did in {against}"
    way_out = "if that is meant, name the releases that matter with --target"
    regression = Blocker("interface", words, None, 1, "", way_out, "releases", lost)
    return replace(row, blockers=[regression, *row.blockers])


def _summary(old: Model, new: Model, changes: Sequence[Change]) -> str:
    parts = list(map(sentence, changes))
    if not changes:
        is_same = identity.model_fingerprint(old, {}) == identity.model_fingerprint(new, {})
        parts = ["the same model" if is_same else "other weights or ops, with the same interface"]
    if old.target and new.target and old.target != new.target:
        parts.append(f"written for {new.target} instead of {old.target}")
    return "; ".join(parts)
