// in:  [1.0, 2.0]
// out: [[1.0, 2.0], [1.0, 2.0], [1.0, 2.0]]
func.func @broadcast(%arg0: tensor<2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.broadcast %arg0, sizes = [3] : (tensor<2xf32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// -----

// in:  [[1.0], [2.0]]
// out: [[[1.0, 1.0], [2.0, 2.0]], [[1.0, 1.0], [2.0, 2.0]]]
func.func @broadcast_in_dim(%arg0: tensor<2x1xf32>) -> tensor<2x2x2xf32> {
  %0 = stablehlo.broadcast_in_dim %arg0, dims = [1, 0] : (tensor<2x1xf32>) -> tensor<2x2x2xf32>
  return %0 : tensor<2x2x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// in:  [[8.0], [9.0]]
// out: [[-2.0, 5.0, 1.0, 8.0], [-3.0, 4.0, 0.0, 9.0]]
func.func @concatenate(%arg0: tensor<2x3xf32>, %arg1: tensor<2x1xf32>) -> tensor<2x4xf32> {
  %0 = stablehlo.concatenate %arg0, %arg1, dim = 1 : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}

// -----

// out: [[1, -2], [3, 4]]
func.func @constant() -> tensor<2x2xi32> {
  %c = stablehlo.constant dense<[[1, -2], [3, 4]]> : tensor<2x2xi32>
  return %c : tensor<2x2xi32>
}

// -----

// out: [[1.5, 1.5], [1.5, 1.5]]
func.func @constant_splat() -> tensor<2x2xf32> {
  %cst = stablehlo.constant dense<1.500000e+00> : tensor<2x2xf32>
  return %cst : tensor<2x2xf32>
}

// -----

// out:
func.func @constant_empty_splat() -> tensor<0x2xi64> {
  %c = stablehlo.constant dense<7> : tensor<0x2xi64>
  return %c : tensor<0x2xi64>
}

// -----

// out:
func.func @constant_empty() -> tensor<0x2xf32> {
  %cst = stablehlo.constant dense<> : tensor<0x2xf32>
  return %cst : tensor<0x2xf32>
}

// -----

// out: [[0, 1, 2], [0, 1, 2]]
func.func @iota() -> tensor<2x3xi32> {
  %0 = stablehlo.iota dim = 1 : tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// in:  9.0
// out: [[9.0, 9.0, 9.0, 9.0, 9.0], [9.0, 5.0, 9.0, 1.0, 9.0], [9.0, 4.0, 9.0, 0.0, 9.0]]
func.func @pad(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) -> tensor<3x5xf32> {
  %0 = stablehlo.pad %arg0, %arg1, low = [1, -1], high = [0, 1], interior = [0, 1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<3x5xf32>
  return %0 : tensor<3x5xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// out: [[-2.0, 5.0], [1.0, -3.0], [4.0, 0.0]]
func.func @reshape(%arg0: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.reshape %arg0 : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// out: [[1.0, 5.0, -2.0], [0.0, 4.0, -3.0]]
func.func @reverse(%arg0: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.reverse %arg0, dims = [1] : tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

// in:  [[[-2.0, 5.0, 1.0]], [[-3.0, 4.0, 0.0]]]
// out: [[[-2.0, -3.0], [5.0, 4.0], [1.0, 0.0]]]
func.func @transpose(%arg0: tensor<2x1x3xf32>) -> tensor<1x3x2xf32> {
  %0 = stablehlo.transpose %arg0, dims = [1, 2, 0] : (tensor<2x1x3xf32>) -> tensor<1x3x2xf32>
  return %0 : tensor<1x3x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0, -3.0], [4.0, 0.0, -4.0, 3.0], [-1.0, -5.0, 2.0, -2.0]]
// out: [[4.0, -4.0], [-1.0, 2.0]]
func.func @slice(%arg0: tensor<3x4xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.slice %arg0 [1:3, 0:4:2] : (tensor<3x4xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0, -3.0], [4.0, 0.0, -4.0, 3.0], [-1.0, -5.0, 2.0, -2.0]]
// in:  1
// in:  3
// out: [[-4.0, 3.0]]
func.func @dynamic_slice(%arg0: tensor<3x4xf32>, %arg1: tensor<i32>, %arg2: tensor<i32>) -> tensor<1x2xf32> {
  %0 = stablehlo.dynamic_slice %arg0, %arg1, %arg2, sizes = [1, 2] : (tensor<3x4xf32>, tensor<i32>, tensor<i32>) -> tensor<1x2xf32>
  return %0 : tensor<1x2xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// in:  [[8.0, 9.0]]
// in:  0
// in:  1
// out: [[-2.0, 8.0, 9.0], [-3.0, 4.0, 0.0]]
func.func @dynamic_update_slice(%arg0: tensor<2x3xf32>, %arg1: tensor<1x2xf32>, %arg2: tensor<i32>, %arg3: tensor<i32>) -> tensor<2x3xf32> {
  %0 = stablehlo.dynamic_update_slice %arg0, %arg1, %arg2, %arg3 : (tensor<2x3xf32>, tensor<1x2xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}
