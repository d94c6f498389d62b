"""All that keeps a model from running on a release."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from portable import pallas, vhlo
from portable.lazy import cached
from portable.models import KINDS, Model
from portable.opset.library_calls import needs_lapack
from portable.runtimes import wrappers
from portable.runtimes.obstacles import Obstacle
from portable.runtimes.programs import Demands
from portable.runtimes.table import Release
from portable.runtimes.targets import Runtimes, spans
from portable.versions import OTHER_DIALECTS, Version

if TYPE_CHECKING:
    from portable.models.jax_export import JaxExport
    from portable.pallas.embedding import Kernel
    from portable.pallas.operations import Compiler, Finding

NO_LOADER = "has no loader for it"
_LOADERS = {"jaxexport": "jaxlib", "savedmodel": "tensorflow"}
"""Any other kind of model is judged by its programs, as if they were handed to XLA."""


def has_loader(release: Release, format: str) -> bool:
    return _LOADERS.get(format, release.package) == release.package and (
        format not in _LOADERS or release.conventions is not None
    )


def compiler_of(release: Release) -> Compiler | None:
    from portable.pallas.operations import Compiler

    number = Version.parse(".".join(release.version.split(".")[:3]))
    is_jaxlib = release.package == "jaxlib"
    return Compiler(number, release.mosaic, release.mosaic_gpu) if is_jaxlib else None


class Gate:
    """Looks at a model once, to hold it against any number of releases.

    `is_stored` if its bytes are what the runtime gets. If not, they are yet to be written.
    """

    def __init__(self, model: Model, is_stored: bool = False) -> None:
        self.model, self.is_stored = model, is_stored
        pairs = list(zip(model.programs, model.wrapper.calls))
        self.demands = [Demands(program, call.platforms) for program, call in pairs]
        self.requirements = [vhlo.requirements(program) for program in model.programs]
        self._findings: dict[str, list[Finding]] = {}

    def against(self, runtimes: Runtimes) -> dict[Obstacle, list[Release]]:
        """With the releases that each stops."""
        found: dict[Obstacle, list[Release]] = {}
        for release in runtimes.releases:
            for obstacle in self.obstacles(release):
                found.setdefault(obstacle, []).append(release)
        return found

    def obstacles(self, release: Release) -> list[Obstacle]:
        found = list(self._of_wrapper(release))
        for index, demands in enumerate(self.demands):
            found += self._of_versions(index, release)
            # What is too new to read is named already.
            is_mixed = release.target >= OTHER_DIALECTS
            found += [o for o in demands.obstacles(release) if is_mixed or o.kind != "dialect"]
        found += [
            Obstacle(f.kind, f.name, "refuses it", f.times, f.location, None, f.way_out)
            for f in self._of_kernels(release)
            if f.kind != "note"
        ]
        merged: dict[tuple[str, str], Obstacle] = {}
        for obstacle in found:  # A VJP repeats much of its function.
            first = merged.get(key := (obstacle.name, obstacle.problem))
            merged[key] = first._replace(times=first.times + obstacle.times) if first else obstacle
        return list(merged.values())

    def _of_wrapper(self, release: Release) -> Iterator[Obstacle]:
        wrapper = self.model.wrapper
        if not has_loader(release, wrapper.format):
            yield Obstacle("wrapper", f"a {KINDS[wrapper.format].noun}", NO_LOADER)
            return
        if wrapper.format == "jaxexport":
            yield from wrappers.of_layout(cast("JaxExport", wrapper), release)
            yield from wrappers.of_contents(cast("JaxExport", wrapper), release)
        if release.checks_convention:
            for number in self._odd_conventions(release):
                yield Obstacle("wrapper", f"calling convention {number}", "does not take it")

    def _odd_conventions(self, release: Release) -> list[int]:
        least, greatest = release.conventions or (0, 0)
        numbers = {call.convention for call in self.model.wrapper.calls}
        return sorted(n for n in numbers if n is not None and not least <= n <= greatest)

    def _of_versions(self, index: int, release: Release) -> list[Obstacle]:
        stored = self.model.members[index].stored
        found = [
            Obstacle(r.kind, r.name, "", r.count, r.where, r.version)
            for r in self.requirements[index]
            if r.version is None or r.version > release.target
        ]
        if found or not self.is_stored:
            return found
        if not stored.versioned:
            return [Obstacle("encoding", "plain MLIR bytecode", "reads only a portable artifact")]
        needs = self._encodings[index].items()
        return [Obstacle("encoding", name, needs=v) for name, v in needs if v > release.target]

    @cached
    def _encodings(self) -> list[dict[str, Version]]:
        return [member.stored.encodings() for member in self.model.members]

    @cached
    def _kernels(self) -> list[Kernel]:
        return [kernel for program in self.model.programs for kernel in pallas.find(program)]

    def _of_kernels(self, release: Release) -> list[Finding]:
        if self._kernels and release.version not in self._findings:
            from portable.pallas import operations

            self._findings[release.version] = operations.judge(self._kernels, compiler_of(release))
        return self._findings.get(release.version, [])

    def unknown_calls(self, runtimes: Runtimes) -> dict[str, tuple[Obstacle, list[Release]]]:
        """By target: the custom calls that some of these releases may or may not have."""
        found: dict[str, tuple[Obstacle, list[Release]]] = {}
        for release in runtimes.releases:
            for demands in self.demands:
                for target, obstacle in demands.unknown_calls(release):
                    found.setdefault(target, (obstacle, []))[1].append(release)
        return found

    def caveats(self, runtimes: Runtimes) -> Iterator[str]:
        """What could still keep it from running, and is the user's to see to."""
        yield from runtimes.assumptions
        calls = {target for demands in self.demands for target in demands.calls}
        lazy = [r for r in runtimes.releases if r.package == "jaxlib" and not r.loads_lapack]
        if lazy and any(map(needs_lapack, calls)):
            yield f"on {spans(lazy)}, call jaxlib.cpu._lapack.initialize() before the model"

    def notes(self, runtimes: Runtimes) -> Iterator[str]:
        releases = runtimes.releases
        yield from self.caveats(runtimes)
        for release in releases:
            yield from (str(f) for f in self._of_kernels(release) if f.kind == "note")
        others = {p for demands in self.demands for p in demands.platforms} - {"cpu"}
        if others:
            tried = "by what fails on every platform, and by the lists of stable custom calls"
            yield f"{', '.join(sorted(others))}: not tried, but judged {tried}"
        lax = [r for r in releases if self._odd_conventions(r) and not self.obstacles(r)]
        if lax:
            number = self._odd_conventions(lax[0])[0]
            yield f"{spans(lax)} does not list calling convention {number}, but runs it"
