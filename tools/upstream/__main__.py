"""List what the newest jaxlib has that this project lacks.

    python -m tools.upstream [JAXLIB]

It exits with 1 if it lists anything, and with 2 if it cannot look.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from tools import builds
from tools.upstream import index, opset


def facts_of(jaxlib):
    command = [builds.python_with(f"jaxlib=={jaxlib}"), Path(__file__).with_name("worker.py")]
    run = subprocess.run(command, env=builds.ENVIRONMENT, stdout=subprocess.PIPE, check=True)
    return json.loads(run.stdout)


def lacking(facts):
    for check in opset.CHECKS:
        yield from check(facts)
    try:
        from tools.upstream import runtimes, wrapper
    except ImportError as error:  # Halfway through a new version, the package refuses to load.
        yield f"wrappers, custom calls and releases were not compared: {error}"
        return
    yield from wrapper.lacking(facts)
    yield from runtimes.stable_calls(facts)
    yield from runtimes.releases()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("jaxlib", nargs="?", help="default: the newest that the index has")
    arguments = parser.parse_args()
    try:
        jaxlib = arguments.jaxlib or index.releases("jaxlib")[-1]
        facts = facts_of(jaxlib)
        found = list(lacking(facts))
    except (OSError, subprocess.CalledProcessError) as error:
        parser.exit(2, f"{error}\n")
    subject = f"jaxlib {jaxlib}, with StableHLO {facts['stablehlo']}"
    print(f"Lacking from {subject}:" if found else f"Nothing is lacking from {subject}.")
    for line in found:
        print(f"  {line}")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
