"""The way from a signature's inputs to a program, and from the program to its outputs."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any

from portable import ir
from portable.models import messages
from portable.models.interface import Feed, Leaf
from portable.models.saved_model import graphs, tensors, tracing
from portable.models.saved_model.graph_file import GraphFile
from portable.models.saved_model.sites import CALL, Site
from portable.models.saved_model.tracing import Frame, Trail
from portable.models.saved_model.variables import Variables

Read = Callable[[], ir.DenseAttr]
# With those that pass a tensor on, these are the ops that compute nothing of their own.
_HARMLESS = (b"Const", b"DisableCopyOnRead", b"NoOp", *graphs.VARIABLES, *tracing.CALLS)


def entries(side: Iterable[Any]) -> list[Any]:
    """Return a signature's inputs or outputs in the order of their names.

    One that was made from another kind of model keeps that model's order, so that arrays which
    are given by position do not change places.
    """
    return sorted(side, key=lambda entry: (entry.info.position, entry.name))


def leaves(side: Iterable[Any], with_names: bool = True) -> list[Leaf]:
    found = []
    for entry in entries(side):
        shape = tensors.sizes_of(entry.info.shape, with_names)
        dtype = tensors.dtype_name(entry.info.dtype)
        found.append(Leaf(messages.text(entry.name), shape, dtype))
    return found


class Route:
    """`feeds` and `results` are only of use if there are no `obstacles`."""

    def __init__(self, file: GraphFile, site: Site, variables: Variables) -> None:
        self.site = site
        self._file, self._variables, self._keys = file, variables, variables.keys[site.graph]
        inputs = [entry.info.tensor for entry in entries(site.signature.inputs)]
        outputs = [entry.info.tensor for entry in entries(site.signature.outputs)]
        self._fed = {graphs.node_name(tensor): position for position, tensor in enumerate(inputs)}

        self.derived: dict[str, Read] = {}
        """The weights that are not variables as they are stored: constants, and casts."""
        self.outputs = [self.trail(Frame(site.graph.outer), tensor) for tensor in outputs]
        self.results = [output.origin.output for output in self.outputs]
        """Which of the node's results each output is."""
        self.feeds: list[Feed] = []
        """What each of the node's operands is."""
        self.obstacles = self._other_ops(outputs) or self._follow_outputs() or self._follow_inputs()

    def trail(self, frame: Frame, tensor: bytes) -> Trail:
        return tracing.trail(self.site.graph, frame, tensor, self._fed)

    def input_at(self, trail: Trail) -> int | None:
        """Return the position of the signature's input that the trail starts from, if any."""
        frame, node, _ = trail.origin
        is_outer = frame.body is self.site.graph.outer
        return self._fed.get(node.name) if is_outer and node is not None else None

    def feed(self, trail: Trail, constant_name: str) -> Feed | None:
        """Return what the trail brings. If that is a constant, it gets this name."""
        position = self.input_at(trail)
        if position is not None:
            return Feed("input", position) if _is_one_cast(trail) else None
        frame, node, _ = trail.origin
        read: Read
        if trail.origin.op == b"Const" and tensors.is_array(node):
            name = f"constants/{constant_name}"
            read = functools.partial(tensors.constant_array, self._file, node)
            self.derived[name] = read
        elif trail.origin.op and frame.body is self.site.graph.outer and node.name in self._keys:
            name = messages.text(self._keys[node.name])
            read = functools.partial(self._variables.read, self._keys[node.name])
        else:
            return None
        if not _is_one_cast(trail):
            return None
        for code in trail.casts:
            name = f"{name} as {tensors.dtype_name(code)}"
            self.derived[name] = functools.partial(_cast, read, code)
        return Feed("weight", name)

    def _other_ops(self, outputs: list[bytes]) -> list[str]:
        """Name all that runs beside the program, also what only checks or changes something."""
        graph = self.site.graph
        nodes = graph.outer.upstream(outputs, self._fed)
        seen: set[bytes] = set()
        for node in nodes:
            function = tracing.callee(graph, node)
            if function and function.name not in seen:
                seen.add(function.name)
                nodes += function.upstream([*function.results, *function.effects])
        ops = {node.op for node in nodes if not tracing.is_passing(node)}
        names = sorted(map(messages.text, ops - {CALL, *_HARMLESS, *seen}))
        found = []
        if names:
            noun = "op" if len(names) == 1 else "ops"
            found.append(f"TensorFlow's {noun} {', '.join(names)}")
        if sum(node.op == CALL for node in nodes) > 1:
            found.append("a second program (XlaCallModule)")
        if self.site.calls_tensorflow:
            found.append("the TensorFlow functions that the program calls (call_tf)")
        if self.site.takes_sizes:
            found.append("the sizes that TensorFlow passes to the program (dim_args_spec)")
        return found

    def _follow_outputs(self) -> list[str]:
        for leaf, output in zip(leaves(self.site.signature.outputs), self.outputs):
            is_result = 0 <= output.origin.output < self.site.result_count
            if output.origin.node is not self.site.node or not is_result:
                return [f"the output {leaf.name}, which does not come from the program"]
            if not _is_one_cast(output):
                return [f"TensorFlow's op Cast, on the way to the output {leaf.name}"]
        if len({output.origin.frame.path for output in self.outputs}) != 1:
            return ["a second call of the program"]
        return []

    def _follow_inputs(self) -> list[str]:
        frame = self.outputs[0].origin.frame
        for position, tensor in enumerate(self.site.operands):
            trail = self.trail(frame, tensor)
            feed = self.feed(trail, f"{self.site.name}/{position}")
            if feed is None:
                op = messages.text(trail.origin.op if _is_one_cast(trail) else tracing.CAST)
                what = f"TensorFlow's op {op}" if op else "a tensor that the graph lacks"
                return [f"{what}, which gives the program its argument {position}"]
            self.feeds.append(feed)
        return []


def _is_one_cast(trail: Trail) -> bool:
    """An interface can state one conversion, by a dtype that is not the program's own."""
    return len(trail.casts) <= 1 and all(map(tensors.stored_element, trail.casts))


def _cast(read: Read, code: int) -> ir.DenseAttr:
    return tensors.cast(read(), code)
