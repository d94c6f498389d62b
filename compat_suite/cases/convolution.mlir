// in:  [[[-2.0, 5.0], [1.0, -3.0], [4.0, 0.0], [-4.0, 3.0]]]
// in:  [[[1.0], [-2.0]], [[0.0], [2.0]]]
// out: [[[-18.0], [7.0], [10.0]]]
func.func @convolution(%arg0: tensor<1x4x2xf32>, %arg1: tensor<2x2x1xf32>) -> tensor<1x3x1xf32> {
  %0 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x2xf32>, tensor<2x2x1xf32>) -> tensor<1x3x1xf32>
  return %0 : tensor<1x3x1xf32>
}

// -----

// in:  [[[-2.0, 5.0, 1.0, -3.0]], [[4.0, 0.0, -4.0, 3.0]]]
// in:  [[[-1.0], [-3.0]], [[4.0], [2.0]]]
// out: [[[0.0], [0.0]], [[6.0], [8.0]], [[-1.0], [-16.0]], [[0.0], [0.0]], [[-3.0], [-8.0]]]
func.func @convolution_every_attribute(%arg0: tensor<2x1x4xf32>, %arg1: tensor<2x2x1xf32>) -> tensor<5x2x1xf32> {
  %0 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [f, b, 0]x[o, 0, i]->[0, f, b], window = {stride = [2], pad = [[2, 1]], lhs_dilate = [3], rhs_dilate = [4], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64, precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision HIGHEST>]} : (tensor<2x1x4xf32>, tensor<2x2x1xf32>) -> tensor<5x2x1xf32>
  return %0 : tensor<5x2x1xf32>
}

// -----

// in:  [[[-2.0], [5.0], [1.0]], [[-3.0], [4.0], [0.0]]]
// in:  [[[1.0, -2.0]], [[0.0, 2.0]]]
// out: [[[-2.0, 14.0], [5.0, -8.0]]]
func.func @convolution_batch_groups(%arg0: tensor<2x3x1xf32>, %arg1: tensor<2x1x2xf32>) -> tensor<1x2x2xf32> {
  %0 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 2 : i64, feature_group_count = 1 : i64} : (tensor<2x3x1xf32>, tensor<2x1x2xf32>) -> tensor<1x2x2xf32>
  return %0 : tensor<1x2x2xf32>
}

// -----

// in:  [[[[-2.0], [5.0], [1.0]], [[-3.0], [4.0], [0.0]]]]
// in:  [[[[1.0]], [[-2.0]]], [[[0.0]], [[2.0]]]]
// out: [[[[3.0], [-1.0]]]]
func.func @convolution_one_reversal(%arg0: tensor<1x2x3x1xf32>, %arg1: tensor<2x2x1x1xf32>) -> tensor<1x1x2x1xf32> {
  %0 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {reverse = [false, true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x3x1xf32>, tensor<2x2x1x1xf32>) -> tensor<1x1x2x1xf32>
  return %0 : tensor<1x1x2x1xf32>
}

// -----

// in:  [[[-2.0, 5.0], [1.0, -3.0], [4.0, 0.0], [-4.0, 3.0]]]
// in:  [[[1.0], [-2.0]], [[0.0], [2.0]]]
// out: [[[10.0], [-18.0], [7.0], [10.0]]]
func.func @dynamic_conv(%arg0: tensor<1x4x2xf32>, %arg1: tensor<2x2x1xf32>) -> tensor<1x4x1xf32> {
  %c = stablehlo.constant dense<[[1, 0]]> : tensor<1x2xi32>
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %c) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64}> : (tensor<1x4x2xf32>, tensor<2x2x1xf32>, tensor<1x2xi32>) -> tensor<1x4x1xf32>
  return %0 : tensor<1x4x1xf32>
}

// -----

// in:  [[[-2.0, 5.0, 1.0, -3.0]], [[4.0, 0.0, -4.0, 3.0]]]
// in:  [[[-1.0], [-3.0]], [[4.0], [2.0]]]
// out: [[[0.0], [0.0]], [[6.0], [8.0]], [[-1.0], [-16.0]], [[0.0], [0.0]], [[-3.0], [-8.0]]]
func.func @dynamic_conv_every_attribute(%arg0: tensor<2x1x4xf32>, %arg1: tensor<2x2x1xf32>) -> tensor<5x2x1xf32> {
  %c = stablehlo.constant dense<[[2, 1]]> : tensor<1x2xi32>
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %c) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[f, b, 0]x[o, 0, i]->[0, f, b]>, feature_group_count = 2 : i64, lhs_dilation = array<i64: 3>, precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision HIGHEST>], rhs_dilation = array<i64: 4>, window_reversal = array<i1: true>, window_strides = array<i64: 2>}> : (tensor<2x1x4xf32>, tensor<2x2x1xf32>, tensor<1x2xi32>) -> tensor<5x2x1xf32>
  return %0 : tensor<5x2x1xf32>
}
