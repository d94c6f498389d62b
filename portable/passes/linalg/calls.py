"""A call to be replaced, as Tensors by LAPACK's names; and the way to make a new custom call."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from portable import ir
from portable.opset import library_decoder
from portable.opset.compatibility import compatible_with_same_element
from portable.opset.library_calls import LIBRARY_CALLS
from portable.opset.library_decoder import CORE_RANKS, Decoded, Misread, Slot
from portable.passes import matching, shapes
from portable.passes.linalg import lu
from portable.passes.linalg.matrices import with_nan
from portable.passes.rules import Builder
from portable.passes.tensor import Size, Tensor, full, tensors
from portable.passes.tensor.core import plain_sizes

Results = dict[str, Tensor]
"""What a routine gives, by the names of LAPACK's FFI form."""


class Call(NamedTuple):
    op: ir.Op
    decoded: Decoded
    operands: dict[str, Tensor]
    """They are as the routine sees them in memory."""

    @property
    def routine(self) -> str:
        return self.decoded.declared.routine

    @property
    def options(self) -> dict[str, Any]:
        return self.decoded.options

    @property
    def main(self) -> Tensor:
        """This is the operand that the routine overwrites."""
        names = [name for name in ("b", "a", "x") if name in self.operands]
        return self.operands[names[0]] if names else next(iter(self.operands.values()))

    def stated_shape(self, slot: Slot) -> list[Size] | None:
        """Give a result's shape as its type or its shape operand has it, if either does."""
        if slot.type.is_static:
            return list(slot.type.shape)
        listed = self.op.form.get("indices_of_shape_operands", ir.DenseAttr)
        if not listed or listed.type.size != len(self.decoded.results):
            return None
        sizes = Tensor(self.main.b, self.op.operands[listed.integers()[slot.place]])
        return [sizes[d] if n == ir.DYNAMIC else n for d, n in enumerate(slot.type.shape)]


def read(b: Builder, op: ir.Op) -> Call | None:
    """Give None unless the op is a known library call, made as JAX makes it."""
    if op.name != "stablehlo.custom_call":
        return None
    if op.form.string("call_target_name") not in LIBRARY_CALLS:
        return None

    def number(place: int) -> int | None:
        value = matching.splat(op.operands[place])
        return value if isinstance(value, int) else None

    try:
        decoded = library_decoder.decode(op.form, number)
    except Misread:
        return None
    operands = {
        name: _from_memory(Tensor(b, op.operands[slot.place]), slot, decoded.is_transposed)
        for name, slot in decoded.operands.items()
    }
    return Call(op, decoded, operands)


def _from_memory(x: Tensor, slot: Slot, is_transposed: bool) -> Tensor:
    if slot.order is None:
        return x
    shape, is_matrix = x.shape, CORE_RANKS[slot.name] == 2
    if is_matrix and not is_transposed:
        shape[-2:] = shape[-1], shape[-2]
    stored = x.transpose(*slot.order).reshape(*shape)
    return stored.T if is_matrix else stored


def _to_memory(x: Tensor, slot: Slot, is_transposed: bool) -> Tensor:
    if slot.order is None or len(slot.order) != x.rank:
        return x
    is_matrix = CORE_RANKS[slot.name] == 2
    stored = x.T if is_matrix else x
    shape = stored.shape if is_transposed else x.shape
    inverse = sorted(range(x.rank), key=slot.order.__getitem__)
    return stored.reshape(*[shape[axis] for axis in slot.order]).transpose(*inverse)


def deliver(call: Call, found: Results) -> Sequence[ir.Value] | None:
    """Give the values that replace the call, or None if they would not have its types."""
    b, values = call.main.b, []
    found = _in_other_terms(call, found)
    for slot in call.decoded.results:
        if slot.name in found:
            result = _to_memory(found[slot.name], slot, call.decoded.is_transposed)
        else:  # It is a workspace, an `info` with nothing to say, or vectors not asked for.
            result = full(b, _idle_shape(call, slot), 0, slot.type.element)
        if not compatible_with_same_element(result.value.type, slot.type):
            return None
        values.append(shapes.cast(b, result.value, slot.type))
    return [b.op("tuple", *values)] if isinstance(call.op.type, ir.TupleType) else values


def _in_other_terms(call: Call, found: Results) -> Results:
    """Add what other libraries give in place of LAPACK's results."""
    wanted, found = call.decoded.declared.results, dict(found)
    if "v" in wanted and "vt" in found:
        found["v"] = found["vt"].H
    if "swaps" in wanted:
        found["swaps"] = found["pivots"] - 1
        found["permutation"] = lu.permutation(found["swaps"], call.main.shape[-2])
    if call.routine in ("gtsv", "syevd") and "info" in found and "info" not in wanted:
        has_failed = found["info"].ne(0)
        found |= {name: with_nan(found[name], has_failed) for name in wanted if name in found}
    return found


def _idle_shape(call: Call, slot: Slot) -> list[Size]:
    stated = call.stated_shape(slot)
    if stated is not None:
        return stated
    like = [*call.main.shape, *[0] * slot.type.rank]
    return [own if size == ir.DYNAMIC else size for size, own in zip(slot.type.shape, like)]


def custom_call(
    target: str,
    operands: Sequence[Tensor],
    results: Sequence[tuple[Sequence[Size], ir.Type]],
    attributes: Mapping[str, Any] | None = None,
) -> list[Tensor]:
    """Emit a call whose results have these shapes and element types."""
    b, named = operands[0].b, dict(attributes or {})
    values = [x.value for x in operands]
    sizes = [plain_sizes(shape) for shape, _ in results]
    types = [shapes.type_of(shape, element) for shape, (_, element) in zip(sizes, results)]
    if not all(type.is_static for type in types):
        places = range(len(values), len(values) + len(types))
        named["indices_of_shape_operands"] = ir.DenseAttr.of_integers(places, (len(types),), ir.I64)
        values += [shapes.vector(b, shape) for shape in sizes]
        if "operand_layouts" in named:
            vectors = [layout("shape", 1)] * len(types)
            named["operand_layouts"] = ir.ArrayAttr([*named["operand_layouts"].items, *vectors])
    return tensors(b, *b.ops("custom_call", *values, types=types, call_target_name=target, **named))


def layout(name: str, rank: int) -> ir.Attribute:
    """Spell how the libraries store the operand or result of this name."""
    minor_first = library_decoder.library_order(name, rank)[::-1]
    return ir.DenseAttr.of_integers(minor_first, (rank,), ir.INDEX)
