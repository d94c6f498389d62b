import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from portable import ir
from portable.formats import text
from portable.ir.floats import FORMATS
from tests.formats.text.support import function, refusal

CANONICAL = [
    "unit",
    "-1 : i8",
    "255 : ui8",
    "0x7FC00001 : f32",
    "-0.000000e+00 : f16",
    '"\\00\\0A\\22\\\\\\FF é"'.replace("é", "\\C3\\A9"),
    '[1, 2.000000e+00, 3 : i32, 0x7FF0000000000000 : f64, true, {a, "b c" = @f::@"g h"}]',
    "array<i1: true, false>",
    "array<f32: 1.500000e+00>",
    "array<i64>",
    "dense<[[1, 2], [3, -4]]> : tensor<2x2xi4>",
    "dense<[(1.000000e+00,2.000000e+00), (0xFF800000,0.000000e+00)]> : tensor<2xcomplex<f32>>",
    "dense<> : tensor<0x2xf32>",
    "dense<0> : tensor<0x2xi64>",
    "dense<1> : tensor<1000000x1000000xui8>",
    'dense<["a", "b"]> : tensor<2x!other.string>',
    "#stablehlo<precision HIGH>",
    "#stablehlo.conv<[b, f, 1, 0]x[o, i, 0, 1]->[0, 1, b, f]>",
    "#stablehlo.gather<offset_dims = [1], index_vector_dim = 2>",
    "#stablehlo.channel_handle<handle = 1, type = 0>",
    '#stablehlo.axis_ref<name = "x", sub_axis_info = (1)2>',
    '#stablehlo.mesh<axes=[<name = "x", size = 2>], device_ids=dense<[1, 0]> : tensor<2xi64>>',
    '#sdy<manual_axes{"a", "b"}>',
    "affine_set<(d0) : (d0 - 1 >= 0)>",
    "affine_map<(d0) -> (d0)>",
    "distinct[0]<1 : i64>",
    "sparse<[[0]], [1.0]> : tensor<2xf32>",
    'loc("f":1:2)',
    "tensor<?x3xf8E4M3FN, #stablehlo.bounds<4, ?>>",
    "tensor<*xindex>",
    "tensor<2x!quant.uniform<u8<1:200>:f32:0, {5.000000e-01:3,2.000000e+00:4}>>",
    "tensor<!quant.uniform<ui4:bf16, 1.000000e+00>>",
    "memref<2x?xf32, strided<[?, 1]>, 1>",
    "tuple<!stablehlo.token, !stablehlo.future<tensor<f32>>>",
    "(i1) -> ((i2) -> ())",
]


@pytest.mark.parametrize("spelled", CANONICAL)
def test_prints_as_itself(spelled):
    assert text.print_attribute(text.parse_attribute(spelled)) == spelled


@pytest.mark.parametrize(
    ("written", "canonical"),
    [
        ("255 : i8", "-1 : i8"),
        ("- 0x10", "-16 : i64"),
        ("1.0e40 : f32", "0x7F800000 : f32"),
        (
            "dense<[1.0e40, 0.1]> : tensor<2xf32>",
            "dense<[0x7F800000, 1.000000e-01]> : tensor<2xf32>",
        ),
        ("dense<[1.25, 1.75]> : tensor<2xf4E2M1FN>", "dense<[1.0, 2.0]> : tensor<2xf4E2M1FN>"),
        ("dense<[ 7 , // seven\n 7 ]> : tensor< 2 x i32 >", "dense<7> : tensor<2xi32>"),
        ('dense<"0xFF"> : tensor<3xi4>', "dense<-1> : tensor<3xi4>"),
        ('dense<"0x000201"> : tensor<3xi1>', "dense<[false, true, true]> : tensor<3xi1>"),
        ('dense<"0x0501"> : tensor<9xi1>', "dense<[1, 0, 1, 0, 0, 0, 0, 0, 1]> : tensor<9xi1>"),
        ("#stablehlo.type_extensions<bounds = [?, 2]>", "#stablehlo.bounds<?, 2>"),
        ('#sdy.mesh< [ "a" = 2 ] , device_ids = [0, 1] >', '#sdy.mesh<["a"=2]>'),
        ('"\\n\\t\\""', '"\\0A\\09\\22"'),
    ],
)
def test_spellings_of_one_value(written, canonical):
    assert text.parse_attribute(written) is text.parse_attribute(canonical)


