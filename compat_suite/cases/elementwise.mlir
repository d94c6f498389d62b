// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [2.5, 0.75, 0.5, 3.5]
func.func @abs(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.abs %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [-2.0, -0.0, 1.0, 4.0]
func.func @ceil(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.ceil %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [-3.0, -1.0, 0.0, 3.0]
func.func @floor(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.floor %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [2.5, 0.75, -0.5, -3.5]
func.func @negate(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.negate %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [-3.0, -1.0, 1.0, 4.0]
func.func @round_nearest_afz(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.round_nearest_afz %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [-2.0, -1.0, 0.0, 4.0]
func.func @round_nearest_even(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.round_nearest_even %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [-1.0, -1.0, 1.0, 1.0]
func.func @sign(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.sign %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// in:  [1.5, -4.0, 0.25, 2.0]
// out: [-1.0, -4.75, 0.75, 5.5]
func.func @add(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.add %arg0, %arg1 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// in:  [1.5, -4.0, 0.25, 2.0]
// out: [-1.0303768, -2.9562447, 1.1071488, 1.0516502]
func.func @atan2(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.atan2 %arg0, %arg1 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// in:  [1.5, -4.0, 0.25, 2.0]
// out: [-1.6666666, 0.1875, 2.0, 1.75]
func.func @divide(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.divide %arg0, %arg1 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// in:  [1.5, -4.0, 0.25, 2.0]
// out: [1.5, -0.75, 0.5, 3.5]
func.func @maximum(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.maximum %arg0, %arg1 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// in:  [1.5, -4.0, 0.25, 2.0]
// out: [-2.5, -4.0, 0.25, 2.0]
func.func @minimum(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.minimum %arg0, %arg1 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// in:  [1.5, -4.0, 0.25, 2.0]
// out: [-3.75, 3.0, 0.125, 7.0]
func.func @multiply(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.multiply %arg0, %arg1 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// in:  [1.5, -4.0, 0.25, 2.0]
// out: [-1.0, -0.75, 0.0, 1.5]
func.func @remainder(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.remainder %arg0, %arg1 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// in:  [1.5, -4.0, 0.25, 2.0]
// out: [-4.0, 3.25, 0.25, 1.5]
func.func @subtract(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.subtract %arg0, %arg1 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// in:  [1.5, -4.0, 0.25, 2.0]
// out: [0.125, 0.19753087, 1.1892071, 81.0]
func.func @power(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.power %arg0, %arg1 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-7, 12, 5, 2147483647]
// in:  [2, 5, 3, 1]
// out: [-5, 17, 8, -2147483648]
func.func @add_integers(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> tensor<4xi32> {
  %0 = stablehlo.add %arg0, %arg1 : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// in:  [-7, 12, 5, 2147483647]
// in:  [2, 5, 3, 1]
// out: [-3, 2, 1, 2147483647]
func.func @divide_integers(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> tensor<4xi32> {
  %0 = stablehlo.divide %arg0, %arg1 : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// in:  [-7, 12, 5, 2147483647]
// in:  [2, 5, 3, 1]
// out: [-1, 2, 2, 0]
func.func @remainder_integers(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> tensor<4xi32> {
  %0 = stablehlo.remainder %arg0, %arg1 : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// in:  [0x7FC00000, -0.0, 0xFF800000]
// in:  [1.0, 0.0, -1.0]
// out: [0x7FC00000, 0.0, -1.0]
func.func @maximum_nan_and_zeros(%arg0: tensor<3xf32>, %arg1: tensor<3xf32>) -> tensor<3xf32> {
  %0 = stablehlo.maximum %arg0, %arg1 : tensor<3xf32>
  return %0 : tensor<3xf32>
}

// -----

// in:  [-7, 12, 5, 2147483647]
// in:  [2, 5, 3, 1]
// out: [0, 4, 1, 1]
func.func @and(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> tensor<4xi32> {
  %0 = stablehlo.and %arg0, %arg1 : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// in:  [-7, 12, 5, 2147483647]
// in:  [2, 5, 3, 1]
// out: [-5, 13, 7, 2147483647]
func.func @or(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> tensor<4xi32> {
  %0 = stablehlo.or %arg0, %arg1 : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// in:  [-7, 12, 5, 2147483647]
// in:  [2, 5, 3, 1]
// out: [-5, 9, 6, 2147483646]
func.func @xor(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> tensor<4xi32> {
  %0 = stablehlo.xor %arg0, %arg1 : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// in:  [-7, 12, 5, 2147483647]
// in:  [2, 5, 3, 1]
// out: [-28, 384, 40, -2]
func.func @shift_left(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> tensor<4xi32> {
  %0 = stablehlo.shift_left %arg0, %arg1 : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// in:  [-7, 12, 5, 2147483647]
// in:  [2, 5, 3, 1]
// out: [-2, 0, 0, 1073741823]
func.func @shift_right_arithmetic(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> tensor<4xi32> {
  %0 = stablehlo.shift_right_arithmetic %arg0, %arg1 : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// in:  [-7, 12, 5, 2147483647]
// in:  [2, 5, 3, 1]
// out: [1073741822, 0, 0, 1073741823]
func.func @shift_right_logical(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> tensor<4xi32> {
  %0 = stablehlo.shift_right_logical %arg0, %arg1 : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// in:  [-7, 12, 5, 2147483647]
// out: [6, -13, -6, -2147483648]
func.func @not(%arg0: tensor<4xi32>) -> tensor<4xi32> {
  %0 = stablehlo.not %arg0 : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// in:  [-7, 12, 5, 2147483647]
// out: [30, 2, 2, 31]
func.func @popcnt(%arg0: tensor<4xi32>) -> tensor<4xi32> {
  %0 = stablehlo.popcnt %arg0 : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// in:  [-7, 12, 5, 2147483647]
// out: [0, 28, 29, 1]
func.func @count_leading_zeros(%arg0: tensor<4xi32>) -> tensor<4xi32> {
  %0 = stablehlo.count_leading_zeros %arg0 : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// in:  [1.5, -4.0, 0.25, 2.0]
// in:  [0.25, 1.5, 2.0, 9.0]
// out: [-3.5, 4.5, 2.125, 16.0]
func.func @fma(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>, %arg2: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.fma %arg0, %arg1, %arg2 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  -1.0
// in:  [-2.5, -0.75, 0.5, 3.5]
// in:  [0.25, 1.5, 2.0, 9.0]
// out: [-1.0, -0.75, 0.5, 3.5]
func.func @clamp(%arg0: tensor<f32>, %arg1: tensor<4xf32>, %arg2: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.clamp %arg0, %arg1, %arg2 : (tensor<f32>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [true, false, false, true]
// in:  [-2.5, -0.75, 0.5, 3.5]
// in:  [1.5, -4.0, 0.25, 2.0]
// out: [-2.5, -4.0, 0.25, 3.5]
func.func @select(%arg0: tensor<4xi1>, %arg1: tensor<4xf32>, %arg2: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.select %arg0, %arg1, %arg2 : tensor<4xi1>, tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [1.0, 0x7F800000, 0x7FC00000]
// out: [true, false, false]
func.func @is_finite(%arg0: tensor<3xf32>) -> tensor<3xi1> {
  %0 = stablehlo.is_finite %arg0 : (tensor<3xf32>) -> tensor<3xi1>
  return %0 : tensor<3xi1>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// in:  [1.5, -4.0, 0.25, 2.0]
// out: [(-2.5, 1.5), (-0.75, -4.0), (0.5, 0.25), (3.5, 2.0)]
func.func @complex(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xcomplex<f32>> {
  %0 = stablehlo.complex %arg0, %arg1 : tensor<4xcomplex<f32>>
  return %0 : tensor<4xcomplex<f32>>
}

// -----

// in:  [(3.0, -4.0), (0.5, 2.0)]
// out: [3.0, 0.5]
func.func @real(%arg0: tensor<2xcomplex<f32>>) -> tensor<2xf32> {
  %0 = stablehlo.real %arg0 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// in:  [(3.0, -4.0), (0.5, 2.0)]
// out: [-4.0, 2.0]
func.func @imag(%arg0: tensor<2xcomplex<f32>>) -> tensor<2xf32> {
  %0 = stablehlo.imag %arg0 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [-2, 0, 0, 3]
func.func @convert(%arg0: tensor<4xf32>) -> tensor<4xi32> {
  %0 = stablehlo.convert %arg0 : (tensor<4xf32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// in:  [1.0, -2.5]
// out: [[0, 16256], [0, 49184]]
func.func @bitcast_convert(%arg0: tensor<2xf32>) -> tensor<2x2xui16> {
  %0 = stablehlo.bitcast_convert %arg0 : (tensor<2xf32>) -> tensor<2x2xui16>
  return %0 : tensor<2x2xui16>
}

// -----

// in:  [1.1, 1000.0, -3.3]
// out: [1.125, 0x7F800000, -3.25]
func.func @reduce_precision(%arg0: tensor<3xf32>) -> tensor<3xf32> {
  %0 = stablehlo.reduce_precision %arg0, format = e4m3 : tensor<3xf32>
  return %0 : tensor<3xf32>
}

// -----

// in:  [-1, 2, 3]
// in:  [1, 2, -3]
// out: [false, true, false]
func.func @compare_eq(%arg0: tensor<3xi32>, %arg1: tensor<3xi32>) -> tensor<3xi1> {
  %0 = stablehlo.compare EQ, %arg0, %arg1 : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi1>
  return %0 : tensor<3xi1>
}

// -----

// in:  [-0.0, 1.0, 0x7FC00000, 3.0]
// in:  [0.0, 2.0, 1.0, 2.0]
// out: [false, true, true, true]
func.func @compare_ne(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xi1> {
  %0 = stablehlo.compare NE, %arg0, %arg1, FLOAT : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return %0 : tensor<4xi1>
}

// -----

// in:  [-1, 2, 3]
// in:  [1, 2, -3]
// out: [false, true, true]
func.func @compare_ge(%arg0: tensor<3xi32>, %arg1: tensor<3xi32>) -> tensor<3xi1> {
  %0 = stablehlo.compare GE, %arg0, %arg1, SIGNED : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi1>
  return %0 : tensor<3xi1>
}

// -----

// in:  [200, 2, 3]
// in:  [1, 2, 130]
// out: [true, false, false]
func.func @compare_gt(%arg0: tensor<3xui8>, %arg1: tensor<3xui8>) -> tensor<3xi1> {
  %0 = stablehlo.compare GT, %arg0, %arg1, UNSIGNED : (tensor<3xui8>, tensor<3xui8>) -> tensor<3xi1>
  return %0 : tensor<3xi1>
}

// -----

// in:  [-0.0, 1.0, 0x7FC00000, 3.0]
// in:  [0.0, 2.0, 1.0, 2.0]
// out: [true, true, false, false]
func.func @compare_le(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xi1> {
  %0 = stablehlo.compare LE, %arg0, %arg1 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return %0 : tensor<4xi1>
}

// -----

// in:  [-0.0, 1.0, 0x7FC00000, 3.0]
// in:  [0.0, 2.0, 1.0, 2.0]
// out: [true, true, false, false]
func.func @compare_lt(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xi1> {
  %0 = stablehlo.compare LT, %arg0, %arg1, TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return %0 : tensor<4xi1>
}
