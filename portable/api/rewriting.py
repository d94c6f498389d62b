"""`rewrite`: a user's rule, applied with the builder that our own passes use.

No op is copied. The rule's ops take the place of old ones in their regions, and flattening the
result puts each new value where an old one was used.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, TypeAlias

from portable import host, ir, models, opset
from portable.api import attributes as plain
from portable.api.module import Module
from portable.api.reading import ModuleLike, model_of
from portable.api.views import NO_RESULTS, Graph, Op, Value, values_of
from portable.errors import PortableError, did_you_mean, naming, warn
from portable.formats import text
from portable.opset.constraints import show
from portable.passes import carrying
from portable.passes.rules import Builder, Rules
from portable.passes.sweeping import Sweeper

_TYPE = attrgetter("type")

Rule: TypeAlias = Callable[[Op, "Build"], Value | Sequence[Value] | None]


def rewrite(module: ModuleLike, rule: Rule, *, gradients: bool | None = None) -> Module:
    """Return a new, verified module, in which `rule(op, build)` has had every op once.

    The rule gives a Value for each result of the op, to replace it; None or `op.results` keeps it.
    It sees an op after its operands and regions are rewritten. Ops that become unused go.

    A model's VJPs get the same rule, which keeps them right only if it keeps every op's values.
    `gradients=True` says that it does, and `gradients=False` drops them. With neither, a rule that
    changes a function that has a VJP is warned of.
    """
    if not callable(rule):
        raise PortableError("bad-option", f"a rule is a function, not {type(rule).__name__}")
    with naming():
        model = model_of(module)
        if gradients is not None and not gradients:
            model = models.without_gradients(model)
    programs = [_Rewriting(program, rule).program() for program in model.programs]
    vjps = [call.name for call in model.wrapper.calls if call.is_gradient]
    if gradients is None and vjps and programs != model.programs:
        warn(
            f"the VJPs ({', '.join(vjps)}) were rewritten by the same rule, and are wrong if it "
            "changes what the model computes. Pass gradients=False to drop them, or gradients=True "
            "if it changes no value.",
            stacklevel=2,
        )
    return Module(model.with_programs(programs))


class Build:
    """Makes ops while a rule runs. They stand where the rule's op does, and take its location."""

    __slots__ = ("_rewriting",)

    def __init__(self, rewriting: _Rewriting) -> None:
        self._rewriting = rewriting

    def __call__(
        self,
        name: str,
        /,
        *operands: Value,
        result_types: Sequence[str] | str | None = None,
        **attributes: Any,
    ) -> Any:
        """Return the Value of a new op, or a tuple if it has none or several.

        Attributes are plain values. `result_types`, as text, are needed where they do not follow
        from the rest. An op with regions can be made only in place of its like, and gets those.
        """
        return self._rewriting.build(name, operands, result_types, attributes)

    def constant(self, array: Any) -> Value:
        """Make a `stablehlo.constant` with the shape and dtype of the array."""
        return self._rewriting.build_constant(array)


