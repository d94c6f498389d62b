"""Each feature needs the version that added it, wherever it hides, and a refusal says so."""

import warnings

import pytest

import portable
from portable import versions
from tests.vhlo.support import F32, function, lower, refusal, tagged

GROUPS = "replica_groups = dense<[[0]]> : tensor<1x1xi64>"
FUTURE = f"!stablehlo.future<{F32}>"
HIGHEST = "#stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>"


def custom_call(attributes="", result=""):
    return function(f"%0 = stablehlo.custom_call @f() {{{attributes}}} : () -> ({result or F32})")


def fp8_dot(operations):
    return function(
        "%0 = stablehlo.dot_general %a, %a, contracting_dims = [0] x [0], algorithm = <"
        "lhs_precision_type = f8E4M3FN, rhs_precision_type = f8E4M3FN, accumulation_type = f32, "
        "lhs_component_count = 1, rhs_component_count = 1, "
        f"num_primitive_operations = {operations}, allow_imprecise_accumulation = false> : "
        f"(tensor<2xf32>, tensor<2xf32>) -> {F32}",
        "%a: tensor<2xf32>",
    )


WIDENING = function(
    """%0 = "stablehlo.reduce"(%a, %a) <{dimensions = array<i64>}> ({
    ^bb0(%x: tensor<f64>, %y: tensor<f64>): stablehlo.return %x : tensor<f64>
    }) : (tensor<f32>, tensor<f32>) -> tensor<f64>"""
)
PAIR = function(
    f'%0:2 = "stablehlo.all_gather"(%a, %a) <{{all_gather_dim = 0, {GROUPS}}}> : '
    "(tensor<1xf32>, tensor<1xf32>) -> (tensor<1xf32>, tensor<1xf32>)",
    "%a: tensor<1xf32>",
)
DYNAMIC_ROOT = function(
    f'%0 = "stablehlo.collective_broadcast"(%a, %root) <{{{GROUPS}, has_dynamic_root}}> : '
    f"({F32}, tensor<1xi32>) -> {F32}",
    f"%a: {F32}, %root: tensor<1xi32>",
)
BLOCK_SCALED = function(
    "%0 = stablehlo.dot_general %a, %a, [%a], contracting_dims = [] x [] {block_scaling_config = "
    f"#stablehlo.block_scaling_config<rhs = <scale_idx = 2>>}} : ({F32}, {F32}, {F32}) -> {F32}"
)

NEEDS = [
    ("0.10.0", "f8E5M2FNUZ", function(arguments="%a: tuple<tuple<tensor<f8E5M2FNUZ>>>")),
    ("0.17.0", "stablehlo.reduce with a result element type", WIDENING),
    ("0.18.0", "per-axis", tagged("tensor<1x!quant.uniform<i8:f32:0, {1.0}>>")),
    ("1.2.0", "i2", tagged("tensor<1x!quant.uniform<i2:f32:0, {1.0}>>")),
    ("1.2.0", "ui2", tagged("[{a = dense<1> : tensor<3xui2>}]")),
    ("1.3.0", "api_version 4", custom_call("api_version = 4 : i32")),
    ("1.4.0", "stablehlo.tan", function(f"%0 = stablehlo.tan %a : {F32}")),
    ("1.5.0", "stablehlo.all_gather with 2 operands", PAIR),
    ("1.6.0", "algorithm in stablehlo.dot_general", fp8_dot(1)),
    ("1.7.0", "f8E3M4", function(f'%0 = stablehlo.abs %a : {F32} loc(fused<f8E3M4>["a", "b"])')),
    ("1.8.0", "f4E2M1FN", "module attributes {model.scale = 1.0 : f4E2M1FN} {}"),
    ("1.9.0", "#stablehlo.result_accuracy", tagged(HIGHEST)),
    (
        "1.10.0",
        "result_accuracy in stablehlo.sine",
        function(f"%0 = stablehlo.sine %a {{result_accuracy = {HIGHEST}}} : {F32}"),
    ),
    ("1.13.0", "memref", tagged("memref<2xf32>")),
    ("1.15.0", "!stablehlo.future", tagged(FUTURE)),
    ("1.16.0", "#stablehlo.axis_ref", tagged('#stablehlo.axis_ref<name = "x">')),
    ("1.17.0", "a future", custom_call(result=FUTURE)),
    ("1.20.0", "has_dynamic_root in stablehlo.collective_broadcast", DYNAMIC_ROOT),
    ("1.21.0", "f8E4M3FN algorithm", fp8_dot(3)),
    ("1.23.0", "stablehlo.exp2", function(f"%0 = stablehlo.exp2 %a : {F32}")),
    ("1.25.0", "f8E5M3FNU", tagged("!stablehlo.future<tensor<f8E5M3FNU>>")),
    ("1.26.0", "block_scaling_config in stablehlo.dot_general", BLOCK_SCALED),
    ("1.27.0", "complex<f16>", function(arguments="%a: tuple<tensor<complex<f16>>>")),
    ("1.27.0", "complex<bf16>", tagged("dense<(1.0, 2.0)> : tensor<complex<bf16>>")),
]


