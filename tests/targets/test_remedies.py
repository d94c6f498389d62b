"""Each remedy removes its feature, and keeps the program's results."""

import ml_dtypes
import numpy as np
import pytest

import portable
from compat_suite import compendium
from portable.opset import channels
from tests.samples import refusal, write
from tests.targets.support import check, converted, problems

pytestmark = pytest.mark.filterwarnings("ignore::portable.PortableWarning")


@pytest.fixture(scope="module")
def cases():
    return compendium.load()


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("composite", "jaxlib==0.4.30"),
        ("scatter_batching", "tensorflow==2.17"),
        ("convolution_one_reversal", "jaxlib==0.4.25"),
        ("dot_general_algorithm", "jaxlib==0.4.33"),
        ("reduce_widening", "jaxlib==0.12.1"),
    ],
)
def test_what_is_read_but_not_compiled(cases, name, target):
    case = cases[name]
    blocker, *others = check(case.module.to_text(), target).blockers
    assert not others
    assert blocker.version is None and "--expand" in blocker.way_out
    results = portable.interpret(converted(case.module, target), case.inputs, entry=name)
    assert not compendium.mismatch(case, results)


def exported(function, *arguments):
    jax = pytest.importorskip("jax")
    return portable.load(bytes(jax.export.export(jax.jit(function))(*arguments).serialize()))


def calls(module):
    names = [op.attributes["call_target_name"] for op in module.walk() if "custom_call" in op.name]
    return set(names)


def test_a_library_stays_where_it_works_and_is_replaced_elsewhere():
    import jax.scipy.linalg

    a = np.float32(np.eye(30) - 3 * np.eye(30, k=-1))
    module = exported(lambda a, b: jax.scipy.linalg.solve_triangular(a, b, lower=True), a, a.sum(1))
    ready = {"allow_custom_calls": "lapack_*"}
    for target, options, kept in (
        ("jaxlib==0.12.1", {}, {"lapack_strsm_ffi"}),
        ("jaxlib==0.4.35", ready, {"blas_strsm"}),
        ("jaxlib==0.4.35", {}, set()),
        ("jaxlib>=0.4.35", ready, set()),
    ):
        result = converted(module, target, "jaxexport", **options)
        assert calls(result) == kept and "triangular_solve %" not in result.to_text()
        np.testing.assert_allclose(portable.interpret(result, [a, a.sum(1)])[0], 1)
    with pytest.warns(portable.PortableWarning, match="lapack_strsm_ffi .* slower"):
        write(module, "jaxlib==0.6.2", format="jaxexport", expand=True)


def test_a_routine_without_a_replacement_is_refused_by_name():
    import jax.numpy as jnp

    module = exported(jnp.linalg.eigvals, np.eye(3, dtype="f4"))
    message = refusal(
        "unrepresentable", write, module, "tensorflow==2.19", format="bytecode", expand=True
    )
    assert "lapack_sgeev_ffi" in message


def test_a_small_4_bit_matrix_goes_by_way_of_bytes():
    def widening(shape):
        return f"""func.func @main(%w: tensor<{shape}xi4>) -> tensor<{shape}xf32> {{
          %y = stablehlo.convert %w : (tensor<{shape}xi4>) -> tensor<{shape}xf32>
          return %y : tensor<{shape}xf32>
        }}"""

    assert [problem for _, problem in problems(widening("4x4"), "jaxlib==0.6.2")] == ["wrong"]
    assert check(widening("64x64"), "jaxlib==0.6.2").ok
    w = np.arange(-8, 8).reshape(4, 4)
    module = converted(widening("4x4"), "jaxlib==0.6.2")
    assert (portable.interpret(module, [w.astype(ml_dtypes.int4)])[0] == w).all()


def test_each_collective_gets_a_channel_of_its_own():
    channel = "channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>"
    permute = f"{{source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>, {channel}}}"
    gather = f"{{all_gather_dim = 0, replica_groups = dense<[[0]]> : tensor<1x1xi64>, {channel}}}"
    source = f"""func.func @main(%x: T) -> T {{
      %a = "stablehlo.collective_permute"(%x) {permute} : (T) -> T
      %b = "stablehlo.collective_permute"(%a) {permute} : (T) -> T
      %c:2 = "stablehlo.all_gather"(%a, %b) {gather} : (T, T) -> (T, T)
      return %c#1 : T
    }}""".replace("T", "tensor<2xf32>")
    ops = converted(source, "jaxlib==0.4.30")._program.ops
    assert sorted(channels.number(op.form) for op in ops if channels.is_free(op.form)) == [
        1,
        2,
        3,
        4,
    ]


def test_quantized_types_become_integers():
    source = """func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
      %q = stablehlo.uniform_quantize %x : (tensor<3xf32>) -> Q
      %y = stablehlo.uniform_dequantize %q : (Q) -> tensor<3xf32>
      return %y : tensor<3xf32>
    }""".replace("Q", "tensor<3x!quant.uniform<i8:f32, 0.5>>")
    assert ("quantized types", "unreadable") in problems(source, "tensorflow==2.16")
    (y,) = portable.interpret(converted(source, "tensorflow==2.16"), [np.float32([0.4, -1.1, 99])])
    assert y.tolist() == [0.5, -1, 63.5]
