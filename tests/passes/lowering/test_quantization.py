"""The quantization passes, against the interpreter's reading of the specification."""

import numpy as np
import pytest

import portable
from portable.passes.quantization import qdq, to_math
from tests.passes.lowering.support import (
    assert_same,
    one_op,
    op_names,
    program,
    reducer,
    refusal,
    samples,
    unfired,
)

TO_MATH = "stablehlo-legalize-quant-to-math"
TO_QDQ = "stablehlo-legalize-quantized-op-to-qdq"
FROM_QDQ = "stablehlo-legalize-qdq-to-quantized-op"

A = "!quant.uniform<i8:f32, 0.03:-7>"
B = "!quant.uniform<i8:f32, 0.11:20>"
UNSIGNED = "!quant.uniform<u8:f32, 0.01:128>"
SYMMETRIC = "!quant.uniform<i8:f32, 0.02>"
WIDE = "!quant.uniform<i32:f32, 0.03:-7>"


def per_axis(dimension, storage="i8", zero=0):
    return f"!quant.uniform<{storage}:f32:{dimension}, {{0.02:{zero}, 0.05}}>"


def dot(lhs, rhs, batch=""):
    return f"""dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = [{batch}],
        rhs_batching_dimensions = [{batch}], lhs_contracting_dimensions = [{lhs}],
        rhs_contracting_dimensions = [{rhs}]>"""


CONVOLUTION = """dimension_numbers = #stablehlo.conv<[b, f, 0]x[o, i, 0]->[b, 0, f]>,
    padding = dense<[[2, 1]]> : tensor<1x2xi64>, lhs_dilation = array<i64: 2>,
    feature_group_count = 1, batch_group_count = 1"""

# Op, operands, result, attributes, and by how many steps the stored result may differ.
CASES = [
    ("uniform_quantize", ["50xf32"], f"50x{UNSIGNED}", "", 0),
    ("uniform_quantize", ["?x2xf32"], f"?x2x{per_axis(1, zero=5)}", "", 0),
    ("uniform_quantize", ["50xf32"], "50x!quant.uniform<i32:f32, 1.0e-10>", "", 0),
    ("uniform_quantize", ["50xbf16"], "50x!quant.uniform<i16:bf16, 1.0e-5>", "", 0),
    ("uniform_quantize", ["50xf32"], "50x!quant.uniform<i8<-9:9>:f32, 0.1>", "", 0),
    ("uniform_quantize", [f"50x{A}"], f"50x{B}", "", 0),
    ("uniform_quantize", [f"0x{A}"], f"0x{A}", "", 0),
    ("uniform_dequantize", [f"50x{UNSIGNED}"], "50xf32", "", 0),
    ("uniform_dequantize", [f"2x1x{per_axis(0, zero=-3)}"], "2x1xf32", "", 0),
    ("add", [f"50x{A}", f"50x{B}"], f"50x{B}", "", 0),
    ("multiply", [f"?x{A}", f"?x{B}"], f"?x{A}", "", 0),
    ("tanh", [f"50x{A}"], f"50x{SYMMETRIC}", "", 0),
    ("maximum", [f"50x{A}", f"50x{A}"], f"50x{A}", "", 0),
    ("minimum", [f"50x{UNSIGNED}"] * 2, f"50x{UNSIGNED}", "", 0),
    ("uniform_dequantize", [f"50x{UNSIGNED}".replace("u8", "ui8")], "50xf32", "", 0),
    ("maximum", [f"50x{A}", f"50x{B}"], f"50x{A}", "", 0),
    (
        "transpose",
        [f"1x2x{per_axis(1)}"],
        f"2x1x{per_axis(0)}",
        "permutation = array<i64: 1, 0>",
        0,
    ),
    ("iota", [], f"5x{B}", "iota_dimension = 0", 0),
    ("dot", [f"4x3x{A}", f"3x5x{SYMMETRIC}"], f"4x5x{B}", "", 1),
    ("dot_general", [f"?x3x{A}", f"2x3x{per_axis(0)}"], f"?x2x{WIDE}", dot(1, 1), 1),
    (
        "dot_general",
        [f"2x3x{A}", f"2x3x4x{per_axis(0)}"],
        f"2x4x{per_axis(0, 'i32')}",
        dot(1, 1, 0),
        1,
    ),
    ("dot_general", [f"2x3x{A}", f"3x2x{per_axis(1)}"], f"2x2x{per_axis(0, 'i32')}", dot(1, 0), 1),
    ("dot_general", ["4x3xf32", f"3x2x{per_axis(1)}"], "4x2xf32", dot(1, 0), 0),
    (
        "convolution",
        [f"1x3x4x{A}", f"2x3x2x{per_axis(0)}"],
        f"1x9x2x{per_axis(2, 'i32')}",
        CONVOLUTION,
        1,
    ),
]


