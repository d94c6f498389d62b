import os
import select
import subprocess
import sys
from pathlib import Path

import pytest

import portable
from portable import passes
from portable.cli import opt
from portable.cli.translate import main
from tests.samples import ERF, MLP, ROOT, TAN, unary, with_weight, write

EXAMPLE = ROOT / "examples" / "mlp.mlir"
SCRIPT = "import sys; from portable.cli.translate import main; sys.exit(main())"


@pytest.mark.parametrize("dashes", ["-", "--"])
def test_a_round_trip_through_pipes(command, dashes):
    written = command(main, f"{dashes}serialize", "-", f"{dashes}target=1.0.0", stdin=MLP.encode())
    assert written == (0, write(MLP, "1.0.0"), "")
    read = command(
        main, f"{dashes}deserialize", f"{dashes}print-stablehlo-version", stdin=written.raw
    )
    first, rest = read.out.split("\n", 1)
    assert first.endswith("version: 1.0.0") and rest == str(portable.parse_module(MLP))


def test_printing_and_writing_flags(command):
    for name, strip in (("kept.bc", "false"), ("stripped.shlo", "true")):
        arguments = ["--serialize", EXAMPLE, "--target", "1.9", f"--strip-debuginfo={strip}"]
        assert command(main, *arguments, "-o", name) == (0, b"", "")
    assert portable.inspect("kept.bc").format == "bytecode"
    flags = ["--deserialize", "--mlir-print-debuginfo", "--mlir-print-op-generic"]
    kept, stripped = (command(main, *flags, name).out for name in ("kept.bc", "stripped.shlo"))
    assert '"stablehlo.tanh"' in kept and "mlp.mlir" in kept and "mlp.mlir" not in stripped


def test_other_dialects_need_their_flag(command):
    arguments = ["--serialize", "--target=current"]
    refused = command(main, *arguments, stdin=ERF.encode())
    assert (refused.status, refused.raw) == (1, b"") and "--allow-other-dialects" in refused.err
    assert command(main, *arguments, "--allow-other-dialects", stdin=ERF.encode()).status == 0


def test_expand_reports_on_stderr(command):
    outcome = command(main, "--serialize", "--target=1.0", "--expand", stdin=TAN.encode())
    assert outcome.status == 0 and outcome.err.startswith("warning: ") and "tan" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ([], 2, "--serialize"),
        (["--serialize", EXAMPLE], 2, "--target"),
        (["--serialize", "--deserialize"], 2, "not allowed"),
        (["--serialise"], 2, "'--serialize'"),
        (["--serialize", EXAMPLE, "--target=9.9.9"], 1, "0.9.0"),
        (["--serialize", "missing.mlir", "--target=1.0"], 1, "missing.mlir"),
        (["--deserialize", EXAMPLE], 1, "text"),
        (["--deserialize"], 1, "empty"),
        (["--interpret", EXAMPLE], 1, "tensor<2x4xf32>"),
        (["--interpret", EXAMPLE, "--args=[1]"], 1, "dense"),
    ],
)
def test_exit_codes(command, arguments, status, words):
    outcome = command(main, *arguments)
    assert (outcome.status, outcome.raw) == (status, b"") and words in outcome.err


def test_a_syntax_error_shows_the_line_and_a_caret(command):
    Path("bad.mlir").write_text(unary("stablehlo.abs %x ; tensor<4xf32>"))
    message, line, caret = command(main, "--interpret", "bad.mlir").err.splitlines()[:3]
    assert message.startswith("bad.mlir:2:25: ") and line[caret.index("^")] == ";"


def test_interpret_prints_as_upstream(command):
    program = unary("stablehlo.negate %x : tensor<2x2xi32>", "tensor<2x2xi32>").encode()
    arguments = ["--interpret", "--args=[dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>]"]
    expected = "tensor<2x2xi32> {\n  [\n    [-1, -2],\n    [-3, -4]\n  ]\n}\n"
    assert command(main, *arguments, stdin=program).out == expected
    dense = command(main, *arguments, "--interpreter-print-dense", stdin=write(program))
    assert dense.out == "dense<[[-1, -2], [-3, -4]]> : tensor<2x2xi32>\n"


@pytest.mark.parametrize(
    "passes",
    [
        ["--stablehlo-compatibility-expander=target=1.0.0"],
        ["--pass-pipeline=builtin.module(stablehlo-compatibility-expander{target=1.0.0})"],
    ],
)
def test_opt_runs_passes_on_text_and_artifacts(command, passes):
    for data in (TAN.encode(), write(TAN)):
        printed = command(opt.main, *passes, stdin=data).out
        assert "stablehlo.sine" in printed and "stablehlo.tan" not in printed


def test_opt_goes_on_after_a_bad_part_and_counts_lines_in_the_whole_file(command):
    parts = "// -----\n".join([TAN, TAN.replace("tan", "tna"), ERF])
    outcome = command(opt.main, "--split-input-file", stdin=parts.encode())
    assert outcome.status == 1 and ":7:" in outcome.err
    assert "stablehlo.tan" in outcome.out and "chlo.erf" in outcome.out


def test_opt_names_the_nearest_pass_and_lists_them_all(command):
    assert "'stablehlo-refine-shapes'" in command(opt.main, "--stablehlo-refine-shape").err
    assert "'target'" in command(opt.main, "--vhlo-to-version=taget=1.0.0").err
    listed = command(opt.main, "--help").out
    assert all(f"--{name}\n" in listed for name in passes.PASSES)


def start(*arguments, **options):
    command = [sys.executable, "-c", SCRIPT, *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, **{"stderr": subprocess.PIPE, **options})


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    (path := tmp_path / "m.shlo").write_bytes(write(with_weight(100_000)[0]))
    with start("--deserialize", path, stdout=subprocess.PIPE) as child:
        child.stdout.read(10)
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_no_binary_goes_to_a_terminal():
    ours, theirs = os.openpty()
    with start("--serialize", EXAMPLE, "--target=1.0", stdout=theirs) as child:
        assert b"terminal" in child.stderr.read() and child.wait() == 2
    os.close(ours)
    os.close(theirs)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_slow_work_shows_progress_on_a_terminal():
    ours, theirs = os.openpty()
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": theirs}
    with start("--deserialize", **streams, env={**os.environ, "TERM": "xterm"}) as child:
        os.close(theirs)
        shown = b""
        while b"working" not in shown:  # It waits for its input until then.
            assert select.select([ours], [], [], 60)[0]
            shown += os.read(ours, 1000)
        assert child.communicate(write())[0].decode() == str(portable.parse_module(MLP))
    os.close(ours)


def test_a_small_job_imports_nothing_heavy(tmp_path):
    script = SCRIPT.replace("sys.exit(main())", "main(); print(*sys.modules)")
    arguments = ["--serialize", EXAMPLE, "--target=1.0", "-o", tmp_path / "m.shlo"]
    loaded = subprocess.check_output([sys.executable, "-c", script, *arguments], cwd=ROOT).split()
    assert b"portable.formats.shlo" in loaded
    assert not {b"numpy", b"ml_dtypes", b"rich", b"portable.passes"} & set(loaded)


def test_a_warning_stays_out_of_the_artifact_when_stderr_is_closed(command, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    outcome = command(main, "--serialize", "--target=1.0", "--expand", stdin=TAN.encode())
    assert portable.inspect(outcome.raw).target == "1.0.0"
