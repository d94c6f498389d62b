// call:Sharding gives=%x
%0 = stablehlo.custom_call @Sharding(%x) {mhlo.sharding = "{replicated}"} : (!V) -> !V
return %0 : !V
// call:SPMDFullToShardShape devices=2 gives=%u
%0 = stablehlo.custom_call @Sharding(%u) {mhlo.sharding = "{devices=[2]0,1}"} : (!V) -> !V
%1 = stablehlo.custom_call @SPMDFullToShardShape(%0) {mhlo.sharding = "{manual}"} : (!V) -> tensor<2xf32>
%2 = stablehlo.abs %1 : tensor<2xf32>
%3 = stablehlo.custom_call @Sharding(%2) {mhlo.sharding = "{manual}"} : (tensor<2xf32>) -> tensor<2xf32>
%4 = stablehlo.custom_call @SPMDShardToFullShape(%3) {mhlo.sharding = "{devices=[2]0,1}"} : (tensor<2xf32>) -> !V
return %4 : !V
// dialect:sdy gives=%u
%0 = stablehlo.abs %u {sdy.sharding_rule = #sdy.op_sharding_rule<([i])->([i]) {i=4}, custom>} : !V
return %0 : !V
// dialect:sdy+sharding_constraint devices=2 gives=%x
%0 = sdy.sharding_constraint %x <@mesh, [{"x", ?}]> : !V
return %0 : !V
sdy.mesh @mesh = <["x"=2]>
// dialect:sdy+reshard devices=2 gives=%x
%0 = sdy.reshard %x <@mesh, [{"x"}]> : !V
return %0 : !V
sdy.mesh @mesh = <["x"=2]>
// dialect:sdy+sharding_group devices=2 gives=%x
sdy.sharding_group %x group_id=0 : !V
return %x : !V
sdy.mesh @mesh = <["x"=2]>
// dialect:sdy+unreduced devices=2 gives=%u
%0 = sdy.sharding_constraint %u <@mesh, [{"x"}]> : !V
%1 = stablehlo.dot_general %0, %0, contracting_dims = [0] x [0] : (!V, !V) -> !S
%2 = sdy.sharding_constraint %1 <@mesh, [], unreduced={"x"}> : !S
%3 = sdy.sharding_constraint %2 <@mesh, []> : !S
%4 = stablehlo.broadcast_in_dim %3, dims = [] : (!S) -> !V
%5 = stablehlo.minimum %u, %4 : !V
return %5 : !V
sdy.mesh @mesh = <["x"=2]>
// dialect:sdy+manual_computation devices=2 gives=%u
%0 = sdy.manual_computation(%u) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{"x"}]>] manual_axes={"x"} (%a: tensor<2xf32>) {
  %1 = stablehlo.abs %a : tensor<2xf32>
  sdy.return %1 : tensor<2xf32>
} : (!V) -> !V
return %0 : !V
sdy.mesh @mesh = <["x"=2]>
