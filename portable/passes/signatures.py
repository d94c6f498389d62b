"""Gives the entry function another signature, around the same computation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from portable import host, ir
from portable.ir.entry import entry_function
from portable.ir.rewriter import Rewriter
from portable.passes import call_graph, cleanup, pipeline
from portable.passes.carrying import shape_cast

Source: TypeAlias = ir.DenseAttr | int | None
"""A constant, the position of a new argument, or None for a new token."""
_ALIASED_OUTPUT = "tf.aliasing_output"


@host.step
def with_arguments(
    program: ir.Program,
    sources: Sequence[Source],
    types: Sequence[ir.Type],
    names: Sequence[str] = (),
) -> ir.Program:
    """Give it arguments of these types, and each old argument its value from a source.

    A source of another type is converted. A new argument with an empty name keeps its old one.
    """
    entry, rewriter = _entry(program), Rewriter()
    old = entry.regions[0]
    backwards = reversed(list(enumerate(sources)))  # Of two with one source, the first counts.
    origins = {source: index for index, source in backwards if isinstance(source, int)}
    arguments = []
    for new, type in enumerate(types):
        location = old.arguments[origins[new]].location if new in origins else ir.UNKNOWN
        name = names[new] if names else ""
        arguments.append(ir.Argument(type, ir.NameLoc(name) if name else location))
    with rewriter.new_block() as ops:
        values = []
        for source, argument in zip(sources, old.arguments, strict=True):
            if isinstance(source, int):
                value: ir.Value = arguments[source]
            else:
                (value,) = rewriter.keep(_made_inside(source, argument.location))
            values.append(_cast(rewriter, value, argument.type, argument.location))
        rewriter.inline(old, values)
        rewriter.visit(old.ops[-1])
    form = _moved(entry.form, "arg_attrs", [origins.get(new) for new in range(len(types))])
    return _finished(program, entry, form, ir.Region(arguments, ops))


@host.step
def with_results(
    program: ir.Program, picked: Sequence[int], types: Sequence[ir.Type] = ()
) -> ir.Program:
    """Return only the picked results, in that order, converted to `types` if there are any."""
    entry, rewriter = _entry(program), Rewriter()
    old = entry.regions[0]
    end = old.ops[-1]
    with rewriter.new_block() as ops:
        ops += old.ops[:-1]
        values = [old.returned[index] for index in picked]
        if types:
            values = [_cast(rewriter, *pair, end.location) for pair in zip(values, types)]
        rewriter.keep(ir.make_op(end.name, end.form.attributes, values, (), (), end.location))
    form = _moved(entry.form, "res_attrs", picked)
    if listed := form.get("arg_attrs", ir.ArrayAttr):
        form = form.updated({"arg_attrs": ir.ArrayAttr(_realiased(listed, picked))})
    module = replaced(program.root, entry, form, ir.Region(old.arguments, ops))
    if len(set(picked)) < len(old.returned):
        module = cleanup.remove_dead(module)
    return pipeline.finish(module)


@host.step
def without_tuples(program: ir.Program) -> ir.Program:
    """Take and return the leaves of every tuple, in order."""
    entry, rewriter = _entry(program), Rewriter()
    old, arguments = entry.regions[0], list[ir.Argument]()
    end = old.ops[-1]

    def packed(type: ir.Type, location: ir.Location) -> ir.Value:
        if not isinstance(type, ir.TupleType):
            arguments.append(ir.Argument(type, location))
            return arguments[-1]
        parts = [packed(part, ir.UNKNOWN) for part in type.types]
        return rewriter.keep(ir.make_op("stablehlo.tuple", ir.NO_ATTRIBUTES, parts, [type]))[0]

    def unpacked(value: ir.Value) -> Iterator[ir.Value]:
        if not isinstance(value.type, ir.TupleType):
            yield value
            return
        for index, type in enumerate(value.type.types):
            attributes = ir.DictAttr({"index": ir.IntegerAttr(index, ir.I32)})
            part = ir.make_op("stablehlo.get_tuple_element", attributes, [value], [type])
            yield from unpacked(rewriter.keep(part)[0])

    with rewriter.new_block() as ops:
        returned = rewriter.inline(old, [packed(a.type, a.location) for a in old.arguments])
        leaves = [leaf for value in returned for leaf in unpacked(value)]
        rewriter.keep(ir.make_op(end.name, end.form.attributes, leaves, (), (), end.location))
    form = entry.form.updated({"arg_attrs": None, "res_attrs": None})
    return _finished(program, entry, form, ir.Region(arguments, ops))


@host.step
def with_public_main(program: ir.Program) -> ir.Program:
    """Make the entry function a public `main`, which is the one that runtimes look for."""
    entry = _entry(program)
    name = entry.form.string("sym_name")
    form = entry.form.updated({"sym_name": ir.StringAttr("main"), "sym_visibility": None})
    members = list(program.root.regions[0].ops)
    if name != "main" and name in call_graph.references(program.forms):
        private = entry.form.updated({"sym_visibility": ir.StringAttr("private")})
        members.append(Rewriter().run(ir.Op(private, (), entry.regions, entry.location)))
    module = ir.Op(program.root.form, (), (ir.Region((), members),), program.root.location)
    return pipeline.finish(replaced(module, entry, form, entry.regions[0]))


def replaced(module: ir.Op, function: ir.Op, form: ir.Form, body: ir.Region) -> ir.Op:
    """Give one of a module's functions this form and body, and the type that the body has."""
    made = ir.Op(typed(form, body), (), (body,), function.location)
    members = [made if op is function else op for op in module.regions[0].ops]
    return ir.Op(module.form, (), (ir.Region((), members),), module.location)


