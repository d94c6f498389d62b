"""`--expand`: each feature of a program that a target lacks gets the remedies that remove it."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from portable import ir, opset
from portable.errors import PortableError
from portable.models import signature_of
from portable.passes import expansion
from portable.passes.expansion.step import Step
from portable.targets import families, features, table
from portable.targets.demands import Findings
from portable.targets.features import SHARDY, Feature
from portable.targets.gate import Part
from portable.targets.release import Release
from portable.targets.remedy import Remedy
from portable.targets.target import Target


def expanded(part: Part, target: Target, findings: Findings) -> tuple[ir.Program, list[str]]:
    """Return the rewritten program, and a line for each kind of rewrite."""
    version = target.oldest_version(part.member).opset
    if not any(map(target.judges_features, target.releases)):
        program, rewrites = expansion.expand(
            part.demands.program, version, lower_shardy=not target.other_dialects
        )
        return program, list(map(str, rewrites))
    consumer = _Consumer(part, target, findings)
    consumer.rewrite_whole("before")
    lower_shardy = not target.other_dialects or consumer.lacks_shardy()
    program, rewrites = expansion.expand(consumer.program, version, consumer, lower_shardy)
    consumer.go_on(program, list(map(str, rewrites)))
    consumer.rewrite_whole("after")
    consumer.rewrite_kernels()
    return consumer.program, consumer.report


class _Consumer:
    """Answers the expander's questions for a target, while one program is rewritten for it."""

    def __init__(self, part: Part, target: Target, findings: Findings) -> None:
        from portable.targets.remedies import REMEDIES

        self._part, self._target, self._findings = part, target, findings
        self._platforms = part.platforms
        self._releases = list(filter(target.judges_features, target.releases))
        self._families = list(dict.fromkeys(map(families.of, self._releases)))
        own = [remedy for family in self._families for remedy in family.remedies()]
        self._remedies: list[Remedy] = [*own, *REMEDIES]
        self._lacked: dict[tuple[Feature, str], bool] = {}
        self._offers: dict[tuple[ir.Form, ir.Form], Collection[Step]] = {}
        self.steps: Sequence[Step] = [step for remedy in self._remedies for step in remedy.steps]
        self.report: list[str] = []

    @property
    def program(self) -> ir.Program:
        return self._part.demands.program

    def go_on(self, program: ir.Program, report: Sequence[str]) -> None:
        self._part = self._part._replace(demands=self._findings[program])
        self.report += report

    def lacking(self) -> list[Feature]:
        """Return the features of the program as it now is that some release lacks."""
        return [
            feature
            for family in self._families
            for feature, forms in self._part.demands.features(family).items()
            if self._is_lacked(feature, self._live_platforms(forms))
        ]

    def lacks_shardy(self) -> bool:
        if not any(map(opset.uses_shardy, self.program.forms)):
            return False
        return any(feature.general == SHARDY for feature in self.lacking())

    def offered(self, form: ir.Form, origin: ir.Form) -> Collection[Step]:
        """Return the steps for an op that is, or is a part of what replaces, one of `origin`."""
        if (form, origin) not in self._offers:
            platforms = self._live_platforms([origin])
            own = [f for family in self._families for f in features.of_form(form, family.traits)]
            lacked = [feature for feature in own if self._is_lacked(feature, platforms)]
            fitting = [r for r in self._remedies if any(map(r.fits, lacked))]
            self._offers[form, origin] = {step for remedy in fitting for step in remedy.steps}
        return self._offers[form, origin]

    def has(self, name: str | ir.Type, origin: ir.Form) -> bool:
        """Whether a replacement may use this op, custom call or element type."""
        if isinstance(name, ir.Type):
            feature = Feature("type", str(name))
        else:
            feature = Feature("op" if name in opset.OPS else "call", name)
        target, is_bare = self._target, self._part.is_bare
        return not any(
            target.problem(feature, release, platform, is_bare)
            for release in self._target.runtimes or _any_release()
            for platform in self._live_platforms([origin])
        )

    def rewrite_whole(self, when: str) -> None:
        lacked = self.lacking()
        for remedy in self._remedies:
            whole = remedy.whole
            if whole is None or whole.when != when or not any(map(remedy.fits, lacked)):
                continue
            try:
                program = self._part.demands.after(whole.change)
            except PortableError as error:
                if error.code != "pass-failed":
                    raise
                continue
            if program is not self.program and signature_of(program) is signature_of(self.program):
                rounding = " (may round differently)" if whole.may_round else ""
                self.go_on(program, [f"{whole.subject} became {whole.became}{rounding}"])
                lacked = self.lacking()  # One rewrite may call for a later one.

    def rewrite_kernels(self) -> None:
        kernels = self._part.demands.kernels
        for family, releases in self._target.by_family().items() if kernels else ():
            if compiler := family.kernel_compiler(releases[0]):
                from portable.pallas import operations

                self.go_on(*operations.expand(self.program, kernels, compiler))

    def _live_platforms(self, forms: Sequence[ir.Form]) -> list[str]:
        """A form that is live nowhere is new, or must be read all the same."""
        live = [platform for platform in self._platforms if self._part.live(forms, platform)]
        return live or list(self._platforms)

    def _is_lacked(self, feature: Feature, platforms: Sequence[str]) -> bool:
        for platform in platforms:
            if (feature, platform) not in self._lacked:
                problems = {
                    self._target.problem(feature, release, platform, self._part.is_bare)
                    for release in self._releases
                }
                harmless = {None} if self._target.strict else {None, "unpromised"}
                self._lacked[feature, platform] = not problems <= harmless
        return any(self._lacked[feature, platform] for platform in platforms)


def _any_release() -> list[Release]:
    """Without a runtime, a replacement uses only what every release that loads a model has."""
    return [
        release
        for family in families.every()
        for release in table.releases(family.name)
        if family.wrapper and family.loads(family.wrapper, release)
    ]
