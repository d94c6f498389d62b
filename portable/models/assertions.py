"""What JAX keeps only in the messages of its shape assertions: names of sizes, and constraints."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from portable import ir, pallas
from portable.errors import PortableError
from portable.ir.entry import entry_function, signature_of
from portable.models import sizes
from portable.models.interface import Interface, Leaf, is_assertion

_CONSTRAINT = re.compile(r"(?<=symbolic shape constraint ).{1,2000}?(?=\. Expected )", re.DOTALL)
_SHAPES = re.compile(r"(?<=shapes specifications: ).*?\)(?=\. |\.\Z)", re.DOTALL)
_SHAPE = re.compile(r"\.shape = \(([\w\s,()*+^-]*)\)(?=,\w|\Z)")

Shape = tuple[int | str | None, ...]


def _own(program: ir.Program) -> dict[ir.Form, str]:
    """Find the entry function's assertions. Those of other functions have their own variables."""
    if not any(map(is_assertion, program.forms)):
        return {}
    forms = [op.form for op in entry_function(program.root).regions[0].ops]
    messages = {f: f.get("error_message", ir.StringAttr) for f in forms if is_assertion(f)}
    return {form: message.value for form, message in messages.items() if message}


def completed(interface: Interface, program: ir.Program) -> Interface:
    """Add the constraints, and name the dynamic sizes of the inputs."""
    messages = list(_own(program).values())
    if not messages:
        return interface
    stated = dict.fromkeys(found for text in messages for found in _CONSTRAINT.findall(text))
    constraints = []
    for text in stated:
        with suppress(PortableError):
            constraint = sizes.Constraint.parse(text)
            if constraint.variables:
                constraints.append(str(constraint))
    inputs = list(interface.inputs)
    with suppress(PortableError):
        for position, shape in _input_shapes(interface, program, messages[0]).items():
            inputs[position] = _named(inputs[position], shape)
    return interface._replace(inputs=inputs, constraints=interface.constraints or constraints)


def _dynamic_inputs(interface: Interface, program: ir.Program) -> list[tuple[int, ir.TensorType]]:
    """List their positions and types, in the order in which the program takes them."""
    signature = signature_of(program)
    return [
        (int(feed.key), type)
        for feed, type in zip(interface.feeds or (), signature.inputs if signature else ())
        if feed.source == "input" and isinstance(type, ir.TensorType) and not type.is_static
    ]


def _input_shapes(interface: Interface, program: ir.Program, message: str) -> dict[int, Shape]:
    """A message lists the shape of each dynamic argument. Nothing is taken unless all fit."""
    listed = _SHAPES.search(message)
    shapes = [sizes.parse_shape(text) for text in _SHAPE.findall(listed[0])] if listed else []
    dynamic = _dynamic_inputs(interface, program)
    if len(shapes) != len(dynamic):
        return {}
    for shape, (_, type) in zip(shapes, dynamic):
        stated = tuple(ir.DYNAMIC if size.constant is None else size.constant for size in shape)
        if stated != type.shape[: len(shape)]:  # A random key has one more axis in the program.
            return {}
    return {at: tuple(size.plain for size in shape) for shape, (at, _) in zip(shapes, dynamic)}


def _named(leaf: Leaf, shape: Shape) -> Leaf:
    if leaf.shape is None or len(leaf.shape) != len(shape):
        return leaf
    merged = [new if old is None else old for old, new in zip(leaf.shape, shape)]
    return leaf._replace(shape=tuple(merged))


def restated(
    program: ir.Program, interface: Interface, values: Mapping[str, int] | None = None
) -> ir.Program:
    """Keep the messages true, once arguments have moved or variables have got these values."""
    messages = _own(program)
    if not messages:
        return program
    leaves = [interface.inputs[position] for position, _ in _dynamic_inputs(interface, program)]
    shapes = ",".join(f"args[{n}].shape = {_spelled(leaf.shape)}" for n, leaf in enumerate(leaves))

    def substituted(found: re.Match[str]) -> str:
        with suppress(PortableError):
            if values:
                return str(sizes.Constraint.parse(found[0]).substitute(values))
        return found[0]

    exchanged = {}
    for form, old in messages.items():
        new = _CONSTRAINT.sub(substituted, _SHAPES.sub(lambda _: shapes or "()", old))
        if new != old:
            exchanged[form] = form.updated({"error_message": ir.StringAttr(new)})
    return pallas.exchanged(program, exchanged)


def _spelled(shape: Sequence[int | str | None] | None) -> str:
    parts = ["?" if size is None else str(size) for size in shape or ()]
    return f"({parts[0]},)" if len(parts) == 1 else f"({', '.join(parts)})"
