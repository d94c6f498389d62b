// op:stablehlo.constant
%0 = stablehlo.constant dense<[1.0, -2.0, 3.5, 0.0]> : !V
%1 = stablehlo.add %0, %x : !V
return %1 : !V
// op:stablehlo.iota
%0 = stablehlo.iota dim = 1 : !M
%1 = stablehlo.add %0, %m : !M
return %1 : !M
// op:stablehlo.broadcast
%0 = stablehlo.broadcast %x, sizes = [2] : (!V) -> tensor<2x4xf32>
return %0 : tensor<2x4xf32>
// op:stablehlo.broadcast_in_dim
%0 = stablehlo.broadcast_in_dim %x, dims = [0] : (!V) -> !M
return %0 : !M
// op:stablehlo.reshape
%0 = stablehlo.reshape %m : (!M) -> tensor<2x6xf32>
return %0 : tensor<2x6xf32>
// op:stablehlo.transpose symbolic
%0 = stablehlo.transpose %m, dims = [1, 0] : (!M) -> tensor<3x4xf32>
return %0 : tensor<3x4xf32>
// op:stablehlo.reverse symbolic
%0 = stablehlo.reverse %m, dims = [0, 1] : !M
return %0 : !M
// op:stablehlo.concatenate symbolic
%0 = stablehlo.concatenate %m, %m, dim = 1 : (!M, !M) -> tensor<4x6xf32>
return %0 : tensor<4x6xf32>
// op:stablehlo.pad symbolic
%0 = stablehlo.pad %m, %s, low = [0, 2], high = [0, -1], interior = [0, 1] : (!M, !S) -> tensor<4x6xf32>
return %0 : tensor<4x6xf32>
// op:stablehlo.slice symbolic
%0 = stablehlo.slice %m [1:3, 0:3:2] : (!M) -> tensor<2x2xf32>
return %0 : tensor<2x2xf32>
// op:stablehlo.dynamic_slice symbolic
%0 = stablehlo.dynamic_slice %m, %n, %n, sizes = [2, 3] : (!M, !N, !N) -> tensor<2x3xf32>
return %0 : tensor<2x3xf32>
// op:stablehlo.dynamic_update_slice symbolic
%0 = stablehlo.constant dense<[[7.0, 8.0, 9.0]]> : tensor<1x3xf32>
%1 = stablehlo.dynamic_update_slice %m, %0, %n, %n : (!M, tensor<1x3xf32>, !N, !N) -> !M
return %1 : !M
// op:stablehlo.get_dimension_size symbolic
%0 = stablehlo.get_dimension_size %m, dim = 0 : (!M) -> !N
%1 = stablehlo.negate %m : !M
return %0, %1 : !N, !M
