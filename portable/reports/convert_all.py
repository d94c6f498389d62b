"""`convert_all`: a tree of models, converted into another."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from portable import models, storage
from portable.api import pipeline
from portable.errors import PortableError, collecting_warnings
from portable.reports.problems import Problem
from portable.reports.render.sheets import Row, Sheet
from portable.storage import File, places, trees

if TYPE_CHECKING:
    from concurrent.futures import Executor

_SUFFIXES = {"flatbuffer": ".shlo", "bytecode": ".mlirbc", "text": ".mlir"}


@dataclass(frozen=True)
class FileConversion:
    path: str
    ok: bool
    output: str
    """Where it was written, or would have been."""
    notes: list[str] = field(default_factory=list)
    """What `convert` would warn of."""
    error: Problem | None = None


@dataclass(frozen=True)
class ConvertReport:
    ok: bool
    target: str | None
    files: list[FileConversion]


def convert_all(
    folder: places.Path,
    out_folder: places.Path,
    target: str | None = None,
    *,
    executor: Executor | None = None,
    format: str | None = None,
    allow_other_dialects: bool = False,
    strip_debuginfo: bool = False,
    expand: bool = False,
    compress_weights: bool = False,
    strip_shardings: bool = False,
) -> ConvertReport:
    """`convert` each model in a tree, to the same name and format in `out_folder`.

    With `format`, names get its suffix. A failed model is a row of the report, not an exception.
    """
    options = pipeline.Options(
        format, None, allow_other_dialects, strip_debuginfo, expand, None, compress_weights
    )._replace(strip_shardings=strip_shardings)
    options = options.aimed("current" if target is None else target).checked(pipeline.FORMATS)
    options = options._replace(keeps_target=target is None, keeps_dialects=True)
    return mirror(folder, out_folder, target, options, executor)


def mirror(
    folder: places.Path,
    out_folder: places.Path,
    target: str | None,
    options: pipeline.Options,
    executor: Executor | None,
) -> ConvertReport:
    tree = trees.Tree(folder, out_folder, models.is_model)
    outputs = [_renamed(member, options.format) for member in tree.members]
    pairs = [
        (tree.source.place_of(member), tree.mirror.place_of(output))
        for member, output in zip(tree.members, outputs)
    ]
    # In place, two links to one file both replace it, with the same bytes.
    moves = [(trees.identity(source), trees.identity(output)) for source, output in pairs]
    claims = Counter(place for move in set(moves) for place in set(move))
    jobs = [
        (File.at(source), File.at(output), read != written and claims[written] > 1)
        for (source, output), (read, written) in zip(pairs, moves)
    ]
    with tree.making(outputs):
        rows = storage.map_files(partial(_convert, options), jobs, executor)
    return ConvertReport(all(row.ok for row in rows), target, rows)


def _renamed(member: str, format: str | None) -> str:
    if format not in _SUFFIXES or not member or pipeline.named_format(member) == format:
        return member
    stem = member[:-1] if member.endswith("/") else os.path.splitext(member)[0]
    return stem + _SUFFIXES[format]


def _convert(options: pipeline.Options, job: tuple[File, File, bool]) -> FileConversion:
    source, output, is_contested = job
    try:
        if is_contested:
            reason = f"{output.name} is also the name of another model, or of its output"
            raise PortableError("io", reason, source.name, "Rename one of them.")
        with collecting_warnings() as notes, output.naming(), source.naming():
            model = models.read(source.source, source.name)
            # A framework's file is one under any name.
            kept = model.format if model.format in models.KINDS else None
            format = options.format or kept or pipeline.named_format(output.name)
            packs = options.compress_weights and format == "flatbuffer"
            how = options._replace(format=format, compress_weights=packs)
            pipeline.write(model, storage.path_of(output.source), how)
    except PortableError as error:
        return FileConversion(source.name, False, output.name, error=Problem.of(error))
    lines = [line for note in notes for line in note.split("\n")]
    return FileConversion(source.name, True, output.name, lines)


def sheet(report: ConvertReport) -> Sheet:
    rows = [
        Row(file.path, file.ok, file.error, (), file.notes, f" -> {file.output}" * file.ok)
        for file in report.files
    ]
    summary = f"{sum(row.ok for row in rows):,} of {len(rows):,} converted"
    summary += f" for {report.target}" if report.target else ""
    return Sheet("convert", report.target or "", summary, rows, "Conversion")
