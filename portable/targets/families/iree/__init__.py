"""IREE. It compiles a bare program ahead of time, with its own code for every op."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from portable import ir, opset
from portable.targets.families.family import Family
from portable.targets.families.iree import features
from portable.targets.families.iree.traits import TRAITS
from portable.targets.features import SYMBOLIC, Feature

if TYPE_CHECKING:
    from portable.targets.remedy import Remedy
    from portable.targets.survey.trial import Trial

_DYNAMIC_CALLS = ("reduce_window", "top_k", "approx_top_k", "rng_bit_generator")
_SYMBOLIC_FEATURES = (
    features.REPEATED_STATE,
    features.INDIRECT_SIZE,
    features.SLICE_IN_LOOP,
    features.SYMBOLIC_LOOKUP,
    features.SYMBOLIC_UPDATE,
    *[Feature("op", name, SYMBOLIC) for name in opset.OPS],
    Feature("op", "stablehlo.reduce_window", "symbolic_shapes_beyond_pooling"),
    Feature("op", "stablehlo.sort", "several_operands_along_a_symbolic_axis"),
    Feature("op", "stablehlo.convolution", "groups_of_symbolic_shapes"),
    *[Feature("call", f"stablehlo.dynamic_{name}") for name in _DYNAMIC_CALLS],
)
_IN_64_BITS = (
    "IREE narrows it to f32 unless iree-compile gets --iree-input-demote-f64-to-f32=false (and, "
    "for functions such as tanh, --iree-llvmcpu-link-embedded=false): convert for a version of "
    "StableHLO such as --target 1.8 and compile with those, or export the model in f32"
)
_STATIC = "give the model static shapes with portable refine, and convert that"


class Iree(Family):
    name = "iree"
    packages: ClassVar[Mapping[str, Sequence[str]]] = dict.fromkeys(
        ["iree", "iree-base-compiler", "iree-base-runtime"], ("cpu",)
    )
    significant_digits = 2
    traits = TRAITS
    phrases: ClassVar[Mapping[Feature, str]] = features.PHRASES
    advice: ClassVar[Mapping[Feature, str]] = {
        **dict.fromkeys(_SYMBOLIC_FEATURES, _STATIC),
        Feature("type", "f64"): _IN_64_BITS,
        Feature("type", "complex<f64>"): _IN_64_BITS,
        Feature("call", "Sharding"): "IREE uses one device, so convert with --strip-shardings",
        features.PLATFORM_INDEX: "convert the jax.export file that the program came from",
    }
    hazards: ClassVar[Collection[Feature]] = (
        features.LOOSE_GATHER,
        features.EQUAL_FLOATS,
        features.NEGATIVE_BASE,
    )

    def features(self, program: ir.Program) -> dict[Feature, list[ir.Form]]:
        from portable.targets.families.iree import finding

        return finding.of_program(program)

    def remedies(self) -> Sequence[Remedy]:
        from portable.targets.families.iree.remedies import REMEDIES

        return REMEDIES

    def trial(self) -> Trial:
        from portable.targets.families.iree.trial import IreeTrial

        return IreeTrial()


FAMILY = Iree()
