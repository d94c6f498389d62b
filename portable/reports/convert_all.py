"""`convert_all`: a tree of models, converted into another."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from portable import models, storage
from portable.api import formats, pipeline, storing
from portable.api import options as api_options
from portable.api.options import Options
from portable.errors import PortableError, collecting_warnings
from portable.models import discovery
from portable.reports.problems import Problem
from portable.reports.render.sheets import Row, Sheet
from portable.storage import File, places
from portable.storage.mirrors import Mirror
from portable.targets.parsing import Names, Spelled
from portable.targets.target import Target

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True)
class FileConversion:
    """What became of one model. It is true if that was converted."""

    path: str
    ok: bool
    output: str
    """It was written there, or would have been."""
    notes: list[str] = field(default_factory=list)
    """They are what `convert` would warn of."""
    error: Problem | None = None

    def __bool__(self) -> bool:
        return self.ok


@dataclass(frozen=True)
class ConvertReport:
    """What `convert_all` did. It is true if every model was converted."""

    ok: bool
    target: str | None
    files: list[FileConversion]

    def __bool__(self) -> bool:
        return self.ok


class _Job(NamedTuple):
    source: File
    output: File
    format: str | None
    """None keeps the model's own."""
    is_contested: bool


def convert_all(
    folder: places.Path,
    out_folder: places.Path,
    target: Spelled | None = None,
    *,
    executor: Executor | None = None,
    format: str | None = None,
    allow_other_dialects: bool = False,
    strip_debuginfo: bool = False,
    expand: bool = False,
    compress_weights: bool = False,
    strip_shardings: bool = False,
    platform: Names = None,
    allow_custom_calls: Names = None,
) -> ConvertReport:
    """`convert` each model in a tree, to the same name and format in `out_folder`.

    With `format`, or for a runtime that loads another, a model's name gets that format's suffix.
    A failed model is a row of the report, not an exception.
    """
    how = api_options.of(
        target,
        format=format,
        allow_other_dialects=allow_other_dialects,
        strip_debuginfo=strip_debuginfo,
        expand=expand,
        compress_weights=compress_weights,
        strip_shardings=strip_shardings,
        platform=platform,
        allow_custom_calls=allow_custom_calls,
        keeps_dialects=True,
    )
    return mirror(folder, out_folder, how, executor)


def mirror(
    folder: places.Path, out_folder: places.Path, options: Options, executor: Executor | None
) -> ConvertReport:
    tree = Mirror(folder, out_folder, discovery.FINDER)
    sources = [File.at(tree.source.place_of(member)) for member in tree.members]
    chosen = [options.output.format or _for_runtime(file, options.target) for file in sources]
    outputs = list(map(_renamed, tree.members, chosen))
    files = [File.at(tree.output.place_of(output)) for output in outputs]
    jobs = list(map(_Job, sources, files, chosen, tree.contested(outputs)))
    with tree.making(outputs):
        rows = storage.map_files(partial(_convert, options), jobs, executor)
    return ConvertReport(all(rows), str(options.target) or None, rows)


def _for_runtime(file: File, target: Target) -> str | None:
    """Return the format that the runtime loads, for a framework's model that is in another."""
    if not target.runtimes:
        return None
    try:
        own = models.identify(models.fetch(file.source)).format
    except PortableError:  # Converting it gives the reason.
        return None
    loaded = formats.loaded_by(target)
    return loaded if own in models.KINDS and own != loaded else None


def _renamed(member: str, format: str | None) -> str:
    if format is None or not member or formats.named(member) == format:
        return member
    stem = member[:-1] if member.endswith("/") else os.path.splitext(member)[0]
    return stem + ("/" if formats.FORMATS[format].is_folder else formats.FORMATS[format].suffix)


def _convert(options: Options, job: _Job) -> FileConversion:
    source, output, format, is_contested = job
    try:
        if is_contested:
            reason = f"{output.name} is, or links to, an input or another model's output"
            raise PortableError("io", reason, source.name, "Rename or remove one of them.")
        with collecting_warnings() as notes, output.naming(), source.naming():
            model = models.read(source.source, source.name)
            format = format or model.format
            packs = options.output.compress_weights and format == "flatbuffer"
            how = options._replace(
                output=options.output._replace(format=format, compress_weights=packs)
            )
            pipeline.write(model, storage.path_of(output.source), how)
    except PortableError as error:
        return FileConversion(source.name, False, output.name, error=Problem.of(error))
    notes = [note for note in notes if not note.startswith(storing.OTHER_MODELS)]
    lines = [line for note in notes for line in note.split("\n")]
    return FileConversion(source.name, True, output.name, lines)


def sheet(report: ConvertReport) -> Sheet:
    rows = list(map(_row, report.files))
    summary = f"{sum(row.ok for row in rows):,} of {len(rows):,} converted"
    if report.target:
        summary += f" for {report.target}"
    return Sheet("convert", report.target or "", summary, rows, "Conversion")


def _row(file: FileConversion) -> Row:
    aside = f" -> {file.output}" if file.ok else ""
    return Row(file.path, file.ok, file.error, remarks=file.notes, aside=aside)
