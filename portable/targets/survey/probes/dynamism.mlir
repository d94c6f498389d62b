// op:stablehlo.dynamic_iota
%shape = stablehlo.constant dense<4> : tensor<1xi32>
%0 = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<1xi32>) -> !V
%1 = stablehlo.add %0, %x : !V
return %1 : !V
// op:stablehlo.dynamic_broadcast_in_dim
%shape = stablehlo.constant dense<[4, 3]> : tensor<2xi32>
%0 = stablehlo.dynamic_broadcast_in_dim %x, %shape, dims = [0] : (!V, tensor<2xi32>) -> !M
return %0 : !M
// op:stablehlo.dynamic_reshape
%shape = stablehlo.constant dense<2> : tensor<2xi32>
%0 = stablehlo.dynamic_reshape %x, %shape : (!V, tensor<2xi32>) -> tensor<2x2xf32>
return %0 : tensor<2x2xf32>
// op:stablehlo.dynamic_pad
%one = stablehlo.constant dense<1> : tensor<1xi32>
%0 = stablehlo.dynamic_pad %x, %s, %one, %one, %one : (!V, !S, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<9xf32>
return %0 : tensor<9xf32>
// op:stablehlo.real_dynamic_slice
%one = stablehlo.constant dense<1> : tensor<1xi32>
%three = stablehlo.constant dense<3> : tensor<1xi32>
%0 = stablehlo.real_dynamic_slice %x, %one, %three, %one : (!V, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xf32>
return %0 : tensor<2xf32>
// op:stablehlo.dynamic_iota dynamic
%size = stablehlo.get_dimension_size %x, dim = 0 : (!V) -> !N
%shape = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%0 = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<1xi32>) -> !V
return %0 : !V
// op:stablehlo.dynamic_broadcast_in_dim dynamic
%size = stablehlo.get_dimension_size %x, dim = 0 : (!V) -> !N
%shape = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%0 = stablehlo.dynamic_broadcast_in_dim %s, %shape, dims = [] : (!S, tensor<1xi32>) -> !V
return %0 : !V
// op:stablehlo.dynamic_reshape dynamic
%size = stablehlo.get_dimension_size %x, dim = 0 : (!V) -> !N
%shape = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%one = stablehlo.constant dense<1> : tensor<1xi32>
%0 = stablehlo.concatenate %shape, %one, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
%1 = stablehlo.dynamic_reshape %x, %0 : (!V, tensor<2xi32>) -> tensor<4x1xf32>
return %1 : tensor<4x1xf32>
// op:stablehlo.dynamic_pad dynamic
%size = stablehlo.get_dimension_size %x, dim = 0 : (!V) -> !N
%shape = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%zero = stablehlo.constant dense<0> : tensor<1xi32>
%0 = stablehlo.dynamic_pad %x, %s, %zero, %shape, %zero : (!V, !S, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> !V
return %0 : !V
// op:stablehlo.real_dynamic_slice dynamic
%size = stablehlo.get_dimension_size %x, dim = 0 : (!V) -> !N
%shape = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%one = stablehlo.constant dense<1> : tensor<1xi32>
%0 = stablehlo.real_dynamic_slice %x, %one, %shape, %one : (!V, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> !V
return %0 : !V
// op:stablehlo.dynamic_conv dynamic alone
%1 = stablehlo.constant dense<[[[1.0, 0.5]], [[-2.0, 3.0]]]> : tensor<2x1x2xf32>
%padding = stablehlo.constant dense<[[1, 0]]> : tensor<1x2xi32>
%2 = "stablehlo.dynamic_conv"(%t, %1, %padding) {batch_group_count = 1, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1} : (!T, tensor<2x1x2xf32>, tensor<1x2xi32>) -> tensor<4x3x2xf32>
return %2 : tensor<4x3x2xf32>
// op:stablehlo.set_dimension_size alone
%0 = stablehlo.set_dimension_size %x, %n, dim = 0 : (!V, !N) -> tensor<?xf32, #stablehlo.bounds<4>>
%1 = stablehlo.get_dimension_size %0, dim = 0 : (tensor<?xf32, #stablehlo.bounds<4>>) -> !N
%2 = stablehlo.negate %x : !V
%3 = stablehlo.negate %n : !N
return %1, %2, %3 : !N, !V, !N
// call:shape_assertion dynamic alone
%size = stablehlo.get_dimension_size %x, dim = 0 : (!V) -> !N
%one = stablehlo.constant dense<1> : !N
%0 = stablehlo.compare GE, %size, %one, SIGNED : (!N, !N) -> tensor<i1>
stablehlo.custom_call @shape_assertion(%0, %size) {api_version = 2 : i32, error_message = "{0}", has_side_effect = true} : (tensor<i1>, !N) -> ()
return %x : !V
// call:stablehlo.dynamic_top_k dynamic alone
%size = stablehlo.get_dimension_size %x, dim = 0 : (!V) -> !N
%0:2 = stablehlo.custom_call @stablehlo.dynamic_top_k(%x, %size) {api_version = 2 : i32} : (!V, !N) -> (!V, !I)
return %0#0, %0#1 : !V, !I
// call:stablehlo.dynamic_approx_top_k dynamic alone
%size = stablehlo.get_dimension_size %x, dim = 0 : (!V) -> !N
%shape = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%low = stablehlo.constant dense<0xFF800000> : !S
%none = stablehlo.constant dense<-1> : !N
%0:2 = stablehlo.custom_call @stablehlo.dynamic_approx_top_k(%x, %j, %low, %none, %size, %shape, %shape) {called_computations = [@greater], indices_of_shape_operands = dense<[5, 6]> : tensor<2xi64>, mhlo.backend_config = {aggregate_to_topk = true, is_fallback = true, recall_target = 0.95 : f32, reduction_dim = 0, reduction_input_size_override = -1}} : (!V, !I, !S, !N, !N, tensor<1xi32>, tensor<1xi32>) -> (!V, !I)
return %0#0 : !V
func.func private @greater(%a: !S, %b: !S, %c: !N, %d: !N) -> tensor<i1> {
  %0 = stablehlo.compare GT, %a, %b : (!S, !S) -> tensor<i1>
  return %0 : tensor<i1>
}
// call:stablehlo.dynamic_reduce_window dynamic alone
%zero = stablehlo.constant dense<0.0> : !S
%one = stablehlo.constant dense<1> : tensor<1xi32>
%two = stablehlo.constant dense<2> : tensor<1xi32>
%padding = stablehlo.constant dense<[[1, 0]]> : tensor<1x2xi32>
%0 = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%x, %zero, %two, %one, %one, %one, %padding) {api_version = 2 : i32, called_computations = [@add]} : (!V, !S, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>) -> !V
return %0 : !V
func.func private @add(%a: !S, %b: !S) -> !S {
  %0 = stablehlo.add %a, %b : !S
  return %0 : !S
}
// call:stablehlo.dynamic_rng_bit_generator dynamic gives=%x
%size = stablehlo.get_dimension_size %x, dim = 0 : (!V) -> !N
%shape = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%state = stablehlo.constant dense<1> : tensor<2xui64>
%0:2 = stablehlo.custom_call @stablehlo.dynamic_rng_bit_generator(%state, %shape) {api_version = 2 : i32, rng_algorithm = #stablehlo<rng_algorithm DEFAULT>} : (tensor<2xui64>, tensor<1xi32>) -> (tensor<2xui64>, tensor<4xui32>)
%1 = stablehlo.convert %0#1 : (tensor<4xui32>) -> !V
%2 = stablehlo.minimum %x, %1 : !V
return %2 : !V
