"""`stablehlo-translate`, with upstream's flags."""

from __future__ import annotations

import argparse
from collections.abc import Mapping, Sequence

from portable.cli import flags, process
from portable.errors import PortableError, naming

# The rest is imported by the job that needs it: a small job is mostly start-up.


def main(arguments: Sequence[str] | None = None) -> int:
    return process.run(_translate, arguments)


def make_parser() -> process.Parser:
    parser = process.Parser(
        prog="stablehlo-translate",
        description="Write a StableHLO program to a portable artifact, read one back, or run one.",
        epilog="Flags take one dash or two. `portable --help` lists more commands.",
    )
    jobs = parser.add_mutually_exclusive_group()
    for flag, job, help in (
        ("--serialize", _serialize, "text to artifact; needs --target"),
        ("--deserialize", _deserialize, "artifact to text"),
        ("--interpret", _interpret, "run text or an artifact, and print the results"),
    ):
        jobs.add_argument(flag, dest="job", action="store_const", const=job, help=help)
    parser.add_argument("--target", action="append", help=process.TARGET_HELP)
    flags.add_writing(parser, ("flatbuffer", "bytecode"))
    parser.add_argument(
        "--print-stablehlo-version", action="store_true", help="first print the artifact's target"
    )
    parser.add_argument(
        "--args", default="", help="such as '[dense<1> : tensor<2xi32>]', or @FILE that holds this"
    )
    parser.add_argument(
        "--probe-output-dir", default="", metavar="DIR", help="where probes store their values"
    )
    parser.add_argument(
        "--interpreter-print-dense", action="store_true", help="print results as dense<...>"
    )
    flags.add_input_and_output(parser)
    parser.add_version()
    return parser


def _translate(arguments: Sequence[str]) -> int:
    parser = make_parser()
    if any(word.lstrip("-").partition("=")[0] == "verify-diagnostics" for word in arguments):
        from portable.passes import pipeline

        raise pipeline.unknown("verify-diagnostics")
    options = parser.parse_llvm_style(arguments)
    if options.job is None:
        parser.error("choose one of --serialize, --deserialize and --interpret")
    if options.job is _serialize and options.target is None:
        parser.error(f"--serialize needs --target: {process.TARGET_HELP}")
    if options.job is _serialize and options.split_input_file:
        parser.error("an artifact holds one program, so --serialize cannot split its input")
    return int(options.job(options))


def _serialize(options: argparse.Namespace) -> int:
    from portable import models, storage
    from portable.api import formats, pipeline, reading
    from portable.api import options as api_options
    from portable.cli import outputs, streams, terminal

    named = outputs.format_named(options.output)
    format = options.format or (named if named in formats.BINARY_FILES else "flatbuffer")
    how = api_options.of(options.target, format=format, **flags.writing_keywords(options))
    destination = streams.destination(options.output, binary=True)
    with terminal.showing_progress():
        data, name = streams.read(options.input)
        with naming(name):
            program = reading.read_program(data, name)
            pieces = pipeline.artifact(models.Model.of(program), how)
            storage.write(destination, pieces, storage.located(streams.source(options.input)))
    return 0


def _deserialize(options: argparse.Namespace) -> int:
    from portable import ir, models, storage
    from portable.api import reading, storing
    from portable.cli import outputs, streams, terminal

    is_binary = outputs.format_named(options.output) not in (None, "text")
    destination = streams.destination(options.output, binary=is_binary)
    source, printing = streams.source(options.input), flags.printing(options)
    with terminal.showing_progress(), naming(storage.name_of(source)):
        loaded = reading.read_artifact(source)
        format = outputs.format_for(loaded, options.output)
        model = outputs.needed(loaded, format, options.output)
        model = model.with_programs([program.in_vhlo(None) for program in model.programs])
        if options.strip_debuginfo:
            printing = printing._replace(debug_info=False)
            model = models.without_debug_info(model)
        pieces = outputs.encode(model, format, printing)
    if options.print_stablehlo_version:
        # Upstream's line, which scripts look for.
        line = (
            f"// Reading portable artifact with StableHLO version: {loaded.target or 'unknown'}\n"
        )
        if format == "text":
            assert not isinstance(pieces, Mapping)
            pieces = [ir.to_bytes(line), *pieces]
        else:
            streams.write_text("-", line)
    storing.store(pieces, destination, format, loaded)
    return 0


def _interpret(options: argparse.Namespace) -> int:
    from portable import models
    from portable.api import probes, running
    from portable.cli import cases, outputs, results, streams, tensors
    from portable.formats import text

    results.check_destination("-o", options.output)
    if outputs.format_named(options.output) not in (None, "text"):
        raise PortableError("bad-option", "results are text, but -o names a binary program")
    spelled = options.args
    if spelled.startswith("@"):
        if spelled == "@-" and options.input == "-":
            raise PortableError("bad-option", "the program and --args cannot both be piped in")
        spelled = text.decode(*streams.read(spelled[1:]))
    arguments = tensors.parse_arguments(spelled)
    spell = tensors.spell_dense if options.interpreter_print_dense else tensors.spell_block
    destination = streams.destination(options.output, binary=False)
    with probes.recording(options.probe_output_dir) as on_result:

        def run(loaded: models.Model) -> list[bytes]:
            arrays = running.execute(loaded.program, arguments, on_result=on_result)
            return [f"{spell(result)}\n".encode() for result in arrays]

        return cases.for_each(options.input, destination, options.split_input_file, run)
