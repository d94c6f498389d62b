"""Finds what has side effects, and removes the rest where nothing uses it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from portable import ir, opset
from portable.ir.rewriter import remove_unused

CALLEE = {"func.call": "callee", "stablehlo.composite": "decomposition"}
"""The attribute in which each op that calls a function names it."""


class Effects:
    """Which ops of a module must run even if their results are unused.

    What the program says nothing about counts as an effect, unless `assume_pure`: an op with no
    declaration, a function with no body, a custom call with no `has_side_effect`.
    """

    def __init__(self, module: ir.Op, assume_pure: bool = False) -> None:
        self.assume_pure = assume_pure
        self._forms: dict[ir.Form, bool] = {}
        self._functions: set[str] = set()
        callers: dict[str, set[str]] = {}
        impure = []
        # By name over nested modules too: equal names can only make more functions impure.
        for function in _functions(module):
            name, body = function.form.string("sym_name"), function.regions[0].ops
            forms = {op.form for outer in body for op in outer.walk()}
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
            return all(self._is_pure_form(inner.form) for inner in op.walk())
        return self._is_pure_form(op.form)

    def is_removable(self, op: ir.Op) -> bool:
        return not _is_terminator(op.form) and self.is_pure(op)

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


def remove_dead(module: ir.Op, assume_pure: bool = False) -> ir.Op:
    """Drop the pure ops that nothing uses. In place: only for a module that a pass built."""
    remove_unused(module, Effects(module, assume_pure).is_removable)
    return module


def remove_uncalled(module: ir.Op, keep: str = "main") -> ir.Op:
    """Drop the private functions that nothing public reaches. In place, like `remove_dead`."""
    body, functions = module.regions[0], ir.functions(module)
    private = {f for name, f in functions.items() if is_private(f) and name != keep}
    reached = reachable(functions, [op for op in body.ops if op not in private])
    body.ops = [op for op in body.ops if op not in private or op in reached]
    return module


def merge_constants(module: ir.Op) -> ir.Op:
    """Keep one of each constant, at the start of its region. In place, like `remove_dead`."""
    merged: dict[ir.Value, ir.Value] = {}

    def sweep(region: ir.Region) -> None:
        constants: dict[ir.Form, ir.Op] = {}
        others = []
        for op in region.ops:
            if op.form.name == "stablehlo.constant":
                if constants.setdefault(op.form, op) is not op:
                    merged[op] = constants[op.form]
                continue
            others.append(op)
            if not merged.keys().isdisjoint(op.operands):
                op.operands = tuple([merged.get(value, value) for value in op.operands])
            for nested in op.regions:
                sweep(nested)
        region.ops = [*constants.values(), *others]

    sweep(module.regions[0])
    return module


def is_private(function: ir.Op) -> bool:
    return function.form.string("sym_visibility", "public") == "private"


def reachable(functions: Mapping[str, ir.Op], roots: Iterable[ir.Op]) -> dict[ir.Op, None]:
    """The roots, and every function that they refer to, directly or not."""
    reached = dict.fromkeys(roots)
    pending = list(reached)
    while pending:
        for form in dict.fromkeys(op.form for op in pending.pop().walk()):
            for function in map(functions.get, symbols(form.attributes)):
                if function is not None and function not in reached:
                    reached[function] = None
                    pending.append(function)
    return reached


def callees(form: ir.Form) -> Iterable[str]:
    """The functions that an op runs."""
    if form.name in CALLEE:
        return (form.symbol(CALLEE[form.name]),)
    called = form.attributes.get("called_computations")
    return symbols(called) if called else ()


def symbols(attribute: ir.Tree) -> Iterator[str]:
    """The names that an attribute refers to, at any depth."""
    if isinstance(attribute, ir.SymbolAttr):
        yield attribute.name
    elif isinstance(attribute, ir.DictAttr | ir.ArrayAttr | ir.StructAttr):
        for child in attribute.children():
            yield from symbols(child)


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
