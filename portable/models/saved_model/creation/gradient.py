"""The functions through which TensorFlow differentiates a program that has a VJP.

A Session's `tf.gradients` finds `backward` because the library pairs it with `forward`.
`tf.saved_model.load` ignores that pair, so for `tf.GradientTape` the model also has Python objects,
as one of TensorFlow 2 has: its signature is `serve`, whose gradient is `tape`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from portable.models import messages
from portable.models.saved_model import building, gradients, tensors
from portable.models.saved_model.building import Builder, FunctionBuilder, Tensor, Type
from portable.models.saved_model.creation.checkpoint import Variable
from portable.models.saved_model.creation.objects import NewObjects, dictionary_of, nest_of
from portable.models.saved_model.creation.programs import NewProgram

_LABEL = b"StableHloGradient"


class NewGradient:
    def __init__(self, main: NewProgram, vjp: NewProgram, variables: Sequence[Variable]) -> None:
        self._main, self._variables = main, variables
        self._inputs, self._outputs = main.input_types, main.output_types
        self._weights = [variable.type for variable in variables]
        self._input_keys, self._output_keys = main.interface.keys()
        self._discrete = [
            position
            for position, type in enumerate(self._outputs)
            if not tensors.is_differentiable(tensors.dtype_name(type.dtype))
        ]
        self._forward = self._build_forward()
        self._backward = self._build_backward(vjp)
        self._serve, self._captured = self._build_serve()
        self._tape = self._build_tape()

    def add_to(
        self, graph: Builder, inputs: Sequence[Tensor], weights: dict[str, Tensor]
    ) -> list[Tensor]:
        """Add the call of the program to the outer graph, and return its outputs."""
        # The VJP has no cotangents for the weights, and zeros would be wrong.
        fixed = [graph.unary("StopGradient", weight) for weight in weights.values()]
        return graph.call(self._forward, [*inputs, *fixed])

    def library(self) -> Any:
        functions = (self._forward, self._backward, self._serve, self._tape)
        forward, backward, _, tape = (function.name.encode() for function in functions)
        return messages.message("Library")(
            functions=[function.finish() for function in functions],
            gradients=[messages.encode("Pair", first=forward, second=backward)],
            registered_gradients=[messages.encode("Pair", first=tape, second=_LABEL)],
        )

    def objects(self, signature_name: bytes) -> tuple[bytes, bytes]:
        """Return the Python objects as the graph has them, and as the checkpoint does."""
        objects = NewObjects()
        variables = objects.add_variables(self._variables)
        objects.add_signature(signature_name, self._serve.name, sorted(self._input_keys))
        arguments = nest_of([nest_of([]), dictionary_of(self._input_keys, self._inputs)])
        results = dictionary_of(self._output_keys, self._outputs)
        objects.describe(self._serve.name, arguments, results, variables)

        captured = [objects.add_captured(self._serve, tensor) for tensor in self._captured]
        # The tape's first argument is the op, and the outputs themselves get no cotangent.
        arguments = nest_of([nest_of([None, *self._outputs, *self._inputs]), dictionary_of([], [])])
        results = nest_of([None] * len(self._outputs) + self._inputs)
        objects.describe(self._tape.name, arguments, results, captured)
        return objects.encode()

    def _by_name(self, weights: Sequence[Tensor]) -> dict[str, Tensor]:
        return {variable.name: weight for variable, weight in zip(self._variables, weights)}

    def _build_forward(self) -> FunctionBuilder:
        function = FunctionBuilder("stablehlo_forward")
        inputs, weights = function.take(self._inputs), function.take(self._weights)
        function.results = self._main.add_to(function, inputs, self._by_name(weights))
        return function

    def _build_backward(self, vjp: NewProgram) -> FunctionBuilder:
        """It gives a cotangent for each argument of `forward`, and of the same dtype."""
        function = FunctionBuilder("stablehlo_backward")
        inputs, weights = function.take(self._inputs), function.take(self._weights)
        cotangents = function.take(self._outputs)
        results = vjp.add_to(function, [*inputs, *cotangents], self._by_name(weights))
        for result, type in zip(results, self._inputs):
            function.results.append(function.cast(result, type.dtype))
        function.results += [function.unary("ZerosLike", weight) for weight in weights]
        return function

    def _build_serve(self) -> tuple[FunctionBuilder, list[Tensor]]:
        """Return it, and its tensors that the tape needs. Python orders its ends by name."""
        function = FunctionBuilder("stablehlo_serve")
        types = dict(zip(self._input_keys, self._inputs))
        taken = {key: function.take([types[key]])[0] for key in sorted(types)}
        inputs = [function.unary("Identity", taken[key]) for key in self._input_keys]
        handles = function.take([Type(tensors.RESOURCE)] * len(self._weights))
        weights = [function.read(handle, type) for handle, type in zip(handles, self._weights)]

        results = function.call(self._forward, [*inputs, *weights])
        discrete = [function.unary("Identity", results[position]) for position in self._discrete]
        passed = [*results, *inputs]
        passed_types = building.types_of(passed)
        attributes = {"T": building.dtypes(passed_types), gradients.LABEL: {"string": _LABEL}}
        labelled = function.add("IdentityN", passed, passed_types, "", **attributes)
        outputs = dict(zip(self._output_keys, labelled))
        function.results = [function.unary("Identity", outputs[key]) for key in sorted(outputs)]
        return function, [*inputs, *weights, *discrete]

    def _build_tape(self) -> FunctionBuilder:
        function = FunctionBuilder("stablehlo_tape")
        cotangents = function.take(self._outputs)
        function.take(self._inputs)  # Those of the inputs that pass the label, which are unused.
        captured = function.take([*self._inputs, *self._weights])
        # For these, the tape gives zeros that have 1 for every dynamic size.
        for position in self._discrete:
            (output,) = function.take([self._outputs[position]])
            cotangents[position] = function.unary("ZerosLike", output)
        results = function.call(self._backward, [*captured, *cotangents])
        function.results = [function.unary("Identity", r) for r in results[: len(self._inputs)]]
        return function