def build(name, types, result, attributes, regions=""):
    types, parts = [f"tensor<{t}>" for t in types], {"attributes": attributes, "regions": regions}
    return one_op(f"stablehlo.{name}", *types, results=f"tensor<{result}>", **parts), samples(
        *types
    )


def assert_lowers(before, arguments, steps=0):
    after = portable.run_passes(before, TO_MATH)
    assert "!quant" not in str(after) and "chlo." not in str(after)
    signed = [x.view(np.int8) if x.dtype == np.uint8 else x for x in arguments]
    (actual,) = portable.interpret(after, arguments if "<ui8" in str(before) else signed)
    (expected,) = portable.interpret(before, arguments)
    actual = actual.view(np.uint8) if expected.dtype == np.uint8 else actual  # `u8` becomes i8.
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(actual.astype(float), expected.astype(float), rtol=0, atol=steps)


@pytest.mark.parametrize("case", CASES, ids=[case[0] for case in CASES])
def test_to_math(case):
    assert_lowers(*build(*case[:-1]), steps=case[-1])


@pytest.mark.parametrize("accumulator", [A, WIDE])
def test_reductions(accumulator):
    dimensions = "dimensions = array<i64: 1>"
    assert_lowers(
        *build("reduce", [f"4x3x{A}", A], f"4x{accumulator}", dimensions, reducer(accumulator))
    )


def test_constants_calls_and_tuples_change_type():
    type = f"tensor<2x{A}>"
    before = program(
        f"""%c = stablehlo.constant() {{value = dense<[1, -2]> : tensor<2xi8>}} : () -> {type}
        %t = stablehlo.tuple %c : tuple<{type}>
        %r = call @first(%t) : (tuple<{type}>) -> {type}""",
        results=type,
        after=f"""func.func private @first(%t: tuple<{type}>) -> {type} {{
          %x = stablehlo.get_tuple_element %t[0] : (tuple<{type}>) -> {type}
          return %x : {type}
        }}""",
    )
    assert_lowers(before, [])


def test_a_custom_call_would_lose_its_parameters():
    module, _ = build("custom_call", [A], A, 'call_target_name = "f"')
    assert refusal(module, TO_MATH).startswith("stablehlo.custom_call: ")


QDQ_CASES = [
    case[:-1] for case in CASES if case[0] in qdq.COMPUTING and "f32" not in case[1][0][:8]
]


@pytest.mark.parametrize("case", QDQ_CASES, ids=[case[0] for case in QDQ_CASES])
def test_to_qdq_and_back(case):
    before, arguments = build(*case)
    unfused = portable.run_passes(before, TO_QDQ)
    assert {"stablehlo.uniform_dequantize", "stablehlo.uniform_quantize"} < op_names(unfused)
    assert_same(portable.interpret(unfused, arguments), portable.interpret(before, arguments))
    assert str(portable.run_passes(unfused, FROM_QDQ)) == str(before)


@pytest.mark.parametrize(
    ("op", "element", "fuses"),
    [("reshape", A, True), ("reshape", B, False), ("abs", B, True), ("abs", WIDE, False)],
)
def test_fusion_needs_a_valid_quantized_op(op, element, fuses):
    source, result = f"tensor<9x{A}>", f"tensor<9x{element}>"
    body = f"""%x = stablehlo.uniform_dequantize %a : ({source}) -> tensor<9xf32>
    %y = stablehlo.{op} %x : (tensor<9xf32>) -> tensor<9xf32>
    %r = stablehlo.uniform_quantize %y : (tensor<9xf32>) -> {result}"""
    before, arguments = program(body, source, results=result), samples(source)
    after = portable.run_passes(before, FROM_QDQ)
    assert ("stablehlo.uniform_quantize" not in op_names(after)) == fuses
    assert_same(portable.interpret(after, arguments), portable.interpret(before, arguments))


def test_every_rule_fires(monkeypatch):
    def run():
        for case in CASES:
            test_to_math(case)
        test_reductions(WIDE)
        test_to_qdq_and_back(QDQ_CASES[0])

    assert not unfired(monkeypatch, [to_math.rules, qdq.fusing, qdq.unfusing], run)
