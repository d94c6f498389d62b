"""Which format `stablehlo-opt` and `stablehlo-translate` give a program back in."""

from __future__ import annotations

from portable import storage
from portable.api import encoding, formats, options, pipeline
from portable.api.options import Printing
from portable.errors import PortableError
from portable.models import KINDS, Model


def format_named(output: str) -> str | None:
    format = formats.named(output)
    if format and formats.FORMATS[format].is_folder:
        reason = f"this command writes one file, not {formats.FORMATS[format].noun}"
        raise PortableError("bad-option", reason, hint="`portable convert` writes folders.")
    return format


def format_for(model: Model, output: str, emits_bytecode: bool = False) -> str:
    """A name that states no format gets text, unless that would replace a binary file by it."""
    format = format_named(output)
    if format in (None, "text") and emits_bytecode:
        format = "bytecode"
    if formats.in_place(model, output) and (format is None or model.format in KINDS):
        return model.format
    return format or "text"


def encode(model: Model, format: str, printing: Printing) -> storage.Pieces:
    """As with upstream's tools, bytecode is an artifact only if the program is in VHLO."""
    version = model.program.vhlo_version
    if format == "text":
        return encoding.text_pieces(model.program, printing)
    if format == "bytecode" and version is None:
        return encoding.unversioned(model.program)
    how = options.of(version and str(version), format=format, allow_other_dialects=True)
    return pipeline.artifact(model, how)
