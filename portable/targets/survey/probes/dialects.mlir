// dialect:arith gives=%x
%0 = arith.constant dense<0.0> : !V
%1 = stablehlo.add %x, %0 : !V
return %1 : !V
// dialect:chlo alone symbolic
%0 = chlo.erf %x : !V -> !V
%1:2 = chlo.top_k(%y, k = 2) : !V -> (tensor<2xf32>, tensor<2xi32>)
%2 = chlo.broadcast_add %x, %s : (!V, !S) -> !V
return %0, %1#0, %2 : !V, tensor<2xf32>, !V
// dialect:mhlo gives=%u
%0 = "mhlo.abs"(%u) : (!V) -> !V
return %0 : !V
// dialect:shape symbolic gives=%x
%0 = "shape.shape_of"(%x) : (!V) -> tensor<1xindex>
%1 = stablehlo.dynamic_broadcast_in_dim %x, %0, dims = [0] : (!V, tensor<1xindex>) -> !V
return %1 : !V
// dialect:tensor gives=%s
%0 = "tensor.extract"(%s) : (!S) -> f32
%1 = "tensor.from_elements"(%0) : (f32) -> !S
return %1 : !S
// dialect:other gives=%x
%0 = "house.op"(%x) : (!V) -> !V
return %0 : !V
// type:quantized alone
%0 = stablehlo.uniform_quantize %x : (!V) -> tensor<4x!quant.uniform<i8:f32, 0.25:-3>>
%1 = stablehlo.add %0, %0 : tensor<4x!quant.uniform<i8:f32, 0.25:-3>>
%2 = stablehlo.uniform_dequantize %1 : (tensor<4x!quant.uniform<i8:f32, 0.25:-3>>) -> !V
return %2 : !V
// type:quantized alone
%0 = stablehlo.uniform_quantize %x : (!V) -> tensor<4x!quant.uniform<u8<126:135>:f32, 0.25:128>>
%1 = stablehlo.uniform_dequantize %0 : (tensor<4x!quant.uniform<u8<126:135>:f32, 0.25:128>>) -> !V
return %1 : !V
// type:quantized+per_axis alone
%0 = stablehlo.uniform_quantize %m : (!M) -> tensor<4x3x!quant.uniform<i8:f32:1, {0.5:1, 0.25:-2, 0.125}>>
%1 = stablehlo.uniform_dequantize %0 : (tensor<4x3x!quant.uniform<i8:f32:1, {0.5:1, 0.25:-2, 0.125}>>) -> !M
return %1 : !M
