"""Applies tables of rules, and gives rules a short way to make ops."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from portable import ir, opset
from portable.errors import PortableError
from portable.ir.rewriter import Rewriter
from portable.opset.form_checks import FormChecker
from portable.passes import carrying, matching

Replacement: TypeAlias = ir.Value | Sequence[ir.Value] | None
Rule: TypeAlias = Callable[[Any, ir.Op], Replacement]
"""Takes the Builder. Returns what replaces the op's results, or None where it does not apply."""


def _full_name(name: str) -> str:
    return name if "." in name else f"stablehlo.{name}"


class Rules:
    """Holds rules by op name, in order. `@rules("add", "chlo.erf")` adds one; tables add up."""

    def __init__(self, *tables: Rules) -> None:
        self.by_name: dict[str, list[Rule]] = {}
        for table in tables:
            for name, rules in table.by_name.items():
                self.by_name.setdefault(name, []).extend(rules)

    def __call__(self, *names: str) -> Callable[[Rule], Rule]:
        def add(rule: Rule) -> Rule:
            for name in names:
                self.by_name.setdefault(_full_name(name), []).append(rule)
            return rule

        return add


class _Unfit(PortableError):
    """A replacement that would make the program invalid."""


class Builder(Rewriter):
    refining = False
    """Whether a replacement may keep a type that is more static than the old one."""
    may_keep = False
    """Whether an op stays as it is, instead of failing the pass, if its rule cannot replace it."""

    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self.rules = rules
        self._checker = FormChecker()
        self._valid: set[ir.Form] = set()
        self._constants: dict[ir.DenseAttr, ir.Form] = {}
        self._started = ""
        """While the body of an async_start is rewritten, this is the name of its one op."""

    def needs_visit(self, form: ir.Form) -> bool:
        return form.name in self.rules.by_name or type(self) is not Builder

    def copy(
        self, op: ir.Op, regions: Iterable[ir.Region], result_types: Iterable[ir.Type] | None = None
    ) -> ir.Op:
        if op.form.name == "stablehlo.async_start":
            self._started = op.regions[0].ops[0].name
            regions = tuple(regions)  # They are rewritten as they are drawn.
            self._started = ""
        return super().copy(op, regions, result_types)

    def rewrite(self, op: ir.Op) -> Sequence[ir.Value] | None:
        start = len(self.block)
        for rule in self.rules.by_name.get(op.form.name, ()):
            try:
                if (values := self._apply(rule, op, start)) is not None:
                    return carrying.carry(self, op, values, start, self.refining)
            except PortableError as error:
                if not (self.may_keep and error.code == "pass-failed"):
                    raise
            del self.block[start:]
        return None

    def _apply(self, rule: Rule, op: ir.Op, start: int) -> Sequence[ir.Value] | None:
        try:
            replacement = rule(self, op)
        except _Unfit as error:
            raise op.error("pass-failed", f"it would become {error.reason}") from None
        fits = op.name != self._started or [new.name for new in self.block[start:]] == [op.name]
        if replacement is not None and not fits:
            raise op.error("pass-failed", "async_start cannot hold the ops that would replace it")
        return (replacement,) if isinstance(replacement, ir.Value) else replacement

    def check(self, form: ir.Form) -> None:
        """Rules and kernels rely on valid ops."""
        if form in self._valid or not (declared := opset.lookup(form.name)):
            return
        self._checker.check(form, declared)
        self._valid.add(form)

    def ops(
        self,
        name: str,
        /,
        *operands: ir.Value,
        types: Iterable[ir.Type] | None = None,
        regions: Sequence[ir.Region] = (),
        **attributes: Any,
    ) -> Sequence[ir.Value]:
        """Emit an op. Attributes may be plain Python values; result types are inferred if None."""
        declared = opset.lookup(_full_name(name))
        assert declared, name
        made = declared.make_attributes(attributes)
        form = ir.Form(declared.name, made, [v.type for v in operands], (), len(regions))
        return self._emit_new(form, operands, types, regions)

    def _emit_new(
        self,
        form: ir.Form,
        operands: tuple[ir.Value, ...],
        types: Iterable[ir.Type] | None,
        regions: Sequence[ir.Region],
    ) -> Sequence[ir.Value]:
        try:
            types = opset.infer(form, regions, operands) if types is None else types
            assert types is not None, f"{form.name} needs its result types"
            form = form.replace(result_types=types)
            self.check(form)
        except PortableError as error:
            raise _Unfit("pass-failed", f"an invalid {form.name}: {error.reason}") from None
        return self.emit(ir.Op(form, operands, tuple(regions), self.location))

    def op(
        self, name: str, /, *operands: ir.Value, type: ir.Type | None = None, **attributes: Any
    ) -> ir.Value:
        """Emit an op that has one result."""
        return self.ops(name, *operands, types=(type,) if type else None, **attributes)[0]

    def restate(
        self,
        op: ir.Op,
        /,
        *operands: ir.Value,
        types: Iterable[ir.Type] | None = None,
        regions: Sequence[ir.Region] | None = None,
        **attributes: Any,
    ) -> Sequence[ir.Value]:
        """Emit `op` again on these operands, with what else is given changed. None removes."""
        declared = opset.lookup(op.name)
        assert declared, op.name
        form = carrying.restated(op.form, tuple([value.type for value in operands]), types)
        if attributes:
            made = declared.make_attributes(attributes)
            form = form.updated({name: made.get(name) for name in attributes})
        regions = op.regions if regions is None else regions
        return self._emit_new(form, operands, form.result_types, regions)

    def dense(self, value: ir.DenseAttr) -> ir.Value:
        if (form := self._constants.get(value)) is None:
            attributes = ir.DictAttr({"value": matching.plain(value)})
            form = self._constants[value] = ir.Form(
                "stablehlo.constant", attributes, (), [value.type]
            )
        return self.emit(ir.Op(form, location=self.location))[0]

    def constant(
        self, value: Any, element: ir.Type, shape: Sequence[int] | None = None
    ) -> ir.Value:
        """Emit a number, nested lists or an array, broadcast to `shape` if one is given."""
        import numpy as np

        from portable.ir import arrays

        array = np.asarray(value).astype(arrays.dtype_of(element))
        if shape is not None:
            array = np.broadcast_to(array, shape)
        return self.dense(arrays.from_array(array, element))

    def body(
        self, argument_types: Iterable[ir.Type], build: Callable[..., Sequence[ir.Value]]
    ) -> ir.Region:
        """A region that returns what `build` makes of its arguments."""
        arguments = [ir.Argument(type, self.location) for type in argument_types]
        with self.new_block() as ops:
            self.ops("return", *build(*arguments), types=())
        return ir.Region(arguments, ops)
