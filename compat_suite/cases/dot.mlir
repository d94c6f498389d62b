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
