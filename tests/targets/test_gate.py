"""What is expected here was seen on the real releases, by `tools.fleet` or `tools.survey`."""

import shutil
from pathlib import Path

import pytest

import portable
from portable import models
from portable.cli import opt
from portable.targets import parsing, table
from portable.targets.demands import Findings
from portable.targets.gate import Gate
from portable.targets.release import Release
from tests.samples import CUSTOM_CALL, ERF, FP8, MLP, ROOT, TAN, refusal, unary, write
from tests.targets.support import DATA, call, check, follow, problems

pytestmark = pytest.mark.filterwarnings("ignore::portable.PortableWarning")
ELIDED = unary("stablehlo.constant dense_resource<__elided__> : tensor<4xf32>")


@pytest.mark.parametrize(
    ("name", "target", "words", "problem"),
    [
        ("nested-0.12.1.jaxexport", "jaxlib==0.7.2", "wrapper version 13", "newer-format"),
        ("nested-0.4.30.jaxexport", "jaxlib==0.12.1", "wrapper version 2", "expired"),
        ("nested-0.4.30.jaxexport", "jaxlib>=0.4.35", "wrapper version 2", "expired"),
        ("sharded-0.12.1.jaxexport", "jaxlib==0.8.3", "shardings", "lost"),
        ("sharded-0.12.1.jaxexport", "jaxlib>=0.4.35", "sdy", "too-old"),
        ("sharded-0.9.2.jaxexport", "jaxlib==0.6.2", "the dialect sdy", "unreadable"),
        ("sharded-0.4.30.jaxexport", "jaxlib==0.12.1", "HLO shardings", "expired"),
        ("symbolic-0.12.1.jaxexport", "jaxlib==0.4.23", "wrapper version 13", "newer-format"),
        ("symbolic-0.12.1.jaxexport", "tensorflow==2.16", "jax.export file", "no-loader"),
        ("symbolic-0.12.1.jaxexport", "jaxlib>=0.4.18", "jax.export file", "no-loader"),
        ("dense", "tensorflow==2.14", "calling convention 10", "newer-format"),
        ("dense", "jaxlib==0.6.2", "SavedModel", "no-loader"),
    ],
)
def test_the_way_out_is_one_command_that_works(command, name, target, words, problem):
    copy = shutil.copytree if (DATA / name).is_dir() else shutil.copy
    found = check(Path(copy(DATA / name, f"my {name}")), target)
    assert any(words in b.name and b.problem == problem for b in found.blockers), found.blockers
    (spelled,) = found.commands
    assert {blocker.way_out for blocker in found.blockers} == {spelled}
    assert check(follow(command, spelled), target).ok


def test_a_refusal_names_every_blocker_and_writes_nothing(tmp_path):
    parts = TAN, FP8.replace("@main", "@a"), call("lapack_sgeev_ffi").replace("@main", "@b")
    arguments = "".join(parts).encode(), tmp_path / "out.mlirbc", "jaxlib==0.4.30"
    message = refusal("too-new", portable.convert, *arguments)
    assert all(word in message for word in ("stablehlo.tan", "f8E4M3", "lapack_sgeev_ffi"))
    assert "rewrites stablehlo.tan, but not the rest" in message
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("program", [MLP, TAN, ERF, FP8, CUSTOM_CALL, ELIDED])
@pytest.mark.parametrize("target", ["jaxlib==0.4.30", "jaxlib==0.12.1", "tensorflow==2.16"])
@pytest.mark.parametrize("expand", [False, True])
def test_check_and_convert_agree(program, target, expand):
    try:
        artifact = write(program, target, format="bytecode", expand=expand)
    except portable.PortableError:
        artifact = None
    assert check(program, target, expand=expand).ok == (artifact is not None)
    assert artifact is None or check(artifact, target).ok


def test_elided_weights_pass_a_version_but_no_runtime():
    assert "elided" in check(ELIDED, "1.8").notes[0]
    assert [b.kind for b in check(ELIDED, "jaxlib==0.6.2").blockers] == ["weights"]


@pytest.mark.parametrize("target", ["jaxlib==0.12.1", "1.11"])
def test_text_that_passes_can_be_written(command, target):
    Path("erf.mlir").write_text(ERF)
    found = check(Path("erf.mlir"), target)
    assert found.ok and check(follow(command, *found.commands), target).ok


@pytest.mark.parametrize("content", [MLP.encode(), write(MLP, "0.9.0")])
def test_a_file_named_as_bytecode_must_be_bytecode(command, content):
    Path("m.mlirbc").write_bytes(content)
    (blocker,) = check(Path("m.mlirbc"), "jaxlib==0.4.38").blockers
    assert check(follow(command, blocker.way_out), "jaxlib==0.4.38").format == "bytecode"
    assert check(Path("m.mlirbc"), "1.8").ok


def test_an_encoding_belongs_to_a_release():
    ranged = unary('stablehlo.abs %x : tensor<4xf32> loc("f.py":1:2 to 3:4)')
    artifact = write(ranged, "1.9", format="bytecode")
    assert not check(artifact, "1.8").ok and not check(artifact, "jaxlib==0.4.35").ok
    assert check(artifact, "jaxlib==0.4.38").ok


