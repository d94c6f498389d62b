"""`portable convert`: a model, or a tree of them, in another format or for another target."""

from __future__ import annotations

import argparse
from collections.abc import Callable

from portable import models, storage
from portable.api import formats, pipeline
from portable.api import options as api_options
from portable.api.options import Options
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
    help = ".shlo, .mlirbc, .mlir, .jaxexport, - for a pipe, or any name for what the target loads"
    parser.add_argument("output", metavar="OUT", help=help)
    help = f"{process.TARGET_HELP}; may be repeated (default: the input's own)"
    parser.add_argument("--target", action="append", help=help)
    flags.add_consumer(parser)
    parser.add_argument("--program", metavar="NAME", help="write only this program of a model")
    help = "turn arguments into constants, from an .npz or .safetensors file"
    parser.add_argument("--bind", metavar="FILE", help=help)
    for side in ("input", "output"):
        help = f"name the {side}s, in their order"
        parser.add_argument(
            f"--{side}-names", action="extend", type=_names, metavar="A,B", help=help
        )
    flags.add_writing(parser, formats.FORMATS)


def _names(spelled: str) -> list[str]:
    return [name.strip() for name in spelled.split(",")]


def run(options: argparse.Namespace) -> int:
    if _is_tree(options):
        return _convert_tree(options)
    for flag in ("json", "junit", "html", "github"):
        if getattr(options, flag):
            raise PortableError("bad-option", f"--{flag} reports on a folder of models, not on one")
    return transform(options, None if options.bind is None else binding(options.bind))


def transform(options: argparse.Namespace, change: Callable[[Model], Model] | None) -> int:
    """Write one model, after a change of its signature if there is one."""
    how = _options(options)
    is_text = (options.format or formats.named(options.output)) == "text"
    destination = streams.destination(options.output, binary=not is_text)
    source = streams.source(options.input)
    with terminal.showing_progress(), naming(storage.name_of(source)):
        pipeline.write(models.read(source), destination, how, change, also_read=options.bind)
    return 0


def _is_tree(options: argparse.Namespace) -> bool:
    """To a file's name or a pipe, a folder has to be one model."""
    if "-" in (options.input, options.output) or formats.named(options.output):
        return False
    folder = models.folder_of(options.input)
    return folder is not None and not models.is_model(folder)


def _convert_tree(options: argparse.Namespace) -> int:
    from portable.cli import batches
    from portable.reports import convert_all

    for flag in ("bind", "input_names", "output_names"):
        if getattr(options, flag) is not None:
            reason = f"--{flag.replace('_', '-')} is for one model, not for a folder of them"
            raise PortableError("bad-option", reason)
    how = _options(options)
    with batches.working(options) as executor:
        report = convert_all.mirror(options.input, options.output, how, executor)
    return batches.show(options, report, convert_all.sheet(report))


def _options(options: argparse.Namespace) -> Options:
    return api_options.of(
        options.target,
        format=options.format,
        platform=options.platform,
        allow_custom_calls=options.allow_custom_call,
        input_names=options.input_names,
        output_names=options.output_names,
        program=options.program,
        keeps_dialects=True,
        **flags.writing_keywords(options),
    )
