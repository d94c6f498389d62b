"""`portable inspect`: what a file is and holds."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Sequence

from portable.cli import flags, streams, terminal
from portable.errors import PortableError, printable
from portable.models import Leaf
from portable.reports import inspect


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="FILE", help="a path, a URL, or - for a pipe")
    parser.add_argument("--kernel", metavar="NAME", help="print this Pallas kernel instead")
    flags.add_json(parser)


def run(options: argparse.Namespace) -> int:
    if options.kernel is not None:
        if options.json:
            raise PortableError("bad-option", "--kernel prints MLIR text, so not with --json")
        streams.print_report(inspect.kernel_text(streams.source(options.input), options.kernel))
        return 0
    with terminal.showing_progress():
        found = inspect.inspect(streams.source(options.input))
    if options.json:
        streams.print_json(found)
    else:
        streams.print_report("".join(_fields(found)))
    return int(found.error is not None)


def _fields(found: inspect.Inspection) -> Iterable[str]:
    forcing = [r.name + (f" at {r.location}" if r.location else "") for r in found.forced_by]
    ops = [f"{sum(found.op_counts.values()):,} in all"] if found.op_counts else []
    fields: dict[str, Sequence[str | None]] = {
        "format": [found.format],
        "producer": [found.producer],
        "target": [found.target],
        "lowest target": [found.required_version or ("none" if forcing else None)],
        "forced by": forcing,
        **_interface(found.interface),
        "caller needs": list(map(str, found.needs)),
        "programs": list(map(_program, found.programs)) if found.interface else [],
        "functions": [f"@{name}{signature}" for name, signature in found.signatures.items()],
        "ops": ops + _counted(found.op_counts),
        "custom calls": _counted(found.custom_calls),
        "kernels": list(map(_kernel, found.kernels)),
        "bytes": [f"{found.size:,} in all", *_counted(found.sizes)],
        "metadata": [f"{key} = {value!r}" for key, value in (found.metadata or {}).items()],
        "fingerprint": [found.fingerprint],
        "whole model": [found.model_fingerprint] if found.interface else [],
        "problem": found.error.message.split("\n") if found.error else [],
    }
    for label, lines in fields.items():
        for number, line in enumerate(filter(None, lines)):
            yield f"{'' if number else label:15}{printable(line)}\n"


def _interface(found: inspect.Interface | None) -> dict[str, Sequence[str | None]]:
    if found is None:
        return {}
    numbers = {"version": found.wrapper_version, "calling convention": found.calling_convention}
    return {
        "wrapper": [", ".join(f"{name} {n}" for name, n in numbers.items() if n is not None)],
        "platforms": [", ".join(found.platforms)],
        "devices": [str(found.devices)],
        "inputs": [str(Leaf(**vars(array))) for array in found.inputs],
        "outputs": [str(Leaf(**vars(array))) for array in found.outputs],
        "constraints": found.constraints,
    }


def _program(row: inspect.Program) -> str:
    lowest = row.required_version or "none"
    return f"{row.name}: target {row.target or 'none'}, lowest {lowest}, {row.fingerprint or ''}"


def _kernel(row: inspect.Kernel) -> str:
    version = "not read" if row.version is None else f"version {row.version}"
    grid = "" if row.grid is None else f", grid {row.grid}".replace("None", "?")
    return f"{row.name}: {row.kind}, {version}{grid}, {row.size:,} bytes"


def _counted(counts: dict[str, int]) -> list[str]:
    width = len(f"{max(counts.values(), default=0):,}")
    return [f"  {count:{width},} {name}" for name, count in counts.items() if count]
