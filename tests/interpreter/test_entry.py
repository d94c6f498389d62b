"""Arguments, results, limits and refusals."""

import numpy as np
import pytest

import portable
from portable import interpreter, ir, limits, opset
from tests.interpreter.support import array, assert_same, make, parse, refusal, run

pytestmark = pytest.mark.filterwarnings("error")


def identity(type):
    return f"func.func @f(%x: {type}) -> {type} {{ return %x : {type} }}"


def test_every_op_has_a_kernel_or_a_reason():
    for dialect in opset.verifier.OTHER_DIALECTS:
        opset.lookup(f"{dialect}.any")
    # Passes legalize CHLO and the producers' dialects, and reading an artifact upgrades VHLO.
    legalized = ("chlo", "vhlo", *opset.verifier.PRODUCER_DIALECTS)
    declared = {name for name in opset.OPS if name.partition(".")[0] not in legalized}
    assert declared <= {*interpreter.KERNELS, *interpreter.NO_KERNEL} <= set(opset.OPS)


def test_the_entry_is_main_or_the_only_function():
    f, main = identity("tensor<i8>"), identity("tensor<i8>").replace("@f", "@main")
    for source, entry, expected in [(f, None, "f"), (f + main, None, "main"), (f + main, "f", "f")]:
        assert interpreter.entry_function(parse(source), entry).form.string("sym_name") == expected
    assert "@f, @g" in refusal("bad-arguments", f + f.replace("@f", "@g"))
    assert "Did you mean 'main'" in refusal("bad-arguments", main, entry="mian")


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ([], "expected 1 arguments, got 0"),
        ([np.zeros(3, np.int8)], "but is a tensor<3xi8>"),
        ([np.zeros(2)], "but is a tensor<2xf64>"),
        ([np.array(["a", "b"])], "no element type"),
        ([[1, 2.5]], "does not convert exactly"),
        ([[1, 200]], "does not convert exactly"),
        ([[1, [2]]], "does not convert exactly"),
        ([["1", "2"]], "does not convert exactly"),
        ([None], "does not convert exactly"),
    ],
)
def test_bad_arguments_are_refused_beside_the_signature(args, words):
    message = refusal("bad-arguments", identity("tensor<2xi8>"), *args)
    assert words in message
    assert "@f(tensor<2xi8>) -> tensor<2xi8>" in message


def test_a_module_of_modules_runs_each():
    inner = """module {{ func.func @f() -> tensor<i8> {{
      %c = stablehlo.constant dense<{}> : tensor<i8>
      return %c : tensor<i8>
    }} }}"""
    assert run(inner.format(1) + inner.format(2)) == [1, 2]
    assert run("module {}") == []
    refusal("bad-arguments", "module {}", 1)


def test_python_numbers_are_taken_where_they_are_exact():
    assert_same(run(identity("tensor<2xbf16>"), [1, np.nan])[0], array([1, np.nan], "bf16"))
    assert_same(run(identity("tensor<ui64>"), 2**64 - 1)[0], array(2**64 - 1, "ui64"))
    assert_same(run(identity("tensor<f32>"), np.array(2, ">f4"))[0], array(2, "f32"))
    refusal("bad-arguments", identity("tensor<f32>"), 0.1)
    refusal("bad-arguments", identity("tensor<i4>"), 8)


def test_a_tuple_stands_for_its_leaves():
    source = identity("tuple<tensor<i8>, tuple<!stablehlo.token, tensor<f32>>>")
    assert [x.tolist() for x in run(source, 1, None, 2)] == [1, [], 2]


def test_results_are_arrays_of_their_own():
    source = """func.func @f(%x: tensor<2xi8>) -> (tensor<2xi8>, tensor<2xi8>, tensor<2xi8>) {
      %c = stablehlo.constant dense<7> : tensor<2xi8>
      return %x, %x, %c : tensor<2xi8>, tensor<2xi8>, tensor<2xi8>
    }"""
    x = array([1, 2], "i8")
    results = run(source, x)
    for index, result in enumerate(results):
        result[0] = -index
    assert [y.tolist() for y in (x, *results)] == [[1, 2], [0, 2], [-1, 2], [-2, 7]]
    assert x.flags.writeable


def test_what_cannot_run_is_named_before_any_work(capsys):
    source = """func.func @main(%x: tensor<f32>) {
      "interpreter.print"(%x) : (tensor<f32>) -> ()
      call @inner() : () -> ()
      return
    }
    func.func private @inner() {
      stablehlo.custom_call @house_kernel() : () -> ()
      return
    }"""
    message = refusal("cannot-run", source, 1)
    assert message.startswith("test.mlir:7:7") and "@house_kernel" in message
    assert not capsys.readouterr().out
    assert run(source.replace("call @inner() : () -> ()", ""), 1) == []
    assert capsys.readouterr().out == "test.mlir:2:7: tensor<f32>\n1.0\n"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("func.func private @main()", "does not define the function @main"),
        (identity(f"tensor<{'1x' * 65}f32>"), "rank of 65"),
        ("func.func @f() -> tensor<i8> { stablehlo.return }", "types of its signature"),
        (identity("tensor<i128>"), "cannot hold"),
        ("func.func @f() { stablehlo.custom_call @TopK() : () -> ()\n return }", "0 operands"),
    ],
)
def test_cannot_run(source, words):
    assert words in refusal("cannot-run", source)


