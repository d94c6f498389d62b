"""JAX. It loads `jax.export` files, and its client compiles bare programs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, cast

from portable.errors import PortableError
from portable.models import Model
from portable.targets.families import conventions
from portable.targets.families.family import Family
from portable.targets.families.jaxlib import contents, layouts
from portable.targets.features import Feature
from portable.targets.lacks import Lack
from portable.targets.release import Release
from portable.versions import Version

if TYPE_CHECKING:
    from portable.models.jax_export import JaxExport
    from portable.pallas.operations import Compiler
    from portable.targets.survey.trial import Trial


class Jaxlib(Family):
    name = "jaxlib"
    packages: ClassVar[Mapping[str, Sequence[str]]] = {"jaxlib": (), "jax": ()}
    wrapper = "jaxexport"
    phrases: ClassVar[Mapping[Feature, str]] = layouts.PHRASES | contents.PHRASES
    advice: ClassVar[Mapping[Feature, str]] = contents.ADVICE
    facts: ClassVar[Mapping[str, type]] = {
        "conventions": list,
        "wrapper_version": int,
        "mosaic": int,
        "mosaic_gpu": int,
    }
    loader_facts = ("conventions", "wrapper_version")

    def trial(self) -> Trial:
        from portable.targets.families.jaxlib.trial import JaxTrial

        return JaxTrial()

    def wrapper_lacks(self, model: Model, release: Release) -> Iterable[Lack]:
        yield from layouts.lacks(cast("JaxExport", model.wrapper), release)
        yield from contents.lacks(model, release)

    def fitted(self, model: Model, releases: Sequence[Release]) -> Model:
        wrapper = contents.fitted(model, releases)
        number = conventions.nearest(model, releases)
        gains_tokens = conventions.of_model(model)[0] < conventions.TOKENS <= number
        if gains_tokens and any(export.ordered_effects for export in wrapper.exports):
            raise PortableError("unrepresentable", "its effects have no tokens to be ordered by")
        wrapper = layouts.fitted(wrapper.with_convention(number), releases, model.programs)
        return model._replace(wrapper=wrapper)

    def kernel_compiler(self, release: Release) -> Compiler:
        from portable.pallas.operations import Compiler

        number = Version(*release.number[:3])
        return Compiler(number, release.facts.get("mosaic"), release.facts.get("mosaic_gpu"))


FAMILY = Jaxlib()
