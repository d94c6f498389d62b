"""Check our bytecode against the real libStablehlo of every jaxlib build that we support.

    python -m tools.old_readers [--jaxlib X.Y.Z]... [PROGRAM]...

Each build reads what we write for its version, with debug locations, prints it and writes it again.
Its text must be the program that we gave it, and its artifact too, locations included.
"""

import argparse
import difflib
import os
import re
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import portable
from compat_suite import compendium
from portable import versions
from tools.builds import JAXLIB, python_with

ROOT = Path(__file__).resolve().parent.parent
WORKER = ROOT / "tools" / "old_reader_worker.py"
OWN_PROGRAMS = ("examples/*.mlir", "tests/formats/bytecode/*.mlir")
# No target says which ops the other dialects have.
LACKS_OTHER_OP = re.compile(r"unregistered operation '(chlo|sdy)\.")
COLUMNS = ("Too new for it", "It reads ours", "We read its", "It cannot write", "Failures")


def write(module, target):
    mixed = target >= versions.OTHER_DIALECTS
    return portable.serialize_portable_artifact(module, str(target), mixed, format="bytecode")


def run_build(jaxlib, folder, target):
    command = [python_with(f"jaxlib=={jaxlib}"), WORKER, folder, str(target)]
    environment = {**os.environ, "JAX_PLATFORMS": "cpu", "PYTHONPATH": ""}
    tried = 0
    while (run := subprocess.run(command, env=environment, capture_output=True)).returncode:
        before, tried = tried, len(list(folder.glob("*.tried")))
        if tried == before:
            sys.exit(f"jaxlib {jaxlib} does not start:\n{run.stderr.decode(errors='replace')}")


def comparable(module, target, is_text):
    if not is_text:
        return module.to_text(generic=True, debug_info=True)
    # Early builds print the defaults of their day, leave out some locations, and have no `ui8`.
    spelled = portable.load(write(module, target)).to_text(generic=True)
    return spelled.replace("!quant.uniform<ui", "!quant.uniform<u")


def problem_with(output, ours, target):
    """Why a file that a build wrote is not the program that we wrote, or None."""
    if not output.exists():
        return output.with_suffix(".tried").read_text(encoding="utf-8") or "the build crashed"
    try:
        expected, found = (
            comparable(portable.load(path.read_bytes()), target, output.suffix == ".text")
            for path in (ours, output)
        )
    except portable.PortableError as error:
        return str(error)
    changes = difflib.unified_diff(expected.splitlines(), found.splitlines(), n=0, lineterm="")
    return None if found == expected else "\n".join(line[:300] for line in list(changes)[3:7])


def check_build(jaxlib, modules):
    target, counts = JAXLIB[jaxlib], Counter()
    with tempfile.TemporaryDirectory() as temporary:
        folder, written = Path(temporary), {}
        for number, (name, module) in enumerate(modules.items()):
            try:
                artifact = write(module, target)
            except portable.PortableError as error:
                if error.code not in ("too-new", "other-dialect"):
                    raise
                counts["Too new for it"] += 1
            else:
                written[name] = folder / f"{number}.ours"
                written[name].write_bytes(artifact)
        run_build(jaxlib, folder, target)
        for name, path in written.items():
            if LACKS_OTHER_OP.search(path.with_suffix(".tried").read_text(encoding="utf-8")):
                counts["Too new for it"] += 1
                continue
            for column, suffix in (("It reads ours", ".text"), ("We read its", ".theirs")):
                problem = problem_with(path.with_suffix(suffix), path, target)
                if not problem:
                    counts[column] += 1
                elif problem.startswith("failed to serialize module"):
                    counts["It cannot write"] += 1
                else:
                    counts["Failures"] += 1
                    print(f"FAILED jaxlib {jaxlib}, {name}, {column.lower()}:\n{problem}\n")
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("programs", nargs="*", type=Path, help="default: the project's own")
    parser.add_argument("--jaxlib", action="append", choices=JAXLIB, help="default: all")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", portable.PortableWarning)
    paths = arguments.programs or sorted(p for glob in OWN_PROGRAMS for p in ROOT.glob(glob))
    modules = {str(path): portable.load(path) for path in paths}
    if not arguments.programs:
        modules |= {name: case.module for name, case in compendium.load().items()}
    results = {build: check_build(build, modules) for build in arguments.jaxlib or JAXLIB}

    print(f"{len(modules)} programs\n")
    print("| jaxlib | StableHLO | Format |", " | ".join(COLUMNS), "|")
    print("|---" * (3 + len(COLUMNS)) + "|")
    for build, counts in results.items():
        target = JAXLIB[build]
        head = (build, target, versions.ROWS[target.opset].bytecode_format)
        print("|", " | ".join(map(str, (*head, *(counts[column] for column in COLUMNS)))), "|")
    return any(counts["Failures"] for counts in results.values())


if __name__ == "__main__":
    sys.exit(main())