@pytest.mark.parametrize(
    ("op", "words"),
    [
        (
            """%0 = "stablehlo.reduce"(%x, %row) ({ ^bb0(%l: tensor<2xf32>, %r: tensor<2xf32>):
              stablehlo.return %l : tensor<2xf32>
            }) {dimensions = array<i64: 0>} : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2xf32>""",
            "takes scalars",
        ),
        (
            """%0 = sdy.manual_computation(%row) in_shardings=[<@m, [{}]>]
                out_shardings=[<@m, [{}], unreduced={"x"}>] manual_axes={"x"} (%y: tensor<2xf32>) {
              sdy.return %y : tensor<2xf32>
            } : (tensor<2xf32>) -> tensor<2xf32>""",
            "unreduced",
        ),
    ],
    ids=["reduce", "manual_computation"],
)
def test_an_op_that_cannot_run_in_this_form_is_named_before_any_step(op, words):
    source = f"""sdy.mesh @m = <["x"=2]>
    func.func @main(%x: tensor<2x2xf32>, %row: tensor<2xf32>) {{\n{op}\nreturn\n}}"""
    assert words in refusal("cannot-run", source, [[0, 0]] * 2, [0, 0], max_steps=0)


LOOP = """func.func @f(%n: tensor<i32>) -> tensor<1000xf32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %start = stablehlo.iota dim = 0 : tensor<1000xf32>
  %r:2 = stablehlo.while(%i = %n, %x = %start) : tensor<i32>, tensor<1000xf32> cond {
    %go = stablehlo.convert %i : (tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %j = stablehlo.subtract %i, %one : tensor<i32>
    %0 = stablehlo.negate %x : tensor<1000xf32>
    %1 = stablehlo.negate %0 : tensor<1000xf32>
    %2 = stablehlo.negate %1 : tensor<1000xf32>
    %3 = stablehlo.negate %2 : tensor<1000xf32>
    stablehlo.return %j, %3 : tensor<i32>, tensor<1000xf32>
  }
  return %r#1 : tensor<1000xf32>
}"""


def test_step_limit():
    steps = 4 + 3 * 2 + 2 * 6
    assert run(LOOP, 2, max_steps=steps)[0][5] == 5
    refusal("limit", LOOP, 2, max_steps=steps - 1)
    assert "1,000 steps" in refusal("limit", LOOP, -1, max_steps=1000)
    refusal("bad-option", LOOP, 2, max_steps=-1)


def test_values_are_freed_after_their_last_use():
    assert run(LOOP, 50, max_memory=4 * 4000 + 100)[0][5] == 5
    assert "stablehlo.negate" in refusal("limit", LOOP, 50, max_memory=2 * 4000 + 100)


@pytest.mark.parametrize(
    "op",
    [
        "stablehlo.iota dim = 0 : tensor<1000000000000000xf32>",
        "stablehlo.dynamic_iota %n, dim = 0 : (tensor<1xi64>) -> tensor<?xf32>",
        """ "stablehlo.reduce_window"(%n, %zero) ({ ^bb0(%a: tensor<i64>, %b: tensor<i64>):
          stablehlo.return %a : tensor<i64>
        }) {window_dimensions = array<i64: 1000000000000001>,
            padding = dense<[[0, 1000000000000000]]> : tensor<1x2xi64>}
          : (tensor<1xi64>, tensor<i64>) -> tensor<1xi64>""",
    ],
)
def test_a_huge_tensor_is_refused_before_it_is_allocated(op):
    source = f"func.func @f(%n: tensor<1xi64>, %zero: tensor<i64>) {{ %0 = {op}\n return }}"
    assert "000,000,000,000,00" in refusal("limit", source, [10**15], 0)


def test_a_long_chain_of_calls_runs():
    links = [f"func.func @f{i}() {{ call @f{i + 1}() : () -> ()\n return }}" for i in range(1100)]
    assert run("\n".join([*links, "func.func @f1100() { return }"]), entry="f0") == []


@pytest.mark.parametrize(
    "body",
    [
        "%r = call @f(%x) : (tensor<i8>) -> tensor<i8>",
        """%r = "stablehlo.map"(%x) ({ ^bb0(%a: tensor<i8>):
          %0 = func.call @f(%a) : (tensor<i8>) -> tensor<i8>
          stablehlo.return %0 : tensor<i8>
        }) {dimensions = array<i64>} : (tensor<i8>) -> tensor<i8>""",
    ],
)
def test_endless_recursion_is_refused(body, monkeypatch):
    monkeypatch.setattr(limits.CALL_DEPTH, "most", 3000)
    source = f"func.func @f(%x: tensor<i8>) -> tensor<i8> {{ {body}\n return %r : tensor<i8> }}"
    with pytest.raises(portable.PortableError, match="exceeds the limit"):
        portable.interpret(source, [1])


def test_can_evaluate_only_what_stands_alone():
    x = array([1.0], "f32")
    assert interpreter.can_evaluate(make("add", x, x))
    assert not interpreter.can_evaluate(make("replica_id"))
    assert not interpreter.can_evaluate(make("tuple", x))
    source = """func.func @f(%x: tensor<f32>) {
      %0 = "stablehlo.map"(%x) ({ ^bb0(%a: tensor<f32>):
        stablehlo.return %a : tensor<f32>
      }) {dimensions = array<i64>} : (tensor<f32>) -> tensor<f32>
      return
    }"""
    for text, expected in ((source, True), (source.replace("return %a", "return %x"), False)):
        assert (
            interpreter.can_evaluate(ir.functions(parse(text))["f"].regions[0].ops[0]) == expected
        )
