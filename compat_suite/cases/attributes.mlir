// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [2.5, 0.75, -0.5, -3.5]
func.func @unknown_attributes(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.negate %arg0 {golden.array = [1, "two", [3.0]], golden.bool = true, golden.dictionary = {a = {}, b = -7 : i8}, golden.float = 0x7FC00001 : f32, golden.string = "\E2\82\AC\00\FF", golden.tensor = dense<[1, 2]> : tensor<2xui16>, golden.type = (tensor<f32>) -> tuple<>, golden.wide = 18446744073709551615 : ui64} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// In the normal form, the array is a tensor and the symbol a string.
// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [2.5, 0.75, -0.5, -3.5]
func.func @unknown_attributes_that_change(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.negate %arg0 {golden.array = array<i64: 1, 2>, golden.symbol = @unknown_attributes_that_change} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [2.5, 0.75, -0.5, -3.5]
func.func @unused_enum_value(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.negate %arg0 {golden.transpose = #stablehlo<transpose TRANSPOSE_INVALID>} : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// in:  [1.5, -4.0, 0.25, 2.0]
// out: [1.5, -4.0, 0.25, 2.0]
func.func public @function_attributes(%arg0: tensor<4xf32> {mhlo.sharding = "{replicated}"}, %arg1: tensor<4xf32>) -> (tensor<4xf32> {jax.result_info = "result"}) attributes {golden.note = "kept"} {
  return %arg1 : tensor<4xf32>
}

// -----

func.func private @function_declaration(tensor<4xf32>) -> tensor<4xf32>

// -----

// An attribute at its default needs no version, and the normal form drops it.
// in:  [[0.5, 1.0], [-1.0, 2.0]]
// out: [[-1.8939211, 7.0852847], [-7.2051163, 15.145992]]
func.func @defaults_written_out(%arg0: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.exponential %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<DEFAULT>>} : tensor<2x2xf32>
  %1 = stablehlo.dot %0, %arg0, precision = [DEFAULT, DEFAULT] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// -----

// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [11.25, 0.5625, -0.25, -1.75]
func.func @locations(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.negate %arg0 : tensor<4xf32> loc("model.py":12:4)
  %1 = stablehlo.floor %0 : tensor<4xf32> loc("layer/floor"("model.py":13:8))
  %2 = stablehlo.abs %1 : tensor<4xf32> loc(callsite("inner"("layers.py":3:1) at callsite("model.py":14:2 at "main.py":1:1)))
  %3 = stablehlo.add %2, %0 : tensor<4xf32> loc(fused["model.py":15:4, "sum"])
  %4 = stablehlo.multiply %3, %0 : tensor<4xf32> loc(fused<"inlined">["model.py":16:4, "product"])
  return %4 : tensor<4xf32> loc(unknown)
} loc("model.py":11:0)

// -----

// Bytecode for a target below 1.9.0 keeps only where a range starts.
// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [2.0, 0.0, -1.0, -4.0]
func.func @location_ranges(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.negate %arg0 : tensor<4xf32> loc("model.py":12:4 to :30)
  %1 = stablehlo.floor %0 : tensor<4xf32> loc("model.py":13:8 to 15:2)
  return %1 : tensor<4xf32>
}

// -----

func.func @location_of_an_argument(%arg0: tensor<4xf32> loc("x")) -> tensor<4xf32> {
  return %arg0 : tensor<4xf32>
}
