#loc2 = loc("v")
#loc3 = loc("inner")
#loc4 = loc("m.py":3:4 to 5:6)
#loc5 = loc("a")
#loc8 = loc(unknown)
#loc10 = loc(callsite(#loc3 at #loc4))
module {
  func.func @main(%arg0: tensor<4xf32> loc("v"), %arg1: tensor<f32> loc(callsite(#loc3 at #loc4))) {
    %c = stablehlo.constant dense<false> : tensor<i1> loc(#loc12)
    %0 = stablehlo.reduce(%arg0 init: %arg1) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32> loc(#loc7)
    %1 = stablehlo.reduce(%arg0 init: %arg1) across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
     reducer(%arg2: tensor<f32> loc("a"), %arg3: tensor<f32> loc(unknown))  {
      stablehlo.return %arg3 : tensor<f32> loc(#loc3)
    } loc(#loc2)
    return loc(#loc9)
  } loc(#loc1)
} loc(#loc)
#loc = loc("-":0:0)
#loc1 = loc("-":2:1)
#loc6 = loc("m.py":1:2 to :9)
#loc7 = loc("sum")
#loc9 = loc("-":8:3)
#loc11 = loc("b"(#loc6))
#loc12 = loc(fused<"tag">[#loc5, #loc11])
