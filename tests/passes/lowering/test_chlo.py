"""Each CHLO op, legalized and interpreted, against NumPy and SciPy."""

import functools

import ml_dtypes
import numpy as np
import pytest

import portable
from portable import opset
from portable.passes import chlo
from tests.passes.lowering.support import (
    assert_same,
    one_op,
    op_names,
    program,
    refusal,
    sample,
    samples,
    type_of,
    unfired,
)

special = pytest.importorskip("scipy.special")
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

PASS = "chlo-legalize-to-stablehlo"
EDGES = [0.0, -0.0, 1.0, -1.0, np.inf, -np.inf, np.nan]
UNIT = [*np.linspace(-0.99, 0.99, 23), 1e-20, -1e-7, 1 - 1e-6, 1 - 1e-12, 2, *EDGES]
LINE = [*np.linspace(-9.3, 9.4, 41), 1e-20, -1e-7, 26.1, -89.0, 1e30, -3e38, *EDGES]
POSITIVE = [1e-5, 0.3, 0.7, 3.5, 12.0, 1e4, 1e30]

REAL = {
    "acos": (np.arccos, UNIT),
    "acosh": (np.arccosh, [*LINE, 1.0001, 3e38]),
    "asin": (np.arcsin, UNIT),
    "asinh": (np.arcsinh, LINE),
    "atan": (np.arctan, LINE),
    "atanh": (np.arctanh, UNIT),
    "bessel_i1e": (special.i1e, LINE),
    "conj": (np.conj, LINE),
    "cosh": (np.cosh, LINE),
    "digamma": (special.digamma, [*POSITIVE, -0.3, -2.25, -7.0, np.nan]),
    "erf": (special.erf, LINE),
    "erf_inv": (special.erfinv, UNIT),
    "erfc": (special.erfc, LINE),
    "lgamma": (special.gammaln, [*POSITIVE, -0.3, -2.25, -7.0, 0, np.inf, np.nan]),
    "sinh": (np.sinh, LINE),
    "square": (np.square, LINE),
    "tan": (np.tan, LINE),
}
COMPLEX = (
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atanh",
    "conj",
    "cosh",
    "sinh",
    "square",
    "tan",
)
BROADCASTING = {
    "f32": "add atan2 divide maximum minimum multiply power remainder subtract",
    "i32": "and or xor shift_left shift_right_arithmetic shift_right_logical",
}


def run(module, *arguments):
    legal = portable.run_passes(module, PASS)
    assert {name.partition(".")[0] for name in op_names(legal)} <= {"builtin", "func", "stablehlo"}
    return portable.interpret(legal, arguments)


def apply(name, *arguments, result=None, dynamic=False):
    types = [type_of(argument, dynamic) for argument in arguments]
    return run(one_op(f"chlo.{name}", *types, results=result or types[0]), *arguments)[0]


def assert_close(actual, expected, units):
    """Within this many epsilons of the type, relatively."""
    info = ml_dtypes.finfo(actual.dtype)
    pair = [value.astype(actual.dtype).astype(np.complex128) for value in (actual, expected)]
    np.testing.assert_allclose(*pair, rtol=units * float(info.eps), atol=float(info.tiny))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", REAL)
def test_real_functions(name, dtype):
    reference, points = REAL[name]
    x = np.array(points, dtype)
    if name == "erf_inv":  # Next to the poles, 1 - x * x has few digits left.
        x = x[~((abs(x) > 0.999) & (abs(x) < 1))]
    assert_close(apply(name, x), reference(x.astype(np.float64)), 64)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_erf_inv_near_its_poles(dtype):
    x = np.array([1 - 2.0**-bits for bits in (9, 12, 20, 23)], dtype)
    x = np.append(x, 1 - np.finfo(dtype).eps)
    assert_close(apply("erf_inv", x), special.erfinv(x.astype(np.float64)), 64)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn])
@pytest.mark.parametrize("name", ["acos", "asinh", "bessel_i1e", "erf", "lgamma", "sinh"])
def test_narrow_floats(name, dtype):
    x = np.array([0.125, 0.5, 0.75], dtype)
    assert_close(apply(name, x, dynamic=True), REAL[name][0](x.astype(np.float64)), 2)


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
@pytest.mark.parametrize("name", COMPLEX)
def test_complex_functions(name, dtype):
    sizes = [1e-25, 1e-4, 0.4, 0.99, 1.3, 5]
    if name.startswith("a"):
        sizes += [1e10, 1e20, np.finfo(dtype).max / 4]
    axis = np.array([*sizes, *np.negative(sizes)])
    z = (axis[:, None] + 1j * axis).astype(dtype)
    assert_close(apply(name, z), REAL[name][0](z.astype(np.complex128)), 16)


