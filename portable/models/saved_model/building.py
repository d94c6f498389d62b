"""Builds TensorFlow's graphs and functions, node by node."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from portable.models import messages
from portable.models.saved_model import graphs, tensors
from portable.models.saved_model.tensors import Size

Value = dict[str, Any]
"""The fields of an attribute's value."""

# In a function, a tensor's name also has that of its op's output, which is mostly "output".
_PORTS = {"Cast": "y", "ReadVariableOp": "value", "ZerosLike": "y"}


class Type(NamedTuple):
    dtype: int
    sizes: Sequence[Size] | None = ()

    @property
    def shape(self) -> Any:
        return tensors.shape_of(self.sizes)


class Tensor(NamedTuple):
    name: bytes
    type: Type


def dtype(type: Type) -> Value:
    return {"type": type.dtype}


def shape(type: Type) -> Value:
    return {"shape": type.shape.SerializeToString()}


def dtypes(types: Iterable[Type]) -> Value:
    return _list(types=[type.dtype for type in types])


def shapes(types: Iterable[Type]) -> Value:
    return _list(shapes=[type.shape for type in types])


def strings(items: Iterable[str]) -> Value:
    return _list(strings=[item.encode() for item in items])


def types_of(values: Iterable[Tensor]) -> list[Type]:
    return [value.type for value in values]


def node_name(wanted: str) -> str:
    """Return the closest name that TensorFlow allows. It must already start with a letter."""
    return re.sub(r"[^A-Za-z0-9_./]+", "_", wanted).rstrip("/")


def _list(**fields: Any) -> Value:
    return {"list": messages.encode("List", **fields)}


class Builder:
    """Build the outer graph."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self._last_numbers: dict[str, int] = {}

    def add(
        self,
        op: str,
        inputs: Iterable[Tensor],
        results: Sequence[Type],
        name: str = "",
        **attributes: Value,
    ) -> list[Tensor]:
        """Add a node, whose name is as close to the given one as TensorFlow allows."""
        name = self._new_name(name or op)
        node = messages.message("Node")(name=name.encode(), op=op.encode())
        node.inputs.extend(tensor.name for tensor in inputs)
        for key, value in sorted(attributes.items()):
            node.attributes.add(name=key.encode(), value=value)
        self.nodes.append(node)
        prefix = self._prefix(name, op)
        return [Tensor(f"{prefix}:{n}".encode(), type) for n, type in enumerate(results)]

    def unary(self, op: str, operand: Tensor) -> Tensor:
        return self.add(op, [operand], [operand.type], T=dtype(operand.type))[0]

    def cast(self, operand: Tensor, code: int) -> Tensor:
        if operand.type.dtype == code:
            return operand
        new = operand.type._replace(dtype=code)
        return self.add("Cast", [operand], [new], SrcT=dtype(operand.type), DstT=dtype(new))[0]

    def placeholder(self, name: str, type: Type) -> Tensor:
        return self.add("Placeholder", [], [type], name, dtype=dtype(type), shape=shape(type))[0]

    def variable(self, name: str, type: Type) -> Tensor:
        """Add a variable, and return its handle."""
        results = [Type(tensors.RESOURCE)]
        (handle,) = self.add("VarHandleOp", [], results, name, dtype=dtype(type), shape=shape(type))
        graphs.set_value(self.nodes[-1], "shared_name", {"string": self.nodes[-1].name})
        return handle

    def read(self, handle: Tensor, type: Type) -> Tensor:
        return self.add("ReadVariableOp", [handle], [type], dtype=dtype(type))[0]

    def strings(self, name: str, items: Sequence[bytes]) -> Tensor:
        type = Type(tensors.STRING, [len(items)])
        value = messages.encode("Tensor", dtype=type.dtype, shape=type.shape, strings=items)
        return self.add("Const", [], [type], name, dtype=dtype(type), value={"tensor": value})[0]

    def call(self, function: FunctionBuilder, operands: Iterable[Tensor]) -> list[Tensor]:
        types = types_of(function.results)
        called = self.add(function.name, operands, types, _output_shapes=shapes(types))
        return [self._result_of_call(result, position) for position, result in enumerate(called)]

    def _prefix(self, name: str, op: str) -> str:
        return name

    def _result_of_call(self, result: Tensor, position: int) -> Tensor:
        return result

    def _new_name(self, wanted: str) -> str:
        base = name = node_name(wanted)
        while name.lower() in self._last_numbers:  # TensorFlow's Python ignores the case.
            self._last_numbers[base.lower()] += 1
            name = f"{base}_{self._last_numbers[base.lower()]}"
        self._last_numbers[name.lower()] = 0
        return name


class FunctionBuilder(Builder):
    """Build a function of the graph's library."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.arguments: list[Tensor] = []
        self.results: list[Tensor] = []

    def take(self, types: Iterable[Type]) -> list[Tensor]:
        """Add arguments."""
        numbered = enumerate(types, start=len(self.arguments))
        added = [Tensor(f"argument_{number}".encode(), type) for number, type in numbered]
        self.arguments += added
        return added

    def finish(self) -> Any:
        inputs = [{"name": tensor.name, "dtype": tensor.type.dtype} for tensor in self.arguments]
        function = messages.message("Function")(nodes=self.nodes)
        outputs = []
        for position, result in enumerate(self.results):
            name = f"result_{position}".encode()
            outputs.append({"name": name, "dtype": result.type.dtype})
            function.results.add(name=name, tensor=result.name)
        function.signature = messages.encode(
            "FunctionSignature",
            name=self.name.encode(),
            inputs=inputs,
            outputs=outputs,
            is_stateful=True,  # XlaCallModule is.
        )
        function.attributes.add(name=b"_input_shapes", value=shapes(types_of(self.arguments)))
        return function

    def _prefix(self, name: str, op: str) -> str:
        return f"{name}:{_PORTS.get(op, 'output')}"

    def _result_of_call(self, result: Tensor, position: int) -> Tensor:
        node = result.name.partition(b":")[0]
        return result._replace(name=b"%s:result_%d:0" % (node, position))