@pytest.mark.parametrize(
    ("written", "code", "words"),
    [
        ("256 : i8", "invalid-attribute", "out of range for i8"),
        ("128 : si8", "invalid-attribute", "out of range"),
        ("-1 : ui8", "invalid-attribute", "out of range"),
        ("1 : f32", "invalid-attribute", "Write 1.0"),
        ("0x10000 : f16", "invalid-attribute", "bit pattern"),
        ("dense<1.5> : tensor<i32>", "invalid-attribute", "1.5 is not a value of type i32"),
        ("dense<true> : tensor<i8>", "invalid-attribute", "true"),
        ("dense<1.0> : tensor<complex<f32>>", "invalid-attribute", "complex<f32>"),
        ("dense<[1, 2]> : tensor<3xi32>", "invalid-attribute", "shape [2]"),
        ("dense<[[1], [2, 3]]> : tensor<2x2xi32>", "invalid-attribute", "differ in shape"),
        ("dense<> : tensor<2xi32>", "invalid-attribute", "needs 2 elements"),
        ("dense<1> : tensor<?xi32>", "invalid-attribute", "static shape"),
        ('dense<"0x123"> : tensor<i16>', "syntax", "pairs of hex digits"),
        ('dense<"0x010203"> : tensor<2xi8>', "invalid-attribute", "2 bytes"),
        ("dense<...> : vector<2xf32>", "elided-constant", "not in the text"),
        ("dense<tensor<2xi8> : [1 : i8]>", "invalid-attribute", "shape"),
        ("dense<tensor<2xi8> : 1>", "invalid-attribute", "of type i8"),
        ('"\\q"', "syntax", "unknown escape"),
        ("{a, a}", "syntax", "given twice"),
        ("#stablehlo<precision HIGHT>", "invalid-attribute", "Did you mean 'HIGH'?"),
        ("#stablehlo.gathr<>", "invalid-attribute", "Did you mean 'stablehlo.gather'?"),
        ("#stablehlo.gather<offset_dim = []>", "invalid-attribute", "Did you mean 'offset_dims'?"),
        ("#stablehlo.channel_handle<handle = 1>", "invalid-attribute", "needs the field 'type'"),
        ("#stablehlo.conv<[b, 1, f]x[0, i, o]->[b, 0, f]>", "invalid-attribute", "from 0"),
        ('#sdy.sharding<@m, [{?, "a"}]>', "syntax", "must come last"),
        ("#other.a<(]>", "syntax", "no partner"),
        ("#missing", "undefined-name", "#missing"),
        ("#other.a<\1>", "syntax", "control character"),
        ("tensor<2xi8x2xi8>", "syntax", "not an element type"),
        ("tensor<2xf33>", "syntax", "not an element type"),
        ("tensor<2xf32, #stablehlo.bounds<3>>", "invalid-type", "static dimension"),
        ("!quant.uniform<i8:f32, -1.0>", "invalid-type", "positive"),
        ("!stablehlo.tokn", "invalid-type", "Did you mean '!stablehlo.token'?"),
    ],
)
def test_refusals(written, code, words):
    error = refusal(written, text.parse_attribute)
    assert error.code == code
    assert words in str(error)
    assert error.where.startswith("-:1:")


ELEMENTS = [*FORMATS, "i1", "i2", "ui4", "i16", "ui64", "index", "complex<f64>"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(ELEMENTS), st.sampled_from([1, 6, 101]), st.randoms(use_true_random=True))
def test_every_bit_of_a_tensor_survives_printing(name, size, random):
    element = text.parse_type(name)
    values = [random.getrandbits(ir.bit_width(element)) for _ in range(size)]
    dense = ir.DenseAttr.of_integers(values, element=element)
    printed = text.print_attribute(dense)
    assert printed.startswith('dense<"0x') == (size > 100)
    assert text.parse_attribute(printed).data == dense.data


@pytest.mark.parametrize("template", ["{ops}{blobs}", "{blobs}{ops}"])
def test_a_resource_is_an_ordinary_weight(template):
    data = struct.pack("<600f", *range(600))
    ops = function(
        "// {-# is not here\n"
        '%0 = stablehlo.constant {x.a = "{-#"} dense_resource<w> : tensor<600xf32>'
    )
    blobs = (
        "{-#\n external_resources: {other: {flag: true}},\n"
        f' dialect_resources: {{builtin: {{w: "0x04000000{data.hex()}"}}}}\n#-}}\n'
    )
    constant = text.parse(template.format(ops=ops, blobs=blobs)).ops[2]
    assert constant.form.attributes["value"].data == data


def test_aliases_are_written_out_inside_opaque_text():
    source = "#m = affine_map<(d0) -> (d0)>\n!t = i7\nmodule attributes {x.a = #x.y<#m, !t>} {}"
    kept = text.parse(source).root.form.attributes["x.a"]
    assert kept is ir.OpaqueAttr("#x.y<affine_map<(d0) -> (d0)>, i7>")
