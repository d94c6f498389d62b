"""Hypothesis strategies for valid modules, as text."""

import re

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from portable import ir, versions

QUICK = settings(
    max_examples=30, derandomize=True, deadline=None, suppress_health_check=HealthCheck
)

INTEGERS = [ir.IntegerType(width, sign) for width in (2, 4, 8, 16, 32, 64) for sign in ("", "u")]
FLOATS = [ir.FloatType(name) for name in ir.floats.FORMATS if name != "tf32"]

targets = st.sampled_from(versions.VERSIONS)
elements = st.sampled_from([ir.I1, *INTEGERS, *FLOATS])
names = st.sampled_from(["a", "b", "tile", "zone"])
strings = st.binary(max_size=6).map(lambda data: '"' + "".join(f"\\{b:02X}" for b in data) + '"')


@st.composite
def constants(draw, element=None, shape=None):
    """`dense<…> : tensor<…>` with any bits, so NaN payloads too. Some are splats, some weights."""
    element = element or draw(elements)
    shape = shape or draw(st.sampled_from([(), (3,), (2, 2), (1100,)]))
    type = ir.TensorType(shape, element)
    period = draw(st.lists(st.integers(0, 2 ** ir.bit_width(element) - 1), min_size=1, max_size=4))
    values = [period[index % len(period)] for index in range(type.size)]
    if element is ir.I1 and len(shape) < 2:
        spelled = ", ".join("true" if value else "false" for value in values)
        return f"dense<{f'[{spelled}]' if shape else spelled}> : {type}"
    return f'dense<"0x{ir.DenseAttr.of_integers(values, shape, element).data.hex()}"> : {type}'


types = st.recursive(
    st.sampled_from(
        [
            "!stablehlo.token",
            "tensor<*xf32>",
            "tensor<2xcomplex<f64>>",
            "tensor<?x2xi8, #stablehlo.bounds<8, ?>>",
            "tensor<2x!quant.uniform<u8:f32, 0.5:3>>",
            "tensor<2x!quant.uniform<ui4:bf16, 0.25>>",
            "tensor<2x!quant.uniform<i8<-127:127>:f32:0, {1.0,2.0:-1}>>",
            "memref<2x?xf16>",
            "!stablehlo.future<tensor<f32>>",
        ]
    )
    | elements.map("tensor<3x?x{}>".format),
    lambda inner: st.lists(inner, max_size=3).map(lambda parts: f"tuple<{', '.join(parts)}>"),
    max_leaves=4,
)


def _dictionary(entries):
    return "{" + ", ".join(f"user.{name} = {value}" for name, value in entries.items()) + "}"


attributes = st.recursive(
    st.one_of(
        strings,
        types,
        constants(),
        st.integers(-(2**63), 2**63 - 1).map(str),
        st.integers(0, 2**64 - 1).map("{} : ui64".format),
        st.integers(0, 2**32 - 1).map("0x{:08X} : f32".format),
        st.sampled_from(
            [
                "true",
                "@main",
                "array<i64: 4, -2>",
                "array<i1: true, false>",
                "#stablehlo<precision HIGH>",
                "#stablehlo.output_operand_alias<output_tuple_indices = [1], operand_index = 2,"
                " operand_tuple_indices = []>",
                '#stablehlo.axis_ref<name = "x", sub_axis_info = (1)2>',
            ]
        ),
    ),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(names, inner, max_size=3).map(_dictionary)
    ),
    max_leaves=4,
)
dictionaries = st.dictionaries(names, attributes, max_size=2).map(_dictionary)

_lines = st.integers(1, 2**31)
locations = st.recursive(
    st.one_of(
        st.just("unknown"),
        st.builds("{}:{}:{}".format, strings, _lines, _lines),
        st.builds('"net.py":{0}:2 to {0}:{1}'.format, _lines, _lines),
        st.builds('"net.py":1:2 to {}:3'.format, _lines),
    ),
    lambda inner: st.one_of(
        st.builds("{}({})".format, strings, inner),
        st.builds("callsite({} at {})".format, inner, inner),
        st.builds("fused<{}>[{}, {}]".format, strings, inner, inner),
    ),
    max_leaves=3,
)

_T = "tensor<2x2xf32>"
_UNARY, _BINARY = f"({_T}) -> {_T}", f"({_T}, {_T}) -> {_T}"
_SUM = """({ ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %sum = stablehlo.add %x, %y : tensor<f32>
    stablehlo.return %sum : tensor<f32> })"""
_DOT = (
    "dot_dimension_numbers = "
    "#stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>"
)
_GATHER = "slice_sizes = array<i64: 1, 2>, dimension_numbers = #stablehlo.gather<{}>"
_GROUPS = "replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>"
_WINDOW = "window_dimensions = array<i64: 1, 1>"


def _accuracy(mode):
    return (
        "result_accuracy = "
        f"#stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<{mode}>>"
    )


