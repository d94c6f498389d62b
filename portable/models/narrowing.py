"""Fixes some of a model's inputs or sizes. Its wrapper and its gradients follow."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from portable import ir, passes
from portable.errors import PortableError, did_you_mean
from portable.ir.entry import signature_of
from portable.models import assertions, dtypes, sizes
from portable.models.interface import Interface, Leaf
from portable.models.leaves import substituted, variables
from portable.models.model import ALONE_HINT, Model, keeping
from portable.models.refitting import refitted
from portable.models.wrapper import BARE
from portable.passes import signatures
from portable.passes.matching import is_static

Constants = Mapping[int, ir.DenseAttr | None]
"""A constant for each input's position. None will do for an input that no program uses."""
Shapes = Mapping[int, Sequence[int]]
"""A shape for each input's position. A size that stays dynamic is negative."""


def bound(model: Model, constants: Constants) -> Model:
    """Turn these inputs into constants, and fix the sizes that they fix."""
    if not constants:
        return model
    if model.wrapper is not BARE:
        return narrowed(model, constants=constants)
    # A bare program's other arguments keep their types, and it is refined only on request.
    interface, change = model.interface_of(), _Change({}, constants, {}, must_refine=False)
    program = _with_new_arguments(model.program, interface, change)
    return model.with_programs([assertions.restated(program, interface.without_inputs(constants))])


def refined(model: Model, values: Mapping[str, int]) -> Model:
    """Give these symbolic sizes their values. The others stay symbolic."""
    from portable.models import crossing, inference

    interface = inference.with_symbolic_sizes(model.traced(0), crossing.refinable(model.program))
    known = sorted(variables(interface.inputs))
    for name in values:
        if name not in known:
            reason = f"the model has no symbolic size {name!r}"
            takes = f"It takes ({', '.join(map(str, interface.inputs))})."
            hint = f"{did_you_mean(name, known)} {takes}".strip()
            raise PortableError("bad-option", reason, hint=hint)
    return _narrowed(model, interface, _Change({}, {}, values, must_refine=True))


def narrowed(
    model: Model,
    shapes: Shapes | None = None,
    constants: Constants | None = None,
    must_refine: bool = False,
) -> Model:
    """Give some inputs more static shapes, and turn others into constants.

    Once all inputs are static, so is the rest of the program, if that can be done. With
    `must_refine`, it is refused if not.
    """
    interface, constants = model.traced(0), constants or {}
    shapes = {n: c.type.shape for n, c in constants.items() if c is not None} | dict(shapes or {})
    values = sizes.solve([interface.inputs[n].shape for n in shapes], shapes.values())
    return _narrowed(model, interface, _Change(shapes, constants, values, must_refine))


def following(model: Model, main: ir.Program) -> Model:
    """Take a main program whose arguments a pass has made more static."""
    interface = model.traced(0)
    shapes = {
        int(feed.key): type.shape
        for feed, type in zip(interface.feeds or (), _argument_types(main))
        if feed.source == "input" and isinstance(type, ir.TensorType)
    }
    values = sizes.solve([interface.inputs[n].shape for n in shapes], shapes.values())
    return _narrowed(model, interface, _Change(shapes, {}, values, must_refine=False), main)


class _Change(NamedTuple):
    """What happens to one program."""

    shapes: Shapes
    constants: Constants
    values: Mapping[str, int]
    must_refine: bool
    dropped_outputs: Collection[int] = ()


def _narrowed(
    model: Model, interface: Interface, change: _Change, main: ir.Program | None = None
) -> Model:
    _check_constraints(interface, change.values)
    interfaces, programs = list[Interface](), list[ir.Program]()
    dropped, primal = change.constants.keys(), None
    for index in model.chain(0):
        with keeping(model.wrapper.calls[index]):
            if primal is not None:
                interface, change = model.traced(index), _for_gradient(primal, change)
            interface = _with_narrower_leaves(interface, change)
            if main is not None and index == 0:
                program = main
            else:
                program = _narrowed_program(model.members[index].program, interface, change)
            primal = _with_result_sizes(interface, program)
            interface, program = _without_dropped(primal, program, change)
        interfaces.append(interface)
        programs.append(assertions.restated(program, interface, change.values))
    unknown = variables(interfaces[0].outputs) - variables(interfaces[0].inputs)
    if unknown and model.wrapper is not BARE:
        reason = f"a result would have the size {min(unknown)}, which no input that is left has"
        raise PortableError("unrepresentable", reason, hint=ALONE_HINT)
    return refitted(model, interfaces, programs, dropped)


def _check_constraints(interface: Interface, values: Mapping[str, int]) -> None:
    for constraint in map(sizes.Constraint.parse, interface.constraints):
        if constraint.holds(values) is False:
            given = [f"{n} is {values[n]}" for n in sorted(constraint.variables) if n in values]
            reason = f"the model needs {constraint}, and {' and '.join(given)}"
            raise PortableError("shape-assertion", reason)


def _for_gradient(primal: Interface, change: _Change) -> _Change:
    """A VJP takes its function's inputs and a cotangent for each output, and gives one for each
    input. So it loses the outputs for bound inputs, and takes zeros for dropped outputs."""
    leaves = [*primal.inputs, *primal.outputs]
    shapes = {n: _static_sizes(leaf) for n, leaf in enumerate(leaves) if leaf.shape is not None}
    constants = dict(change.constants)
    for output in change.dropped_outputs:
        constants[len(primal.inputs) + output] = _zeros(primal.outputs[output])
    return change._replace(shapes=shapes, constants=constants, dropped_outputs=change.constants)


