"""For each rule, by its name: the arguments, the body, and the ops that are left afterwards."""

SUM = "applies stablehlo.add across dimensions"
TWO_LANES = """reducer(%p: <i32>, %q: <i32>) (%r: <i32>, %s: <i32>) {;
    %t = add %p, %q : <i32>; %u = maximum %r, %s : <i32>; yield %t, %u : <i32>, <i32> }"""
GATHER = (
    "dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [0], "
    "start_index_map = [0], index_vector_dim = 0>"
)
ONE = "%i = constant dense<1> : <i32>"
SHAPE = """%n = get_dimension_size %a, dim = 0 : (<?xf32>) -> <i32>;
    %m = reshape %n : (<i32>) -> <1xi32>; %one = constant dense<1> : <1xi32>;
    %s = concatenate %m, %one, dim = 0 : (<1xi32>, <1xi32>) -> <2xi32>"""
SHAPE_OPS = "get_dimension_size reshape concatenate"

FOLDS = {
    "static_dimension_size": (
        "<?x5xf32>",
        "%0 = get_dimension_size %a, dim = 1 : (<?x5xf32>) -> <i32>; return %0 : <i32>",
        "",
    ),
    "iota_of_one_step": ("", "%0 = iota dim = 0 : <1x4xf32>; return %0 : <1x4xf32>", ""),
    "select_by_splat": (
        "<4xf32>, <4xf32>",
        """%p = constant dense<false> : <i1>; %0 = select %p, %a, %b : <i1>, <4xf32>;
        return %0 : <4xf32>""",
        "",
    ),
    "moved_splat": (
        "<i32>",
        """%c = constant dense<-0.0> : <9xf32>;
        %0 = dynamic_slice %c, %a, sizes = [2] : (<9xf32>, <i32>) -> <2xf32>;
        return %0 : <2xf32>""",
        "",
    ),
    "reshaped_constant": (
        "",
        """%c = constant dense<[1.0, 2.0]> : <2xf32>; %0 = reshape %c : (<2xf32>) -> <1x2xf32>;
        return %0 : <1x2xf32>""",
        "",
    ),
    "size_set_to_itself": (
        "<1xf32>",
        f"""{ONE}; %0 = set_dimension_size %a, %i, dim = 0 : (<1xf32>, <i32>) -> <1xf32>;
        return %0 : <1xf32>""",
        "",
    ),
    "adjacent_splats": (
        "<1xf32>",
        """%c = constant dense<0.0> : <2xf32>; %d = constant dense<-0.0> : <1xf32>;
        %0 = concatenate %c, %c, %d, %a, dim = 0 : (<2xf32>, <2xf32>, <1xf32>, <1xf32>) -> <6xf32>;
        return %0 : <6xf32>""",
        "concatenate",
    ),
    "moved_constants": (
        "",
        """%c = constant dense<[[1.0, 2.0, 3.0]]> : <1x3xf32>; %z = constant dense<9.0> : <f32>;
        %0 = pad %c, %z, low = [1, -1], high = [0, 2], interior = [0, 1]
          : (<1x3xf32>, <f32>) -> <2x6xf32>;
        %1 = transpose %0, dims = [1, 0] : (<2x6xf32>) -> <6x2xf32>; return %1 : <6x2xf32>""",
        "",
    ),
    "elementwise_constants": (
        "",
        """%c = constant dense<[127, -3]> : <2xi8>; %d = constant dense<2> : <2xi8>;
        %0 = multiply %c, %d : <2xi8>; %1 = add %d, %d : <2xi8>; return %0, %1 : <2xi8>, <2xi8>""",
        "",
    ),
    "reinterpreted_constant": (
        "",
        """%c = constant dense<258> : <1xi16>; %0 = bitcast_convert %c : (<1xi16>) -> <1x2xi8>;
        return %0 : <1x2xi8>""",
        "",
    ),
    "idempotent_reduction_of_splat": (
        "",
        f"""%c = constant dense<5> : <2x3xi32>; {ONE};
        %0 = reduce(%c init: %i) applies stablehlo.maximum across dimensions = [0]
          : (<2x3xi32>, <i32>) -> <3xi32>; return %0 : <3xi32>""",
        "",
    ),
    "reduced_constants": (
        "",
        f"""%c = constant dense<[2, 3]> : <2xi32>; %z = constant dense<0> : <i32>;
        %0 = reduce(%c init: %z) {SUM} = [0] : (<2xi32>, <i32>) -> <i32>; return %0 : <i32>""",
        "",
    ),
    "constant_branch": (
        "<4xf32>",
        """%i = constant dense<-7> : <i32>;
        %0 = "case"(%i) ({ yield %a : <4xf32> }, {; %n = negate %a : <4xf32>; yield %n : <4xf32> })
          : (<i32>) -> <4xf32>; return %0 : <4xf32>""",
        "negate",
    ),
    "loop_that_never_runs": (
        "<4xf32>",
        """%0 = while(%x = %a) : <4xf32> cond {; %f = constant dense<false> : <i1>;
        yield %f : <i1> }
        do {; %n = negate %x : <4xf32>; yield %n : <4xf32> }; return %0 : <4xf32>""",
        "",
    ),
}


