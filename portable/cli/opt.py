"""`stablehlo-opt`, with upstream's pass names and option syntax."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from portable import versions
from portable.cli import flags, process

# The rest is imported once `process.run` has tuned the collector: a small job is mostly start-up.
if TYPE_CHECKING:
    from portable import ir, models
    from portable.cli.outputs import Encoded
    from portable.passes import pipeline

_SWITCHES = {
    "--emit-bytecode": "write MLIR bytecode, which is a portable artifact if the program is VHLO",
    "--mlir-print-ir-after-all": "print the program to stderr after each pass",
    "--verify-each": "verify after each pass, not only after the last",
}


def main(arguments: Sequence[str] | None = None) -> int:
    return process.run(_opt, arguments)


def make_parser() -> process.Parser:
    parser = process.Parser(
        prog="stablehlo-opt",
        usage="%(prog)s [--PASS[=OPTION=VALUE] ...] [flags] [input]",
        description="Run passes, in the order given, on text or an artifact, and print the result.",
        epilog=_list_passes,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--pass-pipeline", metavar="PIPELINE", help="such as 'builtin.module(a,b{option=value})'"
    )
    flags.add_switches(parser, _SWITCHES)
    flags.add_input_and_output(parser)
    parser.add_version()
    return parser


def _list_passes() -> str:
    from portable import passes

    lines = ["passes:"]
    for name, declared in sorted(passes.PASSES.items()):
        lines += [f"  --{name}", _indented(declared.summary, 6)]
        for option in declared.options:
            default = str(option.default).lower() if option.default != "" else "..."
            lines.append(_indented(f"{option.name}={default}: {option.help}", 8))
    return "\n".join(lines)


def _indented(line: str, indent: int) -> str:
    import textwrap

    return textwrap.indent(textwrap.fill(line, 88 - indent), " " * indent)


def _opt(arguments: Sequence[str]) -> int:
    from portable.cli import cases, outputs, streams
    from portable.passes import pipeline

    parser = make_parser()
    named, rest = _take_passes(arguments, parser)
    options = parser.parse_llvm_style(rest)
    if named and options.pass_pipeline:
        parser.error("give either passes or --pass-pipeline, not both")
    # A mistake in it is reported once, before any reading.
    steps = pipeline.parse(options.pass_pipeline or ",".join(named))
    is_binary = options.emit_bytecode or outputs.format_named(options.output) not in (None, "text")
    if is_binary and options.split_input_file:
        parser.error("a binary file holds one program, so its input cannot be split")
    destination = streams.destination(options.output, binary=is_binary)
    job = partial(_rewrite, steps=steps, options=options)
    return cases.for_each(options.input, destination, options.split_input_file, job)


def _rewrite(
    model: models.Model, steps: Sequence[pipeline.Step], options: argparse.Namespace
) -> Encoded:
    from portable import models
    from portable.cli import outputs
    from portable.passes.versioning import TO_VHLO

    format = outputs.format_for(model, options.output, options.emit_bytecode)
    # An artifact prints as StableHLO, but stays one where that is what is asked for.
    stays_vhlo = format != "text" or any(step.declared.name in TO_VHLO for step in steps)
    version = model.program.vhlo_version
    if model.members[0].stored.versioned and stays_vhlo:
        is_known = model.target and model.target.opset in versions.ROWS
        version = model.target if is_known else versions.CURRENT
    model = outputs.needed(model, format, options.output)
    model = models.passed(model, steps, lambda p: _run(p.in_vhlo(version), steps, options))
    return outputs.encode(model, format, flags.printing(options))


def _run(
    program: ir.Program, steps: Sequence[pipeline.Step], options: argparse.Namespace
) -> ir.Program:
    from portable.api import encoding
    from portable.passes import pipeline

    if not (options.verify_each or options.mlir_print_ir_after_all):
        return pipeline.apply(program, steps)
    for step in steps:
        program = pipeline.apply(program, [step])
        if options.mlir_print_ir_after_all:
            heading = f"// -----// IR Dump After {step.declared.name} //----- //"
            process.tell(f"{heading}\n{encoding.printed(program, flags.printing(options))}")
    return program


def _take_passes(arguments: Sequence[str], parser: process.Parser) -> tuple[list[str], list[str]]:
    from portable import passes
    from portable.passes import pipeline

    own = {flag.lstrip("-") for flag in parser._option_string_actions}
    steps, rest = [], []
    for argument in arguments:
        name, _, options = argument.lstrip("-").partition("=")
        if not argument.startswith("-") or not name or name in own:
            rest.append(argument)
        elif name in passes.PASSES:
            steps.append(f"{name}{{{options}}}" if options else name)
        else:
            raise pipeline.unknown(name, own)
    return steps, rest
