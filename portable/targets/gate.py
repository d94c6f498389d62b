"""The gate: all that keeps a model from running on a target."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from portable import host, ir
from portable.models import Call, Member, Model
from portable.targets import families
from portable.targets.demands import Demands, Findings
from portable.targets.features import Feature
from portable.targets.lacks import Lack
from portable.targets.release import Release
from portable.targets.target import Target
from portable.versions import OTHER_DIALECTS

if TYPE_CHECKING:
    from portable.pallas.operations import Compiler, Finding

Lacks = dict[Lack, list[Release]]
"""Each lack, with the releases that it stops."""


class Part(NamedTuple):
    """One program of a model, and the platforms that it is judged for."""

    member: Member
    call: Call
    demands: Demands
    is_bare: bool
    wanted: Sequence[str]
    """The target's platforms."""

    @property
    def platforms(self) -> Sequence[str]:
        own = self.call.platforms
        if len(own) < 2 and not (own and self.call.checks_platform):
            return self.wanted or self.demands.implied_platforms
        return [platform for platform in self.wanted if platform in own] if self.wanted else own

    def live(self, forms: Sequence[ir.Form], platform: str) -> Sequence[ir.Form]:
        """A wrapper has the other platforms' branches dropped, but a compiler takes them all."""
        own = self.call.platforms
        chooses = len(own) > 1 and platform in own
        return self.demands.live(forms, own.index(platform) if chooses else None)


