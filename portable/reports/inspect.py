"""`inspect`: what a file is and holds, as far as it can be read."""

from __future__ import annotations

import contextlib
import mmap
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import IO, Any

from portable import host, ir, models, pallas, storage, vhlo
from portable.errors import PortableError, did_you_mean, naming
from portable.formats import shlo
from portable.models import identity
from portable.reports import contents
from portable.reports.problems import Problem
from portable.storage import Source


@dataclass(frozen=True)
class Requirement:
    name: str
    version: str | None
    """None if no version holds it."""
    count: int
    location: str


@dataclass(frozen=True)
class Array:
    name: str
    shape: tuple[int | str | None, ...] | None
    """A size is a number, a symbolic expression such as "2*b", or None if it is just unknown."""
    dtype: str


@dataclass(frozen=True)
class Interface:
    """A model as its caller knows it."""

    inputs: list[Array]
    outputs: list[Array]
    platforms: list[str]
    devices: int
    wrapper_version: int | None
    calling_convention: int | None


@dataclass(frozen=True)
class Program:
    name: str
    target: str | None
    required_version: str | None
    fingerprint: str | None


@dataclass(frozen=True)
class Kernel:
    name: str
    kind: str
    """mosaic-tpu, mosaic-gpu or triton."""
    version: int | None
    """Mosaic's own. None for a kernel that is not read."""
    grid: list[int | None] | None
    """A size is None if it is dynamic."""
    size: int


@dataclass(frozen=True)
class Inspection:
    """Where `error` is set, the other fields hold what could still be read.

    `required_version`, `forced_by` and `custom_calls` are of all programs of a model. `signatures`,
    `op_counts` and `fingerprint` are of the main one.
    """

    path: str
    format: str
    size: int
    producer: str | None = None
    target: str | None = None
    required_version: str | None = None
    """The lowest possible target."""
    forced_by: list[Requirement] = field(default_factory=list)
    signatures: dict[str, str] = field(default_factory=dict)
    """Of the public functions."""
    op_counts: dict[str, int] = field(default_factory=dict)
    custom_calls: dict[str, int] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)
    """Where the bytes go."""
    metadata: dict[str, Any] | None = None
    fingerprint: str | None = None
    """None for a remote artifact with weights, which are not fetched."""
    error: Problem | None = None
    interface: Interface | None = None
    """None for a bare program."""
    programs: list[Program] = field(default_factory=list)
    model_fingerprint: str | None = None
    """Of the interface, every program and the weight files; kernels without their locations."""
    kernels: list[Kernel] = field(default_factory=list)


def inspect(source: Source) -> Inspection:
    """Describe a file in any format, even one that is damaged or too new."""
    name = storage.name_of(source)
    with naming(name):
        content, is_whole = _fetch(source)
        found: dict[str, Any] = {"path": name, "format": "unknown", "size": 0}
        try:
            if isinstance(content, memoryview):
                found["size"] = len(content)
            identified = models.identify(content, source)
            found["format"] = identified.format
            with contextlib.suppress(PortableError):  # Reading it whole gives the reason.
                _describe_bytes(identified, found)
            _describe_model(identified.read(), found, is_whole)
        except PortableError as error:
            if error.code == "wrong-format" or (error.code, found["format"]) == ("io", "unknown"):
                raise
            error.where = error.where or name
            found["error"] = Problem.of(error)
    return Inspection(**found)


def kernel_text(source: Source, name: str) -> str:
    """Of each different kernel with this name."""
    with naming(storage.name_of(source)):
        held = [k for program in models.read(source).programs for k in pallas.find(program)]
        if texts := [kernel.text() for kernel in held if kernel.name == name]:
            return "\n".join(dict.fromkeys(texts))
        names = list(dict.fromkeys(kernel.name for kernel in held))
        reason = f"there is no kernel {name!r}; the model has {', '.join(names) or 'none'}"
        raise PortableError("bad-option", reason, hint=did_you_mean(name, names))


def _fetch(source: Source) -> tuple[memoryview | storage.Folder, bool]:
    """Of a remote artifact with weights only the head, then zeros that take no memory."""
    if not storage.is_url(url := storage.path_of(source)):
        return models.fetch(source), True
    if folder := models.folder_of(source):
        return folder, True
    from portable.storage import remote

    with remote.opened(url) as file:
        head = _read(file, 12)
        if shlo.is_artifact(head):
            head += _read(file, shlo.head_size(head) - len(head))
        if shlo.is_artifact(head) and shlo.is_intact(head):
            size = shlo.file_size(shlo.read_envelope(head), len(head))
            if len(head) < size == remote.size(url):
                sparse = mmap.mmap(-1, size)
                sparse.write(head)
                return memoryview(sparse).toreadonly(), False
    return storage.read(url), True


