// in:  [-2.5, -0.75, 0.5, 3.5]
// out: [-0.999593, -0.7111556, 0.5204999, 0.9999992]
func.func @chlo_erf(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = chlo.erf %arg0 : tensor<4xf32> -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// in:  [1.5, -4.0, 0.25, 2.0]
// out: [2.0, 1.5]
// out: [3, 0]
func.func @chlo_top_k(%arg0: tensor<4xf32>) -> (tensor<2xf32>, tensor<2xi32>) {
  %values, %indices = chlo.top_k(%arg0, k = 2) : tensor<4xf32> -> (tensor<2xf32>, tensor<2xi32>)
  return %values, %indices : tensor<2xf32>, tensor<2xi32>
}

// -----

// in:  [[-2.0, 5.0, 1.0], [-3.0, 4.0, 0.0]]
// in:  [0.0, 4.5, 1.0]
// out: [[true, false, false], [true, true, true]]
func.func @chlo_broadcast_compare(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>) -> tensor<2x3xi1> {
  %0 = chlo.broadcast_compare %arg0, %arg1 {broadcast_dimensions = array<i64: 1>, comparison_direction = #chlo<comparison_direction LT>} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xi1>
  return %0 : tensor<2x3xi1>
}

// -----

func.func @sdy_sharding(%arg0: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@sdy_sharding.mesh, [{"x"}, {}]>}) -> tensor<8x8xf32> {
  %0 = stablehlo.negate %arg0 {sdy.sharding = #sdy.sharding_per_value<[<@sdy_sharding.mesh, [{"x":(1)2, ?}p1, {}], replicated={"y"}>]>} : tensor<8x8xf32>
  %1 = sdy.sharding_constraint %0 <@sdy_sharding.mesh, [{?}, {"y"}]> : tensor<8x8xf32>
  return %1 : tensor<8x8xf32>
}
sdy.mesh @sdy_sharding.mesh = <["x"=4, "y"=2]>

// -----

func.func @sdy_manual_computation(%arg0: tensor<8xf32>) -> tensor<8xf32> {
  %0 = sdy.manual_computation(%arg0) in_shardings=[<@sdy_manual_computation.mesh, [{"x"}]>] out_shardings=[<@sdy_manual_computation.mesh, [{"x"}]>] manual_axes={"x"} (%arg1: tensor<4xf32>) {
    %1 = stablehlo.negate %arg1 : tensor<4xf32>
    sdy.return %1 : tensor<4xf32>
  } : (tensor<8xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}
sdy.mesh @sdy_manual_computation.mesh = <["x"=2]>

// -----

func.func @sdy_mesh_as_replica_groups(%arg0: tensor<4xf32>) -> tensor<8xf32> {
  %0 = "stablehlo.all_gather"(%arg0) <{all_gather_dim = 0 : i64, replica_groups = #stablehlo.replica_group_mesh_axes<mesh = @sdy_mesh_as_replica_groups.mesh, axes = [#stablehlo.axis_ref<name = "x">]>}> : (tensor<4xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}
sdy.mesh @sdy_mesh_as_replica_groups.mesh = <["x"=2]>

// -----

func.func @unknown_dialect(%arg0: tensor<4xf32>) -> !vendor.handle<4> {
  %0 = stablehlo.negate %arg0 {vendor.flag, vendor.sizes = array<i32: 1, 2>, vendor.tile = #vendor.tile<2x2>} : tensor<4xf32>
  %1 = "vendor.upload"(%0) {queue = 1 : i32} : (tensor<4xf32>) -> !vendor.handle<4>
  return %1 : !vendor.handle<4>
}
