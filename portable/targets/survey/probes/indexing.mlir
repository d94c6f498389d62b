// op:stablehlo.gather symbolic
%0 = "stablehlo.gather"(%m, %j) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (!M, !I) -> !M
return %0 : !M
// op:stablehlo.scatter symbolic
%0 = "stablehlo.scatter"(%x, %j, %y) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (!V, !I, !V) -> !V
return %0 : !V
// op:stablehlo.sort symbolic
%0:2 = "stablehlo.sort"(%x, %j) ({
^bb0(%a: !S, %b: !S, %c: !N, %d: !N):
  %less = stablehlo.compare LT, %a, %b : (!S, !S) -> tensor<i1>
  stablehlo.return %less : tensor<i1>
}) {dimension = 0, is_stable = true} : (!V, !I) -> (!V, !I)
return %0#0, %0#1 : !V, !I
// op:stablehlo.torch_index_select alone symbolic
%0 = "stablehlo.torch_index_select"(%m, %j) {batch_dims = 0, dim = 0} : (!M, !I) -> !M
return %0 : !M
// op:stablehlo.gather+batching_dimensions alone
%0 = "stablehlo.gather"(%q, %j) {dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>} : (!Q, !I) -> !V
return %0 : !V
// op:stablehlo.scatter+batching_dimensions alone
%0 = "stablehlo.scatter"(%q, %j, %y) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [1], input_batching_dims = [0], scatter_indices_batching_dims = [0], scatter_dims_to_operand_dims = [1], index_vector_dim = 1>} : (!Q, !I, !V) -> !Q
return %0 : !Q
// op:stablehlo.scatter+wider_result alone
%0 = stablehlo.convert %x : (!V) -> tensor<4xf16>
%1 = "stablehlo.scatter"(%0, %j, %0) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4xf16>, !I, tensor<4xf16>) -> !V
return %1 : !V
// op:stablehlo.dynamic_gather alone symbolic
%0 = stablehlo.constant dense<[1, 3]> : tensor<2xi32>
%1 = "stablehlo.dynamic_gather"(%m, %j, %0) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>} : (!M, !I, tensor<2xi32>) -> !M
return %1 : !M
// op:stablehlo.dynamic_gather+batching_dimensions alone
%0 = stablehlo.constant dense<1> : tensor<2xi32>
%1 = "stablehlo.dynamic_gather"(%q, %j, %0) {dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>} : (!Q, !I, tensor<2xi32>) -> !V
return %1 : !V
