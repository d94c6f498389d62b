#loc2 = loc("v")
#loc3 = loc("inner")
#loc4 = loc("m.py":3:4 to 5:6)
#loc5 = loc("a")
#loc7 = loc("sum")
#loc8 = loc(unknown)
#loc10 = loc(callsite(#loc3 at #loc4))
"builtin.module"() ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<f32>) -> (), sym_name = "main"}> ({
  ^bb0(%arg0: tensor<4xf32> loc("v"), %arg1: tensor<f32> loc(callsite(#loc3 at #loc4))):
    %0 = "stablehlo.constant"() <{value = dense<false> : tensor<i1>}> : () -> tensor<i1> loc(#loc12)
    %1 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 0>}> ({
    ^bb0(%arg4: tensor<f32> loc("sum"), %arg5: tensor<f32> loc("sum")):
      %3 = "stablehlo.add"(%arg4, %arg5) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc7)
      "stablehlo.return"(%3) : (tensor<f32>) -> () loc(#loc7)
    }) : (tensor<4xf32>, tensor<f32>) -> tensor<f32> loc(#loc7)
    %2 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 0>}> ({
    ^bb0(%arg2: tensor<f32> loc("a"), %arg3: tensor<f32> loc(unknown)):
      "stablehlo.return"(%arg3) : (tensor<f32>) -> () loc(#loc3)
    }) : (tensor<4xf32>, tensor<f32>) -> tensor<f32> loc(#loc2)
    "func.return"() : () -> () loc(#loc9)
  }) : () -> () loc(#loc1)
}) : () -> () loc(#loc)
#loc = loc("-":0:0)
#loc1 = loc("-":2:1)
#loc6 = loc("m.py":1:2 to :9)
#loc9 = loc("-":8:3)
#loc11 = loc("b"(#loc6))
#loc12 = loc(fused<"tag">[#loc5, #loc11])