def test_a_call_that_no_release_has_is_a_blocker_unless_it_is_allowed():
    assert problems(CUSTOM_CALL, "jaxlib==0.6.2") == [("custom call kernel", "unknown")]
    assert not check(CUSTOM_CALL, "jaxlib==0.6.2", allow_custom_calls=["k"]).ok
    assert check(CUSTOM_CALL, "jaxlib==0.6.2", allow_custom_calls="k*").ok
    assert "--allow-custom-call kernel" in refusal(
        "unrepresentable", write, CUSTOM_CALL, "jax==0.6.2"
    )
    assert write(CUSTOM_CALL, "jaxlib==0.6.2", allow_custom_calls=["kernel"])
    refusal("bad-option", check, CUSTOM_CALL, "1.8", allow_custom_calls=[1])


def test_a_version_judges_calls_only_if_it_is_strict():
    assert check(CUSTOM_CALL, "1.8").ok and not check(CUSTOM_CALL, "1.8", strict=True).ok
    assert check(CUSTOM_CALL, "1.8", strict=True, allow_custom_calls="k*").ok


def test_allowing_a_call_does_not_bring_back_a_retired_one():
    (blocker,) = check(call("lapack_spotrf"), "jaxlib>=0.5.3", allow_custom_calls="*").blockers
    assert (blocker.problem, blocker.releases[0]) == ("absent", "jaxlib 0.6.0")


@pytest.mark.parametrize("name", ["lapack_sgeev_ffi", "blas_strsm"])
def test_lapack_must_be_initialized(name):
    assert problems(call(name), "jaxlib==0.5.3") == [(f"custom call {name}", "uninitialised")]
    assert check(call(name), "jaxlib==0.5.3", allow_custom_calls="lapack_*").ok


def test_only_a_loaded_export_initializes_lapack():
    source, target = call("lapack_sgeev_ffi"), "jaxlib==0.12.1"
    assert check(write(source, target, format="jaxexport"), target).ok
    assert not check(source, target).ok


def test_a_devices_call_that_is_no_longer_promised_fails_only_if_strict():
    source = call("cusolver_geqrf")
    found = check(source, "jaxlib==0.4.35")
    assert (found.ok, found.platforms, found.untried_platforms) == (True, ["cuda"], ["cuda"])
    assert any("does not promise" in note for note in found.notes)
    assert not check(source, "jaxlib==0.4.35", strict=True).ok
    assert problems(source, "tensorflow==2.22") == [("custom call cusolver_geqrf", "unknown")]


@pytest.mark.parametrize("target", ["jaxlib==0.12.1", "current"])
def test_another_devices_call_is_refused_by_name(target):
    (blocker,) = check(call("tpu_custom_call"), target, platform="cpu").blockers
    assert (blocker.problem, blocker.platform) == ("other-device", "cpu")
    assert "run the model on tpu" in blocker.way_out


def test_a_model_must_be_for_the_platform(command):
    source = shutil.copy(DATA / "nested-0.4.30.jaxexport", "m.jaxexport")
    found = check(Path(source), "jaxlib==0.6.2", platform="rocm")
    assert [blocker.kind for blocker in found.blockers] == ["platform"]
    moved = follow(command, *found.commands)
    assert portable.inspect(moved).interface.platforms == ["rocm"]


@pytest.mark.parametrize(
    ("key", "verdict", "problem"),
    [
        ("op:stablehlo.tan", None, "untried"),
        ("op:stablehlo.tan", "crashes", "crashes"),
        ("type:f32", "wrong", "wrong"),
        ("type:f32", None, "untried"),
    ],
)
def test_a_release_passes_only_what_it_was_seen_to_run(key, verdict, problem):
    document = table.release("jaxlib", "0.6.2").document
    features = {k: v for k, v in {**document["features"], key: verdict}.items() if v}
    target = parsing.of_releases([Release({**document, "features": features})], "mine")
    lacks = Gate(models.read(TAN.encode()), target, Findings()).lacks()
    assert [(lack.feature.key, lack.problem) for lack in lacks] == [(key, problem)]


def test_a_stripped_export_is_for_one_device(tmp_path):
    source, out = DATA / "sharded-0.4.30.jaxexport", tmp_path / "one.jaxexport"
    portable.convert(source, out, "jaxlib==0.12.1", strip_shardings=True)
    assert portable.inspect(out).interface.devices == 1
    assert "sharding" not in portable.load(out).to_text().replace("sharded", "").lower()


@pytest.mark.parametrize("target", ["jaxlib==0.12.2", "tensorflow==2.22", "iree==3.14"])
def test_plain_bytecode_passes_on_no_runtime(command, target):
    command(opt.main, ROOT / "examples/mlp.mlir", "--emit-bytecode", "-o", "plain.mlirbc")
    (blocker,) = portable.check("plain.mlirbc", target).files[0].blockers
    assert blocker.kind == "encoding" and blocker.way_out.startswith("portable convert")
