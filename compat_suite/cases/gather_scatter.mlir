// in:  [[-2.0, 5.0, 1.0, -3.0], [4.0, 0.0, -4.0, 3.0], [-1.0, -5.0, 2.0, -2.0]]
// in:  [[2, 1], [0, 3]]
// out: [[-5.0, 2.0], [1.0, -3.0]]
func.func @gather(%arg0: tensor<3x4xf32>, %arg1: tensor<2x2xi32>) -> tensor<2x2xf32> {
  %0 = "stablehlo.gather"(%arg0, %arg1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2>}> : (tensor<3x4xf32>, tensor<2x2xi32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0, -3.0], [4.0, 0.0, -4.0, 3.0], [-1.0, -5.0, 2.0, -2.0]]
// in:  [[0, 1], [2, 0]]
// out: [[5.0, 1.0], [-1.0, -5.0]]
func.func @gather_sorted(%arg0: tensor<3x4xf32>, %arg1: tensor<2x2xi32>) -> tensor<2x2xf32> {
  %0 = "stablehlo.gather"(%arg0, %arg1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 1>, indices_are_sorted = true, slice_sizes = array<i64: 1, 2>}> : (tensor<3x4xf32>, tensor<2x2xi32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0, -3.0], [4.0, 0.0, -4.0, 3.0], [-1.0, -5.0, 2.0, -2.0]]
// in:  [[[3], [0], [1]], [[2], [2], [0]]]
// out: [[-3.0, 4.0, -5.0], [1.0, -4.0, -1.0]]
func.func @gather_batching(%arg0: tensor<3x4xf32>, %arg1: tensor<2x3x1xi32>) -> tensor<2x3xf32> {
  %0 = "stablehlo.gather"(%arg0, %arg1) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [1], start_index_map = [1], index_vector_dim = 2>, slice_sizes = array<i64: 1, 1>}> : (tensor<3x4xf32>, tensor<2x3x1xi32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0, -3.0], [4.0, 0.0, -4.0, 3.0], [-1.0, -5.0, 2.0, -2.0]]
// in:  [[2, 1], [0, 3]]
// out: [[-5.0, 2.0], [1.0, -3.0]]
func.func @dynamic_gather(%arg0: tensor<3x4xf32>, %arg1: tensor<2x2xi32>) -> tensor<2x2xf32> {
  %c = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %0 = "stablehlo.dynamic_gather"(%arg0, %arg1, %c) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 1>}> : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2xi32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0, -3.0], [4.0, 0.0, -4.0, 3.0], [-1.0, -5.0, 2.0, -2.0]]
// in:  [[0, 1], [2, 0]]
// out: [[5.0, 1.0], [-1.0, -5.0]]
func.func @dynamic_gather_sorted(%arg0: tensor<3x4xf32>, %arg1: tensor<2x2xi32>) -> tensor<2x2xf32> {
  %c = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %0 = "stablehlo.dynamic_gather"(%arg0, %arg1, %c) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 1>, indices_are_sorted = true}> : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2xi32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0, -3.0], [4.0, 0.0, -4.0, 3.0], [-1.0, -5.0, 2.0, -2.0]]
// in:  [[[3], [0], [1]], [[2], [2], [0]]]
// out: [[-3.0, 4.0, -5.0], [1.0, -4.0, -1.0]]
func.func @dynamic_gather_batching(%arg0: tensor<3x4xf32>, %arg1: tensor<2x3x1xi32>) -> tensor<2x3xf32> {
  %c = stablehlo.constant dense<1> : tensor<2xi32>
  %0 = "stablehlo.dynamic_gather"(%arg0, %arg1, %c) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [1], start_index_map = [1], index_vector_dim = 2>}> : (tensor<3x4xf32>, tensor<2x3x1xi32>, tensor<2xi32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0, -3.0], [4.0, 0.0, -4.0, 3.0], [-1.0, -5.0, 2.0, -2.0]]