def test_arcsine_kernel():
    z = sample("tensor<9xcomplex<f64>>")
    kernel, expected = apply("_asin_acos_kernel", z), np.arcsin(z)
    assert_close(np.arctan2(z.real, kernel.real), expected.real, 8)
    assert_close(kernel.imag, abs(expected.imag), 8)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("prefix", ["", "broadcast_"])
def test_zeta_and_polygamma(prefix, dtype):
    n, x = (v.astype(dtype) for v in np.meshgrid([0, 1, 2, 5], [0.25, 1, 7.5, 300]))
    assert_close(apply(f"{prefix}polygamma", n, x), special.polygamma(n.astype(int), x), 64)
    assert_close(apply(f"{prefix}zeta", n + 1.5, x), special.zeta(n + np.float64(1.5), x), 64)


def test_zeta_and_polygamma_outside_their_domains():
    x, q = np.array([[1, 0.5, 2, 3, 2.5], [2, 2, -1, -1, -0.5]])
    np.testing.assert_equal(apply("zeta", x, q), [np.inf, np.nan, np.inf, np.nan, np.nan])
    assert np.isnan(apply("polygamma", np.array([-1, 1.5]), np.ones(2))).all()


@pytest.mark.parametrize("dtype", [np.float32, ml_dtypes.float8_e4m3fn, ml_dtypes.float4_e2m1fn])
@pytest.mark.parametrize("name", ["is_inf", "is_pos_inf", "is_neg_inf"])
def test_infinities(name, dtype):
    x = np.array(EDGES).astype(dtype)
    expected = getattr(np, name.replace("_", ""))(x.astype(np.float64))
    assert_same([apply(name, x, result="tensor<7xi1>")], [expected])


@pytest.mark.parametrize("dtype", [np.float16, np.float64, ml_dtypes.bfloat16])
@pytest.mark.parametrize("name", ["next_after", "broadcast_next_after"])
def test_next_after(name, dtype):
    tiny = float(ml_dtypes.finfo(dtype).smallest_subnormal)
    x, y = (v.astype(dtype) for v in np.meshgrid(*[[*EDGES[1:], tiny, -tiny]] * 2))
    expected = np.nextafter(x, y).astype(np.float64)
    np.testing.assert_equal(apply(name, x, y).astype(np.float64), expected)


def test_next_after_never_lands_on_the_nan_that_replaces_negative_zero():
    dtype = ml_dtypes.float8_e4m3fnuz
    x, y = np.array([[-(2.0**-10)], [1]]).astype(dtype)
    assert_same([apply("next_after", x, y)], [np.zeros(1, dtype)])


@pytest.mark.parametrize("element", ["i4", "i8", "ui8", "i32", "ui32", "i64", "ui64"])
def test_mulhi(element):
    x, y = samples(*[f"tensor<200x{element}>"] * 2)
    width = int(element.lstrip("ui"))
    expected = [int(left) * int(right) >> width for left, right in zip(x, y)]
    assert list(map(int, apply("mulhi", x, y))) == expected


@pytest.mark.parametrize(
    ("element", "name"), [(e, n) for e, names in BROADCASTING.items() for n in names.split()]
)
def test_broadcasting_ops_equal_the_plain_ones(element, name):
    *types, result = (f"tensor<{shape}x{element}>" for shape in ("2x1", "3", "2x3"))
    arguments = [abs(value) % 7 for value in samples(*types)]
    plain = one_op(f"stablehlo.{name}", result, result, results=result)
    actual = run(one_op(f"chlo.broadcast_{name}", *types, results=result), *arguments)
    assert_same(actual, portable.interpret(plain, np.broadcast_arrays(*arguments)))


@pytest.mark.parametrize("dynamic", [False, True])
@pytest.mark.parametrize(
    "shapes", [((), ()), ((1, 3), ()), ((1,), (0,)), ((0, 1), (1,)), ((1, 1, 2), (3, 1))]
)
def test_broadcasting_shapes(shapes, dynamic):
    x, y = (np.random.default_rng(len(shape)).normal(size=shape) for shape in shapes)
    x, y, expected = np.asarray(x), np.asarray(y), np.asarray(x - y)
    result = type_of(expected, dynamic)
    assert_same([apply("broadcast_subtract", x, y, result=result, dynamic=dynamic)], [expected])


