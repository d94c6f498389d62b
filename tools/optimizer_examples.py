"""Counts the folder and simplifier examples in a folder that reach their expected effect.

    python -m tools.optimizer_examples DIR [--show]

An example's name says which pass it is for. It counts if FileCheck accepts the pass's printed
output against the example's own CHECK comments.
"""

import argparse
import contextlib
import io
import sys
import tempfile
from pathlib import Path

from filecheck.matcher import Matcher
from filecheck.options import parse_argv_options

import portable

PASSES = {
    "aggressive_folder": "stablehlo-aggressive-folder",
    "aggressive_simplification": "stablehlo-aggressive-simplification",
}
# The examples were written for this element limit.
OPTIONS = "{fold-float fold-op-element-limit=100}"


def miss(example):
    """Why the example does not reach its effect; empty if it does."""
    name = next(name for key, name in PASSES.items() if key in example.name)
    try:
        output = str(portable.run_passes(example.read_text(encoding="utf-8"), name + OPTIONS))
    except portable.PortableError as error:
        return str(error)
    with tempfile.TemporaryDirectory() as folder:
        printed = Path(folder, "output.mlir")
        printed.write_text(output, encoding="utf-8")
        options = parse_argv_options(["filecheck", str(example), "--input-file", str(printed)])
        report = io.StringIO()
        with contextlib.redirect_stdout(report), contextlib.redirect_stderr(report):
            failed = Matcher.from_opts(options).run()
    return f"{report.getvalue().splitlines()[0]}\n{output}" if failed else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="say why each miss is one")
    arguments = parser.parse_args()
    examples = sorted(arguments.folder.glob("*.mlir"))
    if not examples:
        sys.exit(f"{arguments.folder} holds no examples")
    misses = {example.name: reason for example in examples if (reason := miss(example))}
    for name, reason in misses.items():
        print(f"{name}: {reason}" if arguments.show else name)
    reached = len(examples) - len(misses)
    print(f"{reached} of {len(examples)} reach their effect ({reached / len(examples):.1%})")


if __name__ == "__main__":
    main()
