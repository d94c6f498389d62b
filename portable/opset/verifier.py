"""Checks a module against the declarations of its ops.

Most of the work is done once for each form. Only ops that have regions, end one, or depend on
symbols or constants are then visited one by one.
"""

from __future__ import annotations

import importlib
from collections.abc import Mapping, Sequence
from itertools import compress
from operator import indexOf

from portable import ir
from portable.errors import PortableError, did_you_mean
from portable.opset.declaration import OPS, OpDef
from portable.opset.form_checks import FormChecker, check_results

# Declared in `dialects/`, and imported when a program first uses them.
OTHER_DIALECTS = ("arith", "check", "chlo", "func", "interpreter", "sdy", "shape", "tensor", "vhlo")
_OWN_DIALECTS = ("stablehlo", "func", "builtin")
_MODULE = "builtin.module"
_SHARDING = "sdy.sharding"
_LONGEST_REASON = 2000


def lookup(name: str) -> OpDef | None:
    if name not in OPS and (dialect := name.partition(".")[0]) in OTHER_DIALECTS:
        importlib.import_module(f"portable.opset.dialects.{dialect}")
    return OPS.get(name)


def infer(
    form: ir.Form, regions: Sequence[ir.Region] = (), operands: Sequence[ir.Value] = ()
) -> Sequence[ir.Type] | None:
    """The result types that the rest of a form implies; None where they must be given.

    A few ops know more when they are given their operands and find constants among them.
    """
    declared = lookup(form.name)
    try:
        if declared and declared.infer_with_regions:
            return declared.infer_with_regions(form, regions)
        if declared and declared.infer_with_operands:
            return declared.infer_with_operands(form, operands)
        return declared.infer(form) if declared and declared.infer else None
    except PortableError as error:
        raise PortableError(error.code, f"{form.name}: {error.reason}", hint=error.hint) from None


def verify(columns: ir.Columns, *, trust_other_dialects: bool = False) -> None:
    """Raise an OpError at an op that is not valid. `columns` comes from `flatten` or `build`."""
    if columns.ops[0].name != _MODULE:
        raise columns.ops[0].error("structure", f"the outermost op must be a {_MODULE}")
    _Verifier(trust_other_dialects).run(columns)


def _blame(op: ir.Op, error: PortableError) -> ir.OpError:
    if isinstance(error, ir.OpError):
        return error
    reason = error.reason[:_LONGEST_REASON] + "…" * (len(error.reason) > _LONGEST_REASON)
    return op.error(error.code, reason, error.hint)


def _needs_visit(declared: OpDef) -> bool:
    return bool(
        declared.check_op
        or declared.infer_with_operands
        or declared.regions
        or declared.traits & {"terminator", "symbol"}
    )


def _has_sharded_signature(function: ir.Form) -> bool:
    lists = filter(None, (function.get(name, ir.ArrayAttr) for name in ("arg_attrs", "res_attrs")))
    items = {item for attributes in lists for item in attributes.items}
    return any(isinstance(item, ir.DictAttr) and _SHARDING in item for item in items)


