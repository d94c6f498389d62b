import numpy as np
import pytest

import portable
from portable import models
from portable.models import branches, platforms
from tests.models.support import DATA, SYMBOLIC, assert_close, recorded

CHOOSING = """
func.func @main(%i: tensor<i32> {jax.global_constant = "_platform_index"}, %x: tensor<f32>) -> tensor<f32> {
  %y = call @choose(%i, %x) : (tensor<i32>, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @choose(%i: tensor<i32>, %x: tensor<f32>) -> tensor<f32> {
  %y = "stablehlo.case"(%i) ({
    %a = stablehlo.negate %x : tensor<f32>
    stablehlo.return %a : tensor<f32>
  }, {
    %b = func.call @only_tpu(%x) : (tensor<f32>) -> tensor<f32>
    stablehlo.return %b : tensor<f32>
  }, {
    %c = stablehlo.multiply %x, %x : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<i32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @only_tpu(%x: tensor<f32>) -> tensor<f32> {
  %y = stablehlo.add %x, %x : tensor<f32>
  return %y : tensor<f32>
}"""  # noqa: E501


@pytest.mark.parametrize(
    ("own", "new", "results"),
    [
        ("cuda tpu cpu", "cpu", [9]),
        ("cuda tpu cpu", "cpu cuda", [9, -3]),
        ("cuda tpu cpu", "tpu rocm cuda cpu", [6, 9, -3, 9]),
        ("metal tpu cuda", "rocm cpu", [9, -3]),
    ],
)
def test_each_platform_gets_its_own_branch_or_the_nearest(own, new, results):
    model = models.with_platforms(models.read(CHOOSING.encode()), new.split(), own.split())
    module, x = portable.Module(model), np.float32(3)
    calls = [[x]] if len(results) == 1 else [[np.int32(n), x] for n in range(len(results))]
    assert [portable.interpret(module, arguments)[0] for arguments in calls] == results
    assert ("only_tpu" in module.functions) == ("tpu" in new)
    for index, result in enumerate(results):
        live = {form.name for form in branches.live_forms(model.program.root, index)}
        assert ("stablehlo.negate" in live) == (result == -3)


def test_the_wrapper_and_the_gradient_follow_there_and_back():
    inputs, outputs = recorded("symbolic-0.12.1")
    model = models.read(SYMBOLIC)
    for listed in (["cpu"], ["cuda", "cpu"], ["cuda"]):
        model = models.with_platforms(model, listed)
        module = portable.load(portable.serialize_portable_artifact(portable.Module(model), "1.9"))
        assert [call.platforms for call in module._model.wrapper.calls] == [tuple(listed)] * 2
        assert len(module._model.programs) == 2
        assert_close(portable.interpret(module, inputs, platform=listed[0]), outputs)


@pytest.mark.parametrize("name", ["symbolic-0.12.1", "effects-0.12.1", "nested-0.12.1"])
def test_a_bare_program_for_one_platform_takes_just_the_caller_s_arguments(name):
    source, (inputs, outputs) = models.read(DATA / f"{name}.jaxexport"), recorded(name)
    model, _ = models.converted(source, "bytecode", platform="cpu")
    assert model.wrapper is models.BARE
    assert_close(portable.interpret(portable.Module(model), inputs), outputs)


def owners(form):
    return {"cuda"} if form.name == "stablehlo.negate" else set()


def test_a_bare_program_loses_its_index_only_where_a_library_shows_the_platform():
    program = models.read(CHOOSING.encode()).program
    assert platforms.without_index(program, "cpu", owners) is program
    narrowed = portable.Module(platforms.without_index(program, "cuda", owners))
    assert portable.interpret(narrowed, [np.float32(3)]) == [-3]


def test_platforms_that_would_share_a_library_call_get_one_each():
    source = models.read(CHOOSING.encode())
    model = models.with_platforms(source, ["cuda", "rocm"], ["cuda", "tpu", "metal"], owners)
    live = [set(filter(owners, branches.live_forms(model.program.root, n))) for n in (0, 1)]
    assert len(live[0]) == len(live[1]) == 1 and live[0] != live[1]
    assert portable.interpret(portable.Module(model), [np.int32(1), np.float32(3)]) == [-3]
