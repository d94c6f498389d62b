"""Any kind of model in another's wrapper, or in none."""

import io
import json

import numpy as np
import pytest

import portable
from portable import models
from tests.models.support import DATA, NESTED, SYMBOLIC, assert_close, copy, recorded
from tests.samples import refusal, unary

NESTED_TUPLES = """
func.func private @same(%a: tensor<2xi64>) -> tensor<2xi64> { return %a : tensor<2xi64> }
func.func @forward(%t: !stablehlo.token, %a: tensor<2xi64>, %b: tensor<2xi64>)
    -> (tuple<tensor<2xi64>, tuple<tensor<2xi64>>>, !stablehlo.token) {
  %c = call @same(%a) : (tensor<2xi64>) -> tensor<2xi64>
  %d = stablehlo.subtract %a, %b : tensor<2xi64>
  %u = stablehlo.tuple %d : tuple<tensor<2xi64>>
  %v = stablehlo.tuple %c, %u : tuple<tensor<2xi64>, tuple<tensor<2xi64>>>
  return %v, %t : tuple<tensor<2xi64>, tuple<tensor<2xi64>>>, !stablehlo.token
}"""


def as_export(source, *names, program=None):
    model = models.read(source.encode() if isinstance(source, str) else source)
    return models.converted(model, "jaxexport", program, *names)


def in_jax(model):
    export = pytest.importorskip("jax.export")
    portable.save(portable.Module(model), file := io.BytesIO(), "1.9", format="jaxexport")
    return export.deserialize(bytearray(file.getvalue()))


def test_a_bare_program_is_called_by_its_new_names_under_jax_s_defaults():
    model, left = as_export(NESTED_TUPLES, ["z", "a"], ["same", "difference"])
    assert left == ["the 64 bits of z, a, which JAX passes as int32"]
    assert not model.wrapper.calls[0].checks_platform
    found = in_jax(model).call(z=np.int64([10, 20]), a=np.int64([1, 2]))
    assert {name: y.tolist() for name, y in found.items()} == {
        "same": [10, 20],
        "difference": [9, 18],
    }


def test_float64_keeps_its_bits_and_is_named_as_a_need():
    model, left = as_export(unary("stablehlo.abs %x : tensor<2xf64>", "tensor<2xf64>"))
    found = portable.inspect(portable.Module(model))
    assert (found.interface.inputs[0].dtype, left) == ("float64", [])
    assert [need.kind for need in found.needs] == ["x64"]


def test_a_saved_model_s_variables_and_gradient_reach_jax():
    jax = pytest.importorskip("jax")
    (x,), outputs = recorded("dense")
    model, left = as_export(DATA / "dense")
    assert (model.names, left) == (["main", "vjp"], ["the assets"])
    call = in_jax(model).call
    assert_close(jax.tree.leaves(call(x=x)), outputs)
    total = lambda x: portable.interpret(portable.Module(model), [x])[0]  # noqa: E731
    slope = (total(x + np.float32(0.01)) - total(x - np.float32(0.01))) / 0.02
    np.testing.assert_allclose(jax.grad(lambda x: call(x=x)["sum"])(x).sum(), slope, rtol=1e-2)


def test_a_saved_model_alone_holds_its_variables_unless_a_program_is_named():
    source, (inputs, outputs) = models.read(DATA / "dense"), recorded("dense")
    whole, left = models.converted(source, "flatbuffer")
    assert_close(portable.interpret(portable.Module(whole), inputs), outputs)
    assert "weights" not in str(left)
    stored, left = models.converted(source, "flatbuffer", "serving_default")
    assert stored.program is source.program and "weights" in str(left)


def test_an_export_goes_through_a_saved_model_with_its_interface():
    source, (inputs, outputs) = models.read(SYMBOLIC), recorded("symbolic-0.12.1")
    saved, _ = models.converted(source, "savedmodel")
    back, left = models.converted(saved, "jaxexport")
    before, after = source.interface_of(), back.interface_of()
    assert (after.inputs, after.constraints) == (before.inputs, before.constraints)
    assert (after.platforms, back.names, left) == (before.platforms, ["main", "vjp"], [])
    assert_close(portable.interpret(portable.Module(back), inputs), outputs)


@pytest.fixture
def dictionary_folder(tmp_path):
    """A torch_xla folder for `y - x`, of a dictionary whose keys are not in order."""

    def node(type=None, context=None, *children):
        return {"type": type, "context": context, "children_spec": children}

    batch = node("builtins.dict", '["y", "label", "x"]', *[node()] * 3)
    root = node(
        "builtins.tuple", "null", node("builtins.tuple", "null", batch), node("builtins.dict", "[]")
    )
    array = {"shape": [2], "dtype": "float32"}
    meta = {
        "name": "forward",
        "input_signature": [array] * 2,
        "output_signature": [array],
        "input_locations": [{"type_": "input_arg", "position": n} for n in (0, 2)],
        "input_pytree_spec": json.dumps([1, root]),
    }
    (tmp_path / "m" / "functions").mkdir(parents=True)
    (tmp_path / "m/functions/forward.meta").write_text(json.dumps(meta))
    source = unary("stablehlo.subtract %a, %x : tensor<2xf32>", "tensor<2xf32>")
    portable.save(
        source.replace("(%x", "(%a: tensor<2xf32>, %x"),
        tmp_path / "m/functions/forward.bytecode",
        "1.0",
    )
    return tmp_path / "m"


