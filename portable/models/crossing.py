"""Takes a model into the wrapper of another framework, through the neutral interface."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir, pallas
from portable.errors import PortableError
from portable.ir.entry import entry_of, signature_of
from portable.models import dtypes, trees, weights
from portable.models.interface import SYMBOLIC, Feed, Interface, Leaf, needs_refining
from portable.models.kinds import KINDS, Kind
from portable.models.model import Member, Model
from portable.models.trees import Structure, Tree
from portable.models.wrapper import BARE
from portable.opset.verifier import PRODUCER_DIALECTS

Names = Sequence[str] | None
_LONGEST_SHAPE = 16


def crossed(
    model: Model,
    format: str,
    program: str | None = None,
    input_names: Names = None,
    output_names: Names = None,
    *,
    by_position: bool = False,
) -> tuple[Model, list[str]]:
    """Return the model as this kind holds it, and the names of what is left behind.

    A named `program` goes without its gradients. `by_position` keeps the order of the arrays,
    where a kind would sort them by name.
    """
    kind, index = KINDS[format], model.chosen(program)
    model.refuse_missing()
    model.wrapper.verify(model.programs)
    chain = model.chain(index) if program is None else [index]
    left = list(model.wrapper.beyond_interface())
    interface, main = prepared(*_described(model, index, program is not None, left), kind, left)
    if by_position:
        interface = _in_order(interface)
    interfaces, programs = [_renamed(interface, input_names, output_names)], [main]
    for member in chain[1:]:
        try:
            interface = _as_gradient_of(interfaces[-1], _traced(model, member))
            interface, gradient = prepared(interface, model.members[member].program, kind, [])
        except PortableError as error:
            if error.code != "unrepresentable":
                raise
            break  # The other loader could not use it, so it is named as left behind.
        interfaces.append(interface)
        programs.append(gradient)
    is_renamed = format == model.wrapper.format and index == 0
    created = model.wrapper.recreated(interfaces, programs) if is_renamed else None
    created = created or kind.module.create(interfaces, programs, model.wrapper.tensors())
    kept = chain[: len(created.programs)]
    members = [
        Member(model.members[member].stored._replace(program=made))
        for member, made in zip(kept, created.programs)
    ]
    left += [*created.left, model.programs_beside(kept)]
    crossed = model._replace(members=members, wrapper=created.wrapper)
    return crossed, list(dict.fromkeys(filter(None, left)))


def _described(
    model: Model, index: int, as_stored: bool, left: list[str]
) -> tuple[Interface, ir.Program]:
    """Give a program and its interface. One that is asked for by name may leave ops behind."""
    program = model.members[index].program
    if model.wrapper is BARE:
        model = model.with_programs([_plain(program)])
        return _with_token_feeds(model.interface_of(), model.program, 0), model.program
    interface = model.interface_of(index)
    if interface.feeds is not None or not as_stored:
        return _traced(model, index), program
    alone, lost = model.alone(model.names[index])
    left += [name for name in lost if name != model.programs_beside([index])]
    own = alone.interface_of()._replace(platforms=interface.platforms)
    return _with_token_feeds(own, program, len(interface.platforms)), program


def _traced(model: Model, index: int) -> Interface:
    """What says `cpu` and has that go unchecked is for no platform in particular."""
    interface, call = model.traced(index), model.wrapper.calls[index]
    runs_anywhere = call.platforms == ("cpu",) and not call.checks_platform
    return interface._replace(platforms=()) if runs_anywhere else interface


def _plain(program: ir.Program) -> ir.Program:
    """Give a bare program a public `main` that takes and returns no tuples."""
    entry, signature = entry_of(program), signature_of(program)
    if not (entry and signature):
        reason = "the module has no function @main, and no other that is the only public one"
        raise PortableError("unrepresentable", reason, hint="Name the function to call @main.")
    if entry.string("sym_name") != "main" or entry.string("sym_visibility", "public") != "public":
        from portable.passes.signatures import with_public_main

        program = with_public_main(program)
    if any(isinstance(type, ir.TupleType) for type in signature.inputs + signature.results):
        from portable.passes.signatures import without_tuples

        program = without_tuples(program)
    return program


def _with_token_feeds(interface: Interface, program: ir.Program, platforms: int) -> Interface:
    """Take the tokens, and the index of several platforms, out of what the caller gives."""
    signature = signature_of(program)
    assert signature
    inputs, feeds = list[Leaf](), list[Feed]()
    for leaf, type in zip(interface.inputs, signature.inputs):
        if type is ir.TOKEN:
            feeds.append(Feed("token"))
        elif platforms > 1 and Feed("platform") not in feeds:
            feeds.append(Feed("platform"))
        else:
            feeds.append(Feed("input", len(inputs)))
            inputs.append(leaf)
    results = [n for n, type in enumerate(signature.results) if type is not ir.TOKEN]
    outputs = [interface.outputs[result] for result in results]
    structure = Structure.positional(len(inputs), len(outputs))
    for position, path in enumerate(structure.input_paths):
        if inputs[position].name.startswith("args["):
            inputs[position] = inputs[position]._replace(name=path)
    return interface._replace(
        inputs=inputs, outputs=outputs, feeds=feeds, results=results, structure=structure
    )


def _as_gradient_of(primal: Interface, gradient: Interface) -> Interface:
    """A VJP's arrays have the shapes of its function's, whatever it calls their sizes."""

    def shaped(leaf: Leaf, like: Leaf) -> Leaf:
        rank = None if leaf.shape is None else len(leaf.shape)  # A key's cotangent has one less.
        return leaf._replace(shape=like.shape and like.shape[:rank])

    taken = [*primal.inputs, *primal.outputs]
    if (len(gradient.inputs), len(gradient.outputs)) != (len(taken), len(primal.inputs)):
        raise PortableError("unrepresentable", "it has not one cotangent for each array")
    inputs = list(map(shaped, gradient.inputs, taken))
    outputs = list(map(shaped, gradient.outputs, primal.inputs))
    return gradient._replace(inputs=inputs, outputs=outputs)


def prepared(
    interface: Interface, program: ir.Program, kind: Kind, left: list[str]
) -> tuple[Interface, ir.Program]:
    """Bring a program into the form that every kind's `create` takes.

    It takes no tokens, and returns just the outputs, in order. Its leaves are plain arrays. Each
    dynamic size of an input has a name, and each of an output an expression if one can be found.
    A runtime can refine it.
    """
    if interface.devices > 1 and not kind.has_devices:
        from portable import passes

        if "the shardings" in left:
            left.remove("the shardings")
        left.append(f"the sharding over {interface.devices} devices")
        interface, program = interface._replace(devices=1), passes.strip_shardings(program)
    interface, program = weights.without_tokens(interface, program)
    interface = _with_plain_leaves(interface, program, left)
    interface, program = weights.with_plain_results(interface, program)
    if not needs_refining(program):
        return interface, program

    from portable.models import inference

    program = refinable(program)
    if _rounds(program):
        from portable.passes.integer_sizes import refuse_floats

        refuse_floats(program.root)
    _refuse_data_sizes(interface, program)
    module = program.form(0)
    program = pallas.exchanged(program, {module: module.updated({SYMBOLIC: ir.TRUE})})
    return inference.with_symbolic_sizes(interface, program), program


def _refuse_data_sizes(interface: Interface, program: ir.Program) -> None:
    from portable.passes import data_sizes

    inputs = [n for n, feed in enumerate(interface.feeds or ()) if feed.source == "input"]
    if op := data_sizes.first_op(program, inputs):
        reason = "its size comes from an input's values, and JAX and TensorFlow must know it sooner"
        hint = "Pad to a fixed size, or make that input a constant with --bind."
        raise op.error("unrepresentable", reason, hint)


def refinable(program: ir.Program) -> ir.Program:
    """Compute a program's sizes with the ops that runtimes refine: StableHLO's, on integers."""
    from portable.passes.legalize import producers

    is_mixed = any(form.dialect in ("chlo", *PRODUCER_DIALECTS) for form in program.forms)
    return producers.with_integer_sizes(program) if is_mixed or _rounds(program) else program


def _rounds(program: ir.Program) -> bool:
    """Tell whether it anywhere makes integers of as few floats as a shape might have."""
    for form in program.forms:
        type = form.type
        if form.name != "stablehlo.convert" or not isinstance(type, ir.TensorType):
            continue
        is_small = type.is_static and type.rank <= 1 and type.size <= _LONGEST_SHAPE
        is_rounded = isinstance(type.element, ir.IntegerType) and type.element is not ir.I1
        if is_small and is_rounded and isinstance(form.operand().element, ir.FloatType):
            return True
    return False


def _with_plain_leaves(interface: Interface, program: ir.Program, left: list[str]) -> Interface:
    """Describe each leaf by its array in the program, where the source says less or more."""
    signature = signature_of(program)
    assert signature
    arguments = dict(zip(interface.feeds or (), signature.inputs))

    def plain(leaf: Leaf, type: ir.Type | None) -> Leaf:
        if type is None:
            return leaf
        own = Leaf.of_type(leaf.name, type)
        if own.shape is None:
            reason = f"{leaf.name} is a {type}, and a model takes and gives only ranked arrays"
            raise PortableError("unrepresentable", reason)
        stated = leaf.shape
        if stated is None:
            return leaf._replace(shape=own.shape)
        if dtypes.named(leaf.dtype).is_key:
            left.append("the type of the random keys, which become arrays of uint32")
            return own._replace(shape=stated + own.shape[len(stated) :])
        if len(stated) != len(own.shape):
            reason = f"{leaf} is a {type} in the program, which no other framework can pass"
            raise PortableError("unrepresentable", reason)
        pairs = zip(stated, own.shape)
        return leaf._replace(shape=tuple(size if fixed is None else fixed for size, fixed in pairs))

    inputs = [
        plain(leaf, arguments.get(Feed("input", n))) for n, leaf in enumerate(interface.inputs)
    ]
    types = [signature.results[result] for result in interface.results]
    interface = interface._replace(inputs=inputs, outputs=[*map(plain, interface.outputs, types)])
    untyped = [
        position
        for position, leaf in enumerate(inputs)
        if leaf.type is None and Feed("input", position) not in arguments
    ]
    left += [f"the unused input {inputs[position].name}" for position in untyped]
    return interface.without_inputs(untyped)


def _in_order(interface: Interface) -> Interface:
    """Make the inputs positional, and the outputs too unless their names are in order."""
    structure = Structure.positional(len(interface.inputs), len(interface.outputs))
    names = interface.keys()[1]
    if names == sorted(names):
        structure = Structure(structure.arguments, interface.structure.results)
    return interface._replace(structure=structure)


def _renamed(interface: Interface, input_names: Names, output_names: Names) -> Interface:
    """Make the inputs keyword arguments of these names, and the outputs a dictionary."""
    arguments, results = interface.structure.arguments, interface.structure.results
    inputs, outputs = interface.inputs, interface.outputs
    if input_names is not None:
        inputs = _named(inputs, input_names, "input")
        arguments = Tree(trees.TUPLE, [Tree.row(0), Tree.keyed(input_names)])
    if output_names is not None:
        outputs, results = _named(outputs, output_names, "output"), Tree.keyed(output_names)
    structure = Structure(arguments, results)
    return interface._replace(inputs=inputs, outputs=outputs, structure=structure)


def _named(leaves: Sequence[Leaf], names: Sequence[str], noun: str) -> list[Leaf]:
    flag = f"--{noun}-names ({noun}_names=)"
    is_list = isinstance(names, list | tuple)
    if not is_list or not all(isinstance(n, str) and n and n.isprintable() for n in names):
        raise PortableError("bad-option", f"{flag} is a list of names, not {names!r}")
    if len(set(names)) < len(names):
        raise PortableError("bad-option", f"{flag} gives one name to two {noun}s")
    if len(names) != len(leaves):
        reason = f"{flag} needs one name for each {noun}: {len(leaves)}, not {len(names)}"
        raise PortableError("bad-option", reason, hint=f"They are {', '.join(map(str, leaves))}.")
    return [leaf._replace(name=name) for leaf, name in zip(leaves, names)]
