"""`verify`: is every byte intact, and the program valid?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from portable import pallas, storage
from portable.errors import PortableError, naming
from portable.reports import finding
from portable.reports.problems import Problem
from portable.reports.render.sheets import Row, Sheet
from portable.storage import File

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True)
class FileVerdict:
    """What `verify` found of one model. It is true if that is intact."""

    path: str
    ok: bool
    format: str | None = None
    has_digests: bool = False
    """Only `.shlo` has them. Damage that leaves a valid program goes unseen in other formats."""
    error: Problem | None = None
    notes: list[str] = field(default_factory=list)
    """They say why a kernel could not be verified."""

    def __bool__(self) -> bool:
        return self.ok


@dataclass(frozen=True)
class VerifyReport:
    """What `verify` found. It is true if every model is intact."""

    ok: bool
    files: list[FileVerdict]

    def __bool__(self) -> bool:
        return self.ok


def verify(sources: finding.Sources, *, executor: Executor | None = None) -> VerifyReport:
    """Check files, folders, globs, URLs or modules. A bad one is a row, not an exception."""
    return verify_files(finding.find(sources), executor)


def verify_files(files: Sequence[File], executor: Executor | None) -> VerifyReport:
    verdicts = storage.map_files(_verify_file, files, executor)
    return VerifyReport(all(verdicts), verdicts)


def _verify_file(file: File) -> FileVerdict:
    try:
        with naming(file.name):
            model = finding.read_whole(file)
            kernels = [kernel for program in model.programs for kernel in pallas.find(program)]
            for kernel in kernels:
                if kernel.damage:
                    raise kernel.error()
    except PortableError as error:
        return FileVerdict(file.name, False, error=Problem.of(error))
    notes = list(dict.fromkeys(kernel.note for kernel in kernels if kernel.note))
    return FileVerdict(file.name, True, model.format, model.format == "flatbuffer", notes=notes)


def sheet(report: VerifyReport) -> Sheet:
    rows = list(map(_row, report.files))
    return Sheet("verify", "", f"{sum(row.ok for row in rows):,} of {len(rows):,} passed", rows)


def _row(file: FileVerdict) -> Row:
    caveat = f"  ({file.format} has no digests)" if file.ok and not file.has_digests else ""
    return Row(file.path, file.ok, file.error, remarks=file.notes, aside=caveat)
