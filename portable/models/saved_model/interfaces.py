"""How the caller of a SavedModel sees each of its programs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from portable import ir
from portable.models.interface import Feed, Interface, Leaf
from portable.models.saved_model import graphs, routes, tensors
from portable.models.saved_model.gradients import Vjp
from portable.models.saved_model.routes import Route
from portable.models.saved_model.sites import CONSTRAINTS, Site
from portable.models.trees import Structure

# The calling convention from which a program takes no sizes of dimensions.
_NO_SIZE_ARGUMENTS = 6


def check(site: Site, signature: ir.FunctionType | None) -> None:
    """Refuse a program that does not take and give what its node does."""
    if signature is None:
        raise graphs.damaged("its program has no main function")
    if site.convention < _NO_SIZE_ARGUMENTS:
        return
    index_count = 1 if len(site.platforms) > 1 else 0
    for noun, types, count, others in (
        ("arguments", signature.inputs, len(site.operands), index_count),
        ("results", signature.results, site.result_count, 0),
    ):
        supplied = types[: len(types) - count]
        if len(types) < count or sum(not _is_token(type) for type in supplied) != others:
            reason = f"its node has {count} {noun}, and its program {len(types) - others}"
            raise graphs.damaged(reason)


def of_signature(signature: Any) -> Interface:
    """Describe a signature, without saying how it reaches a program."""
    inputs, outputs = routes.leaves(signature.inputs), routes.leaves(signature.outputs)
    structure = Structure.named([leaf.name for leaf in inputs], [leaf.name for leaf in outputs])
    return Interface(inputs, outputs, None, (), structure)


def of_route(route: Route, signature: ir.FunctionType) -> Interface:
    """Describe a program that a signature calls."""
    site = route.site
    interface = of_signature(site.signature)
    if route.obstacles:
        return interface
    feeds = _supplied(site, signature) + route.feeds
    results = _after_tokens(site, signature, route.results)
    return interface._replace(feeds=feeds, results=results, constraints=site.strings(CONSTRAINTS))


def of_vjp(primal: Route, vjp: Vjp, site: Site, signature: ir.FunctionType) -> Interface:
    forward = primal.site.signature
    inputs = routes.leaves(forward.inputs)
    cotangents = [_cotangent(leaf) for leaf in routes.leaves(forward.outputs)]
    outputs = [_cotangent(leaf) for leaf in inputs]
    feeds = _supplied(site, signature) + vjp.feeds
    results = _after_tokens(site, signature, vjp.results)
    structure = Structure.positional(len(inputs) + len(cotangents), len(outputs))
    constraints = site.strings(CONSTRAINTS)
    return Interface(inputs + cotangents, outputs, feeds, results, structure, constraints)


def of_node(site: Site, signature: ir.FunctionType) -> Interface:
    """Describe a program of which only its node's operands and results are known.

    If the graph has variables, there is no telling which operands they are.
    """
    supplied = [] if site.takes_sizes else _supplied(site, signature)
    results = _after_tokens(site, signature, range(min(site.result_count, len(signature.results))))
    inputs = Leaf.of_types("args", signature.inputs[len(supplied) :])
    outputs = Leaf.of_types("result", [signature.results[result] for result in results])
    feeds = supplied + [Feed("input", position) for position in range(len(inputs))]
    structure = Structure.positional(len(inputs), len(outputs))
    return Interface(
        inputs, outputs, None if site.graph.has_variables else feeds, results, structure
    )


def _supplied(site: Site, signature: ir.FunctionType) -> list[Feed]:
    """Return the first arguments, which TensorFlow supplies. Their order is the convention's."""
    count = max(len(signature.inputs) - len(site.operands), 0)
    return [Feed("token" if _is_token(type) else "platform") for type in signature.inputs[:count]]


def _after_tokens(site: Site, signature: ir.FunctionType, results: Sequence[int]) -> list[int]:
    """Turn positions among the node's results into those among the program's."""
    tokens = max(len(signature.results) - site.result_count, 0)
    return [tokens + result for result in results]


def _is_token(type: ir.Type) -> bool:
    return type in (ir.TOKEN, ir.TensorType((0,), ir.I1))


def _cotangent(leaf: Leaf) -> Leaf:
    dtype = leaf.dtype if tensors.is_differentiable(leaf.dtype) else "float0"
    return Leaf(f"cotangent of {leaf.name}", leaf.shape, dtype)
