"""The region that combines two values in reductions, scatters and collectives."""

from __future__ import annotations

from collections.abc import Sequence

from portable import ir
from portable.opset.compatibility import compatible_sizes, element_of, shapes_match
from portable.opset.constraints import Broken, show


def signature(region: ir.Region) -> str:
    return f"{show(region.argument_types)} -> {show([value.type for value in region.returned])}"


def same_or_floats(a: ir.Type, b: ir.Type) -> bool:
    """In these regions libStablehlo lets any float stand for any other."""
    return a is b or (isinstance(a, ir.FloatType) and isinstance(b, ir.FloatType))


def _promotes(narrow: ir.Type, wide: ir.Type) -> bool:
    if same_or_floats(narrow, wide):
        return True
    if isinstance(narrow, ir.QuantizedType) and isinstance(wide, ir.QuantizedType):
        alike = narrow.expressed is wide.expressed
    else:
        alike = type(narrow) is type(wide) and isinstance(wide, ir.IntegerType | ir.ComplexType)
    return alike and ir.bit_width(narrow) <= ir.bit_width(wide)


def _is_subsequence(shape: Sequence[int], allowed: Sequence[int]) -> bool:
    rest = iter(allowed)
    return all(any(compatible_sizes(size, other) for other in rest) for size in shape)


def accumulators(
    label: str,
    region: ir.Region,
    inputs: Sequence[ir.TensorType],
    inits: Sequence[ir.TensorType] = (),
    allowed: Sequence[int] = (),
    init_label: str = "",
) -> list[ir.Type]:
    """Check a reducer for these inputs, and give the element types in which it accumulates.

    It works on scalars, though libStablehlo also takes any selection of the `allowed` sizes.
    """
    count, arguments = len(inputs), region.argument_types
    returned = [value.type for value in region.returned]
    if len(arguments) != 2 * count or len(returned) != count:
        text = f"the region must take {2 * count} tensors and return {count}"
        raise Broken(label, f"{text}, but is {signature(region)}")
    for index, input in enumerate(inputs):
        left, right, result = arguments[index], arguments[count + index], returned[index]
        element = element_of(result)
        if not (
            isinstance(right, ir.TensorType)
            and element_of(left) is element
            and same_or_floats(right.element, element)
            and shapes_match(left, result)
            and shapes_match(right, result)
        ):
            text = "the region must return tensors like those that it takes"
            raise Broken(label, f"{text}, but is {signature(region)}")
        if not _promotes(input.element, right.element) or not _is_subsequence(right.shape, allowed):
            raise Broken(label, f"a region that takes {right} cannot combine elements of {input}")
        if not inits:
            continue
        init = inits[index]
        if not _promotes(init.element, element):
            raise Broken(init_label, f"the elements of {init} cannot be combined into {result}")
        if not shapes_match(init, result):
            raise Broken(label, f"the region returns {result}, but starts from {init}")
    return list(map(element_of, returned))
