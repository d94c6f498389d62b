"""Every call by which JAX reaches a device's library: what each target takes and gives.

A routine has LAPACK's name, whichever library runs it, and so have its operands and results. Most
have an FFI target, whose options are attributes, and an older one, whose options are scalar
operands on the CPU and a packed descriptor on a GPU. `library_decoder` reads a call by this table.
"""

from typing import Literal, NamedTuple

from portable import ir

Library = Literal["lapack", "gpu", "xla", "jax"]

# In a signature, `x:r` is there only for real elements and `x:c` only for complex ones, and `x?`
# may be left out. `pivots` count from 1 and `swaps` from 0. `v` is the adjoint of `vt`.

# For each routine: its FFI options, its FFI signature, and its older signature.
_LAPACK = {
    "trsm": (
        "side uplo trans_x diag",
        "a b alpha? -> b",
        "side uplo trans_x diag m n batch alpha a b -> b",
    ),
    "potrf": ("uplo", "a -> a info", "uplo batch n a -> a info"),
    "getrf": ("", "a -> a pivots info", "batch m n a -> a pivots info"),
    "geqrf": ("", "a -> a tau", "batch m n lwork a -> a tau info work"),
    "geqp3": ("", "a pivots -> a pivots tau", ""),
    "orgqr|ungqr": ("", "a tau -> a", "batch m n k lwork a tau -> a info work"),
    "ormqr|unmqr": ("left transpose", "a tau b -> b", ""),
    "gesdd": (
        "mode",
        "a -> a s u vt info",
        "full_matrices compute_uv batch m n lwork a -> a s u vt info iwork rwork:c work",
    ),
    "gesvd": ("mode", "a -> a s u vt info", ""),
    "syevd|heevd": (
        "uplo mode",
        "a -> a w info",
        "uplo batch n a -> a w info work rwork:c iwork",
    ),
    "geev": (
        "compute_left compute_right",
        "a -> wr:r wi:r w:c vl vr info",
        "batch n compute_left compute_right a -> "
        "work work:r work:r rwork:c wr:r wi:r w:c vl vr info",
    ),
    "gees": (
        "mode sort",
        "a -> a vs wr:r wi:r w:c selected info",
        "batch n mode sort a -> a rwork:c wr:r wi:r w:c vs selected info",
    ),
    "gehrd": ("low high", "a -> a tau info", "n low high lda batch lwork a -> a tau info work"),
    "sytrd|hetrd": (
        "uplo",
        "a -> a d e tau info",
        "n uplo lda batch lwork a -> a d e tau info work",
    ),
    "gtsv": ("", "dl d du b -> dl d du b info", ""),
}

_SVD_OPTIONS = "full_matrices compute_uv"
_THREEFRY = "key0 key1 x0 x1 length? -> x0 x1"
# Each row has its targets, the routine, its FFI options and its signature.
# On a GPU a target starts with `cu` for CUDA or `hip` for ROCm, and names no element type.
_GPU = [
    ("solver_potrf_ffi", "potrf", "lower", "a -> a info"),
    ("solver_potrf", "potrf", "", "a -> a info work"),
    ("solver_getrf_ffi blas_getrf_batched_ffi", "getrf", "", "a -> a pivots info"),
    ("solver_getrf blas_getrf_batched", "getrf", "", "a -> a pivots info work"),
    ("_lu_pivots_to_permutation", "laswp", "", "swaps -> permutation"),
    ("solver_geqrf_ffi", "geqrf", "", "a -> a tau"),
    ("solver_geqrf", "geqrf", "", "a -> a tau info work"),
    ("blas_geqrf_batched", "geqrf", "", "a -> a tau work work"),
    ("hybrid_geqp3", "geqp3", "", "a pivots -> a pivots tau"),
    ("solver_orgqr_ffi", "orgqr", "", "a tau -> a"),
    ("solver_orgqr", "orgqr", "", "a tau -> a info work"),
    ("solver_ormqr_ffi", "ormqr", "left transpose", "a tau b -> b"),
    ("solver_syevd_ffi", "syevd", "lower", "a -> a w info"),
    ("solver_syevd solver_syevj", "syevd", "", "a batch? -> a w info work"),
    (
        "solver_gesvd_ffi solver_gesdd_ffi",
        "gesdd",
        f"{_SVD_OPTIONS} transposed",
        "a -> a s u vt info",
    ),
    ("solver_gesvdj_ffi solver_gesvdp_ffi", "gesdd", _SVD_OPTIONS, "a -> a s u v info"),
    ("solver_gesvd", "gesdd", "", "a -> a s u vt info work"),
    ("solver_gesvdj", "gesdd", "", "a -> a s u v info work"),
    ("solver_sytrd_ffi", "sytrd", "lower", "a -> a d e tau info"),
    ("solver_sytrd", "sytrd", "", "a -> a d e tau info work"),
    ("sparse_gtsv2_ffi", "gtsv", "", "dl d du b -> b"),
    ("sparse_gtsv2_f32 sparse_gtsv2_f64", "gtsv", "", "dl d du b -> b work"),
    ("_tridiagonal_solve_perturbed", "lagts", "", "dl d du b -> b"),
    ("_threefry2x32_ffi _threefry2x32", "threefry", "", _THREEFRY),
    ("_lgamma_ffi", "lgamma", "", "x -> x"),
    ("_digamma_ffi", "digamma", "", "x -> x"),
]
# XLA expands these itself. It has the first three on every device, and the last on the TPU.
_XLA = [
    ("Qr", "geqrf", "", "a -> a tau"),
    ("ProductOfElementaryHouseholderReflectors", "orgqr", "", "a tau -> a"),
    ("Eigh", "syevd", "", "a -> a w"),
    ("LuDecomposition", "getrf", "", "a -> a swaps permutation"),
]
# These are jaxlib's own kernels for the CPU.
_JAX = [
    ("tridiagonal_solve_perturbed_ffi", "lagts", "", "dl d du b -> b"),
    ("cpu_lgamma_ffi", "lgamma", "", "x -> x"),
    ("cpu_digamma_ffi", "digamma", "", "x -> x"),
    ("ducc_fft", "fft", "", "descriptor x -> x"),
    ("dynamic_ducc_fft", "fft", "", "descriptor x shape strides_in strides_out scale -> x"),
]

