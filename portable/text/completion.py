"""What the text leaves implicit, and the spellings of older releases."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from portable import ir, limits, opset
from portable.errors import did_you_mean
from portable.text.syntax.model import Draft

if TYPE_CHECKING:
    from portable.text.parser import Parser

CLOSED_DIALECTS = ("stablehlo", "chlo", "builtin")
"""All of their ops are declared, so any other name is a mistake."""

_OWN_PREFIXES = ("stablehlo.", "func.", "builtin.")
# Most defaults stay absent. These are written into every op that lacks them.
_POPULATED = {
    "stablehlo.infeed": "infeed_config",
    "stablehlo.outfeed": "outfeed_config",
    "arith.addi": "overflowFlags",
    "arith.muli": "overflowFlags",
    "arith.subi": "overflowFlags",
    "check.expect_close": "max_ulp_difference",
    "sdy.all_reduce": "reduction_op",
    "sdy.reduce_scatter": "reduction_op",
}
# Until 2024 these kinds of array were dense tensors.
_ARRAYS = {"ints": ir.I64, "bools": ir.I1}


def add_properties(
    p: Parser, draft: Draft, properties: Mapping[str, ir.Attribute], start: int
) -> None:
    declared = draft.declared
    if declared is None:
        draft.attributes[ir.PROPERTIES] = ir.DictAttr(properties)
        return
    for name, value in properties.items():
        # The owners of other dialects may add attributes at any time.
        if name in declared.attributes or not declared.name.startswith(_OWN_PREFIXES):
            draft.attributes[name] = value
        # That op's padding attribute had no effect, and is gone since 0.20.0.
        elif (declared.name, name) != ("stablehlo.dynamic_conv", "padding"):
            hint = did_you_mean(name, declared.attributes)
            hint = hint or "An attribute that is not the op's own belongs in {…}, not in <{…}>."
            reason = f"{declared.name} has no attribute '{name}'"
            raise p.error(reason, start, "invalid-attribute", hint)


def complete(
    draft: Draft, declared: opset.OpDef, location: ir.Location, located: list[ir.Op | ir.Argument]
) -> None:
    attributes = draft.attributes
    for name, value in attributes.items():
        if isinstance(value, ir.DenseAttr) and name in declared.attributes:
            attributes[name] = _modern(value, declared.attributes[name].kind.name)
    if (populated := _POPULATED.get(declared.name)) is not None:
        default = declared.attributes[populated].default
        assert default is not None
        attributes.setdefault(populated, default)
    for region in draft.regions if draft.implicit_terminator else ():
        last = opset.lookup(region.ops[-1].name) if region.ops else None
        if last is None or "terminator" not in last.traits:
            region.ops.append(ir.Op(ir.Form(draft.implicit_terminator), location=location))
            located.append(region.ops[-1])


def _modern(value: ir.DenseAttr, kind: str) -> ir.Attribute:
    type = value.type
    if type.element is not _ARRAYS.get(kind) or type.rank > 1:
        return value
    limits.RANK.check(type.size)
    return ir.DenseArrayAttr(value.integers(), type.element)
