// op:stablehlo.convert symbolic
%0 = stablehlo.convert %x : (!V) -> !I
return %0 : !I
// op:stablehlo.bitcast_convert symbolic
%0 = stablehlo.bitcast_convert %x : (!V) -> !I
return %0 : !I
// op:stablehlo.bitcast_convert+another_width_and_symbolic_shapes dynamic alone
%0 = stablehlo.bitcast_convert %x : (!V) -> tensor<4x2xi16>
%1 = stablehlo.convert %0 : (tensor<4x2xi16>) -> tensor<4x2xi32>
return %1 : tensor<4x2xi32>
// op:stablehlo.compare symbolic
%0 = stablehlo.compare LT, %x, %y : (!V, !V) -> !P
return %0 : !P
// op:stablehlo.select symbolic
%0 = stablehlo.compare GE, %x, %u : (!V, !V) -> !P
%1 = stablehlo.select %0, %x, %y : !P, !V
return %1 : !V
// op:stablehlo.clamp symbolic
%0 = stablehlo.clamp %u, %x, %s : (!V, !V, !S) -> !V
return %0 : !V
// op:stablehlo.is_finite symbolic
%0 = stablehlo.log %x : !V
%1 = stablehlo.is_finite %0 : (!V) -> !P
return %1 : !P
// op:stablehlo.reduce_precision symbolic
%0 = stablehlo.reduce_precision %x, format = e5m1 : !V
return %0 : !V
// op:stablehlo.complex symbolic
%0 = stablehlo.complex %x, %y : !C
%1 = stablehlo.multiply %0, %0 : !C
%2 = stablehlo.real %1 : (!C) -> !V
%3 = stablehlo.imag %1 : (!C) -> !V
return %2, %3 : !V, !V
