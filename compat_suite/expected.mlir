// ----- unknown_attributes, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "unknown_attributes"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.negate"(%arg0) {golden.array = [1, "two", [3.000000e+00]], golden.bool = true, golden.dictionary = {a = {}, b = -7 : i8}, golden.float = 0x7FC00001 : f32, golden.string = "\E2\82\AC\00\FF", golden.tensor = dense<[1, 2]> : tensor<2xui16>, golden.type = (tensor<f32>) -> tuple<>, golden.wide = 18446744073709551615 : ui64} : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- unknown_attributes_that_change, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "unknown_attributes_that_change"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.negate"(%arg0) {golden.array = dense<[1, 2]> : tensor<2xi64>, golden.symbol = "unknown_attributes_that_change"} : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- unused_enum_value, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "unused_enum_value"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.negate"(%arg0) {golden.transpose = #stablehlo<transpose TRANSPOSE_INVALID>} : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- function_attributes, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{arg_attrs = [{mhlo.sharding = "{replicated}"}, {}], function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, res_attrs = [{jax.result_info = "result"}], sym_name = "function_attributes", sym_visibility = "public"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    "func.return"(%arg1) : (tensor<4xf32>) -> () loc(#loc)
  }) {golden.note = "kept"} : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- function_declaration, printed by jaxlib 0.12.1
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "function_declaration", sym_visibility = "private"}> ({
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
#loc = loc(unknown)
// ----- defaults_written_out, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x2xf32>) -> tensor<2x2xf32>, sym_name = "defaults_written_out"}> ({
  ^bb0(%arg0: tensor<2x2xf32> loc(unknown)):
    %0 = "stablehlo.exponential"(%arg0) : (tensor<2x2xf32>) -> tensor<2x2xf32> loc(#loc)
    %1 = "stablehlo.dot"(%0, %arg0) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%1) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- locations, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "locations"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.negate"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc2)
    %1 = "stablehlo.floor"(%0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc11)
    %2 = "stablehlo.abs"(%1) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc16)
    %3 = "stablehlo.add"(%2, %0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc14)
    %4 = "stablehlo.multiply"(%3, %0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc15)
    "func.return"(%4) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc1)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
#loc1 = loc("model.py":11:0)
#loc2 = loc("model.py":12:4)
#loc3 = loc("model.py":13:8)
#loc4 = loc("layers.py":3:1)
#loc5 = loc("model.py":14:2)
#loc6 = loc("main.py":1:1)
#loc7 = loc("model.py":15:4)
#loc8 = loc("sum")
#loc9 = loc("model.py":16:4)
#loc10 = loc("product")
#loc11 = loc("layer/floor"(#loc3))
#loc12 = loc("inner"(#loc4))
#loc13 = loc(callsite(#loc5 at #loc6))
#loc14 = loc(fused[#loc7, #loc8])
#loc15 = loc(fused<"inlined">[#loc9, #loc10])
#loc16 = loc(callsite(#loc12 at #loc13))
// ----- location_ranges, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "location_ranges"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.negate"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc1)
    %1 = "stablehlo.floor"(%0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc2)
    "func.return"(%1) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
