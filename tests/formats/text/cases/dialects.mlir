module {
  sdy.mesh @mesh = <["a"=2, "b"=4]>
  sdy.mesh @one = <[], device_ids=[3]>
  func.func @sdy(%arg0: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"a"}, {}]>}, %arg1: tensor<8xf32>) {
    %0 = sdy.sharding_constraint %arg0 <@mesh, [{"a", ?}p1, {"b":(1)2}], replicated={"b":(2)2}> : tensor<8x8xf32>
    %1 = sdy.reshard %arg1 <mesh<["c"=2], device_ids=[1, 0]>, [{}], unreduced={"c"}> : tensor<8xf32>
    %2 = sdy.all_gather [{"a"}, {}] %arg0 out_sharding=<@mesh, [{}, {}]> : tensor<8x8xf32>
    %3 = sdy.all_slice [{}, {"b"}] %2 out_sharding=<@mesh, [{}, {"b"}]> : tensor<8x8xf32>
    %4 = sdy.all_to_all [{"b"}: 1->0] %3 out_sharding=<@mesh, [{"b"}, {}]> : tensor<8x8xf32>
    %5 = sdy.collective_permute %4 out_sharding=<@mesh, [{"b":(2)2, "a"}, {}]> : tensor<8x8xf32>
    %6 = sdy.all_reduce max {"a"} %4 out_sharding=<@mesh, [{"b"}, {}]> : tensor<8x8xf32>
    %7 = sdy.reduce_scatter [{"a"}, {}] %2 out_sharding=<@mesh, [{"a"}, {}]> : tensor<8x8xf32>
    %8 = sdy.sharded_to_unreduced [{"a"}, {}] %arg0 out_sharding=<@mesh, [{}, {}], unreduced={"a"}> : tensor<8x8xf32>
    %9 = sdy.propagation_barrier %arg1 allowed_direction=BACKWARD : tensor<8xf32>
    sdy.sharding_group %arg1 group_id=3 : tensor<8xf32>
    %10 = sdy.constant dense<1> : tensor<i32>
    %11 = stablehlo.add %arg1, %arg1 {sdy.sharding_rule = #sdy.op_sharding_rule<([ij], [ij])->([ij]) {i=2, j=4} permutation={j}, custom>} : tensor<8xf32>
    %12 = sdy.data_flow_edge %11 sharding=<@mesh, [{?}]> : tensor<8xf32>
    %13 = sdy.manual_computation(%arg1) in_shardings=[<@mesh, [{"a"}]>] out_shardings=[<@mesh, [{"a"}]>] manual_axes={"a"} (%arg2: tensor<4xf32>) {
      sdy.return %arg2 : tensor<4xf32>
    } : (tensor<8xf32>) -> tensor<8xf32>
    %14 = sdy.named_computation<"f">(%arg1) out_shardings=[<@mesh, [{"b"}]>] (%arg2: tensor<8xf32>) {
      sdy.return %arg2 : tensor<8xf32>
    } {x.a} : (tensor<8xf32>) -> tensor<8xf32>
    return
  }
  func.func @chlo(%arg0: tensor<4xf32>, %arg1: tensor<f32>) {
    %0 = chlo.erf %arg0 : tensor<4xf32> -> tensor<4xf32>
    %1 = chlo.broadcast_add %arg0, %arg1 : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    %values, %indices = chlo.top_k(%arg0, k = 2) : tensor<4xf32> -> (tensor<2xf32>, tensor<2xi32>)
    %2 = chlo.constant dense<1.000000e+00> : tensor<f32>
    %3:2 = chlo.scan(%arg0) inits (%arg1) dimension=0  {
    ^bb0(%input: tensor<f32>, %carry: tensor<f32>):
      stablehlo.return %input, %carry : tensor<f32>, tensor<f32>
    } : (tensor<4xf32>, tensor<f32>) -> (tensor<4xf32>, tensor<f32>)
    return
  }
  func.func @sizes(%arg0: tensor<?x2xf32>) {
    %c0 = arith.constant 0 : index
    %c-1_i32 = arith.constant -1 : i32
    %dim = tensor.dim %arg0, %c0 : tensor<?x2xf32>
    %0 = arith.muli %dim, %dim : index
    %1 = arith.index_cast %0 : index to i32
    %2 = shape.shape_of %arg0 : tensor<?x2xf32> -> tensor<2xindex>
    %extracted = tensor.extract %2[%c0] : tensor<2xindex>
    %from_elements = tensor.from_elements %extracted, %extracted : tensor<2xindex>
    %3 = shape.const_shape [1, 2] : tensor<2xindex>
    %4 = shape.cstr_broadcastable %from_elements, %3 : tensor<2xindex>, tensor<2xindex>
    %5 = shape.assuming %4 -> (tensor<2xindex>) {
      %6 = shape.broadcast %from_elements, %3 : tensor<2xindex>, tensor<2xindex> -> tensor<2xindex>
      shape.assuming_yield %6 : tensor<2xindex>
    }
    %cast = tensor.cast %arg0 : tensor<?x2xf32> to tensor<?x?xf32>
    %f = constant @sizes : (tensor<?x2xf32>) -> ()
    call_indirect %f(%arg0) : (tensor<?x2xf32>) -> ()
    return
  }
  func.func @scalars(%arg0: tensor<2xf32>, %arg1: i32, %arg2: tensor<2xi32>) {
    %0 = arith.addf %arg0, %arg0 : tensor<2xf32>
    %1 = arith.negf %0 fastmath<fast> {x.y} : tensor<2xf32>
    %2 = arith.addi %arg1, %arg1 overflow<nsw, nuw> : i32
    %3 = arith.maxsi %2, %arg1 : i32
    %4 = arith.cmpi ult, %2, %3 : i32
    %5 = arith.cmpi eq, %arg2, %arg2 : tensor<2xi32>
    %6 = arith.select %4, %0, %1 : tensor<2xf32>
    %7 = arith.select %5, %0, %1 : tensor<2xi1>, tensor<2xf32>
    return
  }
}
