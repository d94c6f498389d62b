"""TensorFlow. It loads SavedModels, and runs a bare program in an `XlaCallModule` node."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, cast

from portable import ir
from portable.errors import PortableError
from portable.models import Model, signature_of
from portable.targets.families import conventions
from portable.targets.families.family import Family
from portable.targets.features import Feature
from portable.targets.lacks import Lack
from portable.targets.release import Release

if TYPE_CHECKING:
    from portable.models.saved_model.wrapper import SavedModel

CONVENTION = Feature("wrapper", "convention")
SIZE_ARGUMENTS = Feature("wrapper", "dim_args_spec")
_SHARDY_FLAG, _TOKEN_FLAG = "use_shardy_partitioner", "has_token_input_output"


class Tensorflow(Family):
    name = "tensorflow"
    packages: ClassVar[Mapping[str, Sequence[str]]] = {"tensorflow": (), "tensorflow-cpu": ("cpu",)}
    significant_digits = 2
    wrapper = "savedmodel"
    phrases: ClassVar[Mapping[Feature, str]] = {
        CONVENTION: "calling convention {trait}",
        SIZE_ARGUMENTS: "sizes that are passed as arguments (dim_args_spec)",
    }
    advice: ClassVar[Mapping[Feature, str]] = {
        SIZE_ARGUMENTS: "export the model again with a newer JAX",
    }

    def wrapper_lacks(self, model: Model, release: Release) -> Iterator[Lack]:
        listed = conventions.common([release])
        for number in conventions.of_model(model):
            if number not in listed:
                feature = CONVENTION.having(str(number))
                yield Lack(feature, "expired" if number < listed.start else "newer-format")

    def fitted(self, model: Model, releases: Sequence[Release]) -> Model:
        number, own = conventions.nearest(model, releases), conventions.of_model(model)
        if own[-1] <= number:
            return model
        if own[0] < min(number, conventions.REFINING):
            reason = "its nodes are too far apart to share a calling convention"
            raise PortableError("unrepresentable", reason)
        wrapper = cast("SavedModel", model.wrapper).with_flag(_SHARDY_FLAG, None)
        if number < conventions.TOKENS and any(map(_takes_tokens, model.programs)):
            from portable.targets.families.tensorflow import tokens

            model = model.with_programs(list(map(tokens.with_one_token, model.programs)))
            wrapper = wrapper.with_flag(_TOKEN_FLAG, True)
        return model._replace(wrapper=wrapper.with_convention(number))


def _takes_tokens(program: ir.Program) -> bool:
    signature = signature_of(program)
    return signature is not None and ir.TOKEN in signature.inputs


FAMILY = Tensorflow()
