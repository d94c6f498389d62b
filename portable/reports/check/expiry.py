"""The warning that a model passes today, but that a newer release refuses it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from portable.reports.check.plans import Plan, Subject
from portable.targets import families, parsing, table, wording
from portable.targets.gate import Gate
from portable.targets.release import Release
from portable.targets.target import Target


def notes(subject: Subject, target: Target) -> Iterator[str]:
    """Give a note for each family that has such releases, with the command that mends it."""
    gate = Gate(subject.model, target, subject.findings, as_stored=True)
    for family, releases in target.by_family().items():
        newer = [r for r in table.releases(family.name) if r.number > releases[-1].number]
        stopped = {release for some in gate.lacks(newer).values() for release in some}
        if refusing := [release for release in newer if release in stopped]:
            yield _note(subject, target, refusing, [releases[0], refusing[0]])
    for family in families.every() if subject.model.wrapper.format and not target.runtimes else ():
        if family.wrapper == subject.model.format:
            newest_first = table.releases(family.name)[::-1]
            refusing = list(takewhile(lambda release: gate.lacks([release]), newest_first))
            if 0 < len(refusing) < len(newest_first):  # One that never ran has not expired.
                yield _note(subject, target, refusing[::-1], refusing[-1:])


def _note(
    subject: Subject, target: Target, refusing: Sequence[Release], starts: Sequence[Release]
) -> str:
    """The command aims at every release from the first of `starts` for which that works."""
    note = f"newer releases refuse this file ({wording.spans(map(str, refusing))})"
    for start in starts:
        later = [r for r in table.releases(start.family) if r.number >= start.number]
        wider = target._replace(
            releases=tuple(later), spelled=(f"{start.family}>={later[0].version}",)
        )
        if not target.runtimes:
            wider = parsing.joined([wider, target])
        plan = subject.best_plan(wider)
        if isinstance(plan, Plan) and not plan.prepared.lacks:
            return f"{note}; to mend that: {plan.command}"
    return f"{note}; export the model again before you upgrade"
