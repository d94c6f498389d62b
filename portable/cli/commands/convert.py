"""`portable convert`: a model, or a tree of them, in another format or for another target."""

from __future__ import annotations

import argparse
from collections.abc import Callable

from portable import models, storage
from portable.api import pipeline
from portable.api.writing import binding
from portable.cli import flags, process, streams, terminal
from portable.errors import PortableError, naming
from portable.models import Model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_one_model(parser)
    flags.add_reports(parser)
    flags.add_workers(parser)
    parser.epilog = "A folder of models is mirrored into the folder OUT, with a report."


def add_one_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="any format, or - for a pipe")
    parser.add_argument(
        "output", metavar="OUT", help=".shlo, .bc, .mlir, .jaxexport, a folder or -"
    )
    parser.add_argument("--target", help=f"{process.TARGET_HELP} (default: the input's own)")
    parser.add_argument("--program", metavar="NAME", help="write only this program of a model")
    help = "turn arguments into constants, from an .npz or .safetensors file"
    parser.add_argument("--bind", metavar="FILE", help=help)
    flags.add_writing(parser, flags.EveryFormat())


def run(options: argparse.Namespace) -> int:
    if _is_tree(options):
        return _mirror(options)
    for flag in ("json", "junit", "html", "github"):
        if getattr(options, flag):
            raise PortableError("bad-option", f"--{flag} reports on a folder of models, not on one")
    return transform(options, None if options.bind is None else binding(options.bind))


def _is_tree(options: argparse.Namespace) -> bool:
    """To a file's name or a pipe, a folder has to be one model."""
    if "-" in (options.input, options.output) or pipeline.named_format(options.output):
        return False
    folder = models.folder_of(options.input)
    return folder is not None and not models.is_model(folder)


def _mirror(options: argparse.Namespace) -> int:
    from portable.cli import batches
    from portable.reports import convert_all

    if options.bind is not None:
        raise PortableError("bad-option", "--bind is for one model, not for a folder of them")
    how = _writing_options(options)
    with batches.working(options) as executor:
        report = convert_all.mirror(options.input, options.output, options.target, how, executor)
    return batches.show(options, report, convert_all.sheet(report))


def _writing_options(options: argparse.Namespace) -> pipeline.Options:
    how = flags.writing_options(options, pipeline.named_format(options.output))
    return how.checked(pipeline.FORMATS)._replace(
        program=options.program, keeps_target=options.target is None, keeps_dialects=True
    )


def transform(options: argparse.Namespace, change: Callable[[Model], Model] | None) -> int:
    how = _writing_options(options)
    destination = streams.destination(options.output, binary=how.format != "text")
    with (
        terminal.showing_progress(),
        naming(storage.name_of(source := streams.source(options.input))),
    ):
        pipeline.write(models.read(source), destination, how, change)
    return 0
