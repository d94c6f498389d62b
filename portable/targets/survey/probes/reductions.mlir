// op:stablehlo.reduce symbolic
%0 = stablehlo.constant dense<0.0> : !S
%1 = stablehlo.reduce(%m init: %0) applies stablehlo.add across dimensions = [1] : (!M, !S) -> !V
return %1 : !V
// op:stablehlo.reduce symbolic
%0 = stablehlo.constant dense<0xFF800000> : !S
%1 = stablehlo.constant dense<0> : !N
%2:2 = "stablehlo.reduce"(%x, %j, %0, %1) ({
^bb0(%a: !S, %b: !N, %c: !S, %d: !N):
  %first = stablehlo.compare GT, %a, %c : (!S, !S) -> tensor<i1>
  %value = stablehlo.select %first, %a, %c : tensor<i1>, !S
  %index = stablehlo.select %first, %b, %d : tensor<i1>, !N
  stablehlo.return %value, %index : !S, !N
}) {dimensions = array<i64: 0>} : (!V, !I, !S, !N) -> (!S, !N)
return %2#0, %2#1 : !S, !N
// op:stablehlo.reduce_window symbolic
%0 = stablehlo.constant dense<0.0> : !S
%1 = "stablehlo.reduce_window"(%m, %0) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {padding = dense<[[0, 0], [1, 0]]> : tensor<2x2xi64>, window_dimensions = array<i64: 1, 2>, window_strides = array<i64: 1, 2>} : (!M, !S) -> tensor<4x2xf32>
return %1 : tensor<4x2xf32>
// op:stablehlo.select_and_scatter alone symbolic
%0 = stablehlo.constant dense<0.0> : !S
%1 = stablehlo.constant dense<[[1.0, -2.0], [3.0, 4.0]]> : tensor<2x2xf32>
%2 = "stablehlo.select_and_scatter"(%q, %1, %0) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.compare GE, %a, %b : (!S, !S) -> tensor<i1>
  stablehlo.return %c : tensor<i1>
}, {
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 2, 2>} : (!Q, tensor<2x2xf32>, !S) -> !Q
return %2 : !Q
// op:stablehlo.map
%0 = "stablehlo.map"(%x, %y) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {dimensions = array<i64: 0>} : (!V, !V) -> !V
return %0 : !V
// op:stablehlo.reduce+wider_result alone
%0 = stablehlo.constant dense<0.0> : tensor<f16>
%1 = stablehlo.convert %m : (!M) -> tensor<4x3xf16>
%2 = "stablehlo.reduce"(%1, %0) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {dimensions = array<i64: 1>} : (tensor<4x3xf16>, tensor<f16>) -> !V
return %2 : !V
// op:stablehlo.reduce_window+wider_result alone
%0 = stablehlo.constant dense<0.0> : tensor<f16>
%1 = stablehlo.convert %m : (!M) -> tensor<4x3xf16>
%2 = "stablehlo.reduce_window"(%1, %0) ({
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {window_dimensions = array<i64: 1, 2>} : (tensor<4x3xf16>, tensor<f16>) -> tensor<4x2xf32>
return %2 : tensor<4x2xf32>
// op:stablehlo.select_and_scatter+wider_result alone
%0 = stablehlo.constant dense<0.0> : tensor<f16>
%1 = stablehlo.constant dense<[1.0, -2.0]> : tensor<2xf16>
%2 = stablehlo.convert %x : (!V) -> tensor<4xf16>
%3 = "stablehlo.select_and_scatter"(%2, %1, %0) ({
^bb0(%a: tensor<f16>, %b: tensor<f16>):
  %c = stablehlo.compare GE, %a, %b : (tensor<f16>, tensor<f16>) -> tensor<i1>
  stablehlo.return %c : tensor<i1>
}, {
^bb0(%a: !S, %b: !S):
  %c = stablehlo.add %a, %b : !S
  stablehlo.return %c : !S
}) {window_dimensions = array<i64: 2>, window_strides = array<i64: 2>} : (tensor<4xf16>, tensor<2xf16>, tensor<f16>) -> !V
return %3 : !V
// op:stablehlo.batch_norm_inference alone
%0 = "stablehlo.batch_norm_inference"(%m, %x, %y, %x, %u) {epsilon = 0.125 : f32, feature_index = 0} : (!M, !V, !V, !V, !V) -> !M
return %0 : !M
// op:stablehlo.batch_norm_training alone
%0:3 = "stablehlo.batch_norm_training"(%m, %x, %y) {epsilon = 0.125 : f32, feature_index = 0} : (!M, !V, !V) -> (!M, !V, !V)
return %0#0, %0#1, %0#2 : !M, !V, !V
// op:stablehlo.batch_norm_grad alone
%0:3 = "stablehlo.batch_norm_grad"(%m, %x, %y, %u, %m) {epsilon = 0.125 : f32, feature_index = 0} : (!M, !V, !V, !V, !M) -> (!M, !V, !V)
return %0#0, %0#1, %0#2 : !M, !V, !V
