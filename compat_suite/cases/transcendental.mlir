// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.62996054, 1.1447142, 1.2599211, 2.0800838]
func.func @cbrt(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.cbrt %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.62996054, 1.1447142, 1.2599211, 2.0800838]
func.func @cbrt_highest(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.cbrt %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.9689124, 0.0707372, -0.41614684, -0.91113025]
func.func @cosine(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.cosine %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.9689124, 0.0707372, -0.41614684, -0.91113025]
func.func @cosine_highest(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.cosine %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [1.1892071, 2.828427, 4.0, 512.0]
func.func @exp2(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.exp2 %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [1.1892071, 2.828427, 4.0, 512.0]
func.func @exp2_highest(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.exp2 %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [1.2840254, 4.481689, 7.389056, 8103.084]
func.func @exponential(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.exponential %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [1.2840254, 4.481689, 7.389056, 8103.084]
func.func @exponential_highest(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.exponential %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.28402543, 3.481689, 6.389056, 8102.084]
func.func @exponential_minus_one(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.exponential_minus_one %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.28402543, 3.481689, 6.389056, 8102.084]
func.func @exponential_minus_one_highest(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.exponential_minus_one %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [-1.3862944, 0.4054651, 0.6931472, 2.1972246]
func.func @log(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.log %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [-1.3862944, 0.4054651, 0.6931472, 2.1972246]
func.func @log_highest(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.log %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [-2.0, 0.5849625, 1.0, 3.169925]
func.func @log2(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.log2 %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [-2.0, 0.5849625, 1.0, 3.169925]
func.func @log2_highest(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.log2 %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.22314355, 0.91629076, 1.0986123, 2.3025851]
func.func @log_plus_one(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.log_plus_one %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.22314355, 0.91629076, 1.0986123, 2.3025851]
func.func @log_plus_one_highest(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.log_plus_one %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.5621765, 0.81757444, 0.880797, 0.9998766]
func.func @logistic(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.logistic %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.5621765, 0.81757444, 0.880797, 0.9998766]
func.func @logistic_highest(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.logistic %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [2.0, 0.8164966, 0.70710677, 0.33333334]
func.func @rsqrt(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.rsqrt %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [2.0, 0.8164966, 0.70710677, 0.33333334]
func.func @rsqrt_highest(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.rsqrt %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.24740396, 0.997495, 0.9092974, 0.4121185]
func.func @sine(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.sine %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.24740396, 0.997495, 0.9092974, 0.4121185]
func.func @sine_highest(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.sine %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.5, 1.2247449, 1.4142135, 3.0]
func.func @sqrt(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.sqrt %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.5, 1.2247449, 1.4142135, 3.0]
func.func @sqrt_highest(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.sqrt %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.25534192, 14.10142, -2.1850398, -0.45231566]
func.func @tan(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.tan %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.25534192, 14.10142, -2.1850398, -0.45231566]
func.func @tan_highest(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.tan %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.24491866, 0.9051482, 0.9640276, 1.0]
func.func @tanh(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.tanh %arg0 : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [0.24491866, 0.9051482, 0.9640276, 1.0]
func.func @tanh_highest(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.tanh %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [0.25, 1.5, 2.0, 9.0]
// out: [1.2840254, 4.481689, 7.389056, 8103.084]
func.func @exponential_tolerance(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.exponential %arg0 {result_accuracy = #stablehlo.result_accuracy<atol = 1.000000e-05, rtol = 9.9999999999999995E-7, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}
