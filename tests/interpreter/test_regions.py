"""Each recognised region gives what the general path gives."""

import functools

import numpy as np
import pytest

from portable import ir
from portable.interpreter import patterns
from tests.interpreter.drawing import Draw
from tests.interpreter.support import (
    argmax,
    array,
    assert_same,
    binary,
    comparison,
    evaluate,
    region,
    run,
)

pytestmark = pytest.mark.filterwarnings("error")

SCATTER = {"inserted_window_dims": [0], "scatter_dims_to_operand_dims": [0], "index_vector_dim": 1}


def behind(name, original):
    """The same region with its results passed through one more op. After `reshape` it is no longer
    recognised; after `optimization_barrier` it does not run on whole arrays either."""
    extra = [
        ir.make_op(f"stablehlo.{name}", ir.NO_ATTRIBUTES, [v], [v.type]) for v in original.returned
    ]
    end = ir.make_op("stablehlo.return", ir.NO_ATTRIBUTES, extra, ())
    return ir.Region(original.arguments, [*original.ops[:-1], *extra, end])


def assert_paths_agree(name, operands, original, **attributes):
    variants = [original, behind("reshape", original), behind("optimization_barrier", original)]
    fast, *general = (evaluate(name, *operands, regions=[r], **attributes) for r in variants)
    for other in general:
        for ours, theirs in zip(fast, other, strict=True):
            assert_same(np.asarray(ours), np.asarray(theirs))


@pytest.mark.parametrize(
    ("name", "element"), [("add", "i4"), ("multiply", "ui8"), ("maximum", "f16"), ("or", "i1")]
)
def test_reducers_and_combiners(name, element):
    draw, body = Draw(0), binary(name, element)
    x = draw.values([2, 70], element)
    assert patterns.ufunc_of(body, [x])
    assert_paths_agree("reduce", [x, array(1, element)], body, dimensions=[1])
    operands = [x[0, :5], draw.indices([70, 1], -1, 5), x[1]]
    assert_paths_agree("scatter", operands, body, scatter_dimension_numbers=SCATTER)


def test_long_maximum_keeps_the_sign_of_zero():
    x = np.full((3, 100), -0.0, np.float32)
    x[0, 0] = x[1, -1] = 0
    result = evaluate(
        "reduce", x, array(-1, "f32"), regions=[binary("maximum", "f32")], dimensions=[1]
    )
    assert_same(result, array([0, 0, -0.0], "f32"))


@pytest.mark.parametrize("direction", ["GT", "LT"])
@pytest.mark.parametrize("step", [1, -1])
def test_argmax(direction, step):
    x = Draw(1).values([2, 70], "f32").round() + np.float32(0.5)
    x[1, [20, 40]] = np.nan
    indices = np.indices(x.shape, np.int32)[1][:, ::step]
    body = argmax(direction, "f32")
    assert patterns.extreme_of(body) == direction
    assert_paths_agree(
        "reduce", [x, indices, array(0, "f32"), array(0, "i32")], body, dimensions=[1]
    )


def test_a_long_reduction_keeps_its_order():
    last_not_zero = region(
        ["i32"] * 2,
        """%0 = stablehlo.convert %b : (tensor<i32>) -> tensor<i1>
           %r = stablehlo.select %0, %b, %a : tensor<i1>, tensor<i32>""",
        {"%r": "i32"},
    )
    x = np.tril(np.arange(1, 300, dtype=np.int32))
    result = evaluate("reduce", x, array(0, "i32"), regions=[last_not_zero], dimensions=[1])
    assert_same(result, np.diag(x))


def test_reduce_promotes_to_the_type_of_its_region():
    operands = array([100] * 3, "i8"), array(0, "i8")
    assert_same(
        evaluate("reduce", *operands, regions=[binary("add", "i32")], dimensions=[0]),
        array(300, "i32"),
    )


def test_sort_by_two_computed_keys():
    types = "(tensor<i32>, tensor<i32>) -> tensor<i1>"
    body = f"""
      %x = stablehlo.abs %a : tensor<i32>
      %y = stablehlo.abs %b : tensor<i32>
      %0 = stablehlo.compare LT, %x, %y : {types}
      %1 = stablehlo.compare EQ, %x, %y : {types}
      %2 = stablehlo.compare GT, %c, %d : {types}
      %3 = stablehlo.and %1, %2 : tensor<i1>
      %4 = stablehlo.or %0, %3 : tensor<i1>"""
    comparator, operands = region(["i32"] * 4, body, {"%4": "i1"}), Draw(2).values([2, 21], "i32")
    assert [key.descending for key in patterns.sort_keys(comparator)] == [False, True]
    assert_paths_agree("sort", list(operands), comparator)
    expected = sorted(operands.T.tolist(), key=lambda pair: (abs(pair[0]), -pair[1]))
    assert np.transpose(evaluate("sort", *operands, regions=[comparator])).tolist() == expected
    lopsided = region(["i32"] * 4, body.replace("abs %b", "negate %b"), {"%4": "i1"})
    assert patterns.sort_keys(lopsided) is None


def test_an_inconsistent_comparator_still_permutes():
    x = Draw(3).values([4, 37], "i32")
    assert_same(np.sort(evaluate("sort", x, regions=[comparison("NE", "i32")])), np.sort(x))


def test_scatter_applies_repeated_updates_in_order_and_skips_those_outside():
    indices, updates = array([[1], [3], [1], [-1], [1]], "i64"), array([1, 2, 3, 4, 5], "i32")
    scatter = functools.partial(
        evaluate,
        "scatter",
        array([9] * 3, "i32"),
        indices,
        updates,
        scatter_dimension_numbers=SCATTER,
    )
    assert scatter(regions=[region(["i32"] * 2, "", {"%b": "i32"})]).tolist() == [9, 5, 9]
    flipped = region(["i32"] * 2, "%r = stablehlo.subtract %b, %a : tensor<i32>", {"%r": "i32"})
    assert scatter(regions=[flipped]).tolist() == [9, 5 - (3 - (1 - 9)), 9]


def test_select_and_scatter_keeps_the_first_of_equals_and_never_selects_padding():
    result = evaluate(
        "select_and_scatter",
        array([-1, -1, -1], "f32"),
        array([1, 2, 4, 8], "f32"),
        array(0, "f32"),
        regions=[comparison("GE", "f32"), binary("add", "f32")],
        window_dimensions=[2],
        padding=[[1, 1]],
    )
    assert result.tolist() == [3, 4, 8]


def test_a_region_calls_functions_and_captures_values():
    source = """
    func.func private @scale(%x: tensor<i32>, %by: tensor<i32>) -> tensor<i32> {
      %0 = stablehlo.multiply %x, %by : tensor<i32>
      return %0 : tensor<i32>
    }
    func.func @main(%x: tensor<2x3xi32>, %ten: tensor<i32>) -> tensor<2xi32> {
      %zero = stablehlo.constant dense<0> : tensor<i32>
      %r = "stablehlo.reduce"(%x, %zero) ({ ^bb0(%a: tensor<i32>, %b: tensor<i32>):
        %0 = func.call @scale(%a, %ten) : (tensor<i32>, tensor<i32>) -> tensor<i32>
        %1 = stablehlo.add %0, %b : tensor<i32>
        stablehlo.return %1 : tensor<i32>
      }) {dimensions = array<i64: 1>} : (tensor<2x3xi32>, tensor<i32>) -> tensor<2xi32>
      return %r : tensor<2xi32>
    }"""
    assert run(source, [[1, 2, 3], [4, 5, 6]], 10)[0].tolist() == [123, 456]
