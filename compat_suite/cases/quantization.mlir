// in:  [-2.4, 0.7, 1.0, 100.0]
// out: [-2.5, 0.5, 1.0, 65.0]
func.func @uniform_quantize(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.uniform_quantize %arg0 : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>>
  %1 = stablehlo.uniform_dequantize %0 : (tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----

// in:  [-40.0, 0.7, 1.0, 100.0]
// out: [-31.75, 0.75, 1.0, 18.0]
func.func @quantized_narrow_range(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.uniform_quantize %arg0 : (tensor<4xf32>) -> tensor<4x!quant.uniform<u8<1:200>:f32, 2.500000e-01:128>>
  %1 = stablehlo.uniform_dequantize %0 : (tensor<4x!quant.uniform<u8<1:200>:f32, 2.500000e-01:128>>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----

// in:  [[1.2, 1.2], [-2.9, 6.9]]
// out: [[1.0, 2.0], [-3.0, 6.0]]
func.func @quantized_per_axis(%arg0: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.uniform_quantize %arg0 : (tensor<2x2xf32>) -> tensor<2x2x!quant.uniform<i8:f32:1, {5.000000e-01:1,2.000000e+00:-2}>>
  %1 = stablehlo.uniform_dequantize %0 : (tensor<2x2x!quant.uniform<i8:f32:1, {5.000000e-01:1,2.000000e+00:-2}>>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// -----

// in:  [-2.5, 0.5, 1.0, 3.0]
// out: [-2.5, 1.5, 3.0, 7.0]
func.func @quantized_add(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.uniform_quantize %arg0 : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>>
  %cst = stablehlo.constant() <{value = dense<[-3, -1, 1, 5]> : tensor<4xi8>}> : () -> tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>>
  %1 = stablehlo.add %0, %cst : tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>>
  %2 = stablehlo.uniform_dequantize %1 : (tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----

// To MLIR, ui8 and u8 are different storage types.
func.func @quantized_unsigned_storage(%arg0: tensor<4x!quant.uniform<ui8:f32, 0.5:3>>) -> tensor<4xf32> {
  %0 = stablehlo.uniform_dequantize %arg0 : (tensor<4x!quant.uniform<ui8:f32, 0.5:3>>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
