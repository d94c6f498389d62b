"""`inspect`: what a file is and holds, as far as it can be read."""

from __future__ import annotations

import contextlib
import mmap
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import IO, Any

from portable import host, ir, models, pallas, storage, vhlo
from portable.api.module import Module
from portable.api.reading import is_in_memory, model_from
from portable.errors import PortableError, did_you_mean, naming
from portable.formats import shlo
from portable.models import identity, needs
from portable.models.needs import Need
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
    constraints: list[str] = field(default_factory=list)
    """What the symbolic sizes must satisfy, such as "b >= 4"."""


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
    """The types of the public functions."""
    op_counts: dict[str, int] = field(default_factory=dict)
    custom_calls: dict[str, int] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)
    """Where the bytes go."""
    metadata: dict[str, Any] | None = None
    fingerprint: str | None = None
    """It is None where the weights are elided, or remote and so not fetched."""
    error: Problem | None = None
    interface: Interface | None = None
    """None for a bare program."""
    programs: list[Program] = field(default_factory=list)
    model_fingerprint: str | None = None
    """It covers the interface, the programs and the weight files, but no locations."""
    kernels: list[Kernel] = field(default_factory=list)
    needs: list[Need] = field(default_factory=list)
    """What only the caller can supply, such as a registered type or several devices."""


def inspect(source: Source | Module) -> Inspection:
    """Describe a module, or a file in any format, even one that is damaged or too new."""
    if isinstance(source, Module) or is_in_memory(source):
        return _of_module(source)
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


def _of_module(module: Any) -> Inspection:
    """A module is no file, so it has no size."""
    with naming():
        model = model_from(module)
        found: dict[str, Any] = {"path": "<module>", "size": 0}
        found["format"] = model.wrapper.format or model.format
        found["target"] = str(model.target) if model.target else None
        found["metadata"] = dict(model.metadata) if model.metadata else None
        try:
            _describe_contents(model, found, is_whole=True)
        except PortableError as error:
            found["error"] = Problem.of(error)
    return Inspection(**found)


def kernel_text(source: Source, name: str) -> str:
    """Print each different kernel with this name."""
    with naming(storage.name_of(source)):
        held = [k for program in models.read(source).programs for k in pallas.find(program)]
        if texts := [kernel.text() for kernel in held if kernel.name == name]:
            return "\n".join(dict.fromkeys(texts))
        names = list(dict.fromkeys(kernel.name for kernel in held))
        reason = f"there is no kernel {name!r}; the model has {', '.join(names) or 'none'}"
        raise PortableError("bad-option", reason, hint=did_you_mean(name, names))


def _fetch(source: Source) -> tuple[memoryview | storage.Folder, bool]:
    """Read a source. Of a remote artifact with weights, read the head, and fake the rest."""
    url = storage.path_of(source)
    if not storage.is_url(url):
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
    """Give what can be told of a folder or an envelope, even if the rest is damaged."""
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
    modules = [member.bytecode for member in model.members if member.bytecode is not None]
    if modules:
        from portable.formats import bytecode

        with contextlib.suppress(PortableError):
            _, producer, target = bytecode.read_header(modules[0])
            found.update(producer=producer, target=target and str(target))
            size = sum(map(len, modules))
            found["sizes"] = {"program": size, "wrapper": max(found["size"] - size, 0)}
    if modules and "sizes" in found:
        _count_weights(model, found["sizes"])
    _describe_contents(model, found, is_whole)


def _count_weights(model: models.Model, sizes: dict[str, int]) -> None:
    """Bytecode packs some elements, so the weights in it may take less than they count for."""
    held = sum(w.nbytes for program in model.programs for w in contents.weights(program))
    held, folder = min(held, sizes["program"]), model.wrapper.folder
    outside = sum(map(folder.size, model.wrapper.weight_files())) if folder else 0
    sizes["program"] -= held
    sizes.update(weights=held + outside, wrapper=sizes["wrapper"] - outside)


def _describe_contents(model: models.Model, found: dict[str, Any], is_whole: bool) -> None:
    _describe_main(model, found)
    _describe_programs(model, found, is_whole)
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
    found["needs"] = needs.of(model)
    stated = model.interface
    if stated is None:
        return
    whole = model.interface_of()
    shown = whole if whole.constraints else stated  # Constraints need the names of the sizes.
    found["interface"] = Interface(
        inputs=[Array(*leaf) for leaf in shown.inputs],
        outputs=[Array(*leaf) for leaf in shown.outputs],
        platforms=list(whole.platforms),
        devices=whole.devices,
        wrapper_version=model.wrapper.version,
        calling_convention=model.wrapper.calls[0].convention,
        constraints=list(whole.constraints),
    )


@host.step
def _describe_programs(model: models.Model, found: dict[str, Any], is_whole: bool) -> None:
    found["programs"], required, calls = [], [], Counter[str]()
    for name, member in zip(model.names, model.members):
        program, target = member.program, member.stored.target
        lowering = vhlo.Lowering(program)
        own = lowering.requirements
        required += own
        calls.update(contents.custom_calls(program))
        lowest = _lowest(own)
        is_known = lowest and is_whole and not lowering.elided
        fingerprint = shlo.fingerprint(program) if is_known else None
        found.setdefault("fingerprint", fingerprint)
        row = Program(name, str(target) if target else None, lowest, fingerprint)
        found["programs"].append(row)
    lowest = _lowest(required)
    found.update(required_version=lowest, custom_calls=dict(calls.most_common()))
    forcing: dict[str, Requirement] = {}
    for need in required:
        if (str(need.version) if need.version else None) == lowest:
            first = forcing.get(need.name) or Requirement(need.name, lowest, 0, need.where)
            forcing[need.name] = replace(first, count=first.count + need.count)
    found["forced_by"] = list(forcing.values())


def _lowest(requirements: list[vhlo.Requirement]) -> str | None:
    return str(vhlo.lowest(requirements)) if all(r.version for r in requirements) else None
