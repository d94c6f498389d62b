"""Finds what has side effects."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from portable import ir, opset
from portable.passes.call_graph import callees

# Unused, they still say how their operand is sharded.
_ANNOTATIONS = ("sdy.sharding_constraint", "sdy.data_flow_edge")


class Effects:
    """Which ops of a module must run even if their results are unused.

    What the program says nothing about counts as an effect, unless `assume_pure`: an op with no
    declaration, a function with no body, a custom call with no `has_side_effect`.
    """

    def __init__(self, module: ir.Op, assume_pure: bool = False) -> None:
        self.assume_pure = assume_pure
        self._forms: dict[ir.Form, bool] = {}
        self._removable: dict[ir.Form, bool] = {}
        self._functions: set[str] = set()
        """The names of those that have effects."""
        callers: dict[str, set[str]] = {}
        impure = []
        # By name over nested modules too: equal names can only make more functions impure.
        for function in _functions(module):
            name, body = function.form.string("sym_name"), function.regions[0].ops
            forms = [form for form in function.forms() if form is not function.form]
            if any(map(self._has_own_effect, forms)) or not (body or assume_pure):
                impure.append(name)
            for form in forms:
                for callee in callees(form):
                    callers.setdefault(callee, set()).add(name)
        while impure:
            if (name := impure.pop()) not in self._functions:
                self._functions.add(name)
                impure += callers.get(name, ())

    def is_pure(self, op: ir.Op) -> bool:
        if op.regions:
            return all(map(self._is_pure_form, op.forms()))
        return self._is_pure_form(op.form)

    def is_removable(self, op: ir.Op) -> bool:
        form = op.form
        if form not in self._removable:
            is_needed = _is_terminator(form) or form.name in _ANNOTATIONS
            self._removable[form] = not is_needed and self._is_pure_form(form)
        return self._removable[form] and (not op.regions or self.is_pure(op))

    def _is_pure_form(self, form: ir.Form) -> bool:
        if (pure := self._forms.get(form)) is None:
            pure = not self._has_own_effect(form) and self._functions.isdisjoint(callees(form))
            self._forms[form] = pure
        return pure

    def _has_own_effect(self, form: ir.Form) -> bool:
        if (declared := opset.lookup(form.name)) is None:
            return not (self.assume_pure and form.result_types)
        if "effects" in declared.traits or "sym_name" in declared.attributes:
            return True
        if form.name == "stablehlo.custom_call":
            if form.flag("has_side_effect") or _holds_state(form.operand_types + form.result_types):
                return True
            stated = "has_side_effect" in form.attributes
            return not (stated or (self.assume_pure and form.result_types))
        # An op of another dialect that yields nothing, such as a check, is there for its effect.
        foreign = form.dialect not in ("stablehlo", "func")
        return foreign and not form.result_types and "terminator" not in declared.traits


def _functions(module: ir.Op) -> Iterator[ir.Op]:
    for op in module.regions[0].ops:
        if op.name == "func.func":
            yield op
        elif op.name == "builtin.module":
            yield from _functions(op)


def _is_terminator(form: ir.Form) -> bool:
    declared = opset.lookup(form.name)
    return declared is not None and "terminator" in declared.traits


def _holds_state(types: Iterable[ir.Type]) -> bool:
    return any(
        _holds_state(type.types)
        if isinstance(type, ir.TupleType)
        else type is ir.TOKEN or isinstance(type, ir.BufferType)
        for type in types
    )
