"""A model's programs and weights, in the terms of the nodes that will hold them."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from portable import ir
from portable.errors import PortableError
from portable.ir.entry import signature_of
from portable.models import dtypes
from portable.models.dtypes import Dtype
from portable.models.interface import Feed, Interface, Leaf
from portable.models.saved_model import building, tensors
from portable.models.saved_model.building import Builder, Tensor, Type
from portable.models.saved_model.creation.checkpoint import Variable
from portable.models.saved_model.sites import CALL, CONSTRAINTS, platform_attributes
from portable.models.weights import as_arguments
from portable.models.wrapper import Weights

# Every release from 2.16 on runs it.
_CONVENTION = 9


class NewProgram(NamedTuple):
    interface: Interface
    program: ir.Program

    @property
    def signature(self) -> ir.FunctionType:
        signature = signature_of(self.program)
        assert signature
        return signature

    @property
    def operands(self) -> list[tuple[Feed, ir.Type]]:
        """Return the arguments that its node passes. TensorFlow supplies the others itself."""
        pairs = zip(self.interface.feeds or (), self.signature.inputs)
        return [(feed, type) for feed, type in pairs if feed.source in ("input", "weight")]

    @property
    def input_types(self) -> list[Type]:
        taken = dict(self.operands)
        numbered = enumerate(self.interface.inputs)
        return [_type_of(leaf, taken.get(Feed("input", position))) for position, leaf in numbered]

    @property
    def output_types(self) -> list[Type]:
        types = self.signature.results
        pairs = zip(self.interface.outputs, self.interface.results)
        return [_type_of(leaf, types[result]) for leaf, result in pairs]

    def add_to(
        self, builder: Builder, inputs: Sequence[Tensor], weights: dict[str, Tensor]
    ) -> list[Tensor]:
        """Add the node that calls it, and return its outputs. The module is put in later."""
        operands = []
        for feed, type in self.operands:
            given = inputs[int(feed.key)] if feed.source == "input" else weights[str(feed.key)]
            operands.append(builder.cast(given, _node_type(type).dtype))
        tokens = self.signature.results.count(ir.TOKEN)
        types = [_node_type(type) for type in self.signature.results[tokens:]]
        attributes: dict[str, building.Value] = {
            "module": {"string": b""},
            "version": {"integer": _CONVENTION},
            "Tin": building.dtypes(building.types_of(operands)),
            "Tout": building.dtypes(types),
            "Sout": building.shapes(types),
            **platform_attributes(self.interface.platforms),
        }
        if self.interface.constraints:
            attributes[CONSTRAINTS] = building.strings(self.interface.constraints)
        results = builder.add(CALL.decode(), operands, types, "", **attributes)
        outputs = []
        for result, wanted in zip(self.interface.results, self.output_types):
            output = builder.cast(results[result - tokens], wanted.dtype)
            # TFLite's converter fails where the node's own result is returned.
            outputs.append(builder.unary("Identity", output))
        return outputs


def with_variables(
    interfaces: Sequence[Interface], programs: Sequence[ir.Program], weights: Weights
) -> tuple[list[NewProgram], list[Variable]]:
    """The weights become variables, and so do the programs' large constants."""
    made: list[NewProgram] = []
    constants: list[str] = []
    for interface, program in zip(interfaces, programs):
        known = set(weights)
        interface, program, weights = as_arguments(interface, program, weights, _is_held)
        lifted = [name for name in weights if name not in known]
        # A VJP has its own copy of each of its function's constants.
        twins = _twins(lifted, constants, weights)
        feeds = [twins.get(feed, feed) for feed in interface.feeds or ()]
        made.append(NewProgram(interface._replace(feeds=feeds), program))
        constants += lifted

    variables: dict[str, Variable] = {}
    for new in made:
        for feed, type in new.operands:
            if feed.source == "weight" and feed.key not in variables:
                variables[str(feed.key)] = _variable(str(feed.key), type, weights)
    return made, list(variables.values())


def _is_held(dtype: Dtype) -> bool:
    """TensorFlow has int4 too, but it hands a program such an array in the wrong layout."""
    return dtype.tensorflow is not None and tensors.stored_element(dtype.tensorflow) is not None


def _variable(name: str, type: ir.Type, weights: Weights) -> Variable:
    if name not in weights:
        raise PortableError("damaged", f"the model's weight {name} is missing")
    if not isinstance(type, ir.TensorType) or not type.is_static:
        type = weights[name]().type
    dtype = dtypes.of_element(type.element)
    if not _is_held(dtype):
        raise _refusal(f"the weight {name}", dtype.name)
    return Variable(name, type, weights[name])


def _twins(names: list[str], earlier: list[str], weights: Weights) -> dict[Feed, Feed]:
    """Pair each of these weights with an earlier one that is equal, if there is one."""
    if not names or not earlier:
        return {}

    def identity(name: str) -> tuple[ir.Type, bytes]:
        array, hasher = weights[name](), hashlib.sha256()
        for chunk in array.chunks():
            hasher.update(chunk)
        return array.type, hasher.digest()

    known = {identity(name): name for name in earlier}
    return {Feed("weight", n): Feed("weight", known.get(identity(n), n)) for n in names}


def _type_of(leaf: Leaf, own: ir.Type | None) -> Type:
    """Return the type that a caller sees. `own` is that in the program, if it is used there."""
    dtype = dtypes.named(leaf.dtype)
    # A random key, say, is just its numbers.
    plain = dtype if dtype.element is None else dtypes.of_element(dtype.element)
    code = plain.tensorflow
    if code is None or not _is_held(plain):
        raise _refusal(leaf.name, leaf.dtype)
    if not dtype.is_key or leaf.shape is None:
        return Type(code, leaf.shape)
    if isinstance(own, ir.TensorType):
        return Type(code, (*leaf.shape, *own.shape[len(leaf.shape) :]))
    return Type(code, (*leaf.shape, None))


def _node_type(type: ir.Type) -> Type:
    if isinstance(type, ir.UnrankedTensorType):
        return _type_of(Leaf("a result", None, dtypes.of_element(type.element).name), type)
    return _type_of(Leaf.of_type("a value", type), type)


def _refusal(what: str, dtype: str) -> PortableError:
    reason = f"{what} has the type {dtype}, which a SavedModel cannot hold"
    hint = "Export the model with another type there, and convert to this one inside it."
    return PortableError("unrepresentable", reason, hint=hint)
