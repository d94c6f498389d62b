import numpy as np
import pytest

import portable
from portable.api import calling
from portable.api.made_up import STYLES, MadeUp, finite_run
from tests.models.support import SYMBOLIC
from tests.samples import refusal


def way(source):
    return calling.ways_of(portable.parse_module(source)._model)[0]


def taking(*types):
    arguments = ", ".join(f"%a{n}: {type}" for n, type in enumerate(types))
    return way(f"func.func @main({arguments}) {{ return }}")


def all_inputs(way, seed=0):
    made_up = MadeUp([way], seed)
    return [made_up.inputs(number) for number in range(len(STYLES))]


def test_inputs_of_every_type_fit_and_follow_the_seed():
    elements = [
        "bf16",
        "f8E8M0FNU",
        "i2",
        "ui64",
        "i1",
        "complex<f32>",
        "!quant.uniform<i8:f32,2.0>",
    ]
    types = [f"tensor<{shape}{element}>" for element in elements for shape in ("", "0x", "?x3x")]
    taken = taking(*types, "!stablehlo.token")
    first, again, other = (all_inputs(taken, seed) for seed in (1, 1, 2))
    assert all(map(taken.takes, first))
    assert str(first) == str(again) != str(other)
    refusal("bad-option", MadeUp, [taken], -1)
    refusal("bad-arguments", all_inputs, taking("tensor<*xf32>"))


def test_indices_span_their_table_also_through_a_call():
    (ids, other), *_ = all_inputs(
        way("""
        func.func @main(%ids: tensor<500xi32>, %other: tensor<500xi32>) -> tensor<500xf32> {
          %y = call @take(%ids) : (tensor<500xi32>) -> tensor<500xf32>
          return %y : tensor<500xf32>
        }
        func.func private @take(%ids: tensor<500xi32>) -> tensor<500xf32> {
          %t = stablehlo.iota dim = 0 : tensor<30000xf32>
          %i = stablehlo.reshape %ids : (tensor<500xi32>) -> tensor<500x1xi32>
          %y = "stablehlo.gather"(%t, %i) {slice_sizes = array<i64: 1>,
            dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0],
              start_index_map = [0], index_vector_dim = 1>}
            : (tensor<30000xf32>, tensor<500x1xi32>) -> tensor<500xf32>
          return %y : tensor<500xf32>
        }""")
    )
    assert 0 <= ids.min() < 1000 and 29000 < ids.max() < 30000 and other.max() < 8


@pytest.mark.parametrize("seed", range(3))
def test_masks_are_not_off_and_scalars_take_every_branch(seed):
    sets = all_inputs(taking("tensor<50x2xi1>", "tensor<i1>", "tensor<i32>"), seed)
    masks, flags, cases = zip(*sets)
    assert masks[0].any(axis=1).all() and not masks[0].all()
    assert set(map(bool, flags)) == {False, True} and set(map(int, cases)) == set(range(8))


def test_sizes_go_beyond_the_smallest_that_the_constraints_allow():
    symbolic = calling.ways_of(portable.load(SYMBOLIC)._model)[0]
    assert len({x.shape for x, _ in all_inputs(symbolic)}) > 2


@pytest.mark.parametrize(
    "line",
    ["stablehlo.log %x", "stablehlo.log %shifted", "stablehlo.cholesky %x, lower = true"],
)
def test_a_seed_gives_finite_results(line):
    source = f"""func.func @main(%x: tensor<6x6xf32>) -> tensor<6x6xf32> {{
      %nine = stablehlo.constant dense<9.0> : tensor<6x6xf32>
      %shifted = stablehlo.subtract %x, %nine : tensor<6x6xf32>
      %y = {line} : tensor<6x6xf32>
      return %y : tensor<6x6xf32> }}"""
    inputs, (result,) = finite_run(way(source), 0)
    assert np.isfinite(result).all()
    assert np.array_equal(portable.interpret(source, inputs)[0], result)
