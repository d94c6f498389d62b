"""Removes the sign from integer types, without changing what a program computes.

StableHLO reads a signless integer as signed. So an op that reads the sign is first restated on
signless integers or, where that cannot be done, keeps its unsigned types between bitcasts.
"""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir, opset
from portable.opset.dot import is_block_scaled, is_sparse
from portable.passes import foreign
from portable.passes.matching import elements
from portable.passes.registry import register
from portable.passes.retyping import Retyper
from portable.passes.rules import Builder, Rules
from portable.passes.tensor import Tensor, tensors, where

rules = Rules()

# Indices aside, StableHLO's other ops only move bits or compute modulo 2^n.
_READS_SIGN = {
    f"stablehlo.{name}"
    for name in (
        *("clamp", "compare", "convert", "divide", "maximum", "minimum", "power", "remainder"),
        *("einsum", "partition_id", "replica_id", "rng", "rng_bit_generator", "unary_einsum"),
    )
}
# These extend their inputs, where the results' elements are wider.
_MAY_WIDEN = {
    f"stablehlo.{name}"
    for name in (
        *("all_reduce", "collective_reduce", "reduce", "reduce_scatter", "reduce_window"),
        *("scatter", "select_and_scatter"),
    )
}
# These convert each of their first two operands to the result's type.
_PRODUCTS = {
    "chlo.ragged_dot",
    *(f"stablehlo.{name}" for name in ("convolution", "dot", "dot_general", "dynamic_conv")),
}


@register("stablehlo-convert-to-signless")
def convert_to_signless(module: ir.Op) -> ir.Op:
    """Give unsigned integers signless types."""
    return _Signless(_signless).run(Builder(rules).run(foreign.checked(module)))


def _signless(element: ir.Type) -> ir.Type:
    return ir.IntegerType(element.width) if isinstance(element, ir.IntegerType) else element


def _is_unsigned(element: ir.Type) -> bool:
    return isinstance(element, ir.IntegerType) and element.unsigned


def _reads_sign(op: ir.Op) -> bool:
    declared = opset.lookup(op.name)
    if declared is None or op.form.dialect not in ("stablehlo", "chlo"):
        return False
    values = op.operands + op.results
    if not any(_is_unsigned(element) for value in values for element in elements(value.type)):
        return False
    if op.name in _READS_SIGN or op.name.startswith(("chlo.broadcast", "chlo.mulhi", "chlo.top_k")):
        return True
    if op.name == "stablehlo.custom_call":  # Its target may check the types.
        unsigned = [value for value in values if any(map(_is_unsigned, elements(value.type)))]
        return all(isinstance(value.type, ir.TensorType) for value in unsigned)
    indices = [
        value
        for group, members in zip(declared.operands, declared.split(op.operands))
        if "index" in group.kind or group.name.endswith(("index", "indices", "sizes", "padding"))
        for value in members
    ]
    if any(_is_unsigned(value.element) for value in indices):
        return True
    if is_block_scaled(op.form) or is_sparse(op.form):
        return True
    if op.name in _PRODUCTS:
        return any(x.element is not op.element for x in op.operands[:2])
    widens = (x.element is not y.element for x, y in zip(op.operands, op.results))
    return op.name in _MAY_WIDEN and any(widens)


class _Signless(Retyper):
    def visit(self, op: ir.Op) -> Sequence[ir.Value]:
        if not _reads_sign(op):
            return super().visit(op)
        self.location = op.location
        operands = tuple(self._bitcast(self.values[value], value.type) for value in op.operands)
        regions = tuple(map(self._unsigned_region, op.regions))
        results = self.keep(ir.Op(op.form, operands, regions, op.location))
        self.location = op.location
        return [self._bitcast(value, self.type(value.type)) for value in results]

    def _unsigned_region(self, old: ir.Region) -> ir.Region:
        def build(*arguments: ir.Value) -> list[ir.Value]:
            made = self.inline(old, [self._bitcast(v, self.type(v.type)) for v in arguments])
            return [self._bitcast(new, value.type) for new, value in zip(made, old.returned)]

        return self.body(old.argument_types, build)

    def _bitcast(self, value: ir.Value, type: ir.Type) -> ir.Value:
        return value if value.type is type else self.op("bitcast_convert", value, type=type)


def _operands(b: Builder, op: ir.Op) -> list[Tensor] | None:
    """Give the operands as signless integers, if they are unsigned."""
    element = op.operands[0].element
    if not _is_unsigned(element):
        return None
    return [x.bitcast(_signless(element)) for x in tensors(b, *op.operands)]


def _flip(x: Tensor) -> Tensor:
    """Turns the unsigned order into the signed one, and back."""
    assert isinstance(x.element, ir.IntegerType)
    return x ^ x.element.min


def _extend(x: Tensor, width: int) -> Tensor:
    """Widen with zeros."""
    wide = x.to(ir.IntegerType(width))
    return wide & (1 << ir.bit_width(x.element)) - 1 if width > ir.bit_width(x.element) else wide


@rules("compare")
def compare(b: Builder, op: ir.Op) -> Sequence[ir.Value] | None:
    if not (operands := _operands(b, op)):
        return None
    return b.restate(op, *[_flip(x).value for x in operands], compare_type=None)


@rules("maximum", "minimum")
def extreme(b: Builder, op: ir.Op) -> ir.Value | None:
    if not (operands := _operands(b, op)):
        return None
    x, y = operands
    chosen = _flip(x) > _flip(y) if op.name == "stablehlo.maximum" else _flip(x) < _flip(y)
    return where(chosen, x, y).bitcast(op.element).value


@rules("divide", "remainder")
def divide(b: Builder, op: ir.Op) -> ir.Value | None:
    if not _is_unsigned(op.element) or ir.bit_width(op.element) == 64:
        return None
    width = ir.bit_width(op.element)
    x, y = (_extend(x, 2 * width) for x in _operands(b, op) or ())
    wide = x / y if op.name == "stablehlo.divide" else x % y
    return wide.to(_signless(op.element)).bitcast(op.element).value


@rules("convert")
def convert(b: Builder, op: ir.Op) -> ir.Value | None:
    source, target = op.operands[0].element, op.element
    integers = isinstance(source, ir.IntegerType) and isinstance(target, ir.IntegerType)
    (x,) = tensors(b, *op.operands)
    if _is_unsigned(source) and (integers or ir.bit_width(source) < 64):
        width = min(2 * ir.bit_width(source), 64)
        x = _extend(x.bitcast(_signless(source)), width)
    elif not (integers and _is_unsigned(target)):
        return None
    x = x.to(_signless(target))
    return (x.bitcast(target) if _is_unsigned(target) else x).value
