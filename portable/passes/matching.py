"""What rules ask about their operands."""

from __future__ import annotations

import functools

from portable import ir, limits, opset
from portable.opset.attributes import DEFAULT_ACCURACY

ELEMENTWISE = (
    *(
        name
        for name, declared in opset.OPS.items()
        if "elementwise" in declared.traits and name.startswith("stablehlo.")
    ),
    "stablehlo.clamp",
    "stablehlo.select",
)
_CONSTANT_ATTRIBUTE = {
    "stablehlo.constant": "value",
    "arith.constant": "value",
    "chlo.constant": "value",
    "shape.const_shape": "shape",
}
# The longest list of sizes is a padding: two numbers for each dimension.
_MOST_SIZES = 2 * limits.RANK.most


def made_by(value: ir.Value, name: str) -> ir.Op | None:
    """The op whose only result is `value`, if it has this name. `stablehlo.` may be left out."""
    full = name if "." in name else f"stablehlo.{name}"
    return value if isinstance(value, ir.Op) and value.form.name == full else None


def constant(value: ir.Value) -> ir.DenseAttr | None:
    """Gives a constant's value, but not a quantized one's, which stores other numbers."""
    if not isinstance(value, ir.Op) or value.form.name not in _CONSTANT_ATTRIBUTE:
        return None
    dense = value.form.get(_CONSTANT_ATTRIBUTE[value.form.name], ir.DenseAttr)
    if dense is None or dense.type is not value.type:
        return None
    return None if isinstance(dense.type.element, ir.QuantizedType) else plain(dense)


def plain(dense: ir.DenseAttr) -> ir.DenseAttr:
    """An empty tensor may be written as a splat, but has no element to reason from."""
    return ir.DenseAttr(dense.type, b"") if 0 in dense.type.shape else dense


def reducer(region: ir.Region) -> ir.Op | None:
    """The one op of a region that does nothing but apply it to its two arguments."""
    step = region.ops[0]
    simple = len(region.ops) == len(region.arguments) == 2 and region.returned == (step,)
    return step if simple and step.operands in (region.arguments, region.arguments[::-1]) else None


def combines_nothing(reduce: ir.Op) -> bool:
    """Whether each result has one input element. The specification lets a runtime leave out the
    initial value then: XLA does, and the interpreter does not."""
    return all(reduce.operands[0].shape[d] == 1 for d in reduce.form.integers("dimensions"))


def is_integer(element: ir.Type) -> bool:
    """Booleans and `index` count as integers."""
    return isinstance(element, ir.IntegerType) or element is ir.INDEX


def sizes(value: ir.Value) -> ir.DenseAttr | None:
    """A constant that could be a size, a shape or a padding."""
    dense = constant(value)
    if dense and is_integer(dense.type.element) and dense.type.size <= _MOST_SIZES:
        return dense
    return None


def integers(value: ir.Value) -> tuple[int, ...] | None:
    dense = sizes(value)
    return dense.integers() if dense else None


def splat(value: ir.Value) -> int | float | None:
    """The real number in every element of a constant, or of a broadcast constant."""
    if isinstance(value, ir.Op) and value.form.name == "stablehlo.broadcast_in_dim":
        value = value.operands[0]
    dense = constant(value)
    if dense is None or not dense.is_splat:
        return None
    element, bits = ir.storage_type(dense.type.element), int.from_bytes(dense.data, "little")
    if isinstance(element, ir.IntegerType):
        return element.wrap(bits)
    return element.format.decode(bits) if isinstance(element, ir.FloatType) else None


# Many ops may share one wide tuple, so what is asked of a type is remembered.
@functools.lru_cache(maxsize=256)
def is_static(type: ir.Type) -> bool:
    """Whether no tensor in a type has an unknown size."""
    if isinstance(type, ir.TensorType):
        return type.is_static
    if isinstance(type, ir.TupleType | ir.FutureType):
        return all(map(is_static, type.types))
    return not isinstance(type, ir.UnrankedTensorType)


def is_empty(type: ir.Type) -> bool:
    return isinstance(type, ir.TensorType) and 0 in type.shape and type.is_static


@functools.lru_cache(maxsize=256)
def elements(type: ir.Tree) -> tuple[ir.Type, ...]:
    """The distinct scalar types in a type, however nested."""
    if isinstance(type, ir.IntegerType | ir.FloatType | ir.ComplexType | ir.QuantizedType):
        return (type,)
    return tuple({element: None for child in type.children() for element in elements(child)})


def is_quantized(form: ir.Form) -> bool:
    """Whether any operand or result is, however nested."""
    types = form.operand_types + form.result_types
    return any(isinstance(e, ir.QuantizedType) for type in types for e in elements(type))


def requested_accuracy(form: ir.Form) -> ir.StructAttr | None:
    accuracy = form.get("result_accuracy", ir.StructAttr)
    return None if accuracy is DEFAULT_ACCURACY else accuracy
