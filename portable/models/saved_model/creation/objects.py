"""Describes the Python objects that `tf.saved_model.load` is to build."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from portable.models import messages
from portable.models.saved_model import graphs
from portable.models.saved_model.building import FunctionBuilder, Tensor, Type
from portable.models.saved_model.creation.checkpoint import Variable

Nest = dict[str, Any]
"""The fields of a nest of tensors' types."""

_ROOT = 0


def nest_of(items: Sequence[Nest | Type | None]) -> Nest:
    """Return a tuple."""
    return {"tuple": {"items": [_nest(item) for item in items]}}


def dictionary_of(keys: Sequence[str], types: Sequence[Type]) -> Nest:
    items = []
    for key, type in zip(keys, types):
        items.append({"name": key.encode(), "nest": _tensor(type, key)})
    return {"dictionary": {"items": items}}


def _nest(item: Nest | Type | None) -> Nest:
    if isinstance(item, Type):
        return _tensor(item)
    return {"none": b""} if item is None else item


def _tensor(type: Type, name: str = "") -> Nest:
    return {"tensor": {"name": name.encode(), "shape": type.shape, "dtype": type.dtype}}


class NewObjects:
    """An object is known by its number. The checkpoint lists the same objects again."""

    def __init__(self) -> None:
        self._graph = messages.message("ObjectGraph")()
        self._stored = messages.message("StoredObjects")()
        self._add(container=_container(b"_generic_user_object"))

    def add_variables(self, variables: Sequence[Variable]) -> list[int]:
        """Add them as the model's list `variables`."""
        parent = self._add(container=_container(b"trackable_list_wrapper"))
        self._link(_ROOT, b"variables", parent)
        numbers = []
        for position, variable in enumerate(variables):
            name = variable.node_name.encode()
            type = variable.type
            fields = messages.encode(
                "VariableObject", dtype=type.dtype, shape=type.shape, name=name
            )
            number = self._add(variable=fields)
            self._stored.objects[number].values.add(name=b"VARIABLE_VALUE", key=variable.key)
            self._link(parent, str(position).encode(), number)
            numbers.append(number)
        return numbers

    def add_signature(self, name: bytes, function: str, keywords: Sequence[str]) -> None:
        fields = messages.encode(
            "FunctionObject",
            name=function.encode(),
            keywords=[keyword.encode() for keyword in keywords],
            positional_count=1 if len(keywords) == 1 else 0,
        )
        signatures = self._add(container=_container(b"signature_map"))
        self._link(_ROOT, b"signatures", signatures)
        self._link(signatures, name, self._add(function=fields))

    def add_captured(self, owner: FunctionBuilder, tensor: Tensor) -> int:
        """Add a function's tensor that another function uses. It is its node's only one."""
        name = graphs.node_name(tensor.name) + b":0"
        return self._add(captured={"first": name, "second": owner.name.encode()})

    def describe(self, function: str, arguments: Nest, results: Nest, captures: list[int]) -> None:
        """Say how Python calls a function. The `captures` are its last arguments."""
        fields = {"captures": captures, "arguments": arguments, "results": results}
        self._graph.functions.add(name=function.encode(), function=fields)

    def encode(self) -> tuple[bytes, bytes]:
        return self._graph.SerializeToString(), self._stored.SerializeToString()

    def _add(self, **fields: Any) -> int:
        self._graph.objects.add(**fields)
        self._stored.objects.add()
        return len(self._graph.objects) - 1

    def _link(self, parent: int, name: bytes, child: int) -> None:
        for objects in (self._graph.objects, self._stored.objects):
            objects[parent].children.add(object=child, name=name)


def _container(kind: bytes) -> bytes:
    return messages.encode("Container", kind=kind, versions={"producer": 1, "oldest_consumer": 1})
