// Ops and attributes of other dialects, among StableHLO's.
module @sharded {
  sdy.mesh @mesh = <["a"=4, "b"=2]>
  sdy.mesh @reversed = <["a"=4, "b"=2], device_ids=[7, 6, 5, 4, 3, 2, 1, 0]>
  sdy.mesh @single = <[], device_ids=[3]>
  func.func @main(
      %x: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"a":(1)2, ?}p1, {}], replicated={"b"}>})
      -> tensor<8x8xf32> {
    %0 = stablehlo.add %x, %x
        {sdy.sharding = #sdy.sharding_per_value<[<mesh<["c"=8]>, [{"c"}, {?}]>]>} : tensor<8x8xf32>
    %1 = sdy.sharding_constraint %0 <@mesh, [{"a"}, {"b"}]> : tensor<8x8xf32>
    %2 = sdy.all_gather [{}, {"b"}] %1 out_sharding=<@mesh, [{"a"}, {}]> : tensor<8x8xf32>
    %3 = sdy.all_to_all [{"a"}: 0->1] %2 out_sharding=<@mesh, [{}, {"a"}]> : tensor<8x8xf32>
    %4 = sdy.all_reduce {"b"} %3 out_sharding=<@mesh, [{}, {"a"}]> : tensor<8x8xf32>
    %5 = sdy.manual_computation(%4) in_shardings=[<@mesh, [{"a"}, {}]>]
        out_shardings=[<@mesh, [{"a"}, {}]>] manual_axes={"a"} (%part: tensor<2x8xf32>) {
      %e = chlo.erf %part : tensor<2x8xf32> -> tensor<2x8xf32>
      %m = stablehlo.multiply %e, %part : tensor<2x8xf32>
      sdy.return %m : tensor<2x8xf32>
    } : (tensor<8x8xf32>) -> tensor<8x8xf32>
    sdy.sharding_group %5 group_id=3 : tensor<8x8xf32>
    %6 = stablehlo.custom_call @kernel(%5, %0) {sdy.sharding_rule = #sdy.op_sharding_rule<
        ([ij, k], [l, k])->([ij, k]) {i=2, j=4, k=8, l=8} reduction={l} need_replication={k}, custom>}
        : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<8x8xf32>
    return %6 : tensor<8x8xf32>
  }
}
