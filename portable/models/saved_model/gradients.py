"""Finds the program that is a signature's VJP, and what it takes and gives.

A graph ties a gradient function to its program in one of two ways. For `tf.GradientTape`, the
program's results and operands pass through an IdentityN that has the gradient's label. For
`tf.gradients`, the library pairs it with the function that holds the program.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from portable.models.interface import Feed
from portable.models.saved_model import graphs, tracing
from portable.models.saved_model.graph_file import parse
from portable.models.saved_model.graphs import Body, Graph
from portable.models.saved_model.routes import Route
from portable.models.saved_model.sites import CALL
from portable.models.saved_model.tracing import Frame, Step, Trail

LABEL = "_gradient_op_type"


class Vjp(NamedTuple):
    """Its inputs are those of the signature, then a cotangent for each output."""

    node: Any
    feeds: list[Feed]
    results: list[int]
    """Which of the node's results is the cotangent of each input."""


class _Tie(NamedTuple):
    """A gradient function, in terms of the forward node that it is tied to."""

    function: Body
    arguments: list[bytes | int | None]
    """Each is a tensor beside that node, or the cotangent of that output of the node."""
    operands: list[bytes]
    """The tensors whose cotangents it returns."""


def vjp_of(route: Route) -> Vjp | None:
    """Return None unless one program gives the whole gradient."""
    graph = route.site.graph
    ends = [_tied_step(graph, output) for output in route.outputs]
    steps = [step for step in ends if step]
    if len(steps) < len(ends) or len({step._replace(output=0).key for step in steps}) != 1:
        return None
    frame, node, _ = steps[0]
    tie = _by_label(graph, frame, node) if node.op == b"IdentityN" else _by_function(graph, node)
    if tie is None or len(tie.arguments) != len(tie.function.arguments):
        return None
    cotangents = _cotangents_of_inputs(route, frame, tie)
    if not cotangents or len({found._replace(output=0).key for found in cotangents}) != 1:
        return None
    if cotangents[0].op != CALL:
        return None
    feeds = _feeds(route, steps, tie, cotangents[0])
    if feeds is None:
        return None
    return Vjp(cotangents[0].node, feeds, [found.output for found in cotangents])


def _tied_step(graph: Graph, output: Trail) -> Step | None:
    """Return the first step back from an output that has a gradient of its own."""
    for count, step in enumerate(output.steps):
        has_label = step.op == b"IdentityN" and graphs.value(step.node, LABEL).string
        if has_label or step.op in graph.gradient_of_function:
            return step if output._replace(steps=output.steps[:count]).passes_gradient else None
    return None


def _by_function(graph: Graph, call: Any) -> _Tie | None:
    function = graph.functions.get(graph.gradient_of_function[call.op])
    operands = graphs.operands(call)
    if function is None or len(function.results) != len(operands):
        return None
    return _Tie(function, [*operands, *range(len(graph.functions[call.op].results))], operands)


def _by_label(graph: Graph, frame: Frame, node: Any) -> _Tie | None:
    label = graphs.value(node, LABEL).string
    function = graph.functions.get(graph.gradient_of_label.get(label, b""))
    passed = graphs.operands(node)
    if function is None or not 0 < len(function.results) < len(passed):
        return None
    arguments = [*range(len(passed)), *_captured(graph, function, frame.body)]
    return _Tie(function, arguments, passed[-len(function.results) :])


def _captured(graph: Graph, function: Body, owner: Body) -> list[bytes | None]:
    """Return the tensors of the owner that are a gradient function's last arguments."""
    objects = parse("ObjectGraph", graph.meta.objects)
    traced = [entry.function for entry in objects.functions if entry.name == function.name]
    found: list[bytes | None] = []
    for number in traced[0].captures if traced else ():
        captured = objects.objects[number].captured if 0 <= number < len(objects.objects) else None
        found.append(captured.first if captured and captured.second == owner.name else None)
    return found


def _cotangents_of_inputs(route: Route, frame: Frame, tie: _Tie) -> list[Step]:
    """Return where each one is made, or nothing unless every input has exactly one."""
    found: dict[int, Step] = {}
    for operand, result in zip(tie.operands, tie.function.results):
        forward = route.trail(frame, operand)
        position = route.input_at(forward)
        if position is None:
            continue
        if position in found or not forward.passes_gradient:
            return []
        found[position] = tracing.trail(route.site.graph, Frame(tie.function), result).origin
    if len(found) < len(route.site.signature.inputs):
        return []
    return [found[position] for position in sorted(found)]


def _feeds(route: Route, outputs: list[Step], tie: _Tie, program: Step) -> list[Feed] | None:
    """Return what each operand of the gradient's node is."""
    first_cotangent = len(route.site.signature.inputs)
    passed = [step.output for step in outputs]
    feeds = []
    for position, tensor in enumerate(graphs.operands(program.node)):
        name = f"{route.site.name}/gradient/{position}"
        trail = tracing.trail(route.site.graph, program.frame, tensor)
        _, node, number = trail.origin
        argument = tie.arguments[number] if node is None and number >= 0 else None
        if isinstance(argument, int):
            is_one_output = passed.count(argument) == 1
            feed = (
                Feed("input", first_cotangent + passed.index(argument)) if is_one_output else None
            )
        elif argument is not None:
            forward = route.trail(outputs[0].frame, argument)
            feed = route.feed(Trail(forward.origin, trail.steps + forward.steps), name)
        else:
            feed = route.feed(trail, name)
        if feed is None:
            return None
        feeds.append(feed)
    return feeds
