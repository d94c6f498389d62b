"""Applies tables of rules, and gives rules a short way to make ops."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from portable import ir, opset
from portable.ir import arrays
from portable.ir.rewriter import Rewriter
from portable.passes import matching, metadata

Replacement: TypeAlias = ir.Value | Sequence[ir.Value] | None
Rule: TypeAlias = Callable[[Any, ir.Op], Replacement]
"""Takes the Builder. Returns what replaces the op's results, or None where it does not apply."""


def _full_name(name: str) -> str:
    return name if "." in name else f"stablehlo.{name}"


class Rules:
    """Rules by op name, tried in order. `@rules("add", "chlo.erf")` adds one; tables add up."""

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


class Builder(Rewriter):
    refining = False
    """Whether a replacement may keep a type that is more static than the old one."""

    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self.rules = rules

    def rewrite(self, op: ir.Op) -> Sequence[ir.Value] | None:
        start = len(self.block)
        for rule in self.rules.by_name.get(op.form.name, ()):
            replacement = rule(self, op)
            if replacement is not None:
                values = (replacement,) if isinstance(replacement, ir.Value) else replacement
                return metadata.carry(op, values, self.block, start, self.refining)
            del self.block[start:]
        return None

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
        types = opset.infer(form, regions, operands) if types is None else types
        assert types is not None, f"{name} needs its result types"
        form = form.replace(result_types=types)
        return self.emit(ir.Op(form, operands, tuple(regions), self.location))

    def op(
        self, name: str, /, *operands: ir.Value, type: ir.Type | None = None, **attributes: Any
    ) -> ir.Value:
        """Emit an op that has one result."""
        return self.ops(name, *operands, types=(type,) if type else None, **attributes)[0]

    def variant(self, op: ir.Op, *operands: ir.Value, **attributes: Any) -> Sequence[ir.Value]:
        """Emit `op` again, on these operands and with these of its attributes changed."""
        declared = opset.lookup(op.name)
        assert declared, op.name
        changed = op.form.attributes.updated(declared.make_attributes(attributes).entries)
        return self.emit(
            ir.make_op(op.name, changed, operands, op.form.result_types, op.regions, op.location)
        )

    def dense(self, value: ir.DenseAttr) -> ir.Value:
        value = matching.plain(value)
        form = ir.Form("stablehlo.constant", ir.DictAttr({"value": value}), (), (value.type,))
        return self.emit(ir.Op(form, location=self.location))[0]

    def constant(
        self, value: Any, element: ir.Type, shape: Sequence[int] | None = None
    ) -> ir.Value:
        """From a number, nested lists or an array, broadcast to `shape` if one is given."""
        array = np.asarray(value).astype(arrays.dtype_of(element))
        if shape is not None:
            array = np.broadcast_to(array, shape)
        return self.dense(arrays.from_array(array, element))

    def body(
        self, argument_types: Iterable[ir.Type], build: Callable[..., Sequence[ir.Value]]
    ) -> ir.Region:
        """A region that returns what `build` makes of its arguments."""
        region = ir.Region(ir.Argument(type, self.location) for type in argument_types)
        with self.inside(region):
            self.ops("return", *build(*region.arguments), types=())
        return region
