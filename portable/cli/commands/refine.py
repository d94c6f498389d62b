"""`portable refine`: static shapes for a model with symbolic ones."""

from __future__ import annotations

import argparse

from portable import progress
from portable.cli.commands import convert
from portable.models import Model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    convert.add_one_model(parser)
    help = "the type of each argument, such as 'tensor<8x128xf32>,tensor<8xi32>'"
    parser.add_argument("--types", required=True, nargs="+", help=help)


def run(options: argparse.Namespace) -> int:
    def static(model: Model) -> Model:
        from portable.api import refining

        progress.report("refining")
        return refining.refine(model, ",".join(options.types), options.bind)

    return convert.transform(options, static)
