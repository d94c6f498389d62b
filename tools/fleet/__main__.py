"""Is the gate's word true, and does `convert` get a model there? Real releases are the judges.

    python -m tools.fleet [--quick | --pretrained] [--producer RELEASE]... [-k PATTERN] [RUNTIME]...

Old and new releases export the models of `zoo.py`. Each runtime then loads and runs every model of
its own kind as it is, and every model of any kind as `convert --expand` writes it for the CPU.
Nothing is prepared for a model. Models and verdicts are cached by content.

false ok     `check` passes a file that the runtime cannot run, or that gives wrong results
false alarm  `check` fails a file that runs
reach        a converted model runs. One that has no rewrite may be refused, and does not count:
             eig, Schur, a shard_map on one device, and symbolic shapes that must be refined first.
"""

import argparse
import hashlib
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import portable
from portable import models
from portable.api import formats
from portable.targets import parsing
from tools import builds
from tools.fleet import consumer
from tools.trials import Remembering

PRODUCER = Path(__file__).with_name("producer.py")
PRODUCERS = [
    *[f"jaxlib=={version}" for version in ("0.4.23", "0.4.30", "0.6.2", "0.12.1")],
    "jaxlib==0.4.23+tensorflow==2.15.1",
    "jaxlib==0.12.1+tensorflow==2.22.0",
]
RUNTIMES = [
    *[f"jaxlib=={version}" for version in ("0.4.30", "0.7.2", "0.9.2", "0.12.2")],
    *[f"tensorflow=={version}" for version in ("2.14.1", "2.22.1")],
    *[f"iree=={version}" for version in ("3.7.0", "3.14.0")],
]
_HUB = "huggingface_hub+safetensors"
SUITES = {
    "quick": {
        "producers": ["jaxlib==0.4.30", "jaxlib==0.12.1"],
        "runtimes": ["jaxlib==0.4.30", "jaxlib==0.12.1", "tensorflow==2.16.2", "iree==3.14.0"],
        "pattern": "^(indexing|sorting_symbolic|lapack_svd|lapack_solve_for_cuda|shard_map_grid)$",
    },
    "pretrained": {
        "producers": [f"jaxlib==0.12.1+{_HUB}", f"jaxlib==0.12.1+tensorflow==2.22.0+{_HUB}"],
        "runtimes": ["jaxlib==0.4.30", "tensorflow==2.16.2"],
        "pattern": "distilgpt2",
    },
}
_WITHOUT_REWRITE = ("lapack_eig", "lapack_eig_complex", "lapack_schur", "lapack_schur_complex")
_MEASURES = ("false ok", "false alarm", "reach")


def models_of(producer, pattern):
    suffix = "savedmodel" if "tensorflow" in producer else "jaxexport"
    sources = PRODUCER.read_bytes() + PRODUCER.with_name("zoo.py").read_bytes()
    key = hashlib.sha256(sources + pattern.encode()).hexdigest()[:12]
    folder = builds.CACHE / "fleet" / key / producer
    if not (folder / "ready").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        command = [builds.python_with(*producer.split("+")), PRODUCER, folder, suffix, pattern]
        subprocess.run(command, env=builds.ENVIRONMENT, check=True, capture_output=True)
        (folder / "ready").touch()
    return sorted(folder.glob(f"*.{suffix}"))


def judge(session, runtime, original):
    """Give rows of a measure, whether it held, and the case."""
    label = f"{original.stem} of {original.parent.name}"
    model, arrays = models.read(original), original.with_suffix(".npz")
    is_own = model.format == session.family.wrapper
    # Another framework gets a model for one device, and a collective has no such form.
    is_sharded = model.wrapper.devices(0, model.program) > 1
    platform = None if "cpu" in model.wrapper.calls[0].platforms else "cpu"
    if is_own:
        yield _word(session, runtime, original, arrays, f"{label} on {runtime}")[0]
    suffix = formats.FORMATS[formats.loaded_by(parsing.parse(runtime))].suffix
    with tempfile.TemporaryDirectory() as scratch:
        converted, case = Path(scratch, f"model{suffix}"), f"{label}, converted for {runtime}"
        options = {"platform": platform, "strip_shardings": is_sharded and not is_own}
        try:
            portable.convert(original, converted, runtime, expand=True, **options)
        except portable.PortableError as error:
            is_manual = options["strip_shardings"] and "partitioned by hand" in str(error)
            needs_refining = "symbolic" in original.stem and "portable refine" in str(error)
            if original.stem not in _WITHOUT_REWRITE and not is_manual and not needs_refining:
                yield "reach", False, f"{case}: {' '.join(str(error).split())[-300:]}"
            return
        row, failure = _word(session, runtime, converted, arrays, case)
        yield row
        yield "reach", not failure, f"{case}: {failure}"


def _word(session, runtime, file, arrays, case):
    """Return the row that says whether `check` was right about a file, and any failure."""
    failure = consumer.failure(session, file, arrays)
    (checked,) = portable.check(file, runtime, platform="cpu").files
    if failure:
        return ("false ok", not checked.ok, f"{case}: {failure}"), failure
    despite = checked.error or checked.blockers[:1]
    return ("false alarm", checked.ok, f"{case}: it runs, despite {despite}"), failure


def _arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("runtimes", nargs="*", default=RUNTIMES)
    help = "jaxlib==X, or jaxlib==X+tensorflow==Y"
    parser.add_argument("--producer", action="append", dest="producers", help=help)
    parser.add_argument("-k", dest="pattern", default="", help="only the models whose names match")
    for name, help in ("quick", "a few models, there and back"), ("pretrained", "DistilGPT-2"):
        parser.add_argument(f"--{name}", dest="suite", action="store_const", const=name, help=help)
    arguments = parser.parse_args()
    vars(arguments).update(SUITES.get(arguments.suite, {}))
    return arguments


def main():
    arguments = _arguments()
    warnings.simplefilter("ignore", portable.PortableWarning)
    producers = arguments.producers or PRODUCERS
    originals = [path for each in producers for path in models_of(each, arguments.pattern)]
    totals, misses = Counter(), Counter()
    for runtime in arguments.runtimes:
        with Remembering(runtime, consumer.DEVICES, "fleet") as session:
            rows = (row for original in originals for row in judge(session, runtime, original))
            for measure, held, case in rows:
                totals[measure] += 1
                if not held:
                    misses[measure] += 1
                    print(f"{measure}: {case}", flush=True)
    shown = {**misses, "reach": totals["reach"] - misses["reach"]}
    print("; ".join(f"{name} {shown.get(name, 0)}/{totals[name]}" for name in _MEASURES))
    return bool(misses) or not totals


if __name__ == "__main__":
    sys.exit(main())
