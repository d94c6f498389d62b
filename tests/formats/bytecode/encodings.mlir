// Every kind of type, attribute and location that the oldest readers know.
module @encodings attributes {
  test.array = array<i32: -1, 2>,
  test.flags = array<i1: true, false>,
  test.floats = array<f32: 1.5, -0.0>,
  test.mask = dense<[true, false, true, true, false, false, false, false, true]> : tensor<9xi1>,
  test.nested = {list = [1 : i8, -2 : i16, 3 : ui32, -4 : si64, 5 : index, true], unit},
  test.small_float = 1.5 : f8E4M3FN,
  test.symbols = [@main, @outer::@inner],
  test.types = [tuple<complex<f32>, tensor<*xbf16>>, (tensor<?x2xf16>) -> ()],
  test.wide = -2 : i128
} {
  func.func @main(%x: tensor<4xf32> {test.name = "x\00\FF"} loc("x"), %n: tensor<i32> loc(unknown))
      -> (tensor<4xf32> {test.result = 1.0 : f64}, tensor<i32>) {
    %one = stablehlo.constant dense<1> : tensor<i32> loc("model.py":1:2)
    %loop:2 = stablehlo.while(%v = %x, %i = %n) : tensor<4xf32>, tensor<i32>
    cond {
      %more = stablehlo.compare GT, %i, %one, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %more : tensor<i1>
    } do {
      %sum = stablehlo.add %v, %x : tensor<4xf32> loc("model.py":3:4 to :9)
      %less = stablehlo.subtract %i, %one : tensor<i32> loc("model.py":3:4 to 5:6)
      stablehlo.return %sum, %less : tensor<4xf32>, tensor<i32> loc("model.py":7)
    } loc(callsite("body"("model.py":3:1) at "main"("model.py":9:1)))
    %y = stablehlo.sine %loop#0 {test.extra = [-1 : i4, 2.5 : bf16, f32, {a = "b"}]}
        : tensor<4xf32> loc(fused<"why">["a", "b"])
    return %y, %loop#1 : tensor<4xf32>, tensor<i32> loc(fused["a", "c"])
  }

  func.func @constants() -> (tensor<i1>, tensor<3xi1>, tensor<20xi1>, tensor<9xi1>, tensor<0xi1>,
                             tensor<3xi4>, tensor<2xcomplex<f32>>, tensor<2xui64>) {
    %0 = stablehlo.constant dense<true> : tensor<i1>
    %1 = stablehlo.constant dense<[true, false, false]> : tensor<3xi1>
    %2 = stablehlo.constant dense<true> : tensor<20xi1>
    %3 = stablehlo.constant dense<[false, true, true, true, true, true, true, true, true]>
        : tensor<9xi1>
    %4 = stablehlo.constant dense<> : tensor<0xi1>
    %5 = stablehlo.constant dense<[-8, -1, 7]> : tensor<3xi4>
    %6 = stablehlo.constant dense<[(1.0, -0.0), (0x7FC00001, 2.0)]> : tensor<2xcomplex<f32>>
    %7 = stablehlo.constant dense<[18446744073709551615, 1]> : tensor<2xui64>
    return %0, %1, %2, %3, %4, %5, %6, %7 : tensor<i1>, tensor<3xi1>, tensor<20xi1>, tensor<9xi1>,
        tensor<0xi1>, tensor<3xi4>, tensor<2xcomplex<f32>>, tensor<2xui64>
  }

  func.func private @types(tensor<?x2xf32, #stablehlo.bounds<8, ?>>, !stablehlo.token,
                           tuple<tensor<f8E5M2>>, tensor<2x!quant.uniform<u8<1:200>:f32, 0.5:3>>)

  func.func @custom_call(%x: tensor<2xf32>) -> tensor<2xf32> {
    %0 = "stablehlo.custom_call"(%x) {
      call_target_name = "target", api_version = 2 : i32, called_computations = [@constants],
      output_operand_aliases = [#stablehlo.output_operand_alias<
          output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]
    } : (tensor<2xf32>) -> tensor<2xf32>
    return %0 : tensor<2xf32>
  }
}
