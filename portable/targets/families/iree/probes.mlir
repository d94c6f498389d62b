// program:scatter_out_of_bounds
// One column is too far, so a compiler that does not drop it writes into the next row.
%at = stablehlo.constant dense<[[0, 2], [-1, 0]]> : tensor<2x2xi32>
%step = stablehlo.broadcast_in_dim %n, dims = [] : (!N) -> tensor<2x2xi32>
%0 = stablehlo.add %at, %step : tensor<2x2xi32>
%1 = stablehlo.slice %x [0:2] : (!V) -> tensor<2xf32>
%2 = "stablehlo.scatter"(%m, %0, %1) ({
^bb0(%a: !S, %b: !S):
  stablehlo.return %b : !S
}) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0, 1], scatter_dims_to_operand_dims = [0, 1], index_vector_dim = 1>} : (!M, tensor<2x2xi32>, tensor<2xf32>) -> !M
return %2 : !M
// op:stablehlo.scatter+partial_windows
%at = stablehlo.constant dense<[[0, 2], [1, 0]]> : tensor<2x2xi32>
%0 = stablehlo.reshape %m : (!M) -> tensor<2x2x3xf32>
%1 = stablehlo.reshape %x : (!V) -> tensor<2x2xf32>
%2 = "stablehlo.scatter"(%0, %at, %1) ({
^bb0(%a: !S, %b: !S):
  stablehlo.return %b : !S
}) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0, 2], scatter_dims_to_operand_dims = [0, 2], index_vector_dim = 1>} : (tensor<2x2x3xf32>, tensor<2x2xi32>, tensor<2x2xf32>) -> tensor<2x2x3xf32>
return %2 : tensor<2x2x3xf32>
// op:stablehlo.scatter+several_operands
%0:2 = "stablehlo.scatter"(%x, %i, %j, %y, %j) ({
^bb0(%a: !S, %b: !N, %c: !S, %d: !N):
  stablehlo.return %c, %d : !S, !N
}) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (!V, !I, !I, !V, !I) -> (!V, !I)
return %0#0, %0#1 : !V, !I
// program:gather_out_of_bounds
%one = stablehlo.constant dense<1> : !I
%0 = stablehlo.add %j, %one : !I
%1 = stablehlo.reshape %0 : (!I) -> tensor<4x1xi32>
%2 = "stablehlo.gather"(%m, %1) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (!M, tensor<4x1xi32>) -> !M
return %2 : !M
// op:stablehlo.gather+rows_of_symbolic_shapes dynamic
%low = stablehlo.constant dense<0> : !N
%high = stablehlo.constant dense<1> : !N
%rows = stablehlo.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
%0 = stablehlo.convert %z : (!Z) -> tensor<4x1xi32>
%1 = stablehlo.clamp %low, %0, %high : (!N, tensor<4x1xi32>, !N) -> tensor<4x1xi32>
%2 = "stablehlo.gather"(%rows, %1) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (tensor<2x3xf32>, tensor<4x1xi32>) -> !M
return %2 : !M
// program:shared_loop_state
%zeros = stablehlo.constant dense<0.0> : !V
%0:3 = stablehlo.while(%count = %n, %one = %zeros, %other = %zeros) : !N, !V, !V cond {
  %end = stablehlo.constant dense<4> : !N
  %more = stablehlo.compare LT, %count, %end : (!N, !N) -> tensor<i1>
  stablehlo.return %more : tensor<i1>
} do {
  %a = stablehlo.dynamic_slice %x, %count, sizes = [1] : (!V, !N) -> tensor<1xf32>
  %b = stablehlo.add %a, %a : tensor<1xf32>
  %c = stablehlo.dynamic_update_slice %one, %a, %count : (!V, tensor<1xf32>, !N) -> !V
  %d = stablehlo.dynamic_update_slice %other, %b, %count : (!V, tensor<1xf32>, !N) -> !V
  %next = stablehlo.add %count, %n : !N
  stablehlo.return %next, %c, %d : !N, !V, !V
}
return %0#1, %0#2 : !V, !V
// program:product_of_small_product
%0 = stablehlo.dot_general %q, %q, contracting_dims = [1] x [0] : (!Q, !Q) -> !Q
%1 = stablehlo.dot_general %0, %m, contracting_dims = [1] x [0] : (!Q, !M) -> !M
return %1 : !M
// op:stablehlo.fft+a_length_that_is_no_power_of_two
%0 = stablehlo.fft %m, type = RFFT, length = [3] : (!M) -> tensor<4x2xcomplex<f32>>
return %0 : tensor<4x2xcomplex<f32>>
// op:stablehlo.fft+several_axes
%0 = stablehlo.fft %q, type = RFFT, length = [4, 4] : (!Q) -> tensor<4x3xcomplex<f32>>
return %0 : tensor<4x3xcomplex<f32>>
// op:stablehlo.fft+symbolic_shapes dynamic
%0 = stablehlo.concatenate %z, %m, dim = 1 : (!Z, !M) -> !Q
%1 = stablehlo.fft %0, type = RFFT, length = [4] : (!Q) -> tensor<4x3xcomplex<f32>>
return %1 : tensor<4x3xcomplex<f32>>
// op:stablehlo.sort+stable_order
%one = stablehlo.constant dense<1> : !I
%0 = stablehlo.minimum %i, %one : !I
%1:2 = "stablehlo.sort"(%0, %x) ({
^bb0(%a: !N, %b: !N, %c: !S, %d: !S):
  %less = stablehlo.compare LT, %a, %b : (!N, !N) -> tensor<i1>
  stablehlo.return %less : tensor<i1>
}) {dimension = 0, is_stable = true} : (!I, !V) -> (!I, !V)
return %1#1 : !V
// op:stablehlo.sort+equal_floats
%0 = stablehlo.sign %x : !V
%1:2 = "stablehlo.sort"(%0, %j) ({
^bb0(%a: !S, %b: !S, %c: !N, %d: !N):
  %less = stablehlo.compare LT, %a, %b : (!S, !S) -> tensor<i1>
  stablehlo.return %less : tensor<i1>
}) {dimension = 0, is_stable = true} : (!V, !I) -> (!V, !I)
return %1#1 : !I
// op:stablehlo.reduce_window+windows_up_to_the_end
%zero = stablehlo.constant dense<0.0> : !S
%0 = "stablehlo.reduce_window"(%x, %zero) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {padding = dense<[[0, 3]]> : tensor<1x2xi64>, window_dimensions = array<i64: 4>} : (!V, !S) -> !V
return %0 : !V
// op:stablehlo.select_and_scatter
// The windows overlap.
%zero = stablehlo.constant dense<0.0> : !S
%0 = stablehlo.slice %y [0:3] : (!V) -> tensor<3xf32>
%1 = "stablehlo.select_and_scatter"(%x, %0, %zero) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.compare GE, %a, %b : (!S, !S) -> tensor<i1>
  stablehlo.return %c : tensor<i1>
}, {
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {window_dimensions = array<i64: 2>} : (!V, tensor<3xf32>, !S) -> !V
return %1 : !V
// op:stablehlo.select_and_scatter
// Each window has equal elements, of which the first is selected.
%zero = stablehlo.constant dense<0.0> : !S
%0 = stablehlo.slice %y [0:2] : (!V) -> tensor<2xf32>
%1 = stablehlo.sign %u : !V
%2 = "stablehlo.select_and_scatter"(%1, %0, %zero) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.compare GE, %a, %b : (!S, !S) -> tensor<i1>
  stablehlo.return %c : tensor<i1>
}, {
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {window_dimensions = array<i64: 2>, window_strides = array<i64: 2>} : (!V, tensor<2xf32>, !S) -> !V
return %2 : !V
// op:stablehlo.dot_general+narrower_unsigned_operands
%0 = stablehlo.add %i, %i : !I
%1 = stablehlo.abs %0 : !I
%2 = stablehlo.convert %1 : (!I) -> tensor<4xui8>
%3 = stablehlo.reshape %2 : (tensor<4xui8>) -> tensor<2x2xui8>
%4 = stablehlo.dot_general %3, %3, contracting_dims = [1] x [0] : (tensor<2x2xui8>, tensor<2x2xui8>) -> tensor<2x2xi32>
return %4 : tensor<2x2xi32>
// op:stablehlo.dot+narrower_unsigned_operands
%0 = stablehlo.add %i, %i : !I
%1 = stablehlo.abs %0 : !I
%2 = stablehlo.convert %1 : (!I) -> tensor<4xui8>
%3 = stablehlo.reshape %2 : (tensor<4xui8>) -> tensor<2x2xui8>
%4 = stablehlo.dot %3, %3 : (tensor<2x2xui8>, tensor<2x2xui8>) -> tensor<2x2xi32>
return %4 : tensor<2x2xi32>
// op:stablehlo.convolution+narrower_unsigned_operands
%0 = stablehlo.add %i, %i : !I
%1 = stablehlo.abs %0 : !I
%2 = stablehlo.convert %1 : (!I) -> tensor<4xui8>
%3 = stablehlo.reshape %2 : (tensor<4xui8>) -> tensor<1x4x1xui8>
%4 = stablehlo.constant dense<[[[1]], [[130]]]> : tensor<2x1x1xui8>
%5 = stablehlo.convolution(%3, %4) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1, feature_group_count = 1} : (tensor<1x4x1xui8>, tensor<2x1x1xui8>) -> tensor<1x3x1xi32>
return %5 : tensor<1x3x1xi32>
// op:stablehlo.dot_general+symbolic_shapes dynamic
%0 = stablehlo.constant dense<[[1.0, 2.0], [3.0, -4.0], [0.5, 6.0]]> : tensor<3x2xf32>
%1 = stablehlo.dot_general %m, %0, contracting_dims = [1] x [0] : (!M, tensor<3x2xf32>) -> tensor<4x2xf32>
return %1 : tensor<4x2xf32>
// op:stablehlo.dot_general+symbolic_tensors dynamic
%0 = stablehlo.constant dense<[[1.0, -2.0]]> : tensor<1x2xf32>
%1 = stablehlo.dot_general %t, %0, contracting_dims = [2] x [0] : (!T, tensor<1x2xf32>) -> tensor<4x3x2xf32>
return %1 : tensor<4x3x2xf32>
// op:stablehlo.dynamic_broadcast_in_dim+a_symbolic_operand dynamic
%size = stablehlo.get_dimension_size %x, dim = 0 : (!V) -> !N
%rows = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%three = stablehlo.constant dense<3> : tensor<1xi32>
%shape = stablehlo.concatenate %rows, %three, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
%0 = stablehlo.dynamic_broadcast_in_dim %x, %shape, dims = [0] : (!V, tensor<2xi32>) -> !M
return %0 : !M
// type:f64
// The small term survives only in 64 bits.
%small = stablehlo.constant dense<1.0e-9> : tensor<4xf64>
%scale = stablehlo.constant dense<1.0e9> : tensor<4xf64>
%0 = stablehlo.convert %x : (!V) -> tensor<4xf64>
%1 = stablehlo.add %0, %small : tensor<4xf64>
%2 = stablehlo.subtract %1, %0 : tensor<4xf64>
%3 = stablehlo.multiply %2, %scale : tensor<4xf64>
%4 = stablehlo.convert %3 : (tensor<4xf64>) -> !V
return %4 : !V
// op:stablehlo.pad+symbolic_shapes dynamic
%0 = stablehlo.pad %m, %s, low = [1, 2], high = [1, 0], interior = [0, 0] : (!M, !S) -> tensor<4x5xf32>
return %0 : tensor<4x5xf32>
// op:stablehlo.reduce_window+symbolic_shapes dynamic
// A size that is spelled 04 stays static.
%low = stablehlo.constant dense<0xFF800000> : !S
%size = stablehlo.get_dimension_size %x, dim = 0 : (!V) -> !N
%rows = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%rest = stablehlo.constant dense<[3, 3, 2]> : tensor<3xi32>
%shape = stablehlo.concatenate %rows, %rest, dim = 0 : (tensor<1xi32>, tensor<3xi32>) -> tensor<04xi32>
%0 = stablehlo.dynamic_iota %shape, dim = 1 : (tensor<04xi32>) -> tensor<4x3x3x2xf32>
%1 = "stablehlo.reduce_window"(%0, %low) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.maximum %a, %b : !S
  stablehlo.return %c : !S
}) {window_dimensions = array<i64: 1, 2, 2, 1>} : (tensor<4x3x3x2xf32>, !S) -> tensor<4x2x2x2xf32>
return %1 : tensor<4x2x2x2xf32>
// op:stablehlo.dot_general+symbolic_batches dynamic
%0 = stablehlo.dot_general %t, %t, batching_dims = [0, 2] x [0, 2], contracting_dims = [] x [] : (!T, !T) -> tensor<4x1x3x3xf32>
return %0 : tensor<4x1x3x3xf32>
// op:stablehlo.dynamic_gather+symbolic_shapes dynamic
%size = stablehlo.get_dimension_size %m, dim = 0 : (!M) -> !N
%rows = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%column = stablehlo.reshape %n : (!N) -> tensor<1xi32>
%two = stablehlo.constant dense<2> : tensor<1xi32>
%sizes = stablehlo.concatenate %rows, %two, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
%0 = "stablehlo.dynamic_gather"(%m, %column, %sizes) {dimension_numbers = #stablehlo.gather<offset_dims = [0, 1], start_index_map = [1], index_vector_dim = 0>} : (!M, tensor<1xi32>, tensor<2xi32>) -> tensor<4x2xf32>
return %0 : tensor<4x2xf32>
// op:stablehlo.rng_bit_generator
%state = stablehlo.constant dense<[7, 11]> : tensor<2xui64>
%0:2 = stablehlo.rng_bit_generator %state, algorithm = DEFAULT : (tensor<2xui64>) -> (tensor<2xui64>, tensor<2x5xui32>)
%1:2 = stablehlo.rng_bit_generator %0#0, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>)
%2 = stablehlo.bitcast_convert %1#1 : (tensor<4xui32>) -> !I
%3 = stablehlo.xor %2, %i : !I
return %0#1, %3 : tensor<2x5xui32>, !I
// program:product_of_converted_unsigned
%0 = stablehlo.add %i, %i : !I
%1 = stablehlo.abs %0 : !I
%2 = stablehlo.convert %1 : (!I) -> tensor<4xui8>
%3 = stablehlo.reshape %2 : (tensor<4xui8>) -> tensor<1x4xui8>
%4 = stablehlo.convert %3 : (tensor<1x4xui8>) -> tensor<1x4xf32>
%5 = stablehlo.dot_general %4, %m, contracting_dims = [1] x [0] : (tensor<1x4xf32>, !M) -> tensor<1x3xf32>
return %5 : tensor<1x3xf32>
// program:product_of_converted_booleans
%0 = stablehlo.compare LT, %x, %y : (!V, !V) -> !P
%1 = stablehlo.convert %0 : (!P) -> !V
%2 = stablehlo.dot_general %1, %m, contracting_dims = [0] x [0] : (!V, !M) -> tensor<3xf32>
return %2 : tensor<3xf32>
// program:lookup_in_slice
%0 = stablehlo.reshape %q : (!Q) -> tensor<2x4x2xf32>
%1 = stablehlo.slice %0 [0:2, 0:3, 0:2] : (tensor<2x4x2xf32>) -> tensor<2x3x2xf32>
%2 = stablehlo.reverse %1, dims = [1] : tensor<2x3x2xf32>
%3 = stablehlo.slice %m [0:4, 1:3] : (!M) -> tensor<4x2xf32>
%4 = "stablehlo.gather"(%3, %j) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2>} : (tensor<4x2xf32>, !I) -> tensor<4x2xf32>
return %2, %4 : tensor<2x3x2xf32>, tensor<4x2xf32>
// program:update_of_slice
%at = stablehlo.constant dense<[[0, 1]]> : tensor<1x2xi32>
%0 = stablehlo.slice %q [0:4, 0:3] : (!Q) -> !M
%1 = stablehlo.reshape %s : (!S) -> tensor<1xf32>
%2 = "stablehlo.scatter"(%0, %at, %1) ({
^bb0(%a: !S, %b: !S):
  stablehlo.return %b : !S
}) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0, 1], scatter_dims_to_operand_dims = [0, 1], index_vector_dim = 1>, unique_indices = true} : (!M, tensor<1x2xi32>, tensor<1xf32>) -> !M
%3 = stablehlo.slice %m [0:4, 1:3] : (!M) -> tensor<4x2xf32>
%4 = "stablehlo.sort"(%3) ({
^bb0(%a: !S, %b: !S):
  %less = stablehlo.compare LT, %a, %b : (!S, !S) -> tensor<i1>
  stablehlo.return %less : tensor<i1>
}) {dimension = 1} : (tensor<4x2xf32>) -> tensor<4x2xf32>
return %2, %4 : !M, tensor<4x2xf32>
// program:update_of_contiguous_slice
%at = stablehlo.constant dense<[[1], [0], [1], [1]]> : tensor<4x1xi32>
%0 = stablehlo.slice %q [1:4, 0:4] : (!Q) -> tensor<3x4xf32>
%1 = stablehlo.negate %q : !Q
%2 = "stablehlo.scatter"(%0, %at, %1) ({
^bb0(%a: !S, %b: !S):
  %sum = stablehlo.add %a, %b : !S
  stablehlo.return %sum : !S
}) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<3x4xf32>, tensor<4x1xi32>, !Q) -> tensor<3x4xf32>
return %2 : tensor<3x4xf32>
// program:scatter_into_constant
%at = stablehlo.constant dense<[[1], [3], [3], [0]]> : tensor<4x1xi32>
%0 = stablehlo.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf32>
%1 = "stablehlo.scatter"(%0, %at, %x) ({
^bb0(%a: !S, %b: !S):
  %sum = stablehlo.add %a, %b : !S
  stablehlo.return %sum : !S
}) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<6xf32>, tensor<4x1xi32>, !V) -> tensor<6xf32>
return %1 : tensor<6xf32>
// program:repeated_operand_of_sort
%0:2 = "stablehlo.sort"(%m, %m) ({
^bb0(%a: !S, %b: !S, %c: !S, %d: !S):
  %less = stablehlo.compare LT, %a, %b : (!S, !S) -> tensor<i1>
  stablehlo.return %less : tensor<i1>
}) {dimension = 1 : i64} : (!M, !M) -> (!M, !M)
return %0#0, %0#1 : !M, !M
// program:constant_factor_in_control_flow
%0 = stablehlo.constant dense<[[1.0, 2.0, 3.0, 0.5], [4.0, -5.0, 6.0, 1.0], [7.0, 8.0, -9.0, 2.0], [0.0, 1.0, 2.0, 3.0]]> : !Q
%1 = "stablehlo.case"(%n) ({
  %2 = stablehlo.negate %q : !Q
  stablehlo.return %2 : !Q
}, {
  %2 = stablehlo.dot_general %q, %0, contracting_dims = [1] x [0] : (!Q, !Q) -> !Q
  stablehlo.return %2 : !Q
}) : (!N) -> !Q
return %1 : !Q
// program:constant_factor_in_bf16
%0 = stablehlo.constant dense<[[1.0, 2.0, 3.0], [4.0, -5.0, 6.0], [2.0, 1.0, -1.0]]> : tensor<3x3xbf16>
%1 = stablehlo.convert %m : (!M) -> tensor<4x3xbf16>
%2 = stablehlo.dot_general %1, %0, contracting_dims = [1] x [0] : (tensor<4x3xbf16>, tensor<3x3xbf16>) -> tensor<4x3xbf16>
%3 = stablehlo.convert %2 : (tensor<4x3xbf16>) -> !M
return %3 : !M
// program:computed_complex_constant
%turn = stablehlo.constant dense<(0.0, -1.5)> : !C
%length = stablehlo.constant dense<(7.0, 0.0)> : !C
%zeros = stablehlo.constant dense<0.0> : !V
%0 = stablehlo.iota dim = 0 : !V
%1 = stablehlo.convert %0 : (!V) -> !C
%2 = stablehlo.multiply %turn, %1 : !C
%3 = stablehlo.divide %2, %length : !C
%4 = stablehlo.imag %3 : (!C) -> !V
%5 = stablehlo.compare EQ, %4, %zeros : (!V, !V) -> !P
%6 = stablehlo.select %5, %zeros, %x : !P, !V
return %6 : !V
// program:unused_result_of_loop
%zero = stablehlo.constant dense<0> : !N
%four = stablehlo.constant dense<4> : !N
%0:2 = stablehlo.while(%left = %four, %a = %x) : !N, !V cond {
  %more = stablehlo.compare GT, %left, %zero : (!N, !N) -> tensor<i1>
  stablehlo.return %more : tensor<i1>
} do {
  %one = stablehlo.constant dense<1> : !N
  %next = stablehlo.subtract %left, %one : !N
  %twice = stablehlo.add %a, %a : !V
  stablehlo.return %next, %twice : !N, !V
}
return %0#1 : !V
// program:repeated_symbolic_loop_state dynamic
%size = stablehlo.get_dimension_size %m, dim = 0 : (!M) -> !N
%rows = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%two = stablehlo.constant dense<2> : tensor<1xi32>
%limits = stablehlo.concatenate %rows, %two, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
%zeros = stablehlo.constant dense<0> : tensor<2xi32>
%ones = stablehlo.constant dense<1> : tensor<2xi32>
%start = stablehlo.real_dynamic_slice %m, %zeros, %limits, %ones : (!M, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<4x2xf32>
%0:3 = stablehlo.while(%count = %n, %a = %start, %b = %start) : !N, tensor<4x2xf32>, tensor<4x2xf32> cond {
  %end = stablehlo.constant dense<4> : !N
  %more = stablehlo.compare LT, %count, %end : (!N, !N) -> tensor<i1>
  stablehlo.return %more : tensor<i1>
} do {
  %one = stablehlo.constant dense<1> : !N
  %next = stablehlo.add %count, %one : !N
  %c = stablehlo.tanh %a : tensor<4x2xf32>
  %d = stablehlo.multiply %a, %b : tensor<4x2xf32>
  stablehlo.return %next, %c, %d : !N, tensor<4x2xf32>, tensor<4x2xf32>
}
return %0#1, %0#2 : tensor<4x2xf32>, tensor<4x2xf32>
// program:power_of_negative_base
%0 = stablehlo.convert %j : (!I) -> !V
%1 = stablehlo.power %x, %0 : !V
%2 = stablehlo.power %x, %u : !V
return %1, %2 : !V, !V
// program:unused_argument
// It takes %x too.
%0 = stablehlo.negate %y : !V
return %0 : !V
// op:stablehlo.reverse+unsigned_integers
%0 = stablehlo.convert %j : (!I) -> tensor<4xui32>
%1 = stablehlo.reverse %0, dims = [0] : tensor<4xui32>
return %1 : tensor<4xui32>
// op:stablehlo.sort+several_operands_along_a_symbolic_axis dynamic
%size = stablehlo.get_dimension_size %m, dim = 0 : (!M) -> !N
%rows = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%columns = stablehlo.constant dense<3> : tensor<1xi32>
%shape = stablehlo.concatenate %rows, %columns, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
%0 = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<2xi32>) -> tensor<4x3xi32>
%1:2 = "stablehlo.sort"(%m, %0) ({
^bb0(%a: !S, %b: !S, %c: !N, %d: !N):
  %less = stablehlo.compare LT, %a, %b : (!S, !S) -> tensor<i1>
  stablehlo.return %less : tensor<i1>
}) {dimension = 0 : i64} : (!M, tensor<4x3xi32>) -> (!M, tensor<4x3xi32>)
return %1#1 : tensor<4x3xi32>
// op:stablehlo.convolution+groups_of_symbolic_shapes dynamic
%0 = stablehlo.concatenate %t, %t, dim = 2 : (!T, !T) -> tensor<4x3x2xf32>
%1 = stablehlo.constant dense<[[[1.0, 0.5, 2.0, -1.0]], [[-2.0, 3.0, 1.5, 4.0]]]> : tensor<2x1x4xf32>
%2 = "stablehlo.convolution"(%0, %1) {batch_group_count = 1, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 2} : (tensor<4x3x2xf32>, tensor<2x1x4xf32>) -> tensor<4x2x4xf32>
return %2 : tensor<4x2x4xf32>
// program:loop_of_constants
%zero = stablehlo.constant dense<0> : !N
%start = stablehlo.iota dim = 0 : tensor<256xf32>
%0:2 = stablehlo.while(%count = %zero, %a = %start) : !N, tensor<256xf32> cond {
  %end = stablehlo.constant dense<5> : !N
  %more = stablehlo.compare LT, %count, %end : (!N, !N) -> tensor<i1>
  stablehlo.return %more : tensor<i1>
} do {
  %one = stablehlo.constant dense<1> : !N
  %next = stablehlo.add %count, %one : !N
  %twice = stablehlo.add %a, %a : tensor<256xf32>
  stablehlo.return %next, %twice : !N, tensor<256xf32>
}
%1 = stablehlo.slice %0#1 [1:5] : (tensor<256xf32>) -> !V
%2 = stablehlo.add %1, %x : !V
return %2 : !V
// program:indirect_symbolic_shape dynamic
%ones = stablehlo.constant dense<1> : tensor<2xi32>
%one = stablehlo.constant dense<1> : tensor<1xi32>
%three = stablehlo.constant dense<3> : tensor<1xi32>
%0 = stablehlo.get_dimension_size %m, dim = 0 : (!M) -> !N
%1 = stablehlo.reshape %0 : (!N) -> tensor<1xi32>
%2 = stablehlo.concatenate %1, %three, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
%3 = stablehlo.maximum %2, %ones : tensor<2xi32>
%4 = stablehlo.slice %3 [0:1] : (tensor<2xi32>) -> tensor<1xi32>
%5 = stablehlo.concatenate %4, %three, %one, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
%6 = stablehlo.dynamic_iota %5, dim = 0 : (tensor<3xi32>) -> !T
%7 = stablehlo.add %6, %t : !T
%8 = stablehlo.negate %m : !M
return %7, %8 : !T, !M
// program:test_for_whole_number
%0 = stablehlo.floor %y : !V
%1 = stablehlo.compare EQ, %y, %0 : (!V, !V) -> !P
%2 = stablehlo.ceil %y : !V
%3 = stablehlo.compare NE, %2, %y : (!V, !V) -> !P
return %1, %3 : !P, !P
// program:symbolic_comparison_with_itself dynamic
%0 = stablehlo.compare EQ, %i, %i, SIGNED : (!I, !I) -> !P
return %0 : !P
// program:location_with_empty_name
%0 = stablehlo.negate %x : !V loc(callsite("" at "model.py":1:2))
return %0 : !V
// program:lookup_in_symbolic_slice dynamic
%size = stablehlo.get_dimension_size %m, dim = 0 : (!M) -> !N
%rows = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%three = stablehlo.constant dense<3> : tensor<1xi32>
%limits = stablehlo.concatenate %rows, %three, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
%starts = stablehlo.constant dense<[0, 1]> : tensor<2xi32>
%ones = stablehlo.constant dense<1> : tensor<2xi32>
%0 = stablehlo.real_dynamic_slice %m, %starts, %limits, %ones : (!M, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<4x2xf32>
%1 = stablehlo.reverse %0, dims = [1] : tensor<4x2xf32>
return %1 : tensor<4x2xf32>
// program:update_of_symbolic_slice dynamic
%size = stablehlo.get_dimension_size %m, dim = 0 : (!M) -> !N
%rows = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%three = stablehlo.constant dense<3> : tensor<1xi32>
%limits = stablehlo.concatenate %rows, %three, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
%starts = stablehlo.constant dense<[0, 1]> : tensor<2xi32>
%ones = stablehlo.constant dense<1> : tensor<2xi32>
%0 = stablehlo.real_dynamic_slice %m, %starts, %limits, %ones : (!M, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<4x2xf32>
%1 = "stablehlo.sort"(%0) ({
^bb0(%a: !S, %b: !S):
  %less = stablehlo.compare LT, %a, %b : (!S, !S) -> tensor<i1>
  stablehlo.return %less : tensor<i1>
}) {dimension = 1} : (tensor<4x2xf32>) -> tensor<4x2xf32>
return %1 : tensor<4x2xf32>
// program:symbolic_slice_read_in_loop dynamic
%size = stablehlo.get_dimension_size %m, dim = 0 : (!M) -> !N
%rows = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%three = stablehlo.constant dense<3> : tensor<1xi32>
%limits = stablehlo.concatenate %rows, %three, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
%zeros = stablehlo.constant dense<0> : tensor<2xi32>
%ones = stablehlo.constant dense<1> : tensor<2xi32>
%part = stablehlo.real_dynamic_slice %m, %zeros, %limits, %ones : (!M, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> !M
%start = stablehlo.dynamic_broadcast_in_dim %s, %limits, dims = [] : (!S, tensor<2xi32>) -> !M
%first = stablehlo.constant dense<0> : !N
%0:2 = stablehlo.while(%count = %first, %a = %start) : !N, !M cond {
  %end = stablehlo.constant dense<3> : !N
  %more = stablehlo.compare LT, %count, %end : (!N, !N) -> tensor<i1>
  stablehlo.return %more : tensor<i1>
} do {
  %one = stablehlo.constant dense<1> : !N
  %next = stablehlo.add %count, %one : !N
  %sum = stablehlo.add %a, %part : !M
  stablehlo.return %next, %sum : !N, !M
}
return %0#1 : !M
// program:iota_around_inner_loop
%zero = stablehlo.constant dense<0> : !N
%four = stablehlo.constant dense<4> : !N
%none = stablehlo.constant dense<0.0> : !S
%zeros = stablehlo.constant dense<0.0> : !Q
%0:2 = stablehlo.while(%left = %four, %a = %q) : !N, !Q cond {
  %more = stablehlo.compare GT, %left, %zero : (!N, !N) -> tensor<i1>
  stablehlo.return %more : tensor<i1>
} do {
  %places = stablehlo.iota dim = 0 : !I
  %rows = stablehlo.broadcast_in_dim %places, dims = [0] : (!I) -> tensor<4x4xi32>
  %columns = stablehlo.broadcast_in_dim %places, dims = [1] : (!I) -> tensor<4x4xi32>
  %on = stablehlo.compare EQ, %rows, %columns : (tensor<4x4xi32>, tensor<4x4xi32>) -> tensor<4x4xi1>
  %kept = stablehlo.select %on, %a, %zeros : tensor<4x4xi1>, !Q
  %diagonal = stablehlo.reduce(%kept init: %none) applies stablehlo.add across dimensions = [1] : (!Q, !S) -> !V
  %1:2 = stablehlo.while(%count = %zero, %b = %diagonal) : !N, !V cond {
    %more = stablehlo.compare LT, %count, %four : (!N, !N) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %own = stablehlo.reshape %places : (!I) -> tensor<4x1xi32>
    %step = stablehlo.broadcast_in_dim %count, dims = [] : (!N) -> tensor<4x1xi32>
    %at = stablehlo.concatenate %own, %step, dim = 1 : (tensor<4x1xi32>, tensor<4x1xi32>) -> tensor<4x2xi32>
    %low = stablehlo.constant dense<0> : !N
    %high = stablehlo.constant dense<3> : !N
    %inside = stablehlo.clamp %low, %at, %high : (!N, tensor<4x2xi32>, !N) -> tensor<4x2xi32>
    %column = "stablehlo.gather"(%a, %inside) {dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0, 1], start_index_map = [0, 1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>} : (!Q, tensor<4x2xi32>) -> !V
    %sum = stablehlo.add %b, %column : !V
    %next = stablehlo.add %count, %n : !N
    stablehlo.return %next, %sum : !N, !V
  }
  %spread = stablehlo.broadcast_in_dim %1#1, dims = [0] : (!V) -> !Q
  %made = stablehlo.subtract %spread, %a : !Q
  %off = stablehlo.compare NE, %rows, %columns : (tensor<4x4xi32>, tensor<4x4xi32>) -> tensor<4x4xi1>
  %rest = stablehlo.select %off, %made, %zeros : tensor<4x4xi1>, !Q
  %total = stablehlo.reduce(%rest init: %none) applies stablehlo.add across dimensions = [0, 1] : (!Q, !S) -> !S
  %goes_on = stablehlo.compare NE, %total, %none : (!S, !S) -> tensor<i1>
  %fewer = stablehlo.subtract %left, %n : !N
  %remaining = stablehlo.select %goes_on, %fewer, %zero : tensor<i1>, !N
  stablehlo.return %remaining, %made : !N, !Q
}
return %0#0, %0#1 : !N, !Q
// op:stablehlo.convolution+unit_steps_along_several_axes
%0 = stablehlo.reshape %m : (!M) -> tensor<1x3x2x2xf32>
%1 = stablehlo.reshape %q : (!Q) -> tensor<2x2x2x2xf32>
%2 = stablehlo.convolution(%0, %1) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {pad = [[1, 0], [0, 1]]} {batch_group_count = 1, feature_group_count = 1} : (tensor<1x3x2x2xf32>, tensor<2x2x2x2xf32>) -> tensor<1x3x2x2xf32>
return %2 : tensor<1x3x2x2xf32>
// program:sort_of_shared_symbolic_iota dynamic
%size = stablehlo.get_dimension_size %m, dim = 0 : (!M) -> !N
%rows = stablehlo.reshape %size : (!N) -> tensor<1xi32>
%columns = stablehlo.constant dense<3> : tensor<1xi32>
%shape = stablehlo.concatenate %rows, %columns, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
%0 = stablehlo.dynamic_iota %shape, dim = 1 : (tensor<2xi32>) -> tensor<4x3xi32>
%1:2 = "stablehlo.sort"(%m, %0) ({
^bb0(%a: !S, %b: !S, %c: !N, %d: !N):
  %less = stablehlo.compare LT, %a, %b : (!S, !S) -> tensor<i1>
  stablehlo.return %less : tensor<i1>
}) {dimension = 1 : i64} : (!M, tensor<4x3xi32>) -> (!M, tensor<4x3xi32>)
%2 = stablehlo.concatenate %1#1, %0, dim = 1 : (tensor<4x3xi32>, tensor<4x3xi32>) -> tensor<4x6xi32>
return %2 : tensor<4x6xi32>
// program:select_of_complex_constant
%zeros = stablehlo.constant dense<(0.0, 0.0)> : tensor<4x3xcomplex<f32>>
%0 = stablehlo.complex %m, %m : tensor<4x3xcomplex<f32>>
%1 = stablehlo.negate %m : !M
%2 = stablehlo.compare LT, %m, %1 : (!M, !M) -> tensor<4x3xi1>
%3 = stablehlo.select %2, %0, %zeros : tensor<4x3xi1>, tensor<4x3xcomplex<f32>>
return %3 : tensor<4x3xcomplex<f32>>
// program:part_of_complex_reduction
%zero = stablehlo.constant dense<(0.0, 0.0)> : tensor<complex<f32>>
%0 = stablehlo.complex %q, %q : tensor<4x4xcomplex<f32>>
%1 = stablehlo.optimization_barrier %0 : tensor<4x4xcomplex<f32>>
%2 = stablehlo.reduce(%1 init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x4xcomplex<f32>>, tensor<complex<f32>>) -> !C
%3 = stablehlo.real %2 : (!C) -> !V
return %3 : !V
