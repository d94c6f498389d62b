import copy
import io
import pickle
import random
import struct

import flatbuffers
import pytest

import portable
from portable import ir, models
from portable.cli.main import main
from portable.formats import shlo
from portable.models import dtypes
from portable.models.facts import Fact
from portable.models.jax_export import JaxExport, Layout, file
from portable.models.jax_export.exports import Aval
from tests.models.support import DATA, EXPORTS, NESTED, SYMBOLIC, assert_close, recorded, rewrapped
from tests.samples import refusal

OLDEST = Layout(2, True, False, True, False)
NEWEST = Layout(13, False, True, False, True, tables=True)


def converted(source, format, *arguments, **options):
    portable.convert(source, output := io.BytesIO(), *arguments, format=format, **options)
    return output.getvalue()


def deserialized(data):
    return pytest.importorskip("jax.export").deserialize(bytearray(data))


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_goes_to_shlo_and_back_whole(name):
    source = DATA / f"{name}.jaxexport"
    back = converted(converted(source, "flatbuffer"), "jaxexport")
    before, after = models.read(source).wrapper, models.read(back).wrapper
    assert (before.exports, before.layout) == (after.exports, after.layout)
    assert portable.inspect(source).programs == portable.inspect(back).programs
    inputs, outputs = recorded(name)
    assert_close(portable.interpret(portable.load(back), inputs), outputs)


def test_programs_share_their_weights_in_a_shlo():
    assert len(shlo.read_envelope(converted(NESTED, "flatbuffer")).segments) == 1


def test_jax_calls_and_differentiates_a_retargeted_export():
    jax = pytest.importorskip("jax")
    data = converted(converted(NESTED, "flatbuffer"), "jaxexport", "1.0", expand=True)
    assert [program.target for program in portable.inspect(data).programs] == ["1.0.0"] * 3
    (bias, gain, x, unused, scale), (expected,) = recorded("nested-0.12.1")
    call = deserialized(data).call
    y = lambda scale: call({"bias": [bias], "gain": gain}, x, unused, scale=scale)["y"]  # noqa: E731
    gradient = jax.grad(lambda scale: y(scale).sum())(scale)
    assert_close([y(scale), gradient], [expected, (expected / scale).sum()])


def test_untouched_programs_keep_their_bytes():
    before, after = models.read(NESTED), models.read(converted(NESTED, "jaxexport"))
    assert [m.bytecode for m in before.members] == [m.bytecode for m in after.members]


def test_the_interface_is_the_callers():
    interface = portable.inspect(NESTED).interface
    names = ["params['bias'][0]", "params['gain']", "x", "args[2]", "scale"]
    assert [array.name for array in interface.inputs] == names
    assert [(a.name, a.shape, a.dtype) for a in interface.outputs] == [
        ("result['y']", (2, 20), "float32")
    ]
    symbolic = portable.inspect(SYMBOLIC).interface
    assert [array.shape for array in symbolic.inputs] == [("b", "t"), ("2*b",)]
    assert (symbolic.platforms, symbolic.wrapper_version) == (["tpu", "cpu"], 13)
    assert portable.inspect(DATA / "sharded-0.4.30.jaxexport").interface.devices == 4


def test_a_one_program_format_names_what_it_drops():
    with pytest.warns(portable.PortableWarning, match=r"pytrees.*\(cpu\).*VJPs \(vjp, vjp2\)"):
        bare = converted(NESTED, "bytecode")
    found = portable.diff(NESTED, bare, run=True)
    assert found.same and found.same_results and "main program" in found.notes[0]
    assert portable.inspect(bare).interface is None
    with pytest.warns(portable.PortableWarning):
        vjp = portable.inspect(converted(NESTED, "flatbuffer", program="vjp"))
    assert vjp.fingerprint == portable.inspect(NESTED).programs[1].fingerprint
    assert "main, vjp, vjp2" in refusal("undefined-name", converted, NESTED, "text", program="grad")


@pytest.mark.parametrize("release", ["0.4.30", "0.9.2", "0.12.1"])
@pytest.mark.parametrize("layout", [OLDEST, NEWEST])
def test_shardings_mean_the_same_in_every_layout(release, layout):
    model = models.read(DATA / f"sharded-{release}.jaxexport")
    wrapper = models.read(
        rewrapped(model, model.wrapper.with_layout(layout, model.programs))
    ).wrapper
    assert wrapper.layout == layout
    assert wrapper.facts()[Fact("array", name="args[0]")] == "float32[4, 4] {devices=[2,2]0,2,1,3}"
    assert wrapper.facts()[Fact("array", name="result")].endswith(
        "{devices=[1,2,2]0,1,2,3 last_tile_dim_replicate}"
    )