class _Rewriting(Builder):
    def __init__(self, program: ir.Program, rule: Rule) -> None:
        super().__init__(Rules())
        self._graph, self._rule = Graph(program), rule
        self._op: ir.Op | None = None
        """The op that the rule has now."""
        self._copy: ir.Op | None = None
        """Stands for that op, once the rule has used one of its results."""
        self._visible: set[ir.Value] = set()
        """The arguments and ops that the rule may use."""
        self._made: list[ir.Op] = []
        """The new ops that have a place in a region."""
        self._plain: dict[tuple[object, ...], ir.Form] = {}
        """The forms that were built from a name and operands alone."""

    def program(self) -> ir.Program:
        try:
            self._walk(self._graph.program.root.regions[0], Build(self))
        finally:
            self._op = None
        return self._finish() if self._graph.bodies else self._graph.program

    def _walk(self, region: ir.Region, build: Build) -> None:
        graph, rule, visible, block = self._graph, self._rule, self._visible, self.block
        visible.update(region.arguments)
        edits: dict[ir.Op, list[ir.Op]] = {}
        for op, view in zip(region.ops, graph.ops(region.ops)):
            if op.regions:
                for inner in op.regions:
                    self._walk(inner, build)
            self._op = op
            try:
                given = rule(view, build)
            except Exception as error:
                error.add_note(f"while the rule had the op {view!r}")
                raise
            if given is None and not block:
                visible.add(op)
            else:
                self._settle(op, given, edits)
        if edits:
            graph.bodies[region] = [new for op in region.ops for new in edits.get(op, (op,))]
        visible.difference_update(region.arguments, graph.bodies.get(region, region.ops))

    def _settle(self, op: ir.Op, given: object, edits: dict[ir.Op, list[ir.Op]]) -> None:
        new = None if given is None else self._replacement(op, given)
        if new is not None:
            edits[op] = new
            self._made += new
        else:
            self._visible.difference_update(self.block)
            self._visible.add(op)
        self.block.clear()
        self._copy = None

    def _replacement(self, op: ir.Op, given: object) -> list[ir.Op] | None:
        """Return the ops that stand in its place, or None if that is just the op."""
        try:
            nodes = values_of(given, "what a rule gives")
        except PortableError as error:
            raise op.error(error.code, error.reason, error.hint) from None
        types = tuple([value.type for value in nodes])
        if types != op.form.result_types:
            reason = f"the rule gave {show(types)} for its results {show(op.form.result_types)}"
            raise op.error("pass-failed", reason, "stablehlo.convert or reshape changes a type.")
        # An empty list may be `list(op.results)`, which must not lose an assertion or a print.
        is_copy = given is NO_RESULTS or (isinstance(given, list) and not self.block)
        is_kept = tuple(nodes) == op.results if nodes else is_copy
        if not self.block and (is_kept or _gives_structure(op)):
            return None
        if is_kept:
            self._own(op)
        values = [self._operand(op, value) for value in nodes]
        if values and op.form.attributes.entries:
            carrying.carry(self, op, values, 0)
        for old, new in zip(op.results, values):
            self._graph.replace(old, new)
        return list(self.block)

    def amend(self, op: ir.Op, form: ir.Form) -> None:
        """An old op belongs to the user's module, and the copy has its own annotations."""
        if op in self.block and op is not self._copy:
            super().amend(op, form)

    def keep(self, op: ir.Op) -> Sequence[ir.Value]:
        self._visible.add(op)
        return super().keep(op)

    def _own(self, op: ir.Op) -> ir.Op:
        if self._copy is None:
            self._copy = ir.Op(op.form, op.operands, op.regions, op.location)
            self.keep(self._copy)
        return self._copy

    def _operand(self, op: ir.Op, value: ir.Value) -> ir.Value:
        value = self._graph.substitutes.get(value, value)
        if (source := ir.producer(value)) is op:
            return self._own(op).results[op.results.index(value)]
        if (source or value) not in self._visible:
            reason = "the rule used a value that is not defined before this op, or not around it"
            raise op.error("pass-failed", reason, "What a rule builds and does not give is gone.")
        return value

    def _current(self) -> ir.Op:
        if self._op is None:
            raise PortableError("bad-option", "`build` works only while its rule runs")
        self.location = self._op.location
        return self._op

    def build_constant(self, array: Any) -> Value:
        old = self._current()
        try:
            return Value(self.dense(plain.dense(array)), self._graph)
        except PortableError as error:
            raise old.error(error.code, f"a constant cannot be made: {error.reason}") from None

    def build(self, name: str, operands: Any, types: Any, attributes: dict[str, Any]) -> Any:
        old = self._current()
        name = str(name) if "." in str(name) else f"stablehlo.{name}"
        try:
            nodes = values_of(operands, "operands")
        except PortableError as error:
            hint = error.hint or "build.constant makes one of an array."
            raise old.error(error.code, f"{name}: {error.reason}", hint) from None
        values = tuple([self._operand(old, value) for value in nodes])
        regions = old.regions if name == old.name else ()
        is_plain, key = not (attributes or regions) and types is None, (name, *map(_TYPE, values))
        try:
            form = self._plain.get(key) if is_plain else None
            if form is None:
                form = self._form(old, name, values, regions, attributes)
                form = form.replace(result_types=self._types(form, types, regions, values))
                self.check(form)
                if is_plain and not opset.OPS[name].infer_with_operands:
                    self._plain[key] = form
        except PortableError as error:
            reason = f"it would become an invalid {name}: {error.reason.removeprefix(f'{name}: ')}"
            raise old.error("pass-failed", reason, error.hint) from None
        made = self.keep(ir.Op(form, values, regions, old.location))
        results = tuple([Value(value, self._graph) for value in made])
        return results[0] if len(results) == 1 else results

    def _form(
        self,
        old: ir.Op,
        name: str,
        operands: Sequence[ir.Value],
        regions: Sequence[ir.Region],
        attributes: dict[str, Any],
    ) -> ir.Form:
        declared = opset.lookup(name)
        if not declared and name.startswith(("stablehlo.", "func.", "builtin.")):
            raise PortableError(
                "unknown-op", "there is no such op", hint=did_you_mean(name, opset.OPS)
            )
        if declared and not regions and not all(group.variadic for group in declared.regions):
            raise PortableError("structure", f"it needs regions, which only a {name} can hand on")
        specs, entries = declared.attributes if declared else {}, {}
        for key, value in attributes.items():
            kind = specs[key].kind if key in specs else None
            before = old.form.attributes.get(key) if name == old.name or not kind else None
            is_unknown = not kind and before is None and "." not in key
            hint = did_you_mean(key, specs) if is_unknown else ""
            if hint:
                raise PortableError("invalid-attribute", f"it has no attribute '{key}'", hint=hint)
            if value is not None and not (value is False and kind and kind.name == "unit"):
                try:
                    entries[key] = plain.declared(value, kind, before)
                except PortableError as error:
                    raise PortableError(error.code, f"'{key}': {error.reason}") from None
        return ir.Form(name, ir.DictAttr(entries), [v.type for v in operands], (), len(regions))

    def _types(
        self, form: ir.Form, given: Any, regions: Sequence[ir.Region], operands: Sequence[ir.Value]
    ) -> Sequence[ir.Type]:
        if given is not None:
            spelled = given if isinstance(given, list | tuple) else [given]
            if not all(isinstance(type, str) for type in spelled):
                raise PortableError("bad-option", "result_types are text, as `Value.type` is")
            return list(map(_parse_type, spelled))
        if declared := opset.lookup(form.name):
            self._checker.check_inputs(form, declared)
            if not declared.results:
                return ()
        if (types := opset.infer(form, regions, operands)) is None:
            hint = "Pass result_types=[…], such as [result.type for result in op.results]."
            raise PortableError("constraint", "its result types cannot be inferred", hint=hint)
        return types

    @host.step
    def _finish(self) -> ir.Program:
        graph = self._graph
        sweeper = Sweeper(graph.program.root, graph.bodies, graph.substitutes)
        try:
            tables = ir.flatten(sweeper.module(self._made), substitutes=sweeper.substitutes)
            return opset.verify(tables, trust_other_dialects=graph.program.trusts_other_dialects)
        except ir.OpError as error:
            reason = f"the rewritten program is not valid: {error.reason}"
            raise PortableError("pass-failed", reason, error.where, error.hint) from None


_parse_type = functools.lru_cache(maxsize=256)(text.parse_type)


def _gives_structure(op: ir.Op) -> bool:
    """A function, a mesh or a return has no results either, but cannot simply go."""
    declared = opset.lookup(op.name)
    is_special = declared and ("terminator" in declared.traits or "sym_name" in declared.attributes)
    return bool(is_special) and not op.results
