import numpy as np

import portable
from portable.ir.arrays import to_array
from portable.passes.lifting import lifted

SOURCE = """
func.func @main(%x: tensor<i32>) -> tensor<i32> {
  %limit = stablehlo.constant dense<100> : tensor<i32>
  %y = stablehlo.while(%i = %x) : tensor<i32> cond {
    %go = stablehlo.compare LT, %i, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %next = func.call @step(%i) : (tensor<i32>) -> tensor<i32>
    stablehlo.return %next : tensor<i32>
  }
  %z = stablehlo.composite "my.op" %y {decomposition = @fixed} : (tensor<i32>) -> tensor<i32>
  return %z : tensor<i32>
}
func.func private @step(%x: tensor<i32> {mhlo.layout_mode = "default"}) -> tensor<i32> {
  %c = stablehlo.constant dense<7> : tensor<i32>
  %y = stablehlo.add %x, %c : tensor<i32>
  return %y : tensor<i32>
}
func.func private @fixed(%x: tensor<i32>) -> tensor<i32> {
  %c = stablehlo.constant dense<2> : tensor<i32>
  %y = stablehlo.multiply %x, %c : tensor<i32>
  return %y : tensor<i32>
}"""


def test_constants_come_from_called_functions_but_not_from_a_composite():
    program, constants = lifted(portable.parse_module(SOURCE)._program, lambda value: True)
    arrays = list(map(to_array, constants))
    assert arrays == [100, 7]
    assert portable.interpret(portable.Module(program), [np.int32(0), *arrays]) == [210]
