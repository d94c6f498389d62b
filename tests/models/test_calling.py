import base64
import io

import ml_dtypes
import numpy as np
import pytest

import portable
from portable import models
from portable.cli.main import main
from portable.formats import npy
from portable.models.jax_export import JaxExport
from tests.models.support import DATA, NESTED, SYMBOLIC, assert_close, recorded, rewrapped
from tests.samples import MLP, refusal, with_weight, write

SUBTRACT = """func.func @main(%a: tensor<f32> loc("x"), %b: tensor<f32> loc("y")) -> tensor<f32> {
  %0 = stablehlo.subtract %a, %b : tensor<f32>
  return %0 : tensor<f32>
}"""


def test_arguments_may_be_flat_nested_or_the_programs_own():
    module, (inputs, outputs) = portable.load(NESTED), recorded("nested-0.12.1")
    bias, gain, x, unused, scale = inputs
    nested = [{"gain": gain, "bias": [bias]}, x, unused, {"scale": scale}]
    for arguments in (inputs, nested, [bias, gain, x, scale]):
        assert_close(portable.interpret(module, arguments), outputs)
    assert "params['gain']: float32[1]" in refusal("bad-arguments", portable.interpret, module, [x])


def test_the_platform_is_chosen_by_name():
    module, ((x, y), outputs) = portable.load(SYMBOLIC), recorded("symbolic-0.12.1")
    on_tpu = portable.interpret(module, [x, y], platform="tpu")
    assert_close(on_tpu, [outputs[0] - np.sin(2 * x) + np.sin(3 * x)])
    assert_close(portable.interpret(module, [np.int32(0), x, y]), on_tpu)
    assert "tpu, cpu" in refusal(
        "bad-arguments", portable.interpret, module, [x, y], platform="cuda"
    )


def test_run_takes_the_callers_arrays_by_name(command):
    (bias, gain, x, unused, scale), outputs = recorded("nested-0.12.1")
    np.savez("x.npz", bias, unused, scale=scale, x=x, gain=gain)
    assert command(main, "run", NESTED, "--inputs", "x.npz", "--outputs", "y.npz").status == 0
    assert_close(np.load("y.npz").values(), outputs)
    np.savez("x.npz", bias, gain, x=x, **{"args[2]": scale})
    assert "cannot fill" in command(main, "run", NESTED, "--inputs", "x.npz").err


@pytest.mark.parametrize(
    ("names", "printed"),
    [("y x", "-9"), ("y arr_0", "-9"), ("arr_0 x", "-9"), ("p y", "{9"), ("y p", None)],
)
def test_a_name_that_matches_always_wins(command, names, printed):
    np.savez("x.npz", **dict(zip(names.split(), np.float32([10, 1]))))
    outcome = command(main, "run", "-", "--inputs", "x.npz", stdin=SUBTRACT.encode())
    assert printed in outcome.out if printed else "'p' names no argument" in outcome.err


def test_a_seed_runs_an_export_that_is_not_for_the_cpu(command):
    printed = command(main, "run", DATA / "effects-0.12.1.jaxexport", "--seed", "0").out
    assert printed.count("tensor<") == 2  # Its token is no result of the caller's.
    model = models.read(SYMBOLIC)
    exports = [export._replace(platforms=["tpu", "cuda"]) for export in model.wrapper.exports]
    data = rewrapped(model, JaxExport(exports, model.wrapper.layout))
    types = "tensor<20x5xf32>,tensor<40xf32>"
    assert command(main, "refine", "-", "m.jaxexport", "--types", types, stdin=data).status == 0
    assert command(main, "run", "m.jaxexport", "--seed", "0").status == 0
    assert command(main, "run", SYMBOLIC, "--seed", "0").status == 0


@pytest.mark.parametrize("inputs", [5, "x.npz", {0.5: np.float32(1), None: np.float32(2)}])
def test_diff_refuses_inputs_that_are_no_list_and_have_no_names(inputs):
    refusal("bad-arguments", portable.diff, SUBTRACT.encode(), SUBTRACT.encode(), inputs=inputs)


def test_made_up_inputs_count_as_memory(command):
    source = "func.func @main(%x: tensor<1000000xf32>) { return }"
    outcome = command(
        main, "run", "-", "--seed", "0", "--max-memory", "1000", stdin=source.encode()
    )
    assert "error[limit]" in outcome.err


