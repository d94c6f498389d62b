"""`bind` and `refine` on whole models."""

import pickle

import numpy as np
import pytest

import portable
from portable.cli.main import main
from tests.models.support import DATA, NESTED, SYMBOLIC, assert_close, recorded
from tests.samples import MLP, refusal


def shapes(module):
    interface = portable.inspect(module).interface
    return [array.shape for array in (*interface.inputs, *interface.outputs)]


def run(module, name, arguments):
    model = module._model
    interface = model.interface_of(index := model.names.index(name))
    fed = interface.arguments(arguments, None, np.int32(1), None)
    return portable.interpret(portable.Module(model.programs[index]), fed)


def test_every_gradient_follows_a_bound_input():
    source, ((bias, gain, x, unused, scale), (y,)) = (
        portable.load(NESTED),
        recorded("nested-0.12.1"),
    )
    bound = portable.bind(source, {"gain": gain})
    whole, part = [bias, gain, x, unused, scale, y], [bias, x, unused, scale, y]
    first = run(source, "vjp", whole)
    assert_close(run(bound, "vjp", part), first[:1] + first[2:])
    second = run(source, "vjp2", [*whole, bias, 0 * gain, x, unused, scale])
    assert_close(run(bound, "vjp2", part + part[:-1]), second[:1] + second[2:])


def test_some_sizes_become_static_and_then_the_rest():
    inputs, outputs = recorded("symbolic-0.12.1")
    partly = portable.refine(portable.load(SYMBOLIC), sizes={"b": 20})
    assert shapes(partly) == [(20, "t"), (40,), (20, "t")]
    static = portable.refine(partly, sizes={"t": np.int64(5)})
    assert "?" not in static.to_text() and not portable.inspect(static).interface.constraints
    for module in (partly, static):
        assert_close(portable.interpret(module, inputs), outputs)
        assert [len(cotangent) for cotangent in run(module, "vjp", inputs + outputs)] == [20, 40]


def test_a_bound_array_fixes_its_sizes():
    (_, y), _ = recorded("symbolic-0.12.1")
    assert shapes(portable.bind(portable.load(SYMBOLIC), {"y": y})) == [(20, "t")] * 2
    refusal("shape-assertion", portable.bind, portable.load(SYMBOLIC), {"y": y[:39]})


@pytest.mark.parametrize(
    ("code", "sizes", "words"),
    [
        ("shape-assertion", {"b": 2}, "the model needs b >="),
        ("bad-option", {"batch": 2}, "x: float32[b, t]"),
        ("bad-option", {"b": 0}, "whole number"),
        ("bad-option", {"b": 2.0}, "whole number"),
        ("bad-option", [2], "dictionary"),
        ("bad-option", None, "--sizes"),
    ],
)
def test_bad_sizes_are_refused(code, sizes, words):
    assert words in refusal(code, portable.refine, portable.load(SYMBOLIC), sizes=sizes)


def test_the_command_takes_sizes_for_a_folder(command):
    assert command(main, "refine", DATA / "dense", "static", "--sizes", "b=2").status == 0
    assert shapes("static") == [(2, 3), (), (2, 4)]
    for bad in ("b", "b=2,b=3"):
        assert "--sizes" in command(main, "refine", SYMBOLIC, "s.shlo", "--sizes", bad).err
    assert "constraints    b >=" in command(main, "inspect", SYMBOLIC).out


def test_an_exported_is_a_whole_model_with_any_gradient_that_it_has():
    jax = pytest.importorskip("jax")

    def looping(x):
        return jax.lax.while_loop(lambda x: x < 9, lambda x: x * 2, x)

    for function, names in ((jax.numpy.sin, ["main", "vjp"]), (looping, ["main"])):
        exported = jax.export.export(jax.jit(function))(np.float32(1))
        found = portable.inspect(portable.serialize_portable_artifact(exported, "1.9"))
        assert [program.name for program in found.programs] == names and found.interface


def test_metadata_stays_through_load_changes_pickles_and_save():
    module = portable.load(portable.serialize_portable_artifact(MLP, "1.9", metadata={"run": 7}))
    module = pickle.loads(pickle.dumps(portable.run_passes(module, "cse")))
    assert portable.inspect(module).metadata == {"run": 7}
    assert portable.inspect(portable.serialize_portable_artifact(module, "1.0")).metadata == {
        "run": 7
    }
