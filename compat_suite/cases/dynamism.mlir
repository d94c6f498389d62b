// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// out: 3
func.func @get_dimension_size(%arg0: tensor<2x3xf32>) -> tensor<i32> {
  %0 = stablehlo.get_dimension_size %arg0, dim = 1 : (tensor<2x3xf32>) -> tensor<i32>
  return %0 : tensor<i32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// in:  3
// out: 3
func.func @set_dimension_size(%arg0: tensor<4xf32>, %arg1: tensor<i32>) -> tensor<i32> {
  %0 = stablehlo.set_dimension_size %arg0, %arg1, dim = 0 : (tensor<4xf32>, tensor<i32>) -> tensor<?xf32, #stablehlo.bounds<4>>
  %1 = stablehlo.get_dimension_size %0, dim = 0 : (tensor<?xf32, #stablehlo.bounds<4>>) -> tensor<i32>
  return %1 : tensor<i32>
}

// -----

// in:  [1.0, 2.0]
// out: [[1.0, 1.0, 1.0], [2.0, 2.0, 2.0]]
func.func @dynamic_broadcast_in_dim(%arg0: tensor<2xf32>) -> tensor<2x3xf32> {
  %c = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %0 = stablehlo.dynamic_broadcast_in_dim %arg0, %c, dims = [0] : (tensor<2xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

// in:  [[1.0, 2.0]]
// out: [[1.0, 2.0], [1.0, 2.0], [1.0, 2.0]]
func.func @dynamic_broadcast_in_dim_known(%arg0: tensor<1x2xf32>) -> tensor<3x2xf32> {
  %c = stablehlo.constant dense<[3, 2]> : tensor<2xi32>
  %0 = stablehlo.dynamic_broadcast_in_dim %arg0, %c, dims = [0, 1] {known_expanding_dimensions = array<i64: 0>, known_nonexpanding_dimensions = array<i64: 1>} : (tensor<1x2xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// -----

// out: [[0, 0, 0], [1, 1, 1]]
func.func @dynamic_iota() -> tensor<2x3xi32> {
  %c = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %0 = stablehlo.dynamic_iota %c, dim = 0 : (tensor<2xi32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

// -----

// in:  [1.0, 2.0]
// in:  9.0
// out: [9.0, 1.0, 9.0, 9.0, 9.0, 2.0]
func.func @dynamic_pad(%arg0: tensor<2xf32>, %arg1: tensor<f32>) -> tensor<6xf32> {
  %c = stablehlo.constant dense<1> : tensor<1xi32>
  %c_0 = stablehlo.constant dense<0> : tensor<1xi32>
  %c_1 = stablehlo.constant dense<3> : tensor<1xi32>
  %0 = stablehlo.dynamic_pad %arg0, %arg1, %c, %c_0, %c_1 : (tensor<2xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// out: [[-2.0, 5.0], [1.0, -3.0], [4.0, 0.0]]
func.func @dynamic_reshape(%arg0: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %c = stablehlo.constant dense<[3, 2]> : tensor<2xi32>
  %0 = stablehlo.dynamic_reshape %arg0, %c : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [-0.75, 3.5]
func.func @real_dynamic_slice(%arg0: tensor<4xf32>) -> tensor<2xf32> {
  %c = stablehlo.constant dense<1> : tensor<1xi32>
  %c_0 = stablehlo.constant dense<4> : tensor<1xi32>
  %c_1 = stablehlo.constant dense<2> : tensor<1xi32>
  %0 = stablehlo.real_dynamic_slice %arg0, %c, %c_0, %c_1 : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