#loc1 = loc("model.py":12:4 to :30)
#loc2 = loc("model.py":13:8 to 15:2)
// ----- location_of_an_argument, printed by jaxlib 0.12.1
#loc1 = loc("x")
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "location_of_an_argument"}> ({
  ^bb0(%arg0: tensor<4xf32> loc("x")):
    "func.return"(%arg0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
#loc = loc(unknown)
// ----- call, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "call"}> ({
  ^bb0(%arg2: tensor<4xf32> loc(unknown), %arg3: tensor<4xf32> loc(unknown)):
    %1 = "func.call"(%arg2, %arg3) <{callee = @call.body}> : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%1) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "call.body", sym_visibility = "private"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.subtract"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- composite, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "composite"}> ({
  ^bb0(%arg2: tensor<4xf32> loc(unknown), %arg3: tensor<4xf32> loc(unknown)):
    %1 = "stablehlo.composite"(%arg2, %arg3) <{decomposition = @composite.body, name = "golden.difference"}> : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%1) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "composite.body", sym_visibility = "private"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.subtract"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- composite_attributes, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "composite_attributes"}> ({
  ^bb0(%arg2: tensor<4xf32> loc(unknown), %arg3: tensor<4xf32> loc(unknown)):
    %1 = "stablehlo.composite"(%arg2, %arg3) <{composite_attributes = {axis = 1 : i64, mode = "exact"}, decomposition = @composite_attributes.body, name = "golden.difference", version = 2 : i32}> : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%1) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "composite_attributes.body", sym_visibility = "private"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.subtract"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- composite_region, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "composite_region"}> ({
  ^bb0(%arg2: tensor<4xf32> loc(unknown), %arg3: tensor<4xf32> loc(unknown)):
    %1 = "stablehlo.composite"(%arg2, %arg3) <{decomposition = @composite_region.body, name = "golden.difference"}> ({
    ^bb0(%arg4: tensor<f32> loc(unknown), %arg5: tensor<f32> loc(unknown)):
      %2 = "stablehlo.add"(%arg4, %arg5) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%2) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%1) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "composite_region.body", sym_visibility = "private"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.subtract"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- custom_call, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "custom_call"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.custom_call"(%arg0) <{call_target_name = "kernel"}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- custom_call_every_attribute, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<i32>), sym_name = "custom_call_every_attribute"}> ({
  ^bb0(%arg2: tensor<4xf32> loc(unknown), %arg3: tensor<2x3xf32> loc(unknown)):
    %1:2 = "stablehlo.custom_call"(%arg2, %arg3) <{api_version = 2 : i32, backend_config = "a\00\FF", call_target_name = "kernel", called_computations = [@custom_call_every_attribute.body], has_side_effect = true, operand_layouts = [dense<0> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>], output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [0], operand_index = 1, operand_tuple_indices = []>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}> : (tensor<4xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<i32>) loc(#loc)
    "func.return"(%1#0, %1#1) : (tensor<2x3xf32>, tensor<i32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "custom_call_every_attribute.body", sym_visibility = "private"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.subtract"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- custom_call_unspecified_api, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "custom_call_unspecified_api"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.custom_call"(%arg0) <{api_version = 0 : i32, call_target_name = "kernel"}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- custom_call_unified_api, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "custom_call_unified_api"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.custom_call"(%arg0) <{api_version = 3 : i32, call_target_name = "kernel"}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- custom_call_typed_ffi, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "custom_call_typed_ffi"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.custom_call"(%arg0) <{api_version = 4 : i32, backend_config = {alpha = 5.000000e-01 : f32, name = "x"}, call_target_name = "kernel"}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- custom_call_buffer, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (memref<2x3xf32>) -> memref<2x3xf32>, sym_name = "custom_call_buffer"}> ({
  ^bb0(%arg0: memref<2x3xf32> loc(unknown)):
    %0 = "stablehlo.custom_call"(%arg0) <{api_version = 4 : i32, call_target_name = "kernel", output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]}> : (memref<2x3xf32>) -> memref<2x3xf32> loc(#loc)
    "func.return"(%0) : (memref<2x3xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- custom_call_future, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (!stablehlo.future<tensor<4xf32>>) -> tensor<4xf32>, sym_name = "custom_call_future"}> ({
  ^bb0(%arg0: !stablehlo.future<tensor<4xf32>> loc(unknown)):
    %0 = "stablehlo.custom_call"(%arg0) <{call_target_name = "kernel"}> : (!stablehlo.future<tensor<4xf32>>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- custom_call_result_tilings, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4x8xf32>) -> tensor<4x8xf32>, sym_name = "custom_call_result_tilings"}> ({
  ^bb0(%arg0: tensor<4x8xf32> loc(unknown)):
    %0 = "stablehlo.custom_call"(%arg0) <{call_target_name = "kernel", operand_layouts = [dense<[1, 0]> : tensor<2xindex>], result_layouts = [dense<[1, 0]> : tensor<2xindex>], result_tilings = [[dense<[2, 4]> : tensor<2xindex>]]}> : (tensor<4x8xf32>) -> tensor<4x8xf32> loc(#loc)
    "func.return"(%0) : (tensor<4x8xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- all_gather, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "all_gather"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.all_gather"(%arg0) <{all_gather_dim = 0 : i64, replica_groups = dense<0> : tensor<1x1xi64>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- all_gather_global, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "all_gather_global"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.all_gather"(%arg0) <{all_gather_dim = 0 : i64, channel_handle = #stablehlo.channel_handle<handle = 5, type = 0>, replica_groups = dense<0> : tensor<1x1xi64>, use_global_device_ids}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- all_gather_two_operands, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>), sym_name = "all_gather_two_operands"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0:2 = "stablehlo.all_gather"(%arg0, %arg1) <{all_gather_dim = 0 : i64, replica_groups = dense<0> : tensor<1x1xi64>}> : (tensor<4xf32>, tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<4xf32>, tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- all_reduce, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "all_reduce"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.all_reduce"(%arg0) <{replica_groups = dense<0> : tensor<1x1xi64>}> ({
    ^bb0(%arg1: tensor<f32> loc(unknown), %arg2: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg1, %arg2) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- all_reduce_global, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "all_reduce_global"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.all_reduce"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 5, type = 0>, replica_groups = dense<0> : tensor<1x1xi64>, use_global_device_ids}> ({
    ^bb0(%arg1: tensor<f32> loc(unknown), %arg2: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg1, %arg2) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- all_reduce_widening, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "all_reduce_widening"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.all_reduce"(%arg0) <{replica_groups = dense<0> : tensor<1x1xi64>}> ({
    ^bb0(%arg1: tensor<f64> loc(unknown), %arg2: tensor<f64> loc(unknown)):
      %2 = "stablehlo.add"(%arg1, %arg2) : (tensor<f64>, tensor<f64>) -> tensor<f64> loc(#loc)
      "stablehlo.return"(%2) : (tensor<f64>) -> () loc(#loc)
    }) : (tensor<4xf32>) -> tensor<4xf64> loc(#loc)
    %1 = "stablehlo.convert"(%0) : (tensor<4xf64>) -> tensor<4xf32> loc(#loc)
    "func.return"(%1) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- all_reduce_two_operands, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>), sym_name = "all_reduce_two_operands"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0:2 = "stablehlo.all_reduce"(%arg0, %arg1) <{replica_groups = dense<0> : tensor<1x1xi64>}> ({
    ^bb0(%arg2: tensor<f32> loc(unknown), %arg3: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg2, %arg3) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<4xf32>, tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<4xf32>, tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- reduce_scatter, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "reduce_scatter"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.reduce_scatter"(%arg0) <{replica_groups = dense<0> : tensor<1x1xi64>, scatter_dimension = 0 : i64}> ({
    ^bb0(%arg1: tensor<f32> loc(unknown), %arg2: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg1, %arg2) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- reduce_scatter_global, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "reduce_scatter_global"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.reduce_scatter"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 5, type = 0>, replica_groups = dense<0> : tensor<1x1xi64>, scatter_dimension = 0 : i64, use_global_device_ids}> ({
    ^bb0(%arg1: tensor<f32> loc(unknown), %arg2: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg1, %arg2) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- reduce_scatter_widening, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "reduce_scatter_widening"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.reduce_scatter"(%arg0) <{replica_groups = dense<0> : tensor<1x1xi64>, scatter_dimension = 0 : i64}> ({
    ^bb0(%arg1: tensor<f64> loc(unknown), %arg2: tensor<f64> loc(unknown)):
      %2 = "stablehlo.add"(%arg1, %arg2) : (tensor<f64>, tensor<f64>) -> tensor<f64> loc(#loc)
      "stablehlo.return"(%2) : (tensor<f64>) -> () loc(#loc)
    }) : (tensor<4xf32>) -> tensor<4xf64> loc(#loc)
    %1 = "stablehlo.convert"(%0) : (tensor<4xf64>) -> tensor<4xf32> loc(#loc)
    "func.return"(%1) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- collective_reduce, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "collective_reduce"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.collective_reduce"(%arg0) <{replica_groups = dense<0> : tensor<1x1xi64>}> ({
    ^bb0(%arg1: tensor<f32> loc(unknown), %arg2: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg1, %arg2) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- collective_reduce_global, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "collective_reduce_global"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.collective_reduce"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 5, type = 0>, replica_groups = dense<0> : tensor<1x1xi64>, use_global_device_ids}> ({
    ^bb0(%arg1: tensor<f32> loc(unknown), %arg2: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg1, %arg2) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- collective_reduce_two_operands, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>), sym_name = "collective_reduce_two_operands"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0:2 = "stablehlo.collective_reduce"(%arg0, %arg1) <{replica_groups = dense<0> : tensor<1x1xi64>}> ({
    ^bb0(%arg2: tensor<f32> loc(unknown), %arg3: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg2, %arg3) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<4xf32>, tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<4xf32>, tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- collective_reduce_dynamic_root, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<1xi32>) -> tensor<4xf32>, sym_name = "collective_reduce_dynamic_root"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<1xi32> loc(unknown)):
    %0 = "stablehlo.collective_reduce"(%arg0, %arg1) <{has_dynamic_root, replica_groups = dense<0> : tensor<1x1xi64>}> ({
    ^bb0(%arg2: tensor<f32> loc(unknown), %arg3: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg2, %arg3) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<4xf32>, tensor<1xi32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- all_gather_four_replicas, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>) -> tensor<2x6xf32>, sym_name = "all_gather_four_replicas"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown)):
    %0 = "stablehlo.all_gather"(%arg0) <{all_gather_dim = 1 : i64, replica_groups = dense<[[0, 2], [1, 3]]> : tensor<2x2xi64>}> : (tensor<2x3xf32>) -> tensor<2x6xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x6xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- all_to_all, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>) -> tensor<2x3xf32>, sym_name = "all_to_all"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown)):
    %0 = "stablehlo.all_to_all"(%arg0) <{concat_dimension = 0 : i64, replica_groups = dense<0> : tensor<1x1xi64>, split_count = 1 : i64, split_dimension = 1 : i64}> : (tensor<2x3xf32>) -> tensor<2x3xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x3xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- all_to_all_channel, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>) -> tensor<2x3xf32>, sym_name = "all_to_all_channel"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown)):
    %0 = "stablehlo.all_to_all"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 5, type = 0>, concat_dimension = 0 : i64, replica_groups = dense<0> : tensor<1x1xi64>, split_count = 1 : i64, split_dimension = 1 : i64}> : (tensor<2x3xf32>) -> tensor<2x3xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x3xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- all_to_all_two_operands, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>), sym_name = "all_to_all_two_operands"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<2x3xf32> loc(unknown)):
    %0:2 = "stablehlo.all_to_all"(%arg0, %arg1) <{concat_dimension = 0 : i64, replica_groups = dense<0> : tensor<1x1xi64>, split_count = 1 : i64, split_dimension = 1 : i64}> : (tensor<2x3xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<2x3xf32>, tensor<2x3xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- collective_broadcast, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "collective_broadcast"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.collective_broadcast"(%arg0) <{replica_groups = dense<0> : tensor<1x1xi64>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- collective_broadcast_channel, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "collective_broadcast_channel"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.collective_broadcast"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 5, type = 0>, replica_groups = dense<0> : tensor<1x1xi64>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- collective_broadcast_two_operands, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>), sym_name = "collective_broadcast_two_operands"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0:2 = "stablehlo.collective_broadcast"(%arg0, %arg1) <{replica_groups = dense<0> : tensor<1x1xi64>}> : (tensor<4xf32>, tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<4xf32>, tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- collective_broadcast_dynamic_root, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<1xi32>) -> tensor<4xf32>, sym_name = "collective_broadcast_dynamic_root"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<1xi32> loc(unknown)):
    %0 = "stablehlo.collective_broadcast"(%arg0, %arg1) <{has_dynamic_root, replica_groups = dense<0> : tensor<1x1xi64>}> : (tensor<4xf32>, tensor<1xi32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- collective_permute, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "collective_permute"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.collective_permute"(%arg0) <{source_target_pairs = dense<0> : tensor<1x2xi64>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- collective_permute_channel, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "collective_permute_channel"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.collective_permute"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 5, type = 0>, source_target_pairs = dense<[[0, 1], [1, 2]]> : tensor<2x2xi64>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- cross_replica_sum, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "cross_replica_sum"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.cross-replica-sum"(%arg0) <{replica_groups = dense<0> : tensor<1x1xi64>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- replica_id, printed by jaxlib 0.12.1
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = () -> tensor<ui32>, sym_name = "replica_id"}> ({
    %0 = "stablehlo.replica_id"() : () -> tensor<ui32> loc(#loc)
    "func.return"(%0) : (tensor<ui32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
#loc = loc(unknown)
// ----- partition_id, printed by jaxlib 0.12.1
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = () -> tensor<ui32>, sym_name = "partition_id"}> ({
    %0 = "stablehlo.partition_id"() : () -> tensor<ui32> loc(#loc)
    "func.return"(%0) : (tensor<ui32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
#loc = loc(unknown)
// ----- all_reduce_mesh_axes, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "all_reduce_mesh_axes"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.all_reduce"(%arg0) <{replica_groups = #stablehlo.replica_group_mesh_axes<mesh = #stablehlo.mesh<axes=[<name = "x", size = 4>, <name = "y", size = 2>], device_ids=dense<[7, 6, 5, 4, 3, 2, 1, 0]> : tensor<8xi64>>, axes = [#stablehlo.axis_ref<name = "x", sub_axis_info = (1)2>, #stablehlo.axis_ref<name = "y">]>}> ({
    ^bb0(%arg1: tensor<f32> loc(unknown), %arg2: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg1, %arg2) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- async, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "async"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.async_start"(%arg0) ({
    ^bb0(%arg1: tensor<4xf32> loc(unknown)):
      %2 = "stablehlo.collective_permute"(%arg1) <{source_target_pairs = dense<0> : tensor<1x2xi64>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
      "stablehlo.return"(%2) : (tensor<4xf32>) -> () loc(#loc)
    }) : (tensor<4xf32>) -> !stablehlo.future<tensor<4xf32>> loc(#loc)
    %1 = "stablehlo.async_done"(%0) : (!stablehlo.future<tensor<4xf32>>) -> tensor<4xf32> loc(#loc)
    "func.return"(%1) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- after_all, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (!stablehlo.token, !stablehlo.token) -> !stablehlo.token, sym_name = "after_all"}> ({
  ^bb0(%arg0: !stablehlo.token loc(unknown), %arg1: !stablehlo.token loc(unknown)):
    %0 = "stablehlo.after_all"(%arg0, %arg1) : (!stablehlo.token, !stablehlo.token) -> !stablehlo.token loc(#loc)
    "func.return"(%0) : (!stablehlo.token) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- create_token, printed by jaxlib 0.12.1
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = () -> !stablehlo.token, sym_name = "create_token"}> ({
    %0 = "stablehlo.create_token"() : () -> !stablehlo.token loc(#loc)
    "func.return"(%0) : (!stablehlo.token) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
#loc = loc(unknown)
// ----- infeed, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (!stablehlo.token) -> (tensor<2x3xf32>, !stablehlo.token), sym_name = "infeed"}> ({
  ^bb0(%arg0: !stablehlo.token loc(unknown)):
    %0:2 = "stablehlo.infeed"(%arg0) <{infeed_config = ""}> : (!stablehlo.token) -> (tensor<2x3xf32>, !stablehlo.token) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<2x3xf32>, !stablehlo.token) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- infeed_configured, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (!stablehlo.token) -> (tensor<2x3xf32>, !stablehlo.token), sym_name = "infeed_configured"}> ({
  ^bb0(%arg0: !stablehlo.token loc(unknown)):
    %0:2 = "stablehlo.infeed"(%arg0) <{infeed_config = "queue", layout = [[0, 1]]}> : (!stablehlo.token) -> (tensor<2x3xf32>, !stablehlo.token) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<2x3xf32>, !stablehlo.token) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- outfeed, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token, sym_name = "outfeed"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: !stablehlo.token loc(unknown)):
    %0 = "stablehlo.outfeed"(%arg0, %arg1) <{outfeed_config = ""}> : (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token loc(#loc)
    "func.return"(%0) : (!stablehlo.token) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- outfeed_configured, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token, sym_name = "outfeed_configured"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: !stablehlo.token loc(unknown)):
    %0 = "stablehlo.outfeed"(%arg0, %arg1) <{outfeed_config = "queue"}> : (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token loc(#loc)
    "func.return"(%0) : (!stablehlo.token) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- send, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token, sym_name = "send"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: !stablehlo.token loc(unknown)):
    %0 = "stablehlo.send"(%arg0, %arg1) <{channel_handle = #stablehlo.channel_handle<handle = 5, type = 1>}> : (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token loc(#loc)
    "func.return"(%0) : (!stablehlo.token) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- send_host, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token, sym_name = "send_host"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: !stablehlo.token loc(unknown)):
    %0 = "stablehlo.send"(%arg0, %arg1) <{channel_handle = #stablehlo.channel_handle<handle = 5, type = 2>, is_host_transfer = true}> : (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token loc(#loc)
    "func.return"(%0) : (!stablehlo.token) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- send_pairs, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token, sym_name = "send_pairs"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: !stablehlo.token loc(unknown)):
    %0 = "stablehlo.send"(%arg0, %arg1) <{channel_handle = #stablehlo.channel_handle<handle = 5, type = 1>, source_target_pairs = dense<[[0, 1], [1, 2]]> : tensor<2x2xi64>}> : (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token loc(#loc)
    "func.return"(%0) : (!stablehlo.token) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- recv, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (!stablehlo.token) -> (tensor<4xf32>, !stablehlo.token), sym_name = "recv"}> ({
  ^bb0(%arg0: !stablehlo.token loc(unknown)):
    %0:2 = "stablehlo.recv"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 5, type = 1>}> : (!stablehlo.token) -> (tensor<4xf32>, !stablehlo.token) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<4xf32>, !stablehlo.token) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- recv_host, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (!stablehlo.token) -> (tensor<4xf32>, !stablehlo.token), sym_name = "recv_host"}> ({
  ^bb0(%arg0: !stablehlo.token loc(unknown)):
    %0:2 = "stablehlo.recv"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 5, type = 3>, is_host_transfer = true}> : (!stablehlo.token) -> (tensor<4xf32>, !stablehlo.token) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<4xf32>, !stablehlo.token) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- recv_pairs, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (!stablehlo.token) -> (tensor<4xf32>, !stablehlo.token), sym_name = "recv_pairs"}> ({
  ^bb0(%arg0: !stablehlo.token loc(unknown)):
    %0:2 = "stablehlo.recv"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 5, type = 1>, source_target_pairs = dense<[[0, 1], [1, 2]]> : tensor<2x2xi64>}> : (!stablehlo.token) -> (tensor<4xf32>, !stablehlo.token) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<4xf32>, !stablehlo.token) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- if, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<i1>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "if"}> ({
  ^bb0(%arg0: tensor<i1> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.if"(%arg0) ({
      %2 = "stablehlo.abs"(%arg1) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
      "stablehlo.return"(%2) : (tensor<4xf32>) -> () loc(#loc)
    }, {
      %1 = "stablehlo.negate"(%arg1) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<4xf32>) -> () loc(#loc)
    }) : (tensor<i1>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- case, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<i32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "case"}> ({
  ^bb0(%arg0: tensor<i32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.case"(%arg0) ({
      %3 = "stablehlo.abs"(%arg1) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
      "stablehlo.return"(%3) : (tensor<4xf32>) -> () loc(#loc)
    }, {
      %2 = "stablehlo.floor"(%arg1) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
      "stablehlo.return"(%2) : (tensor<4xf32>) -> () loc(#loc)
    }, {
      %1 = "stablehlo.negate"(%arg1) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<4xf32>) -> () loc(#loc)
    }) : (tensor<i32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- while, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<i32>, tensor<i32>, tensor<i32>) -> (tensor<i32>, tensor<i32>), sym_name = "while"}> ({
  ^bb0(%arg0: tensor<i32> loc(unknown), %arg1: tensor<i32> loc(unknown), %arg2: tensor<i32> loc(unknown)):
    %0:2 = "stablehlo.while"(%arg0, %arg1) ({
    ^bb0(%arg5: tensor<i32> loc(unknown), %arg6: tensor<i32> loc(unknown)):
      %3 = "stablehlo.compare"(%arg5, %arg2) <{comparison_direction = #stablehlo<comparison_direction LT>}> : (tensor<i32>, tensor<i32>) -> tensor<i1> loc(#loc)
      "stablehlo.return"(%3) : (tensor<i1>) -> () loc(#loc)
    }, {
    ^bb0(%arg3: tensor<i32> loc(unknown), %arg4: tensor<i32> loc(unknown)):
      %1 = "stablehlo.add"(%arg3, %arg3) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc(#loc)
      %2 = "stablehlo.subtract"(%arg4, %arg3) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc(#loc)
      "stablehlo.return"(%1, %2) : (tensor<i32>, tensor<i32>) -> () loc(#loc)
    }) : (tensor<i32>, tensor<i32>) -> (tensor<i32>, tensor<i32>) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<i32>, tensor<i32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- optimization_barrier, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xi32>) -> (tensor<4xf32>, tensor<4xi32>), sym_name = "optimization_barrier"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xi32> loc(unknown)):
    %0:2 = "stablehlo.optimization_barrier"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xi32>) -> (tensor<4xf32>, tensor<4xi32>) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<4xf32>, tensor<4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- tuple, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xi32>) -> tensor<4xi32>, sym_name = "tuple"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xi32> loc(unknown)):
    %0 = "stablehlo.tuple"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xi32>) -> tuple<tensor<4xf32>, tensor<4xi32>> loc(#loc)
    %1 = "stablehlo.get_tuple_element"(%0) <{index = 1 : i32}> : (tuple<tensor<4xf32>, tensor<4xi32>>) -> tensor<4xi32> loc(#loc)
    "func.return"(%1) : (tensor<4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- convolution, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<1x4x2xf32>, tensor<2x2x1xf32>) -> tensor<1x3x1xf32>, sym_name = "convolution"}> ({
  ^bb0(%arg0: tensor<1x4x2xf32> loc(unknown), %arg1: tensor<2x2x1xf32> loc(unknown)):
    %0 = "stablehlo.convolution"(%arg0, %arg1) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64}> : (tensor<1x4x2xf32>, tensor<2x2x1xf32>) -> tensor<1x3x1xf32> loc(#loc)
    "func.return"(%0) : (tensor<1x3x1xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- convolution_every_attribute, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x1x4xf32>, tensor<2x2x1xf32>) -> tensor<5x2x1xf32>, sym_name = "convolution_every_attribute"}> ({
  ^bb0(%arg0: tensor<2x1x4xf32> loc(unknown), %arg1: tensor<2x2x1xf32> loc(unknown)):
    %0 = "stablehlo.convolution"(%arg0, %arg1) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[f, b, 0]x[o, 0, i]->[0, f, b]>, feature_group_count = 2 : i64, lhs_dilation = array<i64: 3>, padding = dense<[[2, 1]]> : tensor<1x2xi64>, precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision HIGHEST>], rhs_dilation = array<i64: 4>, window_reversal = array<i1: true>, window_strides = array<i64: 2>}> : (tensor<2x1x4xf32>, tensor<2x2x1xf32>) -> tensor<5x2x1xf32> loc(#loc)
    "func.return"(%0) : (tensor<5x2x1xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- convolution_batch_groups, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3x1xf32>, tensor<2x1x2xf32>) -> tensor<1x2x2xf32>, sym_name = "convolution_batch_groups"}> ({
  ^bb0(%arg0: tensor<2x3x1xf32> loc(unknown), %arg1: tensor<2x1x2xf32> loc(unknown)):
    %0 = "stablehlo.convolution"(%arg0, %arg1) <{batch_group_count = 2 : i64, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64}> : (tensor<2x3x1xf32>, tensor<2x1x2xf32>) -> tensor<1x2x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<1x2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- convolution_one_reversal, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<1x2x3x1xf32>, tensor<2x2x1x1xf32>) -> tensor<1x1x2x1xf32>, sym_name = "convolution_one_reversal"}> ({
  ^bb0(%arg0: tensor<1x2x3x1xf32> loc(unknown), %arg1: tensor<2x2x1x1xf32> loc(unknown)):
    %0 = "stablehlo.convolution"(%arg0, %arg1) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]>, feature_group_count = 1 : i64, window_reversal = array<i1: false, true>}> : (tensor<1x2x3x1xf32>, tensor<2x2x1x1xf32>) -> tensor<1x1x2x1xf32> loc(#loc)
    "func.return"(%0) : (tensor<1x1x2x1xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dynamic_conv, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<1x4x2xf32>, tensor<2x2x1xf32>) -> tensor<1x4x1xf32>, sym_name = "dynamic_conv"}> ({
  ^bb0(%arg0: tensor<1x4x2xf32> loc(unknown), %arg1: tensor<2x2x1xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[[1, 0]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32> loc(#loc)
    %1 = "stablehlo.dynamic_conv"(%arg0, %arg1, %0) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64}> : (tensor<1x4x2xf32>, tensor<2x2x1xf32>, tensor<1x2xi32>) -> tensor<1x4x1xf32> loc(#loc)
    "func.return"(%1) : (tensor<1x4x1xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dynamic_conv_every_attribute, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x1x4xf32>, tensor<2x2x1xf32>) -> tensor<5x2x1xf32>, sym_name = "dynamic_conv_every_attribute"}> ({
  ^bb0(%arg0: tensor<2x1x4xf32> loc(unknown), %arg1: tensor<2x2x1xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[[2, 1]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32> loc(#loc)
    %1 = "stablehlo.dynamic_conv"(%arg0, %arg1, %0) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[f, b, 0]x[o, 0, i]->[0, f, b]>, feature_group_count = 2 : i64, lhs_dilation = array<i64: 3>, precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision HIGHEST>], rhs_dilation = array<i64: 4>, window_reversal = array<i1: true>, window_strides = array<i64: 2>}> : (tensor<2x1x4xf32>, tensor<2x2x1xf32>, tensor<1x2xi32>) -> tensor<5x2x1xf32> loc(#loc)
    "func.return"(%1) : (tensor<5x2x1xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dot, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>, sym_name = "dot"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<3x2xf32> loc(unknown)):
    %0 = "stablehlo.dot"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dot_precision, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>, sym_name = "dot_precision"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<3x2xf32> loc(unknown)):
    %0 = "stablehlo.dot"(%arg0, %arg1) <{precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision HIGHEST>]}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dot_general, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>, sym_name = "dot_general"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<3x2xf32> loc(unknown)):
    %0 = "stablehlo.dot_general"(%arg0, %arg1) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dot_general_batching, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2xf32>, sym_name = "dot_general_batching"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<3x2xf32> loc(unknown)):
    %0 = "stablehlo.dot_general"(%arg0, %arg1) <{dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = [0], rhs_batching_dimensions = [1], lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>, precision_config = [#stablehlo<precision HIGHEST>, #stablehlo<precision DEFAULT>]}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dot_general_algorithm, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>, sym_name = "dot_general_algorithm"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<3x2xf32> loc(unknown)):
    %0 = "stablehlo.dot_general"(%arg0, %arg1) <{algorithm = #stablehlo.dot_algorithm<lhs_precision_type = f32, rhs_precision_type = f32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false>, dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dot_general_tf32, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>, sym_name = "dot_general_tf32"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<3x2xf32> loc(unknown)):
    %0 = "stablehlo.dot_general"(%arg0, %arg1) <{algorithm = #stablehlo.dot_algorithm<lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false>, dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dot_general_fp8, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>, sym_name = "dot_general_fp8"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<3x2xf32> loc(unknown)):
    %0 = "stablehlo.dot_general"(%arg0, %arg1) <{algorithm = #stablehlo.dot_algorithm<lhs_precision_type = f8E5M2, rhs_precision_type = f8E5M2, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = true>, dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dot_general_fp8_in_three, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>, sym_name = "dot_general_fp8_in_three"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<3x2xf32> loc(unknown)):
    %0 = "stablehlo.dot_general"(%arg0, %arg1) <{algorithm = #stablehlo.dot_algorithm<lhs_precision_type = f8E4M3FN, rhs_precision_type = f8E4M3FN, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false>, dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- einsum, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>, sym_name = "einsum"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<3x2xf32> loc(unknown)):
    %0 = "stablehlo.einsum"(%arg0, %arg1) <{einsum_config = "ij,jk->ik"}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- unary_einsum, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>) -> tensor<2xf32>, sym_name = "unary_einsum"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown)):
    %0 = "stablehlo.unary_einsum"(%arg0) <{einsum_config = "ij->i"}> : (tensor<2x3xf32>) -> tensor<2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- get_dimension_size, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>) -> tensor<i32>, sym_name = "get_dimension_size"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown)):
    %0 = "stablehlo.get_dimension_size"(%arg0) <{dimension = 1 : i64}> : (tensor<2x3xf32>) -> tensor<i32> loc(#loc)
    "func.return"(%0) : (tensor<i32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- set_dimension_size, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<i32>) -> tensor<i32>, sym_name = "set_dimension_size"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<i32> loc(unknown)):
    %0 = "stablehlo.set_dimension_size"(%arg0, %arg1) <{dimension = 0 : i64}> : (tensor<4xf32>, tensor<i32>) -> tensor<?xf32, #stablehlo.bounds<4>> loc(#loc)
    %1 = "stablehlo.get_dimension_size"(%0) <{dimension = 0 : i64}> : (tensor<?xf32, #stablehlo.bounds<4>>) -> tensor<i32> loc(#loc)
    "func.return"(%1) : (tensor<i32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dynamic_broadcast_in_dim, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<2x3xf32>, sym_name = "dynamic_broadcast_in_dim"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[2, 3]> : tensor<2xi32>}> : () -> tensor<2xi32> loc(#loc)
    %1 = "stablehlo.dynamic_broadcast_in_dim"(%arg0, %0) <{broadcast_dimensions = array<i64: 0>}> : (tensor<2xf32>, tensor<2xi32>) -> tensor<2x3xf32> loc(#loc)
    "func.return"(%1) : (tensor<2x3xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dynamic_broadcast_in_dim_known, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<1x2xf32>) -> tensor<3x2xf32>, sym_name = "dynamic_broadcast_in_dim_known"}> ({
  ^bb0(%arg0: tensor<1x2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[3, 2]> : tensor<2xi32>}> : () -> tensor<2xi32> loc(#loc)
    %1 = "stablehlo.dynamic_broadcast_in_dim"(%arg0, %0) <{broadcast_dimensions = array<i64: 0, 1>, known_expanding_dimensions = array<i64: 0>, known_nonexpanding_dimensions = array<i64: 1>}> : (tensor<1x2xf32>, tensor<2xi32>) -> tensor<3x2xf32> loc(#loc)
    "func.return"(%1) : (tensor<3x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dynamic_iota, printed by jaxlib 0.12.1
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = () -> tensor<2x3xi32>, sym_name = "dynamic_iota"}> ({
    %0 = "stablehlo.constant"() <{value = dense<[2, 3]> : tensor<2xi32>}> : () -> tensor<2xi32> loc(#loc)
    %1 = "stablehlo.dynamic_iota"(%0) <{iota_dimension = 0 : i64}> : (tensor<2xi32>) -> tensor<2x3xi32> loc(#loc)
    "func.return"(%1) : (tensor<2x3xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
#loc = loc(unknown)
// ----- dynamic_pad, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>, tensor<f32>) -> tensor<6xf32>, sym_name = "dynamic_pad"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown), %arg1: tensor<f32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32> loc(#loc)
    %1 = "stablehlo.constant"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32> loc(#loc)
    %2 = "stablehlo.constant"() <{value = dense<3> : tensor<1xi32>}> : () -> tensor<1xi32> loc(#loc)
    %3 = "stablehlo.dynamic_pad"(%arg0, %arg1, %0, %1, %2) : (tensor<2xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<6xf32> loc(#loc)
    "func.return"(%3) : (tensor<6xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dynamic_reshape, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>) -> tensor<3x2xf32>, sym_name = "dynamic_reshape"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[3, 2]> : tensor<2xi32>}> : () -> tensor<2xi32> loc(#loc)
    %1 = "stablehlo.dynamic_reshape"(%arg0, %0) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32> loc(#loc)
    "func.return"(%1) : (tensor<3x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- real_dynamic_slice, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<2xf32>, sym_name = "real_dynamic_slice"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32> loc(#loc)
    %1 = "stablehlo.constant"() <{value = dense<4> : tensor<1xi32>}> : () -> tensor<1xi32> loc(#loc)
    %2 = "stablehlo.constant"() <{value = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32> loc(#loc)
    %3 = "stablehlo.real_dynamic_slice"(%arg0, %0, %1, %2) : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xf32> loc(#loc)
    "func.return"(%3) : (tensor<2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- abs, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "abs"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.abs"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- ceil, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "ceil"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.ceil"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- floor, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "floor"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.floor"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- negate, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "negate"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.negate"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- round_nearest_afz, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "round_nearest_afz"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.round_nearest_afz"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- round_nearest_even, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "round_nearest_even"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.round_nearest_even"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- sign, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "sign"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.sign"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- add, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "add"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.add"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- atan2, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "atan2"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.atan2"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- divide, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "divide"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.divide"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- maximum, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "maximum"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.maximum"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- minimum, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "minimum"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.minimum"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- multiply, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "multiply"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.multiply"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- remainder, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "remainder"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.remainder"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- subtract, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "subtract"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.subtract"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- power, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "power"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.power"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- add_integers, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>, sym_name = "add_integers"}> ({
  ^bb0(%arg0: tensor<4xi32> loc(unknown), %arg1: tensor<4xi32> loc(unknown)):
    %0 = "stablehlo.add"(%arg0, %arg1) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32> loc(#loc)
    "func.return"(%0) : (tensor<4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- divide_integers, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>, sym_name = "divide_integers"}> ({
  ^bb0(%arg0: tensor<4xi32> loc(unknown), %arg1: tensor<4xi32> loc(unknown)):
    %0 = "stablehlo.divide"(%arg0, %arg1) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32> loc(#loc)
    "func.return"(%0) : (tensor<4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- remainder_integers, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>, sym_name = "remainder_integers"}> ({
  ^bb0(%arg0: tensor<4xi32> loc(unknown), %arg1: tensor<4xi32> loc(unknown)):
    %0 = "stablehlo.remainder"(%arg0, %arg1) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32> loc(#loc)
    "func.return"(%0) : (tensor<4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- maximum_nan_and_zeros, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>, sym_name = "maximum_nan_and_zeros"}> ({
  ^bb0(%arg0: tensor<3xf32> loc(unknown), %arg1: tensor<3xf32> loc(unknown)):
    %0 = "stablehlo.maximum"(%arg0, %arg1) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32> loc(#loc)
    "func.return"(%0) : (tensor<3xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- and, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>, sym_name = "and"}> ({
  ^bb0(%arg0: tensor<4xi32> loc(unknown), %arg1: tensor<4xi32> loc(unknown)):
    %0 = "stablehlo.and"(%arg0, %arg1) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32> loc(#loc)
    "func.return"(%0) : (tensor<4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- or, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>, sym_name = "or"}> ({
  ^bb0(%arg0: tensor<4xi32> loc(unknown), %arg1: tensor<4xi32> loc(unknown)):
    %0 = "stablehlo.or"(%arg0, %arg1) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32> loc(#loc)
    "func.return"(%0) : (tensor<4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- xor, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>, sym_name = "xor"}> ({
  ^bb0(%arg0: tensor<4xi32> loc(unknown), %arg1: tensor<4xi32> loc(unknown)):
    %0 = "stablehlo.xor"(%arg0, %arg1) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32> loc(#loc)
    "func.return"(%0) : (tensor<4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- shift_left, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>, sym_name = "shift_left"}> ({
  ^bb0(%arg0: tensor<4xi32> loc(unknown), %arg1: tensor<4xi32> loc(unknown)):
    %0 = "stablehlo.shift_left"(%arg0, %arg1) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32> loc(#loc)
    "func.return"(%0) : (tensor<4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- shift_right_arithmetic, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>, sym_name = "shift_right_arithmetic"}> ({
  ^bb0(%arg0: tensor<4xi32> loc(unknown), %arg1: tensor<4xi32> loc(unknown)):
    %0 = "stablehlo.shift_right_arithmetic"(%arg0, %arg1) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32> loc(#loc)
    "func.return"(%0) : (tensor<4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- shift_right_logical, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>, sym_name = "shift_right_logical"}> ({
  ^bb0(%arg0: tensor<4xi32> loc(unknown), %arg1: tensor<4xi32> loc(unknown)):
    %0 = "stablehlo.shift_right_logical"(%arg0, %arg1) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32> loc(#loc)
    "func.return"(%0) : (tensor<4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- not, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xi32>) -> tensor<4xi32>, sym_name = "not"}> ({
  ^bb0(%arg0: tensor<4xi32> loc(unknown)):
    %0 = "stablehlo.not"(%arg0) : (tensor<4xi32>) -> tensor<4xi32> loc(#loc)
    "func.return"(%0) : (tensor<4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- popcnt, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xi32>) -> tensor<4xi32>, sym_name = "popcnt"}> ({
  ^bb0(%arg0: tensor<4xi32> loc(unknown)):
    %0 = "stablehlo.popcnt"(%arg0) : (tensor<4xi32>) -> tensor<4xi32> loc(#loc)
    "func.return"(%0) : (tensor<4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- count_leading_zeros, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xi32>) -> tensor<4xi32>, sym_name = "count_leading_zeros"}> ({
  ^bb0(%arg0: tensor<4xi32> loc(unknown)):
    %0 = "stablehlo.count_leading_zeros"(%arg0) : (tensor<4xi32>) -> tensor<4xi32> loc(#loc)
    "func.return"(%0) : (tensor<4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- fma, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "fma"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown), %arg2: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.fma"(%arg0, %arg1, %arg2) : (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- clamp, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<f32>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "clamp"}> ({
  ^bb0(%arg0: tensor<f32> loc(unknown), %arg1: tensor<4xf32> loc(unknown), %arg2: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.clamp"(%arg0, %arg1, %arg2) : (tensor<f32>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- select, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "select"}> ({
  ^bb0(%arg0: tensor<4xi1> loc(unknown), %arg1: tensor<4xf32> loc(unknown), %arg2: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.select"(%arg0, %arg1, %arg2) : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- is_finite, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3xf32>) -> tensor<3xi1>, sym_name = "is_finite"}> ({
  ^bb0(%arg0: tensor<3xf32> loc(unknown)):
    %0 = "stablehlo.is_finite"(%arg0) : (tensor<3xf32>) -> tensor<3xi1> loc(#loc)
    "func.return"(%0) : (tensor<3xi1>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- complex, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xcomplex<f32>>, sym_name = "complex"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.complex"(%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xcomplex<f32>> loc(#loc)
    "func.return"(%0) : (tensor<4xcomplex<f32>>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- real, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xcomplex<f32>>) -> tensor<2xf32>, sym_name = "real"}> ({
  ^bb0(%arg0: tensor<2xcomplex<f32>> loc(unknown)):
    %0 = "stablehlo.real"(%arg0) : (tensor<2xcomplex<f32>>) -> tensor<2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- imag, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xcomplex<f32>>) -> tensor<2xf32>, sym_name = "imag"}> ({
  ^bb0(%arg0: tensor<2xcomplex<f32>> loc(unknown)):
    %0 = "stablehlo.imag"(%arg0) : (tensor<2xcomplex<f32>>) -> tensor<2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- convert, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xi32>, sym_name = "convert"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.convert"(%arg0) : (tensor<4xf32>) -> tensor<4xi32> loc(#loc)
    "func.return"(%0) : (tensor<4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- bitcast_convert, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<2x2xui16>, sym_name = "bitcast_convert"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.bitcast_convert"(%arg0) : (tensor<2xf32>) -> tensor<2x2xui16> loc(#loc)
    "func.return"(%0) : (tensor<2x2xui16>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- reduce_precision, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3xf32>) -> tensor<3xf32>, sym_name = "reduce_precision"}> ({
  ^bb0(%arg0: tensor<3xf32> loc(unknown)):
    %0 = "stablehlo.reduce_precision"(%arg0) <{exponent_bits = 4 : i32, mantissa_bits = 3 : i32}> : (tensor<3xf32>) -> tensor<3xf32> loc(#loc)
    "func.return"(%0) : (tensor<3xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- compare_eq, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi1>, sym_name = "compare_eq"}> ({
  ^bb0(%arg0: tensor<3xi32> loc(unknown), %arg1: tensor<3xi32> loc(unknown)):
    %0 = "stablehlo.compare"(%arg0, %arg1) <{comparison_direction = #stablehlo<comparison_direction EQ>}> : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi1> loc(#loc)
    "func.return"(%0) : (tensor<3xi1>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- compare_ne, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>, sym_name = "compare_ne"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.compare"(%arg0, %arg1) <{compare_type = #stablehlo<comparison_type FLOAT>, comparison_direction = #stablehlo<comparison_direction NE>}> : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1> loc(#loc)
    "func.return"(%0) : (tensor<4xi1>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- compare_ge, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi1>, sym_name = "compare_ge"}> ({
  ^bb0(%arg0: tensor<3xi32> loc(unknown), %arg1: tensor<3xi32> loc(unknown)):
    %0 = "stablehlo.compare"(%arg0, %arg1) <{compare_type = #stablehlo<comparison_type SIGNED>, comparison_direction = #stablehlo<comparison_direction GE>}> : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi1> loc(#loc)
    "func.return"(%0) : (tensor<3xi1>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- compare_gt, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3xui8>, tensor<3xui8>) -> tensor<3xi1>, sym_name = "compare_gt"}> ({
  ^bb0(%arg0: tensor<3xui8> loc(unknown), %arg1: tensor<3xui8> loc(unknown)):
    %0 = "stablehlo.compare"(%arg0, %arg1) <{compare_type = #stablehlo<comparison_type UNSIGNED>, comparison_direction = #stablehlo<comparison_direction GT>}> : (tensor<3xui8>, tensor<3xui8>) -> tensor<3xi1> loc(#loc)
    "func.return"(%0) : (tensor<3xi1>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- compare_le, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>, sym_name = "compare_le"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.compare"(%arg0, %arg1) <{comparison_direction = #stablehlo<comparison_direction LE>}> : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1> loc(#loc)
    "func.return"(%0) : (tensor<4xi1>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- compare_lt, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>, sym_name = "compare_lt"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.compare"(%arg0, %arg1) <{compare_type = #stablehlo<comparison_type TOTALORDER>, comparison_direction = #stablehlo<comparison_direction LT>}> : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1> loc(#loc)
    "func.return"(%0) : (tensor<4xi1>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- gather, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x4xf32>, tensor<2x2xi32>) -> tensor<2x2xf32>, sym_name = "gather"}> ({
  ^bb0(%arg0: tensor<3x4xf32> loc(unknown), %arg1: tensor<2x2xi32> loc(unknown)):
    %0 = "stablehlo.gather"(%arg0, %arg1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2>}> : (tensor<3x4xf32>, tensor<2x2xi32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- gather_sorted, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x4xf32>, tensor<2x2xi32>) -> tensor<2x2xf32>, sym_name = "gather_sorted"}> ({
  ^bb0(%arg0: tensor<3x4xf32> loc(unknown), %arg1: tensor<2x2xi32> loc(unknown)):
    %0 = "stablehlo.gather"(%arg0, %arg1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 1>, indices_are_sorted = true, slice_sizes = array<i64: 1, 2>}> : (tensor<3x4xf32>, tensor<2x2xi32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- gather_batching, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x4xf32>, tensor<2x3x1xi32>) -> tensor<2x3xf32>, sym_name = "gather_batching"}> ({
  ^bb0(%arg0: tensor<3x4xf32> loc(unknown), %arg1: tensor<2x3x1xi32> loc(unknown)):
    %0 = "stablehlo.gather"(%arg0, %arg1) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [1], start_index_map = [1], index_vector_dim = 2>, slice_sizes = array<i64: 1, 1>}> : (tensor<3x4xf32>, tensor<2x3x1xi32>) -> tensor<2x3xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x3xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dynamic_gather, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x4xf32>, tensor<2x2xi32>) -> tensor<2x2xf32>, sym_name = "dynamic_gather"}> ({
  ^bb0(%arg0: tensor<3x4xf32> loc(unknown), %arg1: tensor<2x2xi32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32> loc(#loc)
    %1 = "stablehlo.dynamic_gather"(%arg0, %arg1, %0) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 1>}> : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2xi32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%1) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dynamic_gather_sorted, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x4xf32>, tensor<2x2xi32>) -> tensor<2x2xf32>, sym_name = "dynamic_gather_sorted"}> ({
  ^bb0(%arg0: tensor<3x4xf32> loc(unknown), %arg1: tensor<2x2xi32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32> loc(#loc)
    %1 = "stablehlo.dynamic_gather"(%arg0, %arg1, %0) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 1>, indices_are_sorted = true}> : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2xi32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%1) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dynamic_gather_batching, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x4xf32>, tensor<2x3x1xi32>) -> tensor<2x3xf32>, sym_name = "dynamic_gather_batching"}> ({
  ^bb0(%arg0: tensor<3x4xf32> loc(unknown), %arg1: tensor<2x3x1xi32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32> loc(#loc)
    %1 = "stablehlo.dynamic_gather"(%arg0, %arg1, %0) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [1], start_index_map = [1], index_vector_dim = 2>}> : (tensor<3x4xf32>, tensor<2x3x1xi32>, tensor<2xi32>) -> tensor<2x3xf32> loc(#loc)
    "func.return"(%1) : (tensor<2x3xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- scatter, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2x2xf32>) -> tensor<3x4xf32>, sym_name = "scatter"}> ({
  ^bb0(%arg0: tensor<3x4xf32> loc(unknown), %arg1: tensor<2x2xi32> loc(unknown), %arg2: tensor<2x2xf32> loc(unknown)):
    %0 = "stablehlo.scatter"(%arg0, %arg1, %arg2) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0, 1], index_vector_dim = 1>}> ({
    ^bb0(%arg3: tensor<f32> loc(unknown), %arg4: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg3, %arg4) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2x2xf32>) -> tensor<3x4xf32> loc(#loc)
    "func.return"(%0) : (tensor<3x4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- scatter_sorted_unique, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2x2xf32>) -> tensor<3x4xf32>, sym_name = "scatter_sorted_unique"}> ({
  ^bb0(%arg0: tensor<3x4xf32> loc(unknown), %arg1: tensor<2x2xi32> loc(unknown), %arg2: tensor<2x2xf32> loc(unknown)):
    %0 = "stablehlo.scatter"(%arg0, %arg1, %arg2) <{indices_are_sorted = true, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0, 1], index_vector_dim = 1>, unique_indices = true}> ({
    ^bb0(%arg3: tensor<f32> loc(unknown), %arg4: tensor<f32> loc(unknown)):
      %1 = "stablehlo.subtract"(%arg3, %arg4) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2x2xf32>) -> tensor<3x4xf32> loc(#loc)
    "func.return"(%0) : (tensor<3x4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- scatter_batching, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x4xf32>, tensor<2x3x1xi32>, tensor<2x3xf32>) -> tensor<3x4xf32>, sym_name = "scatter_batching"}> ({
  ^bb0(%arg0: tensor<3x4xf32> loc(unknown), %arg1: tensor<2x3x1xi32> loc(unknown), %arg2: tensor<2x3xf32> loc(unknown)):
    %0 = "stablehlo.scatter"(%arg0, %arg1, %arg2) <{scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [1], input_batching_dims = [0], scatter_indices_batching_dims = [1], scatter_dims_to_operand_dims = [1], index_vector_dim = 2>}> ({
    ^bb0(%arg3: tensor<f32> loc(unknown), %arg4: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg3, %arg4) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<3x4xf32>, tensor<2x3x1xi32>, tensor<2x3xf32>) -> tensor<3x4xf32> loc(#loc)
    "func.return"(%0) : (tensor<3x4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- scatter_widening, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2x2xf32>) -> tensor<3x4xf64>, sym_name = "scatter_widening"}> ({
  ^bb0(%arg0: tensor<3x4xf32> loc(unknown), %arg1: tensor<2x2xi32> loc(unknown), %arg2: tensor<2x2xf32> loc(unknown)):
    %0 = "stablehlo.scatter"(%arg0, %arg1, %arg2) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0, 1], index_vector_dim = 1>}> ({
    ^bb0(%arg3: tensor<f64> loc(unknown), %arg4: tensor<f64> loc(unknown)):
      %1 = "stablehlo.add"(%arg3, %arg4) : (tensor<f64>, tensor<f64>) -> tensor<f64> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f64>) -> () loc(#loc)
    }) : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2x2xf32>) -> tensor<3x4xf64> loc(#loc)
    "func.return"(%0) : (tensor<3x4xf64>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- torch_index_select, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x4xf32>, tensor<2xi32>) -> tensor<3x2xf32>, sym_name = "torch_index_select"}> ({
  ^bb0(%arg0: tensor<3x4xf32> loc(unknown), %arg1: tensor<2xi32> loc(unknown)):
    %0 = "stablehlo.torch_index_select"(%arg0, %arg1) <{batch_dims = 0 : i64, dim = 1 : i64}> : (tensor<3x4xf32>, tensor<2xi32>) -> tensor<3x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<3x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- cholesky, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x2xf32>) -> tensor<2x2xf32>, sym_name = "cholesky"}> ({
  ^bb0(%arg0: tensor<2x2xf32> loc(unknown)):
    %0 = "stablehlo.cholesky"(%arg0) : (tensor<2x2xf32>) -> tensor<2x2xf32> loc(#loc)
    %1 = "stablehlo.constant"() <{value = dense<[[true, true], [false, true]]> : tensor<2x2xi1>}> : () -> tensor<2x2xi1> loc(#loc)
    %2 = "stablehlo.select"(%1, %0, %arg0) : (tensor<2x2xi1>, tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%2) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- cholesky_lower, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x2xf32>) -> tensor<2x2xf32>, sym_name = "cholesky_lower"}> ({
  ^bb0(%arg0: tensor<2x2xf32> loc(unknown)):
    %0 = "stablehlo.cholesky"(%arg0) <{lower = true}> : (tensor<2x2xf32>) -> tensor<2x2xf32> loc(#loc)
    %1 = "stablehlo.constant"() <{value = dense<[[true, false], [true, true]]> : tensor<2x2xi1>}> : () -> tensor<2x2xi1> loc(#loc)
    %2 = "stablehlo.select"(%1, %0, %arg0) : (tensor<2x2xi1>, tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%2) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- triangular_solve, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>, sym_name = "triangular_solve"}> ({
  ^bb0(%arg0: tensor<2x2xf32> loc(unknown), %arg1: tensor<2x3xf32> loc(unknown)):
    %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>, unit_diagonal = false}> : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x3xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- triangular_solve_transpose, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>, sym_name = "triangular_solve_transpose"}> ({
  ^bb0(%arg0: tensor<2x2xf32> loc(unknown), %arg1: tensor<3x2xf32> loc(unknown)):
    %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = false, lower = true, transpose_a = #stablehlo<transpose TRANSPOSE>, unit_diagonal = true}> : (tensor<2x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<3x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- triangular_solve_adjoint, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x2xcomplex<f32>>, tensor<2x1xcomplex<f32>>) -> tensor<2x1xcomplex<f32>>, sym_name = "triangular_solve_adjoint"}> ({
  ^bb0(%arg0: tensor<2x2xcomplex<f32>> loc(unknown), %arg1: tensor<2x1xcomplex<f32>> loc(unknown)):
    %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = false, transpose_a = #stablehlo<transpose ADJOINT>, unit_diagonal = false}> : (tensor<2x2xcomplex<f32>>, tensor<2x1xcomplex<f32>>) -> tensor<2x1xcomplex<f32>> loc(#loc)
    "func.return"(%0) : (tensor<2x1xcomplex<f32>>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- fft, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>, sym_name = "fft"}> ({
  ^bb0(%arg0: tensor<4xcomplex<f32>> loc(unknown)):
    %0 = "stablehlo.fft"(%arg0) <{fft_length = array<i64: 4>, fft_type = #stablehlo<fft_type FFT>}> : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>> loc(#loc)
    "func.return"(%0) : (tensor<4xcomplex<f32>>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- fft_ifft, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>, sym_name = "fft_ifft"}> ({
  ^bb0(%arg0: tensor<4xcomplex<f32>> loc(unknown)):
    %0 = "stablehlo.fft"(%arg0) <{fft_length = array<i64: 4>, fft_type = #stablehlo<fft_type IFFT>}> : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>> loc(#loc)
    "func.return"(%0) : (tensor<4xcomplex<f32>>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- fft_rfft, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<3xcomplex<f32>>, sym_name = "fft_rfft"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.fft"(%arg0) <{fft_length = array<i64: 4>, fft_type = #stablehlo<fft_type RFFT>}> : (tensor<4xf32>) -> tensor<3xcomplex<f32>> loc(#loc)
    "func.return"(%0) : (tensor<3xcomplex<f32>>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- fft_irfft, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3xcomplex<f32>>) -> tensor<4xf32>, sym_name = "fft_irfft"}> ({
  ^bb0(%arg0: tensor<3xcomplex<f32>> loc(unknown)):
    %0 = "stablehlo.fft"(%arg0) <{fft_length = array<i64: 4>, fft_type = #stablehlo<fft_type IRFFT>}> : (tensor<3xcomplex<f32>>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- batch_norm_inference, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<3x2xf32>, sym_name = "batch_norm_inference"}> ({
  ^bb0(%arg0: tensor<3x2xf32> loc(unknown), %arg1: tensor<2xf32> loc(unknown), %arg2: tensor<2xf32> loc(unknown), %arg3: tensor<2xf32> loc(unknown), %arg4: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.batch_norm_inference"(%arg0, %arg1, %arg2, %arg3, %arg4) <{epsilon = 1.250000e-01 : f32, feature_index = 1 : i64}> : (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<3x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<3x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- batch_norm_training, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>), sym_name = "batch_norm_training"}> ({
  ^bb0(%arg0: tensor<3x2xf32> loc(unknown), %arg1: tensor<2xf32> loc(unknown), %arg2: tensor<2xf32> loc(unknown)):
    %0:3 = "stablehlo.batch_norm_training"(%arg0, %arg1, %arg2) <{epsilon = 1.250000e-01 : f32, feature_index = 1 : i64}> : (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>) loc(#loc)
    "func.return"(%0#0, %0#1, %0#2) : (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- batch_norm_grad, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<3x2xf32>) -> (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>), sym_name = "batch_norm_grad"}> ({
  ^bb0(%arg0: tensor<3x2xf32> loc(unknown), %arg1: tensor<2xf32> loc(unknown), %arg2: tensor<2xf32> loc(unknown), %arg3: tensor<2xf32> loc(unknown), %arg4: tensor<3x2xf32> loc(unknown)):
    %0:3 = "stablehlo.batch_norm_grad"(%arg0, %arg1, %arg2, %arg3, %arg4) <{epsilon = 1.250000e-01 : f32, feature_index = 1 : i64}> : (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<3x2xf32>) -> (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>) loc(#loc)
    "func.return"(%0#0, %0#1, %0#2) : (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- chlo_erf, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "chlo_erf"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "chlo.erf"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- chlo_top_k, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> (tensor<2xf32>, tensor<2xi32>), sym_name = "chlo_top_k"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0:2 = "chlo.top_k"(%arg0) <{k = 2 : i64}> : (tensor<4xf32>) -> (tensor<2xf32>, tensor<2xi32>) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<2xf32>, tensor<2xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- chlo_broadcast_compare, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xi1>, sym_name = "chlo_broadcast_compare"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<3xf32> loc(unknown)):
    %0 = "chlo.broadcast_compare"(%arg0, %arg1) <{broadcast_dimensions = array<i64: 1>, comparison_direction = #chlo<comparison_direction LT>}> : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xi1> loc(#loc)
    "func.return"(%0) : (tensor<2x3xi1>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- sdy_sharding, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{arg_attrs = [{sdy.sharding = #sdy.sharding<@sdy_sharding.mesh, [{"x"}, {}]>}], function_type = (tensor<8x8xf32>) -> tensor<8x8xf32>, sym_name = "sdy_sharding"}> ({
  ^bb0(%arg0: tensor<8x8xf32> loc(unknown)):
    %0 = "stablehlo.negate"(%arg0) {sdy.sharding = #sdy.sharding_per_value<[<@sdy_sharding.mesh, [{"x":(1)2, ?}p1, {}], replicated={"y"}>]>} : (tensor<8x8xf32>) -> tensor<8x8xf32> loc(#loc)
    %1 = "sdy.sharding_constraint"(%0) <{sharding = #sdy.sharding<@sdy_sharding.mesh, [{?}, {"y"}]>}> : (tensor<8x8xf32>) -> tensor<8x8xf32> loc(#loc)
    "func.return"(%1) : (tensor<8x8xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
  "sdy.mesh"() <{mesh = #sdy.mesh<["x"=4, "y"=2]>, sym_name = "sdy_sharding.mesh"}> : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- sdy_manual_computation, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<8xf32>) -> tensor<8xf32>, sym_name = "sdy_manual_computation"}> ({
  ^bb0(%arg0: tensor<8xf32> loc(unknown)):
    %0 = "sdy.manual_computation"(%arg0) <{in_shardings = #sdy.sharding_per_value<[<@sdy_manual_computation.mesh, [{"x"}]>]>, manual_axes = #sdy<manual_axes{"x"}>, out_shardings = #sdy.sharding_per_value<[<@sdy_manual_computation.mesh, [{"x"}]>]>}> ({
    ^bb0(%arg1: tensor<4xf32> loc(unknown)):
      %1 = "stablehlo.negate"(%arg1) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
      "sdy.return"(%1) : (tensor<4xf32>) -> () loc(#loc)
    }) : (tensor<8xf32>) -> tensor<8xf32> loc(#loc)
    "func.return"(%0) : (tensor<8xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
  "sdy.mesh"() <{mesh = #sdy.mesh<["x"=2]>, sym_name = "sdy_manual_computation.mesh"}> : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- sdy_mesh_as_replica_groups, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<8xf32>, sym_name = "sdy_mesh_as_replica_groups"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.all_gather"(%arg0) <{all_gather_dim = 0 : i64, replica_groups = #stablehlo.replica_group_mesh_axes<mesh = @sdy_mesh_as_replica_groups.mesh, axes = [#stablehlo.axis_ref<name = "x">]>}> : (tensor<4xf32>) -> tensor<8xf32> loc(#loc)
    "func.return"(%0) : (tensor<8xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
  "sdy.mesh"() <{mesh = #sdy.mesh<["x"=2]>, sym_name = "sdy_mesh_as_replica_groups.mesh"}> : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- unknown_dialect, printed by stablehlo-portable 1.0.0
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> !vendor.handle<4>, sym_name = "unknown_dialect"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.negate"(%arg0) {vendor.flag, vendor.sizes = array<i32: 1, 2>, vendor.tile = #vendor.tile<2x2>} : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    %1 = "vendor.upload"(%0) {queue = 1 : i32} : (tensor<4xf32>) -> !vendor.handle<4> loc(#loc)
    "func.return"(%1) : (!vendor.handle<4>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- uniform_quantize, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "uniform_quantize"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.uniform_quantize"(%arg0) : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>> loc(#loc)
    %1 = "stablehlo.uniform_dequantize"(%0) : (tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>>) -> tensor<4xf32> loc(#loc)
    "func.return"(%1) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- quantized_narrow_range, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "quantized_narrow_range"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.uniform_quantize"(%arg0) : (tensor<4xf32>) -> tensor<4x!quant.uniform<u8<1:200>:f32, 2.500000e-01:128>> loc(#loc)
    %1 = "stablehlo.uniform_dequantize"(%0) : (tensor<4x!quant.uniform<u8<1:200>:f32, 2.500000e-01:128>>) -> tensor<4xf32> loc(#loc)
    "func.return"(%1) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- quantized_per_axis, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x2xf32>) -> tensor<2x2xf32>, sym_name = "quantized_per_axis"}> ({
  ^bb0(%arg0: tensor<2x2xf32> loc(unknown)):
    %0 = "stablehlo.uniform_quantize"(%arg0) : (tensor<2x2xf32>) -> tensor<2x2x!quant.uniform<i8:f32:1, {5.000000e-01:1,2.000000e+00:-2}>> loc(#loc)
    %1 = "stablehlo.uniform_dequantize"(%0) : (tensor<2x2x!quant.uniform<i8:f32:1, {5.000000e-01:1,2.000000e+00:-2}>>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%1) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- quantized_add, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "quantized_add"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.uniform_quantize"(%arg0) : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>> loc(#loc)
    %1 = "stablehlo.constant"() <{value = dense<[-3, -1, 1, 5]> : tensor<4xi8>}> : () -> tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>> loc(#loc)
    %2 = "stablehlo.add"(%0, %1) : (tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>>, tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>>) -> tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>> loc(#loc)
    %3 = "stablehlo.uniform_dequantize"(%2) : (tensor<4x!quant.uniform<i8:f32, 5.000000e-01:-3>>) -> tensor<4xf32> loc(#loc)
    "func.return"(%3) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- quantized_unsigned_storage, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4x!quant.uniform<ui8:f32, 5.000000e-01:3>>) -> tensor<4xf32>, sym_name = "quantized_unsigned_storage"}> ({
  ^bb0(%arg0: tensor<4x!quant.uniform<ui8:f32, 5.000000e-01:3>> loc(unknown)):
    %0 = "stablehlo.uniform_dequantize"(%arg0) : (tensor<4x!quant.uniform<ui8:f32, 5.000000e-01:3>>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- rng_bit_generator_three_fry, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>), sym_name = "rng_bit_generator_three_fry"}> ({
  ^bb0(%arg0: tensor<2xui64> loc(unknown)):
    %0:2 = "stablehlo.rng_bit_generator"(%arg0) <{rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>}> : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<2xui64>, tensor<4xui32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- rng_bit_generator_philox, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3xui64>) -> (tensor<3xui64>, tensor<4xui32>), sym_name = "rng_bit_generator_philox"}> ({
  ^bb0(%arg0: tensor<3xui64> loc(unknown)):
    %0:2 = "stablehlo.rng_bit_generator"(%arg0) <{rng_algorithm = #stablehlo<rng_algorithm PHILOX>}> : (tensor<3xui64>) -> (tensor<3xui64>, tensor<4xui32>) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<3xui64>, tensor<4xui32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- rng_bit_generator_default, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>), sym_name = "rng_bit_generator_default"}> ({
  ^bb0(%arg0: tensor<2xui64> loc(unknown)):
    %0:2 = "stablehlo.rng_bit_generator"(%arg0) <{rng_algorithm = #stablehlo<rng_algorithm DEFAULT>}> : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<2xui64>, tensor<4xui32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- rng_uniform, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<f32>, tensor<f32>) -> tensor<2xf32>, sym_name = "rng_uniform"}> ({
  ^bb0(%arg0: tensor<f32> loc(unknown), %arg1: tensor<f32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<2> : tensor<1xi64>}> : () -> tensor<1xi64> loc(#loc)
    %1 = "stablehlo.rng"(%arg0, %arg1, %0) <{rng_distribution = #stablehlo<rng_distribution UNIFORM>}> : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<2xf32> loc(#loc)
    "func.return"(%1) : (tensor<2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- rng_normal, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<f32>, tensor<f32>) -> tensor<2xf32>, sym_name = "rng_normal"}> ({
  ^bb0(%arg0: tensor<f32> loc(unknown), %arg1: tensor<f32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<2> : tensor<1xi64>}> : () -> tensor<1xi64> loc(#loc)
    %1 = "stablehlo.rng"(%arg0, %arg1, %0) <{rng_distribution = #stablehlo<rng_distribution NORMAL>}> : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<2xf32> loc(#loc)
    "func.return"(%1) : (tensor<2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- reduce, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>, sym_name = "reduce"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<f32> loc(unknown)):
    %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
    ^bb0(%arg2: tensor<f32> loc(unknown), %arg3: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg2, %arg3) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- reduce_widening, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3xi8>, tensor<i8>) -> tensor<i32>, sym_name = "reduce_widening"}> ({
  ^bb0(%arg0: tensor<3xi8> loc(unknown), %arg1: tensor<i8> loc(unknown)):
    %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 0>}> ({
    ^bb0(%arg2: tensor<i32> loc(unknown), %arg3: tensor<i32> loc(unknown)):
      %1 = "stablehlo.add"(%arg2, %arg3) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<i32>) -> () loc(#loc)
    }) : (tensor<3xi8>, tensor<i8>) -> tensor<i32> loc(#loc)
    "func.return"(%0) : (tensor<i32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- reduce_two_inputs, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xi32>, tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<i32>), sym_name = "reduce_two_inputs"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xi32> loc(unknown), %arg2: tensor<f32> loc(unknown), %arg3: tensor<i32> loc(unknown)):
    %0:2 = "stablehlo.reduce"(%arg0, %arg1, %arg2, %arg3) <{dimensions = array<i64: 0>}> ({
    ^bb0(%arg4: tensor<f32> loc(unknown), %arg5: tensor<i32> loc(unknown), %arg6: tensor<f32> loc(unknown), %arg7: tensor<i32> loc(unknown)):
      %1 = "stablehlo.add"(%arg4, %arg6) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      %2 = "stablehlo.multiply"(%arg5, %arg7) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc(#loc)
      "stablehlo.return"(%1, %2) : (tensor<f32>, tensor<i32>) -> () loc(#loc)
    }) : (tensor<4xf32>, tensor<4xi32>, tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<i32>) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<f32>, tensor<i32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- reduce_window, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>, sym_name = "reduce_window"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<f32> loc(unknown)):
    %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
    ^bb0(%arg2: tensor<f32> loc(unknown), %arg3: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg2, %arg3) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- reduce_window_every_attribute, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x4xf32>, tensor<f32>) -> tensor<2x4xf32>, sym_name = "reduce_window_every_attribute"}> ({
  ^bb0(%arg0: tensor<3x4xf32> loc(unknown), %arg1: tensor<f32> loc(unknown)):
    %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{base_dilations = array<i64: 2, 1>, padding = dense<[[0, 0], [1, 2]]> : tensor<2x2xi64>, window_dilations = array<i64: 1, 3>, window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 2, 1>}> ({
    ^bb0(%arg2: tensor<f32> loc(unknown), %arg3: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg2, %arg3) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<3x4xf32>, tensor<f32>) -> tensor<2x4xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- reduce_window_widening, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3xi8>, tensor<i8>) -> tensor<2xi32>, sym_name = "reduce_window_widening"}> ({
  ^bb0(%arg0: tensor<3xi8> loc(unknown), %arg1: tensor<i8> loc(unknown)):
    %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 2>}> ({
    ^bb0(%arg2: tensor<i32> loc(unknown), %arg3: tensor<i32> loc(unknown)):
      %1 = "stablehlo.add"(%arg2, %arg3) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<i32>) -> () loc(#loc)
    }) : (tensor<3xi8>, tensor<i8>) -> tensor<2xi32> loc(#loc)
    "func.return"(%0) : (tensor<2xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- select_and_scatter, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<3xf32>, tensor<f32>) -> tensor<4xf32>, sym_name = "select_and_scatter"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<3xf32> loc(unknown), %arg2: tensor<f32> loc(unknown)):
    %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 2>}> ({
    ^bb0(%arg5: tensor<f32> loc(unknown), %arg6: tensor<f32> loc(unknown)):
      %2 = "stablehlo.compare"(%arg5, %arg6) <{comparison_direction = #stablehlo<comparison_direction GE>}> : (tensor<f32>, tensor<f32>) -> tensor<i1> loc(#loc)
      "stablehlo.return"(%2) : (tensor<i1>) -> () loc(#loc)
    }, {
    ^bb0(%arg3: tensor<f32> loc(unknown), %arg4: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg3, %arg4) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<4xf32>, tensor<3xf32>, tensor<f32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- select_and_scatter_strided, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<2xf32>, tensor<f32>) -> tensor<4xf32>, sym_name = "select_and_scatter_strided"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<2xf32> loc(unknown), %arg2: tensor<f32> loc(unknown)):
    %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{padding = dense<[[1, 0]]> : tensor<1x2xi64>, window_dimensions = array<i64: 3>, window_strides = array<i64: 2>}> ({
    ^bb0(%arg5: tensor<f32> loc(unknown), %arg6: tensor<f32> loc(unknown)):
      %2 = "stablehlo.compare"(%arg5, %arg6) <{comparison_direction = #stablehlo<comparison_direction GE>}> : (tensor<f32>, tensor<f32>) -> tensor<i1> loc(#loc)
      "stablehlo.return"(%2) : (tensor<i1>) -> () loc(#loc)
    }, {
    ^bb0(%arg3: tensor<f32> loc(unknown), %arg4: tensor<f32> loc(unknown)):
      %1 = "stablehlo.add"(%arg3, %arg4) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<4xf32>, tensor<2xf32>, tensor<f32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- select_and_scatter_widening, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3xi8>, tensor<2xi8>, tensor<i8>) -> tensor<3xi32>, sym_name = "select_and_scatter_widening"}> ({
  ^bb0(%arg0: tensor<3xi8> loc(unknown), %arg1: tensor<2xi8> loc(unknown), %arg2: tensor<i8> loc(unknown)):
    %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 2>}> ({
    ^bb0(%arg5: tensor<i8> loc(unknown), %arg6: tensor<i8> loc(unknown)):
      %2 = "stablehlo.compare"(%arg5, %arg6) <{comparison_direction = #stablehlo<comparison_direction GE>}> : (tensor<i8>, tensor<i8>) -> tensor<i1> loc(#loc)
      "stablehlo.return"(%2) : (tensor<i1>) -> () loc(#loc)
    }, {
    ^bb0(%arg3: tensor<i32> loc(unknown), %arg4: tensor<i32> loc(unknown)):
      %1 = "stablehlo.add"(%arg3, %arg4) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<i32>) -> () loc(#loc)
    }) : (tensor<3xi8>, tensor<2xi8>, tensor<i8>) -> tensor<3xi32> loc(#loc)
    "func.return"(%0) : (tensor<3xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- sort, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>) -> tensor<2x3xf32>, sym_name = "sort"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown)):
    %0 = "stablehlo.sort"(%arg0) ({
    ^bb0(%arg1: tensor<f32> loc(unknown), %arg2: tensor<f32> loc(unknown)):
      %1 = "stablehlo.compare"(%arg1, %arg2) <{comparison_direction = #stablehlo<comparison_direction LT>}> : (tensor<f32>, tensor<f32>) -> tensor<i1> loc(#loc)
      "stablehlo.return"(%1) : (tensor<i1>) -> () loc(#loc)
    }) : (tensor<2x3xf32>) -> tensor<2x3xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x3xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- sort_stable, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xi32>, tensor<4xf32>) -> (tensor<4xi32>, tensor<4xf32>), sym_name = "sort_stable"}> ({
  ^bb0(%arg0: tensor<4xi32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0:2 = "stablehlo.sort"(%arg0, %arg1) <{dimension = 0 : i64, is_stable = true}> ({
    ^bb0(%arg2: tensor<i32> loc(unknown), %arg3: tensor<i32> loc(unknown), %arg4: tensor<f32> loc(unknown), %arg5: tensor<f32> loc(unknown)):
      %1 = "stablehlo.compare"(%arg2, %arg3) <{comparison_direction = #stablehlo<comparison_direction GT>}> : (tensor<i32>, tensor<i32>) -> tensor<i1> loc(#loc)
      "stablehlo.return"(%1) : (tensor<i1>) -> () loc(#loc)
    }) : (tensor<4xi32>, tensor<4xf32>) -> (tensor<4xi32>, tensor<4xf32>) loc(#loc)
    "func.return"(%0#0, %0#1) : (tensor<4xi32>, tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- map, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>, sym_name = "map"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.map"(%arg0, %arg1) <{dimensions = array<i64: 0>}> ({
    ^bb0(%arg2: tensor<f32> loc(unknown), %arg3: tensor<f32> loc(unknown)):
      %1 = "stablehlo.subtract"(%arg2, %arg3) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc(#loc)
      "stablehlo.return"(%1) : (tensor<f32>) -> () loc(#loc)
    }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- broadcast, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<3x2xf32>, sym_name = "broadcast"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.broadcast"(%arg0) <{broadcast_sizes = array<i64: 3>}> : (tensor<2xf32>) -> tensor<3x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<3x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- broadcast_in_dim, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x1xf32>) -> tensor<2x2x2xf32>, sym_name = "broadcast_in_dim"}> ({
  ^bb0(%arg0: tensor<2x1xf32> loc(unknown)):
    %0 = "stablehlo.broadcast_in_dim"(%arg0) <{broadcast_dimensions = array<i64: 1, 0>}> : (tensor<2x1xf32>) -> tensor<2x2x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- concatenate, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x4xf32>, sym_name = "concatenate"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<2x1xf32> loc(unknown)):
    %0 = "stablehlo.concatenate"(%arg0, %arg1) <{dimension = 1 : i64}> : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x4xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- constant, printed by jaxlib 0.12.1
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = () -> tensor<2x2xi32>, sym_name = "constant"}> ({
    %0 = "stablehlo.constant"() <{value = dense<[[1, -2], [3, 4]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32> loc(#loc)
    "func.return"(%0) : (tensor<2x2xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
#loc = loc(unknown)
// ----- constant_splat, printed by jaxlib 0.12.1
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = () -> tensor<2x2xf32>, sym_name = "constant_splat"}> ({
    %0 = "stablehlo.constant"() <{value = dense<1.500000e+00> : tensor<2x2xf32>}> : () -> tensor<2x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
#loc = loc(unknown)
// ----- constant_empty_splat, printed by jaxlib 0.12.1
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = () -> tensor<0x2xi64>, sym_name = "constant_empty_splat"}> ({
    %0 = "stablehlo.constant"() <{value = dense<7> : tensor<0x2xi64>}> : () -> tensor<0x2xi64> loc(#loc)
    "func.return"(%0) : (tensor<0x2xi64>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
#loc = loc(unknown)
// ----- constant_empty, printed by jaxlib 0.12.1
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = () -> tensor<0x2xf32>, sym_name = "constant_empty"}> ({
    %0 = "stablehlo.constant"() <{value = dense<> : tensor<0x2xf32>}> : () -> tensor<0x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<0x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
#loc = loc(unknown)
// ----- iota, printed by jaxlib 0.12.1
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = () -> tensor<2x3xi32>, sym_name = "iota"}> ({
    %0 = "stablehlo.iota"() <{iota_dimension = 1 : i64}> : () -> tensor<2x3xi32> loc(#loc)
    "func.return"(%0) : (tensor<2x3xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
#loc = loc(unknown)
// ----- pad, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<f32>) -> tensor<3x5xf32>, sym_name = "pad"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<f32> loc(unknown)):
    %0 = "stablehlo.pad"(%arg0, %arg1) <{edge_padding_high = array<i64: 0, 1>, edge_padding_low = array<i64: 1, -1>, interior_padding = array<i64: 0, 1>}> : (tensor<2x3xf32>, tensor<f32>) -> tensor<3x5xf32> loc(#loc)
    "func.return"(%0) : (tensor<3x5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- reshape, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>) -> tensor<3x2xf32>, sym_name = "reshape"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown)):
    %0 = "stablehlo.reshape"(%arg0) : (tensor<2x3xf32>) -> tensor<3x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<3x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- reverse, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>) -> tensor<2x3xf32>, sym_name = "reverse"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown)):
    %0 = "stablehlo.reverse"(%arg0) <{dimensions = array<i64: 1>}> : (tensor<2x3xf32>) -> tensor<2x3xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x3xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- transpose, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x1x3xf32>) -> tensor<1x3x2xf32>, sym_name = "transpose"}> ({
  ^bb0(%arg0: tensor<2x1x3xf32> loc(unknown)):
    %0 = "stablehlo.transpose"(%arg0) <{permutation = array<i64: 1, 2, 0>}> : (tensor<2x1x3xf32>) -> tensor<1x3x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<1x3x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- slice, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x4xf32>) -> tensor<2x2xf32>, sym_name = "slice"}> ({
  ^bb0(%arg0: tensor<3x4xf32> loc(unknown)):
    %0 = "stablehlo.slice"(%arg0) <{limit_indices = array<i64: 3, 4>, start_indices = array<i64: 1, 0>, strides = array<i64: 1, 2>}> : (tensor<3x4xf32>) -> tensor<2x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dynamic_slice, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<3x4xf32>, tensor<i32>, tensor<i32>) -> tensor<1x2xf32>, sym_name = "dynamic_slice"}> ({
  ^bb0(%arg0: tensor<3x4xf32> loc(unknown), %arg1: tensor<i32> loc(unknown), %arg2: tensor<i32> loc(unknown)):
    %0 = "stablehlo.dynamic_slice"(%arg0, %arg1, %arg2) <{slice_sizes = array<i64: 1, 2>}> : (tensor<3x4xf32>, tensor<i32>, tensor<i32>) -> tensor<1x2xf32> loc(#loc)
    "func.return"(%0) : (tensor<1x2xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dynamic_update_slice, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<1x2xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>, sym_name = "dynamic_update_slice"}> ({
  ^bb0(%arg0: tensor<2x3xf32> loc(unknown), %arg1: tensor<1x2xf32> loc(unknown), %arg2: tensor<i32> loc(unknown), %arg3: tensor<i32> loc(unknown)):
    %0 = "stablehlo.dynamic_update_slice"(%arg0, %arg1, %arg2, %arg3) : (tensor<2x3xf32>, tensor<1x2xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32> loc(#loc)
    "func.return"(%0) : (tensor<2x3xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- cbrt, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "cbrt"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.cbrt"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- cbrt_highest, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "cbrt_highest"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.cbrt"(%arg0) <{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- cosine, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "cosine"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.cosine"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- cosine_highest, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "cosine_highest"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.cosine"(%arg0) <{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- exp2, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "exp2"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.exp2"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- exp2_highest, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "exp2_highest"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.exp2"(%arg0) <{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- exponential, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "exponential"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.exponential"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- exponential_highest, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "exponential_highest"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.exponential"(%arg0) <{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- exponential_minus_one, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "exponential_minus_one"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.exponential_minus_one"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- exponential_minus_one_highest, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "exponential_minus_one_highest"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.exponential_minus_one"(%arg0) <{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- log, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "log"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.log"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- log_highest, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "log_highest"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.log"(%arg0) <{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- log2, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "log2"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.log2"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- log2_highest, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "log2_highest"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.log2"(%arg0) <{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- log_plus_one, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "log_plus_one"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.log_plus_one"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- log_plus_one_highest, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "log_plus_one_highest"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.log_plus_one"(%arg0) <{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- logistic, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "logistic"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.logistic"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- logistic_highest, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "logistic_highest"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.logistic"(%arg0) <{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- rsqrt, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "rsqrt"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.rsqrt"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- rsqrt_highest, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "rsqrt_highest"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.rsqrt"(%arg0) <{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- sine, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "sine"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.sine"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- sine_highest, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "sine_highest"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.sine"(%arg0) <{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- sqrt, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "sqrt"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.sqrt"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- sqrt_highest, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "sqrt_highest"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.sqrt"(%arg0) <{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- tan, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "tan"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.tan"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- tan_highest, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "tan_highest"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.tan"(%arg0) <{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- tanh, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "tanh"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.tanh"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- tanh_highest, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "tanh_highest"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.tanh"(%arg0) <{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- exponential_tolerance, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<4xf32>, sym_name = "exponential_tolerance"}> ({
  ^bb0(%arg0: tensor<4xf32> loc(unknown)):
    %0 = "stablehlo.exponential"(%arg0) <{result_accuracy = #stablehlo.result_accuracy<atol = 1.000000e-05, rtol = 9.9999999999999995E-7, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>}> : (tensor<4xf32>) -> tensor<4xf32> loc(#loc)
    "func.return"(%0) : (tensor<4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_i1, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xi32>) -> tensor<11xi32>, sym_name = "type_i1"}> ({
  ^bb0(%arg0: tensor<2xi32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[true, false, false, true, true, false, true, false, true]> : tensor<9xi1>}> : () -> tensor<9xi1> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xi32>) -> tensor<2xi1> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xi1>, tensor<9xi1>) -> tensor<11xi1> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<11xi1>) -> tensor<11xi32> loc(#loc)
    "func.return"(%3) : (tensor<11xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_i2, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xi64>) -> tensor<5xi64>, sym_name = "type_i2"}> ({
  ^bb0(%arg0: tensor<2xi64> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[-2, 1, -1]> : tensor<3xi2>}> : () -> tensor<3xi2> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xi64>) -> tensor<2xi2> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xi2>, tensor<3xi2>) -> tensor<5xi2> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xi2>) -> tensor<5xi64> loc(#loc)
    "func.return"(%3) : (tensor<5xi64>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_ui2, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xui64>) -> tensor<5xui64>, sym_name = "type_ui2"}> ({
  ^bb0(%arg0: tensor<2xui64> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[3, 2, 0]> : tensor<3xui2>}> : () -> tensor<3xui2> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xui64>) -> tensor<2xui2> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xui2>, tensor<3xui2>) -> tensor<5xui2> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xui2>) -> tensor<5xui64> loc(#loc)
    "func.return"(%3) : (tensor<5xui64>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_i4, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xi64>) -> tensor<5xi64>, sym_name = "type_i4"}> ({
  ^bb0(%arg0: tensor<2xi64> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[-8, 7, -1]> : tensor<3xi4>}> : () -> tensor<3xi4> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xi64>) -> tensor<2xi4> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xi4>, tensor<3xi4>) -> tensor<5xi4> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xi4>) -> tensor<5xi64> loc(#loc)
    "func.return"(%3) : (tensor<5xi64>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_ui4, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xui64>) -> tensor<5xui64>, sym_name = "type_ui4"}> ({
  ^bb0(%arg0: tensor<2xui64> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[15, 8, 0]> : tensor<3xui4>}> : () -> tensor<3xui4> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xui64>) -> tensor<2xui4> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xui4>, tensor<3xui4>) -> tensor<5xui4> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xui4>) -> tensor<5xui64> loc(#loc)
    "func.return"(%3) : (tensor<5xui64>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_i8, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xi64>) -> tensor<5xi64>, sym_name = "type_i8"}> ({
  ^bb0(%arg0: tensor<2xi64> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[-128, 127, -1]> : tensor<3xi8>}> : () -> tensor<3xi8> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xi64>) -> tensor<2xi8> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xi8>, tensor<3xi8>) -> tensor<5xi8> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xi8>) -> tensor<5xi64> loc(#loc)
    "func.return"(%3) : (tensor<5xi64>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_ui8, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xui64>) -> tensor<5xui64>, sym_name = "type_ui8"}> ({
  ^bb0(%arg0: tensor<2xui64> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[255, 128, 0]> : tensor<3xui8>}> : () -> tensor<3xui8> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xui64>) -> tensor<2xui8> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xui8>, tensor<3xui8>) -> tensor<5xui8> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xui8>) -> tensor<5xui64> loc(#loc)
    "func.return"(%3) : (tensor<5xui64>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_i16, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xi64>) -> tensor<5xi64>, sym_name = "type_i16"}> ({
  ^bb0(%arg0: tensor<2xi64> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[-32768, 32767, -1]> : tensor<3xi16>}> : () -> tensor<3xi16> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xi64>) -> tensor<2xi16> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xi16>, tensor<3xi16>) -> tensor<5xi16> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xi16>) -> tensor<5xi64> loc(#loc)
    "func.return"(%3) : (tensor<5xi64>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_ui16, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xui64>) -> tensor<5xui64>, sym_name = "type_ui16"}> ({
  ^bb0(%arg0: tensor<2xui64> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[65535, 32768, 0]> : tensor<3xui16>}> : () -> tensor<3xui16> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xui64>) -> tensor<2xui16> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xui16>, tensor<3xui16>) -> tensor<5xui16> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xui16>) -> tensor<5xui64> loc(#loc)
    "func.return"(%3) : (tensor<5xui64>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_i32, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xi64>) -> tensor<5xi64>, sym_name = "type_i32"}> ({
  ^bb0(%arg0: tensor<2xi64> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[-2147483648, 2147483647, -1]> : tensor<3xi32>}> : () -> tensor<3xi32> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xi64>) -> tensor<2xi32> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xi32>, tensor<3xi32>) -> tensor<5xi32> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xi32>) -> tensor<5xi64> loc(#loc)
    "func.return"(%3) : (tensor<5xi64>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_ui32, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xui64>) -> tensor<5xui64>, sym_name = "type_ui32"}> ({
  ^bb0(%arg0: tensor<2xui64> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[4294967295, 2147483648, 0]> : tensor<3xui32>}> : () -> tensor<3xui32> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xui64>) -> tensor<2xui32> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xui32>, tensor<3xui32>) -> tensor<5xui32> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xui32>) -> tensor<5xui64> loc(#loc)
    "func.return"(%3) : (tensor<5xui64>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_i64, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xi64>) -> tensor<5xi64>, sym_name = "type_i64"}> ({
  ^bb0(%arg0: tensor<2xi64> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[-9223372036854775808, 9223372036854775807, -1]> : tensor<3xi64>}> : () -> tensor<3xi64> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xi64>) -> tensor<2xi64> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xi64>, tensor<3xi64>) -> tensor<5xi64> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xi64>) -> tensor<5xi64> loc(#loc)
    "func.return"(%3) : (tensor<5xi64>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_ui64, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xui64>) -> tensor<5xui64>, sym_name = "type_ui64"}> ({
  ^bb0(%arg0: tensor<2xui64> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[18446744073709551615, 9223372036854775808, 0]> : tensor<3xui64>}> : () -> tensor<3xui64> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xui64>) -> tensor<2xui64> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xui64>, tensor<3xui64>) -> tensor<5xui64> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xui64>) -> tensor<5xui64> loc(#loc)
    "func.return"(%3) : (tensor<5xui64>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_bf16, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<5xf32>, sym_name = "type_bf16"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xbf16>}> : () -> tensor<3xbf16> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf32>) -> tensor<2xbf16> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xbf16>, tensor<3xbf16>) -> tensor<5xbf16> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xbf16>) -> tensor<5xf32> loc(#loc)
    "func.return"(%3) : (tensor<5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_f16, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<5xf32>, sym_name = "type_f16"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf16>}> : () -> tensor<3xf16> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf32>) -> tensor<2xf16> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xf16>, tensor<3xf16>) -> tensor<5xf16> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xf16>) -> tensor<5xf32> loc(#loc)
    "func.return"(%3) : (tensor<5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_f32, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<5xf32>, sym_name = "type_f32"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf32>}> : () -> tensor<3xf32> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf32>) -> tensor<2xf32> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xf32>) -> tensor<5xf32> loc(#loc)
    "func.return"(%3) : (tensor<5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_f8E3M4, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<5xf32>, sym_name = "type_f8E3M4"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf8E3M4>}> : () -> tensor<3xf8E3M4> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf32>) -> tensor<2xf8E3M4> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xf8E3M4>, tensor<3xf8E3M4>) -> tensor<5xf8E3M4> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xf8E3M4>) -> tensor<5xf32> loc(#loc)
    "func.return"(%3) : (tensor<5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_f8E4M3, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<5xf32>, sym_name = "type_f8E4M3"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf8E4M3>}> : () -> tensor<3xf8E4M3> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf32>) -> tensor<2xf8E4M3> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xf8E4M3>, tensor<3xf8E4M3>) -> tensor<5xf8E4M3> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xf8E4M3>) -> tensor<5xf32> loc(#loc)
    "func.return"(%3) : (tensor<5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_f8E4M3B11FNUZ, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<5xf32>, sym_name = "type_f8E4M3B11FNUZ"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf8E4M3B11FNUZ>}> : () -> tensor<3xf8E4M3B11FNUZ> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf32>) -> tensor<2xf8E4M3B11FNUZ> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xf8E4M3B11FNUZ>, tensor<3xf8E4M3B11FNUZ>) -> tensor<5xf8E4M3B11FNUZ> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xf8E4M3B11FNUZ>) -> tensor<5xf32> loc(#loc)
    "func.return"(%3) : (tensor<5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_f8E4M3FN, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<5xf32>, sym_name = "type_f8E4M3FN"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf8E4M3FN>}> : () -> tensor<3xf8E4M3FN> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf32>) -> tensor<2xf8E4M3FN> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xf8E4M3FN>, tensor<3xf8E4M3FN>) -> tensor<5xf8E4M3FN> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xf8E4M3FN>) -> tensor<5xf32> loc(#loc)
    "func.return"(%3) : (tensor<5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_f8E4M3FNUZ, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<5xf32>, sym_name = "type_f8E4M3FNUZ"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf8E4M3FNUZ>}> : () -> tensor<3xf8E4M3FNUZ> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf32>) -> tensor<2xf8E4M3FNUZ> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xf8E4M3FNUZ>, tensor<3xf8E4M3FNUZ>) -> tensor<5xf8E4M3FNUZ> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xf8E4M3FNUZ>) -> tensor<5xf32> loc(#loc)
    "func.return"(%3) : (tensor<5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_f8E5M2, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<5xf32>, sym_name = "type_f8E5M2"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf8E5M2>}> : () -> tensor<3xf8E5M2> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf32>) -> tensor<2xf8E5M2> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xf8E5M2>, tensor<3xf8E5M2>) -> tensor<5xf8E5M2> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xf8E5M2>) -> tensor<5xf32> loc(#loc)
    "func.return"(%3) : (tensor<5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_f8E5M2FNUZ, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<5xf32>, sym_name = "type_f8E5M2FNUZ"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf8E5M2FNUZ>}> : () -> tensor<3xf8E5M2FNUZ> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf32>) -> tensor<2xf8E5M2FNUZ> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xf8E5M2FNUZ>, tensor<3xf8E5M2FNUZ>) -> tensor<5xf8E5M2FNUZ> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xf8E5M2FNUZ>) -> tensor<5xf32> loc(#loc)
    "func.return"(%3) : (tensor<5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_f4E2M1FN, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<5xf32>, sym_name = "type_f4E2M1FN"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf4E2M1FN>}> : () -> tensor<3xf4E2M1FN> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf32>) -> tensor<2xf4E2M1FN> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xf4E2M1FN>, tensor<3xf4E2M1FN>) -> tensor<5xf4E2M1FN> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xf4E2M1FN>) -> tensor<5xf32> loc(#loc)
    "func.return"(%3) : (tensor<5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_f6E2M3FN, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<5xf32>, sym_name = "type_f6E2M3FN"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf6E2M3FN>}> : () -> tensor<3xf6E2M3FN> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf32>) -> tensor<2xf6E2M3FN> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xf6E2M3FN>, tensor<3xf6E2M3FN>) -> tensor<5xf6E2M3FN> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xf6E2M3FN>) -> tensor<5xf32> loc(#loc)
    "func.return"(%3) : (tensor<5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_f6E3M2FN, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<5xf32>, sym_name = "type_f6E3M2FN"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[5.000000e-01, -1.500000e+00, 6.000000e+00]> : tensor<3xf6E3M2FN>}> : () -> tensor<3xf6E3M2FN> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf32>) -> tensor<2xf6E3M2FN> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xf6E3M2FN>, tensor<3xf6E3M2FN>) -> tensor<5xf6E3M2FN> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xf6E3M2FN>) -> tensor<5xf32> loc(#loc)
    "func.return"(%3) : (tensor<5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_f64, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf64>) -> tensor<5xf64>, sym_name = "type_f64"}> ({
  ^bb0(%arg0: tensor<2xf64> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[1.000000e-01, -1.000000e+300, 6.000000e+00]> : tensor<3xf64>}> : () -> tensor<3xf64> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf64>) -> tensor<2xf64> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xf64>, tensor<3xf64>) -> tensor<5xf64> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xf64>) -> tensor<5xf64> loc(#loc)
    "func.return"(%3) : (tensor<5xf64>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_f8E8M0FNU, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<5xf32>, sym_name = "type_f8E8M0FNU"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[5.000000e-01, 2.000000e+00, 1.024000e+03]> : tensor<3xf8E8M0FNU>}> : () -> tensor<3xf8E8M0FNU> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf32>) -> tensor<2xf8E8M0FNU> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xf8E8M0FNU>, tensor<3xf8E8M0FNU>) -> tensor<5xf8E8M0FNU> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xf8E8M0FNU>) -> tensor<5xf32> loc(#loc)
    "func.return"(%3) : (tensor<5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_f8E5M3FNU, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<5xf32>, sym_name = "type_f8E5M3FNU"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[5.000000e-01, 1.500000e+00, 6.000000e+00]> : tensor<3xf8E5M3FNU>}> : () -> tensor<3xf8E5M3FNU> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xf32>) -> tensor<2xf8E5M3FNU> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xf8E5M3FNU>, tensor<3xf8E5M3FNU>) -> tensor<5xf8E5M3FNU> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<5xf8E5M3FNU>) -> tensor<5xf32> loc(#loc)
    "func.return"(%3) : (tensor<5xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_complex_f32, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xcomplex<f64>>) -> tensor<4xcomplex<f64>>, sym_name = "type_complex_f32"}> ({
  ^bb0(%arg0: tensor<2xcomplex<f64>> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[(5.000000e-01,1.000000e+00), (-2.000000e+00,4.000000e+00)]> : tensor<2xcomplex<f32>>}> : () -> tensor<2xcomplex<f32>> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xcomplex<f64>>) -> tensor<2xcomplex<f32>> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) -> tensor<4xcomplex<f32>> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f64>> loc(#loc)
    "func.return"(%3) : (tensor<4xcomplex<f64>>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_complex_f64, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xcomplex<f32>>) -> tensor<4xcomplex<f32>>, sym_name = "type_complex_f64"}> ({
  ^bb0(%arg0: tensor<2xcomplex<f32>> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<[(5.000000e-01,1.000000e+00), (-2.000000e+00,4.000000e+00)]> : tensor<2xcomplex<f64>>}> : () -> tensor<2xcomplex<f64>> loc(#loc)
    %1 = "stablehlo.convert"(%arg0) : (tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f64>> loc(#loc)
    %2 = "stablehlo.concatenate"(%1, %0) <{dimension = 0 : i64}> : (tensor<2xcomplex<f64>>, tensor<2xcomplex<f64>>) -> tensor<4xcomplex<f64>> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<4xcomplex<f64>>) -> tensor<4xcomplex<f32>> loc(#loc)
    "func.return"(%3) : (tensor<4xcomplex<f32>>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_dynamic, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<?x3xf32>) -> tensor<?x3xf32>, sym_name = "type_dynamic"}> ({
  ^bb0(%arg0: tensor<?x3xf32> loc(unknown)):
    "func.return"(%arg0) : (tensor<?x3xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_bounded, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<?x3xf32, #stablehlo.bounds<8, ?>>) -> tensor<?x3xf32, #stablehlo.bounds<8, ?>>, sym_name = "type_bounded"}> ({
  ^bb0(%arg0: tensor<?x3xf32, #stablehlo.bounds<8, ?>> loc(unknown)):
    "func.return"(%arg0) : (tensor<?x3xf32, #stablehlo.bounds<8, ?>>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_unranked, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<*xf32>) -> tensor<*xf32>, sym_name = "type_unranked"}> ({
  ^bb0(%arg0: tensor<*xf32> loc(unknown)):
    "func.return"(%arg0) : (tensor<*xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_index, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xindex>) -> tensor<2xindex>, sym_name = "type_index"}> ({
  ^bb0(%arg0: tensor<2xindex> loc(unknown)):
    "func.return"(%arg0) : (tensor<2xindex>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_nested_tuple, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tuple<tuple<>, tuple<tensor<f32>, !stablehlo.token>>) -> tuple<tuple<>, tuple<tensor<f32>, !stablehlo.token>>, sym_name = "type_nested_tuple"}> ({
  ^bb0(%arg0: tuple<tuple<>, tuple<tensor<f32>, !stablehlo.token>> loc(unknown)):
    "func.return"(%arg0) : (tuple<tuple<>, tuple<tensor<f32>, !stablehlo.token>>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_witness, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (!shape.witness) -> !shape.witness, sym_name = "type_witness"}> ({
  ^bb0(%arg0: !shape.witness loc(unknown)):
    "func.return"(%arg0) : (!shape.witness) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- weight, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<i32>, tensor<i32>) -> tensor<2x4xf32>, sym_name = "weight"}> ({
  ^bb0(%arg0: tensor<i32> loc(unknown), %arg1: tensor<i32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<"0x00000000000006C0000000000000F0BF000000000000F8BF000000000000F83F0000000000000240000000000000E83F000000000000064000000000000004400000000000000000000000000000F03F000000000000D0BF00000000000000400000000000000040000000000000D0BF000000000000F03F000000000000000000000000000004400000000000000640000000000000E83F0000000000000240000000000000F83F000000000000F8BF000000000000F0BF00000000000006C0000000000000F0BF000000000000F8BF000000000000F83F0000000000000240000000000000E83F000000000000064000000000000004400000000000000000000000000000F03F000000000000D0BF00000000000000400000000000000040000000000000D0BF000000000000F03F000000000000000000000000000004400000000000000640000000000000E83F0000000000000240000000000000F83F000000000000F8BF000000000000F0BF00000000000006C0000000000000F0BF000000000000F8BF000000000000F83F0000000000000240000000000000E83F000000000000064000000000000004400000000000000000000000000000F03F000000000000D0BF00000000000000400000000000000040000000000000D0BF000000000000F03F000000000000000000000000000004400000000000000640000000000000E83F0000000000000240000000000000F83F000000000000F8BF000000000000F0BF00000000000006C0000000000000F0BF000000000000F8BF000000000000F83F0000000000000240000000000000E83F000000000000064000000000000004400000000000000000000000000000F03F000000000000D0BF00000000000000400000000000000040000000000000D0BF000000000000F03F000000000000000000000000000004400000000000000640000000000000E83F0000000000000240000000000000F83F000000000000F8BF000000000000F0BF00000000000006C0000000000000F0BF000000000000F8BF000000000000F83F0000000000000240000000000000E83F000000000000064000000000000004400000000000000000000000000000F03F000000000000D0BF00000000000000400000000000000040000000000000D0BF000000000000F03F000000000000000000000000000004400000000000000640000000000000E83F0000000000000240000000000000F83F000000000000F8BF000000000000F0BF00000000000006C0000000000000F0BF000000000000F8BF000000000000F83F0000000000000240000000000000E83F000000000000064000000000000004400000000000000000000000000000F03F000000000000D0BF00000000000000400000000000000040000000000000D0BF000000000000F03F000000000000000000000000000004400000000000000640000000000000E83F0000000000000240000000000000F83F000000000000F8BF000000000000F0BF00000000000006C0000000000000F0BF000000000000F8BF000000000000F83F0000000000000240000000000000E83F"> : tensor<12x12xf64>}> : () -> tensor<12x12xf64> loc(#loc)
    %1 = "stablehlo.convert"(%0) : (tensor<12x12xf64>) -> tensor<12x12xf32> loc(#loc)
    %2 = "stablehlo.dynamic_slice"(%1, %arg0, %arg1) <{slice_sizes = array<i64: 2, 4>}> : (tensor<12x12xf32>, tensor<i32>, tensor<i32>) -> tensor<2x4xf32> loc(#loc)
    "func.return"(%2) : (tensor<2x4xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- weight_of_booleans, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<i32>, tensor<i32>) -> tensor<2x4xi32>, sym_name = "weight_of_booleans"}> ({
  ^bb0(%arg0: tensor<i32> loc(unknown), %arg1: tensor<i32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<"0x0001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000010100000001010001010000000101000000010100010100000001010000000101000101000000"> : tensor<35x31xi1>}> : () -> tensor<35x31xi1> loc(#loc)
    %1 = "stablehlo.convert"(%0) : (tensor<35x31xi1>) -> tensor<35x31xi32> loc(#loc)
    %2 = "stablehlo.dynamic_slice"(%1, %arg0, %arg1) <{slice_sizes = array<i64: 2, 4>}> : (tensor<35x31xi32>, tensor<i32>, tensor<i32>) -> tensor<2x4xi32> loc(#loc)
    "func.return"(%2) : (tensor<2x4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- weight_of_nibbles, printed by jaxlib 0.12.1
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<i32>, tensor<i32>) -> tensor<2x4xi32>, sym_name = "weight_of_nibbles"}> ({
  ^bb0(%arg0: tensor<i32> loc(unknown), %arg1: tensor<i32> loc(unknown)):
    %0 = "stablehlo.constant"() <{value = dense<"0x0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C020505020C00010F0A0F01000C02"> : tensor<35x31xi4>}> : () -> tensor<35x31xi4> loc(#loc)
    %1 = "stablehlo.convert"(%0) : (tensor<35x31xi4>) -> tensor<35x31xi32> loc(#loc)
    %2 = "stablehlo.dynamic_slice"(%1, %arg0, %arg1) <{slice_sizes = array<i64: 2, 4>}> : (tensor<35x31xi32>, tensor<i32>, tensor<i32>) -> tensor<2x4xi32> loc(#loc)
    "func.return"(%2) : (tensor<2x4xi32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dot_general_block_scaled, printed by jaxlib 0.12.2
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<1x4xf8E4M3FN>, tensor<4x1xf8E4M3FN>, tensor<1x2xf8E8M0FNU>, tensor<2x1xf8E8M0FNU>) -> tensor<1x1xf32>, sym_name = "dot_general_block_scaled"}> ({
  ^bb0(%arg0: tensor<1x4xf8E4M3FN> loc(unknown), %arg1: tensor<4x1xf8E4M3FN> loc(unknown), %arg2: tensor<1x2xf8E8M0FNU> loc(unknown), %arg3: tensor<2x1xf8E8M0FNU> loc(unknown)):
    %0 = "stablehlo.dot_general"(%arg0, %arg1, %arg2, %arg3) <{block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2>, rhs = <scale_idx = 3>>, dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>}> : (tensor<1x4xf8E4M3FN>, tensor<4x1xf8E4M3FN>, tensor<1x2xf8E8M0FNU>, tensor<2x1xf8E8M0FNU>) -> tensor<1x1xf32> loc(#loc)
    "func.return"(%0) : (tensor<1x1xf32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dot_general_strided_blocks, printed by jaxlib 0.12.2
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<8xi8>, tensor<8xi8>, tensor<3xf32>, tensor<3xi8>) -> tensor<f32>, sym_name = "dot_general_strided_blocks"}> ({
  ^bb0(%arg0: tensor<8xi8> loc(unknown), %arg1: tensor<8xi8> loc(unknown), %arg2: tensor<3xf32> loc(unknown), %arg3: tensor<3xi8> loc(unknown)):
    %0 = "stablehlo.dot_general"(%arg0, %arg1, %arg2, %arg3) <{block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2, zero_idx = 3, strides = [4], steps = [2], block_sizes = [4]>>, dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>}> : (tensor<8xi8>, tensor<8xi8>, tensor<3xf32>, tensor<3xi8>) -> tensor<f32> loc(#loc)
    "func.return"(%0) : (tensor<f32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- dot_general_sparse, printed by jaxlib 0.12.2
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf32>, tensor<4xf32>, tensor<2xi8>, tensor<4xi32>) -> tensor<f32>, sym_name = "dot_general_sparse"}> ({
  ^bb0(%arg0: tensor<2xf32> loc(unknown), %arg1: tensor<4xf32> loc(unknown), %arg2: tensor<2xi8> loc(unknown), %arg3: tensor<4xi32> loc(unknown)):
    %0 = "stablehlo.dot_general"(%arg0, %arg1, %arg2, %arg3) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>, sparsity_config = #stablehlo.sparsity_config<lhs = <num_non_zero = 1, block_size = 4, dimension = 0, stride = 2, idx = 2>, rhs = <num_non_zero = 1, block_size = 2, dimension = 0, stride = 1, idx = 3>>}> : (tensor<2xf32>, tensor<4xf32>, tensor<2xi8>, tensor<4xi32>) -> tensor<f32> loc(#loc)
    "func.return"(%0) : (tensor<f32>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_complex_f16, printed by jaxlib 0.12.2
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<2xf16>, tensor<2xf16>) -> (tensor<2xf16>, tensor<2xf16>), sym_name = "type_complex_f16"}> ({
  ^bb0(%arg0: tensor<2xf16> loc(unknown), %arg1: tensor<2xf16> loc(unknown)):
    %0 = "stablehlo.complex"(%arg0, %arg1) : (tensor<2xf16>, tensor<2xf16>) -> tensor<2xcomplex<f16>> loc(#loc)
    %1 = "stablehlo.multiply"(%0, %0) : (tensor<2xcomplex<f16>>, tensor<2xcomplex<f16>>) -> tensor<2xcomplex<f16>> loc(#loc)
    %2 = "stablehlo.real"(%1) : (tensor<2xcomplex<f16>>) -> tensor<2xf16> loc(#loc)
    %3 = "stablehlo.imag"(%1) : (tensor<2xcomplex<f16>>) -> tensor<2xf16> loc(#loc)
    "func.return"(%2, %3) : (tensor<2xf16>, tensor<2xf16>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
// ----- type_complex_bf16, printed by jaxlib 0.12.2
#loc = loc(unknown)
"builtin.module"() <{sym_name = "compendium"}> ({
  "func.func"() <{function_type = (tensor<4xbf16>) -> tensor<3xcomplex<f32>>, sym_name = "type_complex_bf16"}> ({
  ^bb0(%arg0: tensor<4xbf16> loc(unknown)):
    %0 = "stablehlo.fft"(%arg0) <{fft_length = array<i64: 4>, fft_type = #stablehlo<fft_type RFFT>}> : (tensor<4xbf16>) -> tensor<3xcomplex<bf16>> loc(#loc)
    %1 = "stablehlo.constant"() <{value = dense<[(5.000000e-01,1.000000e+00), (0.000000e+00,-2.000000e+00), (3.000000e+00,2.500000e-01)]> : tensor<3xcomplex<bf16>>}> : () -> tensor<3xcomplex<bf16>> loc(#loc)
    %2 = "stablehlo.add"(%0, %1) : (tensor<3xcomplex<bf16>>, tensor<3xcomplex<bf16>>) -> tensor<3xcomplex<bf16>> loc(#loc)
    %3 = "stablehlo.convert"(%2) : (tensor<3xcomplex<bf16>>) -> tensor<3xcomplex<f32>> loc(#loc)
    "func.return"(%3) : (tensor<3xcomplex<f32>>) -> () loc(#loc)
  }) : () -> () loc(#loc)
}) {mhlo.num_replicas = 1 : i32} : () -> () loc(#loc)
