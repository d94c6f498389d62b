"""The library calls that JAX emits for the CPU."""

import functools

import numpy as np
import pytest

import portable
from portable.opset.library_calls import LIBRARY_CALLS
from tests.interpreter import xla
from tests.interpreter.support import one_op, refusal, run, type_of

jax, linalg = xla.jax, xla.jax.lax.linalg
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def draw(dtype, *shape):
    real, imaginary = np.random.default_rng(shape).standard_normal((2, *shape))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def factorizations(a, tall):
    """Eigenvectors and singular vectors are unique only in magnitude."""
    wide, solve = tall.mT, linalg.triangular_solve
    w, vl, vr = linalg.eig(a)
    order = jax.numpy.argsort(w.real + w.imag / 8)[:, None]
    up_to_sign = [
        linalg.svd(tall, full_matrices=True)[1:],
        linalg.svd(wide, full_matrices=False, algorithm=linalg.SvdAlgorithm.QR),
        linalg.svd(a, compute_uv=False),
        linalg.eigh(a, lower=False, symmetrize_input=False),
        [jax.numpy.take_along_axis(x, order, -1) for x in (w[:, None], vl, vr)],
    ]
    return jax.tree.map(abs, up_to_sign), [
        linalg.cholesky(a @ a.mT.conj()),
        linalg.cholesky(a.at[1].set(np.eye(4, dtype=a.dtype))),
        solve(a, tall, left_side=True, lower=True, transpose_a=True, conjugate_a=True),
        solve(a, wide, unit_diagonal=True),
        [linalg.lu(x) for x in (tall, wide, a * 0 + 1)],
        linalg.qr(tall),
        linalg.qr(wide, pivoting=True),
        linalg.ormqr(tall, a[:, 0, :3], wide, left=False, transpose=True),
        linalg.hessenberg(a),
        [linalg.tridiagonal(a, lower=lower) for lower in (True, False)],
        linalg.tridiagonal_solve(a[:, 0], a[:, 1], a[:, 2], tall),
        linalg.tridiagonal_solve(a[:, 0], a[:, 1], a[:, 2], tall, perturb_singular=True),
        linalg.tridiagonal_solve(*[a[:, 0] * 0] * 3, tall),
        linalg.eigh(a.at[0, 1, 0].set(np.nan))[1],
        linalg.svd(a.at[0, 1, 0].set(np.nan), compute_uv=False),
    ]


def assert_as_jax(function, *arguments, shapes=None):
    with jax.enable_x64(True):
        lowered = jax.jit(function).lower(*arguments)
        compiled = lowered.compile({"xla_backend_optimization_level": 0})
        expected, module = jax.tree.leaves(compiled(*arguments)), lowered.as_text()
        if shapes:
            specs = jax.export.symbolic_args_specs(arguments, shapes)
            module = jax.export.export(jax.jit(function))(*specs).mlir_module()
    tolerance = 1e4 * np.finfo(arguments[0].dtype).eps
    for got, wanted in zip(portable.interpret(module, arguments), expected, strict=True):
        np.testing.assert_allclose(got, np.asarray(wanted), tolerance, tolerance, strict=True)


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_factorizations_agree_with_jax(dtype):
    assert_as_jax(factorizations, draw(dtype, 2, 4, 4), draw(dtype, 2, 4, 3))


def test_symbolic_shapes_and_top_k():
    def function(a):
        best = jax.lax.approx_max_k(a, 2), jax.lax.approx_min_k(a, a.shape[0], 0)
        return linalg.qr(a), linalg.svd(a, compute_uv=False), best

    assert_as_jax(function, draw("float64", 3, 4, 4), shapes="b, n + 2, n + 2")


def call(target, operands, results, attributes=""):
    names = ", ".join(f"%{name}" for name in "abcdefgh"[: len(operands)])
    op = f"stablehlo.custom_call @{target}({names}) {{{attributes}}}"
    return one_op(op, [str(type_of(x)) for x in operands], [f"tensor<{r}>" for r in results])


