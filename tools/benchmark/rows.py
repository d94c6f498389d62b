"""What is measured, against what, and how each result is shown to be right."""

import filecmp
import functools
import shutil
from pathlib import Path
from typing import NamedTuple

import numpy as np
from jax._src.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

import portable
from portable.interpreter.comparison import ACROSS_RUNTIMES, compare
from tools.benchmark import measuring
from tools.benchmark.jobs import TARGET


class Row(NamedTuple):
    workload: str
    job: str
    ours: float
    baseline: float | None
    """jaxlib's figure, or for a row on growth, ours on a tenth of the work."""
    goal: float | None = None
    """The least that baseline / ours should be."""
    unit: str = "s"
    ours_mib: float | None = None
    baseline_mib: float | None = None


def _as_jaxlib_reads_it(path):
    """The program's text with locations, after libStablehlo's own round trip."""
    data, context = path.read_bytes(), make_ir_context()
    if data[8:12] == b"SHLO":
        data = portable.deserialize_portable_artifact(data, debug_info=True).encode()
    if b"StableHLO_v" not in data[:20]:
        data = stablehlo.serialize_portable_artifact(ir.Module.parse(data, context), TARGET)
    module = stablehlo.deserialize_portable_artifact(context, data)
    return module.operation.get_asm(enable_debug_info=True)


@functools.cache
def _expected(path):
    return _as_jaxlib_reads_it(path)


def _fingerprint(path):
    return portable.inspect(path).fingerprint


class Bench:
    def __init__(self, files, repeats):
        self.files, self.repeats = files, repeats
        self.outputs = [files.folder / f"{side}.out" for side in ("ours", "baseline")]

    def pair(self, workload, job, ours, baseline, goal=None, repeats=None):
        """Each side is (job, file). They take turns, so that noise falls on both."""
        sides = [(name, self.files[file]) for name, file in (ours, baseline)]
        costs = [
            [
                measuring.job(*side, output, keep=not left)
                for side, output in zip(sides, self.outputs)
            ]
            for left in reversed(range(repeats or self.repeats))
        ]
        mine, theirs = map(measuring.median, zip(*costs))
        return Row(workload, job, mine.seconds, theirs.seconds, goal, "s", mine.mib, theirs.mib)

    def program(self, name, label, goals):
        for job, ours, theirs, inputs in (
            ("module to artifact", "ours_write", "theirs_write", ("mlir", "mlir")),
            ("artifact to module", "ours_read", "theirs_read", ("shlo", "bc")),
            ("text to artifact", "ours_from_text", "theirs_from_text", ("mlir", "mlir")),
            ("artifact to text", "ours_to_text", "theirs_to_text", ("shlo", "bc")),
            ("module to bytecode", "ours_write_bytecode", "theirs_write", ("mlir", "mlir")),
            ("bytecode to module", "ours_read", "theirs_read", ("bc", "bc")),
        ):
            if job in goals:
                sides = (ours, f"{name}.{inputs[0]}"), (theirs, f"{name}.{inputs[1]}")
                row = self.pair(self.label(name, label), job, *sides, goals[job])
                self.same_text(f"{name}.bc")
                yield row

    def label(self, name, label):
        ops = sum(portable.inspect(self.files[f"{name}.shlo"]).op_counts.values())
        return f"{label}, {ops:,} ops"

    def same_text(self, source):
        if _as_jaxlib_reads_it(self.outputs[0]) != _expected(self.files[source]):
            raise SystemExit(f"{source}: the result is wrong")

    def same_program(self, source, output=0):
        if _fingerprint(self.outputs[output]) != _fingerprint(self.files[source]):
            raise SystemExit(f"{source}: the result is wrong")


def training(bench):
    goals = {"module to artifact": 5, "artifact to module": 4, "text to artifact": 2}
    goals |= {"artifact to text": 3, "module to bytecode": 2, "bytecode to module": 2}
    yield from bench.program("training", "Training step", goals)
    sizes = [bench.files[f"training.{suffix}"].stat().st_size / 1024 for suffix in ("shlo", "bc")]
    yield Row(bench.label("training", "Training step"), "artifact size", *sizes, 4, "KiB")


def views(bench):
    label = bench.label("training", "Training step")
    for job, result in (("walk", Path.read_bytes), ("rewrite", _fingerprint)):
        sides = (f"ours_{job}", "training.shlo"), (f"theirs_{job}", "training.bc")
        row = bench.pair(label, f"{job} from Python", *sides, 1 / 2)
        if len(set(map(result, bench.outputs))) != 1:
            raise SystemExit(f"{job}: the results differ")
        yield row


def others(bench):
    no_goals = dict.fromkeys(["text to artifact", "artifact to text"])
    yield from bench.program("cnn", "CNN", no_goals)
    yield from bench.program("experts", "Mixture of experts", no_goals)


def worst_case(bench):
    goals = dict.fromkeys(["text to artifact", "artifact to text"], 1 / 3)
    yield from bench.program("worst_case", "No two of one form", goals)


