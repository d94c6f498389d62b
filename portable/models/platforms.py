"""Narrows a model to some of its platforms, adds one, or moves it to another."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence, Set

from portable import host, ir
from portable.errors import PortableError
from portable.ir.entry import entry_function, signature_of
from portable.models import branches
from portable.models.interface import INDEX_ATTRIBUTES, index_position
from portable.models.model import Model
from portable.models.wrapper import BARE
from portable.passes import cleanup, lifting, pipeline, signatures
from portable.passes.rules import Builder, Rules

_SIBLINGS = {"cuda": "rocm", "rocm": "cuda"}
_MOST_PLATFORMS = 6
_SCALAR = ir.TensorType((), ir.I32)
_STAND_IN = ir.DenseAttr.of_integers([0x7FFF_1DE7], (), ir.I32)
"""A constant that no program has. It stands for the index, until that is handed down to it."""


Owners = Callable[[ir.Form], Set[str]]
"""Gives the platforms that have an op, if it is a call into a library of theirs. Else none."""


def with_platforms(
    model: Model, platforms: Sequence[str], own: Sequence[str] = (), owners: Owners | None = None
) -> Model:
    """Make every program, and the wrapper, for just these platforms.

    One that the model lacks takes the branches of the CPU, or else of the nearest that it has.
    `own` lists the platforms of a bare program that takes their index. A program that is for no
    platform in particular stays as it is. With `owners`, platforms that would share a library
    call get one each, so that it can be replaced for only those that lack it.
    """
    platforms = list(dict.fromkeys(platforms))
    if not platforms:
        raise PortableError("bad-option", "a model needs at least one platform")
    listed = [tuple(own) if model.wrapper is BARE else c.platforms for c in model.wrapper.calls]
    if not any(listed) or all(set(old) == set(platforms) for old in listed):
        return model
    programs = []
    for program, old in zip(model.programs, listed):
        indices = [_nearest(old, platform) for platform in platforms]
        program = for_indices(program, len(old), indices)
        if owners and len(set(indices)) < len(indices):
            program = _with_calls_apart(program, platforms, owners)
        programs.append(program)
    return model.with_programs(programs)._replace(wrapper=model.wrapper.with_platforms(platforms))


@host.step
def without_index(program: ir.Program, platform: str, owners: Owners) -> ir.Program:
    """Keep one platform's branches of a bare program, which does not list its platforms.

    That is done only if all take the same branches, or if library calls show which are the
    platform's. Otherwise the program stays as it is, and its caller gives the index.
    """
    if index_position(program) is None:
        return program
    traces: dict[int, branches.Trace] = {}
    for index in range(_MOST_PLATFORMS):
        trace = branches.Trace(program.root, [index])
        if all(trace.taken != earlier.taken for earlier in traces.values()):
            traces[index] = trace
    family = {platform, _SIBLINGS.get(platform)}
    own = [
        index
        for index, trace in traces.items()
        if any(platform in owners(form) and owners(form) <= family for form in trace.forms)
    ]
    candidates = own if len(traces) > 1 else list(traces)
    return for_indices(program, _MOST_PLATFORMS, candidates) if len(candidates) == 1 else program


def _nearest(own: Sequence[str], platform: str) -> int:
    for candidate in (platform, "cpu", _SIBLINGS.get(platform)):
        if candidate in own:
            return own.index(candidate)
    return 0


@host.step
def for_indices(program: ir.Program, count: int, indices: Sequence[int]) -> ir.Program:
    """From a program for `count` platforms, make one for those at `indices`, which may repeat."""
    if count <= 1 and len(indices) == 1:
        return program
    module = program.root
    if count > 1:
        _check_index(program)
        module = _Pruner(branches.Trace(module, set(indices)).taken).run(module)
    module = _with_new_index(module, count > 1, indices)
    entry = entry_function(module).form.string("sym_name")
    return pipeline.finish(cleanup.remove_uncalled(cleanup.remove_dead(module), keep=entry))


def _check_index(program: ir.Program) -> None:
    signature = signature_of(program)
    arguments = [type for type in signature.inputs if type is not ir.TOKEN] if signature else []
    if not arguments or arguments[0] not in (_SCALAR, ir.TensorType((), ir.I64)):
        reason = "the program is said to be for several platforms, but does not take their index"
        raise PortableError("unrepresentable", reason)


def _with_new_index(module: ir.Op, takes_index: bool, indices: Sequence[int]) -> ir.Op:
    """Give the entry function an index among the new platforms, if there are several."""
    entry, rewriter = entry_function(module), Builder(Rules())
    old = entry.regions[0]
    arguments = [ir.Argument(argument.type, argument.location) for argument in old.arguments]
    listed = entry.form.get("arg_attrs", ir.ArrayAttr)
    attributes = list(listed.items) if listed else [ir.NO_ATTRIBUTES] * len(arguments)
    values: list[ir.Value] = list(arguments)
    with rewriter.new_block() as ops:
        if not takes_index:
            arguments.insert(0, ir.Argument(_SCALAR))
            attributes.insert(0, INDEX_ATTRIBUTES)
        else:
            at = next(n for n, argument in enumerate(arguments) if argument.type is not ir.TOKEN)
            values[at] = _looked_up(rewriter, arguments[at], dict(enumerate(indices)))
            if len(indices) == 1:
                del arguments[at], attributes[at]
        rewriter.inline(old, values)
        rewriter.visit(old.ops[-1])
    has_attributes = any(entries is not ir.NO_ATTRIBUTES for entries in attributes)
    form = entry.form.updated({"arg_attrs": ir.ArrayAttr(attributes) if has_attributes else None})
    return signatures.replaced(module, entry, form, ir.Region(arguments, ops))


@host.step
def _with_calls_apart(program: ir.Program, platforms: Sequence[str], owners: Owners) -> ir.Program:
    """Put each call that only some of the platforms have into a `case` on their index."""
    shared = {
        form for form in program.forms if 0 < len(owners(form) & {*platforms}) < len(platforms)
    }
    if not shared:
        return program
    split = pipeline.finish(_Splitter(shared, platforms).run(program.root))
    split, handed_down = lifting.lifted(split, lambda value: value is _STAND_IN)
    signature = signature_of(program)
    if not handed_down or signature is None:
        return program
    types = signature.inputs
    index = next(n for n, type in enumerate(types) if type is not ir.TOKEN)
    return signatures.with_arguments(split, [*range(len(types)), index], types)


class _Splitter(Builder):
    """Gives each platform a copy of these ops, with a form of its own."""

    def __init__(self, forms: Collection[ir.Form], platforms: Sequence[str]) -> None:
        super().__init__(Rules())
        self._forms, self._platforms = forms, platforms

    def needs_visit(self, form: ir.Form) -> bool:
        return form in self._forms

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        if op.form not in self._forms or op.regions:
            return super().visit(op)
        self.location = op.location
        regions = [self._branch(self.copy(op, ()), platform) for platform in self._platforms]
        return self.ops("case", self.dense(_STAND_IN), types=op.form.result_types, regions=regions)

    def _branch(self, op: ir.Op, platform: str) -> ir.Region:
        form = op.form.updated({"portable.platform": ir.StringAttr(platform)})
        return self.body((), lambda: self.keep(ir.Op(form, op.operands, (), op.location)))


class _Pruner(Builder):
    """Removes the branches that no `case` can take."""

    def __init__(self, taken: Mapping[ir.Op, set[int]]) -> None:
        super().__init__(Rules())
        self._taken = taken

    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        live = sorted(self._taken.get(op, ()))
        if not live or len(live) == len(op.regions):
            return super().visit(op)
        if len(live) == 1:
            return self.inline(op.regions[live[0]], ())
        table = {old: new for new, old in enumerate(live)}
        index = _looked_up(self, self.values.get(op.operands[0], op.operands[0]), table)
        regions = [self.region(op.regions[branch]) for branch in live]
        attributes, types = op.form.attributes, op.form.result_types
        return self.keep(ir.make_op(op.name, attributes, [index], types, regions, op.location))


def _looked_up(b: Builder, index: ir.Value, table: Mapping[int, int]) -> ir.Value:
    """Map an index through a table. As in a `case`, any other index gets the last entry."""

    def constant(number: int) -> ir.Value:
        return b.dense(ir.DenseAttr.of_integers([number], (), index.element))

    *earlier, (_, last) = table.items()
    if earlier and all(key == value for key, value in table.items()):
        return index
    found = constant(last)
    for key, value in earlier:
        if value != last:
            is_key = b.op("compare", index, constant(key), comparison_direction="EQ")
            found = b.op("select", is_key, constant(value), found)
    return found
