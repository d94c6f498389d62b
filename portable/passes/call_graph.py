"""Which functions an op or another function refers to."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from portable import ir

CALLEE = {"func.call": "callee", "stablehlo.composite": "decomposition"}
"""The attribute in which each op that calls a function names it."""
_IN_TEXT = re.compile(r'@(?:([\w$.]++)|"([^"]*+)")')


def is_private(function: ir.Op) -> bool:
    return function.form.string("sym_visibility", "public") == "private"


def reachable(functions: Mapping[str, ir.Op], roots: Iterable[ir.Op]) -> dict[ir.Op, None]:
    """The roots, and every function that they refer to, directly or not."""
    reached = dict.fromkeys(roots)
    pending = list(reached)
    while pending:
        for function in map(functions.get, references(pending.pop().forms())):
            if function is not None and function not in reached:
                reached[function] = None
                pending.append(function)
    return reached


def references(forms: Iterable[ir.Form]) -> Iterator[str]:
    for form in dict.fromkeys(forms):
        yield from symbols(form.attributes)


def reaching(functions: Mapping[str, ir.Op], is_sought: Callable[[ir.Form], bool]) -> set[str]:
    """The functions that hold such an op, or call one that does."""
    callers: dict[str, set[str]] = {}
    pending = []
    for name, function in functions.items():
        forms = function.forms()
        if any(map(is_sought, forms)):
            pending.append(name)
        for callee in [callee for form in forms for callee in callees(form)]:
            callers.setdefault(callee, set()).add(name)
    found = set(pending)
    while pending:
        new = callers.get(pending.pop(), set()) - found
        pending += new
        found |= new
    return found


def callees(form: ir.Form) -> Iterable[str]:
    """The functions that an op runs."""
    if form.name in CALLEE:
        return (form.symbol(CALLEE[form.name]),)
    called = form.attributes.get("called_computations")
    return symbols(called) if called else ()


def symbols(attribute: ir.Tree) -> Iterator[str]:
    """The names that an attribute refers to, at any depth."""
    if attribute.is_textual:
        return
    if isinstance(attribute, ir.SymbolAttr):
        yield attribute.name
    elif isinstance(attribute, ir.OpaqueAttr):
        yield from (bare or quoted for bare, quoted in _IN_TEXT.findall(attribute.text))
    elif isinstance(attribute, ir.DialectAttr):
        yield from attribute.symbols()
    elif isinstance(attribute, ir.DictAttr | ir.ArrayAttr | ir.StructAttr):
        for child in attribute.children():
            yield from symbols(child)
