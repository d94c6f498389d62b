"""Ops of other dialects load from an artifact unchecked, but rules rely on their declarations."""

from __future__ import annotations

from portable import ir, opset
from portable.errors import PortableError
from portable.opset.form_checks import FormChecker
from portable.opset.verifier import PRODUCER_DIALECTS

_REWRITTEN = ("chlo", *PRODUCER_DIALECTS)


def checked(module: ir.Op) -> ir.Op:
    """Gives the module with such ops as they are declared today, or refuses one that is invalid."""
    if _are_valid_as_they_are([form for form in module.forms() if form.dialect in _REWRITTEN]):
        return module
    tables = ir.flatten(module)
    if (forms := list(map(_declared, tables.forms))) != list(tables.forms):
        tables = ir.flatten(module := tables.with_forms(forms).root)
    opset.verify(tables)
    return module


def _are_valid_as_they_are(forms: list[ir.Form]) -> bool:
    """Most such ops have no constraint but those on their forms. The verifier takes the others."""
    checker = FormChecker()
    for form in forms:
        declared = opset.lookup(form.name)
        if declared is None or _declared(form) is not form or _depends_on_its_place(declared):
            return False
        try:
            checker.check(form, declared)
        except PortableError:
            return False
    return True


def _depends_on_its_place(declared: opset.OpDef) -> bool:
    hooks = declared.check_op, declared.check_symbols, declared.infer_with_operands
    return bool(declared.regions or any(hooks) or {"symbol", "terminator"} & set(declared.traits))


def _declared(form: ir.Form) -> ir.Form:
    """A release that did not know the op stored its own attributes apart."""
    own = form.get(ir.PROPERTIES, ir.DictAttr)
    if own is None or opset.lookup(form.name) is None:
        return form
    return form.updated({ir.PROPERTIES: None, **own.entries})
