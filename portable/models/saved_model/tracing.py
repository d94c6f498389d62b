"""Follows tensors through the nodes that only pass them on, from a signature to its program."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from portable.models.interface import Feed
from portable.models.saved_model import graphs
from portable.models.saved_model.graphs import Body, Graph, Site

_CALLS = (b"PartitionedCall", b"StatefulPartitionedCall")
_PASSING = b"Identity IdentityN PreventGradient StopGradient EnsureShape XlaSharding ReadVariableOp"
_LONGEST_WAY = 256


class _Frame(NamedTuple):
    body: Body
    call: Any = None
    caller: _Frame | None = None


class _Origin(NamedTuple):
    frame: _Frame
    node: Any
    output: int


def _origin(graph: Graph, frame: _Frame, tensor: bytes) -> _Origin | None:
    """The node that really makes a tensor."""
    try:
        for _ in range(_LONGEST_WAY):
            name, *rest = tensor.split(b":")
            if frame.caller and not rest:
                tensor = frame.call.inputs[frame.body.arguments[name]]
                frame = frame.caller
                continue
            node, output = frame.body.nodes[name], int(rest[-1]) if rest else 0
            if node.op in _CALLS:
                frame = _Frame(graph.functions[graphs.value(node, "f").function.name], node, frame)
                tensor = frame.body.results[output]
            elif node.op in _PASSING.split():
                tensor = node.inputs[output]
            else:
                return _Origin(frame, node, output)
    except (LookupError, ValueError):
        pass
    return None


def route(
    site: Site, inputs: list[bytes], outputs: list[bytes]
) -> tuple[list[Feed], list[int]] | None:
    """What feeds each of the node's operands, and which of its results each output is.

    None if TensorFlow's own ops compute any of them.
    """
    graph = site.graph
    ends = [_origin(graph, _Frame(graph.outer), tensor) for tensor in outputs]
    results = [end for end in ends if end and end.node is site.node]
    if not results or len(results) < len(ends) or len({_path(end.frame) for end in results}) > 1:
        return None
    feeds = {tensor.partition(b":")[0]: Feed("input", n) for n, tensor in enumerate(inputs)}
    feeds |= {name: Feed("weight", key) for name, key in _variables(graph)}
    starts = [_origin(graph, results[0].frame, tensor) for tensor in graphs.operands(site.node)]
    found = [feeds.get(s.node.name) if s and not s.frame.caller else None for s in starts]
    return (list(filter(None, found)), [end.output for end in results]) if all(found) else None


def _path(frame: _Frame) -> tuple[bytes, ...]:
    return (*_path(frame.caller), frame.call.name) if frame.caller else ()


def _variables(graph: Graph) -> Iterator[tuple[bytes, str]]:
    """Each variable's node, and its key in the checkpoint. The restoring function pairs them."""
    calls = {graphs.value(n, "f").function.name: n for n in graph.outer.nodes.values()}
    for name in calls.keys() & graph.functions.keys():
        frame, keys = _Frame(graph.functions[name], calls[name], _Frame(graph.outer)), {}
        for node in frame.body.nodes.values():
            if node.op != b"AssignVariableOp" or len(pair := graphs.operands(node)) != 2:
                continue
            variable, read = (_origin(graph, frame, tensor) for tensor in pair)
            if variable and read and read.node.op == b"RestoreV2":
                if read.node.name not in keys:
                    keys[read.node.name] = _keys(graph, read)
                for key in keys[read.node.name][read.output : read.output + 1]:
                    yield variable.node.name, key.decode(errors="replace")


def _keys(graph: Graph, restore: _Origin) -> list[bytes]:
    tensor = b"".join(graphs.operands(restore.node)[1:2])
    names = _origin(graph, restore.frame, tensor)
    return (
        [*graphs.parse("Tensor", graphs.value(names.node, "value").tensor).strings] if names else []
    )
