"""Follows a tensor back through calls, and through the nodes that only pass it on."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from portable.models.saved_model import graphs
from portable.models.saved_model.graph_file import parse
from portable.models.saved_model.graphs import Body, Graph

CALLS = (b"PartitionedCall", b"StatefulPartitionedCall")
STOPPING = (b"PreventGradient", b"StopGradient")
PASSING = (b"Identity", b"IdentityN", b"EnsureShape", b"XlaSharding", b"ReadVariableOp", *STOPPING)
CAST = b"Cast"
_LONGEST_WAY = 256


class Frame(NamedTuple):
    """One call of a function, or the body from which tracing starts."""

    body: Body
    call: Any = None
    caller: Frame | None = None

    @property
    def path(self) -> tuple[bytes, ...]:
        """Tell frames apart."""
        return (*self.caller.path, self.call.name) if self.caller else (self.body.name,)


class Step(NamedTuple):
    """One output of a node. If there is no node, it is that argument of the first frame."""

    frame: Frame
    node: Any
    output: int

    @property
    def key(self) -> tuple[object, ...]:
        """Tell tensors apart."""
        return self.frame.path, None if self.node is None else self.node.name, self.output

    @property
    def op(self) -> bytes:
        return b"" if self.node is None else bytes(self.node.op)


class Trail(NamedTuple):
    """Where a tensor is really made, and the steps from there, the last one first."""

    origin: Step
    steps: list[Step]

    @property
    def casts(self) -> list[int]:
        """Return the dtypes that it is converted to, in that order."""
        nodes = [step.node for step in reversed(self.steps) if step.op == CAST]
        pairs = [(graphs.value(n, "SrcT").type, graphs.value(n, "DstT").type) for n in nodes]
        return [new for old, new in pairs if new != old]

    @property
    def passes_gradient(self) -> bool:
        """Say whether a gradient flows back along it unchanged."""
        return not self.casts and not any(step.op in STOPPING for step in self.steps)


def callee(graph: Graph, node: Any) -> Body | None:
    """A function is called by a node that names it, or by one that has its name as its op."""
    name = graphs.value(node, "f").function.name if node.op in CALLS else node.op
    return graph.functions.get(name)


def is_passing(node: Any) -> bool:
    # StableHLO has no conversion that truncates a float's digits.
    return node.op in PASSING or (node.op == CAST and not graphs.value(node, "Truncate").boolean)


def trail(graph: Graph, frame: Frame, tensor: bytes, fed: Container[bytes] = ()) -> Trail:
    """It ends at the outer nodes that the caller has `fed`, if not before."""
    steps: list[Step] = []
    try:
        for _ in range(_LONGEST_WAY):
            name, *rest = tensor.split(b":")
            if name in frame.body.arguments and not rest:
                position = frame.body.arguments[name]
                if frame.caller is None:
                    return Trail(Step(frame, None, position), steps)
                tensor, frame = frame.call.inputs[position], frame.caller
                continue
            node = frame.body.nodes[name]
            step = Step(frame, node, int(rest[-1]) if rest else 0)
            if frame.body is graph.outer and name in fed:
                return Trail(step, steps)
            if function := callee(graph, node):
                tensor, frame = function.results[step.output], Frame(function, node, frame)
            elif is_passing(node):
                tensor = node.inputs[step.output]
            else:
                return Trail(step, steps)
            steps.append(step)
    except (LookupError, ValueError):
        pass
    # The graph is broken or endless here, so the tensor has no origin that anything matches.
    return Trail(Step(frame, None, -1), steps)


def variable_keys(graph: Graph) -> dict[bytes, bytes]:
    """Return, for the name of each variable's node, its key in the checkpoint."""
    keys: dict[bytes, bytes] = {}
    restored: dict[tuple[object, ...], list[bytes]] = {}
    for frame in _restoring_frames(graph):
        for node in frame.body.nodes.values():
            pair = graphs.operands(node)
            if node.op not in (b"AssignVariableOp", b"Assign") or len(pair) != 2:
                continue
            variable, read = (trail(graph, frame, tensor) for tensor in pair)
            if read.origin.op != b"RestoreV2" or read.casts or not variable.origin.op:
                continue
            restorer = read.origin._replace(output=0).key
            if restorer not in restored:
                restored[restorer] = _restored_keys(graph, read.origin)
            if 0 <= read.origin.output < len(restored[restorer]):
                keys[variable.origin.node.name] = restored[restorer][read.origin.output]
    return keys


def _restoring_frames(graph: Graph) -> Iterator[Frame]:
    """TensorFlow 1 restores in the outer graph, and TensorFlow 2 in a function that it calls."""
    outer = Frame(graph.outer)
    yield outer
    calls = {}
    for node in graph.outer.nodes.values():
        if function := callee(graph, node):
            calls[function.name] = Frame(function, node, outer)
    yield from calls.values()


def _restored_keys(graph: Graph, restore: Step) -> list[bytes]:
    operands = graphs.operands(restore.node)
    if len(operands) < 2:
        return []
    names = trail(graph, restore.frame, operands[1]).origin
    if names.op != b"Const":
        return []
    return list(parse("Tensor", graphs.value(names.node, "value").tensor).strings)
