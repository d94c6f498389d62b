module {
  ml_program.global private mutable @g(dense<1> : tensor<2xi8>) : tensor<?xi8> {a.b}
  func.func @globals() {
    %0 = ml_program.global_load @g : tensor<?xi8> {a.b}
    ml_program.global_store @g = %0 : tensor<?xi8>
    return
  }
  func.func @main(%arg0: tensor<2xf32>) {
    check.expect_eq %arg0, %arg0 : tensor<2xf32>
    check.expect_eq_const %arg0, dense<1.000000e+00> : tensor<2xf32>
    check.expect_almost_eq %arg0, %arg0, tolerance = 1.000000e-01 : tensor<2xf32>
    check.expect_almost_eq_const %arg0, dense<1.000000e+00> : tensor<2xf32>
    check.expect_close %arg0, %arg0, max_ulp_difference = 3, min_ulp_difference = 1 : tensor<2xf32>, tensor<2xf32>
    %0 = interpreter.probe %arg0, probe_id = "p" : tensor<2xf32>
    check.expect_serialized_eq %0, probe_id = "p", iter = 1 : tensor<2xf32>
    interpreter.print %0 : tensor<2xf32>
    %1:2 = "other.op"(%0) <{own = 1 : i64}> ({
    ^bb0(%arg1: !other.type<"a>b">):
      "other.yield"() : () -> ()
    }, {
    }) {extra = #other<thing [1]>} : (tensor<2xf32>) -> (vector<2xf32>, i7)
    return
  }
}