def _with_constant(op, value, type, left):
    body = f"%c = constant dense<{value}> : {type}; %0 = {op} : {type}; return %0 : {type}"
    return type, body, left


def _unary(op, source, result, left):
    return source, f"%0 = {op} : ({source}) -> {result}; return %0 : {result}", left


def _twice(first, second, source, middle, result, left):
    body = f"%0 = {first} : ({source}) -> {middle}; %1 = {second} : ({middle}) -> {result}"
    return source, f"{body}; return %1 : {result}", left


def _compared(operands, value, type, left):
    body = f"%c = constant dense<{value}> : <7x{type}>; %0 = compare {operands}"
    return f"<7x{type}>", f"{body} : (<7x{type}>, <7x{type}>) -> <7xi1>; return %0 : <7xi1>", left


SIMPLIFICATIONS = {
    "constant_goes_right": _with_constant("maximum %c, %a", "2.0", "<7xf32>", "maximum"),
    "neutral_operand": _with_constant("add %a, %c", "-0.0", "<7xf32>", ""),
    "absorbing_operand": _with_constant("or %a, %c", "255", "<7xui8>", ""),
    "cancelled_by_itself": _with_constant("xor %a, %a", "0", "<7xi32>", ""),
    "compared_with_itself": _compared("GE, %a, %a, TOTALORDER", "0.0", "f32", ""),
    "compared_constant_goes_right": _compared("LT, %c, %a", "1.5", "f32", "compare"),
    "boolean_compared_with_constant": _compared("NE, %a, %c", "false", "i1", ""),
    "convert_to_same_type": _unary("convert %a", "<7xf32>", "<7xf32>", ""),
    "complex_of_own_parts": (
        "<2xcomplex<f32>>",
        """%r = real %a : (<2xcomplex<f32>>) -> <2xf32>;
        %i = imag %a : (<2xcomplex<f32>>) -> <2xf32>;
        %0 = complex %r, %i : <2xcomplex<f32>>; return %0 : <2xcomplex<f32>>""",
        "",
    ),
    "part_of_complex": (
        "<7xf32>, <7xf32>",
        """%c = complex %a, %b : <7xcomplex<f32>>; %0 = imag %c : (<7xcomplex<f32>>) -> <7xf32>;
        return %0 : <7xf32>""",
        "",
    ),
    "select_between_equals": (
        "<7xi1>, <7xf32>",
        "%0 = select %a, %b, %b : <7xi1>, <7xf32>; return %0 : <7xf32>",
        "",
    ),
    "select_by_negation": (
        "<2xi1>, <3x2xf32>, <3x2xf32>",
        """%n = not %a : <2xi1>; %p = broadcast_in_dim %n, dims = [1] : (<2xi1>) -> <3x2xi1>;
        %0 = select %p, %b, %c : <3x2xi1>, <3x2xf32>; return %0 : <3x2xf32>""",
        "broadcast_in_dim select",
    ),
    "reshape_to_same_shape": _unary("reshape %a", "<1x7xf32>", "<1x7xf32>", ""),
    "reshape_of_reshape": _twice(
        "reshape %a", "reshape %0", "<6xf32>", "<1x2x3xf32>", "<3x2xf32>", "reshape"
    ),
    "transpose_in_order": _unary("transpose %a, dims = [0, 1]", "<2x3xf32>", "<2x3xf32>", ""),
    "transpose_of_transpose": _twice(
        "transpose %a, dims = [1, 0, 2]",
        "transpose %0, dims = [2, 0, 1]",
        *["<2x2x2xf32>"] * 3,
        "transpose",
    ),
    "transpose_of_unit_dimensions": _unary(
        "transpose %a, dims = [1, 0, 2]", "<1x2x3xf32>", "<2x1x3xf32>", "reshape"
    ),
    "broadcast_that_repeats_nothing": _unary(
        "broadcast_in_dim %a, dims = [1, 2, 0]", "<2x3x4xf32>", "<4x2x3xf32>", "transpose"
    ),
    "broadcast_of_broadcast": _twice(
        "broadcast_in_dim %a, dims = [2, 0]",
        "broadcast_in_dim %0, dims = [0, 3, 1]",
        "<1x3xf32>",
        "<3x2x4xf32>",
        "<3x4x5x2xf32>",
        "broadcast_in_dim",
    ),
    "iota_along_one_dimension": (
        "",
        "%0 = iota dim = 1 : <2x3xi32>; return %0 : <2x3xi32>",
        "iota broadcast_in_dim",
    ),
    "reverse_of_nothing": _unary("reverse %a, dims = [0]", "<1x3xf32>", "<1x3xf32>", ""),
    "concatenate_of_one": _unary("concatenate %a, dim = 0", "<3xf32>", "<3xf32>", ""),
    "concatenate_of_empty": (
        "<0x2xf32>, <1x2xf32>",
        """%0 = concatenate %a, %b, dim = 0 : (<0x2xf32>, <1x2xf32>) -> <1x2xf32>;
        return %0 : <1x2xf32>""",
        "",
    ),
    "concatenate_of_concatenate": (
        "<1xf32>, <2xf32>",
        """%0 = concatenate %a, %b, dim = 0 : (<1xf32>, <2xf32>) -> <3xf32>;
        %1 = concatenate %b, %0, dim = 0 : (<2xf32>, <3xf32>) -> <5xf32>; return %1 : <5xf32>""",
        "concatenate",
    ),
    "pad_by_nothing": (
        "<3xf32>, <f32>",
        """%0 = pad %a, %b, low = [0], high = [0], interior = [0] : (<3xf32>, <f32>) -> <3xf32>;
        %1 = pad %0, %b, low = [-1], high = [1], interior = [0] : (<3xf32>, <f32>) -> <3xf32>;
        return %1 : <3xf32>""",
        "pad",
    ),
    "pad_of_empty": (
        "<0xf32>, <f32>",
        """%0 = pad %a, %b, low = [1], high = [2], interior = [4] : (<0xf32>, <f32>) -> <3xf32>;
        return %0 : <3xf32>""",
        "broadcast_in_dim",
    ),
    "slice_of_everything": _unary("slice %a [0:1:5, 0:3]", "<1x3xf32>", "<1x3xf32>", ""),
    "slice_of_concatenate": (
        "<2xf32>, <3xf32>",
        """%0 = concatenate %a, %b, %a, %b, dim = 0
          : (<2xf32>, <3xf32>, <2xf32>, <3xf32>) -> <10xf32>;
        %1 = slice %0 [3:7:2] : (<10xf32>) -> <2xf32>; return %1 : <2xf32>""",
        "concatenate slice",
    ),
    "dynamic_slice_at_constants": (
        "<7xf32>",
        """%i = constant dense<200> : <ui8>;
        %0 = dynamic_slice %a, %i, sizes = [2] : (<7xf32>, <ui8>) -> <2xf32>;
        return %0 : <2xf32>""",
        "slice",
    ),
    "update_of_nothing": (
        "<3xf32>, <0xf32>, <i32>",
        """%0 = dynamic_update_slice %a, %b, %c : (<3xf32>, <0xf32>, <i32>) -> <3xf32>;
        return %0 : <3xf32>""",
        "",
    ),
    "update_of_everything": (
        "<3xf32>, <3xf32>, <i32>",
        """%0 = dynamic_update_slice %a, %b, %c : (<3xf32>, <3xf32>, <i32>) -> <3xf32>;
        return %0 : <3xf32>""",
        "",
    ),
    "gather_of_one_constant_index": (
        "<3x2xf32>",
        f"""%i = constant dense<8> : <1xi32>;
        %0 = "gather"(%a, %i) {{{GATHER}, slice_sizes = array<i64: 1, 2>}}
          : (<3x2xf32>, <1xi32>) -> <2xf32>; return %0 : <2xf32>""",
        "slice reshape",
    ),
    "known_shape": (
        "<3xf32>",
        """%s = constant dense<[2, 3]> : <2xi32>;
        %0 = dynamic_broadcast_in_dim %a, %s, dims = [1] : (<3xf32>, <2xi32>) -> <?x3xf32>;
        return %0 : <?x3xf32>""",
        "broadcast_in_dim convert",
    ),
    "broadcast_that_expands_nothing": (
        "<?xf32>",
        f"""{SHAPE}; %0 = dynamic_reshape %a, %s : (<?xf32>, <2xi32>) -> <?x1xf32>;
        %1 = dynamic_broadcast_in_dim %0, %s, dims = [0, 1] : (<?x1xf32>, <2xi32>) -> <?x1xf32>;
        return %1 : <?x1xf32>""",
        f"{SHAPE_OPS} dynamic_reshape",
    ),
    "dynamic_broadcast_of_broadcast": (
        "<?xf32>, <f32>",
        f"""{SHAPE}; %0 = dynamic_broadcast_in_dim %b, %m, dims = [] : (<f32>, <1xi32>) -> <?xf32>;
        %1 = dynamic_broadcast_in_dim %0, %s, dims = [0] : (<?xf32>, <2xi32>) -> <?x1xf32>;
        return %1 : <?x1xf32>""",
        f"{SHAPE_OPS} dynamic_broadcast_in_dim",
    ),
    "dynamic_iota_along_one_dimension": (
        "<?xf32>",
        f"{SHAPE}; %0 = dynamic_iota %s, dim = 0 : (<2xi32>) -> <?x1xi32>; return %0 : <?x1xi32>",
        f"{SHAPE_OPS} convert slice dynamic_iota dynamic_broadcast_in_dim",
    ),
    "dynamic_reshape_of_reshape": (
        "<?xf32>",
        f"""{SHAPE}; %0 = dynamic_reshape %a, %s : (<?xf32>, <2xi32>) -> <?x1xf32>;
        %1 = dynamic_reshape %0, %m : (<?x1xf32>, <1xi32>) -> <?xf32>; return %1 : <?xf32>""",
        "get_dimension_size reshape dynamic_reshape",
    ),
    "reshape_around_elementwise": (
        "<?xf32>",
        f"""{SHAPE}; %0 = dynamic_reshape %a, %s : (<?xf32>, <2xi32>) -> <?x1xf32>;
        %1 = negate %0 : <?x1xf32>; %2 = dynamic_reshape %1, %s : (<?x1xf32>, <2xi32>) -> <?x1xf32>;
        return %2 : <?x1xf32>""",
        f"{SHAPE_OPS} dynamic_reshape negate",
    ),
    "shape_of_reshape": (
        "<?xf32>",
        f"""{SHAPE}; %t = arith.index_cast %s : <2xi32> to <2xindex>;
        %0 = dynamic_reshape %a, %t : (<?xf32>, <2xindex>) -> <?x1xf32>;
        %1 = shape.shape_of %0 : <?x1xf32> -> <2xindex>;
        %2 = arith.index_cast %1 : <2xindex> to <2xi32>; return %2 : <2xi32>""",
        f"{SHAPE_OPS} index_cast index_cast",
    ),
    "element_of_tuple": (
        "<f32>, <i32>",
        """%t = tuple %a, %b : tuple<tensor<f32>, <i32>>;
        %0 = get_tuple_element %t[1] : (tuple<tensor<f32>, <i32>>) -> <i32>; return %0 : <i32>""",
        "",
    ),
    "tuple_of_own_elements": (
        "<i32>",
        """%t = call @packed(%a) : (<i32>) -> tuple<tensor<i32>>;
        %0 = get_tuple_element %t[0] : (tuple<tensor<i32>>) -> <i32>;
        %1 = tuple %0 : tuple<tensor<i32>>; return %1 : tuple<tensor<i32>>""",
        "call",
    ),
    "typed_backend_config": (
        "<3xf32>",
        """%0 = custom_call @Sharding(%a) {mhlo.backend_config = {k = 1}} : (<3xf32>) -> <3xf32>;
        return %0 : <3xf32>""",
        "custom_call",
    ),
    "reduction_of_no_dimensions": (
        "<3xi32>",
        f"""%z = constant dense<0> : <i32>;
        %0 = reduce(%a init: %z) {SUM} = [] : (<3xi32>, <i32>) -> <3xi32>; return %0 : <3xi32>""",
        "",
    ),
    "reduction_of_empty": (
        "<0x2xi32>, <i32>",
        f"""%0 = reduce(%a init: %b) {SUM} = [0] : (<0x2xi32>, <i32>) -> <2xi32>;
        return %0 : <2xi32>""",
        "broadcast_in_dim",
    ),
    "reduction_that_ignores_its_inputs": (
        "<3xi32>, <i32>, <i32>",
        """%0 = reduce(%a init: %b) across dimensions = [0] : (<3xi32>, <i32>) -> <i32>
        reducer(%p: <i32>, %q: <i32>) { yield %c : <i32> }; return %0 : <i32>""",
        "",
    ),
    "unused_reductions": (
        "<3xi32>, <3xi32>",
        f"""%z = constant dense<0> : <i32>;
        %0:2 = reduce(%a init: %z), (%b init: %z) across dimensions = [0]
          : (<3xi32>, <3xi32>, <i32>, <i32>) -> (<i32>, <i32>) {TWO_LANES}; return %0#1 : <i32>""",
        "reduce maximum",
    ),
    "unused_sort_operands": (
        "<5xi32>, <5xi32>, <5xi32>",
        """%n = negate %b : <5xi32>; %0:3 = "sort"(%a, %n, %c) ({
        ^bb0(%p: <i32>, %q: <i32>, %r: <i32>, %s: <i32>, %t: <i32>, %u: <i32>):;
        %lt = compare LT, %p, %q : (<i32>, <i32>) -> <i1>; yield %lt : <i1> })
        {dimension = 0 : i64, is_stable = true}
          : (<5xi32>, <5xi32>, <5xi32>) -> (<5xi32>, <5xi32>, <5xi32>); return %0#2 : <5xi32>""",
        "sort compare",
    ),
    "sort_dimension_from_the_front": (
        "<2x3xi32>",
        """%0 = "sort"(%a) ({ ^bb0(%p: <i32>, %q: <i32>):;
        %lt = compare LT, %p, %q : (<i32>, <i32>) -> <i1>; yield %lt : <i1> })
        {dimension = -2 : i64} : (<2x3xi32>) -> <2x3xi32>; return %0 : <2x3xi32>""",
        "sort compare",
    ),
    "loop_invariants": (
        "<i32>",
        f"""{ONE}; %0:2 = while(%end = %a, %x = %i) : <i32>, <i32>
        cond {{; %lt = compare LT, %x, %end : (<i32>, <i32>) -> <i1>; yield %lt : <i1> }}
        do {{; %y = add %x, %x : <i32>; yield %end, %y : <i32>, <i32> }};
        return %0#0, %0#1 : <i32>, <i32>""",
        "while compare add",
    ),
    "empty_tensors": (
        "<2x0xf32>",
        """%0 = negate %a : <2x0xf32>;
        %1 = dot_general %a, %0, contracting_dims = [1] x [1] : (<2x0xf32>, <2x0xf32>) -> <2x2xf32>;
        return %1 : <2x2xf32>""",
        "dot_general",
    ),
}

CANONICAL = {
    "sizes_become_attributes": (
        "<3xf32>, <f32>",
        """%l = constant dense<-1> : <1xi32>; %h = constant dense<2> : <1xi32>;
        %0 = dynamic_pad %a, %b, %l, %h, %h
          : (<3xf32>, <f32>, <1xi32>, <1xi32>, <1xi32>) -> <?xf32>;
        return %0 : <?xf32>""",
        "pad",
    ),
    "shape_operand_goes": (
        "<6xf32>",
        """%s = constant dense<[1, 6]> : <2xi32>;
        %0 = dynamic_reshape %a, %s : (<6xf32>, <2xi32>) -> <1x6xf32>; return %0 : <1x6xf32>""",
        "reshape",
    ),
    "slice_of_constant_size": (
        "<1xi32>, <7xf32>",
        """%two = constant dense<2> : <1xi32>; %one = constant dense<1> : <1xi32>;
        %l = add %two, %a : <1xi32>;
        %0 = real_dynamic_slice %b, %a, %l, %one : (<7xf32>, <1xi32>, <1xi32>, <1xi32>) -> <?xf32>;
        return %0 : <?xf32>""",
        "slice reshape dynamic_slice",
    ),
}
