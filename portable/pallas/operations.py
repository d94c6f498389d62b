"""Judges kernels for a release of jaxlib, and rewrites them for it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from portable import ir
from portable.pallas import embedding, exchanged, history, tiles
from portable.pallas.downgrade import Downgrade
from portable.pallas.embedding import Kernel
from portable.pallas.kinds import GPU, TPU
from portable.versions import Version

_EXPAND = "rewrite it with --expand"
_NEWER = "use a newer runtime, or export the model with an older JAX"


class Compiler(NamedTuple):
    """What a jaxlib release reads: Mosaic's greatest version for each kind, if it has one."""

    release: Version
    tpu: int | None
    gpu: int | None


class Finding(NamedTuple):
    kind: Literal["kernel", "alignment", "note"]
    name: str
    location: str = ""
    way_out: str = ""
    times: int = 1

    def __str__(self) -> str:
        place, advice = self.location and f"{self.location}: ", self.way_out and f"; {self.way_out}"
        return f"{place}{self.name}{advice}"


def judge(kernels: Sequence[Kernel], compiler: Compiler | None) -> list[Finding]:
    """Without a compiler all are notes, by the rules of the newest."""
    counts: Counter[Finding] = Counter()
    for kernel in kernels:
        found = [*_unreadable(kernel, compiler), *_misaligned(kernel, compiler)]
        for finding in dict.fromkeys(found):  # A store loads first, and a copy is awaited.
            named = finding._replace(name=f"kernel {kernel.name}: {finding.name}")
            counts[named if compiler else named._replace(kind="note")] += kernel.count
        if kernel.note:
            counts[Finding("note", kernel.note)] += kernel.count
    return [finding._replace(times=times) for finding, times in counts.items()]


def _unreadable(kernel: Kernel, compiler: Compiler | None) -> Iterator[Finding]:
    def blocker(name: str, way_out: str, op: ir.Op | None = None) -> Finding:
        return Finding("kernel", name, kernel.line(op), way_out)

    if kernel.damage:
        yield blocker(f"it is damaged: {kernel.damage}", "export the model again")
    if compiler is None:
        return
    if kernel.is_newer and kernel.kind == TPU:
        yield blocker("its encoding is newer than any that is known", _NEWER)
    if kernel.module is None or kernel.version is None:
        return
    greatest = compiler.gpu if kernel.kind == GPU else compiler.tpu
    downgrade = _downgrade(kernel, compiler, {})
    if downgrade:
        downgrade.survey(kernel.module.root, kernel.samples)
    way_out = _EXPAND if downgrade and not downgrade.lacking else _NEWER
    if kernel.version > (greatest or 0):
        reads = f"up to {greatest}" if greatest else "none"
        yield blocker(f"Mosaic version {kernel.version}, and the runtime reads {reads}", way_out)
    if late := sorted(_late_encodings(kernel, compiler)):
        yield blocker(f"MLIR's newer encoding of {' and '.join(late)}", way_out)
    if downgrade:
        for what, op in downgrade.replaced.items():
            yield blocker(what, way_out, op)
        for what, op in downgrade.lacking.items():
            advice = "use another runtime, or write the kernel without it"
            yield blocker(f"{what} has no form that it reads", advice, op)


def _late_encodings(kernel: Kernel, compiler: Compiler) -> list[str]:
    return [name for name in kernel.encodings if compiler.release < history.ENCODINGS[name]]


def _misaligned(kernel: Kernel, compiler: Compiler | None) -> Iterator[Finding]:
    for found in kernel.unproven(compiler.release if compiler else tiles.RECORDED):
        place = kernel.line(found.need.op)
        kind: Literal["alignment", "note"] = "alignment" if found.is_refused else "note"
        yield Finding(kind, found.describe(), place, found.way_out())
    if not all(map(embedding.runs_on_tensor_core, kernel.entries)):
        yield Finding("note", "alignment is not checked on the SparseCore")


def _downgrade(
    kernel: Kernel, compiler: Compiler, promises: Mapping[ir.Op, Mapping[int, int]]
) -> Downgrade | None:
    """None if the history does not reach from the kernel to the compiler."""
    start, end = kernel.version, compiler.tpu
    if kernel.kind != TPU or start is None or end is None:
        return None
    if start > end and (start > history.NEWEST or end < history.OLDEST):
        return None
    return Downgrade(start, end, compiler.release, promises)


def expand(
    program: ir.Program, kernels: Sequence[Kernel], compiler: Compiler
) -> tuple[ir.Program, list[str]]:
    """With each kernel rewritten that needs it and can be, and what was done to each."""
    forms, rewrites = {}, []
    for kernel in kernels:
        promises: dict[ir.Op, dict[int, int]] = defaultdict(dict)
        for found in kernel.unproven(compiler.release):
            if found.is_aligned and found.need.operand is not None:
                promises[found.need.op][found.need.operand] = found.promise
        if not kernel.module or not (downgrade := _downgrade(kernel, compiler, promises)):
            continue
        root = downgrade.run(kernel.module.root)
        done = [f"to Mosaic version {compiler.tpu}"] * ((kernel.version or 0) > (compiler.tpu or 0))
        done += ["in MLIR's older encoding"] * bool(_late_encodings(kernel, compiler))
        done += [f"replacing {what}" for what in downgrade.replaced]
        done += ["with tpu.assume_multiple where an index is aligned"] * bool(promises)
        if done and not downgrade.lacking:
            forms[kernel.form] = kernel.holding(ir.flatten(root))
            rewrites.append(f"kernel {kernel.name} {', '.join(done)}")
    return exchanged(program, forms), list(dict.fromkeys(rewrites))
