"""What `stablehlo-opt` and `stablehlo-translate` give back of a model, and in which format."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

from portable import models, storage
from portable.api import encoding, formats, options, pipeline
from portable.api.options import Printing
from portable.errors import PortableError, warn
from portable.models import Model

Encoded: TypeAlias = storage.Pieces | Mapping[str, storage.Pieces]
"""A file's bytes, or those of each file of a folder that is changed in place."""


def format_named(output: str) -> str | None:
    format = formats.named(output)
    if format and formats.FORMATS[format].is_folder:
        reason = f"this command writes one file, not {formats.FORMATS[format].noun}"
        raise PortableError("bad-option", reason, hint="`portable convert` writes folders.")
    return format


def format_for(model: Model, output: str, emits_bytecode: bool = False) -> str:
    """A name that states no format gets text. A model in place or under its own suffix stays."""
    format = format_named(output)
    if format in (None, "text") and emits_bytecode:
        format = "bytecode"
    is_whole = model.wrapper is not models.BARE
    if formats.in_place(model, output) and (is_whole or not emits_bytecode):
        return model.format
    suffix = storage.suffix_of(output)
    is_alike = bool(suffix) and suffix == storage.suffix_of(model.place)
    if format is None and is_alike and is_whole and not model.wrapper.folder:
        return model.format
    return format or "text"


def needed(model: Model, format: str, output: str) -> Model:
    """Return as much of the model as the output is made from.

    Text is its main program. A file also gets a folder's weights, and a warning of all else that
    it lacks. What is only printed is shown as it is stored.
    """
    is_printed = output in ("-", "/dev/stdout")
    has_weights = bool(model.wrapper.tensors())
    if format != "text" or (has_weights and not is_printed):
        return model
    alone, left = models.converted(model, format, model.names[0])
    if left and (has_weights or not is_printed):
        warn(formats.dropping(format, left))
    return Model.of(alone.program)


def encode(model: Model, format: str, printing: Printing) -> Encoded:
    """As with upstream's tools, bytecode is an artifact only if the program is in VHLO."""
    version = model.program.vhlo_version
    if format != "text" and (format != "bytecode" or version):
        how = options.of(version and str(version), format=format, allow_other_dialects=True)
        return pipeline.encode(model, how)
    alone, left = models.converted(model, format)
    if left:
        warn(formats.dropping(format, left))
    if format == "text":
        return encoding.text_pieces(alone.program, printing)
    return encoding.unversioned(alone.program)
