"""Reads a source as a model."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from portable import host, ir, limits, opset, progress, storage, vhlo
from portable.errors import PortableError, naming
from portable.formats import detection, shlo, text
from portable.formats.shlo.schemas import damaged
from portable.models import kinds
from portable.models.kinds import KINDS
from portable.models.model import Member, Model, Stored
from portable.models.wrapper import Wrapper
from portable.storage import Folder, Source
from portable.versions import Version


class Found(NamedTuple):
    """What a source is. Nothing in it has been decoded."""

    format: str
    content: memoryview | Folder
    name: str = ""
    place: str = ""

    @property
    def is_file(self) -> bool:
        """Whether all of it has been fetched. A folder's files are fetched as they are needed."""
        return isinstance(self.content, memoryview)

    def read(self) -> Model:
        progress.report("reading")
        return _read(self)._replace(format=self.format, place=self.place)


def read(source: Source, name: str | None = None) -> Model:
    """Read a model. `name` is for locations and messages, in place of the source's own."""
    return identify(fetch(source), source, name).read()


def fetch(source: Source) -> memoryview | Folder:
    return folder_of(source) or storage.read(source)


def folder_of(source: Source) -> Folder | None:
    """Return the folder that a source names, or that it stands for."""
    name = storage.base_name(source)
    is_marker = any(name == kind.marker for kind in KINDS.values() if kind.marker)
    folder = storage.parent(source) if is_marker else None
    if folder and folder.has(name):
        return folder
    # A server is not asked whether what is named as a file is one.
    is_file = (
        storage.is_url(storage.path_of(source)) and storage.suffix_of(source) in storage.SUFFIXES
    )
    return None if is_file else storage.folder(source)


def identify(content: memoryview | Folder, source: Source = b"", name: str | None = None) -> Found:
    own = None if isinstance(content, Folder) else detection.detect(content)
    format = own or kinds.recognised(content)
    if not format:
        if not isinstance(content, Folder):
            raise detection.refusal(content)
        nouns = " or a ".join(kind.noun for kind in KINDS.values() if kind.is_folder)
        hint = "Name one model or file in it. `check` and `verify` search a folder."
        raise PortableError("io", f"this is a directory, but not a {nouns}", hint=hint)
    place = storage.located(source)
    return Found(format, content, storage.name_of(source) if name is None else name, place)


def _read(found: Found) -> Model:
    format, data, name, _ = found
    if format in KINDS:
        wrapper, modules = KINDS[format].module.read(data)
        decoders = [partial(_inner_program, module, wrapper.reads_text) for module in modules]
        encoded = [module if detection.is_bytecode(module) else None for module in modules]
        return Model(_members(wrapper, decoders, encoded, name), wrapper)
    assert isinstance(data, memoryview)
    if format == "flatbuffer":
        return _artifact(data, name)
    if format == "bytecode":
        return Model([Member(partial(_bytecode, data), data)])
    return Model([Member(_text(data, name))])


def _members(
    wrapper: Wrapper,
    decoders: Sequence[Callable[[], Stored]],
    modules: Sequence[memoryview | None],
    name: str,
) -> list[Member]:
    def decode(index: int) -> Stored:
        call = wrapper.calls[index]
        with naming(call.place or (f"{name or '-'} ({call.name})" if index else name)):
            stored = decoders[index]()
            wrapper.check(index, stored.program)
        return stored

    limits.PROGRAMS.check(len(decoders))
    return [Member(partial(decode, index), module) for index, module in enumerate(modules)]


def _text(data: memoryview, name: str) -> Stored:
    return Stored(text.read(data, name or "-"))


def _artifact(data: memoryview, name: str) -> Model:
    versioned, target, producer, metadata, wrapping = host.step(shlo.read)(data)

    @host.step
    def decode(lowered: Callable[[], shlo.Lowered]) -> Stored:
        versioned, target = lowered()
        program = _upgraded(versioned, target, producer)
        return Stored(program, "flatbuffer", versioned.forms, target, producer)

    main = partial(decode, lambda: (versioned, target))
    model = Model([Member(main)], metadata=metadata, check_bytes=partial(shlo.check_segments, data))
    if wrapping is None:
        return model
    if wrapping.kind not in KINDS or KINDS[wrapping.kind].is_folder:
        raise vhlo.newer_artifact([f"models of the kind {wrapping.kind[:80]!r}"], producer)
    wrapper = KINDS[wrapping.kind].module.unpack(memoryview(wrapping.wrapper), None)
    decoders = [main, *(partial(decode, program) for program in wrapping.programs)]
    if len(decoders) != len(wrapper.calls):
        raise damaged(f"it has {len(decoders)} programs, and its wrapper {len(wrapper.calls)}")
    members = _members(wrapper, decoders, [None] * len(decoders), name)
    return model._replace(members=members, wrapper=wrapper)


def _inner_program(data: memoryview, may_be_text: bool) -> Stored:
    if detection.is_bytecode(data):
        return _bytecode(data)
    if may_be_text:
        return _text(data, "")
    reason = "the program is not MLIR bytecode, which is all that its framework loads"
    raise PortableError("damaged", reason, hint="Export the model again.")


@host.step
def _bytecode(data: memoryview) -> Stored:
    from portable.formats import bytecode

    content, target, producer, is_versioned, oldest_reader, targets = bytecode.read(data)
    if not is_versioned:
        return Stored(opset.verify(content.tables()), "bytecode", producer=producer)
    program = _upgraded(content, target, producer)
    return Stored(program, "bytecode", content.forms, target, producer, oldest_reader, targets)


def _upgraded(versioned: vhlo.Versioned, target: Version | None, producer: str) -> ir.Program:
    tables = vhlo.upgrade(versioned, producer)
    progress.report("verifying")
    with vhlo.written_for(target, producer):
        return opset.verify(tables, trust_other_dialects=True)
