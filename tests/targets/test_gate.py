"""What is expected here was seen on the real releases, by `tools.fleet` or `tools.survey`."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import portable
from portable import models
from portable.cli.main import main
from tests.samples import CUSTOM_CALL, ERF, FP8, MLP, ROOT, TAN, refusal, unary, write

DATA = ROOT / "tests" / "models" / "data"
pytestmark = pytest.mark.filterwarnings("ignore::portable.PortableWarning")


def check(source, target, **options):
    source = source.encode() if isinstance(source, str) else source
    return portable.check(source, target, **options).files[0]


def call(target):
    return unary(f"stablehlo.custom_call @{target}(%x) : (tensor<4xf32>) -> tensor<4xf32>")


def follow(command, advice):
    """Run the command that some advice gives, and return its output's name."""
    words = shlex.split(re.search("`portable (.*)`", advice)[1])
    outcome = command(main, *words)
    assert outcome.status == 0, outcome.err
    return words[2]


@pytest.mark.parametrize(
    ("name", "target", "problem"),
    [
        ("nested-0.12.1.jaxexport", "jaxlib==0.7.2", "wrapper version 13"),
        ("nested-0.4.30.jaxexport", "jaxlib==0.12.1", "expired"),
        ("nested-0.4.30.jaxexport", "jaxlib>=0.4.35", "expired"),
        ("sharded-0.12.1.jaxexport", "jaxlib==0.8.3", "without its shardings"),
        ("sharded-0.12.1.jaxexport", "jaxlib>=0.4.35", "sdy"),
        ("sharded-0.9.2.jaxexport", "jaxlib==0.6.2", "the dialect sdy"),
        ("sharded-0.4.30.jaxexport", "jaxlib==0.12.1", "HLO shardings"),
        ("symbolic-0.12.1.jaxexport", "jaxlib==0.4.23", "wrapper version 13"),
        ("symbolic-0.12.1.jaxexport", "tensorflow==2.16", "no loader"),
        ("dense", "tensorflow==2.14", "calling convention 10"),
    ],
)
def test_each_way_out_is_a_command_that_works(command, name, target, problem):
    copy = shutil.copytree if (DATA / name).is_dir() else shutil.copy
    found = check(Path(copy(DATA / name, f"my {name}")), target)
    assert not found.ok and any(problem in f"{b.name} {b.way_out}" for b in found.blockers)
    assert len({blocker.way_out.partition("`")[2] for blocker in found.blockers}) == 1
    assert check(Path(follow(command, found.blockers[0].way_out)), target).ok


def test_a_range_gets_the_fields_of_all_its_releases(tmp_path):
    portable.convert(
        DATA / "sharded-0.12.1.jaxexport", out := tmp_path / "m.bin", "jax>=0.4.30", expand=True
    )
    wrapper = models.read(out).wrapper
    assert wrapper.layout == (2, True, True, True, True, False)
    assert {each.convention for each in wrapper.calls} == {9}
    assert portable.inspect(out).target == "1.1.3"


def test_a_refusal_names_every_blocker_and_writes_nothing(tmp_path):
    parts = TAN, FP8.replace("@main", "@a"), call("lapack_sgesdd_ffi").replace("@main", "@b")
    arguments = "".join(parts).encode(), tmp_path / "out.mlirbc", "jaxlib==0.4.30"
    message = refusal("too-new", portable.convert, *arguments)
    assert all(word in message for word in ("stablehlo.tan", "f8E4M3", "lapack_sgesdd_ffi"))
    assert "rewrites stablehlo.tan, but not the rest" in message
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("target", ["jaxlib==0.12.1", "1.11"])
def test_text_that_passes_can_be_written(command, target):
    Path("erf.mlir").write_text(ERF)
    found = check(Path("erf.mlir"), target)
    assert found.ok and check(Path(follow(command, found.notes[0])), target).ok


@pytest.mark.parametrize("content", [MLP.encode(), write(MLP, "0.9.0")])
def test_a_file_named_as_bytecode_must_be_bytecode(command, content):
    Path("m.mlirbc").write_bytes(content)
    (blocker,) = check(Path("m.mlirbc"), "jaxlib==0.4.38").blockers
    assert check(Path(follow(command, blocker.way_out)), "jaxlib==0.4.38").format == "bytecode"
    assert check(Path("m.mlirbc"), "1.8").ok


