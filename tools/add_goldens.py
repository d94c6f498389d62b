"""Freeze what the compatibility suite lacks: new cases, goldens and snapshots.

    python -m tools.add_goldens [--no-jaxlib] [--model FILE.jaxexport ...]

It only adds. It overwrites no golden, and refuses to run while an evolution rule is broken.
"""

import argparse
import datetime
import shutil
import sys
from pathlib import Path

import portable
from compat_suite import HOME, compendium, evolution, expected, models
from compat_suite.goldens import Goldens
from compat_suite.kinds import KINDS, OURS
from compat_suite.manifest import Golden, Manifest, Pin, digest
from compat_suite.results import SuiteError
from portable import versions, vhlo
from portable.formats import text
from tools import reference_goldens
from tools.builds import JAXLIB

_US = f"stablehlo-portable {versions.RELEASE}"


def add(home=HOME, use_jaxlib=True):
    """Yields a line for each thing that it adds."""
    recorded, now = evolution.snapshots(home), evolution.today(home)
    goldens = Goldens(home, compendium.load(home))
    if broken := [line for rule in now for line in evolution.breaks(rule, recorded, now)]:
        raise SuiteError("\n  ".join(["nothing was added, since these may not change:", *broken]))

    yield from _add_pins(home, goldens, use_jaxlib)
    yield from _add_expected(home, goldens, use_jaxlib)
    manifest = goldens.manifest
    cases = [goldens.cases[name] for name in manifest.pins if name in goldens.cases]
    for version in versions.VERSIONS:
        for name, kind in OURS.items():
            if missing := kind.missing(cases, version, manifest.at(version, name)):
                data = kind.write(missing, version)
                yield _add_golden(home, goldens, version, name, _US, missing, data)
    for build, target in JAXLIB.items() if use_jaxlib else ():
        writer = f"jaxlib {build}"
        its_own = [golden for golden in manifest.goldens.values() if golden.writer == writer]
        if missing := KINDS["jaxlib"].missing(cases, target, its_own):
            taken, data = reference_goldens.write(build, missing)
            if taken:
                yield _add_golden(home, goldens, target, "jaxlib", writer, taken, data)
            if left := [case.name for case in missing if case.name not in {c.name for c in taken}]:
                yield f"{writer} cannot write {', '.join(left)}"

    (home / evolution.SNAPSHOTS).mkdir(exist_ok=True)
    (home / evolution.SURFACE).write_text(evolution.render(now), encoding="utf-8", newline="\n")
    for path in evolution.schema_files(home):
        shutil.copyfile(path, home / evolution.SNAPSHOTS / path.name)


def add_model(path: Path, home=HOME):
    """Beside it is an .npz file: JAX's inputs as `in0`, `in1` and so on, and outputs as `out0`."""
    files = {suffix: path.with_suffix(suffix).read_bytes() for suffix in (".jaxexport", ".npz")}
    files[".shlo"] = models.converted(files[".jaxexport"])
    frozen, folder = models.pin(path.stem, files), home / "goldens"
    if wrong := [problem for _, problem in models.problems(frozen, files)]:
        raise SuiteError("\n  ".join([f"{path.stem} was not added:", *wrong]))
    (folder / "models").mkdir(exist_ok=True)
    for name in frozen.files:
        with open(folder / name, "xb") as file:
            file.write(files[Path(name).suffix])
    Manifest.read(home).append(home, frozen)
    return f"added the model {path.stem}: {sum(map(len, files.values())):,} bytes"


def _add_pins(home, goldens, use_jaxlib):
    """A wrong output would be frozen for good, so the interpreter and XLA must both agree."""
    new = [case for name, case in goldens.cases.items() if name not in goldens.manifest.pins]
    runnable = [case for case in new if case.outputs]
    ours = {c.name: portable.interpret(c.module, c.inputs, entry=c.name) for c in runnable}
    theirs = reference_goldens.run_in_xla(runnable) if use_jaxlib and runnable else {}
    wrong = [
        f"{name}, in {runner}: {problem}"
        for runner, outputs in (("the interpreter", ours), ("XLA", theirs))
        for name, results in outputs.items()
        if (problem := compendium.mismatch(goldens.cases[name], results))
    ]
    if wrong:
        raise SuiteError("\n  ".join(["nothing was added, since these outputs differ:", *wrong]))
    # By first version, so that the cases of a golden are one range in the manifest.
    for case in sorted(new, key=lambda case: case.since):
        goldens.manifest.append(home, Pin.of(case, xla=case.name in theirs))
    if new:
        yield f"froze {len(new)} cases: {len(runnable)} run, and XLA confirms {len(theirs)}"


def _add_expected(home, goldens, use_jaxlib):
    new = [case for name, case in goldens.cases.items() if name not in goldens.expected]
    theirs = reference_goldens.normal_text(new) if use_jaxlib and new else {}
    for case in new:
        if case.name not in theirs:
            ours = text.print_module(vhlo.normal_form(case.module._program).root, True, True)
            yield f"jaxlib did not print {case.name}, so read its text in {expected.PATH}"
        expected.append(home, case.name, theirs.get(case.name) or expected.Expected(_US, ours))


def _add_golden(home, goldens, target, kind, writer, cases, data):
    number = len(goldens.manifest.at(target.opset, kind)) + 1
    name = f"{target.opset}/{kind}-{number}{KINDS[kind].suffix}"
    path = goldens.folder / name
    path.parent.mkdir(exist_ok=True)
    with open(path, "xb") as file:
        file.write(data)
    today, names = datetime.date.today().isoformat(), [case.name for case in cases]
    golden = Golden(name, str(target), kind, writer, today, digest(data), names)
    goldens.manifest.append(home, golden)
    return f"added {name}: {len(cases)} cases, {len(data):,} bytes"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    help = "install no jaxlib build: add no goldens of theirs, and confirm nothing in XLA"
    parser.add_argument("--no-jaxlib", action="store_true", help=help)
    help = "only freeze these jax.export files, each with the .npz file beside it"
    parser.add_argument("--model", nargs="+", type=Path, metavar="FILE", help=help)
    arguments = parser.parse_args()
    try:
        chosen = arguments.model and map(add_model, arguments.model)
        for line in chosen or add(use_jaxlib=not arguments.no_jaxlib):
            print(line, flush=True)
    except (SuiteError, portable.PortableError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