def _read(file: IO[bytes], size: int) -> bytes:
    data = bytearray()
    while len(data) < size and (piece := file.read(min(size - len(data), 1 << 20))):
        data += piece
    return bytes(data)


def _describe_bytes(identified: models.Found, found: dict[str, Any]) -> None:
    """What can be told of a folder or an envelope, even if the rest is damaged."""
    if isinstance(data := identified.content, storage.Folder):
        found["size"] = sum(map(data.size, data.names()))
    elif identified.format == "flatbuffer":
        envelope = shlo.read_envelope(data)
        found.update(producer=envelope.producer, target=envelope.target)
        others = envelope.model["programs"] if envelope.model else ()
        sizes = {
            "program": len(envelope.program) + sum(len(program["data"]) for program in others),
            "weights": sum(segment.stored_size for segment in envelope.segments),
            "metadata": len(envelope.metadata),
        }
        whole = shlo.file_size(envelope, shlo.head_size(data))
        found["sizes"] = {**sizes, "envelope": whole - sum(sizes.values())}
        found["metadata"] = shlo.read_metadata(envelope.metadata)


def _describe_model(model: models.Model, found: dict[str, Any], is_whole: bool) -> None:
    if modules := [member.bytecode for member in model.members if member.bytecode is not None]:
        from portable.formats import bytecode

        with contextlib.suppress(PortableError):
            _, producer, target = bytecode.read_header(modules[0])
            found.update(producer=producer, target=target and str(target))
            size = sum(map(len, modules))
            found["sizes"] = {"program": size, "wrapper": max(found["size"] - size, 0)}
    _describe_main(model, found)
    _describe_programs(model, found, is_whole)
    if sizes := modules and found.get("sizes"):
        # Bytecode packs some elements, so this is an upper bound.
        held = sum(w.nbytes for program in model.programs for w in contents.weights(program))
        held, folder = min(held, sizes["program"]), model.wrapper.folder
        outside = sum(map(folder.size, model.wrapper.weight_files())) if folder else 0
        sizes["program"] -= held
        sizes.update(weights=held + outside, wrapper=sizes["wrapper"] - outside)
    if all(program.fingerprint for program in found["programs"]):
        known = {p: row.fingerprint for p, row in zip(model.programs, found["programs"])}
        found["model_fingerprint"] = identity.model_fingerprint(model, known)
    _describe_kernels(model, found)


def _describe_kernels(model: models.Model, found: dict[str, Any]) -> None:
    held = {k.form: k for program in model.programs for k in pallas.find(program)}.values()
    found["kernels"] = [Kernel(k.name, k.kind, k.version, k.grid, len(k.body)) for k in held]
    if damaged := next((kernel for kernel in held if kernel.damage), None):
        raise damaged.error()


@host.step
def _describe_main(model: models.Model, found: dict[str, Any]) -> None:
    found["op_counts"] = contents.op_counts(model.program)
    found["signatures"] = {
        name: str(function.form.need("function_type", ir.TypeAttr).value)
        for name, function in ir.functions(model.program.root).items()
        if function.form.string("sym_visibility", "public") == "public"
    }
    if interface := model.interface:
        call, devices = model.wrapper.calls[0], model.wrapper.devices(0, model.program)
        inputs, outputs = ([Array(*leaf) for leaf in leaves] for leaves in interface[:2])
        facts = list(call.platforms), devices, model.wrapper.version, call.convention
        found["interface"] = Interface(inputs, outputs, *facts)


@host.step
def _describe_programs(model: models.Model, found: dict[str, Any], is_whole: bool) -> None:
    found["programs"], needs, calls = [], [], Counter[str]()
    for name, member in zip(model.names, model.members):
        program, target = member.program, member.stored.target
        needs += (own := vhlo.requirements(program))
        calls.update(contents.custom_calls(program))
        lowest = _lowest(own)
        fingerprint = shlo.fingerprint(program) if lowest and is_whole else None
        found.setdefault("fingerprint", fingerprint)
        found["programs"].append(
            Program(name, str(target) if target else None, lowest, fingerprint)
        )
    found.update(
        required_version=(lowest := _lowest(needs)), custom_calls=dict(calls.most_common())
    )
    forcing: dict[str, Requirement] = {}
    for need in needs:
        if (str(need.version) if need.version else None) == lowest:
            first = forcing.get(need.name) or Requirement(need.name, lowest, 0, need.where)
            forcing[need.name] = replace(first, count=first.count + need.count)
    found["forced_by"] = list(forcing.values())


def _lowest(requirements: list[vhlo.Requirement]) -> str | None:
    return str(vhlo.lowest(requirements)) if all(r.version for r in requirements) else None