def test_a_folder_with_an_unused_leaf_has_a_fingerprint_of_the_second_scheme(dictionary_folder):
    assert portable.inspect(dictionary_folder).model_fingerprint.startswith("model2:")


def test_torch_s_keys_stay_with_their_arrays(dictionary_folder):
    x, y = np.float32([1, 2]), np.float32([10, 30])
    assert portable.interpret(portable.load(dictionary_folder), [y, x, x])[0].tolist() == [9, 28]
    model, left = as_export(dictionary_folder)
    assert left == ["the unused input args[0]['label']"]
    assert in_jax(model).call({"x": x, "y": y})[0].tolist() == [9, 28]


def test_a_torch_folder_keeps_its_nesting_through_bind(dictionary_folder, tmp_path):
    portable.convert(dictionary_folder, tmp_path / "out", bind={"y": np.float32([10, 30])})
    names = [array.name for array in portable.inspect(tmp_path / "out").interface.inputs]
    assert names == ["args[0]['label']", "args[0]['x']"] and (tmp_path / "out/constants").is_dir()


def test_missing_weights_are_refused(tmp_path):
    for path in (copy("linear", tmp_path) / "data").iterdir():
        path.unlink()
    assert "data/linear.bias" in portable.verify(tmp_path / "linear").files[0].error.message
    assert "missing" in refusal("damaged", as_export, tmp_path / "linear")


def test_a_token_is_made_inside_as_old_runtimes_take_it():
    source = """func.func @main(%t: !stablehlo.token, %x: tensor<f32>) -> !stablehlo.token {
      %u = "stablehlo.outfeed"(%x, %t) : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
      return %u : !stablehlo.token
    }"""
    counts = portable.inspect(portable.Module(as_export(source)[0])).op_counts
    assert {"stablehlo.create_token", "stablehlo.outfeed"} <= counts.keys()


def test_a_named_program_goes_without_its_gradients():
    model, left = as_export(NESTED, program="main")
    assert model.wrapper.exports == models.read(NESTED).wrapper.exports[:1]
    assert left == ["the VJPs (vjp, vjp2)"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (unary("stablehlo.abs %x : tensor<2xi2>", "tensor<2xi2>"), "int2"),
        (
            unary(
                "stablehlo.custom_call @f(%x) : (tensor<?xf32>) -> tensor<?xf32>", "tensor<?xf32>"
            ),
            "refine",
        ),
        ("func.func @f() { return }\nfunc.func @g() { return }", "@main"),
    ],
)
def test_what_jax_cannot_call_is_refused_by_name(source, words):
    assert words in refusal("unrepresentable", as_export, source)


@pytest.mark.parametrize("names", [["a"], ["a", "a"], ["a", ""], "ab", [1, 2]])
def test_bad_names_are_refused(names):
    assert "--input-names" in refusal("bad-option", as_export, NESTED_TUPLES, names)
    refusal("bad-option", models.converted, models.read(NESTED), "bytecode", None, names)


def test_flat_names_are_unique_and_sort_as_their_positions():
    assert models.read(NESTED).interface_of().keys() == (
        ["params['bias'][0]", "params['gain']", "x", "args_2", "scale"],
        ["y"],
    )
    arguments = ", ".join(f"%a{n}: tensor<f32>" for n in range(12))
    inputs, _ = (
        models.read(f"func.func @main({arguments}) {{ return }}".encode()).interface_of().keys()
    )
    assert inputs == sorted(set(inputs)) and inputs[2] == "args_02"


SIZE_FROM_DATA = """
func.func @main(%n: tensor<1xi32>) -> tensor<?xf32> {
  %twice = stablehlo.add %n, %n : tensor<1xi32>
  %0 = stablehlo.dynamic_iota %twice, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}"""


@pytest.mark.parametrize("format", ["jaxexport", "savedmodel"])
def test_a_size_that_comes_from_data_is_refused_until_it_is_bound(tmp_path, format):
    source, out = SIZE_FROM_DATA.encode(), tmp_path / "out"
    message = refusal("unrepresentable", portable.convert, source, out, format=format)
    assert "input's values" in message and not out.exists()
    portable.convert(source, out, format=format, bind={0: np.int32([2])})
    assert portable.interpret(portable.load(out))[0].tolist() == [0, 1, 2, 3]