class Gate:
    """Holds one model against any number of releases.

    With `as_stored`, its bytes are what the runtime gets, and otherwise they are yet to be
    written. A model that `is_archived` is converted again, so its wrapper needs no loader.
    """

    def __init__(
        self,
        model: Model,
        target: Target,
        findings: Findings,
        *,
        as_stored: bool = False,
        is_archived: bool = False,
    ) -> None:
        self.model, self.target, self.as_stored = model, target, as_stored
        self._is_archived = is_archived
        is_bare = not model.wrapper.format
        self.parts = [
            Part(member, call, findings[member.program], is_bare, target.platforms)
            for member, call in zip(model.members, model.wrapper.calls)
        ]
        self._kernel_findings: dict[Compiler | None, list[Finding]] = {}

    @host.step
    def lacks(self, releases: Sequence[Release] | None = None) -> Lacks:
        """Return what stops the target's releases, or these others."""
        found: Lacks = {}
        for release in self.target.releases if releases is None else releases:
            for lack in self._of_release(release):
                if not self._is_doubt(lack) or self.target.strict:
                    found.setdefault(lack, []).append(release)
        return found

    def doubts(self) -> Lacks:
        """Return the calls of devices that the releases may not have, and their hazards."""
        found: Lacks = {}
        for release in self.target.releases:
            for lack in _merged(
                [k for part in self.parts for k in self.of_features(part, release)]
            ):
                if self._is_doubt(lack):
                    found.setdefault(lack, []).append(release)
        return found

    def _is_doubt(self, lack: Lack) -> bool:
        """A stored file with a hazard runs on ordinary data, but no new one is written with it."""
        return lack.problem == "unpromised" or (lack.problem == "hazard" and self.as_stored)

    def kernel_notes(self) -> list[str]:
        findings = [found for release in self.target.releases for found in self._kernels(release)]
        return list(dict.fromkeys(str(found) for found in findings if found.kind == "note"))

    def _of_release(self, release: Release) -> list[Lack]:
        found = [*self._of_platforms(), *self._of_wrapper(release)]
        for part in self.parts:
            too_new = list(self._of_versions(part, release))
            found += too_new or self._of_encoding(part, release)
            for lack in self.of_features(part, release):
                # What is too new to be read was never tried, and is named already.
                is_dialect = lack.feature.kind == "dialect" and release.reads < OTHER_DIALECTS
                if not (too_new and (is_dialect or lack.problem == "untried")):
                    found.append(lack)
        for finding in self._kernels(release):
            if finding.kind != "note":
                feature, where = Feature(finding.kind, finding.name), finding.location
                lack = Lack(feature, "refused", detail=finding.way_out, location=where)
                found.append(lack._replace(uses=finding.times))
        return _merged(found)

    def _of_platforms(self) -> Iterator[Lack]:
        for part in self.parts:
            for platform in self.target.platforms:
                if platform not in part.platforms:
                    own = Feature("platform", ", ".join(part.call.platforms))
                    yield Lack(own, "other-platform", platform, uses=0)

    def _of_wrapper(self, release: Release) -> Iterator[Lack]:
        family, wrapper = families.of(release), self.model.wrapper
        if not (wrapper.format and release.is_runtime):
            return
        if family.loads(wrapper.format, release):
            yield from family.wrapper_lacks(self.model, release)
        elif not self._is_archived:
            yield Lack(Feature("wrapper", "loader", wrapper.format), "no-loader")

    def _of_versions(self, part: Part, release: Release) -> Iterator[Lack]:
        lowering = part.demands.lowering
        for kind, name, version, uses, location in lowering.requirements:
            lack = Lack(Feature(kind, name), "too-old", "", version, "", location, uses)
            if version is None:
                yield lack._replace(problem="no-version")
            elif version > release.reads:
                yield lack
            elif kind == "dialect" and not self.target.other_dialects:
                yield lack._replace(problem="not-allowed")
        for _, name, _, uses, location in lowering.elided if release.is_runtime else ():
            yield Lack(Feature("weights", name), "missing", location=location, uses=uses)

    def _of_encoding(self, part: Part, release: Release) -> Iterator[Lack]:
        stored = part.member.stored
        if not self.as_stored:
            return
        if release.is_runtime and not stored.versioned:
            # Whether plain bytecode loads depends on the build that wrote it, which no probe shows.
            if not (self.model.wrapper.reads_text and stored.format == "text"):
                yield Lack(Feature("encoding", "unversioned"), "unreadable")
            return
        for name, version in stored.encodings().items():
            is_container = version == stored.oldest_reader and "bytecode" in name
            is_read = is_container and release.runs(f"encoding:bytecode+{version}")
            if version > release.reads and not is_read:
                yield Lack(Feature("encoding", name), "newer-format", version=version)

    def of_features(self, part: Part, release: Release) -> Iterator[Lack]:
        """Give what the release lacks of a program whose version of StableHLO it reads."""
        if not self.target.judges_features(release):
            return
        failed: set[Feature] = set()
        for feature, forms in part.demands.features(families.of(release)).items():
            if feature.trait and feature.general in failed:  # A special case says nothing more.
                continue
            for platform in part.platforms:
                problem = self.target.problem(feature, release, platform, part.is_bare)
                is_everywhere = problem == "unreadable"
                live = problem and (forms if is_everywhere else part.live(forms, platform))
                if problem and live:
                    failed.add(feature)
                    location, uses = part.demands.uses(live)
                    where = "" if is_everywhere else platform
                    yield Lack(feature, problem, where, location=location, uses=uses)
                if is_everywhere:
                    break

    def _kernels(self, release: Release) -> list[Finding]:
        kernels = [
            kernel
            for part in self.parts
            for kernel in part.demands.kernels
            if any(part.live([kernel.form], platform) for platform in part.platforms)
        ]
        if not kernels:
            return []
        from portable.pallas import operations

        compiler = families.of(release).kernel_compiler(release)
        if compiler not in self._kernel_findings:
            self._kernel_findings[compiler] = operations.judge(kernels, compiler)
        return self._kernel_findings[compiler]


def staying(before: Lacks, after: Lacks) -> Lacks:
    """Return the lacks that a conversion leaves. It may move or recount one, but not rename it."""
    left = {lack.feature for lack in after}
    return {lack: releases for lack, releases in before.items() if lack.feature in left}


def _merged(lacks: Sequence[Lack]) -> list[Lack]:
    """Add up the lacks that several programs share, as a VJP repeats much of its function."""
    merged: dict[tuple[object, ...], Lack] = {}
    for lack in lacks:
        key = lack.feature, lack.problem, lack.platform
        first = merged.get(key)
        merged[key] = first._replace(uses=first.uses + lack.uses) if first else lack
    return list(merged.values())
