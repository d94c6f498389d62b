"""Block-scaled and sparse products mean the same to the interpreter and after every pass."""

import numpy as np
import pytest

import portable
from portable import ir
from portable.formats import text
from portable.ir.arrays import dtype_of
from tests.passes.lowering.support import one_op

pytestmark = pytest.mark.filterwarnings("ignore:expand rewrote")

QUANTIZED = "!quant.uniform<i8:f32, 0.5>"
TO_BF16 = """algorithm = #stablehlo.dot_algorithm<lhs_precision_type = bf16,
    rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1,
    rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false>"""


def scaled(fields=""):
    return f"block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2{fields}>>"


def sparse(group, stride=1, position=2):
    return f"""sparsity_config = #stablehlo.sparsity_config<lhs = <num_non_zero = 1,
        block_size = {group}, dimension = 0, stride = {stride}, idx = {position}>>"""


def product(types, attributes, result="?xf32"):
    numbers = "lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]"
    return one_op(
        "stablehlo.dot_general",
        *[f"tensor<{type}>" for type in types],
        results=f"tensor<{result}>",
        attributes=f"dot_dimension_numbers = #stablehlo.dot<{numbers}>, {attributes}",
    )


def array(values, element):
    return np.array(values, np.float64).astype(dtype_of(text.parse_type(element)))


# The attributes, each operand but rhs, and the dense lhs that a product with the identity shows.
CASES = {
    "blocks": (scaled(), [("f16", [1, 2, 3, 4]), ("f16", [2, 60000])], [2, 4, 180000, 240000]),
    "zero points": (
        scaled(", zero_idx = 3"),
        [("ui8", [0, 200, 3, 4]), ("f32", [0.5, 2]), ("ui8", [200, 5])],
        [-100, 0, -4, -2],
    ),
    "strided blocks": (
        scaled(", strides = [4], steps = [2]"),
        [("i8", [1] * 16), ("f32", [5, 6, 7, 8])],
        [5, 5, 6, 6, 5, 5, 6, 6, 7, 7, 8, 8, 7, 7, 8, 8],
    ),
    "spare scales": (
        scaled(", block_sizes = [3]"),
        [("i4", [1, 2, 3, -4]), ("f32", [2, 3, np.nan])],
        [2, 4, 6, -12],
    ),
    "an algorithm rounds before the scale": (
        f"{scaled()}, {TO_BF16}",
        [("f32", [257, 1]), ("f32", [257])],
        [256 * 257, 257],
    ),
    "sparse": (sparse(4), [("f32", [7, 9]), ("ui2", [1, 2])], [0, 7, 0, 0, 0, 0, 9, 0]),
    "strided groups": (sparse(4, 2), [("i4", [7, -3]), ("i64", [0, 2])], [7, 0, 0, 0, 0, -3, 0, 0]),
    "an index outside its group": (sparse(2), [("f32", [7, 9]), ("i8", [2, -1])], [0, 0, 0, 0]),
    "sparse, rounded": (
        f"{sparse(2)}, {TO_BF16}",
        [("f32", [257]), ("i8", [1])],
        [0, 256],
    ),
    "dropped elements have no zero point": (
        f"{scaled(', zero_idx = 3')}, {sparse(2, position=4)}",
        [("f32", [7, 9]), ("f32", [2]), ("f32", [1]), ("i8", [1, 0])],
        [0, 12, 16, 0],
    ),
    "quantized": (scaled(), [(QUANTIZED, [2, 4]), (QUANTIZED, [6, 2])], [3, 2]),
}


def case_of(name, is_dynamic=False):
    attributes, operands, dense = CASES[name]
    is_quantized = name == "quantized"
    identity = (QUANTIZED, 2 * np.eye(len(dense))) if is_quantized else ("f32", np.eye(len(dense)))
    operands = [operands[0], identity, *operands[1:]]
    types = []
    for element, values in operands:
        shape = [ir.DYNAMIC if is_dynamic else size for size in np.shape(values)]
        types.append(str(ir.TensorType(shape, text.parse_type(element)))[len("tensor<") : -1])
    result = "?x!quant.uniform<i8:f32, 1.0>" if is_quantized else "?xf32"
    inputs = [array(values, element) for element, values in operands]
    return product(types, attributes, result), inputs, dense


@pytest.mark.parametrize("is_dynamic", [False, True])
@pytest.mark.parametrize("name", CASES)
def test_the_interpreter_and_the_expansion_give_the_dense_operand(name, is_dynamic):
    module, inputs, dense = case_of(name, is_dynamic)
    oldest = "1.2.0" if name == "sparse" else "0.9.0"
    expanded = portable.load(portable.serialize_portable_artifact(module, oldest, expand=True))
    for program in (module, expanded):
        assert portable.interpret(program, inputs)[0].tolist() == dense


@pytest.mark.parametrize(
    ("name", "passes"),
    [
        ("zero points", "stablehlo-convert-to-signless"),
        ("quantized", "stablehlo-legalize-quant-to-math"),
        ("quantized", "stablehlo-legalize-quantized-op-to-qdq"),
        ("strided groups", "stablehlo-refine-shapes,stablehlo-aggressive-simplification"),
    ],
)
def test_other_passes_respect_the_further_operands(name, passes):
    module, inputs, dense = case_of(name)
    signless = [x.view(np.int8) if x.dtype == np.uint8 else x for x in inputs]
    assert portable.interpret(portable.run_passes(module, passes), signless)[0].tolist() == dense


@pytest.mark.parametrize("format", ["flatbuffer", "bytecode"])
@pytest.mark.parametrize("name", CASES)
def test_both_formats_and_the_text_keep_them(name, format):
    module = case_of(name)[0]
    artifact = portable.serialize_portable_artifact(str(module), "1.26.0", format=format)
    assert str(portable.load(artifact)) == str(module)


def test_indices_of_another_shape_neither_run_nor_expand():
    module = product(["2xf32", "4x4xf32", "1xi8"], sparse(2))
    inputs = [array([1, 2], "f32"), array(np.eye(4), "f32"), array([0], "i8")]
    with pytest.raises(portable.PortableError, match=r"the indices have the shape \[1\]"):
        portable.interpret(module, inputs)
    with pytest.raises(portable.PortableError, match=r"sparsity_config .*needs 1\.26\.0"):
        portable.serialize_portable_artifact(module, "1.25.0", expand=True)


def test_a_block_far_beyond_the_operand_costs_nothing():
    module = product(["2xf32", "2x2xf32", "1xf32"], scaled(f", block_sizes = [{2**60}]"))
    expanded = portable.run_passes(module, "stablehlo-compatibility-expander{target=1.0.0}")
    inputs = [array([1, 2], "f32"), array(np.eye(2), "f32"), array([3], "f32")]
    for program in (module, expanded):
        assert portable.interpret(program, inputs)[0].tolist() == [3, 6]