def weights(bench):
    label = "400 MiB of weights"
    yield bench.pair(label, "save", ("ours_save", "weights.bc"), ("theirs_save", "weights.bc"), 3)
    bench.same_program("weights.shlo")
    yield bench.pair(label, "load", ("ours_load", "weights.shlo"), ("theirs_load", "weights.bc"))
    bench.same_program("weights.shlo")
    sides = ("ours_convert_text", "weights.mlir"), ("theirs_convert_text", "weights.mlir")
    yield bench.pair(label, "text file to bytecode file", *sides, 3)
    bench.same_program("weights.shlo")


_JAXLIB_SCRIPT = """
import sys
from jaxlib.mlir.dialects import stablehlo
source, target = sys.argv[1:]
sys.stdout.buffer.write(stablehlo.serialize_portable_artifact_str(open(source).read(), target))
"""
_OUR_SCRIPT = "import sys; from portable.cli.translate import main; sys.exit(main())"


def start_up(bench):
    source = bench.files["small.mlir"]
    commands = (
        ["-c", _OUR_SCRIPT, "--serialize", source, f"--target={TARGET}"],
        ["-c", _JAXLIB_SCRIPT, source, TARGET],
    )
    costs = [
        list(map(measuring.process, commands, bench.outputs)) for _ in range(4 * bench.repeats + 1)
    ]
    bench.same_program("small.bc")
    mine, baseline = map(measuring.median, zip(*costs[1:]))
    yield Row(bench.label("small", "Small export"), "whole process", mine[0], baseline[0], 2)


def interpreter(bench):
    sides = ("ours_run", "gpt2.mlir"), ("theirs_run", "gpt2.mlir")
    row = bench.pair("GPT-2-sized model", "interpreter, against compiled XLA", *sides, 1 / 5, 3)
    ours, theirs = (np.fromfile(output, np.float32) for output in bench.outputs)
    if not (verdict := compare(ours, theirs, ACROSS_RUNTIMES)):
        raise SystemExit(f"the interpreter differs from XLA: {verdict.text}")
    yield row


def _growth(bench, label, job, function, name, suffix):
    sides = (function, f"{name}_x10.{suffix}"), (function, f"{name}.{suffix}")
    return bench.pair(f"10× the {label}, against 1×", job, *sides, 1 / 12, min(bench.repeats, 3))


def growth(bench):
    for job, function, suffix in (
        ("text to artifact", "ours_from_text", "mlir"),
        ("artifact to text", "ours_to_text", "shlo"),
    ):
        yield _growth(bench, "ops and functions", job, function, "training", suffix)
        bench.same_program("training_x10.shlo")
    yield _growth(
        bench, "weights", "save and retarget", "ours_load_save_retarget", "weights", "shlo"
    )
    bench.same_program("weights_x10.shlo")


def simplification(bench):
    yield _growth(bench, "ops and functions", "simplify", "ours_simplify", "training", "shlo")
    before, after = (portable.inspect(p) for p in (bench.files["training.shlo"], bench.outputs[1]))
    if sum(after.op_counts.values()) >= sum(before.op_counts.values()):
        raise SystemExit("nothing was simplified")


def huge(bench):
    source = bench.files["weights_6gib.shlo"]
    cost = measuring.job("ours_load_save_retarget", source, bench.outputs[0], keep=False)
    if not filecmp.cmp(source, bench.outputs[0], shallow=False):
        raise SystemExit("6 GiB of weights came back different")
    source.unlink()
    yield Row("6 GiB of weights", "save and retarget", cost.seconds, None, ours_mib=cost.mib)


_CHECK_SCRIPT = """
import contextlib, sys
from portable.cli.main import main
folder, where = sys.argv[1:]
with contextlib.ExitStack() as stack:
    flags = []
    if where == "cluster":
        from distributed import LocalCluster
        cluster = LocalCluster(threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
        flags = ["--scheduler", stack.enter_context(cluster).scheduler_address]
    main(["check", folder, "--target=1.12", "--json", *flags])
"""


def registry(bench, count=5000):
    folder = bench.files.folder / "registry"
    folder.mkdir(exist_ok=True)
    for number in range(count):
        shutil.copy(bench.files["small.shlo"], folder / f"{number:04}.shlo")
    for where, output in zip(("local processes", "cluster"), bench.outputs):
        seconds = measuring.process(["-c", _CHECK_SCRIPT, folder, where], output).seconds
        yield Row(
            f"{count:,} small exports", f"check, {where}", count / seconds, None, unit="files/s"
        )
    shutil.rmtree(folder)
    reports = [output.read_text() for output in bench.outputs]
    if reports[0] != reports[1] or reports[0].count('"ok": true') != count + 1:
        raise SystemExit("the reports are wrong, or differ")


GROUPS = {
    f.__name__: f for f in (training, views, others, worst_case, weights, start_up, interpreter)
}
SLOW_GROUPS = {f.__name__: f for f in (growth, simplification, huge, registry)}
