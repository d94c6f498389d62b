"""Against real JAX, jaxlib and XLA."""

import io
from pathlib import Path

import numpy as np
import pytest

import portable
from portable import stablehlo as ours
from portable.cli import opt, translate
from tests.samples import ERF, MLP, refusal, unary, write

jax = pytest.importorskip("jax")

from jax._src.interpreters.mlir import make_ir_context  # noqa: E402
from jaxlib.mlir import ir  # noqa: E402
from jaxlib.mlir.dialects import stablehlo as theirs  # noqa: E402
from jaxlib.mlir.passmanager import PassManager  # noqa: E402

from tools import xla  # noqa: E402
from tools.benchmark import models  # noqa: E402

QUANTIZED = "func.func private @f(tensor<2x!quant.uniform<i8:f32, 1.000000e+00>>)"


def test_a_transformer_gives_the_same_bits_through_an_old_target():
    parameters = models.transformer_parameters(2, 16, 32)
    tokens = np.arange(16, dtype=np.int32).reshape(2, 8)
    exported = jax.export.export(jax.jit(lambda t: models.transformer(parameters, t)))(tokens)
    original = exported.mlir_module()
    restored = portable.deserialize_portable_artifact(write(original, "1.0.0"))
    before, after = (xla.compile(text)(tokens)[0] for text in (original, restored))
    assert before.std() > 0 and before.tobytes() == after.tobytes()


def test_an_ir_module_is_taken_and_left_as_it_was():
    module = ir.Module.parse(MLP, make_ir_context())
    before = str(module)
    assert write(module) == write(MLP)
    assert str(module) == before


@pytest.mark.parametrize("make_context", [make_ir_context, ir.Context])
@pytest.mark.parametrize("text", [MLP, ERF, QUANTIZED])
def test_a_context_gets_a_module_of_its_own(make_context, text):
    context, artifact = make_context(), portable.serialize_portable_artifact(text, "current", True)
    module = portable.deserialize_portable_artifact(context, artifact)
    assert isinstance(module, ir.Module) and module.context is context
    assert str(module) == portable.deserialize_portable_artifact(artifact)


def test_the_command_and_the_api_write_plain_bytecode_alike(command):
    ir.Module.parse(MLP, make_ir_context()).operation.write_bytecode(plain := io.BytesIO())
    outcome = command(translate.main, "--serialize", "--target=1.0", stdin=plain.getvalue())
    assert outcome.raw == write(plain.getvalue(), "1.0")


def test_something_else_is_no_context():
    refusal("bad-option", portable.deserialize_portable_artifact, object(), write())


def test_the_drop_in_and_jaxlib_read_each_other():
    context = make_ir_context()
    expected = str(ir.Module.parse(MLP, context))
    for writer, reader in ((ours, theirs), (theirs, ours)):
        module = ir.Module.parse(MLP, context)
        for artifact in (
            writer.serialize_portable_artifact(module, target="1.0.0"),
            writer.serialize_portable_artifact_str(MLP, "1.0.0"),
        ):
            assert str(reader.deserialize_portable_artifact(context, artifact)) == expected
            plain = reader.deserialize_portable_artifact_str(artifact)
            assert str(ir.Module.parse(plain, context)) == expected
            assert portable.diff(
                ours.serialize_portable_artifact_str(plain, "1.0.0"), artifact
            ).same


def test_the_drop_in_answers_questions_on_versions():
    assert ours.get_smaller_version("1.10.0", "1.9.7") == "1.9.7"
    refusal("bad-target", ours.get_smaller_version, "1.2", "1.3.0")
    assert ours.get_minimum_version() == theirs.get_minimum_version()
    for module in (ours, theirs):
        members = module.StablehloCompatibilityRequirement.__members__
        found = {n: ours.get_version_from_compatibility_requirement(m) for n, m in members.items()}
        assert found == {"NONE": "1.27.0", "WEEK_4": "1.22.0", "WEEK_12": "1.20.0", "MAX": "0.9.0"}


def test_a_jax_export_is_retargeted_with_its_vjp(tmp_path):
    x = np.float32([0.5, 1.5])
    data = jax.export.export(jax.jit(lambda v: jax.numpy.exp(v).sum()))(x).serialize(vjp_order=1)
    assert not portable.check(data, "1.8.0").ok
    portable.convert(data, path := tmp_path / "old.jaxexport", "1.8.0")
    assert portable.check(path, "1.8.0").ok
    gradient = jax.grad(jax.export.deserialize(bytearray(path.read_bytes())).call)(x)
    np.testing.assert_allclose(gradient, np.exp(x), rtol=1e-6)
    with pytest.warns(portable.PortableWarning, match="pytrees"):
        portable.convert(data, tmp_path / "plain.bc")


def test_the_drop_in_retargets_artifacts_and_vhlo_modules():
    expected = ours.serialize_portable_artifact_str(MLP, "0.19.0")
    module = ir.Module.parse(MLP, make_ir_context())
    artifact = theirs.serialize_portable_artifact(module, "1.5.0")  # Leaves the module in VHLO.
    assert "vhlo.func_v1" in str(module)
    assert ours.serialize_portable_artifact(module, "0.19.0") == expected
    assert ours.serialize_portable_artifact_str(artifact, "0.19.0") == expected


def test_the_drop_in_registers_and_evaluates(tmp_path):
    with ir.Context() as context:
        ours.register_dialect(context)
        ours.register_stablehlo_passes()
        PassManager.parse("builtin.module(stablehlo-refine-shapes)")
        given = ir.Attribute.parse("dense<[1.5, -2.0]> : tensor<2xbf16>")
        source = unary("stablehlo.negate %x : tensor<2xbf16>", "tensor<2xbf16>")
        probed = portable.run_passes(source, "interpreter-instrument-with-probe")
        (result,) = ours.eval_module(probed, [given], str(tmp_path))
        assert isinstance(result, ir.DenseElementsAttr)
        assert result == ir.Attribute.parse("dense<[-1.5, 2.0]> : tensor<2xbf16>")
        assert np.load(tmp_path / "probe1.npy").tolist() == [-1.5, 2]
        refusal("bad-arguments", ours.eval_module, source, [ir.UnitAttr.get()])
        type = "tensor<2xcomplex<f32>>"
        source = f"""func.func @main(%x: tensor<2xbf16>) -> {type} {{
          %y = stablehlo.convert %x : (tensor<2xbf16>) -> {type} return %y : {type} }}"""
        assert ours.eval_module(source, [given])[0].tolist() == [1.5 + 0j, -2 + 0j]


def test_jaxlib_reads_plain_bytecode(command):
    source = MLP + ERF.replace("@main", "@other")
    plain = command(opt.main, "--emit-bytecode", stdin=source.encode()).raw
    printed = [str(ir.Module.parse(given, make_ir_context())) for given in (plain, source)]
    assert printed[0] == printed[1]


def test_opt_keeps_the_rest_of_a_model(command):
    x = np.float32([-1, 2])
    Path("m.jaxexport").write_bytes(jax.export.export(jax.jit(jax.nn.relu))(x).serialize(1))
    assert command(opt.main, "m.jaxexport", "--inline", "-o", "m.shlo") == (0, b"", "")
    assert command(opt.main, "m.shlo", "-o", "n.jaxexport") == (0, b"", "")
    inlined = jax.export.deserialize(bytearray(Path("n.jaxexport").read_bytes()))
    assert "call" not in str(portable.load("n.jaxexport"))
    assert jax.grad(lambda x: inlined.call(x).sum())(x).tolist() == [0, 1]
