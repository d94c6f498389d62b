"""The forms of each library's calls: the interpreter, each replacement and JAX must agree."""

import struct

import numpy as np
import pytest

import portable
from portable.opset import library_calls
from portable.passes import linalg as rules
from portable.passes import pipeline
from portable.passes.rules import Builder, Rules
from tests.interpreter.test_library import DESCRIPTOR, call, column_major
from tests.passes.linalg.support import draw, exported, jax, rewritten, targets, xla_only

linalg = jax.lax.linalg


def in_ffi_form(module):
    return rewritten(module, lambda name: name.endswith("_ffi"), rules.other_form)


def in_older_form(module):
    return rewritten(module, lambda name: not name.endswith("_ffi"), rules.other_form)


def assert_gives(module, arguments, expected):
    for found, wanted in zip(portable.interpret(module, arguments), expected, strict=True):
        np.testing.assert_allclose(found, np.asarray(wanted), 1e-4, 1e-4, strict=True)


def on_the_cpu(function, *arguments):
    compiled = jax.jit(function).lower(*arguments).compile({"xla_backend_optimization_level": 0})
    return jax.tree.leaves(compiled(*arguments))


def thin_svd_of_a_wide_matrix(a):
    """cuSOLVER takes no wide matrix, so JAX has it read this one by rows."""
    u, s, vt = linalg.svd(a, full_matrices=False, algorithm=linalg.SvdAlgorithm.QR)
    return s, u * s[..., None, :] @ vt


def solvers(a):
    square = a @ a.mT.conj()
    return linalg.cholesky(square), linalg.lu(a), linalg.qr(a), linalg.eigh(square)[1]


@pytest.mark.parametrize(
    "function, platform", [(solvers, "rocm"), (thin_svd_of_a_wide_matrix, "cuda")]
)
def test_a_gpus_calls_become_lapacks_with_a_symbolic_batch(function, platform):
    a = draw("complex64", 2, 2, 3)
    module = exported(function, a, platform=platform, shapes="b, 2, 3")
    older = in_older_form(module)
    newer = in_ffi_form(older)
    assert not any("solver" in name or "_ffi" in name for name in targets(older))
    assert all(name.endswith("_ffi") for name in targets(newer) if "lapack" in name)
    expected = on_the_cpu(function, a)
    for each in (module, older, newer):
        assert_gives(each, [a], expected)


def reflections(a):
    return (
        linalg.qr(a, pivoting=True),
        linalg.ormqr(a, a[0] / 4, a, left=False, transpose=True),
        linalg.hessenberg(a),
        linalg.tridiagonal(a, lower=False),
        linalg.tridiagonal_solve(*a, a, perturb_singular=True),
    )


def test_the_rarer_routines_agree_with_jax():
    a = draw("complex64", 3, 3)
    module = rewritten(exported(reflections, a))
    assert not targets(module)
    assert_gives(module, [a], on_the_cpu(reflections, a))


def test_every_size_may_be_symbolic():
    a = draw("float32", 2, 3, 2)
    module = rewritten(exported(linalg.qr, a, shapes="b, n + 1, n"), xla_only)
    assert_gives(portable.refine(module, ["tensor<2x3x2xf32>"]), [a], on_the_cpu(linalg.qr, a))


def test_an_unsorted_eigh_keeps_each_block_in_its_place():
    """The TPU's eigh and SVD of large matrices count on this."""
    a = np.float32([[5, 1, 0], [1, 5, 0], [0, 0, 1]])
    module = portable.parse_module(
        call("Eigh", [a], ["3x3xf32", "3xf32"], 'backend_config = "1,0,15,1e-5"')
    )
    assert targets(in_ffi_form(module)) == {"Eigh"}
    for each in (module, rewritten(module)):
        v, w = portable.interpret(each, [a])
        np.testing.assert_allclose([*sorted(w[:2]), w[2]], [4, 6, 1], rtol=1e-6)
        np.testing.assert_allclose(v * w @ v.T, a, atol=1e-5)


@pytest.mark.parametrize(
    "target, fill_mode, values",
    [
        ("cusolver_syevj", 0, [1, 3]),
        ("cusolver_syevd", 1, [2, 2]),
        ("hipsolver_syevd", 122, [1, 3]),
    ],
)
def test_an_older_gpu_call_has_its_options_in_a_descriptor(target, fill_mode, values):
    a = np.float32([[2, 0], [1, 2]])
    descriptor = "".join(f"\\{byte:02X}" for byte in struct.pack("<5i", 0, fill_mode, 1, 2, 9))
    source = column_major(target, [a], ["2x2xf32", "2xf32", "i32", "9xf32"])
    source = source.replace("mhlo.backend_config = {}", f'backend_config = "{descriptor}"')
    module = portable.parse_module(source)
    assert targets(in_ffi_form(module)) == {"lapack_ssyevd_ffi"}
    for each in (module, in_ffi_form(module)):
        np.testing.assert_allclose(portable.interpret(each, [a])[1], values)


def test_results_may_be_one_tuple():
    type = "tuple<tensor<2x2xf32>, tensor<2xi32>, tensor<2xi32>>"
    module = portable.parse_module(f"""func.func @main(%a: tensor<2x2xf32>) -> {type} {{
      %r = stablehlo.custom_call @LuDecomposition(%a) : (tensor<2x2xf32>) -> {type}
      return %r : {type}
    }}""")
    expected = np.float32([[4, 2], [0.25, 2.5]]), np.int32([1, 1]), np.int32([1, 0])
    assert not targets(rewritten(module))
    for each in (module, rewritten(module), in_ffi_form(module)):
        assert_gives(each, [np.float32([[1, 3], [4, 2]])], expected)


