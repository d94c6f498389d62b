"""Each routine, as XLA runs its replacement, against SciPy and against what defines it."""

import functools

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.passes.linalg.support import (
    compiled,
    draw,
    exported,
    jax,
    nothing,
    rewritten,
    targets,
    xla_only,
)

scipy_linalg = pytest.importorskip("scipy.linalg")
linalg = jax.lax.linalg
seeded = settings(max_examples=8, derandomize=True, deadline=None, phases=[Phase.generate])
seeds = st.integers(0, 2**16)
scales = st.sampled_from([1, 1e-25, 1e25])
KINDS = {
    "dense": lambda a: a,
    "zero": lambda a: a * 0,
    "triangular": np.triu,
    "reversed": lambda a: np.eye(*a.shape, dtype=a.dtype)[::-1],
    "graded": lambda a: a * np.logspace(0, -6, a.shape[1], dtype="f4"),
}
OF_LOW_RANK = {"ones": np.ones_like, "rank two": lambda a: a[:, :2] @ a[:2]}
kinds = st.sampled_from(list(KINDS.values()))
any_kinds = st.sampled_from([*KINDS.values(), *OF_LOW_RANK.values()])


@functools.cache
def replacement(function, dtype, *shapes, platform="cpu", has=nothing):
    module = exported(function, *[np.zeros(shape, dtype) for shape in shapes], platform=platform)
    module = rewritten(module, has)
    assert all(map(has, targets(module))) and "stablehlo.triangular_solve" not in module.to_text()
    return compiled(module)


def replaced(function, *arguments, **how):
    return replacement(function, arguments[0].dtype, *[x.shape for x in arguments], **how)(
        *arguments
    )


def assert_close(found, wanted, scale=1):
    tolerance = 200 * np.finfo(found.dtype).eps
    np.testing.assert_allclose(found / scale, wanted / scale, tolerance, tolerance)


def assert_orthonormal(columns):
    assert_close(columns.conj().T @ columns, np.eye(columns.shape[1]))


def cholesky(a):
    return linalg.cholesky(a, symmetrize_input=False)


@pytest.mark.parametrize("dtype, n", [("float32", 4), ("complex128", 35)])
@seeded
@given(seeds, scales)
def test_cholesky(dtype, n, seed, scale):
    root = draw(dtype, n, 2 * n, seed=seed)
    a = (root @ root.conj().T / n + np.eye(n, dtype=dtype)) * scale
    (factor,) = replaced(cholesky, np.tril(a) + np.triu(a.T, 1) * 9)
    assert_close(factor, scipy_linalg.cholesky(a, lower=True), scale**0.5)


def test_cholesky_of_an_indefinite_matrix_is_nan_and_a_nan_spares_the_rows_above():
    for last in (0, -1):
        assert np.isnan(replaced(cholesky, np.diag(np.float32([1, 1, 1, last])))[0][0, 0])
    a = np.eye(4, dtype="f4") * 4
    a[3, 1] = np.nan
    np.testing.assert_equal(replaced(cholesky, a)[0], [*np.eye(3, 4) * 2, [0, *[np.nan] * 3]])


def solve_lower(a, b):
    return linalg.triangular_solve(a, b, left_side=True, lower=True)


def solve_from_the_right(a, b):
    return linalg.triangular_solve(
        a, b, lower=True, transpose_a=True, conjugate_a=True, unit_diagonal=True
    )


@pytest.mark.parametrize("platform", ["cpu", "tpu"])
@seeded
@given(seeds)
def test_triangular_solve(platform, seed):
    a, b = draw("complex64", 5, 5, seed=seed) / 2, draw("complex64", 2, 5, seed=seed)
    (x,) = replaced(solve_from_the_right, a, b, platform=platform)
    assert_close(x @ (np.tril(a, -1) + np.eye(5, dtype="f4")).conj().T, b)


@seeded
@given(seeds)
def test_substitution_is_exact_where_the_inverse_is_huge_and_keeps_a_nan_to_later_rows(seed):
    random = np.random.default_rng(seed)
    a = np.float32(np.tril(random.integers(-9, 10, (40, 40)), -1) + np.eye(40))
    x = np.float32(random.integers(-9, 10, (40, 2)))
    b = a @ x
    b[35, 1] = x[35:, 1] = np.nan
    np.testing.assert_equal(replaced(solve_lower, a, b)[0], x)


