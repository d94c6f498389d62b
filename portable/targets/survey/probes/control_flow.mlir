// op:stablehlo.if symbolic
%0 = stablehlo.convert %n : (!N) -> tensor<i1>
%1 = "stablehlo.if"(%0) ({
  stablehlo.return %x : !V
}, {
  stablehlo.return %y : !V
}) : (tensor<i1>) -> !V
return %1 : !V
// op:stablehlo.case symbolic
%0 = "stablehlo.case"(%n) ({
  stablehlo.return %x : !V
}, {
  stablehlo.return %y : !V
}, {
  stablehlo.return %u : !V
}) : (!N) -> !V
return %0 : !V
// op:stablehlo.while symbolic
%0:2 = stablehlo.while(%count = %n, %sum = %x) : !N, !V cond {
  %end = stablehlo.constant dense<4> : !N
  %more = stablehlo.compare LT, %count, %end : (!N, !N) -> tensor<i1>
  stablehlo.return %more : tensor<i1>
} do {
  %next = stablehlo.add %count, %n : !N
  %added = stablehlo.add %sum, %y : !V
  stablehlo.return %next, %added : !N, !V
}
return %0#1 : !V
// op:stablehlo.optimization_barrier symbolic
%0 = stablehlo.optimization_barrier %x : !V
return %0 : !V
// op:func.call symbolic
%0 = call @negated(%x) : (!V) -> !V
return %0 : !V
func.func private @negated(%a: !V) -> !V {
  %0 = stablehlo.negate %a : !V
  return %0 : !V
}
// op:stablehlo.tuple
%0 = stablehlo.tuple %x, %y : tuple<!V, !V>
%1 = stablehlo.get_tuple_element %0[1] : (tuple<!V, !V>) -> !V
return %1 : !V
// op:stablehlo.after_all alone
// The barrier keeps the token from being dropped.
%0 = stablehlo.create_token : !stablehlo.token
%1 = stablehlo.after_all %0, %0 : !stablehlo.token
%2:2 = stablehlo.optimization_barrier %1, %x : !stablehlo.token, !V
return %2#1 : !V
// op:stablehlo.after_all+no_operands alone
%0 = stablehlo.after_all : !stablehlo.token
%1:2 = stablehlo.optimization_barrier %0, %x : !stablehlo.token, !V
return %1#1 : !V
// op:stablehlo.composite alone symbolic
%0 = stablehlo.composite "house.negate" %x {composite_attributes = {k = 1}, decomposition = @impl} : (!V) -> !V
return %0 : !V
func.func private @impl(%a: !V) -> !V {
  %0 = stablehlo.negate %a : !V
  return %0 : !V
}
// op:stablehlo.composite+regions alone
%0 = stablehlo.composite "house.negate" %x ({
^bb0(%a: !S):
  stablehlo.return %a : !S
}) {decomposition = @impl} : (!V) -> !V
return %0 : !V
func.func private @impl(%a: !V) -> !V {
  %0 = stablehlo.negate %a : !V
  return %0 : !V
}
