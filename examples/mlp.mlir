// A two-layer perceptron with a softmax, in the form that JAX exports.
module @mlp {
  func.func public @main(%x: tensor<2x4xf32>) -> (tensor<2x3xf32> {jax.result_info = "probabilities"}) {
    %w1 = stablehlo.constant dense<[[0.5, -1.0], [0.25, 0.75], [-0.5, 1.5], [1.0, 0.125]]> : tensor<4x2xf32>
    %w2 = stablehlo.constant dense<[[1.0, -0.5, 0.25], [-0.75, 0.5, 2.0]]> : tensor<2x3xf32>
    %0 = stablehlo.dot_general %x, %w1, contracting_dims = [1] x [0] : (tensor<2x4xf32>, tensor<4x2xf32>) -> tensor<2x2xf32>
    %1 = stablehlo.tanh %0 : tensor<2x2xf32>
    %2 = stablehlo.dot_general %1, %w2, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %3 = call @softmax(%2) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    return %3 : tensor<2x3xf32>
  }
  func.func private @softmax(%logits: tensor<2x3xf32>) -> tensor<2x3xf32> {
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %0 = stablehlo.exponential %logits : tensor<2x3xf32>
    %1 = stablehlo.reduce(%0 init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
    %2 = stablehlo.broadcast_in_dim %1, dims = [0] : (tensor<2xf32>) -> tensor<2x3xf32>
    %3 = stablehlo.divide %0, %2 : tensor<2x3xf32>
    return %3 : tensor<2x3xf32>
  }
}
