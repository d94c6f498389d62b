// call:annotate_device_placement gives=%x
%0 = stablehlo.custom_call @annotate_device_placement(%x) {has_side_effect = true, mhlo.frontend_attributes = {_xla_buffer_placement = "device"}} : (!V) -> !V
return %0 : !V
// call:LayoutConstraint gives=%x
%0 = stablehlo.custom_call @LayoutConstraint(%x) {operand_layouts = [dense<0> : tensor<1xindex>], result_layouts = [dense<0> : tensor<1xindex>]} : (!V) -> !V
return %0 : !V
// call:AllocateBuffer gives=%x
%0 = stablehlo.custom_call @AllocateBuffer() : () -> !V
%zero = stablehlo.constant dense<0> : !N
%two = stablehlo.constant dense<2> : !N
%1 = stablehlo.slice %x [0:2] : (!V) -> tensor<2xf32>
%2 = stablehlo.slice %x [2:4] : (!V) -> tensor<2xf32>
%3 = stablehlo.dynamic_update_slice %0, %1, %zero : (!V, tensor<2xf32>, !N) -> !V
%4 = stablehlo.dynamic_update_slice %3, %2, %two : (!V, tensor<2xf32>, !N) -> !V
return %4 : !V
// call:mhlo.topk alone symbolic
%0:2 = stablehlo.custom_call @mhlo.topk(%m) {mhlo.attributes = {k = 2, largest = true}, mhlo.version = 1} : (!M) -> (tensor<4x2xf32>, tensor<4x2xi32>)
return %0#0, %0#1 : tensor<4x2xf32>, tensor<4x2xi32>
// call:ApproxTopK alone
%low = stablehlo.constant dense<0xFF800000> : !S
%none = stablehlo.constant dense<-1> : !N
%0:2 = stablehlo.custom_call @ApproxTopK(%x, %j, %low, %none) {called_computations = [@greater], mhlo.backend_config = {aggregate_to_topk = true, is_fallback = true, recall_target = 0.95 : f32, reduction_dim = 0, reduction_input_size_override = -1, top_k = 2}} : (!V, !I, !S, !N) -> (tensor<2xf32>, tensor<2xi32>)
return %0#0 : tensor<2xf32>
func.func private @greater(%a: !S, %b: !S, %c: !N, %d: !N) -> tensor<i1> {
  %0 = stablehlo.compare GT, %a, %b : (!S, !S) -> tensor<i1>
  return %0 : tensor<i1>
}
// composite:chlo.top_k symbolic gives=%z
%0:2 = stablehlo.composite "chlo.top_k" %z {composite_attributes = {is_stable = true, k = 1}, decomposition = @impl, version = 1 : i32} : (!Z) -> (!Z, tensor<4x1xi32>)
return %0#0 : !Z
func.func private @impl(%a: !Z) -> (!Z, tensor<4x1xi32>) {
  %0 = stablehlo.convert %a : (!Z) -> tensor<4x1xi32>
  %1 = stablehlo.subtract %0, %0 : tensor<4x1xi32>
  return %a, %1 : !Z, tensor<4x1xi32>
}
// composite:chlo.scan gives=%z
%zero = stablehlo.constant dense<0.0> : !V
%0:2 = stablehlo.composite "chlo.scan" %z, %zero ({
^bb0(%a: !V, %b: !V):
  %c = stablehlo.add %a, %b : !V
  stablehlo.return %c, %c : !V, !V
}) {composite_attributes = {dimension = 1, is_associative = true, is_reverse = false, operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>}, decomposition = @impl, version = 1 : i32} : (!Z, !V) -> (!Z, !V)
return %0#0 : !Z
func.func private @impl(%a: !Z, %b: !V) -> (!Z, !V) {
  %0 = stablehlo.reshape %a : (!Z) -> !V
  return %a, %0 : !Z, !V
}
// composite:chlo.ragged_dot alone
%sizes = stablehlo.constant dense<4> : tensor<1xi32>
%0 = stablehlo.reshape %m : (!M) -> tensor<1x4x3xf32>
%1 = stablehlo.composite "chlo.ragged_dot" %q, %0, %sizes {composite_attributes = {precision_config = ["HIGH", "HIGH"], ragged_dot_dimension_numbers = [dense<> : tensor<0xi64>, dense<> : tensor<0xi64>, dense<1> : tensor<1xi64>, dense<1> : tensor<1xi64>, dense<0> : tensor<1xi64>, dense<0> : tensor<1xi64>]}, decomposition = @impl, version = 1 : i32} : (!Q, tensor<1x4x3xf32>, tensor<1xi32>) -> !M
return %1 : !M
func.func private @impl(%a: !Q, %b: tensor<1x4x3xf32>, %c: tensor<1xi32>) -> !M {
  %0 = stablehlo.reshape %b : (tensor<1x4x3xf32>) -> !M
  %1 = stablehlo.dot_general %a, %0, contracting_dims = [1] x [0] : (!Q, !M) -> !M
  return %1 : !M
}
// call:Qr alone
%0:2 = stablehlo.custom_call @Qr(%m) : (!M) -> (!M, tensor<3xf32>)
return %0#0, %0#1 : !M, tensor<3xf32>
// call:ProductOfElementaryHouseholderReflectors alone
%0 = stablehlo.custom_call @ProductOfElementaryHouseholderReflectors(%q, %u) : (!Q, !V) -> !Q
return %0 : !Q
// call:Eigh gives=%q
// The eigenvectors' signs are free, so the matrix is put together again.
%0:2 = stablehlo.custom_call @Eigh(%q) {backend_config = "1,1,100,1e-6"} : (!Q) -> (!Q, !V)
%1 = stablehlo.broadcast_in_dim %0#1, dims = [1] : (!V) -> !Q
%2 = stablehlo.multiply %0#0, %1 : !Q
%3 = stablehlo.dot_general %2, %0#0, contracting_dims = [1] x [1], precision = [HIGHEST, HIGHEST] : (!Q, !Q) -> !Q
return %3 : !Q