def test_custom_calls_by_what_is_known():
    assert check(call("lapack_spotrf"), "jaxlib==0.5.3", strict=True).ok
    lacking = check(call("lapack_spotrf"), "jaxlib>=0.5.3", allow_custom_calls=["*"])
    assert [(b.kind, "0.6.0 to" in b.way_out) for b in lacking.blockers] == [("custom call", True)]
    unknown = check(CUSTOM_CALL, "jaxlib==0.6.2")
    assert unknown.ok and any("kernel" in note for note in unknown.notes)
    for target in ("jaxlib==0.6.2", "1.8"):
        assert not check(CUSTOM_CALL, target, strict=True, allow_custom_calls=["k"]).ok
        assert check(CUSTOM_CALL, target, strict=True, allow_custom_calls="k*").ok
    refusal("bad-option", check, CUSTOM_CALL, "1.8", allow_custom_calls=[1])


@pytest.mark.parametrize("key", ["allow-custom-call", "allow_custom_calls"])
def test_settings(command, key):
    Path("c.mlir").write_text(CUSTOM_CALL)
    settings = '[tool.portable]\ntarget = "jaxlib==0.6.2"\nstrict = true\n'
    Path("pyproject.toml").write_text(settings)
    assert command(main, "check", "c.mlir").status == 1
    assert command(main, "check", "c.mlir", "--no-strict").status == 0
    Path("pyproject.toml").write_text(f'{settings}{key} = ["ker*"]')
    assert command(main, "check", "c.mlir").status == 0


def test_the_matrix_has_a_column_for_each_release(command):
    path = DATA / "nested-0.4.30.jaxexport"
    page = command(main, "check", path, "--target=jaxlib==0.6.2", "--html=-").out
    marks = dict(zip(re.findall("<span>jaxlib (.*?)<", page), re.findall(r"<td class=(\w+)", page)))
    assert [marks[v] for v in ("0.4.13", "0.6.2", "0.12.1")] == ["fail", "pass", "fail"]


def test_a_bare_program_is_judged_for_each_platform_that_it_calls():
    both = call("cusolver_potrf_ffi").replace(
        "return", "stablehlo.custom_call @lapack_sgesdd_ffi(%x) : (tensor<4xf32>) -> ()\nreturn"
    )
    assert check(both, "jaxlib==0.8.3", strict=True).ok
    found = check(both, "tensorflow==2.16")
    assert [blocker.name for blocker in found.blockers] == ["custom call lapack_sgesdd_ffi"]
    assert any("cusolver_potrf_ffi" in note for note in found.notes)
    assert not check(call("cusolver_potrf_ffi"), "tensorflow==2.16", strict=True).ok


def test_the_summary_names_the_runtime(command):
    outcome = command(main, "check", str(DATA / "nested-0.4.30.jaxexport"), "--target=jax==0.12.2")
    assert "0 of 1 file runs on jax==0.12.2 (StableHLO 1.25.0)" in outcome.out


def test_a_plain_version_gives_a_command_too(command):
    Path("tan.mlir").write_text(TAN)
    (blocker,) = check(Path("tan.mlir"), "1.0").blockers
    assert check(Path(follow(command, blocker.way_out)), "1.0").format == "bytecode"


def test_a_stripped_export_is_for_one_device(tmp_path):
    source, out = DATA / "sharded-0.4.30.jaxexport", tmp_path / "one.jaxexport"
    portable.convert(source, out, "jaxlib==0.12.1", strip_shardings=True)
    assert portable.inspect(out).interface.devices == 1
    assert "sharding" not in portable.load(out).to_text().replace("sharded", "").lower()


def test_hlo_shardings_gain_a_mesh_where_one_is_read(tmp_path):
    portable.convert(DATA / "sharded-0.4.30.jaxexport", out := tmp_path / "m", "jaxlib==0.10.2")
    assert models.read(out).wrapper.layout.named_shardings
