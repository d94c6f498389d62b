"""The short way to fold sizes agrees with the interpreter wherever it gives an answer."""

import itertools

import pytest

from portable import ir, opset
from portable.passes.optimization import evaluation, naturals

NUMBERS = {ir.I1: (0, 1), ir.I32: (-7, 0, 2, 7, 2**31 - 1), ir.I64: (-1, 0, 3, 2**31, 2**63 - 1)}
ON_BOOLEANS = ("add", "and", "convert", "maximum", "minimum", "multiply", "select")


def answers(name, elements, result, **attributes):
    """Counts the cases that the short way takes."""
    made = opset.OPS[name].make_attributes(attributes)
    arguments = [ir.Argument(ir.TensorType((), element)) for element in elements]
    op, count = ir.make_op(name, made, arguments, [ir.TensorType((), result)]), 0
    for numbers in itertools.product(*map(NUMBERS.get, elements)):
        values = [ir.DenseAttr.of_integers([n], (), e) for n, e in zip(numbers, elements)]
        if (short := naturals.evaluate(op, values)) is not None:
            assert [short] == evaluation.evaluate(op, values), numbers
            count += 1
    return count


@pytest.mark.parametrize("name", naturals.OPERATIONS)
def test_arithmetic(name):
    short = name.removeprefix("stablehlo.")
    for element in NUMBERS if short in ON_BOOLEANS else (ir.I32, ir.I64):
        signatures = {
            "convert": [[source] for source in NUMBERS],
            "select": [[ir.I1, element, element]],
            "sign": [[element]],
        }
        for elements in signatures.get(short, [[element, element]]):
            assert answers(name, elements, element)


@pytest.mark.parametrize("direction", ["EQ", "NE", "LT", "LE", "GT", "GE"])
def test_comparisons(direction):
    for element in NUMBERS:
        assert answers("stablehlo.compare", [element] * 2, ir.I1, comparison_direction=direction)


def test_a_shape_is_joined_from_splats_and_lists():
    values = [ir.DenseAttr.of_integers(sizes) for sizes in ([4, 4], [], [1, 2])]
    attributes = opset.OPS["stablehlo.concatenate"].make_attributes({"dimension": 0})
    arguments = [ir.Argument(dense.type) for dense in values]
    op = ir.make_op("stablehlo.concatenate", attributes, arguments, [ir.TensorType((4,), ir.I64)])
    assert naturals.evaluate(op, values).integers() == (4, 4, 1, 2)