// in:  [[2, 1], [2, 0]]
// in:  [[10.0, 20.0], [30.0, 40.0]]
// out: [[-2.0, 5.0, 1.0, -3.0], [4.0, 0.0, -4.0, 3.0], [29.0, 45.0, 22.0, -2.0]]
func.func @scatter(%arg0: tensor<3x4xf32>, %arg1: tensor<2x2xi32>, %arg2: tensor<2x2xf32>) -> tensor<3x4xf32> {
  %0 = "stablehlo.scatter"(%arg0, %arg1, %arg2) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0, 1], index_vector_dim = 1>}> ({
  ^bb0(%arg3: tensor<f32>, %arg4: tensor<f32>):
    %1 = stablehlo.add %arg3, %arg4 : tensor<f32>
    stablehlo.return %1 : tensor<f32>
  }) : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2x2xf32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0, -3.0], [4.0, 0.0, -4.0, 3.0], [-1.0, -5.0, 2.0, -2.0]]
// in:  [[0, 1], [2, 0]]
// in:  [[10.0, 20.0], [30.0, 40.0]]
// out: [[-2.0, -5.0, -19.0, -3.0], [4.0, 0.0, -4.0, 3.0], [-31.0, -45.0, 2.0, -2.0]]
func.func @scatter_sorted_unique(%arg0: tensor<3x4xf32>, %arg1: tensor<2x2xi32>, %arg2: tensor<2x2xf32>) -> tensor<3x4xf32> {
  %0 = "stablehlo.scatter"(%arg0, %arg1, %arg2) <{indices_are_sorted = true, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0, 1], index_vector_dim = 1>, unique_indices = true}> ({
  ^bb0(%arg3: tensor<f32>, %arg4: tensor<f32>):
    %1 = stablehlo.subtract %arg3, %arg4 : tensor<f32>
    stablehlo.return %1 : tensor<f32>
  }) : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2x2xf32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0, -3.0], [4.0, 0.0, -4.0, 3.0], [-1.0, -5.0, 2.0, -2.0]]
// in:  [[[3], [0], [1]], [[2], [2], [0]]]
// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// out: [[-2.0, 5.0, -2.0, -5.0], [9.0, 0.0, 0.0, 3.0], [-1.0, -4.0, 2.0, -2.0]]
func.func @scatter_batching(%arg0: tensor<3x4xf32>, %arg1: tensor<2x3x1xi32>, %arg2: tensor<2x3xf32>) -> tensor<3x4xf32> {
  %0 = "stablehlo.scatter"(%arg0, %arg1, %arg2) <{scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [1], input_batching_dims = [0], scatter_indices_batching_dims = [1], scatter_dims_to_operand_dims = [1], index_vector_dim = 2>}> ({
  ^bb0(%arg3: tensor<f32>, %arg4: tensor<f32>):
    %1 = stablehlo.add %arg3, %arg4 : tensor<f32>
    stablehlo.return %1 : tensor<f32>
  }) : (tensor<3x4xf32>, tensor<2x3x1xi32>, tensor<2x3xf32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0, -3.0], [4.0, 0.0, -4.0, 3.0], [-1.0, -5.0, 2.0, -2.0]]
// in:  [[0, 1], [2, 0]]
// in:  [[10.0, 20.0], [30.0, 40.0]]
// out: [[-2.0, 15.0, 21.0, -3.0], [4.0, 0.0, -4.0, 3.0], [29.0, 35.0, 2.0, -2.0]]
func.func @scatter_widening(%arg0: tensor<3x4xf32>, %arg1: tensor<2x2xi32>, %arg2: tensor<2x2xf32>) -> tensor<3x4xf64> {
  %0 = "stablehlo.scatter"(%arg0, %arg1, %arg2) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0, 1], index_vector_dim = 1>}> ({
  ^bb0(%arg3: tensor<f64>, %arg4: tensor<f64>):
    %1 = stablehlo.add %arg3, %arg4 : tensor<f64>
    stablehlo.return %1 : tensor<f64>
  }) : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2x2xf32>) -> tensor<3x4xf64>
  return %0 : tensor<3x4xf64>
}

// -----

// in:  [[-2.0, 5.0, 1.0, -3.0], [4.0, 0.0, -4.0, 3.0], [-1.0, -5.0, 2.0, -2.0]]
// in:  [3, 1]
// out: [[-3.0, 5.0], [3.0, 0.0], [-2.0, -5.0]]
func.func @torch_index_select(%arg0: tensor<3x4xf32>, %arg1: tensor<2xi32>) -> tensor<3x2xf32> {
  %0 = "stablehlo.torch_index_select"(%arg0, %arg1) <{batch_dims = 0 : i64, dim = 1 : i64}> : (tensor<3x4xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}
