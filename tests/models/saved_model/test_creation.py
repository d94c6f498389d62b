import pickle

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import portable
from portable import models
from portable.models.saved_model import graphs
from tests.models.saved_model.support import graph_of
from tests.models.support import DATA, assert_close, recorded
from tests.samples import refusal

pytestmark = pytest.mark.filterwarnings("ignore::portable.PortableWarning")
W = np.random.default_rng(0).standard_normal((3, 100), "f4")
X, COUNT = np.ones((4, 3), "f4"), np.int32([1, 2, 3, 4])


def layer(x, count):
    return {"y": jnp.tanh(x @ W) * count[:, None], "twice": jnp.tile(count, 2)}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    (b,) = jax.export.symbolic_shape("b", constraints=["b >= 2"])
    types = jax.ShapeDtypeStruct((b, 3), "f4"), jax.ShapeDtypeStruct((b,), "i4")
    exported = jax.export.export(jax.jit(layer), platforms=["cpu", "cuda"])(*types)
    folder = tmp_path_factory.mktemp("served") / "1"
    portable.convert(bytes(exported.serialize(vjp_order=1)), folder, format="savedmodel")
    return folder


def test_the_interface_is_kept(served):
    model = models.read(served)
    model.verify()
    interface = model.interface_of()
    assert [str(leaf) for leaf in (*interface.inputs, *interface.outputs)] == [
        "x: float32[b, 3]",
        "count: int32[b]",
        "twice: int32[2*b]",
        "y: float32[b, 100]",
    ]
    assert interface.platforms == ("cpu", "cuda") and list(interface.constraints) == ["b >= 2"]
    found = portable.interpret(portable.load(served), [X, COUNT])
    assert_close(found, jax.tree.leaves(layer(X, COUNT)))


def test_a_constant_is_one_variable_for_the_function_and_its_gradient(served):
    (read,) = models.read(served).wrapper.tensors().values()
    assert read().data == W.tobytes()
    assert W.tobytes()[:64] not in (served / "saved_model.pb").read_bytes()


def test_the_gradient_comes_back(served, tmp_path):
    portable.convert(served, path := tmp_path / "back.jaxexport", "1.12")
    back = jax.export.deserialize(bytearray(path.read_bytes()))
    found = jax.grad(lambda x: back.call(x=x, count=COUNT)["y"].sum())(X)
    assert_close([found], [jax.grad(lambda x: layer(x, COUNT)["y"].sum())(X)])


def test_both_loaders_are_told_of_the_gradient(served):
    graph = graph_of(served)
    assert graph.gradient_of_function == {b"stablehlo_forward": b"stablehlo_backward"}
    (label,) = graph.gradient_of_label
    labelled = graph.functions[b"stablehlo_serve"].nodes[b"IdentityN"]
    assert graphs.value(labelled, "_gradient_op_type").string == label
    objects = graphs.parse("ObjectGraph", graph.meta.objects)
    for entry in objects.functions:
        own = entry.function.arguments.tuple.items
        count = sum(item.HasField("tensor") for item in own[0].tuple.items)
        count += len(own[1].dictionary.items) + len(entry.function.captures)
        assert count == len(graph.functions[entry.name].arguments)


def test_binding_keeps_the_variables_also_in_a_pickle(served, tmp_path):
    bound = pickle.loads(pickle.dumps(portable.bind(portable.load(served), {"count": COUNT})))
    portable.save(bound, tmp_path / "bound", "1.12", format="savedmodel")
    model = models.read(tmp_path / "bound")
    assert [str(leaf) for leaf in model.interface.inputs] == ["x: float32[4, 3]"]
    assert model.wrapper.tensors().keys() == models.read(served).wrapper.tensors().keys()
    assert model.chain(0) == [0, 1]
    found = portable.interpret(portable.Module(model), [X])
    assert_close(found, jax.tree.leaves(layer(X, COUNT)))


def test_the_weights_of_torch_keep_their_names_and_run_anywhere(tmp_path):
    portable.convert(DATA / "linear", tmp_path / "m", format="savedmodel")
    model = models.read(tmp_path / "m")
    assert "data/linear.bias/.ATTRIBUTES/VARIABLE_VALUE" in model.wrapper.tensors()
    assert not model.wrapper.calls[0].checks_platform
    inputs, outputs = recorded("linear")
    assert_close(portable.interpret(portable.Module(model), inputs), outputs)


def identity(element):
    type = f"tensor<2x{element}>"
    return f"func.func @main(%x: {type}) -> {type} {{ return %x : {type} }}".encode()


def test_a_program_without_weights_is_one_file(tmp_path):
    names = {"input_names": ["a b/é"], "output_names": ["y:0"]}
    portable.convert(identity("bf16"), tmp_path / "m", format="savedmodel", **names)
    assert [path.name for path in (tmp_path / "m").iterdir()] == ["saved_model.pb"]
    interface = models.read(tmp_path / "m").interface
    assert [leaf.name for leaf in (*interface.inputs, *interface.outputs)] == ["a b/é", "y:0"]
    assert list(graph_of(tmp_path / "m").outer.nodes) == [
        b"serving_default_a_b/_",
        b"XlaCallModule",
        b"Identity",
    ]


@pytest.mark.parametrize(("element", "name"), [("i4", "int4"), ("f8E4M3FNUZ", "float8_e4m3fnuz")])
def test_a_type_that_tensorflow_cannot_pass_is_refused(tmp_path, element, name):
    arguments = identity(element), tmp_path / "m"
    assert name in refusal("unrepresentable", portable.convert, *arguments, format="savedmodel")


def test_refining_settles_the_constraints(served):
    static = portable.refine(portable.load(served), sizes={"b": 4})._model
    assert [leaf.shape for leaf in static.interface.outputs] == [(8,), (4, 100)]
    assert not static.interface.constraints
