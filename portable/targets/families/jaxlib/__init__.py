"""JAX. It loads `jax.export` files, and its client compiles bare programs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from portable.models import Model
from portable.targets.families.family import Family
from portable.targets.families.jaxlib import exports
from portable.targets.features import Feature
from portable.targets.lacks import Lack
from portable.targets.release import Release
from portable.versions import Version

if TYPE_CHECKING:
    from portable.pallas.operations import Compiler


class Jaxlib(Family):
    name = "jaxlib"
    packages: ClassVar[Mapping[str, Sequence[str]]] = {"jaxlib": (), "jax": ()}
    wrapper = "jaxexport"
    phrases: ClassVar[Mapping[Feature, str]] = exports.PHRASES

    def wrapper_lacks(self, model: Model, release: Release) -> Iterable[Lack]:
        return exports.lacks(model, release)

    def fitted(self, model: Model, releases: Sequence[Release]) -> Model:
        return exports.fitted(model, releases)

    def kernel_compiler(self, release: Release) -> Compiler:
        from portable.pallas.operations import Compiler

        number = Version(*release.number[:3])
        return Compiler(number, release.facts.get("mosaic"), release.facts.get("mosaic_gpu"))


FAMILY = Jaxlib()