@pytest.mark.parametrize(("version", "name", "source"), NEEDS, ids=[row[1] for row in NEEDS])
def test_a_feature_needs_its_version(version, name, source):
    assert portable.required_version(source) == version
    lower(source, version)
    before = versions.VERSIONS[versions.VERSIONS.index(versions.Version.parse(version)) - 1]
    error = refusal(lower, source, f"{before.major}.{before.minor}.99")
    assert error.code == "too-new"
    assert name in error.reason and f"needs {version}" in error.reason
    assert "vhlo" not in str(error)


def test_a_refusal_lists_every_blocker():
    source = function(
        f"%0 = stablehlo.tan %a : {F32}\n%1 = stablehlo.tan %a : {F32}\n"
        f"%2 = stablehlo.convert %a : ({F32}) -> tensor<f8E4M3>\n"
        f"%3 = stablehlo.convert %a : ({F32}) -> tensor<f8E4M3FNUZ>"
    )
    assert str(refusal(lower, source, "1.0.0")).splitlines() == [
        "model.mlir:2:6: error[too-new]: target 1.0.0 cannot hold this program",
        "  stablehlo.tan needs 1.4.0 (2 uses, first at model.mlir:2:6)",
        "  f8E4M3 needs 1.7.0 (1 use, at model.mlir:4:6)",
        "The lowest target that works is 1.7.0.",
    ]


def test_a_stripped_program_is_still_refused_with_a_place():
    source = function(f"%0 = stablehlo.tan %a : {F32}")
    error = refusal(portable.serialize_portable_artifact, source, "minimum", strip_debuginfo=True)
    assert ":2:6" in str(error)


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (function(f"%0 = chlo.erf %a : {F32} -> {F32}"), "chlo.erf"),
        (tagged("#chlo<precision HIGH>"), "#chlo.precision in user.tag of stablehlo.abs"),
        (tagged("{a = [{b = array<f32: 1.0>}]}"), "array<f32> in user.tag.a.b of stablehlo.abs"),
        (tagged("unit"), "unit attribute in user.tag"),
        (tagged("!vendor.handle<1>"), "!vendor.handle"),
        ("module attributes {a.b = #vendor.hint<1>} {}", "#vendor.hint in a.b of builtin.module"),
    ],
)
def test_other_dialects_need_the_option_and_its_version(source, name):
    error = refusal(lower, source)
    assert error.code == "other-dialect"
    assert name in error.reason and "allow_other_dialects" in error.hint
    assert refusal(lower, source, "1.10.0", True).code == "too-new"
    artifact = portable.serialize_portable_artifact(source, "1.11.0", True)
    assert str(portable.load(artifact)) == str(portable.parse_module(source))


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (tagged("{deep = [1 : i3]}"), "i3 in user.tag.deep of stablehlo.abs"),
        (tagged("1 : si32"), "si32"),
        (tagged("memref<2xf32, 1>"), "user.tag"),
        (tagged('tensor<2xf32, "sparse">'), "sparse"),
        (tagged("#stablehlo.channel_handle<handle = 1, type = 1>"), "#stablehlo.channel_handle"),
        (PAIR.replace("}> :", "}> {channel_id = 5} :"), "reserved name in channel_id"),
        (
            f"func.func @f(%a: {F32}) -> tensor<i1> {{ stablehlo.return %a : {F32} }}",
            "stablehlo.return with other types",
        ),
    ],
)
def test_what_no_version_holds_is_refused_with_its_path(source, name):
    error = refusal(lower, source, "current", True)
    assert error.code == "unrepresentable"
    assert name in error.reason
    assert refusal(portable.required_version, source).code == "unrepresentable"


def test_a_value_held_in_another_form_warns_once():
    source = tagged("{tile = array<i64: 4, 2>, callee = @g}")
    with pytest.warns(portable.PortableWarning) as caught:
        lower(source)
    (warning,) = caught
    assert "user.tag.tile of stablehlo.abs: array<i64> becomes a dense" in str(warning.message)
    assert "user.tag.callee of stablehlo.abs: a symbol becomes a string" in str(warning.message)


def test_an_ops_own_lists_and_symbols_do_not_warn():
    with warnings.catch_warnings(action="error"):
        assert lower(WIDENING) and lower(custom_call("called_computations = [@g]"))


def test_shared_parts_are_looked_at_once():
    aliases = "".join(f"#a{n + 1} = {{x = #a{n}, y = #a{n}}}\n" for n in range(19))
    error = refusal(lower, f"#a0 = 1 : i3\n{aliases}{tagged('#a19')}")
    assert len(error.reason.splitlines()) == 3
