// op:stablehlo.rng gives=%u
// It draws numbers from 1 up to 2, which are greater than all of the argument's.
%low = stablehlo.constant dense<1.0> : !S
%high = stablehlo.constant dense<2.0> : !S
%shape = stablehlo.constant dense<4> : tensor<1xi64>
%0 = stablehlo.rng %low, %high, %shape, distribution = UNIFORM : (!S, !S, tensor<1xi64>) -> !V
%1 = stablehlo.minimum %0, %u : !V
return %1 : !V
// op:stablehlo.rng_bit_generator alone
%state = stablehlo.constant dense<[7, 11]> : tensor<2xui64>
%0:2 = stablehlo.rng_bit_generator %state, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>)
%1 = stablehlo.bitcast_convert %0#1 : (tensor<4xui32>) -> !I
%2 = stablehlo.xor %1, %i : !I
return %2 : !I
// op:stablehlo.rng_bit_generator alone
%state = stablehlo.constant dense<[7, 11, 13]> : tensor<3xui64>
%0:2 = stablehlo.rng_bit_generator %state, algorithm = PHILOX : (tensor<3xui64>) -> (tensor<3xui64>, tensor<4xui32>)
%1 = stablehlo.bitcast_convert %0#1 : (tensor<4xui32>) -> !I
%2 = stablehlo.xor %1, %i : !I
return %2 : !I
