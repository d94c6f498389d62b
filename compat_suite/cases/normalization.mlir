// in:  [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]]
// in:  [1.5, 2.0]
// in:  [0.5, -1.0]
// in:  [0.25, 1.0]
// in:  [4.0, 3.0]
// out: [[0.31536275, -2.1313708], [0.31536275, -2.1313708], [0.31536275, -2.1313708]]
func.func @batch_norm_inference(%arg0: tensor<3x2xf32>, %arg1: tensor<2xf32>, %arg2: tensor<2xf32>, %arg3: tensor<2xf32>, %arg4: tensor<2xf32>) -> tensor<3x2xf32> {
  %0 = "stablehlo.batch_norm_inference"(%arg0, %arg1, %arg2, %arg3, %arg4) <{epsilon = 1.250000e-01 : f32, feature_index = 1 : i64}> : (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// -----

// in:  [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]]
// in:  [1.5, 2.0]
// in:  [0.5, -1.0]
// out: [[0.5, -1.0], [0.5, -1.0], [0.5, -1.0]]
// out: [0.0, 0.0]
// out: [0.0, 0.0]
func.func @batch_norm_training(%arg0: tensor<3x2xf32>, %arg1: tensor<2xf32>, %arg2: tensor<2xf32>) -> (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %output, %batch_mean, %batch_var = "stablehlo.batch_norm_training"(%arg0, %arg1, %arg2) <{epsilon = 1.250000e-01 : f32, feature_index = 1 : i64}> : (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>)
  return %output, %batch_mean, %batch_var : tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>
}

// -----

// in:  [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]]
// in:  [1.5, 2.0]
// in:  [0.25, 1.0]
// in:  [4.0, 3.0]
// in:  [[-2.0, 5.0], [1.0, -3.0], [4.0, 0.0]]
// out: [[-2.2268372, 4.6612477], [-0.011190136, -4.3897185], [2.2044566, -0.99560624]]
// out: [-0.36927447, -1.1313708]
// out: [3.0, 2.0]
func.func @batch_norm_grad(%arg0: tensor<3x2xf32>, %arg1: tensor<2xf32>, %arg2: tensor<2xf32>, %arg3: tensor<2xf32>, %arg4: tensor<3x2xf32>) -> (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %grad_operand, %grad_scale, %grad_offset = "stablehlo.batch_norm_grad"(%arg0, %arg1, %arg2, %arg3, %arg4) <{epsilon = 1.250000e-01 : f32, feature_index = 1 : i64}> : (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<3x2xf32>) -> (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>)
  return %grad_operand, %grad_scale, %grad_offset : tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>
}