def typed(function: ir.Form, body: ir.Region) -> ir.Form:
    signature = ir.FunctionType(body.argument_types, [value.type for value in body.returned])
    return function.updated({"function_type": ir.TypeAttr(signature)})


def _entry(program: ir.Program) -> ir.Op:
    entry = entry_function(program.root)
    if not entry.regions[0].ops:
        raise entry.error("bad-arguments", "the entry function has no body")
    return entry


def _finished(program: ir.Program, entry: ir.Op, form: ir.Form, body: ir.Region) -> ir.Program:
    return pipeline.finish(replaced(program.root, entry, form, body))


def _made_inside(value: ir.DenseAttr | None, location: ir.Location) -> ir.Op:
    if value is None:
        # TensorFlow 2.16 refuses an `after_all` without operands.
        return ir.make_op("stablehlo.create_token", ir.NO_ATTRIBUTES, (), [ir.TOKEN], (), location)
    attributes = ir.DictAttr({"value": value})
    return ir.make_op("stablehlo.constant", attributes, (), [value.type], (), location)


def _cast(rewriter: Rewriter, value: ir.Value, type: ir.Type, location: ir.Location) -> ir.Value:
    return value if value.type is type else rewriter.keep(shape_cast(value, type, location))[0]


def _moved(function: ir.Form, name: str, origins: Sequence[int | None]) -> ir.Form:
    """Move the attributes of its arguments or results to where those are now."""
    listed = function.get(name, ir.ArrayAttr)
    if listed is None:
        return function
    moved = [ir.NO_ATTRIBUTES if old is None else listed.items[old] for old in origins]
    return function.updated({name: ir.ArrayAttr(moved) if moved else None})


def _realiased(listed: ir.ArrayAttr, picked: Sequence[int]) -> Iterator[ir.Attribute]:
    """Let each donated argument follow its result."""
    positions = {old: new for new, old in enumerate(picked)}
    for entries in listed.items:
        assert isinstance(entries, ir.DictAttr)
        alias = entries.get(_ALIASED_OUTPUT)
        if isinstance(alias, ir.IntegerAttr):
            new = positions.get(alias.value)
            moved = None if new is None else ir.IntegerAttr(new, alias.type)
            entries = entries.updated({_ALIASED_OUTPUT: moved})
        yield entries