def test_compare_select_and_complex():
    body = """
    %p = chlo.broadcast_compare %a, %b {comparison_direction = #chlo<comparison_direction LT>,
      compare_type = #chlo<comparison_type FLOAT>}
      : (tensor<?x1xf32>, tensor<3xf32>) -> tensor<?x3xi1>
    %s = chlo.broadcast_select %p, %a, %b : (tensor<?x3xi1>, tensor<?x1xf32>, tensor<3xf32>)
      -> tensor<?x3xf32>
    %r = chlo.broadcast_complex %s, %b
      : (tensor<?x3xf32>, tensor<3xf32>) -> tensor<?x3xcomplex<f32>>
    """
    types = "tensor<?x1xf32>", "tensor<3xf32>"
    x, y = samples(*types, size=2)
    module = program(body, *types, results="tensor<?x3xcomplex<f32>>")
    assert_same(run(module, x, y), [(np.minimum(x, y) + 1j * y).astype(np.complex64)])


def test_bounds_survive():
    bounded = "tensor<?x2xf32, #stablehlo.bounds<4, ?>>"
    module = one_op("chlo.broadcast_add", bounded, "tensor<2xf32>", results=bounded)
    x, y = samples(bounded, "tensor<2xf32>")
    assert_same(run(module, x, y), [x + y])
    assert "stablehlo.dynamic_broadcast_in_dim" not in op_names(portable.run_passes(module, PASS))


@pytest.mark.parametrize(
    ("element", "value", "expected"),
    [
        ("f32", "2.5 : f32", np.float32(2.5)),
        ("ui8", "200 : ui8", np.uint8(200)),
        ("complex<f32>", "#complex.number<:f32 1.0, -2.0> : complex<f32>", np.complex64(1 - 2j)),
    ],
)
@pytest.mark.parametrize("shape", ["3", "?"])
def test_constant_like(shape, element, value, expected):
    like, result = f"tensor<{shape}xi1>", f"tensor<{shape}x{element}>"
    module = one_op("chlo.constant_like", like, results=result, attributes=f"value = {value}")
    assert_same(run(module, sample(like)), [np.full(3, expected)])


def test_constant():
    module = program("%r = chlo.constant dense<[1, 2]> : tensor<2xi8>", results="tensor<2xi8>")
    assert_same(run(module), [np.array([1, 2], np.int8)])


@pytest.mark.parametrize(("shape", "rows"), [("1x6", "1"), ("0x6", "0"), ("?x?", "?")])
def test_top_k_is_stable_and_puts_nan_first(shape, rows):
    x = np.array([[1, 3, np.nan, 3, -0.0, 0.0]] * (rows != "0"), np.float32).reshape(-1, 6)
    results = f"tensor<{rows}x5xf32>, tensor<{rows}x5xi32>"
    module = one_op("chlo.top_k", f"tensor<{shape}xf32>", results=results, attributes="k = 5")
    order = np.array([2, 1, 3, 0, 5], np.int32)
    assert_same(run(module, x), [x[:, order], np.tile(order, (len(x), 1))])


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize(("rows", "length"), [("2", "4"), ("1", "0"), ("?", "?")])
def test_scan(rows, length, reverse):
    whole, row = f"tensor<{rows}x{length}xi32>", f"tensor<{rows}xi32>"
    body = f"""
    %r:2 = chlo.scan(%a) inits(%b) dimension=1 attributes {{is_reverse = {str(reverse).lower()}}} {{
    ^bb0(%x: {row}, %carry: {row}):
      %sum = stablehlo.add %x, %carry : {row}
      stablehlo.return %sum, %sum : {row}, {row}
    }} : ({whole}, {row}) -> ({whole}, {row})"""
    x, first = samples(whole, row)
    step = -1 if reverse else 1
    sums = x[:, ::step].cumsum(1, np.int32)[:, ::step] + first[:, None]
    module = program(body, whole, row, results=f"{whole}, {row}")
    assert_same(run(module, x, first), [sums, first + x.sum(1, np.int32)])


