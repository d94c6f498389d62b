"""Removes parts of a graph, which must be a new copy."""

from __future__ import annotations

from typing import Any

from portable.models.saved_model import gradients, graphs
from portable.models.saved_model.graph_file import parse
from portable.models.saved_model.graphs import Graph


def strip_debug_info(meta: Any) -> None:
    """The graph may have stack traces, and a node the names that it had before optimization."""
    meta.graph.ClearField("debug_info")
    for owner in (meta.graph, *meta.graph.library.functions):
        for node in owner.nodes:
            node.ClearField("debug_info")


def strip_gradients(meta: Any) -> None:
    """Asking TensorFlow for a gradient is then an error, as for any XlaCallModule."""
    graph = Graph(meta)
    used = {body.name for body in graph.reach(graph.outer.nodes.values(), graph.forward(), set())}
    for body in graph.bodies:
        for node in body.nodes.values():
            if graphs.value(node, gradients.LABEL).string in graph.gradient_of_label:
                graphs.set_value(node, gradients.LABEL, None)

    library = meta.graph.library
    del library.gradients[:], library.registered_gradients[:]
    for position in reversed(range(len(library.functions))):
        if parse("FunctionSignature", library.functions[position].signature).name not in used:
            del library.functions[position]
    if meta.objects:
        objects = parse("ObjectGraph", meta.objects)
        for position in reversed(range(len(objects.functions))):
            if objects.functions[position].name not in used:
                del objects.functions[position]
        meta.objects = objects.SerializeToString()
