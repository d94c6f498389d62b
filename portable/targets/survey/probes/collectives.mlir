// op:stablehlo.all_gather
%0 = "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = dense<0> : tensor<1x1xi64>} : (!V) -> !V
return %0 : !V
// op:stablehlo.all_gather+several_operands alone
%0:2 = "stablehlo.all_gather"(%x, %y) {all_gather_dim = 0, replica_groups = dense<0> : tensor<1x1xi64>} : (!V, !V) -> (!V, !V)
return %0#0, %0#1 : !V, !V
// op:stablehlo.all_reduce
%0 = "stablehlo.all_reduce"(%x) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {replica_groups = dense<0> : tensor<1x1xi64>} : (!V) -> !V
return %0 : !V
// op:stablehlo.all_reduce+several_operands alone
%0:2 = "stablehlo.all_reduce"(%x, %y) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {replica_groups = dense<0> : tensor<1x1xi64>} : (!V, !V) -> (!V, !V)
return %0#0, %0#1 : !V, !V
// op:stablehlo.all_reduce+wider_result alone
%0 = stablehlo.convert %x : (!V) -> tensor<4xf16>
%1 = "stablehlo.all_reduce"(%0) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {replica_groups = dense<0> : tensor<1x1xi64>} : (tensor<4xf16>) -> !V
return %1 : !V
// op:stablehlo.all_to_all
%0 = "stablehlo.all_to_all"(%x) {concat_dimension = 0, replica_groups = dense<0> : tensor<1x1xi64>, split_count = 1, split_dimension = 0} : (!V) -> !V
return %0 : !V
// op:stablehlo.all_to_all+several_operands alone
%0:2 = "stablehlo.all_to_all"(%x, %y) {concat_dimension = 0, replica_groups = dense<0> : tensor<1x1xi64>, split_count = 1, split_dimension = 0} : (!V, !V) -> (!V, !V)
return %0#0, %0#1 : !V, !V
// op:stablehlo.reduce_scatter
%0 = "stablehlo.reduce_scatter"(%x) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {replica_groups = dense<0> : tensor<1x1xi64>, scatter_dimension = 0} : (!V) -> !V
return %0 : !V
// op:stablehlo.reduce_scatter+wider_result alone
%0 = stablehlo.convert %x : (!V) -> tensor<4xf16>
%1 = "stablehlo.reduce_scatter"(%0) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {replica_groups = dense<0> : tensor<1x1xi64>, scatter_dimension = 0} : (tensor<4xf16>) -> !V
return %1 : !V
// op:stablehlo.collective_broadcast alone
%0 = "stablehlo.collective_broadcast"(%x) {replica_groups = dense<0> : tensor<1x1xi64>} : (!V) -> !V
return %0 : !V
// op:stablehlo.collective_broadcast+several_operands alone
%0:2 = "stablehlo.collective_broadcast"(%x, %y) {replica_groups = dense<0> : tensor<1x1xi64>} : (!V, !V) -> (!V, !V)
return %0#0, %0#1 : !V, !V
// op:stablehlo.collective_broadcast+dynamic_root alone
%0 = stablehlo.constant dense<0> : tensor<1xi32>
%1 = "stablehlo.collective_broadcast"(%x, %0) {has_dynamic_root, replica_groups = dense<0> : tensor<1x1xi64>} : (!V, tensor<1xi32>) -> !V
return %1 : !V
// op:stablehlo.collective_reduce alone
%0 = "stablehlo.collective_reduce"(%x) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {replica_groups = dense<0> : tensor<1x1xi64>} : (!V) -> !V
return %0 : !V
// op:stablehlo.collective_reduce+several_operands alone
%0:2 = "stablehlo.collective_reduce"(%x, %y) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {replica_groups = dense<0> : tensor<1x1xi64>} : (!V, !V) -> (!V, !V)
return %0#0, %0#1 : !V, !V
// op:stablehlo.collective_reduce+dynamic_root alone
%0 = stablehlo.constant dense<0> : tensor<1xi32>
%1 = "stablehlo.collective_reduce"(%x, %0) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {has_dynamic_root, replica_groups = dense<0> : tensor<1x1xi64>} : (!V, tensor<1xi32>) -> !V
return %1 : !V
// op:stablehlo.collective_permute alone
%0 = "stablehlo.collective_permute"(%x) {source_target_pairs = dense<0> : tensor<1x2xi64>} : (!V) -> !V
return %0 : !V
// op:stablehlo.cross-replica-sum
%0 = "stablehlo.cross-replica-sum"(%x) {replica_groups = dense<0> : tensor<1x1xi64>} : (!V) -> !V
return %0 : !V
// op:stablehlo.replica_id alone
%0 = stablehlo.replica_id : tensor<ui32>
%1 = stablehlo.convert %0 : (tensor<ui32>) -> !N
%2 = stablehlo.add %1, %n : !N
return %2 : !N
// op:stablehlo.partition_id alone
%0 = stablehlo.partition_id : tensor<ui32>
%1 = stablehlo.convert %0 : (tensor<ui32>) -> !N
%2 = stablehlo.add %1, %n : !N
return %2 : !N
// op:stablehlo.async_start alone
%0 = "stablehlo.async_start"(%x) ({
^bb0(%a: !V):
  %b = "stablehlo.collective_permute"(%a) {source_target_pairs = dense<0> : tensor<1x2xi64>} : (!V) -> !V
  stablehlo.return %b : !V
}) : (!V) -> !stablehlo.future<!V>
%1 = "stablehlo.async_done"(%0) : (!stablehlo.future<!V>) -> !V
return %1 : !V
// op:stablehlo.all_gather+mesh_axes gives=%x
%0 = "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = #stablehlo.replica_group_mesh_axes<mesh = #stablehlo.mesh<axes=[<name = "x", size = 1>]>, axes = [#stablehlo.axis_ref<name = "x">]>} : (!V) -> !V
return %0 : !V
// program:shared_channel gives=%x
%0 = "stablehlo.all_gather"(%x) {all_gather_dim = 0, channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, replica_groups = dense<0> : tensor<1x1xi64>, use_global_device_ids} : (!V) -> !V
%1 = "stablehlo.all_reduce"(%0) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, replica_groups = dense<0> : tensor<1x1xi64>, use_global_device_ids} : (!V) -> !V
return %1 : !V
