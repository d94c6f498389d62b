"""From a model to any format: what it holds, the rewrites, the gate, and the encoding."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from portable import host, ir, models, pallas, progress, storage, versions, vhlo
from portable.api import expansion, storing
from portable.errors import Lines, PortableError, did_you_mean, warn
from portable.formats import shlo, text
from portable.formats.flatbuffer import Blob
from portable.models import KINDS, Member, Model
from portable.storage import Destination, Pieces
from portable.versions import Version

if TYPE_CHECKING:
    from portable.runtimes.targets import Runtimes

ARTIFACT_FORMATS = ("flatbuffer", "bytecode")
PLAIN_FORMATS = (*ARTIFACT_FORMATS, "text")
FORMATS = (*PLAIN_FORMATS, *KINDS)
_SUFFIXES = {
    ".shlo": "flatbuffer",
    **dict.fromkeys((".bc", ".mlirbc", ".bytecode"), "bytecode"),
    ".mlir": "text",
    **{kind.suffix: format for format, kind in KINDS.items() if kind.suffix},
}


class Options(NamedTuple):
    format: str | None
    """None leaves it to `format_for`."""
    target: Version | None
    """None is the lowest that holds the program."""
    allow_other_dialects: bool = False
    strip_debuginfo: bool = False
    expand: bool = False
    metadata: Mapping[str, Any] | None = None
    compress_weights: bool = False
    program: str | None = None
    """The one to write alone."""
    keeps_target: bool = False
    """No target was given, so a program that has one of its own keeps it."""
    keeps_dialects: bool = False
    """Other dialects that an artifact already has may stay."""
    strip_shardings: bool = False
    runtimes: Runtimes | None = None
    """The releases that the target names, if it names any."""

    def aimed(self, target: str) -> Self:
        if not versions.names_runtime(target):
            return self._replace(target=versions.parse_target(target))
        from portable.runtimes import targets

        runtimes = targets.parse(target)  # Their table says which dialects they take.
        return self._replace(target=runtimes.version, runtimes=runtimes, allow_other_dialects=True)

    def checked(self, formats: tuple[str, ...]) -> Self:
        if self.format is None:
            return self
        if self.format not in formats:
            reason = f"the format is one of {', '.join(formats)}, not {self.format!r}"
            raise PortableError("bad-option", reason, hint=did_you_mean(str(self.format), formats))
        if self.format != "flatbuffer" and (self.metadata is not None or self.compress_weights):
            reason = f"{self.format} holds neither metadata nor compressed weights"
            raise PortableError("bad-option", reason, hint="Write a .shlo artifact instead.")
        return self

    def for_member(self, member: Member) -> Self:
        stored, target = member.stored, self.target
        if self.keeps_target and stored.target and stored.target.opset in versions.ROWS:
            target = stored.target
        allowed = self.allow_other_dialects or (self.keeps_dialects and stored.versioned)
        return self._replace(target=target, allow_other_dialects=allowed)


def named_format(destination: object) -> str | None:
    """The format that a destination's name states, if it does."""
    name = storage.base_name(destination)
    marked = [format for format, kind in KINDS.items() if kind.marker and kind.marker == name]
    return marked[0] if marked else _SUFFIXES.get(storage.suffix_of(destination))


def format_for(destination: object, model: Model, options: Options) -> str:
    """Under a name that states none, a folder stays a folder, and a file in place what it is.

    A runtime gets what it can load.
    """
    program = options.program
    if format := named_format(destination):
        return format
    is_folder = model.format in KINDS and KINDS[model.format].is_folder
    if is_folder and storage.path_of(destination) and program is None:
        return model.format
    is_kept = model.place and storage.is_same(model.place, destination)
    if options.runtimes and not is_kept and not options.compress_weights and not options.metadata:
        return "jaxexport" if model.wrapper.format == "jaxexport" and not program else "bytecode"
    return model.format if is_kept else "flatbuffer"


def write(
    model: Model,
    destination: Destination,
    options: Options,
    change: Callable[[Model], Model] | None = None,
) -> None:
    """`change` gives the model, or the one program that is to be written, another signature."""
    origin = model
    if change and options.program is None:
        model = change(model)
    format = options.format or format_for(destination, model, options)
    if change and options.program is not None:
        model, options = change(model.alone(options.program)[0]), options._replace(program=None)
    output = encode(model, options._replace(format=format).checked(FORMATS))
    storing.store(output, destination, format, origin)


