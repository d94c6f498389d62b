import json
import os
from pathlib import Path
from xml.etree import ElementTree

import ml_dtypes
import numpy as np
import pytest

import portable
from portable.cli.main import main
from tests.samples import CUSTOM_CALL, MLP, TAN, unary, write


@pytest.fixture
def models(command):
    Path("models").mkdir()
    Path("models/mlp.shlo").write_bytes(write(MLP, "1.0.0"))
    Path("models/tan.mlir").write_text(TAN)


def test_convert(command, models):
    assert command(main, "convert", "models/mlp.shlo", "m.mlirbc", "--target=0.9.0").status == 0
    assert Path("m.mlirbc").read_bytes() == write(MLP, "0.9.0", format="bytecode")
    assert "stablehlo.tanh" in command(main, "convert", "m.mlirbc", "-", "--format=text").out
    assert command(main, "convert", "models/tan.mlir", "t.shlo", "--target=1.0").status == 1
    assert not Path("t.shlo").exists()


def test_refine(command):
    dynamic = unary("stablehlo.abs %x : tensor<?x4xf32>", "tensor<?x4xf32>")
    Path("in.shlo").write_bytes(write(dynamic, "1.3.0"))
    assert command(main, "refine", "in.shlo", "out.shlo", "--types", "tensor<2x4xf32>").status == 0
    found = portable.inspect("out.shlo")
    assert (found.target, found.signatures) == (
        "1.3.0",
        {"main": "(tensor<2x4xf32>) -> tensor<2x4xf32>"},
    )
    assert command(main, "refine", "in.shlo", "bad.shlo", "--types", "tensor<2x5xf32>").status == 1


SUBTRACT = """func.func @main(%a: tensor<2xbf16> loc("a"), %b: tensor<2xbf16> loc("b"))
    -> tensor<2xbf16> {
  %c = stablehlo.subtract %a, %b : tensor<2xbf16>
  return %c : tensor<2xbf16>
}"""


@pytest.mark.parametrize("names", [("b", "a"), ("arr_1", "arr_0")])
def test_run_matches_arguments_by_name_and_knows_bfloat16(command, names):
    Path("m.shlo").write_bytes(write(SUBTRACT))
    b, a = (np.array(values, ml_dtypes.bfloat16) for values in ([1, 2], [5, 3]))
    np.savez("x.npz", **dict(zip(names, (b, a))))
    assert command(main, "run", "m.shlo", "--inputs", "x.npz", "--outputs", "y.npz").status == 0
    assert np.load("y.npz")["arr_0"].tolist() == [4, 1]


def test_run_takes_what_interpret_takes_and_its_own_outputs(command):
    pair = "tuple<tensor<2xbf16>, tensor<i4>>"
    Path("m.mlir").write_text(f"func.func @f(%x: {pair}) -> {pair} {{ return %x : {pair} }}")
    np.savez("x.npz", np.array([1.5, np.nan], ml_dtypes.bfloat16), np.array(-3, ml_dtypes.int4))
    assert command(main, "run", "m.mlir", "--inputs", "x.npz", "--outputs", "y.npz").status == 0
    assert "[1.500000e+00, 0x7FC0]" in command(main, "run", "m.mlir", "--inputs", "y.npz").out
    np.savez("x.npz", np.array([0.1, 0], np.float32), np.int8(0))
    assert "bad-arguments" in command(main, "run", "m.mlir", "--inputs", "x.npz").err
    Path("m.mlir").write_text("module { module { func.func @f() { return } } }")
    np.savez("x.npz")
    assert command(main, "run", "m.mlir").status == 0
    assert command(main, "run", "m.mlir", "--inputs", "x.npz").status == 0


def test_run_with_a_seed_repeats_and_bad_inputs_are_refused(command, models):
    first, again, other = (command(main, "run", "models/mlp.shlo", "--seed", s) for s in (1, 1, 2))
    assert first.status == 0 and first == again != other
    assert "--seed" in command(main, "run", "models/mlp.shlo").err
    assert "npz" in command(main, "run", "models/mlp.shlo", "--inputs", "models/tan.mlir").err
    assert "limit" in command(main, "run", "models/mlp.shlo", "--seed=0", "--max-steps=2").err


def test_inspect(command):
    Path("m.shlo").write_bytes(write(TAN, metadata={"note": "\x1b[2J", "raw": b"\xff"}))
    shown = command(main, "inspect", "m.shlo").out
    assert "stablehlo.tan at -:2:8" in shown and "\x1b" not in shown
    found = json.loads(command(main, "inspect", "m.shlo", "--json").out)
    assert (found["required_version"], found["metadata"]["raw"]) == ("1.4.0", "ff")
    cut = command(main, "inspect", "-", stdin=write()[:-1])
    assert cut.status == 1 and "cut short" in cut.out and portable.get_current_version() in cut.out


