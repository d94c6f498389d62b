"""Scores what we say of the kernels in a folder of `jax.export` files, against Mosaic itself.

    python -m tools.kernels verdicts FOLDER RELEASE FILE    lines of [path, {chip: libtpu's error}]
    python -m tools.kernels layout   FOLDER RELEASE PYTHON  jaxlib's own check, up to 0.8.1
    python -m tools.kernels simplify FOLDER RELEASE PYTHON  our simplifier against MLIR's
    python -m tools.kernels read     FOLDER RELEASE PYTHON  does it read what we rewrite for it?

PYTHON has that release of JAX. `generate.py` fills a folder.
"""

import base64
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from portable.runtimes import gate, table

import portable
from portable import ir, pallas
from portable.pallas import operations
from portable.pallas.downgrade import Downgrade
from portable.pallas.embedding import Kernel

REFUSAL = re.compile(r"dimension (\d+) (?:is|must be) (?:a multiple of|divisible by \D*) ?(\d+)")


def ask(python, job, bodies):
    answers = []
    while left := bodies[len(answers) :]:
        command = [python, "-I", Path(__file__).with_name("worker.py"), job]
        done = subprocess.run(
            command, input=b"\n".join(map(base64.b64encode, left)), stdout=subprocess.PIPE
        )
        answers += map(json.loads, done.stdout.splitlines())
        answers += [{"error": "it crashed"}] * (len(answers) < len(bodies))
    return answers


def refusals(kernel, compiler):
    found = operations.judge([kernel], compiler)
    return {REFUSAL.search(f.name).groups() for f in found if f.kind == "alignment"}


def compare(ours, error):
    if not (theirs := REFUSAL.search(error)):
        return "other error" if error else "FALSE ALARM" if ours else "both accept"
    if theirs.groups() in ours:
        return "both refuse"
    return "both refuse, by another multiple" if ours else "MISSED"


def rewritten(programs, compiler):
    for path, program in programs.items():
        program, _ = operations.expand(program, pallas.find(program), compiler)
        yield from ((path, kernel) for kernel in pallas.find(program))


def verdicts(programs, compiler, file):
    for path, said in map(json.loads, Path(file).read_text().splitlines()):
        [kernel] = pallas.find(programs[Path(path).name])
        yield path, compare(refusals(kernel, compiler), said["v5e"]), said["v5e"]


def layout(programs, compiler, python):
    """Each kernel as it is, and with our promises. Copies and views are checked only in libtpu."""
    programs = {
        path: program
        for path, program in programs.items()
        if all(form.name != "tpu.memref_slice" for form in pallas.find(program)[0].module.forms)
    }
    plain = [(path, without_promises(program, compiler)) for path, program in programs.items()]
    for label, found in ("", plain), ("with promises: ", list(rewritten(programs, compiler))):
        for (path, kernel), said in zip(found, ask(python, "layout", [k.body for _, k in found])):
            yield path, label + compare(refusals(kernel, compiler), said["error"]), said["error"]


def without_promises(program, compiler):
    [kernel] = pallas.find(program)
    root = Downgrade(kernel.version, compiler.tpu, compiler.release, {}).run(kernel.module.root)
    return Kernel(kernel.holding(ir.flatten(root)), kernel.location, 1)


def simplify(programs, compiler, python):
    found = [(path, pallas.find(program)[0]) for path, program in programs.items()]
    for (path, kernel), said in zip(found, ask(python, "simplify", [k.body for _, k in found])):
        if said["error"]:
            yield path, "other error", said["error"]
            continue
        simpler = Kernel(kernel.with_body(base64.b64decode(said["body"])), kernel.location, 1)
        ours, theirs = refusals(kernel, compiler), refusals(simpler, compiler)
        yield path, "same" if ours == theirs else "FALSE ALARM" if ours > theirs else "MISSED", ""


def read(programs, compiler, python):
    found = list(rewritten(programs, compiler))
    for (path, kernel), said in zip(found, ask(python, "read", [k.body for _, k in found])):
        ours = [f.name for f in operations.judge([kernel], compiler) if f.kind == "kernel"]
        outcome = ("read", "MISSED") if not ours else ("FALSE ALARM", "both refuse")
        yield path, outcome[bool(said["error"])], f"{ours} {said['error']}"


def main(job, folder, release, source):
    programs = {p.name: portable.load(p)._program for p in sorted(Path(folder).glob("*.jaxexport"))}
    [row] = [row for row in table.of_package("jaxlib") if row.version == release]
    compiler, counts = gate.compiler_of(row), Counter()
    for path, outcome, detail in JOBS[job](programs, compiler, source):
        counts[outcome] += 1
        if not re.search("(accept|refuse|same|read)$", outcome):
            print(path, outcome, re.sub(r"error: .*?\)\): ", "", " ".join(detail.split()))[:220])
    print(*[f"{count:5} {outcome}" for outcome, count in sorted(counts.items())], sep="\n")
    return any("FALSE" in outcome for outcome in counts)


JOBS = {job.__name__: job for job in (verdicts, layout, simplify, read)}

if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 5 and sys.argv[1] in JOBS else __doc__)
