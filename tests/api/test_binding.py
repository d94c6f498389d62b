"""`bind`: arguments become constants."""

import tracemalloc
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import safetensors.numpy

import portable
from portable.cli.main import main
from tests.api.test_views import MODELS


def program(type):
    return portable.parse_module(f"""
      func.func @main(%w: {type} loc("params['dense']['w']"), %x: {type} loc("x")) -> {type} {{
        %0 = stablehlo.subtract %w, %x : {type}
        return %0 : {type} }}""")


W, X = np.float32([5, 7]), np.float32([1, 2])
SAVERS = {
    "w.npz": lambda path, arrays: np.savez(path, **arrays),
    "packed.npz": lambda path, arrays: np.savez_compressed(path, **arrays),
    "w.safetensors": lambda path, arrays: safetensors.numpy.save_file(arrays, path),
}


@pytest.mark.parametrize("type", ["tensor<2xf32>", "tensor<?xf32>"])
@pytest.mark.parametrize(
    "key", [0, "arr_0", "w", "params['dense']['w']", "dense.w", "params/dense/w"]
)
def test_by_name_or_position(key, type):
    assert portable.interpret(portable.bind(program(type), {key: W}), [X])[0].tolist() == [4, 5]


@pytest.mark.parametrize(
    ("arrays", "words"),
    [
        ({"wieghts": W}, "'wieghts' names no argument"),
        ({2: W}, "2 names no argument"),
        ({-1: W}, "-1 names no argument"),
        ({"x": W[:1]}, "'x' must be a tensor<2xf32>, but is a tensor<1xf32>"),
        ({"x": W.astype(np.float64)}, "but is a tensor<2xf64>"),
    ],
)
def test_a_refusal_lists_the_names(arrays, words):
    with pytest.raises(portable.PortableError, match=words) as raised:
        portable.bind(program("tensor<2xf32>"), arrays)
    assert "0 (params['dense']['w']), 1 (x)" in raised.value.reason


def test_an_argument_is_bound_once():
    with pytest.raises(portable.PortableError, match="the same argument"):
        portable.bind(program("tensor<2xf32>"), {"x": W, 1: W})


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("size", [2, 1000])
def test_from_a_file(tmp_path, name, size):
    w, x = (np.arange(size) % 7).astype(ml_dtypes.bfloat16), np.ones(size, ml_dtypes.bfloat16)
    SAVERS[name](tmp_path / name, {"x": x, "w": w})
    bound = portable.bind(program(f"tensor<{size}xbf16>"), tmp_path / name)
    (tmp_path / name).write_bytes(b"PK, but no more")
    assert portable.interpret(bound)[0].tolist() == (w - x).tolist()
    with pytest.raises(portable.PortableError, match=name):
        portable.bind(program("tensor<2xf32>"), tmp_path / name)


def test_an_array_in_fortran_order(tmp_path):
    w = np.arange(600, dtype=np.float32).reshape(20, 30)
    np.savez_compressed(tmp_path / "w.npz", w=w.T)
    bound = portable.bind(program("tensor<30x20xf32>"), tmp_path / "w.npz")
    assert portable.interpret(bound, [w.T * 0])[0].tolist() == w.T.tolist()


@pytest.mark.parametrize("name", SAVERS)
def test_weights_are_streamed(tmp_path, name):
    w = np.zeros(10 << 20, np.float32)
    w[1] = 1
    SAVERS[name](tmp_path / name, {"w": w})
    source = program(f"tensor<{w.size}xf32>").to_text(debug_info=True).encode()
    tracemalloc.start()
    portable.convert(source, tmp_path / "m.shlo", bind=tmp_path / name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.75 * w.nbytes
    (function,) = portable.load(tmp_path / "m.shlo").functions.values()
    assert np.array_equal(function.ops[0].attributes["value"], w)


@pytest.mark.parametrize("types", ["", "tensor<2xf32>", "tensor<2xf32>,tensor<2xf32>"])
def test_the_commands_take_a_file(tmp_path, command, types):
    source, weights, out = (str(tmp_path / name) for name in ("p.mlir", "w.npz", "p.shlo"))
    Path(source).write_text(program("tensor<?xf32>").to_text(debug_info=True))
    np.savez(weights, w=W)
    words = ["refine", "--types", types] if types else ["convert"]
    assert command(main, *words, "--bind", weights, source, out).status == 0
    assert ("?" in str(portable.load(out))) == (not types)
    assert portable.interpret(portable.load(out), [X])[0].tolist() == [4, 5]


def test_a_models_interface_follows(tmp_path):
    path, stored = MODELS / "nested-0.12.1.jaxexport", np.load(MODELS / "nested-0.12.1.npz")
    first, *rest = portable.inspect(path).interface.inputs
    bound = portable.bind(portable.load(path), {first.name: stored["in0"]})
    portable.save(bound, out := tmp_path / "m.jaxexport", "1.12")
    assert len(portable.inspect(out).interface.inputs) == len(rest)
    inputs = [stored[f"in{i + 1}"] for i in range(len(rest))]
    np.testing.assert_allclose(
        portable.interpret(portable.load(out), inputs)[0], stored["out0"], 1e-5
    )


def test_the_other_inputs_of_a_symbolic_model_keep_their_names():
    stored = np.load(MODELS / "symbolic-0.12.1.npz")
    bound = portable.bind(portable.load(MODELS / "symbolic-0.12.1.jaxexport"), {"y": stored["in1"]})
    (left,) = portable.inspect(portable.serialize_portable_artifact(bound, "1.12")).interface.inputs
    assert left.name == "x"
    np.testing.assert_allclose(portable.interpret(bound, [stored["in0"]])[0], stored["out0"], 1e-5)
