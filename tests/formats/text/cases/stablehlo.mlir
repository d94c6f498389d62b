module @"a module" attributes {x.flag} {
  func.func private @declared(tensor<f32> {x.a = 1 : i32}) -> (tensor<f32> {x.b = "b"})
  func.func @elementwise(%arg0: tensor<4xf32>, %arg1: tensor<f32>, %arg2: tensor<?xf32>) -> tensor<4xf32> attributes {no_inline} {
    %0 = stablehlo.add %arg0, %arg0 {x.note = "n"} : tensor<4xf32>
    %1 = stablehlo.add %arg0, %arg2 : (tensor<4xf32>, tensor<?xf32>) -> tensor<4xf32>
    %2 = stablehlo.compare LT, %0, %1, FLOAT : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
    %3 = stablehlo.select %2, %0, %1 : tensor<4xi1>, tensor<4xf32>
    %4 = stablehlo.complex %3, %3 : tensor<4xcomplex<f32>>
    %5 = stablehlo.reduce_precision %3, format = e5m10 : tensor<4xf32>
    %6 = stablehlo.is_finite %5 : (tensor<4xf32>) -> tensor<4xi1>
    %7 = stablehlo.exponential %arg1 {result_accuracy = #stablehlo.result_accuracy<atol = 1.000000e-05, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<f32>
    %8 = call @declared(%7) : (tensor<f32>) -> tensor<f32>
    return %5 : tensor<4xf32>
  }
  func.func @shapes(%arg0: tensor<2x4xf32>, %arg1: tensor<f32>, %arg2: tensor<i32>, %arg3: tensor<2xi64>) {
    %c = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
    %cst = stablehlo.constant {x.a} dense<5.000000e-01> : tensor<2x2xf32>
    %c_0 = stablehlo.constant dense<true> : tensor<i1>
    %0 = stablehlo.iota dim = 0 : tensor<3xi32>
    %1 = stablehlo.broadcast %arg1, sizes = [2] : (tensor<f32>) -> tensor<2xf32>
    %2 = stablehlo.broadcast_in_dim %arg1, dims = [] : (tensor<f32>) -> tensor<2xf32>
    %3 = stablehlo.transpose %arg0, dims = [1, 0] : (tensor<2x4xf32>) -> tensor<4x2xf32>
    %4 = stablehlo.reverse %arg0, dims = [1] : tensor<2x4xf32>
    %5 = stablehlo.concatenate %arg0, %arg0, dim = 0 : (tensor<2x4xf32>, tensor<2x4xf32>) -> tensor<4x4xf32>
    %6 = stablehlo.pad %arg0, %arg1, low = [0, -1], high = [1, 0], interior = [0, 0] : (tensor<2x4xf32>, tensor<f32>) -> tensor<3x3xf32>
    %7 = stablehlo.slice %arg0 [0:1, 0:4:2] : (tensor<2x4xf32>) -> tensor<1x2xf32>
    %8 = stablehlo.dynamic_slice %arg0, %arg2, %arg2, sizes = [1, 1] : (tensor<2x4xf32>, tensor<i32>, tensor<i32>) -> tensor<1x1xf32>
    %9 = stablehlo.dynamic_iota %arg3, dim = 1 : (tensor<2xi64>) -> tensor<?x?xf32>
    %10 = stablehlo.get_dimension_size %9, dim = 0 : (tensor<?x?xf32>) -> tensor<i32>
    %11 = stablehlo.set_dimension_size %arg0, %arg2, dim = 1 : (tensor<2x4xf32>, tensor<i32>) -> tensor<2x?xf32, #stablehlo.bounds<?, 4>>
    %12 = stablehlo.cholesky %cst, lower = true : tensor<2x2xf32>
    %13 = stablehlo.fft %arg0, type = RFFT, length = [4] : (tensor<2x4xf32>) -> tensor<2x3xcomplex<f32>>
    %14 = stablehlo.rng %arg1, %arg1, %arg3, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<?x?xf32>
    %output_state, %output = stablehlo.rng_bit_generator %arg3, algorithm = THREE_FRY : (tensor<2xi64>) -> (tensor<2xi64>, tensor<4xui32>)
    %15 = stablehlo.tuple %output_state, %output : tuple<tensor<2xi64>, tensor<4xui32>>
    %16 = stablehlo.get_tuple_element %15[1] : (tuple<tensor<2xi64>, tensor<4xui32>>) -> tensor<4xui32>
    %17 = stablehlo.after_all  : !stablehlo.token
    %18 = stablehlo.replica_id : tensor<ui32>
    %19:2 = stablehlo.optimization_barrier %arg0, %arg1 : tensor<2x4xf32>, tensor<f32>
    stablehlo.optimization_barrier()
    %20 = "stablehlo.outfeed"(%19#1, %17) <{outfeed_config = ""}> : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
    %21 = stablehlo.custom_call @"my target"(%arg0) {backend_config = "\00\FF\22", has_side_effect = true} : (tensor<2x4xf32>) -> tensor<f32>
    %22 = stablehlo.composite "x.op" %arg1 {decomposition = @declared, version = 1 : i32} : (tensor<f32>) -> tensor<f32>
    %23 = builtin.unrealized_conversion_cast %arg2 : tensor<i32> to index
    return
  }
  func.func @products(%arg0: tensor<2x2x2xf32>, %arg1: tensor<2x2xf32>) {
    %0 = stablehlo.dot_general %arg0, %arg0, batching_dims = [0] x [0], contracting_dims = [2] x [1], precision = [DEFAULT, HIGH] : (tensor<2x2x2xf32>, tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
    %1 = stablehlo.dot_general %arg1, %arg1, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    %2 = stablehlo.dot %arg1, %arg1 : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    %3 = stablehlo.einsum %arg1, %arg1, config = "ab,bc->ac" : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    %4 = stablehlo.convolution(%arg0, %arg0) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [1], pad = [[0, 1]], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x2x2xf32>, tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
    return
  }
  func.func @regions(%arg0: tensor<4xf32>, %arg1: tensor<f32>) {
    %c = stablehlo.constant dense<false> : tensor<i1>
    %0 = stablehlo.reduce(%arg0 init: %arg1) applies stablehlo.maximum across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
    %1:2 = stablehlo.reduce(%arg0 init: %arg1), (%arg0 init: %0) across dimensions = [0] : (tensor<4xf32>, tensor<4xf32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
     reducer(%arg2: tensor<f32>, %arg4: tensor<f32>) (%arg3: tensor<f32>, %arg5: tensor<f32>)  {
      stablehlo.return %arg4, %arg3 : tensor<f32>, tensor<f32>
    }
    %2:2 = stablehlo.while(%iterArg = %arg1, %iterArg_0 = %1#1) : tensor<f32>, tensor<f32> attributes {x.a}
    cond {
      %c_1 = stablehlo.constant dense<true> : tensor<i1>
      stablehlo.return %c_1 : tensor<i1>
    } do {
      %4 = func.call @declared(%iterArg) : (tensor<f32>) -> tensor<f32>
      stablehlo.return %iterArg_0, %4 : tensor<f32>, tensor<f32>
    }
    %3 = "stablehlo.if"(%c) ({
      %4 = stablehlo.negate %arg1 : tensor<f32>
      stablehlo.return %4 : tensor<f32>
    }, {
      %4 = stablehlo.abs %arg1 : tensor<f32>
      stablehlo.return %4 : tensor<f32>
    }) : (tensor<i1>) -> tensor<f32>
    return
  }
}
