// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// in:  [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]]
// out: [[0.0, 0.0], [0.0, 0.0]]
func.func @dot(%arg0: tensor<2x3xf32>, %arg1: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.dot %arg0, %arg1 : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// in:  [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]]
// out: [[0.0, 0.0], [0.0, 0.0]]
func.func @dot_precision(%arg0: tensor<2x3xf32>, %arg1: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.dot %arg0, %arg1, precision = [HIGH, HIGHEST] : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// in:  [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]]
// out: [[0.0, 0.0], [0.0, 0.0]]
func.func @dot_general(%arg0: tensor<2x3xf32>, %arg1: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// in:  [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]]
// out: [0.0, 0.0]
func.func @dot_general_batching(%arg0: tensor<2x3xf32>, %arg1: tensor<3x2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, batching_dims = [0] x [1], contracting_dims = [1] x [0], precision = [HIGHEST, DEFAULT] : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// in:  [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]]
// out: [[0.0, 0.0], [0.0, 0.0]]
func.func @dot_general_algorithm(%arg0: tensor<2x3xf32>, %arg1: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = f32, rhs_precision_type = f32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// in:  [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]]
// out: [[0.0, 0.0], [0.0, 0.0]]
func.func @dot_general_tf32(%arg0: tensor<2x3xf32>, %arg1: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// in:  [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]]
// out: [[0.0, 0.0], [0.0, 0.0]]
func.func @dot_general_fp8(%arg0: tensor<2x3xf32>, %arg1: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = f8E5M2, rhs_precision_type = f8E5M2, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = true> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// in:  [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]]
// out: [[0.0, 0.0], [0.0, 0.0]]
func.func @dot_general_fp8_in_three(%arg0: tensor<2x3xf32>, %arg1: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = f8E4M3FN, rhs_precision_type = f8E4M3FN, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// in:  [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]]
// out: [[0.0, 0.0], [0.0, 0.0]]
func.func @einsum(%arg0: tensor<2x3xf32>, %arg1: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.einsum %arg0, %arg1, config = "ij,jk->ik" : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// out: [4.0, 1.0]
func.func @unary_einsum(%arg0: tensor<2x3xf32>) -> tensor<2xf32> {
  %0 = stablehlo.unary_einsum %arg0, config = "ij->i" : (tensor<2x3xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// in:  [[1.0, 2.0, -3.0, 4.0]]
// in:  [[1.0], [0.5], [2.0], [-1.0]]
// in:  [[2.0, 0.25]]
// in:  [[4.0], [512.0]]
// out: [[-1264.0]]
func.func @dot_general_block_scaled(%arg0: tensor<1x4xf8E4M3FN>, %arg1: tensor<4x1xf8E4M3FN>, %arg2: tensor<1x2xf8E8M0FNU>, %arg3: tensor<2x1xf8E8M0FNU>) -> tensor<1x1xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2, %arg3], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2>, rhs = <scale_idx = 3>>} : (tensor<1x4xf8E4M3FN>, tensor<4x1xf8E4M3FN>, tensor<1x2xf8E8M0FNU>, tensor<2x1xf8E8M0FNU>) -> tensor<1x1xf32>
  return %0 : tensor<1x1xf32>
}

// -----

// in:  [1, 2, 3, 4, 5, 6, 7, 8]
// in:  [1, 1, 1, 1, 1, 1, 1, -1]
// in:  [0.5, 100.0, 7.0]
// in:  [1, -2, 7]
// out: 1005.0
func.func @dot_general_strided_blocks(%arg0: tensor<8xi8>, %arg1: tensor<8xi8>, %arg2: tensor<3xf32>, %arg3: tensor<3xi8>) -> tensor<f32> {
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2, %arg3], contracting_dims = [0] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2, zero_idx = 3, strides = [4], steps = [2], block_sizes = [4]>>} : (tensor<8xi8>, tensor<8xi8>, tensor<3xf32>, tensor<3xi8>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// in:  [7.0, 9.0]
// in:  [1.0, 2.0, 3.0, 4.0]
// in:  [0, 2]
// in:  [0, 1, 1, 0]
// out: 34.0
func.func @dot_general_sparse(%arg0: tensor<2xf32>, %arg1: tensor<4xf32>, %arg2: tensor<2xi8>, %arg3: tensor<4xi32>) -> tensor<f32> {
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2, %arg3], contracting_dims = [0] x [0] {sparsity_config = #stablehlo.sparsity_config<lhs = <num_non_zero = 1, block_size = 4, dimension = 0, stride = 2, idx = 2>, rhs = <num_non_zero = 1, block_size = 2, dimension = 0, stride = 1, idx = 3>>} : (tensor<2xf32>, tensor<4xf32>, tensor<2xi8>, tensor<4xi32>) -> tensor<f32>
  return %0 : tensor<f32>
}
