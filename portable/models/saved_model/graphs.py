"""The graphs and functions of saved_model.pb."""

from __future__ import annotations

import os
from collections.abc import Container, Iterable, Sequence
from typing import Any, NamedTuple

from portable.errors import PortableError
from portable.lazy import cached
from portable.models import messages
from portable.models.saved_model.graph_file import parse

_ASSET_COLLECTION = b"saved_model_assets"
VARIABLES = (b"VarHandleOp", b"VariableV2")
DEFAULT_SIGNATURE = b"serving_default"


def damaged(reason: str) -> PortableError:
    return PortableError("damaged", f"the SavedModel is damaged: {reason}")


def value(node: Any, name: str) -> Any:
    """Return an attribute. One that the node lacks has only defaults."""
    found = [entry.value for entry in node.attributes if entry.name == name.encode()]
    return found[-1] if found else messages.message("Value")()


def listed(node: Any, name: str) -> Any:
    """Return an attribute that is a list."""
    return parse("List", value(node, name).list)


def set_value(node: Any, name: str, new: dict[str, Any] | None) -> None:
    """Set an attribute, or remove it if `new` is None."""
    entries = [entry for entry in node.attributes if entry.name == name.encode()]
    if new is None:
        for entry in entries:
            node.attributes.remove(entry)
        return
    for entry in entries or [node.attributes.add(name=name.encode())]:
        entry.value.CopyFrom(messages.message("Value")(**new))


def operands(node: Any) -> list[bytes]:
    """Return a node's inputs, without those that only order it."""
    return [name for name in node.inputs if not name.startswith(b"^")]


def node_name(tensor: bytes) -> bytes:
    """A tensor is `node`, `node:1`, `^node` or, in a function, `node:output:1`."""
    return tensor.lstrip(b"^").partition(b":")[0]


def named_functions(attribute: Any) -> list[bytes]:
    """Return the names of the functions that an attribute's value refers to."""
    in_list = parse("List", attribute.list).functions if attribute.list else ()
    return [function.name for function in (attribute.function, *in_list) if function.name]


class Body(NamedTuple):
    """A function, or the outer graph, which has no name."""

    name: bytes
    nodes: dict[bytes, Any]
    arguments: dict[bytes, int]
    """The position of each argument."""
    results: Sequence[bytes] = ()
    """The tensors that it returns."""
    effects: Sequence[bytes] = ()
    """The nodes that run even if no result needs them."""
    function: Any = None

    def upstream(self, tensors: Iterable[bytes], skipped: Container[bytes] = ()) -> list[Any]:
        """Return the nodes that these tensors need, without looking beyond the `skipped` ones."""
        waiting = list(tensors)
        found: dict[bytes, Any] = {}
        for tensor in waiting:
            name = node_name(tensor)
            if name in self.nodes and name not in found and name not in skipped:
                found[name] = self.nodes[name]
                waiting += self.nodes[name].inputs
        return list(found.values())


class Graph:
    """One MetaGraph."""

    def __init__(self, meta: Any) -> None:
        self.meta = meta
        library = meta.graph.library
        self.outer = Body(b"", _by_name(meta.graph.nodes), {})
        bodies = sorted(map(_body, library.functions), key=_order_of_tracing)
        self.functions = {body.name: body for body in bodies}
        if len(self.functions) != len(bodies):
            raise damaged("two functions have one name")

        entries = [parse("SignatureEntry", entry) for entry in meta.signatures]
        entries.sort(key=lambda entry: (entry.name != DEFAULT_SIGNATURE, entry.name))
        self.signatures = {
            messages.text(entry.name): entry.signature
            for entry in entries
            if not entry.name.startswith(b"__")
        }

        pairs = [parse("Pair", entry) for entry in library.gradients]
        self.gradient_of_function = {pair.first: pair.second for pair in pairs}
        pairs = [parse("Pair", entry) for entry in library.registered_gradients]
        self.gradient_of_label = {pair.second: pair.first for pair in pairs}

    @property
    def bodies(self) -> list[Body]:
        return [self.outer, *self.functions.values()]

    @cached
    def has_variables(self) -> bool:
        return any(node.op in VARIABLES for node in self.outer.nodes.values())

    @property
    def tags(self) -> list[bytes]:
        return list(parse("MetaInfo", self.meta.meta_info).tags)

    def object_names(self) -> list[str]:
        """Return the attributes that the loaded model has in Python, beside the usual ones."""
        roots = parse("ObjectGraph", self.meta.objects).objects[:1]
        names = [messages.text(child.name) for root in roots for child in root.children]
        return [name for name in names if name not in ("signatures", "variables")]

    def has_op(self, op: bytes) -> bool:
        return any(node.op == op for body in self.bodies for node in body.nodes.values())

    def forward(self) -> list[bytes]:
        """Return the names of the functions that no gradient needs."""
        gradients = [*self.gradient_of_function.values(), *self.gradient_of_label.values()]
        backward = {body.name for body in self.reach((), gradients, set())}
        return [name for name in self.functions if name not in backward]

    def reach(self, nodes: Iterable[Any], names: Iterable[bytes], seen: set[bytes]) -> list[Body]:
        """Return the functions, not yet `seen`, that are named or are called from there on."""
        waiting = [*names, *_called(nodes)]
        found = []
        for name in waiting:
            if name in self.functions and name not in seen:
                seen.add(name)
                found.append(self.functions[name])
                waiting += _called(self.functions[name].nodes.values())
        return found


def assets(saved_model: Any) -> list[str]:
    """Return the files that loading needs, by their names in the model's folder."""
    described = []
    for meta in saved_model.meta_graphs:
        described += meta.assets
        for data in meta.collections:
            entry = parse("CollectionEntry", data)
            if entry.name == _ASSET_COLLECTION:
                described += [item.second for item in entry.collection.messages.items]
    return sorted({f"assets/{os.fsdecode(parse('Asset', data).file)}" for data in described})


def _called(nodes: Iterable[Any]) -> list[bytes]:
    names = []
    for node in nodes:
        names.append(node.op)  # An op may be a function of the library.
        for entry in node.attributes:
            names += named_functions(entry.value)
    return names


def _by_name(nodes: Sequence[Any]) -> dict[bytes, Any]:
    named = {node.name: node for node in nodes}
    if len(named) != len(nodes):
        raise damaged("two nodes have one name")
    return named


def _body(function: Any) -> Body:
    signature = parse("FunctionSignature", function.signature)
    arguments = {argument.name: position for position, argument in enumerate(signature.inputs)}
    returned = {result.name: result.tensor for result in function.results}
    results = [returned.get(output.name, b"") for output in signature.outputs]
    effects = [parse("Pair", effect).second for effect in function.effects]
    return Body(signature.name, _by_name(function.nodes), arguments, results, effects, function)


def _order_of_tracing(body: Body) -> tuple[int, bytes, bytes]:
    """The number at the end of a function's name counts the functions as they were traced."""
    number = body.name.rpartition(b"_")[2]
    return len(number), number, body.name