def test_diff(command, models):
    Path("mlp.mlir").write_text(MLP)
    assert command(main, "diff", "mlp.mlir", "models/mlp.shlo") == (0, b"the same program\n", "")
    command(main, "convert", "models/tan.mlir", "old.shlo", "--target=1.0", "--expand")
    assert command(main, "diff", "models/tan.mlir", "old.shlo").status == 1
    outcome = command(main, "diff", "models/tan.mlir", "old.shlo", "--run", "--json")
    assert outcome.status == 0 and json.loads(outcome.out)["same_results"]


def test_check_and_verify(command, models):
    assert command(main, "check", "models", "--target=1.4", "-j1").status == 0
    failed = command(main, "check", "models", "--target=1.0", "--jobs=2")
    assert failed.status == 1 and "1 of 2 files" in failed.out and "--expand" in failed.out
    assert command(main, "check", "models", "--target=1.0", "--expand", "-j1").status == 0
    assert command(main, "check", "*.nothing", "--target=1.0").status == 2
    assert command(main, "verify", "models", "-j1").status == 0
    Path("models/cut.shlo").write_bytes(write()[:100])
    verdicts = json.loads(command(main, "verify", "models", "--json", "-j1").out)["files"]
    assert [file["ok"] for file in verdicts] == [False, True, True]


def test_settings_are_found_from_a_subfolder_and_flags_win(command, models, monkeypatch):
    settings = Path("pyproject.toml").resolve()
    settings.write_text('[tool.portable]\npaths = ["models"]\ntarget = "1.0"\njobs = 1')
    monkeypatch.chdir("models")
    assert command(main, "check").status == 1
    assert command(main, "check", "--target=1.4").status == 0
    for line, words in (('taget = "1.0"', "'target'"), ("target = 1.10", "quotes"), ("[", "read")):
        settings.write_text(f"[tool.portable]\n{line}")
        outcome = command(main, "check")
        assert outcome.status == 2 and words in outcome.err


def test_names_from_files_stay_text(command):
    evil = r"<script>&\1B[2J\0A::error::x%0A\FF"
    program = CUSTOM_CALL.replace("@kernel", f'@"{evil}"').replace(
        "return", f'%t = stablehlo.tan %x : tensor<4xf32> loc("{evil}":1:2)\n  return'
    )
    Path("a,b&c.mlir").write_text(program)
    flags = ["--target=1.0", "--github", "--html=r.html", "--junit=r.xml"]
    shown = command(main, "check", "a,b&c.mlir", *flags).out
    annotations = [line for line in shown.splitlines() if line.lstrip().startswith("::")]
    assert {line.split("::")[1] for line in annotations} == {"error file=a%2Cb&c.mlir"}
    assert "\x1b" not in shown and "%250A" in annotations[0]
    assert "<script>" not in Path("r.html").read_text("utf-8")
    assert "<script>&" in ElementTree.parse("r.xml").find(".//failure").text


def test_versions(command):
    assert "by 2026-12-25" in command(main, "versions").out
    table = json.loads(command(main, "versions", "--json").out)
    assert len(table["versions"]) >= 38 and table["windows"]["12-weeks"] == "1.20.0"


def test_explain(command):
    assert "lowest target" in command(main, "explain", "too-new").out
    assert "'too-new'" in command(main, "explain", "too-neww").err
    assert "deadlock" in command(main, "explain").out


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [(("inspect", "gone.shlo"), 1, "io"), (("verify", "*.gone"), 2, "bad-option")],
)
def test_json_also_describes_a_refusal(command, arguments, status, code):
    outcome = command(main, *arguments, "--json")
    assert outcome.status == status
    assert json.loads(outcome.out) == {"error": {"code": code, "message": outcome.err.strip()}}


def test_paths_may_stand_on_both_sides_of_a_flag(command, models):
    outcome = command(main, "check", "models/mlp.shlo", "--target=1.4", "models/tan.mlir", "-j1")
    assert "2 of 2" in outcome.out
    outcome = command(main, "check", "models", "--targt", "1.4")
    assert outcome.status == 2
    assert "Did you mean '--target'?" in outcome.err


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_no_artifact_is_written_to_a_terminal_by_its_path(command, models):
    descriptors = os.openpty()
    outcome = command(main, "convert", "models/mlp.shlo", os.ttyname(descriptors[1]))
    for descriptor in descriptors:
        os.close(descriptor)
    assert (outcome.status, "terminal" in outcome.err) == (2, True)


def test_inputs_behind_a_password_are_refused(command, models):
    np.savez("x.npz", np.zeros((2, 4), np.float32))
    data = bytearray(Path("x.npz").read_bytes())
    data[data.rindex(b"PK\1\2") + 8] |= 1  # The zip entry's flag for encryption.
    Path("x.npz").write_bytes(data)
    assert "wrong-format" in command(main, "run", "models/mlp.shlo", "--inputs", "x.npz").err
