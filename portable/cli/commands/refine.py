"""`portable refine`: static shapes for a model with symbolic ones."""

from __future__ import annotations

import argparse
import re

from portable import progress
from portable.cli.commands import convert
from portable.errors import PortableError
from portable.models import Model

_EXAMPLE = "--sizes looks like b=8,t=128."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    convert.add_one_model(parser)
    given = parser.add_mutually_exclusive_group(required=True)
    help = "values for symbolic sizes, such as b=8,t=128; the others stay symbolic"
    given.add_argument("--sizes", action="extend", nargs="+", metavar="NAME=N", help=help)
    help = "the type of each argument, such as 'tensor<8x128xf32>,tensor<8xi32>'"
    given.add_argument("--types", nargs="+", help=help)


def run(options: argparse.Namespace) -> int:
    types = ",".join(options.types) if options.types else None
    sizes = _sizes(",".join(options.sizes)) if options.sizes else None

    def static(model: Model) -> Model:
        from portable.api.refining import refined

        progress.report("refining")
        if options.bind is None:
            return refined(model, types, sizes)

        from portable.api.weights import bound

        if types is not None and _leave_out_weights(types, model):
            return refined(bound(model, options.bind), types, sizes)
        return bound(refined(model, types, sizes), options.bind)

    return convert.transform(options, static)


def _leave_out_weights(types: str, model: Model) -> bool:
    """Tell whether the types are only for the inputs that --bind leaves."""
    from portable.passes.pipeline import split

    return len(split(types)) < len(model.interface_of().inputs)


def _sizes(text: str) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for item in filter(str.strip, text.split(",")):
        found = re.fullmatch(r"\s*(\w+)\s*=\s*([0-9]{1,18})\s*", item)
        if not found:
            reason = f"cannot read {item[:200]!r} as a size"
            raise PortableError("bad-option", reason, hint=_EXAMPLE)
        if found[1] in sizes:
            raise PortableError("bad-option", f"--sizes gives {found[1]} twice")
        sizes[found[1]] = int(found[2])
    if not sizes:
        raise PortableError("bad-option", "--sizes is empty", hint=_EXAMPLE)
    return sizes
