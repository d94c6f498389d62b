"""The short way to fold sizes agrees with the interpreter wherever it gives an answer."""

import itertools

import pytest

from portable import ir, opset
from portable.formats import text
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


PICK = "#stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>"
GATHER = f"dimension_numbers = {PICK}, slice_sizes = array<i64: 1>"
BOUNDS = "start_indices = array<i64: 1>, limit_indices = array<i64: 4>, strides = array<i64: 2>"
SHAPE = "dense<[5, 6, 7, 8]> : tensor<4xi32>"


@pytest.mark.parametrize(
    ("name", "attributes", "operands", "expected"),
    [
        ("concatenate", "dimension = 0", ["dense<4> : tensor<2xi32>", SHAPE], (4, 4, 5, 6, 7, 8)),
        ("slice", BOUNDS, [SHAPE], (6, 8)),
        ("gather", GATHER, [SHAPE, "dense<[[3], [0]]> : tensor<2x1xi32>"], (8, 5)),
        ("gather", GATHER, [SHAPE, "dense<[[4], [0]]> : tensor<2x1xi32>"], None),
    ],
)
def test_lists_of_sizes(name, attributes, operands, expected):
    values = list(map(text.parse_attribute, operands))
    arguments = [ir.Argument(dense.type) for dense in values]
    result = ir.TensorType((len(expected) if expected else 2,), ir.I32)
    made = text.parse_attribute(f"{{{attributes}}}")
    op = ir.make_op(f"stablehlo.{name}", made, arguments, [result])
    short = naturals.evaluate(op, values)
    assert (short and short.integers()) == expected
    assert short is None or [short] == evaluation.evaluate(op, values)