class _Verifier:
    def __init__(self, trust_other_dialects: bool) -> None:
        self._trust = trust_other_dialects
        self._forms = FormChecker()
        self._declared: dict[str, OpDef | None] = {}
        self._ended_by: dict[ir.Op, ir.Op] = {}
        """The op whose region each last op ends."""
        self._members: set[ir.Op] = set()
        """The ops that are directly in a module."""
        self._sealed: set[ir.Op] = set()
        """Those of them whose module defines no value, so that they can capture none."""
        self._symbols: Mapping[str, ir.Op] = {}
        self._nested_symbols: dict[ir.Op, Mapping[str, ir.Op]] = {}
        self._signatures: set[tuple[object, ...]] = set()

    def run(self, columns: ir.Columns) -> None:
        visits = self._check_forms(columns)
        for op in compress(columns.ops, map(visits.__getitem__, columns.op_forms)):
            try:
                self._check_op(op)
            except PortableError as error:
                raise _blame(op, error) from None
        if not self._trust:
            self._check_shardings(columns)

    def _check_shardings(self, columns: ir.Columns) -> None:
        annotated = [
            _SHARDING in form.attributes.entries
            or (form.name == "func.func" and _has_sharded_signature(form))
            for form in columns.forms
        ]
        if not any(annotated):
            return
        from portable.opset.dialects import sdy_annotations

        valid: set[tuple[object, ...]] = set()
        for op in compress(columns.ops, map(annotated.__getitem__, columns.op_forms)):
            try:
                sdy_annotations.check(op.form, self._nested_symbols.get(op, self._symbols), valid)
            except PortableError as error:
                raise _blame(op, error) from None

    def _is_trusted(self, name: str) -> bool:
        return self._trust and name.partition(".")[0] not in _OWN_DIALECTS

    def _check_forms(self, columns: ir.Columns) -> list[bool]:
        """Say for each form whether its ops must also be visited."""
        forms, declarations = columns.forms, self._declared
        for name in {form.name for form in forms}:
            if name.find(".") < 1 or "\0" in name:
                raise PortableError("unknown-op", f"'{name}' is not a name of the form dialect.op")
            declarations[name] = None if self._is_trusted(name) else lookup(name)
        for index in dict.fromkeys(columns.op_forms):
            form = forms[index]
            if form.is_verified:
                continue
            try:
                if declared := declarations[form.name]:
                    self._forms.check(form, declared)
                    form.is_verified = True
                elif not self._is_trusted(form.name):
                    self._check_undeclared(form)
            except PortableError as error:
                raise _blame(columns.ops[indexOf(columns.op_forms, index)], error) from None
        visited = {name for name, d in declarations.items() if d and _needs_visit(d)}
        return [form.name in visited or form.region_count > 0 for form in forms]

    def _check_undeclared(self, form: ir.Form) -> None:
        if form.dialect in _OWN_DIALECTS:
            raise PortableError(
                "unknown-op", "there is no such op", hint=did_you_mean(form.name, OPS)
            )
        self._forms.check_undeclared(form)

    def _check_op(self, op: ir.Op) -> None:
        form = op.form
        declared = self._declared[form.name]
        for region in op.regions:
            if region.ops:
                self._ended_by[region.ops[-1]] = op
        if declared is None:
            return
        if "terminator" in declared.traits:
            self._check_terminator(op)
        elif "symbol" in declared.traits:
            self._check_symbol(op)
        if declared.regions:
            self._check_regions(op, declared)
        if declared.infer_with_operands:
            check_results(form, declared, declared.infer_with_operands(form, op.operands))
        if declared.check_op:
            declared.check_op(op, self._nested_symbols.get(op, self._symbols))

    def _check_terminator(self, op: ir.Op) -> None:
        parent = self._ended_by.get(op)
        if parent is None:
            raise PortableError("structure", "it must be the last op of its region")
        if op.form.name == "func.return" and parent.form.name != "func.func":
            reason = f"it can end only a function, not a region of {parent.name}"
            raise PortableError("structure", reason, hint="Use stablehlo.return there.")

    def _check_symbol(self, op: ir.Op) -> None:
        is_root = not self._members
        if not is_root and op not in self._members and "sym_name" in op.form.attributes:
            raise PortableError("structure", "it defines a symbol, so must be directly in a module")
        if op.form.name != _MODULE:
            return
        body, symbols = op.regions[0].ops, {}
        for member in body:
            if name := member.form.get("sym_name", ir.StringAttr):
                if name.value in symbols:
                    raise member.error("structure", f"@{name.value} is already defined")
                symbols[name.value] = member
        self._members.update(body)
        if not any(member.form.result_types for member in body):
            self._sealed.update(body)
        if is_root:
            self._symbols = symbols
            self._sealed.add(op)
        else:
            self._nested_symbols.update(dict.fromkeys(op.walk(), symbols))

    def _check_regions(self, op: ir.Op, declared: OpDef) -> None:
        if "isolated" in declared.traits and op not in self._sealed:
            _check_isolated(op)
        if op.form.name == _MODULE:
            return
        key: list[object] = [op.form]
        for region in op.regions:
            key += region.argument_types, region.ops[-1].form if region.ops else None
        if (signature := tuple(key)) in self._signatures:
            return
        for index, region in enumerate(op.regions):
            self._forms.types.check(region.argument_types)
            self._check_ending(index, region, declared)
        if declared.infer_with_regions:
            check_results(op.form, declared, declared.infer_with_regions(op.form, op.regions))
        self._signatures.add(signature)

    def _check_ending(self, index: int, region: ir.Region, declared: OpDef) -> None:
        optional = "optional_body" in declared.traits
        if not region.ops:
            if optional and not region.arguments:
                return
            raise PortableError("structure", f"region {index} is empty, but must end in a return")
        name = region.ops[-1].form.name
        if declared.name.startswith("stablehlo.") and not optional:
            ends = name == "stablehlo.return"
        else:
            last = self._declared[name]
            ends = last is None or "terminator" in last.traits
        if not ends:
            expected = "stablehlo.return" if declared.name.startswith("stablehlo.") else "a return"
            raise PortableError("structure", f"region {index} must end in {expected}, not {name}")


def _check_isolated(op: ir.Op) -> None:
    for region in op.regions:
        if outside := set(ir.captured(region)):
            users = (inner for outer in region.ops for inner in outer.walk())
            user = next(inner for inner in users if not outside.isdisjoint(inner.operands))
            raise user.error("structure", f"it cannot use a value from outside its {op.name}")