# Each gives a 2x2 matrix: name, operands ($ is any earlier matrix), regions, type, and a choice of
# properties. Among those are defaults spelled out, and values that only newer versions hold.
_OPS = [
    ("stablehlo.add", "$, $", "", _BINARY, [""]),
    ("stablehlo.tan", "$", "", _UNARY, ["", _accuracy("DEFAULT"), _accuracy("HIGHEST")]),
    ("stablehlo.exponential", "$", "", _UNARY, ["", _accuracy("DEFAULT"), _accuracy("HIGHEST")]),
    ("stablehlo.transpose", "$", "", _UNARY, ["permutation = array<i64: 1, 0>"]),
    ("stablehlo.cholesky", "$", "", _UNARY, ["", "lower = false", "lower = true"]),
    ("func.call", "$", "", _UNARY, ["callee = @helper"]),
    (
        "stablehlo.composite",
        "$",
        "",
        _UNARY,
        [f'name = "a.b", decomposition = @helper, version = {n} : i32' for n in (0, 1)],
    ),
    (
        "stablehlo.custom_call",
        "$",
        "",
        _UNARY,
        [
            'call_target_name = "f", has_side_effect = false, backend_config = ""',
            'call_target_name = "f", api_version = 4 : i32, backend_config = {n = 1 : i8}',
            'call_target_name = "f", api_version = 2 : i32, called_computations = [@helper]',
        ],
    ),
    (
        "stablehlo.dot_general",
        "$, $",
        "",
        _BINARY,
        [
            _DOT,
            f"{_DOT}, precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision HIGH>]",
            f"{_DOT}, algorithm = #stablehlo.dot_algorithm<lhs_precision_type = tf32, "
            "rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, "
            "rhs_component_count = 1, num_primitive_operations = 3, "
            "allow_imprecise_accumulation = false>",
        ],
    ),
    (
        "stablehlo.gather",
        "$, %indices",
        "",
        f"({_T}, tensor<2x1xi32>) -> {_T}",
        [
            _GATHER.format(
                "offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], "
                "index_vector_dim = 1",
            ),
            _GATHER.format(
                "offset_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0],"
                " start_index_map = [1], index_vector_dim = 1",
            ),
        ],
    ),
    (
        "stablehlo.all_reduce",
        "$",
        _SUM,
        _UNARY,
        [
            _GROUPS,
            f"{_GROUPS}, use_global_device_ids, "
            "channel_handle = #stablehlo.channel_handle<handle = 3, type = 1>",
        ],
    ),
    (
        "stablehlo.reduce_window",
        "$, %zero",
        _SUM,
        f"({_T}, tensor<f32>) -> {_T}",
        [
            _WINDOW,
            f"{_WINDOW}, window_strides = array<i64: 1, 1>, padding = dense<0> : tensor<2x2xi64>",
            f"{_WINDOW}, window_dilations = array<i64: 1, 2>",
        ],
    ),
    (
        "stablehlo.case",
        "%index",
        f"({{ stablehlo.return $ : {_T} }}, {{ stablehlo.return $ : {_T} }})",
        f"(tensor<i32>) -> {_T}",
        [""],
    ),
]


@st.composite
def _statement(draw, number):
    """Defines %v{number}, and may use those before it."""
    location = draw(locations)
    if draw(st.integers(0, 4)) == 0:
        matrix = draw(constants(ir.F32, (2, 2)))
        return (
            f"%c{number} = stablehlo.constant {draw(constants())} loc({location})\n"
            f"%v{number} = stablehlo.constant {matrix}"
        )
    name, operands, regions, type, choices = draw(st.sampled_from(_OPS))
    operands, regions = (
        re.sub(r"\$", lambda _: f"%v{draw(st.integers(0, number - 1))}", part)
        for part in (operands, regions)
    )
    own, others = draw(st.sampled_from(choices)), draw(dictionaries)
    properties = f"<{{{own}}}>" if own else ""
    op = f'"{name}"({operands}) {properties} {regions} {others} : {type}'
    return f"%v{number} = {op} loc({location})"


@st.composite
def modules(draw, max_ops=4):
    """The text of a valid module that needs no other dialect."""
    count = draw(st.integers(1, max_ops))
    body = "\n".join(draw(_statement(number)) for number in range(1, count + 1))
    terminator = draw(st.sampled_from(["func.return", "stablehlo.return"]))
    return f"""
module @generated attributes {{user.note = {draw(strings)}}} {{
  func.func @main(%v0: {_T} {draw(dictionaries)} loc({draw(locations)}), %zero: tensor<f32>,
      %index: tensor<i32>, %indices: tensor<2x1xi32>, %unused: {draw(types)}) -> {_T} {{
{body}
    {terminator} %v{count} : {_T}
  }}
  func.func private @helper(%a: {_T}) -> {_T} {{
    func.return %a : {_T}
  }}
}}
"""
