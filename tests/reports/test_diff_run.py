"""`diff --run` finds a difference, says that it cannot tell, or vouches with evidence."""

from pathlib import Path

import numpy as np
import pytest

import portable
from portable.cli.main import main
from tests.models.support import NESTED, SYMBOLIC
from tests.samples import TAN, refusal

T = "tensor<8xf32>"


def program(*lines, **constants):
    """Lines such as `y = add x, c`, on eight floats. `never` is a mask that stays off."""
    body = [f"%{name} = stablehlo.constant dense<{v}> : {T}" for name, v in constants.items()]
    body += [
        f"%square = stablehlo.multiply %x, %x : {T}",
        f"%negative = stablehlo.constant dense<-1.0> : {T}",
        f"%never = stablehlo.compare LT, %square, %negative : ({T}, {T}) -> tensor<8xi1>",
    ]
    for line in lines:
        if "%" not in line:
            result, _, op, *operands = line.replace(",", "").split()
            types = f"tensor<8xi1>, {T}" if op == "select" else T
            line = f"%{result} = stablehlo.{op} %{', %'.join(operands)} : {types}"
        body.append(line)
    text = "\n".join([f"func.func @main(%x: {T}) -> {T} {{", *body, f"return %y : {T}", "}"])
    return portable.parse_module(text)


def verdict(a, b, **options):
    found = portable.diff(a, b, run=True, **options)
    assert not (found.same_results and found.doubts)
    if found.same_results:
        return "agree"
    return "cannot tell" if found.doubts else "differ"


IN_BRANCH = f"""%first = stablehlo.slice %never [0:1] : (tensor<8xi1>) -> tensor<1xi1>
  %flag = stablehlo.reshape %first : (tensor<1xi1>) -> tensor<i1>
  %y = "stablehlo.if"(%flag) ({{
    %t = stablehlo.OP %x : {T}
    stablehlo.return %t : {T} }}, {{ stablehlo.return %x : {T} }}) : (tensor<i1>) -> {T}"""
MASKED = [0.0, *[-1e9] * 7]


@pytest.mark.parametrize(
    ("lines", "constants", "expected"),
    [
        (["t = OP x", "y = add t, c"], {"c": MASKED}, "differ"),
        (["t = OP x", "y = multiply t, c"], {"c": "1.0e-20"}, "differ"),
        (["s = subtract x, c", "l = log s", "y = OP l"], {"c": 273.15}, "differ"),
        (["s = subtract negative, square", "l = log s", "y = OP l"], {}, "cannot tell"),
        (["t = OP x", "y = select never, t, x"], {}, "cannot tell"),
        (["t = OP x", "m = multiply t, c", "y = add m, x"], {"c": 0.0}, "cannot tell"),
        (["t = OP x", "s = add t, c", "y = logistic s"], {"c": 100.0}, "cannot tell"),
        (["z = subtract x, x", "y = OP z"], {}, "cannot tell"),
        ([IN_BRANCH], {}, "cannot tell"),
        (["unused = OP x", "y = abs x"], {}, "agree"),
    ],
)
def test_other_ops_pass_only_where_they_cannot_matter(lines, constants, expected):
    a, b = (
        program(*[line.replace("OP", op) for line in lines], **constants) for op in ("tanh", "sine")
    )
    assert verdict(a, b) == expected
    assert verdict(a, a) == "agree"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["y = minimum x, c"], "differ"),
        (["t = tanh x", "y = minimum t, c"], "cannot tell"),
        (["y = select never, c, x"], "cannot tell"),
    ],
)
def test_a_limit_that_differs(lines, expected):
    assert verdict(program(*lines, c="1.0e8"), program(*lines, c="2.0e8")) == expected


def test_an_added_limit_must_have_been_reached():
    limited = program("a = abs x", "y = minimum a, c", c="1.0e9")
    assert verdict(program("y = abs x"), limited) == "differ"
    limited = program("t = tanh x", "y = minimum t, c", c=5.0)
    assert verdict(program("y = tanh x"), limited) == "cannot tell"


def test_constants_that_make_up_for_each_other_agree():
    lines = ["m = multiply x, c", "y = divide m, d"]
    assert verdict(program(*lines, c=6.0, d=2.0), program(*lines, c=9.0, d=3.0)) == "agree"


def test_cancellation_is_no_difference():
    tan = program("t = tan x", "s = add t, c", "y = subtract s, c", c=100.0)
    lines = ["a = sine x", "b = cosine x", "y = divide a, b"]
    assert verdict(tan, program(*lines)) == "agree"


def test_rounding_that_leaves_nothing_is_no_agreement():
    lossy = program("t = tanh x", "s = add t, c", "y = subtract s, c", c="1.0e9")
    assert verdict(program("y = tanh x"), lossy) != "agree"


