// The other triangle is unspecified, so it is taken from the input.
// in:  [[4.0, 2.0], [2.0, 10.0]]
// out: [[2.0, 1.0], [2.0, 3.0]]
func.func @cholesky(%arg0: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.cholesky %arg0 : tensor<2x2xf32>
  %c = stablehlo.constant dense<[[true, true], [false, true]]> : tensor<2x2xi1>
  %1 = stablehlo.select %c, %0, %arg0 : tensor<2x2xi1>, tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// -----

// The other triangle is unspecified, so it is taken from the input.
// in:  [[4.0, 2.0], [2.0, 10.0]]
// out: [[2.0, 2.0], [1.0, 3.0]]
func.func @cholesky_lower(%arg0: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.cholesky %arg0, lower = true : tensor<2x2xf32>
  %c = stablehlo.constant dense<[[true, false], [true, true]]> : tensor<2x2xi1>
  %1 = stablehlo.select %c, %0, %arg0 : tensor<2x2xi1>, tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// -----

// in:  [[2.0, 3.0], [1.0, 4.0]]
// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// out: [[-1.0, 2.5, 0.5], [-0.5, 0.375, -0.125]]
func.func @triangular_solve(%arg0: tensor<2x2xf32>, %arg1: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>, unit_diagonal = false}> : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

// in:  [[2.0, 3.0], [1.0, 4.0]]
// in:  [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]]
// out: [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]]
func.func @triangular_solve_transpose(%arg0: tensor<2x2xf32>, %arg1: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = false, lower = true, transpose_a = #stablehlo<transpose TRANSPOSE>, unit_diagonal = true}> : (tensor<2x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// -----

// in:  [[(1.0, 1.0), (2.0, -1.0)], [(9.0, 9.0), (0.0, 2.0)]]
// in:  [[(3.0, 1.0)], [(1.0, -2.0)]]
// out: [[(1.0, 2.0)], [(3.5, 0.5)]]
func.func @triangular_solve_adjoint(%arg0: tensor<2x2xcomplex<f32>>, %arg1: tensor<2x1xcomplex<f32>>) -> tensor<2x1xcomplex<f32>> {
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = false, transpose_a = #stablehlo<transpose ADJOINT>, unit_diagonal = false}> : (tensor<2x2xcomplex<f32>>, tensor<2x1xcomplex<f32>>) -> tensor<2x1xcomplex<f32>>
  return %0 : tensor<2x1xcomplex<f32>>
}

// -----

// in:  [(3.0, -4.0), (0.5, 2.0), (1.0, 1.5), (-2.0, 7.0)]
// out: [(2.5, 6.5), (-3.0, -8.0), (5.5, -11.5), (7.0, -3.0)]
func.func @fft(%arg0: tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>> {
  %0 = stablehlo.fft %arg0, type = FFT, length = [4] : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  return %0 : tensor<4xcomplex<f32>>
}

// -----

// in:  [(3.0, -4.0), (0.5, 2.0), (1.0, 1.5), (-2.0, 7.0)]
// out: [(0.625, 1.625), (1.75, -0.75), (1.375, -2.875), (-0.75, -2.0)]
func.func @fft_ifft(%arg0: tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>> {
  %0 = stablehlo.fft %arg0, type = IFFT, length = [4] : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  return %0 : tensor<4xcomplex<f32>>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [(0.75, 0.0), (-3.0, 4.25), (-4.75, 0.0)]
func.func @fft_rfft(%arg0: tensor<4xf32>) -> tensor<3xcomplex<f32>> {
  %0 = stablehlo.fft %arg0, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<3xcomplex<f32>>
  return %0 : tensor<3xcomplex<f32>>
}

// -----

// in:  [(3.0, 0.0), (0.5, 2.0), (1.0, 0.0)]
// out: [1.25, -0.5, 0.75, 1.5]
func.func @fft_irfft(%arg0: tensor<3xcomplex<f32>>) -> tensor<4xf32> {
  %0 = stablehlo.fft %arg0, type = IRFFT, length = [4] : (tensor<3xcomplex<f32>>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