@pytest.mark.parametrize(
    "dtype, shape, platform", [("complex64", (3, 5), "cuda"), ("float64", (40, 35), "tpu")]
)
@seeded
@given(seeds, kinds, scales)
def test_lu(dtype, shape, platform, seed, kind, scale):
    a = kind(draw(dtype, *shape, seed=seed)) * scale
    packed, swaps, order = replaced(linalg.lu, a, platform=platform)
    (getrf,) = scipy_linalg.get_lapack_funcs(["getrf"], [a])
    np.testing.assert_equal(swaps, getrf(a)[1])
    k = min(shape)
    lower = np.tril(packed[:, :k], -1) + np.eye(shape[0], k, dtype=dtype)
    assert_close(lower @ np.triu(packed[:k]), a[order], scale)


@pytest.mark.parametrize(
    "dtype, shape, has", [("complex128", (5, 3), nothing), ("float32", (4, 6), xla_only)]
)
@seeded
@given(seeds, kinds, scales)
def test_qr_has_lapacks_signs(dtype, shape, has, seed, kind, scale):
    a = kind(draw(dtype, *shape, seed=seed)) * scale
    q, r = replaced(linalg.qr, a, has=has)
    assert_orthonormal(q)
    assert_close(q @ r, a, scale)
    assert_close(r, scipy_linalg.qr(a)[1], scale)


@pytest.mark.parametrize("column", [1, 3, 5])
def test_a_nan_spreads_in_qr_as_in_lapack(column):
    a = draw("float32", 4, 6)
    a[2, column] = np.nan
    wanted = scipy_linalg.qr(a, check_finite=False)
    for found, theirs in zip(replaced(linalg.qr, a, has=xla_only), wanted):
        assert_close(found, theirs)


def eigh_of_upper(a):
    return linalg.eigh(a, lower=False, symmetrize_input=False)


@pytest.mark.parametrize("dtype, n", [("complex64", 5), ("float64", 35)])
@seeded
@given(seeds, any_kinds, scales)
def test_eigh(dtype, n, seed, kind, scale):
    half = kind(draw(dtype, n, n, seed=seed)) * scale
    a = half + half.conj().T
    v, w = replaced(eigh_of_upper, np.triu(a))
    assert_orthonormal(v)
    assert_close(v * w @ v.conj().T, a, scale * n)
    assert_close(w, scipy_linalg.eigvalsh(a), scale * n)


@pytest.mark.parametrize(
    "dtype, shape, platform", [("complex64", (5, 3), "cuda"), ("float32", (4, 6), "cpu")]
)
@seeded
@given(seeds, any_kinds, scales)
def test_svd(dtype, shape, platform, seed, kind, scale):
    a, k = kind(draw(dtype, *shape, seed=seed)) * scale, min(shape)
    u, s, vt = replaced(linalg.svd, a, platform=platform)
    assert_orthonormal(u)
    assert_orthonormal(vt)
    assert_close(u[:, :k] * s @ vt[:k], a, scale * k)
    assert_close(s, scipy_linalg.svdvals(a), scale * k)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_matrix_that_is_not_finite_has_no_spectrum(bad):
    a = draw("complex64", 5, 5)
    a[0, 1] = bad
    results = replaced(eigh_of_upper, a) + replaced(linalg.svd, a[:, :3], platform="cuda")
    assert all(np.isnan(x).all() for x in results)


def tridiagonal_solve(band, b):
    return linalg.tridiagonal_solve(*band, b)


@seeded
@given(seeds)
def test_a_tridiagonal_solve_pivots(seed):
    band, b = draw("float64", 3, 6, seed=seed), draw("float64", 6, 2, seed=seed)
    band[1, ::2] = 0
    (x,) = replaced(tridiagonal_solve, band, b)
    a = np.diag(band[0, 1:], -1) + np.diag(band[1]) + np.diag(band[2, :-1], 1)
    assert_close(a @ x, b, abs(x).max())
    assert np.isnan(replaced(tridiagonal_solve, band * 0, b)[0]).all()
