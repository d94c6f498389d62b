"""The words in which constraints are written. A label, such as C3, is the specification's."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from portable import ir, limits
from portable.errors import PortableError
from portable.ir import DYNAMIC
from portable.opset.compatibility import compatible_elements, compatible_shapes

_CONSTANTS = ("stablehlo.constant", "chlo.constant", "arith.constant", "shape.const_shape")
_LONGEST_LIST = 32


class Broken(PortableError):
    """A constraint that does not hold. The label is empty where the specification has none."""

    def __init__(self, label: str, text: str) -> None:
        super().__init__("constraint", f"{text} (constraint {label})" if label else text)
        self.label = label
        self.text = text


def show(items: Sequence[object]) -> str:
    """A list of numbers or types, as a message gives it."""
    more = ", …" if len(items) > _LONGEST_LIST else ""
    return f"[{', '.join(map(str, items[:_LONGEST_LIST]))}{more}]"


def show_shape(shape: Sequence[int]) -> str:
    return show(["?" if size == DYNAMIC else size for size in shape])


def operands(form: ir.Form) -> tuple[ir.TensorType, ...]:
    """The operand types of an op that takes only ranked tensors."""
    return tuple(map(ir.ranked, form.operand_types))


def dimension_in(label: str, name: str, dimension: int, rank: int) -> None:
    if not 0 <= dimension < rank:
        raise Broken(label, f"{name} is {dimension}, which is outside the range [0, {rank})")


def dimensions_in(label: str, name: str, dimensions: Sequence[int], rank: int) -> None:
    if dimensions and (min(dimensions) < 0 or max(dimensions) >= rank):
        raise Broken(label, f"{name} is {show(dimensions)}, but each must be in [0, {rank})")


def unique(label: str, name: str, values: Sequence[int]) -> None:
    if len(set(values)) != len(values):
        raise Broken(label, f"a number is repeated in {name}: {show(values)}")


def ascending(label: str, name: str, values: Sequence[int]) -> None:
    if sorted(values) != list(values):
        raise Broken(label, f"{name} is {show(values)}, but must be in ascending order")


def at_least(label: str, name: str, values: Sequence[int], least: int) -> None:
    if values and min(values) < least:
        raise Broken(label, f"{name} is {show(values)}, but each must be at least {least}")


def has_length(label: str, name: str, values: Sequence[object], length: int) -> None:
    if len(values) != length:
        raise Broken(label, f"{name} is {show(values)}, but must have a length of {length}")


def not_empty(label: str, name: str, values: Sequence[object]) -> None:
    if not values:
        raise Broken(label, f"needs at least one {name}")


def same_shape(label: str, name: str, types: Sequence[ir.Type]) -> None:
    """The ranked ones have one rank, and agree in every size that they know."""
    known: ir.TensorType | None = None
    for type in types:
        if type is known or not isinstance(type, ir.TensorType):
            continue
        if known is not None and known.shape != type.shape:
            if not compatible_shapes(known.shape, type.shape):
                raise Broken(label, f"{name} must have one shape, but are {show(types)}")
            type = type.with_shape(map(max, known.shape, type.shape))
        known = type


def same_element(label: str, name: str, types: Iterable[ir.TensorType]) -> None:
    elements = [type.element for type in types]
    if len(set(elements)) > 1:
        raise Broken(label, f"{name} must have one element type, but have {show(elements)}")


def same_baseline_element(label: str, name: str, elements: Sequence[ir.Type]) -> None:
    """Like `same_element`, but scales and zero points may differ."""
    first = elements[0]
    for element in elements:
        if element is not first and not compatible_elements(first, element):
            raise Broken(label, f"{name} must have one element type, but have {show(elements)}")


def constant_integers(value: ir.Value) -> tuple[int, ...] | None:
    """The sizes that an operand holds, if a constant defines it."""
    if not isinstance(value, ir.Op) or value.form.name not in _CONSTANTS:
        return None
    dense = value.form.get("value", ir.DenseAttr) or value.form.get("shape", ir.DenseAttr)
    if dense is None or dense.type is not value.type:
        return None
    if dense.type.size > 2 * limits.RANK.most:  # A padding has two numbers for each dimension.
        raise limits.RANK.error()
    return dense.integers()
