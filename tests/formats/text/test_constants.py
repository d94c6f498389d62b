"""The rarer spellings of constants and of MLIR's other builtin attributes."""

from decimal import Decimal

import numpy as np
import pytest

import portable
from portable.formats import text
from tests.formats.text.support import function, refusal, reprint

T = "tensor<4xf32>"


def value(constant):
    module = text.parse(function(f"%c = stablehlo.constant {constant}", "")).root
    return module.regions[0].ops[0].regions[0].ops[0].form.attributes["value"]


@pytest.mark.parametrize(("type", "dtype"), [("f16", np.float16), ("f32", np.float32)])
def test_a_decimal_next_to_a_tie_is_rounded_once(type, dtype):
    info = np.finfo(dtype)
    for low in map(dtype, (0, info.smallest_subnormal, 1, 1 + info.eps, 1000.5)):
        high = np.nextafter(low, dtype(np.inf))
        tie = (float(low) + float(high)) / 2
        exact = Decimal(tie)
        literals = [f"{near:.150e}" for near in (exact.next_minus(), exact, exact.next_plus())]
        expected = np.array([low, dtype(tie), high]).tobytes()
        assert value(f"dense<[{', '.join(literals)}]> : tensor<3x{type}>").data == expected


@pytest.mark.parametrize(
    ("spelled", "usual"),
    [
        ("7.038531e-26 : f32", "7.03853069E-26 : f32"),
        ("dense<65519.999999999999999999> : tensor<f16>", "dense<6.550400e+04> : tensor<f16>"),
        ("dense<3.4028235677973366e38> : tensor<f32>", "dense<3.40282347E+38> : tensor<f32>"),
        ("dense<tensor<2x1xi8> : [[1 : i8], [2 : i8]]>", "dense<[[1], [2]]> : tensor<2x1xi8>"),
        ("dense<tensor<2xi1> : true>", "dense<true> : tensor<2xi1>"),
        ("dense<tensor<complex<i8>> : [1 : i8, 1 : i8]>", "dense<(1,1)> : tensor<complex<i8>>"),
        ("dense<...> : tensor<2xi8>", "dense_resource<__elided__> : tensor<2xi8>"),
        (
            'opaque<"elided_large_const", "0xDEADBEEF"> : tensor<2xi8>',
            "dense_resource<__elided__> : tensor<2xi8>",
        ),
        ("affine_map <(d0) // >\n-> (d0)>", "affine_map<(d0) -> (d0)>"),
        ("affine_set <(d0) : (d0 < = 0)>", "affine_set<(d0) : (d0 < = 0)>"),
        ("distinct [1] <unit>", "distinct[1] <unit>"),
        ("tensor<2 // rows\n x f32>", "tensor<2xf32>"),
        ("!stablehlo<token>", "!stablehlo.token"),
        *[(same, same) for same in ("token", "0 : i0", "array<f80: 1.0>", "memref<memref<i8>>")],
    ],
)
def test_spellings(spelled, usual):
    assert text.print_attribute(text.parse_attribute(spelled)) == usual


@pytest.mark.parametrize(
    ("sparse", "dense"),
    [
        ("sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi8>", "[[0, 5], [6, 0]]"),
        ("sparse<[[0, 1], [1, 0]], 5> : tensor<2x2xi8>", "[[0, 5], [5, 0]]"),
        ("sparse<1, 5> : tensor<2x2xi8>", "[[0, 0], [0, 5]]"),
        ('sparse<[0, 2, 0], "0x010203"> : tensor<3xi8>', "[1, 0, 2]"),
        ("sparse<[[1]], [(1.0, 2.0)]> : tensor<2xcomplex<f32>>", "[(0.0, 0.0), (1.0, 2.0)]"),
        ("sparse<> : tensor<10000000000xi8>", "0"),
    ],
)
def test_a_sparse_constant_is_dense(sparse, dense):
    type = sparse.rpartition(" : ")[2]
    assert value(sparse) is value(f"dense<{dense}> : {type}")
    generic = function(f'%c = "stablehlo.constant"() {{value = {sparse}}} : () -> {type}')
    assert "sparse" not in reprint(generic)


@pytest.mark.parametrize(
    ("sparse", "code"),
    [
        ("sparse<[[4]], [1]> : tensor<4xi8>", "invalid-attribute"),
        ("sparse<[[0, 0]], [1]> : tensor<4xi8>", "invalid-attribute"),
        ("sparse<[[0]], [1, 2]> : tensor<4xi8>", "invalid-attribute"),
        ("sparse<[[0]], [1]> : tensor<100000000000xi8>", "limit"),
    ],
)
def test_a_bad_sparse_constant(sparse, code):
    error = refusal(sparse, value)
    assert (error.code, error.where) == (code, "-:2:25")


ELIDED = f"""func.func @main() -> {T} {{
  %a = stablehlo.constant dense_resource<__elided__> : {T}
  %b = stablehlo.constant dense_resource<__elided__> : {T}
  %d = stablehlo.subtract %a, %b : {T}
  %r = stablehlo.tan %d : {T}
  return %r : {T}
}}"""


def test_a_program_with_elided_weights_can_be_examined(tmp_path):
    source = ELIDED.encode()
    assert portable.inspect(source).required_version == "1.4.0"
    assert portable.check([source], "1.4.0").ok and not portable.check([source], "1.3.0").ok
    found = portable.diff(source, source)
    assert not found.same and "elided" in found.doubts[0]
    assert not portable.diff(
        source, source.replace(b"dense_resource<__elided__>", b"dense<1.0>")
    ).same
    with pytest.warns(portable.PortableWarning):
        portable.convert(source, tmp_path / "old.mlir", "1.0.0", expand=True)
    assert (tmp_path / "old.mlir").read_text().count("__elided__") == 2


@pytest.mark.parametrize(
    "name",
    [
        *("canonicalize", "cse", "stablehlo-aggressive-folder", "stablehlo-refine-shapes"),
        *("stablehlo-aggressive-simplification", "stablehlo-legalize-to-vhlo"),
    ],
)
def test_no_pass_takes_two_elided_weights_for_one(name):
    assert portable.run_passes(ELIDED, name).to_text().count("__elided__") == 2


def test_elided_weights_are_never_run_or_written():
    nested = f"module attributes {{x.y = [dense_resource<gone> : {T}]}} {{}}"
    jobs = [lambda: portable.interpret(ELIDED)] + [
        lambda s=source, f=format: portable.serialize_portable_artifact(s, "current", format=f)
        for source in (ELIDED, nested)
        for format in ("flatbuffer", "bytecode")
    ]
    for job in jobs:
        with pytest.raises(portable.PortableError, match="elided-constant"):
            job()


def test_the_refusal_of_si32_says_what_to_write():
    source = function("%y = stablehlo.abs %x : tensor<si32>", "%x: tensor<si32>")
    assert "write i32" in refusal(source).hint
    with pytest.raises(portable.PortableError, match="Write i32"):
        portable.serialize_portable_artifact(function("", "%x: tensor<si32>"), "current")
