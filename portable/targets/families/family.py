"""What the releases of one runtime have in common."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from portable import ir
from portable.models import Model
from portable.targets.features import Feature
from portable.targets.lacks import Lack
from portable.targets.release import VERSION_FAMILY, Release
from portable.targets.traits import Traits

if TYPE_CHECKING:
    from portable.pallas.operations import Compiler
    from portable.targets.remedy import Remedy
    from portable.targets.survey.trial import Trial


class Family:
    """As it stands, this is the family of plain versions. A runtime overrides what it has."""

    name: ClassVar[str] = VERSION_FAMILY
    packages: ClassVar[Mapping[str, Sequence[str]]] = {}
    """The names that users type for it, each with the platforms that it implies."""
    significant_digits: ClassVar[int] = 4
    """With 2, one measured release stands for its whole minor version."""
    wrapper: ClassVar[str] = ""
    """The kind of model that it loads. Every family also takes a bare program as bytecode."""
    has_compiler: ClassVar[bool] = True
    """Whether its users hand bare programs to a compiler. If not, `check` suggests its wrapper."""
    traits: ClassVar[Traits] = Traits()
    phrases: ClassVar[Mapping[Feature, str]] = {}
    """How messages name its own features. They may hold `{trait}` and `{detail}`."""
    advice: ClassVar[Mapping[Feature, str]] = {}
    """The way out of a feature that no rewrite removes, if there is a particular one."""
    hazards: ClassVar[Collection[Feature]] = ()
    """The features that go wrong only on rare data, which a program does not show. They stop a
    conversion, but a stored file gets only a remark unless the target is strict."""
    facts: ClassVar[Mapping[str, type]] = {}
    """The facts that a release may have. An `int` is a number, and a `list` a least and a most."""
    loader_facts: ClassVar[Sequence[str]] = ()
    """Those of them that every release with a loader has."""

    def trial(self) -> Trial:
        """Return how its releases are installed and tried. Only this imports what that takes."""
        raise NotImplementedError

    def loads(self, format: str, release: Release) -> bool:
        """Whether the release has a loader for this kind of model."""
        return format == self.wrapper and release.runs("wrapper:loader")

    def features(self, program: ir.Program) -> dict[Feature, list[ir.Form]]:
        """Return the features of a program that no single op shows, and only this family minds."""
        return {}

    def wrapper_lacks(self, model: Model, release: Release) -> Iterable[Lack]:
        """Give what keeps a release from loading a model of its own kind."""
        return ()

    def fitted(self, model: Model, releases: Sequence[Release]) -> Model:
        """Return a model of its own kind, with the wrapper that comes nearest to these releases."""
        return model

    def remedies(self) -> Sequence[Remedy]:
        """Return the rewrites that only this family needs. They come before the common ones."""
        return ()

    def kernel_compiler(self, release: Release) -> Compiler | None:
        """Return what compiles Pallas kernels in a release, if anything does."""
        return None
