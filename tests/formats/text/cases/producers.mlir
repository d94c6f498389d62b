module {
  func.func @f(%arg0: tensor<?x6xf32>, %arg1: index, %arg2: tensor<2xindex>, %arg3: f32, %arg4: i1, %arg5: !shape.shape, %arg6: !shape.size, %arg7: tensor<?x2xf32>) {
    %rank = tensor.rank %arg0 {a.b} : tensor<?x6xf32>
    %0 = tensor.empty(%arg1) {a.b} : tensor<?x2xf32>
    %splat = tensor.splat %arg3[%arg1] {a.b} : tensor<?x2xf32>
    %splat_0 = tensor.splat %arg3 : tensor<2xf32>
    %inserted = tensor.insert %arg3 into %arg0[%arg1, %arg1] {a.b} : tensor<?x6xf32>
    %reshape = tensor.reshape %arg0(%arg2) {a.b} : (tensor<?x6xf32>, tensor<2xindex>) -> tensor<?x?xf32>
    %expanded = tensor.expand_shape %arg0 [[0], [1, 2]] output_shape [%arg1, 2, 3] {a.b} : tensor<?x6xf32> into tensor<?x2x3xf32>
    %collapsed = tensor.collapse_shape %arg0 [[0, 1]] {a.b} : tensor<?x6xf32> into tensor<?xf32>
    %1 = tensor.bitcast %arg0 {a.b} : tensor<?x6xf32> to tensor<?x6xi32>
    %concat = tensor.concat dim(0) %arg0, %arg0 {a.b} : (tensor<?x6xf32>, tensor<?x6xf32>) -> tensor<?x6xf32>
    %extracted_slice = tensor.extract_slice %arg0[0, %arg1] [%arg1, 2] [1, 1] {a.b} : tensor<?x6xf32> to tensor<?x2xf32>
    %inserted_slice = tensor.insert_slice %extracted_slice into %arg0[0, %arg1] [%arg1, 2] [1, 1] {a.b} : tensor<?x2xf32> into tensor<?x6xf32>
    %2 = shape.add %arg1, %arg6 {a.b} : index, !shape.size -> !shape.size
    %3 = shape.max %arg6, %arg6 {a.b} : !shape.size, !shape.size -> !shape.size
    %4 = shape.rank %arg2 {a.b} : tensor<2xindex> -> index
    %5 = shape.get_extent %arg2, %arg1 {a.b} : tensor<2xindex>, index -> index
    %6 = shape.dim %arg0, %arg1 {a.b} : tensor<?x6xf32>, index -> index
    %c3 = shape.const_size 3 {a.b}
    %7 = shape.from_extents %arg1, %arg6 {a.b} : index, !shape.size
    %8 = shape.from_extent_tensor %arg2 {a.b} : tensor<2xindex>
    %9 = shape.to_extent_tensor %arg5 {a.b} : !shape.shape -> tensor<2xindex>
    %10 = shape.index_to_size %arg1 {a.b}
    %11 = shape.size_to_index %arg6 {a.b} : !shape.size
    %12 = shape.concat %arg5, %arg5 {a.b} : !shape.shape, !shape.shape -> !shape.shape
    %13 = shape.shape_eq %arg2, %arg2 {a.b} : tensor<2xindex>, tensor<2xindex>
    %14 = shape.is_broadcastable %arg2, %arg2 {a.b} : tensor<2xindex>, tensor<2xindex>
    %15 = shape.cstr_eq %arg2, %arg2 {a.b} : tensor<2xindex>, tensor<2xindex>
    %16 = shape.cstr_require %arg4, "m" {a.b}
    %17 = shape.const_witness true {a.b}
    %18 = shape.assuming_all %16, %17 {a.b}
    %19 = shape.any %arg2, %arg2 {a.b} : tensor<2xindex>, tensor<2xindex> -> tensor<2xindex>
    return
  }
  func.func @g(%arg0: i32, %arg1: f32, %arg2: tensor<4xf32>, %arg3: tensor<4xi32>, %arg4: !stablehlo.token) {
    %0 = arith.divsi %arg0, %arg0 exact {a.b} : i32
    %1 = arith.shli %arg0, %arg0 overflow<nsw> {a.b} : i32
    %2 = arith.shrui %arg0, %arg0 exact : i32
    %3 = arith.trunci %arg0 overflow<nsw> {a.b} : i32 to i8
    %4 = arith.trunci %arg0 : i32 to i8
    %5 = arith.extui %arg0 nneg {a.b} : i32 to i64
    %6 = arith.index_castui %arg0 nneg : i32 to index
    %7 = arith.extf %arg1 fastmath<fast> : f32 to f64
    %8 = arith.extf %arg1 fastmath<none> : f32 to f64
    %9 = arith.extf %arg1 : f32 to f64
    %10 = arith.truncf %arg1 downward fastmath<fast> : f32 to f16
    %11 = arith.truncf %arg1 : f32 to f16
    %12 = arith.addf %arg1, %arg1 to_nearest_even fastmath<fast> : f32
    %13 = arith.cmpf ult, %arg1, %arg1 fastmath<fast> {a.b} : f32
    %14 = arith.cmpf true, %arg1, %arg1 : f32
    %15 = arith.maxnumf %arg1, %arg1 : f32
    %sum, %overflow = arith.addui_extended %arg0, %arg0 : i32, i1
    %diff, %borrow = arith.subui_extended %arg0, %arg0 : i32, i1
    %low, %high = arith.mulsi_extended %arg0, %arg0 : i32
    %16 = math.ceil %arg1 : f32
    %17 = math.absi %arg0 : i32
    %18 = mhlo.erf %arg2 {a.b} : tensor<4xf32>
    %19 = mhlo.acos %arg2 : tensor<4xf32>
    %20 = mhlo.copy %arg2 : tensor<4xf32>
    %21 = mhlo.mulhi %arg3, %arg3 : tensor<4xi32>
    %values, %indices = mhlo.topk(%arg2, k = 2) {a.b} : tensor<4xf32> -> (tensor<2xf32>, tensor<2xi32>)
    %values_0, %indices_1 = mhlo.topk(%arg2, k = 2, largest = false) : tensor<4xf32> -> (tensor<2xf32>, tensor<2xi32>)
    %values_2, %indices_3 = mhlo.topk(%arg2, k = 2, is_stable = false) : tensor<4xf32> -> (tensor<2xf32>, tensor<2xi32>)
    %22 = mhlo.add_dependency %arg2, %arg4 {a.b} : (tensor<4xf32>, !stablehlo.token) -> tensor<4xf32>
    return
  }
}