def test_trsm_loses_its_alpha_and_keeps_its_meaning():
    operands = [np.float32([[2, 0], [1, 1]]), np.float32([[2], [3]]), np.float32(2)]
    config = "side = 76, uplo = 76, trans_x = 78, diag = 78"
    module = portable.parse_module(column_major("lapack_strsm_ffi", operands, ["2x1xf32"], config))
    (new,) = [op for op in in_ffi_form(module).walk() if op.name == "stablehlo.custom_call"]
    assert len(new.operands) == 2
    for each in (rewritten(module), in_ffi_form(module), in_older_form(module)):
        assert_gives(each, operands, [np.float32([[2], [4]])])


def test_a_matrix_without_elements_still_has_a_permutation():
    a = np.zeros((2, 0), "f4")
    module = portable.parse_module(call("LuDecomposition", [a], ["2x0xf32", "0xi32", "2xi32"]))
    for each in (module, rewritten(module)):
        assert_gives(each, [a], [a, np.int32([]), np.int32([0, 1])])


def test_a_pivot_out_of_range_is_skipped():
    swaps = np.int32([2, 7])
    module = portable.parse_module(call("cu_lu_pivots_to_permutation", [swaps], ["3xi32"]))
    for each in (module, rewritten(module)):
        assert_gives(each, [swaps], [np.int32([2, 1, 0])])


def test_threefry_gives_the_published_answer():
    words = [np.uint32([word]) for word in (0x13198A2E, 0x03707344, 0x243F6A88, 0x85A308D3)]
    module = portable.parse_module(call("cu_threefry2x32_ffi", words, ["1xui32"] * 2))
    assert not targets(rewritten(module))
    for each in (module, rewritten(module)):
        assert [x.item() for x in portable.interpret(each, words)] == [0xC4923A9C, 0x483DF7A0]


@pytest.mark.parametrize(
    "target, value", [("cu_lgamma_ffi", 0.5723649), ("cpu_digamma_ffi", -1.96351)]
)
def test_gamma_functions(target, value):
    x = np.float32([0.5])
    module = rewritten(portable.parse_module(call(target, [x], ["1xf32"])))
    assert not targets(module)
    assert_gives(module, [x], [np.float32([value])])


def test_a_fourier_transform_from_2023():
    how, x = f"tensor<{len(DESCRIPTOR) // 2}xui8>", "tensor<2x3xcomplex<f32>>"
    module = portable.parse_module(f"""func.func @main(%x: {x}) -> tensor<2x5xf32> {{
      %how = stablehlo.constant dense<"0x{DESCRIPTOR}"> : {how}
      %n = stablehlo.constant dense<0> : tensor<2xi32>
      %scale = stablehlo.constant dense<0.4> : tensor<1xf64>
      %y = stablehlo.custom_call @dynamic_ducc_fft(%how, %x, %n, %n, %n, %scale)
        : ({how}, {x}, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<1xf64>)
        -> tensor<2x5xf32>
      return %y : tensor<2x5xf32>
    }}""")
    x = draw("complex64", 2, 3)
    assert not targets(rewritten(module))
    assert_gives(rewritten(module), [x], [np.float32(2 * np.fft.irfft(x, 5))])


SQUARE = np.zeros((2, 2), "f4")


@pytest.mark.parametrize(
    "target, operands, results",
    [
        ("cusolver_geqrf", [SQUARE], ["2x2xf32"]),
        ("cusolver_syevd", [SQUARE], ["2x2xf32", "2xf32", "i32", "9xf32"]),
        ("Qr", [SQUARE], ["2x2xf32", "3xf32"]),
        ("Qr", [SQUARE[0]], ["2xf32", "2xf32"]),
        ("lapack_dgetrf_ffi", [SQUARE], ["2x2xf32", "2xi32", "i32"]),
        ("cu_threefry2x32_ffi", [SQUARE] * 4, ["2x2xf32"] * 2),
    ],
)
def test_a_call_that_jax_would_not_make_is_left_alone(target, operands, results):
    module = portable.parse_module(call(target, operands, results))
    assert targets(rewritten(module)) == targets(in_ffi_form(module)) == {target}
    with pytest.raises(portable.PortableError):
        portable.interpret(module, operands)


def test_lapack_is_replaced_where_both_of_its_forms_would_crash():
    a = draw("float32", 2, 2)
    module = exported(linalg.lu, a, platform="cuda")
    with pytest.warns(portable.PortableWarning, match="slower"):
        artifact = portable.serialize_portable_artifact(
            module, "jaxlib==0.4.35", format="bytecode", expand=True, platform="cpu"
        )
    assert not targets(portable.load(artifact))


def test_a_new_form_is_not_changed_back():
    table = Rules()
    table("custom_call")(lambda b, op: rules.other_form(b, op, lambda name: True))
    module = portable.parse_module(
        column_major("lapack_sgeqrf_ffi", [SQUARE], ["2x2xf32", "2xf32"])
    )
    changed = portable.Module(pipeline.finish(Builder(table).run(module._program.root)))
    assert targets(changed) == {"lapack_sgeqrf"}


def test_every_call_has_a_family_and_a_purpose():
    assert all(map(library_calls.purpose, library_calls.LIBRARY_CALLS))
    assert library_calls.purpose("house_kernel") == ""
    assert library_calls.family("lapack_zheevd_ffi") == "lapack_?syevd_ffi"
    assert library_calls.family("cusolver_syevd_ffi") == "cusolver_syevd_ffi"
    assert library_calls.needs_lapack("blas_?trsm") and not library_calls.needs_lapack("Qr")
