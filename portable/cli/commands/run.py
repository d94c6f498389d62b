"""`portable run`: arguments and results in `.npz` files."""

from __future__ import annotations

import argparse
import contextlib
import io
import sys
from collections.abc import Sequence

import numpy as np

from portable import ir, models, storage
from portable.api import calling, made_up, running
from portable.api.calling import Way
from portable.api.stored_arrays import storable
from portable.cli import flags, results, streams, tensors, terminal
from portable.errors import PortableError, naming
from portable.formats import npy
from portable.ir.arrays import Array


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="ARTIFACT", help="any format, or - for a pipe")
    inputs = parser.add_mutually_exclusive_group()
    inputs.add_argument("--inputs", metavar="NPZ", help="the arguments, as numpy.savez writes them")
    inputs.add_argument("--seed", type=flags.count, help="generate the arguments from this seed")
    parser.add_argument("--outputs", metavar="NPZ", help="save the results, instead of printing")
    parser.add_argument("--entry", help="the function to run (default: main, or the only one)")
    parser.add_argument("--platform", default="cpu", help="of a model for several (default: cpu)")
    parser.add_argument(
        "--max-steps", type=flags.count, metavar="OPS", help="stop after this many ops"
    )
    parser.add_argument(
        "--max-memory", type=flags.count, metavar="BYTES", help="for all live tensors"
    )


def run(options: argparse.Namespace) -> int:
    results.check_destination("--outputs", options.outputs)
    destination = options.outputs and streams.destination(options.outputs, binary=True)
    source = streams.source(options.input)
    # What the program prints must not get into an .npz file on standard output.
    printing = contextlib.redirect_stdout(sys.stderr if options.outputs == "-" else sys.stdout)
    with terminal.showing_progress(), naming(storage.name_of(source)):
        model = models.read(source)
        arrays = read_arrays(options.inputs, options.max_memory) if options.inputs else {}
        with printing:
            found = _run(model, arrays, options)
    if destination:
        archive = io.BytesIO()
        np.savez(archive, *map(storable, found))
        storage.write(destination, [archive.getbuffer()])
    else:
        streams.write_text("-", "".join(f"{tensors.spell_block(r)}\n" for r in found))
    return 0


def read_arrays(path: str, most_bytes: int | None = None) -> dict[str, Array]:
    source = streams.source(path)
    with naming(storage.name_of(source)):
        return npy.read_all(storage.read(source), most_bytes)


def _run(model: models.Model, arrays: dict[str, Array], options: argparse.Namespace) -> list[Array]:
    settings = {name: getattr(options, name) for name in ("entry", "max_steps", "max_memory")}
    if not arrays and options.entry is None and not ir.functions(model.program.root):
        # It may hold modules, each of which runs.
        return running.execute(model.program, [], **settings)
    ways = calling.ways_of(model, options.entry)
    if options.seed is not None:
        way = _for_seed(ways, options.platform)
        return made_up.finite_run(way, options.seed, options.platform, **settings)[1]
    if options.inputs is None and all(way.parameters for way in ways):
        reason = f"the function takes {ways[0]}"
        raise PortableError("bad-arguments", reason, hint="Give --inputs or --seed.")
    with naming(storage.name_of(options.inputs)):
        way, values = calling.choose(ways, arrays)
    return running.call(way, values, options.platform, **settings)


def _for_seed(ways: Sequence[Way], platform: str) -> Way:
    """The caller's way, unless it would have to name a platform that the model is not for."""
    platforms = ways[0].platforms
    return ways[-1] if len(platforms) > 1 and platform not in platforms else ways[0]
