"""Gives a signature narrower shapes, in every place where the graph states them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from portable.models.interface import Leaf
from portable.models.saved_model import graphs, routes, tensors
from portable.models.saved_model.graph_file import parse
from portable.models.saved_model.routes import Route
from portable.models.saved_model.tracing import Frame

_OUTPUT_SHAPES = "_output_shapes"


def narrow(route: Route, inputs: Sequence[Leaf], outputs: Sequence[Leaf]) -> None:
    """Edit the route's graph, which must be a new copy."""
    site = route.site
    by_result = dict(zip(route.results, outputs))

    def leaf_at(frame: Frame, tensor: bytes) -> Leaf | None:
        trail = route.trail(frame, tensor)
        position = route.input_at(trail)
        if position is not None:
            return inputs[position]
        return by_result.get(trail.origin.output) if trail.origin.node is site.node else None

    objects = parse("ObjectGraph", site.graph.meta.objects)
    frame: Frame | None = route.outputs[0].origin.frame
    while frame is not None:
        body = frame.body
        for node in body.nodes.values():
            count = len(graphs.listed(node, _OUTPUT_SHAPES).shapes)
            leaves = [leaf_at(frame, b"%s:%d" % (node.name, number)) for number in range(count)]
            _narrow_list(node, _OUTPUT_SHAPES, leaves)
            if node.op == b"Placeholder":
                _narrow_placeholder(node, leaf_at(frame, node.name))
        if body.function is not None:
            arguments = [leaf_at(frame, name) for name in body.arguments]
            results = [leaf_at(frame, tensor) for tensor in body.results]
            _narrow_function(body.function, arguments)
            for entry in objects.functions:
                if entry.name == body.name:
                    own_count = len(arguments) - len(entry.function.captures)
                    _narrow_nest(entry.function.arguments, arguments[:own_count])
                    _narrow_nest(entry.function.results, results)
        frame = frame.caller

    _narrow_list(site.node, "Sout", [by_result.get(n) for n in range(site.result_count)])
    _narrow_signature(site.graph.meta, site.signature, inputs, outputs)
    if site.graph.meta.objects:
        site.graph.meta.objects = objects.SerializeToString()


def _set(shape: Any, leaf: Leaf | None, with_names: bool = False) -> None:
    if leaf is not None and leaf.shape is not None:
        shape.CopyFrom(tensors.shape_of(leaf.shape, with_names))


def _narrow_list(owner: Any, name: str, leaves: Sequence[Leaf | None]) -> None:
    """Narrow an attribute that is a list of shapes, if there is one."""
    listed = graphs.listed(owner, name)
    if listed.shapes:
        for shape, leaf in zip(listed.shapes, leaves):
            _set(shape, leaf)
        graphs.set_value(owner, name, {"list": listed.SerializeToString()})


def _narrow_placeholder(node: Any, leaf: Leaf | None) -> None:
    if leaf is not None:
        graphs.set_value(node, "shape", {"shape": tensors.shape_of(leaf.shape).SerializeToString()})


def _narrow_function(function: Any, arguments: Sequence[Leaf | None]) -> None:
    _narrow_list(function, "_input_shapes", arguments)
    for entry in function.arguments:
        if 0 <= entry.position < len(arguments):
            _narrow_list(entry.argument, _OUTPUT_SHAPES, [arguments[entry.position]])


def _narrow_nest(nest: Any, leaves: Sequence[Leaf | None]) -> None:
    """A nest that has parts of other kinds stays as it is, and merely says less than it could."""
    specs = list(_specs(nest))
    if len(specs) == len(leaves):
        for spec, leaf in zip(specs, leaves):
            _set(spec.shape, leaf)


def _specs(nest: Any) -> Iterator[Any]:
    """Yield the types of its tensors, in the order in which Python flattens them."""
    if nest.HasField("tensor"):
        yield nest.tensor
    values = [entry.nest for entry in sorted(nest.dictionary.items, key=lambda e: e.name)]
    for item in (*nest.list.items, *nest.tuple.items, *values):
        yield from _specs(item)


def _narrow_signature(
    meta: Any, signature: Any, inputs: Sequence[Leaf], outputs: Sequence[Leaf]
) -> None:
    for position, data in enumerate(meta.signatures):
        entry = parse("SignatureEntry", data)
        if entry.signature == signature:
            ends = routes.entries(entry.signature.inputs) + routes.entries(entry.signature.outputs)
            for end, leaf in zip(ends, (*inputs, *outputs)):
                _set(end.info.shape, leaf, with_names=True)
            meta.signatures[position] = entry.SerializeToString()
