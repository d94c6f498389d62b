// in:  [7, 11]
// out: [7, 13]
// out: [2218545827, 757886286, 1460919419, 1895465418]
func.func @rng_bit_generator_three_fry(%arg0: tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>) {
  %output_state, %output = stablehlo.rng_bit_generator %arg0, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>)
  return %output_state, %output : tensor<2xui64>, tensor<4xui32>
}

// -----

// in:  [7, 11, 13]
// out: [7, 12, 13]
// out: [3448923715, 4191120004, 2389098055, 615139086]
func.func @rng_bit_generator_philox(%arg0: tensor<3xui64>) -> (tensor<3xui64>, tensor<4xui32>) {
  %output_state, %output = stablehlo.rng_bit_generator %arg0, algorithm = PHILOX : (tensor<3xui64>) -> (tensor<3xui64>, tensor<4xui32>)
  return %output_state, %output : tensor<3xui64>, tensor<4xui32>
}

// -----

func.func @rng_bit_generator_default(%arg0: tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>) {
  %output_state, %output = stablehlo.rng_bit_generator %arg0, algorithm = DEFAULT : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>)
  return %output_state, %output : tensor<2xui64>, tensor<4xui32>
}

// -----

func.func @rng_uniform(%arg0: tensor<f32>, %arg1: tensor<f32>) -> tensor<2xf32> {
  %c = stablehlo.constant dense<2> : tensor<1xi64>
  %0 = stablehlo.rng %arg0, %arg1, %c, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @rng_normal(%arg0: tensor<f32>, %arg1: tensor<f32>) -> tensor<2xf32> {
  %c = stablehlo.constant dense<2> : tensor<1xi64>
  %0 = stablehlo.rng %arg0, %arg1, %c, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