def encode(model: Model, options: Options) -> Pieces | Mapping[str, Pieces]:
    """The one way from a model to bytes. Every refusal comes from this call, before any piece."""
    model, left = models.converted(model, str(options.format), options.program)
    if model.wrapper is not models.BARE:  # The framework's own dialects are part of its model.
        options = options._replace(keeps_dialects=True)
    model = _rewritten(model, options)
    output = _encoded(model, options)
    if left:
        message = f"the {options.format} output drops {', '.join(left)}"
        warn(message, stacklevel=4)
    return output


def artifact(model: Model, options: Options) -> Pieces:
    """For one of ARTIFACT_FORMATS."""
    output = encode(model, options._replace(format=str(options.format)).checked(ARTIFACT_FORMATS))
    assert not isinstance(output, Mapping)
    return output


def _rewritten(model: Model, options: Options) -> Model:
    """Every rewrite that an option or a target asks for."""
    if options.strip_shardings:
        model = _for_one_device(model)
    if options.runtimes:
        from portable.runtimes import fitting

        is_artifact = options.format == "flatbuffer"
        model = fitting.deliver(model, options.runtimes, options.expand, is_artifact)
    elif options.expand:
        gates = [(o.target, o.allow_other_dialects) for o in map(options.for_member, model.members)]
        model = model.with_programs(expansion.expand_aloud(model.programs, gates))
    if options.strip_debuginfo:
        model = model.with_programs(list(map(pallas.without_locations, model.programs)))
    return model


def _for_one_device(model: Model) -> Model:
    from portable import passes

    model = model.with_programs(list(map(passes.strip_shardings, model.programs)))
    return model._replace(wrapper=model.wrapper.without_shardings())


@host.step
def _encoded(model: Model, options: Options) -> Pieces | Mapping[str, Pieces]:
    main, wrapper = model.members[0], model.wrapper
    if options.format == "text":
        program, locations = main.program, not options.strip_debuginfo
        if options.expand or not options.keeps_target:  # Text has no target of its own to gate.
            _lower(main, options)
            program = program.in_vhlo(None)
        printed = text.print_program(program, False, locations, vhlo_version=program.vhlo_version)
        return [ir.to_bytes(printed)]
    if options.format == "flatbuffer":
        lowered = _lower(main, options)
        others = [partial(_lower, member, options) for member in model.members[1:]]
        wrapping = shlo.Wrapping(wrapper.format, wrapper.pack(), others) if wrapper.format else None
        metadata = model.metadata if options.metadata is None else options.metadata
        return shlo.write(*lowered, metadata, options.compress_weights, wrapping)
    if options.format == "bytecode":
        return _bytecode(main, options).pieces
    wrapper.verify(model.programs)  # Weight files are copied unread, damage and all.
    modules = [_kept(member, options) or _bytecode(member, options) for member in model.members]
    return wrapper.write(modules, model.programs)


def _kept(member: Member, options: Options) -> Blob | None:
    """The bytes of a program that nothing has touched."""
    is_untouched = options.keeps_target and not options.strip_debuginfo and member.stored.versioned
    if not is_untouched or member.bytecode is None:
        return None
    return Blob(len(member.bytecode), [member.bytecode])


def _bytecode(member: Member, options: Options) -> Blob:
    from portable.formats import bytecode

    target = options.for_member(member).target
    if (
        member.bytecode is not None
        and not options.strip_debuginfo
        and target
        and target.opset in member.stored.targets
        and not vhlo.blockers(member.program, target, allow_other_dialects=False)
    ):
        return bytecode.restamped(member.bytecode, target)
    return bytecode.write_sized(*_lower(member, options))


def _lower(member: Member, options: Options) -> shlo.Lowered:
    program, options = member.program, options.for_member(member)
    gate = options.target, options.allow_other_dialects
    try:
        lowered = vhlo.lower(
            program, *gate, not options.strip_debuginfo, for_text=options.format == "text"
        )
    except PortableError as error:
        if not options.expand and error.code in ("too-new", "other-dialect"):
            error.hint = Lines(filter(None, [error.hint, expansion.hint(program, *gate)]))
        raise
    progress.report("writing")
    return lowered