def test_named_shardings_take_the_axes_of_the_programs_mesh():
    model = models.read(DATA / "sharded-0.12.1.jaxexport")
    old = model.wrapper.with_layout(OLDEST)
    for programs, axes in ((model.programs, ["columns", "rows"]), ((), ["axis_1", "axis_0"])):
        parts = old.with_layout(NEWEST, programs).avals[0].named["spec"]["partitions"]
        assert [axis for part in parts for axis in part["axes"]] == axes
    refusal("unrepresentable", old.with_layout, OLDEST._replace(hlo_shardings=False))


def test_refining_updates_the_interface_and_the_vjp(command):
    types = "tensor<20x5xf32>,tensor<40xf32>"
    assert command(main, "refine", SYMBOLIC, "s.jaxexport", "--types", types) == (0, b"", "")
    wrapper = models.read("s.jaxexport").wrapper
    assert [aval.sizes for aval in wrapper.exports[1].inputs] == [(20, 5), (40,), (20, 5)]
    inputs, outputs = recorded("symbolic-0.12.1")
    assert_close(portable.interpret(portable.load("s.jaxexport"), inputs), outputs)
    assert portable.diff(SYMBOLIC, "s.jaxexport", inputs=inputs).results[:2] == [
        "on cpu, result 0: identical",
        "on tpu, result 0: identical",
    ]
    command(main, "refine", SYMBOLIC, "s.shlo", "--types", f"dense<1> : tensor<i32>,{types}")
    assert [call.platforms for call in models.read("s.shlo").wrapper.calls] == [("cpu",)] * 2
    assert portable.verify("s.shlo").ok


def test_a_constant_argument_leaves_the_pytree(command):
    types = "dense<1.0> : tensor<20xf32>,tensor<1xf32>,tensor<2x20xf32>,tensor<f32>"
    outcome = command(main, "refine", NESTED, "s.jaxexport", "--types", types)
    assert outcome == (0, b"", "") and len(models.read("s.jaxexport").members) == 3
    export = models.read("s.jaxexport").wrapper.exports[0]
    assert (str(export.in_tree), export.kept) == ("(({'gain': *}, *, *), {'scale': *})", [0, 1, 3])


def test_so_does_one_that_the_program_had_dropped(command):
    types = "tensor<20xf32>,tensor<1xf32>,tensor<2x20xf32>,dense<1.0> : tensor<3xf32>,tensor<f32>"
    outcome = command(main, "refine", NESTED, "s.jaxexport", "--types", types)
    assert outcome == (0, b"", "") and portable.verify("s.jaxexport").ok
    assert len(portable.inspect("s.jaxexport").interface.inputs) == 4


def test_passes_pickles_and_save_keep_the_model(tmp_path):
    module = portable.run_passes(portable.load(NESTED), "stablehlo-aggressive-simplification")
    portable.save(pickle.loads(pickle.dumps(module)), path := tmp_path / "m.jaxexport", "current")
    before, after = portable.inspect(NESTED), portable.inspect(path)
    assert (
        before.interface == after.interface and portable.diff(NESTED, path, run=True).same_results
    )
    assert before.programs[2].fingerprint != after.programs[2].fingerprint
    narrowing = "stablehlo-refine-arguments{types='tensor<i32>,tensor<20x?xf32>,tensor<40xf32>'}"
    portable.save(portable.run_passes(portable.load(SYMBOLIC), narrowing), path, "current")
    found = portable.inspect(path)
    assert [array.shape for array in found.interface.inputs] == [(20, "t"), (40,)]
    assert [program.name for program in found.programs] == ["main", "vjp"]
    constant = narrowing.replace("tensor<40xf32>", "dense<1.0> : tensor<40xf32>")
    assert "VJPs" in refusal(
        "unrepresentable", portable.run_passes, portable.load(SYMBOLIC), constant
    )


def with_new_vjp2():
    """Its last VJP needs 1.4.0."""
    module = portable.load(NESTED)
    text = portable.Module(module._model.programs[2]).to_text(generic=True)
    changed = portable.parse_module(text.replace("stablehlo.tanh", "stablehlo.tan"))._program
    model = module._model.with_programs([*module._model.programs[:2], changed])
    portable.save(portable.Module(model), output := io.BytesIO(), "1.4", format="jaxexport")
    return output.getvalue()


