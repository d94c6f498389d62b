"""A model as another format holds it."""

from collections.abc import Sequence

from portable.errors import PortableError
from portable.models.kinds import KINDS
from portable.models.model import Model


def converted(
    model: Model,
    format: str,
    program: str | None = None,
    input_names: Sequence[str] | None = None,
    output_names: Sequence[str] | None = None,
) -> tuple[Model, list[str]]:
    """Return as much of the model as the format holds, and the names of what is left behind."""
    wrapper, left = model.wrapper, list[str]()
    if format in KINDS and (format != wrapper.format or program is not None):
        noun = KINDS[format].noun
        reason = f"only a {noun} converts to one, whole: the wrapper comes from its framework"
        if format == wrapper.format:
            reason = f"--program (program=) writes a bare program, which is no {noun}"
        raise PortableError("bad-option", reason, hint="Write .shlo, bytecode or text instead.")
    is_whole = format == wrapper.format or (format == "flatbuffer" and not wrapper.folder)
    if program is not None:
        model, left = model.alone(program)
    elif not is_whole:
        model, left = standalone(model, model.chosen(None))
    if model.metadata and format != "flatbuffer":
        left.append(f"the metadata ({', '.join(map(str, model.metadata))})")
    return model, left


def standalone(model: Model, index: int) -> tuple[Model, list[str]]:
    """Return one program that needs no files beside it, and the names of what is left behind."""
    alone, left = model.alone(model.names[index])
    if model.wrapper.folder is None or model.missing():
        return alone, left
    tensors = model.wrapper.tensors()
    if not tensors and model.interface_of(index).feeds is None:
        return alone, left

    from portable.models import weights

    interface, program = weights.as_constants(model.traced(index), alone.program, tensors)
    _, program = weights.with_plain_results(interface, program)
    left = [*model.wrapper.extras(), model.programs_beside([index])]
    return alone.with_programs([program]), list(filter(None, left))
