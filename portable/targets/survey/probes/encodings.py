"""Probes of the ways to store a program that a release's version of StableHLO does not promise."""

from collections.abc import Iterator

import numpy as np

from portable.formats import text
from portable.formats.bytecode.codes import RANGE_LOCATIONS
from portable.targets.features import Feature
from portable.targets.release import Release
from portable.targets.survey.probe import Probe, artifact

_WITH_A_RANGE = """func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.negate %x : tensor<f32> loc("model.py":1:2 to 3:4)
  return %0 : tensor<f32>
}"""


def probes() -> Iterator[Probe]:
    def with_a_range(release: Release) -> bytes:
        return artifact(text.parse(_WITH_A_RANGE, "probe"), RANGE_LOCATIONS)

    about, x = Feature("encoding", "bytecode", str(RANGE_LOCATIONS)), np.array(2, "f4")
    yield Probe(about.key, about, "", [x], [np.array(-x)], written=with_a_range)