@pytest.mark.parametrize("dynamic", [False, True])
@pytest.mark.parametrize("sizes", [[2, 0, 1], [[1, 1, 2], [0, 3, 0]], []])
@pytest.mark.parametrize("ragged", ["free", "contracting", "batch"])
def test_ragged_dot(ragged, sizes, dynamic):
    sizes = np.array(sizes, np.int32)[(0,) * (ragged == "batch" and np.ndim(sizes) == 2)]
    count = sizes.shape[-1]
    ends = np.broadcast_to(sizes.cumsum(-1), (2, count))[..., None]
    inside = (np.arange(4) < ends) & (np.arange(4) >= ends - sizes[..., None])
    lhs, rhs = samples("tensor<2x4x4xf64>", "tensor<2x4x5xf64>")
    numbers = "lhs_ragged_dimensions = [0], rhs_contracting_dimensions = [1]"
    expected = lhs @ rhs
    if ragged == "free":
        rhs = sample(f"tensor<2x{count}x4x5xf64>")
        numbers = "lhs_ragged_dimensions = [1], rhs_contracting_dimensions = [2], "
        numbers += "rhs_group_dimensions = [1]"
        expected = np.einsum("bgm,bmk,bgkn->bmn", inside, lhs, rhs)
    elif ragged == "contracting":
        numbers = numbers.replace("[0]", "[2]")
        expected = np.einsum("bgk,bmk,bkn->gbmn", inside, lhs, rhs)
    attributes = f"""ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_batching_dimensions = [0],
        rhs_batching_dimensions = [0], lhs_contracting_dimensions = [2], {numbers}>,
        precision_config = [#chlo<precision HIGH>, #chlo<precision DEFAULT>]"""
    types = [type_of(value, dynamic) for value in (lhs, rhs, sizes, expected)]
    module = one_op("chlo.ragged_dot", *types[:3], results=types[3], attributes=attributes)
    assert_same(run(module, lhs, rhs, sizes), [expected], 1e-12)


@pytest.mark.parametrize(
    ("name", "types", "attributes", "reason"),
    [
        ("erf", ["*xf32"], "", "only ranked tensors"),
        ("bessel_i1e", ["2xcomplex<f32>"], "", "no StableHLO equivalent"),
        ("next_after", ["f6E2M3FN"] * 2, "", "layout of f6E2M3FN"),
        ("broadcast_add", ["2xf32", "3xf32"], "", "2 and 3 do not broadcast"),
        ("broadcast_add", ["2x2xf32", "2xf32"], "broadcast_dimensions = array<i64: 0>", "NumPy"),
    ],
)
def test_refusals(name, types, attributes, reason):
    types = [f"tensor<{type}>" for type in types]
    module = one_op(f"chlo.{name}", *types, results=types[0], attributes=attributes)
    assert f"chlo.{name}: " in (message := refusal(module, PASS)) and reason in message


def test_locations_pass_to_the_replacing_ops():
    body = '%r = chlo.erf %a : tensor<?xf16> -> tensor<?xf16> loc("gelu")'
    legal = portable.run_passes(program(body, "tensor<?xf16>", results="tensor<?xf16>"), PASS)
    lines = [
        line for line in legal.to_text(debug_info=True).splitlines() if " = stablehlo." in line
    ]
    assert len(lines) > 20 and len({line.rpartition(" loc(")[2] for line in lines}) == 1


def test_every_op_has_a_rule_and_every_rule_fires(monkeypatch):
    opset.lookup("chlo.erf")
    assert set(chlo.RULES.by_name) == {name for name in opset.OPS if name.startswith("chlo.")}
    tests = [
        *[functools.partial(test_real_functions, name, np.float32) for name in REAL],
        *[functools.partial(test_complex_functions, name, np.complex64) for name in COMPLEX],
        *[
            functools.partial(test_infinities, f"is_{s}inf", np.float32)
            for s in ("", "pos_", "neg_")
        ],
        functools.partial(test_zeta_and_polygamma, "broadcast_", np.float32),
        functools.partial(test_next_after, "next_after", np.float64),
        functools.partial(test_mulhi, "i8"),
        functools.partial(test_constant_like, "3", "i1", "true", True),
        functools.partial(test_top_k_is_stable_and_puts_nan_first, "1x6", "1"),
        functools.partial(test_scan, "2", "4", False),
        functools.partial(test_ragged_dot, "free", [4], False),
        test_arcsine_kernel,
        test_constant,
    ]
    assert not unfired(monkeypatch, [chlo.RULES], lambda: [test() for test in tests])
