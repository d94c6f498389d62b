"""Checks a form against its declaration: counts, kinds of type, attributes and result types."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from operator import and_

from portable import ir
from portable.errors import PortableError, did_you_mean
from portable.opset import type_kinds
from portable.opset.attribute_rules import check_attribute
from portable.opset.compatibility import bounded_shapes_match, element_of
from portable.opset.constraints import Broken, show
from portable.opset.declaration import Group, OpDef


class FormChecker:
    """Remembers what the forms of one module share."""

    def __init__(self) -> None:
        self.types = type_kinds.TypeBits()
        self._valid_attributes: set[ir.Tree] = set()
        self._forbidden = functools.cache(_forbidden)
        self._heads: dict[tuple[OpDef, ir.DictAttr, int, int, int], list[int]] = {}
        """Attributes and counts that fit a declaration, and the kinds that each type cannot be."""

    def check_undeclared(self, form: ir.Form) -> None:
        self.types.check(form.result_types)
        check_attribute(form.attributes, self.types, self._valid_attributes)

    def check(self, form: ir.Form, declared: OpDef) -> None:
        operands, results = form.operand_types, form.result_types
        head = declared, form.attributes, len(operands), len(results), form.region_count
        forbidden = known = self._heads.get(head)
        if forbidden is None:
            forbidden = self._forbidden(declared, *head[2:])
        if any(map(and_, map(self.types.__getitem__, operands + results), forbidden)):
            raise self._wrong_kind(form, declared)
        if known is None:
            if form.attributes.entries or declared.attributes:
                check_attribute(form.attributes, self.types, self._valid_attributes)
                _check_declared_attributes(form, declared)
            self._heads[head] = forbidden
        inferred = declared.infer(form) if declared.infer else None
        if declared.check:
            declared.check(form)
        if inferred is not None and inferred != results:
            check_results(form, declared, inferred)

    def check_inputs(self, form: ir.Form, declared: OpDef) -> None:
        """All that inference relies on, for a form that has no result types yet."""
        form = form.replace(result_types=[ir.NONE for g in declared.results if not g.variadic])
        counts = len(form.operand_types), len(form.result_types), form.region_count
        forbidden = self._forbidden(declared, *counts)
        if any(map(and_, map(self.types.__getitem__, form.operand_types), forbidden)):
            raise self._wrong_kind(form, declared)
        check_attribute(form.attributes, self.types, self._valid_attributes)
        _check_declared_attributes(form, declared)

    def _wrong_kind(self, form: ir.Form, declared: OpDef) -> PortableError:
        types, count = form.operand_types + form.result_types, len(form.operand_types)
        index, group = next(
            (index, group)
            for index, group in enumerate(_groups(declared, count, len(types) - count))
            if self.types[types[index]] & type_kinds.forbidden(group.kind)
        )
        type = types[index]
        place = f"operand {index}" if index < count else f"result {index - count}"
        reason = f"{place} ({group.name}) must be {type_kinds.describe(group.kind)}, not {type}"
        return PortableError("constraint", reason, hint=type_kinds.fault(type))


def _spread(declared: OpDef, groups: Sequence[Group], count: int, noun: str) -> list[Group]:
    """The group of each of `count` operands, results or regions."""
    variadic = sum([group.variadic for group in groups])
    if not variadic and count == len(groups):
        return list(groups)
    spare = count - (len(groups) - variadic)
    if spare < 0 or (spare % variadic if variadic else spare):
        names = ", ".join(f"{group.name}…" if group.variadic else group.name for group in groups)
        needs = f"the {noun}s ({names})" if groups else f"no {noun}s"
        equal = ", with lists of equal length" if variadic > 1 else ""
        label = declared.labels.get("count", "") if variadic > 1 else ""
        raise Broken(label, f"needs {needs}{equal}, but has {count}")
    return [group for group in groups for _ in range(spare // variadic if group.variadic else 1)]


def _groups(declared: OpDef, operands: int, results: int) -> list[Group]:
    """The group of each operand, then of each result."""
    groups = _spread(declared, declared.operands, operands, "operand")
    return groups + _spread(declared, declared.results, results, "result")


def _forbidden(declared: OpDef, operands: int, results: int, regions: int) -> list[int]:
    if regions != len(declared.regions) and not any(group.variadic for group in declared.regions):
        raise Broken("", f"needs {len(declared.regions)} region(s), but has {regions}")
    return [type_kinds.forbidden(group.kind) for group in _groups(declared, operands, results)]


def _check_declared_attributes(form: ir.Form, declared: OpDef) -> None:
    entries = form.attributes.entries
    for name, spec in declared.attributes.items():
        value = entries.get(name)
        if value is None:
            if not spec.optional:
                raise _missing(name, form, declared)
        elif not spec.kind.accepts(value):
            text = f"'{name}' must be {spec.kind.noun}"
            if isinstance(value, ir.IntegerAttr):
                text += f", not {value.value} : {value.type}"
            reason = Broken(declared.labels.get(name, ""), text).reason
            raise PortableError("invalid-attribute", reason)


def _missing(name: str, form: ir.Form, declared: OpDef) -> PortableError:
    reason = f"needs the attribute '{name}', {declared.attributes[name].kind.noun}"
    for given in form.attributes:
        if given not in declared.attributes and (hint := did_you_mean(given, [name])):
            return PortableError("invalid-attribute", f"{reason}, but has '{given}'", hint=hint)
    return PortableError("invalid-attribute", reason)


def check_results(form: ir.Form, declared: OpDef, inferred: Sequence[ir.Type] | None) -> None:
    if inferred is None:
        return
    if len(inferred) != len(form.result_types):
        text = f"the results must be {show(inferred)}, not {show(form.result_types)}"
        raise Broken(declared.labels.get("count", ""), text)
    for index, (expected, given) in enumerate(zip(inferred, form.result_types)):
        if expected is given or declared.matches(expected, given):
            continue
        in_shape = element_of(expected) is element_of(given)
        in_shape = in_shape or not bounded_shapes_match(expected, given)
        labels = declared.labels.get("shape" if in_shape else "element", "").split(",")
        name = "the result" if len(inferred) == 1 else f"result {index}"
        raise Broken(labels[index % len(labels)], f"{name} must be {expected}, not {given}")
