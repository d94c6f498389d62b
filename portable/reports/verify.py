"""`verify`: is every byte intact, and the program valid?"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from portable import models, opset, pallas, storage
from portable.errors import PortableError, naming
from portable.reports.problems import Problem
from portable.reports.render.sheets import Row, Sheet
from portable.storage import File, Source

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True)
class FileVerdict:
    path: str
    ok: bool
    format: str | None = None
    has_digests: bool = False
    """Only `.shlo` has. Damage that leaves a valid program goes unseen in other formats."""
    error: Problem | None = None
    notes: list[str] = field(default_factory=list)
    """Of each kernel that could not be verified, why not."""


@dataclass(frozen=True)
class VerifyReport:
    ok: bool
    files: list[FileVerdict]


def verify(sources: Source | Iterable[Source], *, executor: Executor | None = None) -> VerifyReport:
    """Check files, folders, globs or URLs. A bad file is a row of the report, not an exception."""
    verdicts = storage.map_files(_verify_file, storage.find(sources, models.is_model), executor)
    return VerifyReport(all(verdict.ok for verdict in verdicts), verdicts)


def read_whole(file: File) -> models.Model:
    """With no check left for a program's or a weight's first use."""
    with file.naming():
        model = models.read(file.source, file.name)
        model.verify()
        for program in model.programs:
            opset.verify_shardy(program)
    return model


def _verify_file(file: File) -> FileVerdict:
    try:
        with naming(file.name):
            model = read_whole(file)
            found = [kernel for program in model.programs for kernel in pallas.find(program)]
            if damaged := next((kernel for kernel in found if kernel.damage), None):
                raise damaged.error()
    except PortableError as error:
        return FileVerdict(file.name, False, error=Problem.of(error))
    notes = list(dict.fromkeys(kernel.note for kernel in found if kernel.note))
    return FileVerdict(file.name, True, model.format, model.format == "flatbuffer", notes=notes)


def sheet(report: VerifyReport) -> Sheet:
    def row(file: FileVerdict) -> Row:
        caveat = f"  ({file.format} has no digests)" if file.ok and not file.has_digests else ""
        return Row(file.path, file.ok, file.error, (), file.notes, caveat)

    rows = list(map(row, report.files))
    return Sheet("verify", "", f"{sum(r.ok for r in rows):,} of {len(rows):,} passed", rows)
