"""Moves weights and tokens into a program or out of it, and lines it up with its caller."""

from __future__ import annotations

from collections.abc import Callable

from portable import ir
from portable.errors import PortableError
from portable.ir.entry import signature_of
from portable.models import assertions, dtypes
from portable.models.dtypes import Dtype
from portable.models.interface import Feed, Interface, Leaf
from portable.models.wrapper import Weights


def as_constants(
    interface: Interface, program: ir.Program, weights: Weights
) -> tuple[Interface, ir.Program]:
    """Make the weights constants, so that the program takes the caller's inputs, in their order.

    They follow the platform's index and the tokens. An unused input of no known type is left out.
    """
    signature = signature_of(program)
    assert signature and interface.feeds is not None
    own = dict(zip(interface.feeds, signature.inputs))
    leading = [i for i, feed in enumerate(interface.feeds) if feed.source in ("platform", "token")]
    feeds = [interface.feeds[index] for index in leading]
    types = [signature.inputs[index] for index in leading]
    names = [""] * len(leading)
    for position, (leaf, key) in enumerate(zip(interface.inputs, interface.keys()[0])):
        feed = Feed("input", position)
        type = leaf.retyped(own[feed]) if feed in own else leaf.type
        if type is not None:
            feeds.append(feed)
            types.append(type)
            names.append("" if leaf.name.startswith("args[") else key)
    if (feeds, tuple(types)) == (list(interface.feeds), signature.inputs) and not any(names):
        return interface, program

    from portable.passes import signatures

    positions = {feed: position for position, feed in enumerate(feeds)}
    sources: list[signatures.Source] = []
    for index, (feed, type) in enumerate(zip(interface.feeds, signature.inputs)):
        if feed.source == "weight":
            sources.append(_constant(weights, str(feed.key), type))
        else:
            sources.append(positions[feed] if feed.source == "input" else leading.index(index))
    interface = interface._replace(feeds=feeds)
    program = signatures.with_arguments(program, sources, types, names)
    return interface, assertions.restated(program, interface)


def without_tokens(interface: Interface, program: ir.Program) -> tuple[Interface, ir.Program]:
    """Let the program make its own tokens, and keep those that it would return."""
    signature, feeds = signature_of(program), interface.feeds or ()
    assert signature
    if Feed("token") not in feeds:
        return interface, program

    from portable.passes import signatures

    sources: list[signatures.Source] = []
    types: list[ir.Type] = []
    for feed, type in zip(feeds, signature.inputs):
        if feed.source != "token":
            sources.append(len(types))
            types.append(type)
        else:  # Old releases of JAX pass an empty array for a token.
            sources.append(ir.DenseAttr(type, b"") if isinstance(type, ir.TensorType) else None)
    interface = interface._replace(feeds=[feed for feed in feeds if feed.source != "token"])
    return interface, signatures.with_arguments(program, sources, types)


def with_plain_results(interface: Interface, program: ir.Program) -> tuple[Interface, ir.Program]:
    """Make the program return its tokens and then the caller's outputs, in order and no more."""
    signature = signature_of(program)
    assert signature
    tokens = sum(feed.source == "token" for feed in interface.feeds or ())
    picked = [*range(tokens), *interface.results]
    types = [signature.results[result] for result in picked]
    types[tokens:] = map(Leaf.retyped, interface.outputs, types[tokens:])
    if (picked, tuple(types)) == (list(range(len(signature.results))), signature.results):
        return interface, program

    from portable.passes.signatures import with_results

    interface = interface._replace(results=range(tokens, len(picked)))
    return interface, with_results(program, picked, types)


def _constant(weights: Weights, name: str, type: ir.Type) -> ir.DenseAttr:
    from portable.passes.carrying import refines

    if name not in weights:
        raise PortableError("damaged", f"the model's weight {name} is missing")
    value = weights[name]()
    if not refines(value.type, type):
        reason = f"the weight {name} is a {value.type}, and the program takes a {type}"
        raise PortableError("damaged", reason)
    return value


def as_arguments(
    interface: Interface, program: ir.Program, weights: Weights, can_hold: Callable[[Dtype], bool]
) -> tuple[Interface, ir.Program, Weights]:
    """Make the large constants further weights, which the program takes as its last arguments."""

    def is_wanted(value: ir.DenseAttr | None) -> bool:
        if value is None or not value.is_weight:
            return False
        return can_hold(dtypes.of_element(value.type.element))

    if not any(is_wanted(form.get("value", ir.DenseAttr)) for form in program.forms):
        return interface, program, weights

    from portable.passes.lifting import lifted

    program, constants = lifted(program, is_wanted)
    feeds, found = list(interface.feeds or ()), dict(weights)
    for number, (value, location) in enumerate(constants.items()):
        name = location.name if isinstance(location, ir.NameLoc) else ""
        if "(" in name:  # It names a scope, such as `jit(f)`, and not the weight.
            name = ""
        while not name or name in found:
            name = f"{name or 'constant'}_{number}"
        found[name] = _giving(value)
        feeds.append(Feed("weight", name))
    return interface._replace(feeds=feeds), program, found


def _giving(value: ir.DenseAttr) -> Callable[[], ir.DenseAttr]:
    return lambda: value
