// op:stablehlo.dot symbolic
%0 = stablehlo.dot %x, %m, precision = [HIGHEST, HIGHEST] : (!V, !M) -> tensor<3xf32>
return %0 : tensor<3xf32>
// op:stablehlo.dot_general symbolic
%0 = stablehlo.dot_general %m, %m, contracting_dims = [0] x [0] : (!M, !M) -> tensor<3x3xf32>
%1 = stablehlo.dot_general %m, %m, batching_dims = [0] x [0], contracting_dims = [1] x [1] : (!M, !M) -> !V
return %0, %1 : tensor<3x3xf32>, !V
// op:stablehlo.convolution symbolic
%1 = stablehlo.constant dense<[[[1.0, 0.5]], [[-2.0, 3.0]]]> : tensor<2x1x2xf32>
%2 = stablehlo.convolution(%t, %1) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, 0]]} {batch_group_count = 1, feature_group_count = 1} : (!T, tensor<2x1x2xf32>) -> tensor<4x2x2xf32>
return %2 : tensor<4x2x2xf32>
// op:stablehlo.convolution
%1 = stablehlo.constant dense<[[[1.0, 0.5]], [[-2.0, 3.0]]]> : tensor<2x1x2xf32>
%2 = stablehlo.reshape %m : (!M) -> tensor<2x3x2xf32>
%3 = stablehlo.convolution(%2, %1) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {lhs_dilate = [2], rhs_dilate = [2]} {batch_group_count = 1, feature_group_count = 2} : (tensor<2x3x2xf32>, tensor<2x1x2xf32>) -> tensor<2x3x2xf32>
%4 = stablehlo.convolution(%t, %1) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 2, feature_group_count = 1} : (!T, tensor<2x1x2xf32>) -> tensor<2x2x2xf32>
return %3, %4 : tensor<2x3x2xf32>, tensor<2x2x2xf32>
// op:stablehlo.convolution+window_reversal alone
%1 = stablehlo.constant dense<[[[1.0, 0.5]], [[-2.0, 3.0]]]> : tensor<2x1x2xf32>
%2 = stablehlo.convolution(%t, %1) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {reverse = [true]} {batch_group_count = 1, feature_group_count = 1} : (!T, tensor<2x1x2xf32>) -> tensor<4x2x2xf32>
return %2 : tensor<4x2x2xf32>
// op:stablehlo.convolution+window_reversal alone
%0 = stablehlo.reshape %m : (!M) -> tensor<1x3x4x1xf32>
%1 = stablehlo.constant dense<[[[[1.0]], [[-2.0]]], [[[0.0]], [[2.0]]]]> : tensor<2x2x1x1xf32>
%2 = stablehlo.convolution(%0, %1) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {reverse = [false, true]} {batch_group_count = 1, feature_group_count = 1} : (tensor<1x3x4x1xf32>, tensor<2x2x1x1xf32>) -> tensor<1x2x3x1xf32>
return %2 : tensor<1x2x3x1xf32>
// op:stablehlo.einsum alone
%0 = stablehlo.einsum %q, %m, config = "ij,jk->ik" : (!Q, !M) -> !M
return %0 : !M
// op:stablehlo.unary_einsum alone
%0 = stablehlo.unary_einsum %m, config = "ij->i" : (!M) -> !V
return %0 : !V
// op:stablehlo.dot_general+block_scaling alone
%0 = stablehlo.reshape %y : (!V) -> tensor<1x4xf32>
%1 = stablehlo.convert %0 : (tensor<1x4xf32>) -> tensor<1x4xf8E4M3FN>
%2 = stablehlo.constant dense<[[2.0, 0.25]]> : tensor<1x2xf8E8M0FNU>
%3 = stablehlo.dot_general %1, %1, [%2, %2], contracting_dims = [1] x [1] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2>, rhs = <scale_idx = 3>>} : (tensor<1x4xf8E4M3FN>, tensor<1x4xf8E4M3FN>, tensor<1x2xf8E8M0FNU>, tensor<1x2xf8E8M0FNU>) -> tensor<1x1xf32>
return %3 : tensor<1x1xf32>
// op:stablehlo.dot_general+sparsity alone
%0 = stablehlo.constant dense<[7.0, 9.0]> : tensor<2xf32>
%1 = stablehlo.constant dense<[1, 0]> : tensor<2xi8>
%2 = stablehlo.dot_general %0, %x, [%1], contracting_dims = [0] x [0] {sparsity_config = #stablehlo.sparsity_config<lhs = <num_non_zero = 1, block_size = 2, dimension = 0, stride = 1, idx = 2>>} : (tensor<2xf32>, !V, tensor<2xi8>) -> !S
return %2 : !S
// op:stablehlo.cholesky alone
// The other triangle is unspecified, so it is taken from the input.
%0 = stablehlo.cholesky %q, lower = true : !Q
%1 = stablehlo.iota dim = 0 : tensor<4x4xi32>
%2 = stablehlo.iota dim = 1 : tensor<4x4xi32>
%3 = stablehlo.compare GE, %1, %2 : (tensor<4x4xi32>, tensor<4x4xi32>) -> tensor<4x4xi1>
%4 = stablehlo.select %3, %0, %q : tensor<4x4xi1>, !Q
return %4 : !Q
// op:stablehlo.triangular_solve alone
%0 = "stablehlo.triangular_solve"(%q, %m) {left_side = true, lower = true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>, unit_diagonal = false} : (!Q, !M) -> !M
%1 = "stablehlo.triangular_solve"(%q, %q) {left_side = false, lower = false, transpose_a = #stablehlo<transpose TRANSPOSE>, unit_diagonal = true} : (!Q, !Q) -> !Q
return %0, %1 : !M, !Q
// op:stablehlo.fft alone
%0 = stablehlo.fft %x, type = RFFT, length = [4] : (!V) -> tensor<3xcomplex<f32>>
%1 = stablehlo.imag %0 : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
%2 = stablehlo.real %0 : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
return %1, %2 : tensor<3xf32>, tensor<3xf32>
// op:stablehlo.fft alone
%0 = stablehlo.complex %x, %y : !C
%1 = stablehlo.fft %0, type = FFT, length = [4] : (!C) -> !C
%2 = stablehlo.fft %0, type = IFFT, length = [4] : (!C) -> !C
%3 = stablehlo.slice %1 [0:3] : (!C) -> tensor<3xcomplex<f32>>
%4 = stablehlo.fft %3, type = IRFFT, length = [4] : (tensor<3xcomplex<f32>>) -> !V
%5 = stablehlo.imag %2 : (!C) -> !V
return %4, %5 : !V, !V
