"""How a release of IREE is installed and tried."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from packaging.version import Version

from portable import versions
from portable.passes import matching
from portable.targets import features, table
from portable.targets.families.iree import joining
from portable.targets.families.iree.features import PLATFORM_INDEX
from portable.targets.families.iree.traits import TRAITS
from portable.targets.features import SYMBOLIC
from portable.targets.release import Release
from portable.targets.survey.probe import Probe
from portable.targets.survey.probes import snippets
from portable.targets.survey.session import Session
from portable.targets.survey.trial import Description, Packages, Trial
from portable.vhlo import history

_JOINED = 24
_MIND_NO_SHAPE = {
    *matching.ELEMENTWISE,
    *[f"chlo.{name}" for name in ("acos", "acosh", "asin", "asinh", "atanh", "cosh", "sinh")],
} - {f"stablehlo.{name}" for name in ("add", "clamp", "convert", "reduce_precision", "select")}
_TAKES_AN_INDEX = """func.func @main(
    %index: tensor<i32> {jax.global_constant = "_platform_index"}, %x: tensor<4xf32>
) -> tensor<4xf32> {
  %0 = stablehlo.negate %x : tensor<4xf32>
  return %0 : tensor<4xf32>
}"""


class IreeTrial(Trial):
    module = "iree.compiler"
    driver = Path(__file__).with_name("driver.py")

    def packages(self, version: str) -> Packages:
        # Some patch releases of the compiler have no runtime of their own.
        number = Version(version)
        runtime = f"iree-base-runtime=={number.major}.{number.minor}.*"
        return Packages([f"iree-base-compiler=={version}", runtime, "ml_dtypes"])

    def describe(self, session: Session) -> Description:
        """Its StableHLO is at least as new as the newest op or type that it knows."""
        since = {name: op.since for name, op in history.OPS.items()} | history.TYPES
        known = session.need("knows", ops=list(history.OPS), types=list(history.TYPES))
        newest = max([since[name] for name in known], default=versions.MINIMUM)
        return {**super().describe(session), "stablehlo": str(newest)}

    def probes(self) -> Iterator[Probe]:
        x = np.ones(4, "f4")
        yield Probe("platform index", PLATFORM_INDEX, _TAKES_AN_INDEX, [x], [-x], tolerance=0)
        yield from snippets.of_folder(__file__)

    def takes(self, probe: Probe, description: Description) -> bool:
        """Its runtime for the CPU has no collectives, and most functions mind no shape."""
        if "devices" in probe.options or "replica_groups" in probe.source:
            return False
        about = probe.about
        return not (about and about.trait == SYMBOLIC and about.name in _MIND_NO_SHAPE)

    def arranged(self, probes: list[Probe], release: Release) -> list[Probe]:
        """Join the probes that the neighbouring releases pass, and so this one should too."""
        listed = table.releases("iree")
        older = [each for each in listed if each.number < release.number]
        neighbours = [*older[-1:], *listed[len(older) :][:1]]
        alone, promising = [], []
        for probe in _single(probes):
            if not self.takes(probe, {}):
                continue
            if joining.can_join(probe) and all(_passes(each, probe) for each in neighbours):
                promising.append(probe)
            else:
                alone.append(probe)
        starts = range(0, len(promising), _JOINED)
        return [*alone, *[joining.joined(promising[n : n + _JOINED]) for n in starts]]


def _single(probes: Iterable[Probe]) -> Iterator[Probe]:
    for probe in probes:
        yield from _single(probe.parts) if probe.parts else [probe]


def _passes(release: Release, probe: Probe) -> bool:
    """A scatter of a probe stays in bounds, so of the family's features only its own counts."""
    assert probe.about
    shown = [probe.about, *features.of_program(probe.program, TRAITS)]
    return all(release.runs(feature.key) for feature in shown)