def test_diff_picks_sizes_that_the_constraints_allow_and_runs_every_platform():
    assert portable.diff(SYMBOLIC, SYMBOLIC, run=True).results == [
        f"{program}on {platform}, result {n}: identical"
        for program, count in (("", 1), ("vjp: ", 2))
        for platform in ("cpu", "tpu")
        for n in range(count)
    ]


@pytest.mark.parametrize(
    ("member", "line"), [(0, "on tpu, result 0"), (1, "vjp: on tpu, result 0")]
)
def test_diff_sees_another_platform_and_the_gradient(member, line):
    model = models.read(SYMBOLIC)
    programs = model.programs
    source = portable.Module(programs[member]).to_text().replace("<3.0", "<4.0")
    programs[member] = portable.parse_module(source)._program
    changed = write(portable.Module(model.with_programs(programs)))
    found = portable.diff(SYMBOLIC, changed, run=True)
    assert not found.same and ("of vjp" in found.differences[0]) == bool(member)
    assert next(text for text in found.results if "differ" in text).startswith(line)


def test_diff_runs_each_platform_of_a_bare_program():
    source = portable.load(SYMBOLIC).to_text()
    found = portable.diff(source.encode(), source.replace("<3.0", "<4.0").encode(), run=True)
    assert ["differ" in line for line in found.results] == [True, False]


def test_diff_and_the_fingerprint_see_the_interface_but_not_its_version():
    model = models.read(DATA / "effects-0.12.1.jaxexport")
    (export,), layout = model.wrapper.exports, model.wrapper.layout

    def unlike(export, layout=layout):
        data = rewrapped(model, JaxExport([export], layout))
        found = portable.diff(model.place, data)
        prints = {portable.inspect(source).model_fingerprint for source in (model.place, data)}
        assert found.same == (len(prints) == 1)
        return "".join(found.differences)

    assert not unlike(export._replace(jax_version=None), layout._replace(number=2, tables=False))
    assert "+ tpu" in unlike(export._replace(platforms=["tpu"]))
    assert "house_call" in unlike(export._replace(disabled_checks=[]))
    assert "Other" in unlike(
        export._replace(out_tree=export.out_tree._replace(custom_name="Other"))
    )


def test_diff_says_how_far_a_constant_moved():
    (a, x), (b, y) = with_weight(seed=0), with_weight(seed=1)
    (difference,) = portable.diff(a.encode(), b.encode()).differences
    assert f"1,024 of 1,024 elements moved, by at most {np.abs(x - y).max():.3g}" in difference


def saved(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_arrays_are_read_as_numpy_wrote_them(save):
    arrays = {
        "fortran": np.arange(6, dtype=">i2").reshape(2, 3).T,
        "empty": np.zeros((0, 2), "c8"),
        "e5m2": np.array([0.5, -3], ml_dtypes.float8_e5m2),
    }
    save(file := io.BytesIO(), **arrays)
    for name, found in npy.read_all(memoryview(file.getvalue())).items():
        assert found.dtype == arrays[name].dtype and np.array_equal(found, arrays.pop(name))
    assert not arrays
    refusal("wrong-format", npy.read_all, memoryview(file.getvalue()[:-30]))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(4,)", "(9,)"),
        ("(4,)", "(4,("),
        ("(4,), ", "(-4,),"),
        ("<f4", "<,4"),
        ("'shape'", "b'shap'"),
    ],
)
def test_a_damaged_header_is_refused(old, new):
    data = saved(np.ones(4, "f4")).replace(old.encode(), new.encode())
    refusal("damaged", npy.read, memoryview(data))


@pytest.mark.parametrize(
    "data", [write(), write(format="bytecode"), NESTED.read_bytes()], ids=["shlo", "bc", "export"]
)
def test_an_artifact_that_became_text_is_named_so(data):
    for encoded in (base64.b64encode(data), base64.encodebytes(data)):
        assert "base64" in refusal("wrong-format", portable.load, encoded)
    for text in (data.decode("latin-1"), data.decode(errors="replace")):
        assert "UTF-8" in refusal("damaged", portable.load, text.encode())


@pytest.mark.parametrize("word", [MLP[:4], "stablehlo.tanh"])
def test_colour_codes_are_named(word):
    coloured = MLP.replace(word, f"\x1b[1;34m{word}\x1b[0m", 1)
    assert "colour" in refusal("wrong-format", portable.load, coloured.encode())