def _static_sizes(leaf: Leaf) -> list[int]:
    return [size if isinstance(size, int) else ir.DYNAMIC for size in leaf.shape or ()]


def _zeros(leaf: Leaf) -> ir.DenseAttr | None:
    if leaf.type is None or not leaf.is_static:
        return None
    return ir.DenseAttr(leaf.type, bytes(ir.byte_width(leaf.type.element)))


def _with_narrower_leaves(interface: Interface, change: _Change) -> Interface:
    inputs = [substituted(leaf, change.values) for leaf in interface.inputs]
    for position, shape in change.shapes.items():
        inputs[position] = _sized(inputs[position], shape)
    outputs = [substituted(leaf, change.values) for leaf in interface.outputs]
    left = [
        sizes.Constraint.parse(text).substitute(change.values) for text in interface.constraints
    ]
    constraints = [str(constraint) for constraint in left if constraint.variables]
    return interface._replace(inputs=inputs, outputs=outputs, constraints=constraints)


def _own_axes(leaf: Leaf, rank: int) -> slice:
    """Find the leaf's axes in a program, where a key has a last one and a partial sum a first."""
    own = rank if leaf.shape is None else len(leaf.shape)
    return slice(own) if dtypes.named(leaf.dtype).is_key else slice(max(rank - own, 0), rank)


def _sized(leaf: Leaf, shape: Sequence[int]) -> Leaf:
    shape = shape[_own_axes(leaf, len(shape))]
    old = [None] * len(shape) if leaf.shape is None else leaf.shape
    return leaf._replace(shape=tuple(own if new < 0 else new for own, new in zip(old, shape)))


def _narrowed_type(type: ir.Type, leaf: Leaf) -> ir.Type:
    if isinstance(type, ir.UnrankedTensorType) and leaf.shape is not None:
        return ir.TensorType(_static_sizes(leaf), type.element)
    if not isinstance(type, ir.TensorType) or leaf.shape is None:
        return type
    shape, axes = list(type.shape), _own_axes(leaf, type.rank)
    shape[axes] = map(max, shape[axes], _static_sizes(leaf))
    return type if tuple(shape) == type.shape else ir.TensorType(shape, type.element)


def _with_new_arguments(program: ir.Program, interface: Interface, change: _Change) -> ir.Program:
    """Give the program the constants, and the sizes that the interface's leaves have."""
    old = _argument_types(program)
    sources: list[signatures.Source] = []
    types: list[ir.Type] = []
    for feed, type in zip(interface.feeds or (), old):
        if feed.source == "input" and feed.key in change.constants:
            sources.append(_constant(interface, change, int(feed.key)))
            continue
        if feed.source == "input":
            type = _narrowed_type(type, interface.inputs[int(feed.key)])
        sources.append(len(types))
        types.append(type)
    if tuple(types) == old:
        return program
    return signatures.with_arguments(program, sources, types)


def _narrowed_program(program: ir.Program, interface: Interface, change: _Change) -> ir.Program:
    """Give it its new arguments. If that makes them all static, make the rest static too."""
    was_static = all(map(is_static, _argument_types(program)))
    program = _with_new_arguments(program, interface, change)
    types = _argument_types(program)
    if not all(map(is_static, types)) or (was_static and not change.must_refine):
        return program
    try:
        return passes.refine(program, ",".join(map(str, types)))
    except PortableError as error:
        if change.must_refine or error.code != "pass-failed":
            raise
    return program  # Nobody asked for it to be static, and the runtime may do better.


def _argument_types(program: ir.Program) -> Sequence[ir.Type]:
    signature = signature_of(program)
    return signature.inputs if signature else ()


def _constant(interface: Interface, change: _Change, position: int) -> ir.DenseAttr:
    value = change.constants[position]
    if value is None:
        reason = f"it uses {interface.inputs[position].name}, which was given no value"
        raise PortableError("bad-arguments", reason)
    return value


def _with_result_sizes(interface: Interface, program: ir.Program) -> Interface:
    signature = signature_of(program)
    assert signature
    outputs = []
    for leaf, result in zip(interface.outputs, interface.results):
        type = signature.results[result]
        outputs.append(_sized(leaf, type.shape) if isinstance(type, ir.TensorType) else leaf)
    return interface._replace(outputs=outputs)


def _without_dropped(
    interface: Interface, program: ir.Program, change: _Change
) -> tuple[Interface, ir.Program]:
    """Remove the bound inputs from the interface, and the dropped outputs from both."""
    signature = signature_of(program)
    assert signature
    outputs = [n for n in range(len(interface.outputs)) if n not in change.dropped_outputs]
    unused = set(interface.results) - {interface.results[n] for n in outputs}
    picked = [result for result in range(len(signature.results)) if result not in unused]
    if unused:
        program = signatures.with_results(program, picked)
    places = {old: new for new, old in enumerate(picked)}
    interface = interface._replace(
        outputs=[interface.outputs[n] for n in outputs],
        results=[places[interface.results[n]] for n in outputs],
        structure=interface.structure.without((), change.dropped_outputs),
    )
    return interface.without_inputs(change.constants), program
