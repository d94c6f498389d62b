"""A model as another format holds it."""

from collections.abc import Sequence

from portable.errors import PortableError
from portable.models.kinds import KINDS
from portable.models.model import Model
from portable.models.wrapper import BARE


def converted(
    model: Model,
    format: str,
    program: str | None = None,
    input_names: Sequence[str] | None = None,
    output_names: Sequence[str] | None = None,
    *,
    platform: str | None = None,
) -> tuple[Model, list[str]]:
    """Return as much of the model as the format holds, and the names of what is left behind.

    `program` names the one to keep. Written bare, it stays as it is stored. With `platform`, a
    bare result has only that platform's code, and takes only the caller's arguments.
    """
    has_names = input_names is not None or output_names is not None
    wrapper, left = model.wrapper, list[str]()
    if has_names and format not in KINDS:
        reason = "only a jax.export file or a SavedModel can be given names for its arrays"
        hint = "Name the output OUT.jaxexport, or give --format savedmodel."
        raise PortableError("bad-option", reason, hint=hint)
    is_held = format == wrapper.format or (format == "flatbuffer" and not wrapper.folder)
    if format in KINDS and (not is_held or has_names or program is not None):
        model, left = _wrapped(model, format, program, input_names, output_names)
    elif program is not None or (wrapper is not BARE and not is_held):
        archived = _archived(model) if format == "flatbuffer" and program is None else None
        model, left = archived or _bare(model, program, platform)
    if model.metadata and format != "flatbuffer":
        left.append(f"the metadata ({', '.join(map(str, model.metadata))})")
    return model, left


def _wrapped(
    model: Model,
    format: str,
    program: str | None,
    input_names: Sequence[str] | None,
    output_names: Sequence[str] | None,
) -> tuple[Model, list[str]]:
    from portable.models import changes, crossing

    kind, calls = KINDS[format], model.wrapper.calls
    if format == model.wrapper.format:
        only_drops_gradients = model.chosen(program) == 0 and all(c.is_gradient for c in calls[1:])
        if input_names is None and output_names is None and only_drops_gradients:
            left = model.programs_beside([0])
            return changes.without_gradients(model), [left] if left else []
        if program is None and (lost := model.wrapper.beyond_interface()):
            reason = f"other names need a new {kind.noun}, which would lose {' and '.join(lost)}"
            hint = f"To accept that, give --program {calls[0].name} (program=)."
            raise PortableError("unrepresentable", reason, hint=hint)
    if not kind.can_be_created:
        reason = f"only a {kind.noun} converts to one, whole: no runtime loads it"
        hint = "Write a jax.export file, a SavedModel, .shlo, bytecode or text instead."
        raise PortableError("bad-option", reason, hint=hint)
    return crossing.crossed(model, format, program, input_names, output_names)


def _archived(model: Model) -> tuple[Model, list[str]] | None:
    """An artifact holds a folder's gradient as that of an export, if that changes no dtype."""
    index = model.chosen(None)
    if len(model.chain(index)) == 1 or model.missing():
        return None

    from portable.models import crossing

    try:
        export, left = crossing.crossed(model, "jaxexport", by_position=True)
    except PortableError as error:
        if error.code != "unrepresentable":
            raise
        return None
    old, new = model.interface_of(index).inputs, export.interface_of().inputs
    is_alike = [leaf.dtype for leaf in old] == [leaf.dtype for leaf in new]
    return (export, left) if is_alike and len(export.members) > 1 else None


def _bare(model: Model, program: str | None, platform: str | None) -> tuple[Model, list[str]]:
    if platform is not None:
        from portable.models.platforms import with_platforms

        model.refuse_missing()
        model = with_platforms(model, [platform])
    if program is not None:
        return model.alone(program)
    return standalone(model, model.chosen(None), is_called=platform is not None)


def standalone(model: Model, index: int, is_called: bool = False) -> tuple[Model, list[str]]:
    """Return one program that needs no files beside it, and the names of what is left behind.

    A folder's program then takes and gives the caller's arrays. So does any that `is_called` just
    as it is, without tokens.
    """
    alone, left = model.alone(model.names[index])
    wrapper = model.wrapper
    if not (wrapper.folder or is_called) or model.missing():
        return alone, left
    tensors = wrapper.tensors()
    if not tensors and model.interface_of(index).feeds is None:
        return alone, left

    from portable.models import weights

    wrapper.verify(model.programs)
    interface, program = model.traced(index), alone.program
    if is_called:
        interface, program = weights.without_tokens(interface, program)
    interface, program = weights.as_constants(interface, program, tensors)
    _, program = weights.with_plain_results(interface, program)
    left = [*wrapper.extras(), model.programs_beside([index])]
    return alone.with_programs([program]), list(filter(None, left))
