import numpy as np
import pytest

import portable
from portable import models
from portable.models import messages
from portable.models.interface import Feed
from portable.models.saved_model import building
from portable.models.saved_model.building import Builder, Type
from tests.models.saved_model.support import add_program, save
from tests.models.support import DATA
from tests.samples import refusal

F32, F64, I32 = (Type(code, (400,)) for code in (1, 2, 3))
SUBTRACT = """func.func @main(%a: tensor<400xf32>, %b: tensor<400xf32>) -> tensor<400xf32> {
  %y = stablehlo.subtract %a, %b : tensor<400xf32>
  return %y : tensor<400xf32>
}"""
RAMP = np.arange(400, dtype="f4")


def constant(graph, type, **elements):
    tensor = messages.encode("Tensor", dtype=type.dtype, shape=type.shape, **elements)
    return graph.add("Const", [], [type], dtype=building.dtype(type), value={"tensor": tensor})[0]


@pytest.mark.parametrize(
    ("type", "elements", "expected"),
    [
        (F32, {"content": RAMP.tobytes()}, RAMP),
        (F32, {"floats": [0x40000000]}, 2),
        (F32, {}, 0),
        (I32, {"integers": [5, -1]}, [5] + [-1] * 399),
    ],
)
def test_constants_and_casts_go_into_the_program(tmp_path, type, elements, expected):
    graph = Builder()
    x = graph.placeholder("x", F64)
    operands = [graph.cast(x, 1), graph.cast(constant(graph, type, **elements), 1)]
    y = graph.cast(graph.unary("Identity", add_program(graph, SUBTRACT, operands, F32)), 3)
    with pytest.warns(portable.PortableWarning, match="signatures"):
        portable.convert(save(tmp_path / "m", graph, serving_default=(x, y)), tmp_path / "m.shlo")
    (result,) = portable.interpret(portable.load(tmp_path / "m.shlo"), [np.full(400, 1000.0)])
    assert result.dtype == np.int32 and (result == 1000 - np.asarray(expected)).all()


def before(graph, x):
    return add_program(graph, SUBTRACT, [x, graph.unary("Tanh", x)], F32)


def beside(graph, x):
    graph.add("Assert", [x], [])
    y = add_program(graph, SUBTRACT, [x, x], F32)
    graph.nodes[-1].inputs.append(b"^Assert")
    return y


def twice(graph, x):
    return add_program(graph, SUBTRACT, [x, add_program(graph, SUBTRACT, [x, x], F32)], F32)


def rounded(graph, x):
    return add_program(graph, SUBTRACT, [x, graph.cast(graph.cast(x, 3), 1)], F32)


def not_fed(graph, x):
    return add_program(graph, SUBTRACT, [x, graph.placeholder("other", F32)], F32)


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (before, "op Tanh"),
        (beside, "op Assert"),
        (twice, "second program"),
        (rounded, "op Cast"),
        (not_fed, "Placeholder"),
    ],
)
def test_what_else_the_graph_does_is_named(tmp_path, build, words):
    graph = Builder()
    x = graph.placeholder("x", F32)
    y = build(graph, x)
    model = models.read(save(tmp_path, graph, serving_default=(x, y)))
    assert words in refusal("unrepresentable", model.traced, 0)
    assert any(words in name for name in model.alone(model.names[0])[1])


def test_signatures_that_share_a_program_are_all_listed(tmp_path):
    graph = Builder()
    x = graph.placeholder("x", F32)
    y = add_program(graph, SUBTRACT, [x, x], F32)
    model = models.read(save(tmp_path, graph, serving_default=(x, y), again=(x, y)))
    assert model.names == ["serving_default"]
    assert list(model.signatures()) == ["serving_default", "again"]
    assert model.wrapper.beyond_interface() == ["the other signatures (again)"]


def test_the_gradient_of_jax2tf_is_a_vjp():
    model = models.read(DATA / "dense")
    forward, vjp = model.interface_of(0), model.interface_of(1)
    assert model.chain(0) == [0, 1] and list(vjp.results) == [2]
    assert vjp.feeds == [*forward.feeds, Feed("input", 1), Feed("input", 2)]
