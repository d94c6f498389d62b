"""The bytes of a model that has passed the gate."""

from collections.abc import Mapping
from functools import partial

from portable import host, ir, progress, versions, vhlo
from portable.api.options import Options, Printing
from portable.formats import shlo, text
from portable.formats.flatbuffer import Blob
from portable.storage import Pieces
from portable.targets.gate import Gate, Part
from portable.targets.target import Target
from portable.versions import Version


def is_plain_text(options: Options) -> bool:
    """Text has no version of its own, so it is gated only if a target or a rewrite is asked for."""
    target = options.target
    is_aimed = target.version_rule != "own" or target.platforms or options.changes.expand
    return options.output.format == "text" and not is_aimed


@host.step
def encoded(gate: Gate, options: Options) -> Pieces | Mapping[str, Pieces]:
    model, target, output = gate.model, gate.target, options.output
    main, wrapper = gate.parts[0], model.wrapper
    if output.format == "text":
        program = model.program
        if not is_plain_text(options):
            main.demands.lowering.to(_version(main, target), for_text=True)
            program = program.in_vhlo(None)
        printing = Printing(debug_info=not options.changes.strip_debuginfo)
        return text_pieces(program, printing)
    if output.format == "flatbuffer":
        lowered = _lowered(main, target)
        others = [partial(_lowered, part, target) for part in gate.parts[1:]]
        wrapping = shlo.Wrapping(wrapper.format, wrapper.pack(), others) if wrapper.format else None
        metadata = model.metadata if output.metadata is None else output.metadata
        return shlo.write(*lowered, metadata, output.compress_weights, wrapping)
    if output.format == "bytecode":
        return _bytecode(main, target).pieces
    wrapper.verify(model.programs)  # Weight files are copied unread, damage and all.
    modules = [_untouched(part, target) or _bytecode(part, target) for part in gate.parts]
    return wrapper.write(modules, model.programs)


def text_pieces(program: ir.Program, printing: Printing) -> Pieces:
    """Return the text in pieces, so that its weights stream."""
    return text.printed_pieces(partial(printed, program, printing))


def printed(program: ir.Program, printing: Printing) -> str:
    if printing.most_elements is not None:
        tables = program.with_forms([_elided(f, printing.most_elements) for f in program.forms])
        program = ir.Program(tables, program.trusts_other_dialects, program.vhlo_version)
    return text.print_program(
        program,
        printing.generic,
        printing.debug_info,
        aliases=printing.aliases,
        vhlo_version=program.vhlo_version,
    )


def unversioned(program: ir.Program) -> Pieces:
    """Return plain MLIR bytecode, which no target gates and no promise covers."""
    from portable.formats import bytecode

    producer = f"stablehlo-portable {versions.RELEASE}"
    return bytecode.write(vhlo.Versioned.of(program), versions.CURRENT, producer)


def _elided(form: ir.Form, most: int) -> ir.Form:
    """Only constants lose their values, so that the text is still a valid program."""
    value = form.get("value", ir.DenseAttr) if form.name.endswith(".constant") else None
    if value is None or value.is_splat or value.type.size <= most:
        return form
    return form.updated({"value": ir.ElidedAttr(value.type)})


def _version(part: Part, target: Target) -> Version:
    needed = vhlo.lowest(part.demands.lowering.requirements)
    return max(target.oldest_version(part.member), needed)


def _lowered(part: Part, target: Target) -> "shlo.Lowered":
    version = _version(part, target)
    versioned = part.demands.lowering.to(version)
    progress.report("writing")
    return versioned, version


def _untouched(part: Part, target: Target) -> Blob | None:
    """Return the bytes of a program that has no target and that nothing has changed."""
    member = part.member
    if target.version_rule != "own" or member.bytecode is None or not member.stored.versioned:
        return None
    return Blob(len(member.bytecode), [member.bytecode])


def _bytecode(part: Part, target: Target) -> Blob:
    from portable.formats import bytecode

    member, version = part.member, _version(part, target)
    is_mixed = any(need.kind == "dialect" for need in part.demands.lowering.requirements)
    if member.bytecode is not None and version.opset in member.stored.targets and not is_mixed:
        return bytecode.restamped(member.bytecode, version)
    return bytecode.write_sized(*_lowered(part, target))