def column_major(target, operands, results, config=""):
    """For calls without a batch."""

    def layouts(ranks):
        return ", ".join(f"dense<{[*range(n)] or ''}> : tensor<{n}xindex>" for n in ranks)

    ranks = [result.replace("complex", "").count("x") for result in results]
    attributes = f"""operand_layouts = [{layouts(x.ndim for x in operands)}],
      result_layouts = [{layouts(ranks)}], mhlo.backend_config = {{{config}}}"""
    return call(target, operands, results, attributes)


def scalars(*values):
    return list(map(np.int32, values))


SQUARE, M = np.float64([[4, 9], [2, 5]]), "2x2xf64"


def test_the_older_form_has_options_and_sizes_as_operands():
    for lower, factor, info in (1, [[2, 9], [1, 2]], 0), (0, [[2, 4.5], [2, 0]], 2):
        operands = [*scalars(lower, 1, 2), SQUARE]
        results = run(column_major("lapack_dpotrf", operands, [M, "i32"]), *operands)
        np.testing.assert_equal(results, [factor, info])
    operands = [*scalars(0, 1, 1, 2, 2, 7), np.diag([-2.0, 3])]
    results = [M, "2xf64", M, M, "i32", "16xi32", "7xf64"]
    _, s, u, vt, info, *_ = run(column_major("lapack_dgesdd", operands, results), *operands)
    assert (s.tolist(), (u * s @ vt).tolist(), info) == ([3, 2], [[-2, 0], [0, 3]], 0)


def test_a_routine_reads_memory_whatever_the_layout():
    source = call("lapack_dpotrf_ffi", [SQUARE], [M, "i32"], "mhlo.backend_config = {uplo = 85}")
    assert run(source, SQUARE)[0].tolist() == [[2, 9], [1, 2]]


@pytest.mark.parametrize(
    ("target", "operands", "results"),
    [
        ("Qr", [draw("float64", 2, 4, 3)], ["2x4x3xf64", "2x3xf64"]),
        ("Qr", [draw("complex128", 2, 3)], ["2x3xcomplex<f64>", "2xcomplex<f64>"]),
        (
            "ProductOfElementaryHouseholderReflectors",
            [draw("float64", 2, 4, 3), draw("float64", 2, 2)],
            ["2x4x3xf64"],
        ),
        ("TopK", [np.float32([[1, np.nan, 3, 3], [-0.0, 0, -1, np.inf]])], ["2x3xf32", "2x3xi32"]),
    ],
)
def test_xlas_own_calls_agree_with_xla(target, operands, results):
    source = call(target, operands, results)
    for got, wanted in zip(run(source, *operands), xla.run(source, operands), strict=True):
        np.testing.assert_allclose(got, wanted, atol=1e-12, strict=True)


def test_an_allocated_buffer_holds_zeros():
    assert run(call("AllocateBuffer", [], ["2xi8"]))[0].tolist() == [0, 0]


def test_results_may_be_one_tuple():
    source = """func.func @main(%x: tensor<3xf32>) -> tuple<tensor<2xf32>, tensor<2xi32>> {
      %r = stablehlo.custom_call @TopK(%x) : (tensor<3xf32>) -> tuple<tensor<2xf32>, tensor<2xi32>>
      return %r : tuple<tensor<2xf32>, tensor<2xi32>>
    }"""
    assert [x.tolist() for x in run(source, [1, 3, 2])] == [[3, 2], [1, 2]]


@pytest.mark.parametrize(
    ("operands", "reason"),
    [
        ([*scalars(1, 1, 3), SQUARE], "n is 3, but the size is 2"),
        ([*scalars(2, 1, 2), SQUARE], "uplo is 2"),
        ([*scalars(1, 1, 2), SQUARE[:1]], "must be square"),
        ([*scalars(1, 1, 2), np.float32(SQUARE)], "element type"),
        ([SQUARE], "takes (uplo, batch, n, a)"),
    ],
)
def test_a_call_that_a_runtime_would_misread_is_refused(operands, reason):
    source = column_major("lapack_dpotrf", operands, [M, "i32"])
    assert reason in refusal("run-failed", source, *operands)