def test_a_vjp_that_is_too_new_is_refused_wherever_it_could_be_held():
    data = with_new_vjp2()
    refusal("too-new", converted, data, "jaxexport", "1.0")
    refusal("too-new", converted, data, "flatbuffer", "1.0")
    refusal("too-new", portable.serialize_portable_artifact, portable.load(data), "1.0")
    passes = "stablehlo-legalize-to-vhlo,vhlo-to-version{target=1.0.0}"
    with pytest.raises(portable.PortableError, match=r"gradient \(vjp2\)"):
        portable.run_passes(portable.load(data), passes)


def test_a_loaded_export_names_what_bytecode_leaves_behind():
    with pytest.warns(portable.PortableWarning, match="VJPs"):
        bare = portable.serialize_portable_artifact(
            portable.load(NESTED), "1.11", format="bytecode"
        )
    assert portable.inspect(bare).fingerprint == portable.inspect(NESTED).fingerprint


def test_a_field_of_a_later_jax_is_kept_whole_or_refused(monkeypatch):
    model = models.read(NESTED)
    later = copy.deepcopy(file.SCHEMA)
    later.kinds["Exported"]["note"] = "string"
    with monkeypatch.context() as patch:
        patch.setattr(file, "SCHEMA", later)
        patch.setattr(file, "_fields", lambda *a, f=file._fields: f(*a) | {"note": "from later"})
        data = rewrapped(model, model.wrapper)
    back = converted(converted(data, "flatbuffer"), "jaxexport", "1.11")
    table = flatbuffers.table.Table(back, struct.unpack_from("<I", back)[0])
    assert table.String(table.Pos + table.Offset(4 + 2 * 27)) == b"from later"
    assert portable.diff(back, NESTED).same and portable.inspect(back).target == "1.11.0"
    refusal("newer-artifact", models.read(data).wrapper.with_layout, OLDEST)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda e: e._replace(kept=[0, 1, 2, 9]), "not among its inputs"),
        (lambda e: e._replace(kept=[0, 1, 2]), "3 arguments"),
        (lambda e: e._replace(kept=[0, 1, 3, 4]), "float32[3]"),
        (lambda e: e._replace(inputs=e.inputs[1:]), "5 leaves"),
        (lambda e: e._replace(outputs=[e.outputs[0]._replace(dtype=3)]), "int32"),
        (lambda e: e._replace(platforms=["cpu", "tpu"]), "5 arguments"),
        (lambda e: e._replace(platforms=[]), "no platform"),
        (lambda e: e._replace(devices=0), "no device"),
    ],
)
def test_a_lying_wrapper_is_refused(change, words):
    model = models.read(NESTED)
    first, *vjps = model.wrapper.exports
    data = rewrapped(model, JaxExport([change(first), *vjps], model.wrapper.layout))
    assert words in refusal("damaged", portable.load, data)


def test_a_damaged_vjp_is_found_when_it_is_needed():
    data = bytearray(NESTED.read_bytes())
    start = data.index(models.read(NESTED).members[1].bytecode)
    data[start + 30 : start + 200] = bytes(170)
    module = portable.load(data)
    assert "(vjp)" in portable.verify(data).files[0].error.message
    refusal("damaged", portable.serialize_portable_artifact, module, "current")


def test_damage_ends_in_a_refusal_or_a_result():
    rng, refused = random.Random(0), 0
    small = models.read(DATA / "sharded-0.9.2.jaxexport").wrapper.pack()
    for _ in range(400):
        bad = bytearray(small)
        bad[rng.randrange(len(bad))] ^= 1 << rng.randrange(8)
        try:
            wrapper = models.jax_export.unpack(memoryview(bytes(bad)), None)
            wrapper.facts(), wrapper.pack(), wrapper.with_layout(OLDEST).with_layout(NEWEST)
        except portable.PortableError:
            refused += 1
    assert 50 < refused < 400
    assert "cut" in refusal("damaged", portable.load, NESTED.read_bytes()[:-3000])


def test_an_unreduced_output_may_have_one_more_axis_in_the_program():
    plain = Aval(("3",), dtypes.named("float32").jax)
    unreduced = plain._replace(named={"spec": {"unreduced": ["d"]}})
    types = [ir.TensorType(shape, ir.F32) for shape in ((3,), (4, 3), (4, 2))]
    assert [plain.describes(type) for type in types] == [True, False, False]
    assert [unreduced.describes(type) for type in types] == [True, True, False]
