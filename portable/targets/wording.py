"""The English for what the gate finds. Nothing before this file deals in sentences."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from portable.models import KINDS
from portable.pallas import kinds
from portable.targets import families, table
from portable.targets.blockers import Blocker
from portable.targets.features import QUANTIZED, SHARED_CHANNEL, Feature
from portable.targets.gate import Lacks
from portable.targets.lacks import Lack
from portable.targets.release import Release
from portable.targets.target import Target

_SENTENCES = {
    "too-old": "{who} is too old for {what}",
    "no-version": "no version of StableHLO holds {what}",
    "not-allowed": "no compatibility promise covers {what}",
    "newer-format": "{who} cannot read {what}",
    "expired": "{who} no longer reads {what}",
    "no-loader": "{who} has no loader for {what}",
    "lost": "{who} would load the model without {what}",
    "other-platform": "{what} does not run on {platform}",
    "missing": "the file lacks {what}",
    "unreadable": "{who} cannot load {what}",
    "uncompiled": "{who} cannot compile {what} on {platform}",
    "wrong": "{who} gives wrong numbers for {what} on {platform}",
    "hazard": "{who} gives wrong numbers for {what}",
    "crashes": "{who} crashes on {what}",
    "absent": "{who} lacks {what} on {platform}",
    "untried": "{who} was never seen to run {what}",
    "unknown": "{who} is not known to have {what}",
    "other-device": "{what} cannot run on {platform}",
    "unpromised": "{who} does not promise {what} on {platform}",
    "uninitialised": "{who} does not initialize LAPACK, and would crash in {what}",
    "refused": "{who} refuses {what}",
}
_PHRASES = {
    QUANTIZED: "quantized types",
    SHARED_CHANNEL: "collectives that share a channel",
    Feature("dialect", "other"): "a dialect that is not XLA's",
    Feature("encoding", "unversioned"): "plain MLIR bytecode, which has no version",
    Feature("encoding", "misnamed"): "{detail}",
    Feature("wrapper", "fit"): "the wrapper, and no other will do: {detail}",
}
_NOUNS = {
    "call": "custom call {name}",
    "composite": "composite {name}",
    "type": "the type {name}",
    "dialect": "the dialect {name}",
    "platform": "a model for {name}",
    "weights": "the values of {name}, which were elided",
}
_PUBLIC_KINDS = {"call": "custom call", "composite": "op", "program": "use"}
_OF_VERSIONS = ("too-old", "no-version", "not-allowed")
_MOST_NAMES = 4


def blocker(lack: Lack, releases: Sequence[Release], way_out: str = "") -> Blocker:
    """Without a `way_out` that was tried, it gets the advice for its problem."""
    feature = lack.feature
    is_use = feature.kind == "op" and feature.trait
    return Blocker(
        kind="use" if is_use else _PUBLIC_KINDS.get(feature.kind, feature.kind),
        name=_name(lack, releases[0]),
        version=str(lack.version) if lack.version else None,
        count=max(lack.uses, 1),
        location=lack.location,
        way_out=way_out or advice(lack, releases[0]),
        problem=lack.problem,
        releases=list(map(str, releases)),
        platform=lack.platform or None,
    )


def _name(lack: Lack, release: Release) -> str:
    feature = lack.feature
    if lack.problem in _OF_VERSIONS:
        return feature.name
    if lack.problem == "no-loader":
        return f"a {KINDS[feature.trait].noun}"
    phrases = {**_PHRASES, **families.of(release).phrases}
    phrase = phrases.get(feature) or phrases.get(feature.general)
    if phrase:
        return phrase.format(trait=feature.trait, detail=lack.detail)
    name = _NOUNS.get(feature.kind, "{name}").format(name=feature.name)
    words = feature.trait.replace("_", " ")
    if not words:
        return name
    return f"{name} {words}" if words.startswith("as ") else f"{name} with {words}"


def advice(lack: Lack, release: Release, others: Sequence[Release] = ()) -> str:
    """Say what to do where no conversion helps. `others` are releases that have the feature."""
    feature, own = lack.feature, families.of(release).advice
    if feature in own or feature.general in own:
        return own.get(feature) or own[feature.general]
    if feature.kind in ("kernel", "alignment"):
        return lack.detail
    if lack.problem == "uninitialised":
        return (
            "if you call jaxlib.cpu._lapack.initialize() before the model, say so with "
            "--allow-custom-call 'lapack_*'"
        )
    if lack.problem in ("unknown", "unpromised"):
        flag = f"--allow-custom-call {shlex.quote(feature.name)}"
        return f"if your runtime has it, say so with {flag}"
    if lack.problem == "other-device":
        owners = " or ".join(sorted(families.platforms_of_call(feature.key)))
        return f"run the model on {owners}, or export it again for {lack.platform}"
    if feature.name.startswith("builtin array"):
        return "write a list of numbers as a tensor, dense<[…]>, which any target holds"
    if lack.problem == "not-allowed":
        return "let it ride along with --allow-other-dialects (allow_other_dialects=True)"
    if lack.problem == "missing":
        return "export the model again, with its weights"
    if lack.problem == "no-version" and feature.name.startswith("the type si"):
        return f"write {feature.name.split()[2][1:]}, as StableHLO's signed integers have no prefix"
    if others:
        return f"use {spans(map(str, others))}, or export the model without it"
    if lack.version:
        return f"use a runtime of StableHLO {lack.version} or newer, or export the model without it"
    return "export the model without it"


def grouped(blockers: Iterable[Blocker], by_releases: bool = False) -> list[list[Blocker]]:
    """Gather the blockers that one sentence can name."""
    groups: dict[tuple[object, ...], list[Blocker]] = {}
    for each in blockers:
        releases = each.releases if by_releases else ()
        key = _problem(each), each.platform, each.way_out, *releases
        groups.setdefault(key, []).append(each)
    return list(groups.values())


def _problem(blocker: Blocker) -> str:
    """A newer runtime need not have another dialect either, so its age is not the cause."""
    is_dialect = blocker.kind == "dialect" and blocker.problem == "too-old"
    return "unreadable" if is_dialect else blocker.problem


def sentence(group: Sequence[Blocker], what: str) -> str:
    who = spans(release for blocker in group for release in blocker.releases)
    return _SENTENCES[_problem(group[0])].format(who=who, what=what, platform=group[0].platform)


def cause(group: Sequence[Blocker]) -> str:
    """Say in one line what a group of blockers has in common."""
    if group[0].problem == "newer-format":
        return sentence(group, "the file, whose format is too new")
    names = list(dict.fromkeys(map(_subject, group)))
    if len(names) > _MOST_NAMES:
        names[_MOST_NAMES - 1 :] = [f"{len(names) - _MOST_NAMES + 1} more"]
    said = sentence(group, listed(names))
    if line := first_line(group):
        said += f", first at {line}" if len(group) > 1 else f" at {line}"
    return said


def first_line(blockers: Iterable[Blocker]) -> str:
    """Return the first location that is a line of a file, and not just a name."""
    return next((each.location for each in blockers if re.search(r":\d", each.location)), "")


def details(group: Sequence[Blocker]) -> Iterator[str]:
    """Give the lines that name every blocker of a group, with its version, count and place."""
    items = list(map(_item, group))
    if len(items) == 1:
        yield sentence(group, items[0])
    else:
        yield f"{sentence(group, 'these')}:"
        yield from (f"  {item}" for item in items)


def _subject(blocker: Blocker) -> str:
    from portable.opset import library_calls

    call = blocker.name.removeprefix("custom call ")
    purpose = "Pallas kernel" if call in kinds.KINDS else library_calls.purpose(call)
    if purpose:
        return f"its {purpose} ({call})"
    if blocker.kind == "dialect" and "sdy" in blocker.name:
        return "its sharding annotations (sdy)"
    return blocker.name.removeprefix("stablehlo.")


def _item(blocker: Blocker) -> str:
    facts = [f"needs {blocker.version}"] if blocker.version else []
    if blocker.count > 1:
        facts.append(f"{blocker.count:,} uses")
    if blocker.location:
        facts.append(f"{'first ' if blocker.count > 1 else ''}at {blocker.location}")
    return f"{blocker.name} ({', '.join(facts)})" if facts else blocker.name


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def spans(releases: Iterable[str]) -> str:
    """Shorten the names of releases, as in `jaxlib 0.4.30 to 0.5.3, 0.7.0; iree 3.7.0`."""
    by_family: dict[str, list[str]] = {}
    for release in releases:
        family, _, version = release.partition(" ")
        by_family.setdefault(family, []).append(version)
    return "; ".join(f"{name} {_runs(name, chosen)}" for name, chosen in by_family.items())


def _runs(family: str, chosen: Sequence[str]) -> str:
    measured = [r.version for r in table.releases(family)] if family in families.NAMES else []
    runs = [list(run) for is_in, run in groupby(measured, chosen.__contains__) if is_in]
    runs += [[version] for version in dict.fromkeys(chosen) if version not in measured]
    return ", ".join(run[0] if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs)


def caveats(target: Target, doubts: Lacks) -> list[str]:
    """Say what was assumed of the target, and what its devices may lack."""
    found = [
        f"{named} has not been measured: it is assumed to be like {release.version}"
        for named, release in target.assumed
    ]
    blockers = [blocker(lack, releases) for lack, releases in doubts.items()]
    return [*found, *map(cause, grouped(blockers))]