JORDAN = np.eye(5, k=1) + 2 * np.eye(5)
TURNED = np.linalg.qr(draw("float64", 5, 5))[0]


@pytest.mark.parametrize(
    "a",
    [draw("float64", 5, 5), draw("complex128", 5, 5), JORDAN.T, TURNED @ JORDAN @ TURNED.T, TURNED],
)
def test_a_schur_form_is_triangular_and_similar(a):
    is_real = a.dtype == float
    target = "lapack_dgees_ffi" if is_real else "lapack_zgees_ffi"
    matrix, w = ("5x5xf64", "5xf64") if is_real else ("5x5xcomplex<f64>", "5xcomplex<f64>")
    types = [matrix, matrix, *[w] * (len(LIBRARY_CALLS[target].results) - 4), "i32", "i32"]
    t, vs, w, *_ = run(column_major(target, [a], types, "mode = 86, sort = 78"), a)
    close = functools.partial(np.testing.assert_allclose, atol=1e-10)
    close(vs @ t @ vs.T.conj(), a)
    close(vs @ vs.T.conj(), np.eye(5))
    close(t.diagonal(), w)
    assert not np.tril(t, -2 if is_real else -1).any()
    for j in np.flatnonzero(t.diagonal(-1)):
        assert t[j, j] == t[j + 1, j + 1] and t[j, j + 1] * t[j + 1, j] < 0


def test_gamma_functions():
    special = pytest.importorskip("scipy.special")
    x = np.float64([0, -0.0, -1, -2.5, -1e-9, 1e-300, 0.5, 1, 7.25, 1e9, 1e308, np.inf, np.nan])
    for name, expected in ("lgamma", special.gammaln(x)), ("digamma", special.digamma(x)):
        (result,) = run(call(f"cpu_{name}_ffi", [x], ["13xf64"]), x)
        np.testing.assert_allclose(result, expected, rtol=1e-14)


# Of rank 2 and f32, from complex to real along axis 1, as JAX 0.4.13 describes it.
DESCRIPTOR = "100000000c0010000800000007000c000c0000000000000102000000040000000100000001000000"


def test_a_fourier_transform_from_2023():
    descriptor = np.frombuffer(bytes.fromhex(DESCRIPTOR), np.uint8)
    x, unused = draw("complex64", 2, 3), np.int32([0, 0])
    operands = [descriptor, x, unused, unused, unused, np.float64([1 / 5])]
    (result,) = run(call("dynamic_ducc_fft", operands, ["2x5xf32"]), *operands)
    np.testing.assert_allclose(result, np.fft.irfft(x, 5), atol=1e-6)
    operands[0] = descriptor[:9]
    source = call("dynamic_ducc_fft", operands, ["2x5xf32"])
    assert "descriptor is damaged" in refusal("run-failed", source, *operands)


def test_a_fourier_transform_with_its_scale_in_the_descriptor():
    builder = pytest.importorskip("flatbuffers").Builder()
    axes = builder.CreateNumpyVector(np.uint32([0, 1]))
    builder.StartObject(8)  # The defaults say f32, complex to complex, and backward.
    builder.PrependUOffsetTRelativeSlot(5, axes, 0)
    builder.PrependFloat64Slot(7, 1 / 6, 0)
    builder.Finish(builder.EndObject())
    operands = [np.frombuffer(builder.Output(), np.uint8), draw("complex64", 2, 3)]
    (result,) = run(call("ducc_fft", operands, ["2x3xcomplex<f32>"]), *operands)
    np.testing.assert_allclose(result, np.fft.ifft2(operands[1]), atol=1e-6)
