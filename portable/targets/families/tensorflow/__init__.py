"""TensorFlow. It loads SavedModels, and runs a bare program in an `XlaCallModule` node."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, cast

from portable import ir
from portable.errors import PortableError
from portable.models import Model
from portable.models.interface import SYMBOLIC
from portable.targets.families import conventions
from portable.targets.families.family import Family
from portable.targets.families.tensorflow import nodes
from portable.targets.families.tensorflow.nodes import SIZE_ARGUMENTS, Node
from portable.targets.features import Feature
from portable.targets.lacks import Lack
from portable.targets.release import Release

if TYPE_CHECKING:
    from portable.models.saved_model.wrapper import SavedModel
    from portable.targets.survey.trial import Trial

CONVENTION = Feature("wrapper", "convention")


class Tensorflow(Family):
    name = "tensorflow"
    packages: ClassVar[Mapping[str, Sequence[str]]] = {"tensorflow": (), "tensorflow-cpu": ("cpu",)}
    significant_digits = 2
    wrapper = "savedmodel"
    has_compiler = False
    phrases: ClassVar[Mapping[Feature, str]] = {
        CONVENTION: "calling convention {trait}",
        SIZE_ARGUMENTS: "sizes that are passed as arguments (dim_args_spec)",
        **{fault.feature: fault.phrase for fault in nodes.FAULTS},
    }
    advice: ClassVar[Mapping[Feature, str]] = {
        SIZE_ARGUMENTS: "export the model again with a newer JAX",
    }
    facts: ClassVar[Mapping[str, type]] = {"conventions": list}
    loader_facts = ("conventions",)

    def trial(self) -> Trial:
        from portable.targets.families.tensorflow.trial import TensorflowTrial

        return TensorflowTrial()

    def wrapper_lacks(self, model: Model, release: Release) -> Iterator[Lack]:
        listed = conventions.common([release])
        for number in conventions.of_model(model):
            if number not in listed:
                feature = CONVENTION.having(str(number))
                yield Lack(feature, "expired" if number < listed.start else "newer-format")
        for node in _nodes(model):
            yield from nodes.lacks(node, release)

    def fitted(self, model: Model, releases: Sequence[Release]) -> Model:
        number, own = conventions.nearest(model, releases), conventions.of_model(model)
        if own[-1] > number:
            model = _with_older_convention(model, number)
        elif own[0] >= conventions.TOKENS and nodes.SHARDY in conventions.common(releases):
            model = _asking_for_shardy(model)
        return model.with_programs(list(map(_refined_at_each_call, _nodes(model))))


def _wrapper(model: Model) -> SavedModel:
    return cast("SavedModel", model.wrapper)


def _nodes(model: Model) -> list[Node]:
    wrapper = _wrapper(model)
    return [
        Node(wrapper.sites[index], program, wrapper.interface(program, index))
        for index, program in enumerate(model.programs)
    ]


def _with_older_convention(model: Model, number: int) -> Model:
    if conventions.of_model(model)[0] < min(number, conventions.REFINING):
        reason = "its nodes are too far apart to share a calling convention"
        raise PortableError("unrepresentable", reason)
    wrapper = _wrapper(model).with_flag(nodes.SHARDY_FLAG, None)
    if number < conventions.TOKENS and any(ir.TOKEN in n.signature.inputs for n in _nodes(model)):
        from portable.targets.families.tensorflow import tokens

        if any(len(call.platforms) > 1 for call in wrapper.calls):
            reason = f"calling convention {number} has no place for both effects and a platform"
            raise PortableError("unrepresentable", f"{reason}; choose one with --platform")
        model = model.with_programs(list(map(tokens.with_one_token, model.programs)))
        wrapper = wrapper.with_flag(nodes.TOKEN_FLAG, True)
    return model._replace(wrapper=wrapper.with_convention(number))


def _asking_for_shardy(model: Model) -> Model:
    if not any(node.hides_shardy() for node in _nodes(model)):
        return model
    wrapper = _wrapper(model).with_convention(nodes.SHARDY)
    return model._replace(wrapper=wrapper.with_flag(nodes.SHARDY_FLAG, True))


def _refined_at_each_call(node: Node) -> ir.Program:
    if not node.is_not_refined():
        return node.program
    from portable import pallas

    module = node.program.form(0)
    return pallas.exchanged(node.program, {module: module.updated({SYMBOLIC: ir.TRUE})})


FAMILY = Tensorflow()