_PURPOSES = {
    "digamma": "the digamma function",
    "fft": "Fourier transform",
    "gees": "Schur decomposition",
    "geev": "eigendecomposition of a general matrix",
    "gehrd": "Hessenberg reduction",
    "geqp3": "QR factorisation with pivoting",
    "geqrf": "QR factorisation",
    "gesdd": "singular value decomposition",
    "gesvd": "singular value decomposition",
    "getrf": "LU factorisation",
    "gtsv": "tridiagonal solve",
    "lagts": "tridiagonal solve",
    "laswp": "the permutation of an LU factorisation",
    "lgamma": "the log-gamma function",
    "orgqr": "the Q of a QR factorisation",
    "ormqr": "a product with the Q of a QR factorisation",
    "potrf": "Cholesky factorisation",
    "syevd": "eigendecomposition of a symmetric matrix",
    "sytrd": "tridiagonal reduction",
    "threefry": "random bits",
    "trsm": "triangular solve",
}
_KNOWN_BY_NAME = {
    "cusolver_geev_ffi": "geev",
    "cuhybrid_eig_real": "geev",
    "cuhybrid_eig_comp": "geev",
    "hiphybrid_eig_real": "geev",
    "hiphybrid_eig_comp": "geev",
}
"""The routines of targets that we can name, but not read."""

OLDER_CHOICES = {"side": "RL", "uplo": "UL", "trans_x": "NTC", "diag": "NU"}
"""An FFI option is the code of LAPACK's letter. These older operands are an index of it instead."""

ELEMENTS: dict[str, ir.Type] = {
    "s": ir.F32,
    "d": ir.F64,
    "c": ir.ComplexType(ir.F32),
    "z": ir.ComplexType(ir.F64),
}


class LibraryCall(NamedTuple):
    routine: str
    """For linear algebra, this is LAPACK's name for real elements, without the type's letter."""
    element: ir.Type | None
    """Only LAPACK's targets name one."""
    is_ffi: bool
    options: tuple[str, ...]
    """These are the entries of `backend_config`."""
    operands: tuple[str, ...]
    """Any operands for `indices_of_shape_operands` come besides."""
    required: int
    """This many of the operands must be there."""
    results: tuple[str, ...]
    library: Library


def _declared(
    target: str, library: Library, routine: str, options: str, signature: str, letter: str = ""
) -> LibraryCall:
    absent = ":c" if letter in ("s", "d") else ":r"
    operands, results = (
        tuple([name.partition(":")[0].rstrip("?") for name in part.split() if absent not in name])
        for part in signature.split("->")
    )
    return LibraryCall(
        routine=routine,
        element=ELEMENTS.get(letter),
        is_ffi=target.endswith("_ffi"),
        options=tuple(options.split()),
        operands=operands,
        required=len(operands) - signature.count("?"),
        results=results,
        library=library,
    )


def _lapack_calls() -> dict[str, LibraryCall]:
    calls = {}
    for routines, (options, ffi, older) in _LAPACK.items():
        names = routines.split("|")
        for letter in ELEMENTS:
            stem = letter + (names[0] if letter in "sd" else names[-1])
            target = f"lapack_{stem}_ffi"
            calls[target] = _declared(target, "lapack", names[0], options, ffi, letter)
            if older:
                target = f"blas_{stem}" if routines == "trsm" else f"lapack_{stem}"
                calls[target] = _declared(target, "lapack", names[0], "", older, letter)
    return calls


def _calls(
    library: Library, rows: list[tuple[str, str, str, str]], prefix: str = ""
) -> dict[str, LibraryCall]:
    return {
        prefix + target: _declared(target, library, routine, options, signature)
        for targets, routine, options, signature in rows
        for target in targets.split()
    }


LIBRARY_CALLS = {
    **_lapack_calls(),
    **_calls("gpu", _GPU, "cu"),
    **_calls("gpu", _GPU, "hip"),
    **_calls("xla", _XLA),
    **_calls("jax", _JAX),
}
"""The key is the call's target."""


def needs_lapack(target: str) -> bool:
    """Tell whether a call, or a family, crashes unless jaxlib has initialised LAPACK."""
    call = LIBRARY_CALLS.get(target.replace("?", "s"))
    return call is not None and call.library == "lapack"


def family(target: str) -> str:
    """Name a LAPACK call in all four element types, as `lapack_?syevd_ffi`. Others keep theirs."""
    call = LIBRARY_CALLS.get(target)
    if call is None or call.library != "lapack":
        return target
    name = f"{target.partition('_')[0]}_?{call.routine}"
    return f"{name}_ffi" if call.is_ffi else name


def purpose(target: str) -> str:
    """Say in a user's words what a call computes. The answer is empty for an unknown target."""
    call = LIBRARY_CALLS.get(target)
    return _PURPOSES.get(call.routine if call else _KNOWN_BY_NAME.get(target, ""), "")


def options(form: ir.Form) -> ir.Form:
    """Give the form with a custom call's dictionary of options as its attributes."""
    config = form.get("backend_config", ir.DictAttr) or form.get("mhlo.backend_config", ir.DictAttr)
    return form.replace(attributes=config or ir.NO_ATTRIBUTES)
