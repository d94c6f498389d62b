"""Each verdict here is what TensorFlow 2.16.2 and 2.22.1 did with such a node."""

import pytest

import portable
from portable import ir, models
from portable.models.saved_model import building
from portable.models.saved_model.building import Builder, Type
from portable.targets.families.tensorflow import tokens
from tests.models.saved_model.support import save
from tests.samples import refusal

TOKEN, INDEX = "!stablehlo.token", "tensor<i32>"
FLOATS, TWO = Type(1, (4,)), ["CPU", "TPU"]
THREADED = {"has_token_input_output": {"boolean": True}}


def program(*leading, array="tensor<4xf32>", name="main", body=""):
    """Returns its tokens and its last argument."""
    arguments = {f"%a{position}": type for position, type in enumerate([*leading, array])}
    results = {value: type for value, type in arguments.items() if type != INDEX}
    taken, types = ", ".join(map(": ".join, arguments.items())), ", ".join(results.values())
    returned = f"return {', '.join(results)} : {types}"
    return f"func.func @{name}({taken}) -> ({types}) {{ {body} {returned} }}"


def model(folder, text, version=9, platforms=("CPU",), type=FLOATS, **attributes):
    graph = Builder()
    x = graph.placeholder("x", type)
    attributes |= {"module": {"string": text.encode()}, "version": {"integer": version}}
    attributes |= {"Tin": building.dtypes([type]), "Tout": building.dtypes([type])}
    (y,) = graph.add(
        "XlaCallModule", [x], [type], platforms=building.strings(platforms), **attributes
    )
    return save(folder / "model", graph, serving_default=(x, y))


def blockers(folder, target="tensorflow==2.22"):
    (file,) = portable.check(folder, target).files
    assert file.error is None
    return [blocker.name for blocker in file.blockers]


DYNAMIC = {"text": program(array="tensor<?xf32>"), "type": Type(1, (None,))}
CALL = "stablehlo.custom_call @tf.call_tf_function() {has_side_effect = true} : () -> ()\n"
SHARDY = f'sdy.mesh @mesh = <["d"=1]>\n{program()}'


@pytest.mark.parametrize(
    "node",
    [
        {"text": program()},
        {"text": program(), "version": 5, "platforms": []},
        {"text": program(INDEX, TOKEN, TOKEN), "platforms": TWO},
        {"text": program(TOKEN), "version": 8, **THREADED},
        {**DYNAMIC, "version": 7},
    ],
)
def test_a_node_that_runs_passes(tmp_path, node):
    assert blockers(model(tmp_path, **node)) == []


@pytest.mark.parametrize(
    ("node", "words"),
    [
        (DYNAMIC, "uses_shape_polymorphism"),
        ({"text": SHARDY, "version": 10}, "use_shardy_partitioner"),
        ({"text": program(), "platforms": []}, "upper case"),
        ({"text": program(), "platforms": ["cpu"]}, "upper case"),
        ({"text": program(name="f")}, "@main"),
        ({"text": program(TOKEN, INDEX), "platforms": TWO}, "tokens"),
        ({"text": program(TOKEN), "version": 8}, "tokens"),
        ({"text": program(), "version": 8, **THREADED}, "tokens"),
        ({"text": program(TOKEN, INDEX), "version": 8, "platforms": TWO, **THREADED}, "tokens"),
        ({"text": program(INDEX, TOKEN), "version": 8, "platforms": TWO, **THREADED}, "tokens"),
        ({"text": program(), "type": Type(3, (4,))}, "types"),
        ({"text": program(), "type": Type(1, (5,))}, "shapes"),
        ({"text": program(array="tensor<4xi4>"), "type": Type(29, (4,))}, "int4"),
        ({"text": program(body=CALL)}, "function_list"),
        ({"text": program(), "dim_args_spec": building.strings(["0.0"])}, "dim_args_spec"),
    ],
)
def test_a_node_that_fails_is_a_blocker(tmp_path, node, words):
    assert any(words in name for name in blockers(model(tmp_path, **node)))


@pytest.mark.parametrize("node", [DYNAMIC, {"text": SHARDY}])
def test_convert_asks_for_refinement_and_for_shardy(tmp_path, node):
    portable.convert(model(tmp_path, **node), tmp_path / "out", "tensorflow==2.22")
    assert blockers(tmp_path / "out") == []


def test_an_old_convention_has_one_token_and_then_one_platform(tmp_path):
    folder = model(tmp_path, program(TOKEN, TOKEN))
    portable.convert(folder, tmp_path / "old", "tensorflow>=2.15")
    assert blockers(tmp_path / "old", "tensorflow>=2.15") == []
    folder = model(tmp_path, program(INDEX, TOKEN), platforms=TWO)
    arguments = folder, tmp_path / "refused", "tensorflow>=2.15"
    assert "--platform" in refusal("unrepresentable", portable.convert, *arguments)


@pytest.mark.parametrize("count", [0, 1, 2])
def test_effects_share_one_token(count):
    made = tokens.with_one_token(portable.parse_module(program(*[TOKEN] * count))._program)
    types = [ir.TOKEN, ir.TensorType((4,), ir.F32)]
    assert models.signature_of(made) is ir.FunctionType(types, types)
    assert tokens.with_one_token(made) is made
