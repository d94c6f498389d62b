"""Shardy's ops and the custom calls that place tensors."""

import numpy as np
import pytest

from tests.interpreter.support import one_op, refusal, run

pytestmark = pytest.mark.filterwarnings("error")

MATRIX = "tensor<2x4xi32>"
X = np.arange(8, dtype=np.int32).reshape(2, 4)


def test_annotations_mean_nothing_on_one_device():
    op = "stablehlo.custom_call @Sharding(%a)"
    assert run(one_op(op, [MATRIX], [MATRIX]), X)[0].tolist() == X.tolist()
    refusal("run-failed", one_op(op, [MATRIX], ["tensor<f32>"]), X)


@pytest.mark.parametrize(
    ("device_ids", "ids"),
    [
        ("", [[0, 0, 1, 1], [2, 2, 3, 3]]),
        (", device_ids=[3, 1, 0, 2]", [[3, 3, 1, 1], [0, 0, 2, 2]]),
    ],
)
def test_nested_manual_computations_give_each_device_its_block(device_ids, ids):
    source = """
    sdy.mesh @m = <["x"=2, "y"=2]IDS>
    func.func @main(%a: tensor<2x4xi32>) -> tensor<2x4xi32> {
      %0 = sdy.sharding_constraint %a <@m, [{"x"}, {}]> : tensor<2x4xi32>
      %1 = sdy.manual_computation(%0) in_shardings=[<@m, [{"x"}, {}]>]
          out_shardings=[<@m, [{"x"}, {}]>] manual_axes={"x"} (%row: tensor<1x4xi32>) {
        %2 = sdy.manual_computation(%row) in_shardings=[<@m, [{}, {"y"}]>]
            out_shardings=[<@m, [{}, {"y"}]>] manual_axes={"y"} (%block: tensor<1x2xi32>) {
          %id = stablehlo.partition_id : tensor<ui32>
          %3 = stablehlo.convert %id : (tensor<ui32>) -> tensor<i32>
          %4 = stablehlo.broadcast_in_dim %3, dims = [] : (tensor<i32>) -> tensor<1x2xi32>
          %5 = stablehlo.add %block, %4 : tensor<1x2xi32>
          sdy.return %5 : tensor<1x2xi32>
        } : (tensor<1x4xi32>) -> tensor<1x4xi32>
        sdy.return %2 : tensor<1x4xi32>
      } : (tensor<2x4xi32>) -> tensor<2x4xi32>
      return %1 : tensor<2x4xi32>
    }""".replace("IDS", device_ids)
    assert (run(source, X)[0] - X).tolist() == ids


def test_collectives_span_the_devices_of_the_mesh():
    source = """
    sdy.mesh @m = <["x"=2, "y"=2]>
      {stablehlo.mesh = {axes = [{name = "x", size = 2}, {name = "y", size = 2}]}}
    func.func @main(%a: tensor<2x4xi32>) -> tensor<1x4xi32> {
      %0 = sdy.manual_computation(%a) in_shardings=[<@m, [{"x"}, {"y"}]>]
          out_shardings=[<@m, [{}, {"y"}]>] manual_axes={"x", "y"} (%block: tensor<1x2xi32>) {
        %1 = "stablehlo.all_reduce"(%block) ({ ^bb0(%l: tensor<i32>, %r: tensor<i32>):
          %2 = stablehlo.add %l, %r : tensor<i32>
          stablehlo.return %2 : tensor<i32>
        }) {channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, use_global_device_ids,
            replica_groups = #stablehlo.replica_group_mesh_axes<mesh = @m,
              axes = [#stablehlo.axis_ref<name = "x">]>
        } : (tensor<1x2xi32>) -> tensor<1x2xi32>
        sdy.return %1 : tensor<1x2xi32>
      } : (tensor<2x4xi32>) -> tensor<1x4xi32>
      return %0 : tensor<1x4xi32>
    }"""
    assert run(source, X)[0].tolist() == [X.sum(0).tolist()]
