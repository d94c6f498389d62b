"""Ways out. One is given as a command only once that conversion has been tried."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from portable import storage
from portable.api import formats, pipeline
from portable.api.options import Changes, Options, Output
from portable.errors import PortableError, collecting_warnings
from portable.models import Model, signature_of
from portable.targets.demands import Findings
from portable.targets.target import Target


class Plan(NamedTuple):
    """A conversion, up to the point of writing."""

    prepared: pipeline.Prepared
    command: str


class Subject:
    """One model that is being checked, with all that has been found out about its programs."""

    def __init__(self, name: str, model: Model) -> None:
        self.name, self.model = name, model
        self.findings = Findings()
        self._held: dict[tuple[object, ...], pipeline.Held] = {}
        self._plans: dict[tuple[Target, Changes], Plan] = {}

    def format_for(self, target: Target) -> str:
        """Return the format in which it gets to a target. A bare program stays so if it can."""
        if not target.runtimes:
            return "bytecode" if self.model.format == "text" else self.model.format
        stays_bare = any(family.has_compiler for family in target.by_family())
        if not self.model.wrapper.format and (stays_bare or not signature_of(self.model.program)):
            return "bytecode"
        return formats.loaded_by(target)

    def plan(self, target: Target, changes: Changes) -> Plan:
        if (target, changes) not in self._plans:
            options = Options(target, Output(self.format_for(target), keeps_dialects=True), changes)
            with collecting_warnings():
                held = self._as_held(options)
                prepared = pipeline.prepare(self.model, options, self.findings, held)
            self._plans[target, changes] = Plan(prepared, self._command(options, prepared))
        return self._plans[target, changes]

    def _as_held(self, options: Options) -> pipeline.Held:
        """The framework and the platform are changed once, however many releases are tried."""
        target, output, changes = options
        key = output, target.platforms, bool(target.runtimes), changes._replace(expand=False)
        if key not in self._held:
            self._held[key] = pipeline.as_held(self.model, options)
        return self._held[key]

    def plans(self, target: Target) -> Iterator[Plan | PortableError]:
        """Give the conversions from the least change to the greatest, or why one is refused."""
        choices = [Changes(), Changes(expand=True)]
        if target.runtimes and self.model.wrapper.devices(0, self.model.program) > 1:
            choices.append(Changes(expand=True, strip_shardings=True))
        for changes in choices:
            try:
                yield self.plan(target, changes)
            except PortableError as error:
                yield error

    def best_plan(self, target: Target) -> Plan | PortableError:
        """Return the least conversion that leaves nothing lacking, or else the expanding one."""
        tried = []
        for plan in self.plans(target):
            if isinstance(plan, Plan) and not plan.prepared.lacks:
                return plan
            tried.append(plan)
        return tried[1]

    def _command(self, options: Options, prepared: pipeline.Prepared) -> str:
        target, format = options.target, str(options.output.format)
        source = "IN" if self.name in ("", "-") or self.name.startswith("<") else self.name
        words = [f"./{source}" if source.startswith("-") else source]
        words.append(_output_name(source, target) + formats.FORMATS[format].suffix)
        for flag, values in (
            ("--target", target.spelled),
            ("--platform", target.named_platforms),
            ("--allow-custom-call", target.allowed_calls),
        ):
            words += [word for value in values for word in (flag, value)]
        needs = [
            need for part in prepared.gate.parts for need in part.demands.lowering.requirements
        ]
        is_mixed = any(need.kind == "dialect" for need in needs)
        is_text = not self.model.members[0].stored.versioned
        switches = {
            "--allow-other-dialects": is_mixed and is_text and not target.runtimes,
            "--expand": options.changes.expand,
            "--strip-shardings": options.changes.strip_shardings,
        }
        words += [flag for flag, is_on in switches.items() if is_on]
        return f"portable convert {shlex.join(words)}"


def _output_name(source: str, target: Target) -> str:
    """It lies in the working folder, and differs for each model of a tree and each target."""
    is_near = not (os.path.isabs(source) or storage.is_url(source))
    path = os.path.normpath(source) if is_near else storage.base_name(source.rstrip("/"))
    stem, suffix = os.path.splitext(path)
    words = [path if suffix[1:].isdigit() else stem, *target.spelled, *target.named_platforms]
    parts = re.findall(r"\w[\w.]*", " ".join(words).replace(".json", ""))
    return "-".join(part.rstrip(".") for part in parts)