def lookup(table, offset=0):
    source = f"""
    func.func @main(%t: tensor<5000x4xf32>, %ids: tensor<8x1xi32>) -> tensor<8x4xf32> {{
      %offset = stablehlo.constant dense<{offset}> : tensor<8x1xi32>
      %i = stablehlo.add %ids, %offset : tensor<8x1xi32>
      %y = "stablehlo.gather"(%t, %i) {{slice_sizes = array<i64: 1, 4>,
        dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
          start_index_map = [0], index_vector_dim = 1>}}
        : (tensor<5000x4xf32>, tensor<8x1xi32>) -> tensor<8x4xf32>
      return %y : tensor<8x4xf32> }}"""
    return portable.bind(source, {0: table})


def test_changed_rows_of_a_table():
    table = np.random.default_rng(0).normal(size=(5000, 4)).astype("f4")
    most, one = table.copy(), table.copy()
    most[50:] = one[4321] = 0
    assert verdict(lookup(table), lookup(most)) == "differ"
    assert verdict(lookup(table), lookup(one)) == "differ"
    assert verdict(lookup(table, 1), lookup(one, 1)) == "cannot tell"
    assert verdict(lookup(table), lookup(most), inputs=[np.ones((8, 1), "i4")]) == "cannot tell"


def test_a_folded_weight_is_the_same_weight():
    source = """func.func @main(%w: tensor<8x8xf32>, %x: tensor<8x8xf32>) -> tensor<8x8xf32> {
      %t = stablehlo.transpose %w, dims = [1, 0] : (tensor<8x8xf32>) -> tensor<8x8xf32>
      %y = stablehlo.multiply %x, %t : tensor<8x8xf32>
      return %y : tensor<8x8xf32> }"""
    w = np.arange(64, dtype="f4").reshape(8, 8)
    folded = portable.bind(source.replace("%x, %t", "%x, %w"), {0: w.T})
    assert verdict(portable.bind(source, {0: w}), folded) == "agree"


def test_the_command_says_that_it_cannot_tell(command):
    for op in ("tanh", "sine"):
        Path(f"{op}.mlir").write_text(str(program(f"t = {op} x", "y = select never, t, x")))
    outcome = command(main, "diff", "tanh.mlir", "sine.mlir", "--run")
    *_, doubt, last = outcome.out.splitlines()
    assert outcome.status == 1 and "stablehlo.sine at sine.mlir:" in doubt
    assert last.startswith("cannot tell whether the results agree")


def test_a_difference_has_no_truth_value():
    message = refusal("bad-option", bool, portable.diff(TAN.encode(), TAN.encode()))
    assert ".same," in message and ".same_results" in message


def test_the_largest_float_as_a_mask_is_not_disturbed_into_an_infinity():
    a, b = (
        program("m = multiply z, c", f"t = {op} x", "y = add t, m", z=0.0, c="0xFF7FFFFF")
        for op in ("tanh", "sine")
    )
    assert verdict(a, b) == "differ"


@pytest.mark.parametrize("name", ["out.jaxexport", "out.mlirbc"])
@pytest.mark.filterwarnings("ignore::portable.PortableWarning")
def test_a_narrowed_platform_agrees(tmp_path, name):
    portable.convert(SYMBOLIC, tmp_path / name, platform="cpu")
    found = portable.diff(SYMBOLIC, tmp_path / name, run=True)
    assert found.same_results and "only the code for cpu is run" in "".join(found.notes)


@pytest.mark.filterwarnings("ignore::portable.PortableWarning")
def test_another_framework_agrees_also_in_its_gradient(tmp_path):
    portable.convert(NESTED, tmp_path / "served", format="savedmodel")
    found = portable.diff(NESTED, tmp_path / "served", run=True)
    assert not found.same and found.differences[0].startswith("the kind of model")
    assert found.same_results and found.results[-1].startswith("vjp: ")


@pytest.mark.filterwarnings("ignore::portable.PortableWarning")
def test_a_library_call_agrees_with_its_loops():
    square = "tensor<4x4xf32>"
    source = f"""func.func @main(%a: {square}) -> ({square}, tensor<4xi32>) {{
      %lu, %pivots, %info = stablehlo.custom_call @lapack_sgetrf_ffi(%a) {{
        operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
        result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>,
          dense<> : tensor<0xindex>]
      }} : ({square}) -> ({square}, tensor<4xi32>, tensor<i32>)
      return %lu, %pivots : {square}, tensor<4xi32> }}"""
    loops = portable.serialize_portable_artifact(
        source, "jaxlib==0.6.2", format="jaxexport", platform="tpu", expand=True
    )
    assert "stablehlo.while" in portable.inspect(loops).op_counts
    assert verdict(source.encode(), loops) == "agree"
